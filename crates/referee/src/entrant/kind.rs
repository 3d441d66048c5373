//! The kinds of player, and the keys that each has besides a name and limits.

use std::ops::RangeInclusive;

use loa_engine::{Handicap, Level, Params, SearchSettings};
use loa_eval::Weights;
use serde_json::{Value, json};

use crate::limits::whole_number;
use crate::ugi::OutsideEngine;

const HASH_MIB: RangeInclusive<usize> = 1..=16_384;
const THREADS: RangeInclusive<usize> = 1..=256;
const CLASSIC_WIDTH: RangeInclusive<usize> = 1..=1000;

/// The keys that only a level has.
pub(super) const HANDICAP_KEYS: [&str; 3] = ["noise", "haste", "breadth"];

/// A whole-number key of a player, with its range.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tunable {
    /// What [`Entrant::set`](crate::Entrant::set) calls it.
    pub key: String,
    /// Its present value.
    pub value: i64,
    /// Its least value.
    pub min: i64,
    /// Its greatest value.
    pub max: i64,
}

impl Tunable {
    pub(crate) fn new(key: &str, value: usize, range: RangeInclusive<usize>) -> Self {
        Self { key: key.into(), value: value as i64, min: *range.start() as i64, max: *range.end() as i64 }
    }
}

/// What an entrant has loaded.
#[derive(Clone)]
pub(crate) enum PlayerKind {
    Random,
    Classic {
        width: usize,
    },
    /// With a `handicap`, it chooses its moves as a level does. Each game brings its own seed.
    Modern {
        weights: Weights,
        settings: SearchSettings,
        handicap: Option<Handicap>,
    },
    Outside(OutsideEngine),
}

impl PlayerKind {
    pub fn modern(weights: Weights) -> Self {
        Self::Modern { weights, settings: SearchSettings::default(), handicap: None }
    }

    /// The keys of a built-in player. An outside engine's are known only once it runs.
    pub fn keys(&self) -> Vec<Tunable> {
        match self {
            Self::Random | Self::Outside(_) => Vec::new(),
            Self::Classic { width } => vec![Tunable::new("width", *width, CLASSIC_WIDTH)],
            Self::Modern { weights, settings, handicap } => {
                let hash = Tunable::new("hash", settings.hash_mib, HASH_MIB);
                let params = Params::of(weights).map(|param| Tunable {
                    key: param.name.into(),
                    value: settings.params.get(&param).into(),
                    min: param.min.into(),
                    max: param.max.into(),
                });
                [hash, Tunable::new("threads", settings.threads, THREADS)]
                    .into_iter()
                    .chain(handicap.iter().flat_map(handicap_keys))
                    .chain(params)
                    .collect()
            }
        }
    }

    /// Sets a key, or gives `false` if this kind of player has no such key.
    pub fn set(&mut self, key: &str, value: &str) -> Result<bool, String> {
        if let Self::Outside(engine) = self {
            return engine.set(key, value);
        }
        // Version 0.1 wrote such keys into every tuned player of `net`, which had no policy then.
        if let Self::Modern { weights, .. } = self
            && Params::is_replaced_by_policy(key, weights)
        {
            return Ok(true);
        }
        let Some(known) = self.keys().into_iter().find(|known| known.key == key) else { return Ok(false) };
        let number = whole_number(key, value, known.min..=known.max)?;
        match (self, key) {
            (Self::Classic { width }, _) => *width = number as usize,
            (Self::Modern { settings, .. }, "hash") => settings.hash_mib = number as usize,
            (Self::Modern { settings, .. }, "threads") => settings.threads = number as usize,
            (Self::Modern { handicap: Some(handicap), .. }, "noise") => handicap.noise = number as u16,
            (Self::Modern { handicap: Some(handicap), .. }, "haste") => handicap.haste = number as u16,
            (Self::Modern { handicap: Some(handicap), .. }, "breadth") => handicap.breadth = number as u16,
            (Self::Modern { settings, .. }, _) => {
                settings.params.set(key, number as i32).map_err(|error| error.to_string())?
            }
            (Self::Random | Self::Outside(_), _) => return Ok(false),
        }
        Ok(true)
    }

    /// Everything about this kind of player that decides its moves.
    pub fn identity(&self) -> Value {
        let mut identity = match self {
            Self::Random => json!({ "who": "random" }),
            Self::Classic { .. } => json!({ "who": "classic" }),
            Self::Modern { weights, .. } => json!({ "weights": loa_jobs::hash_bytes(&weights.to_bytes()) }),
            Self::Outside(engine) => engine.identity(),
        };
        // These two keys are left out when they are 0, so that a match from version 0.1 keeps its identity.
        let is_unused = |known: &Tunable| known.value == 0 && ["haste", "breadth"].contains(&known.key.as_str());
        for Tunable { key, value, .. } in self.keys().into_iter().filter(|known| !is_unused(known)) {
            identity[key] = value.into();
        }
        identity
    }
}

fn handicap_keys(handicap: &Handicap) -> [Tunable; 3] {
    let [noise, haste, breadth] = HANDICAP_KEYS;
    [
        Tunable::new(noise, handicap.noise.into(), 0..=Level::MAX_NOISE.into()),
        Tunable::new(haste, handicap.haste.into(), 0..=Handicap::WHOLE.into()),
        Tunable::new(breadth, handicap.breadth.into(), 0..=Handicap::WHOLE.into()),
    ]
}
