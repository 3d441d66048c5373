//! The numbers of a player that can be tuned, and how to change them.

use std::str::FromStr;

use loa_eval::linear::{FEATURE_COUNT, feature_names, features};
use loa_eval::{Linear, Weights};
use loa_referee::{Entrant, Player, Tunable};
use loa_rules::Position;
use loa_rules::simd::{self, dispatch};
use loa_wording::{excerpt, nearest_name};
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use super::TuneSettings;
use crate::Error;

/// A step is by default this share of the range.
const STEP_SHARE: f64 = 0.1;
/// A linear weight's step changes the score by about this much in a typical position.
const STEP_POINTS: f64 = 15.0;
/// Beyond this, floats no longer tell whole numbers apart with room to spare.
const MAX_VALUE: i64 = 1 << 40;
/// Common options that are not about how well an engine plays. They are tuned only when named.
const UNRELATED_OPTIONS: [&str; 3] = ["multipv", "moveoverhead", "seed"];

/// One `--param`: a name, and perhaps a range and a step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ParameterChoice {
    name: String,
    range: Option<(i64, i64)>,
    step: Option<f64>,
}

impl FromStr for ParameterChoice {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let split = |text, at| str::rsplit_once(text, at).map_or((text, None), |(head, tail)| (head, Some(tail)));
        let (rest, step) = split(text, ':');
        let (name, range) = split(rest, '=');
        let read_step = |step: &str| step.trim().parse().ok().filter(|&step| step > 0.0 && step <= MAX_VALUE as f64);
        let read_range = |range: &str| {
            let (min, max) = range.split_once("..")?;
            Some((min.trim().parse().ok()?, max.trim().parse().ok()?)).filter(|(min, max)| min < max)
        };
        Ok(Self {
            name: name.trim().to_owned(),
            range: range
                .map(|range| read_range(range).ok_or("a range is two whole numbers, as in 0..200"))
                .transpose()?,
            step: step.map(|step| read_step(step).ok_or("a step is a number above 0")).transpose()?,
        })
    }
}

/// Where a parameter's value goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Destination {
    /// A key of the player: a search parameter or an engine's option.
    Key,
    Weight,
}

/// A number that is being tuned.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Parameter {
    /// Its key in a player, or its feature's name.
    pub name: String,
    /// Its value before tuning.
    pub start: i64,
    /// The least value that is tried.
    pub min: i64,
    /// The greatest value that is tried.
    pub max: i64,
    /// How far each trial moves it.
    pub step: f64,
    #[serde(skip)]
    pub(super) target: Destination,
}

impl Parameter {
    fn of_key(Tunable { key, value, min, max }: Tunable) -> Self {
        let [start, min, max] = [value, min, max].map(|number| number.clamp(-MAX_VALUE, MAX_VALUE));
        Self { name: key, start, min, max, step: step_within(min, max), target: Destination::Key }
    }

    pub(super) fn clamp(&self, value: f64) -> f64 {
        value.clamp(self.min as f64, self.max as f64)
    }

    fn narrowed(&self, range: Option<(i64, i64)>, step: Option<f64>) -> Result<Self, Error> {
        let name = &self.name;
        let start = self.start;
        let (min, max) = range.unwrap_or((self.min, self.max));
        if min < self.min || max > self.max {
            return Err(Error::Untunable(format!("{name} can only be from {} to {}", self.min, self.max)));
        }
        if !(min..=max).contains(&start) {
            let hint = "hint: widen the range, or give the player another starting value";
            return Err(Error::Untunable(format!("{name} starts at {start}, outside {min}..{max}\n{hint}")));
        }
        let step = step.unwrap_or(range.map_or(self.step, |_| step_within(min, max)));
        Ok(Self { min, max, step, ..self.clone() })
    }
}

fn step_within(min: i64, max: i64) -> f64 {
    (STEP_SHARE * (max - min) as f64).round().max(1.0)
}

/// Names are compared in any case, without `option.`, spaces or punctuation.
fn plain(name: &str) -> String {
    name.to_lowercase().trim_start_matches("option.").replace([' ', '_', '-'], "")
}

/// The parameters that the settings ask for, out of those that the player has.
pub(super) fn choose(player: &Entrant, settings: &TuneSettings) -> Result<Vec<Parameter>, Error> {
    let refuse = |cause: String| Error::Untunable(format!("player `{}` {cause}", excerpt(player.name())));
    let keys = player.tunables()?.into_iter().map(Parameter::of_key).filter(|key| key.min < key.max);
    let keys: Vec<_> = keys.collect();
    let weights = linear(player).map_or_else(Vec::new, weights_of);
    let is_set = |key: &Parameter| options_set(player).any(|(name, _)| name.eq_ignore_ascii_case(&key.name));
    let is_tuned_unasked = |key: &&Parameter| !UNRELATED_OPTIONS.contains(&&*plain(&key.name)) && !is_set(key);
    let mut chosen: Vec<Parameter> = match (settings.weights, settings.param.is_empty()) {
        (true, _) if weights.is_empty() => return Err(refuse("has no linear weights to tune".into())),
        (true, _) => weights.clone(),
        (false, true) => keys.iter().filter(is_tuned_unasked).cloned().collect(),
        (false, false) => Vec::new(),
    };
    let known = || keys.iter().chain(&weights);
    for choice in &settings.param {
        let parameter = known().find(|known| plain(&known.name) == plain(&choice.name)).ok_or_else(|| {
            let nearest = nearest_name(&choice.name, known().map(|known| &known.name));
            let hint = nearest.map_or_else(String::new, |name| format!("\nhint: the nearest is `{}`", excerpt(name)));
            refuse(format!("has no number called `{}`{hint}", excerpt(&choice.name)))
        })?;
        chosen.retain(|earlier| earlier.name != parameter.name);
        chosen.push(parameter.narrowed(choice.range, choice.step)?);
    }
    if chosen.is_empty() {
        if let Some(key) = keys.iter().find(|key| is_set(key)) {
            let hint = format!("hint: name one to tune it from its value, as in --param '{}'", excerpt(&key.name));
            return Err(refuse(format!("has nothing to tune, since the options that it sets stay fixed\n{hint}")));
        }
        return Err(refuse("has no search parameters or numeric options to tune".into()));
    }
    chosen.iter().map(|parameter| parameter.narrowed(None, None)).collect()
}

/// The keys and values of the engine's options that the player sets.
pub(super) fn options_set(player: &Entrant) -> impl Iterator<Item = (&str, &str)> {
    player.spec().keys().filter(|(key, _)| key.starts_with("option."))
}

fn linear(player: &Entrant) -> Option<&Linear> {
    match player.weights()? {
        Weights::Linear(linear) => Some(linear),
        Weights::Net(_) => None,
    }
}

/// Each weight, with a step that matters about as much as any other's.
fn weights_of(linear: &Linear) -> Vec<Parameter> {
    let weights = feature_names().into_iter().zip(linear.weights()).zip(feature_spreads());
    let parameter = |((name, &weight), spread): ((&str, &i32), f64)| Parameter {
        name: name.to_owned(),
        start: weight.into(),
        min: (-Linear::MAX_WEIGHT).into(),
        max: Linear::MAX_WEIGHT.into(),
        step: (STEP_POINTS * f64::from(linear.divisor()) / spread.max(0.5)).round().max(1.0),
        target: Destination::Weight,
    };
    weights.map(parameter).collect()
}

/// The standard deviation of each feature over the positions of random games.
fn feature_spreads() -> [f64; FEATURE_COUNT] {
    const GAMES: u64 = 50;
    const PLIES: usize = 40;
    let mut samples = Vec::new();
    for mut rng in (0..GAMES).map(|game| loa_jobs::rng(0, "feature spreads", game)) {
        let next = |position: &Position| position.legal_moves().choose(&mut rng).map(|&mv| position.play(mv));
        let positions = std::iter::successors(Some(Position::STANDARD), next).take(PLIES);
        samples.extend(positions.map(|position| dispatch!(simd::level(), simd => features(simd, &position))));
    }
    std::array::from_fn(|feature| {
        let mean = |power| {
            samples.iter().map(|row| i64::from(row[feature]).pow(power)).sum::<i64>() as f64 / samples.len() as f64
        };
        (mean(2) - mean(1) * mean(1)).sqrt()
    })
}

/// One set of values, ready to be given to a player.
pub(super) struct Variation {
    pub keys: Vec<(String, String)>,
    /// It is `None` if no weight is tuned.
    pub linear: Option<Linear>,
}

impl Variation {
    pub fn new(player: &Entrant, parameters: &[Parameter], values: &[i64]) -> Self {
        let mut variation = Self { keys: Vec::new(), linear: None };
        for (parameter, &value) in parameters.iter().zip(values) {
            match (parameter.target, linear(player)) {
                (Destination::Weight, Some(start)) => {
                    let linear = variation.linear.get_or_insert_with(|| start.clone());
                    linear.set(&parameter.name, value).expect("a weight's range is within what it can hold");
                }
                _ => variation.keys.push((parameter.name.clone(), value.to_string())),
            }
        }
        variation
    }

    pub fn apply_to_player(&self, player: &mut Box<dyn Player>) -> Result<(), Error> {
        if let Some(linear) = &self.linear {
            *player = player.entrant().with_weights(linear.clone().into()).build()?;
        }
        Ok(self.keys.iter().try_for_each(|(key, value)| player.set(key, value))?)
    }

    pub fn applied_to(&self, entrant: &Entrant) -> Result<Entrant, Error> {
        let mut entrant =
            self.linear.clone().map_or_else(|| entrant.clone(), |linear| entrant.with_weights(linear.into()));
        self.keys.iter().try_for_each(|(key, value)| entrant.set(key, value))?;
        Ok(entrant)
    }
}
