//! The levels that apps offer, and the `levels.json` that holds them.

mod choice;

use std::time::Duration;

use loa_eval::{Linear, Weights};
use loa_wording::{FormatVersion, UnknownVersion, excerpt};
use serde::{Deserialize, Serialize};

pub use choice::Noise;
pub(crate) use choice::sensible_moves;

use crate::Limits;

/// What a level judges positions by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LevelEvaluator {
    /// The export's weights.
    #[default]
    Weights,
    /// The classic distance alone, so that the level's strength does not change with the weights.
    Distance,
}

/// One named way to play.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Level {
    /// What apps ask for it by, in any letter case.
    pub name: String,
    /// What it judges positions by.
    #[serde(default)]
    pub evaluator: LevelEvaluator,
    /// The plies that it searches.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<u8>,
    /// The milliseconds that it may take over a move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub movetime: Option<u32>,
    /// The largest random bonus that a move's score gets, and so the most that the level gives away on one move.
    #[serde(default)]
    pub noise: u16,
    /// How strong it was measured to be, in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub calibration: Option<String>,
    /// What that calibration rests on. Version 0.1 did not record it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub basis: Option<Basis>,
}

/// What `loa export` needs to tell that a calibration is out of date, and to repeat it. Apps have no use for it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Basis {
    /// The rating or the player that was asked for.
    pub target: String,
    /// The calibration's flags that were not at their defaults.
    #[serde(default)]
    pub flags: Vec<String>,
    /// The [signature](crate::search_signature) of the search, with the export's weights.
    pub search: String,
}

impl Level {
    /// The greatest depth.
    pub const MAX_DEPTH: u8 = 30;
    /// The longest move time, in milliseconds.
    pub const MAX_MOVETIME: u32 = 600_000;
    /// Enough noise to vary play, and too little to cost much strength.
    pub const SLIGHT_NOISE: u16 = 20;
    /// So much noise that only proven wins and losses stand out.
    pub const MAX_NOISE: u16 = 10_000;
    const MAX_NAME_CHARS: usize = 40;

    /// A level that searches `depth` plies with the export's weights.
    pub fn at_depth(name: &str, depth: u8, noise: u16) -> Self {
        let evaluator = LevelEvaluator::Weights;
        Self { name: name.into(), evaluator, depth: Some(depth), movetime: None, noise, calibration: None, basis: None }
    }

    /// The weights that it plays with, given the export's.
    pub fn weights(&self, exported: &Weights) -> Weights {
        match self.evaluator {
            LevelEvaluator::Weights => exported.clone(),
            LevelEvaluator::Distance => Linear::classic_distance().into(),
        }
    }

    /// Whether it has a measured strength that depends on the export's weights.
    pub fn is_calibrated(&self) -> bool {
        self.calibration.is_some() && self.evaluator == LevelEvaluator::Weights
    }

    /// The limits of each of its searches.
    pub fn limits(&self) -> Limits {
        let movetime = self.movetime.map(|ms| Duration::from_millis(ms.into()));
        Limits { depth: self.depth.map(u32::from), movetime, ..Limits::default() }
    }

    /// Checks that `name` can be shown in a menu and written in a player spec.
    pub fn check_name(name: &str) -> Result<(), LevelsError> {
        let is_plain = name.chars().all(|c| c.is_alphanumeric() || " -_.+".contains(c)) && name.trim() == name;
        if is_plain && (1..=Self::MAX_NAME_CHARS).contains(&name.chars().count()) {
            return Ok(());
        }
        let most = Self::MAX_NAME_CHARS;
        Err(LevelsError::level(name, format!("a name has from 1 to {most} letters, digits, spaces and signs -_.+")))
    }

    fn check(&self) -> Result<(), LevelsError> {
        Self::check_name(&self.name)?;
        let within = |key: &str, value: Option<u32>, least: u32, most: u32| match value {
            Some(value) if !(least..=most).contains(&value) => {
                Err(LevelsError::level(&self.name, format!("{key} must be from {least} to {most}, not {value}")))
            }
            _ => Ok(()),
        };
        within("depth", self.depth.map(u32::from), 1, Self::MAX_DEPTH.into())?;
        within("movetime", self.movetime, 1, Self::MAX_MOVETIME)?;
        within("noise", Some(self.noise.into()), 0, Self::MAX_NOISE.into())?;
        if self.depth.is_none() && self.movetime.is_none() {
            return Err(LevelsError::level(&self.name, "give it a depth or a movetime".into()));
        }
        Ok(())
    }

    /// Whether [`Levels::get`] finds it by this name.
    pub fn is_named(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name.trim())
    }
}

/// Levels that cannot be used, or one that is not there.
#[derive(Debug, thiserror::Error)]
pub enum LevelsError {
    /// The text is not a `levels.json`.
    #[error("{0}\nhint: levels are a levels.json, as `loa export` writes")]
    Foreign(String),
    /// A format version that this build does not know.
    #[error("the levels have {0}")]
    Version(UnknownVersion),
    /// There are no levels, or too many.
    #[error("there must be from 1 to {most} levels", most = Levels::MAX)]
    Count,
    /// One level's settings are wrong.
    #[error("level `{name}`: {cause}")]
    Level {
        /// The level.
        name: String,
        /// What is wrong.
        cause: String,
    },
    /// No level has the name that was asked for.
    #[error("there is no level `{name}`\nhint: the levels are {known}")]
    Unknown {
        /// The name that was asked for.
        name: String,
        /// The names that there are.
        known: String,
    },
}

impl LevelsError {
    fn level(name: &str, cause: String) -> Self {
        Self::Level { name: excerpt(name), cause }
    }
}

/// Version 2 adds a level's `basis`.
const FORMAT: u32 = 2;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    format: u32,
    weights: String,
    levels: Vec<Level>,
}

/// Checked levels with different names, in the order of a menu. The default is `easy`, `medium`, `hard` and `expert`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Levels(Vec<Level>);

impl Default for Levels {
    fn default() -> Self {
        const EASY_NOISE: u16 = 280;
        const MEDIUM_NOISE: u16 = 600;
        const EXPERT_NOISE: u16 = 8;
        const EXPERT_MOVETIME: u32 = 1000;
        Self(vec![
            Level { evaluator: LevelEvaluator::Distance, ..Level::at_depth("easy", 2, EASY_NOISE) },
            Level::at_depth("medium", 3, MEDIUM_NOISE),
            Level::at_depth("hard", 5, Level::SLIGHT_NOISE),
            Level { depth: None, movetime: Some(EXPERT_MOVETIME), ..Level::at_depth("expert", 0, EXPERT_NOISE) },
        ])
    }
}

impl Levels {
    /// The most levels that an export may have.
    pub const MAX: usize = 100;
    /// The largest `levels.json` that is read.
    pub const MAX_BYTES: usize = 1 << 20;

    /// Reads a `levels.json`.
    pub fn from_json(text: &str) -> Result<Self, LevelsError> {
        Ok(Self::with_weights_file(text)?.0)
    }

    /// Reads a `levels.json`, and the name of the weights file that belongs with it.
    pub(crate) fn with_weights_file(text: &str) -> Result<(Self, String), LevelsError> {
        if text.len() > Self::MAX_BYTES {
            return Err(LevelsError::Foreign(format!("it is larger than {} MiB", Self::MAX_BYTES >> 20)));
        }
        let text = text.trim_start_matches('\u{feff}');
        let foreign = |error: serde_json::Error| LevelsError::Foreign(json_complaint(&error));
        serde_json::from_str::<FormatVersion>(text).map_err(foreign)?.check(FORMAT).map_err(LevelsError::Version)?;
        let file: File = serde_json::from_str(text).map_err(foreign)?;
        if file.levels.is_empty() {
            return Err(LevelsError::Count);
        }
        let mut levels = Self(Vec::new());
        for level in file.levels {
            if levels.get(&level.name).is_ok() {
                return Err(LevelsError::level(&level.name, "two levels have this name".into()));
            }
            levels.insert(level)?;
        }
        Ok((levels, file.weights))
    }

    pub(crate) fn to_json(&self, weights_file: &str) -> String {
        // Apps that were built with version 0.1 can still read levels that need nothing newer.
        let format = if self.iter().any(|level| level.basis.is_some()) { FORMAT } else { 1 };
        let file = File { format, weights: weights_file.into(), levels: self.0.clone() };
        serde_json::to_string_pretty(&file).expect("levels are valid JSON") + "\n"
    }

    /// The level of this name.
    pub fn get(&self, name: &str) -> Result<&Level, LevelsError> {
        self.iter().find(|level| level.is_named(name)).ok_or_else(|| {
            let known = self.iter().map(|level| level.name.as_str()).collect::<Vec<_>>().join(", ");
            LevelsError::Unknown { name: excerpt(name), known }
        })
    }

    /// Adds a level at the end, or puts it in the place of the one with its name.
    pub fn insert(&mut self, level: Level) -> Result<(), LevelsError> {
        level.check()?;
        match self.0.iter().position(|known| known.is_named(&level.name)) {
            Some(place) => self.0[place] = level,
            None if self.0.len() < Self::MAX => self.0.push(level),
            None => return Err(LevelsError::Count),
        }
        Ok(())
    }

    /// Each level in turn.
    pub fn iter(&self) -> impl Iterator<Item = &Level> {
        self.0.iter()
    }
}

/// Where and why JSON could not be read. The error itself may quote a value of any length.
fn json_complaint(error: &serde_json::Error) -> String {
    let text = error.to_string();
    let cause = text.rsplit_once(" at line ").map_or(&text[..], |(cause, _)| cause);
    format!("line {}: {}", error.line(), excerpt(cause))
}
