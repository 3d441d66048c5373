//! A player spec, checked and with its files loaded.

mod kind;
mod load;

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use loa_engine::{Level, Levels, SearchSettings, search_signature};
use loa_eval::Weights;
use loa_wording::excerpt;
use serde_json::{Value, json};

use self::kind::HANDICAP_KEYS;
pub(crate) use self::kind::PlayerKind;
pub use self::kind::Tunable;
pub use self::load::{RUN_BEST_NET, RUN_STATE};
use self::load::{describe_outdated, files_of, holds_a_spec, load};
use crate::builtin::Builtin;
use crate::limits::bad_value;
use crate::spec::{UNTIMED_KEY, usual_spelling};
use crate::ugi::OutsidePlayer;
use crate::{ConversationLog, GameSettings, Player, PlayerError, PlayerLimits, PlayerSpec};

/// The key that names one of an export's levels, or a standard one.
const LEVEL_KEY: &str = "level";

/// The weights files that `linear` and `net` stand for. The binary embeds them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shipped {
    /// The linear weights.
    pub linear: &'static [u8],
    /// The net.
    pub net: &'static [u8],
    /// The `levels.json` of the net's export, which adds its ladder to the standard levels.
    pub net_levels: Option<&'static str>,
}

/// A player that is ready to be built, once for each worker thread.
///
/// ```
/// use loa_referee::{Entrant, Shipped};
///
/// let entrant = Entrant::resolve(&"classic,depth=5,width=50,name=deep".parse()?, &Shipped::default())?;
/// assert_eq!((entrant.name(), entrant.limits().depth), ("deep", Some(5)));
/// # Ok::<(), loa_referee::PlayerError>(())
/// ```
#[derive(Clone)]
pub struct Entrant {
    spec: PlayerSpec,
    name: String,
    limits: PlayerLimits,
    /// Whether it is exempt from a command's clock or move time.
    is_untimed: bool,
    /// How long an outside engine is waited for when it has no clock.
    timeout: Duration,
    kind: PlayerKind,
    /// The `.player` file, weights or export that it was loaded from.
    sources: Vec<PathBuf>,
    warning: Option<String>,
}

impl Entrant {
    /// Checks the keys and loads the weights. An outside engine is found and hashed, but not yet started.
    pub fn resolve(spec: &PlayerSpec, shipped: &Shipped) -> Result<Self, PlayerError> {
        let name = spec.to_string();
        let refuse = |cause| PlayerError::new(&name, cause);
        let saved = match spec.path() {
            Some(path) if holds_a_spec(path) => PlayerSpec::read(path).map_err(refuse)?,
            _ => spec.without_keys(),
        };
        let (kind, levels) = load(&saved, shipped).map_err(refuse)?;
        let mut entrant = Self::new(saved.without_keys(), name, kind);
        entrant.sources = [spec.path(), saved.path()].into_iter().flatten().flat_map(files_of).collect();
        let exported = entrant.weights().filter(|_| saved.path().is_some());
        entrant.warning = exported.and_then(|weights| describe_outdated(saved.who(), &levels, weights));
        // The level comes first, so that other keys adjust it.
        if let Some(level) = spec.get(LEVEL_KEY).or(saved.get(LEVEL_KEY)) {
            entrant.take_level(&levels, level)?;
            entrant.spec.set(LEVEL_KEY, level);
        } else if saved.path().is_none() && levels.get(saved.who()).is_ok() {
            entrant.take_level(&levels, saved.who())?;
        }
        let mut others = saved.keys().chain(spec.keys()).filter(|(key, _)| *key != LEVEL_KEY);
        others.try_for_each(|(key, value)| entrant.set(key, value))?;
        if entrant.is_untimed && entrant.limits.is_timed() {
            let cause = format!("it cannot be untimed and also have {}", entrant.limits);
            return Err(PlayerError { is_usage: true, ..PlayerError::new(&entrant.name, cause) });
        }
        Ok(entrant)
    }

    fn new(spec: PlayerSpec, name: String, kind: PlayerKind) -> Self {
        Self {
            spec,
            name,
            limits: PlayerLimits::default(),
            is_untimed: false,
            timeout: GameSettings::USUAL_TIMEOUT,
            kind,
            sources: Vec::new(),
            warning: None,
        }
    }

    /// These weights in the modern search, with no limits yet.
    pub fn from_weights(name: &str, weights: Weights) -> Self {
        Self::new(PlayerSpec::of_file(name.as_ref()), name.into(), PlayerKind::modern(weights))
    }

    /// The same weights played as an app plays them at `level`, if it is the modern search.
    #[must_use]
    pub fn at_level(&self, level: &Level) -> Self {
        let Some(weights) = self.weights().map(|weights| level.weights(weights)) else { return self.clone() };
        let movetime = level.movetime.map(|ms| Duration::from_millis(ms.into()));
        Self {
            limits: PlayerLimits { depth: level.depth, movetime, ..PlayerLimits::default() },
            kind: PlayerKind::Modern {
                weights,
                settings: SearchSettings::default(),
                handicap: Some(level.handicap(0)),
            },
            ..self.clone()
        }
    }

    fn take_level(&mut self, levels: &Levels, name: &str) -> Result<(), PlayerError> {
        if self.weights().is_none() {
            return Err(PlayerError::new(&self.name, "only weights and exports have levels"));
        }
        *self = self.at_level(levels.get(name).map_err(|error| PlayerError::new(&self.name, error))?);
        Ok(())
    }

    /// The `name` key, or else the spec as it was given.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The spec with every key set since.
    pub fn spec(&self) -> &PlayerSpec {
        &self.spec
    }

    /// Every file that it is made from, which a command must never replace.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files = self.sources.clone();
        if let PlayerKind::Outside(engine) = &self.kind {
            files.extend(engine.files().cloned());
        }
        files
    }

    /// What its user should be told before it plays.
    pub fn warning(&self) -> Option<&str> {
        self.warning.as_deref()
    }

    /// How long it may think.
    pub fn limits(&self) -> &PlayerLimits {
        &self.limits
    }

    /// Its weights, if it is the modern search.
    pub fn weights(&self) -> Option<&Weights> {
        if let PlayerKind::Modern { weights, .. } = &self.kind { Some(weights) } else { None }
    }

    /// Whether its scores are 400 times the log-odds of winning. The classic player's and outside engines' are not.
    pub fn scores_on_our_scale(&self) -> bool {
        matches!(self.kind, PlayerKind::Modern { .. })
    }

    /// Whether it has no limits although it needs some. The classic player has a usual depth, and `random` needs none.
    pub fn needs_limits(&self) -> bool {
        self.limits.is_empty() && matches!(self.kind, PlayerKind::Modern { .. } | PlayerKind::Outside(_))
    }

    /// Whether the same game and seed always get the same move, as far as its settings can promise that.
    pub fn is_repeatable(&self) -> bool {
        !self.limits.is_timed() && !self.needs_limits() && self.spec.get("threads").is_none_or(|threads| threads == "1")
    }

    /// The same player with other weights, if it is the modern search.
    #[must_use]
    pub fn with_weights(&self, weights: Weights) -> Self {
        let mut entrant = self.clone();
        if let PlayerKind::Modern { weights: old, .. } = &mut entrant.kind {
            *old = weights;
        }
        entrant
    }

    /// The same player with a command's limits, unless it has any of its own. The classic player's usual depth is its
    /// own, since ratings are anchored to it. An untimed player takes no clock or move time.
    #[must_use]
    pub fn with_default_limits(&self, limits: &PlayerLimits) -> Self {
        if !self.limits.is_empty() || self.has_usual_depth() {
            return self.clone();
        }
        Self { limits: if self.is_untimed { limits.untimed() } else { *limits }, ..self.clone() }
    }

    /// Whether it is the classic player at its usual depth.
    pub(crate) fn has_usual_depth(&self) -> bool {
        self.limits.is_empty() && matches!(self.kind, PlayerKind::Classic { .. })
    }

    /// The same player, given the settings' `timeout` to start in if it is an outside engine.
    #[must_use]
    pub fn with_timeout(&self, settings: &GameSettings) -> Self {
        Self { timeout: Duration::from_secs_f64(settings.timeout), ..self.clone() }
    }

    pub(crate) fn timeout(&self) -> Duration {
        self.timeout
    }

    /// Accepts an engine's declaration that it is untimed, unless its spec says how it is to be timed.
    pub(crate) fn accept_untimed(&mut self) {
        if [UNTIMED_KEY, "tc", "movetime"].iter().all(|key| self.spec.get(key).is_none()) {
            self.is_untimed = true;
            self.limits = self.limits.untimed();
        }
    }

    /// The same player with these limits, only if it [needs some](Self::needs_limits).
    #[must_use]
    pub fn with_limits_if_needed(&self, limits: &PlayerLimits) -> Self {
        if self.needs_limits() { self.with_default_limits(limits) } else { self.clone() }
    }

    /// Sets any key that a spec may have.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), PlayerError> {
        let key = usual_spelling(key);
        self.apply(&key, value)
            .map_err(|cause| PlayerError { is_usage: true, ..PlayerError::new(&self.name, cause) })?;
        self.spec.set(&key, value);
        Ok(())
    }

    /// Has an outside engine's conversation written to `log`.
    pub fn log_to(&mut self, log: &ConversationLog) {
        if let PlayerKind::Outside(engine) = &mut self.kind {
            engine.log = Some(log.clone());
        }
    }

    /// The numbers that shape its play: search parameters, or the spin options of an outside engine, which is started
    /// to ask. The hash size, the threads and a level's handicap are left out.
    pub fn tunables(&self) -> Result<Vec<Tunable>, PlayerError> {
        let mut all = match &self.kind {
            PlayerKind::Outside(engine) => OutsidePlayer::start(self, engine)?.tunables(),
            builtin => builtin.keys(),
        };
        all.retain(|tunable| ["hash", "threads"].iter().chain(&HANDICAP_KEYS).all(|key| tunable.key != *key));
        Ok(all)
    }

    /// All that decides its moves, with hashes of its weights and its search, or of its program and the files that it
    /// is given or imports.
    pub fn identity(&self) -> Value {
        let mut identity = json!({ "name": self.name });
        for (key, value) in self.limits.keys() {
            identity[key] = value.parse::<u64>().map_or(value.into(), Value::from);
        }
        if let (Some(all), Value::Object(of_kind)) = (identity.as_object_mut(), self.kind.identity()) {
            all.extend(of_kind);
        }
        // It comes last, so that a changed weight or parameter is named in its place.
        if let PlayerKind::Modern { weights, settings, .. } = &self.kind {
            identity[loa_jobs::SEARCH_KEY] = search_signature(weights, &settings.params).into();
        }
        identity
    }

    /// Makes a player. For an outside engine that starts it, shakes hands and checks its options; otherwise it is cheap.
    ///
    /// An engine may declare itself untimed, so [`Player::entrant`] has the limits that it will really play under.
    pub fn build(&self) -> Result<Box<dyn Player>, PlayerError> {
        Ok(match &self.kind {
            PlayerKind::Outside(engine) => Box::new(OutsidePlayer::start(self, engine)?),
            _ => Box::new(Builtin::new(self.clone(), None)?),
        })
    }

    pub(crate) fn kind(&self) -> &PlayerKind {
        &self.kind
    }

    fn apply(&mut self, key: &str, value: &str) -> Result<(), String> {
        const MAX_NAME_BYTES: usize = 200;
        let is_outside = matches!(self.kind, PlayerKind::Outside(_));
        match key {
            _ if key.contains(char::is_control) || value.contains(char::is_control) => {
                return Err("a key or value holds a control character".into());
            }
            "name" if !(1..=MAX_NAME_BYTES).contains(&value.trim().len()) => {
                return Err(format!("a name has from 1 to {MAX_NAME_BYTES} bytes"));
            }
            "name" => self.name = value.trim().into(),
            UNTIMED_KEY => {
                self.is_untimed = value.to_lowercase().parse().map_err(|_| bad_value(key, value, "true or false"))?;
            }
            "soft_nodes" if is_outside => {
                return Err("an outside engine cannot be given soft_nodes, so use nodes".into());
            }
            _ if PlayerLimits::KEYS.contains(&key) => self.limits.set(key, value)?,
            _ if self.kind.set(key, value)? => {}
            _ => return Err(self.describe_unknown(key)),
        }
        Ok(())
    }

    fn describe_unknown(&self, key: &str) -> String {
        let general = PlayerLimits::KEYS.into_iter().chain(["name", LEVEL_KEY, UNTIMED_KEY]).map(String::from);
        let known = general.chain(self.kind.keys().into_iter().map(|known| known.key));
        let hint = match (&self.kind, loa_wording::nearest_name(key, known)) {
            (PlayerKind::Outside(_), _) => format!("write an engine's own option as option.{}=VALUE", excerpt(key)),
            (_, Some(nearest)) => format!("the nearest is `{nearest}`"),
            (_, None) => "docs/players.md lists the keys".into(),
        };
        format!("it has no key `{}`\nhint: {hint}", excerpt(key))
    }
}

impl fmt::Debug for Entrant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Entrant").field("name", &self.name).field("limits", &self.limits).finish_non_exhaustive()
    }
}
