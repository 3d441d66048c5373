//! The levels that apps offer.

mod choice;
mod handicap;
mod list;

use std::fmt;
use std::time::Duration;

use loa_eval::{Linear, Weights};
use loa_wording::{UnknownVersion, excerpt};
use serde::{Deserialize, Serialize};

pub(crate) use choice::{Noise, sensible_moves};
pub use handicap::Handicap;
pub use list::Levels;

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
    /// The thousandths of its moves for which it searches one ply less. With no ply left, it plays by instinct.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub haste: u16,
    /// The thousandths of the moves, from the most natural one down, among which its instinct picks.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub breadth: u16,
    /// How strong it was measured to be, in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub calibration: Option<String>,
    /// What that calibration rests on. Version 0.1 did not record it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub basis: Option<Basis>,
}

fn is_zero(share: &u16) -> bool {
    *share == 0
}

/// What `loa export` needs to tell that a calibration is out of date, and to repeat it. Apps have no use for it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Basis {
    /// The rating, the player or the rung of a ladder that was asked for.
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
    /// The depth of the standard level `hard`.
    pub const HARD_DEPTH: u8 = 5;
    /// Enough noise to vary play, and too little to cost much strength.
    pub const SLIGHT_NOISE: u16 = 20;
    /// So much noise that only proven wins and losses stand out.
    pub const MAX_NOISE: u16 = 10_000;
    const MAX_NAME_CHARS: usize = 40;

    /// A level that searches `depth` plies with the export's weights.
    pub fn at_depth(name: &str, depth: u8, noise: u16) -> Self {
        let evaluator = LevelEvaluator::Weights;
        Self {
            name: name.into(),
            evaluator,
            depth: Some(depth),
            movetime: None,
            noise,
            haste: 0,
            breadth: 0,
            calibration: None,
            basis: None,
        }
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

    /// What it adds to the search in a game with this seed.
    pub fn handicap(&self, seed: u64) -> Handicap {
        Handicap { noise: self.noise, haste: self.haste, breadth: self.breadth, seed }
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
        within("haste", Some(self.haste.into()), 0, Handicap::WHOLE.into())?;
        within("breadth", Some(self.breadth.into()), 0, Handicap::WHOLE.into())?;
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

/// Its settings, as in `depth 3, noise 20, haste 400`.
impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let facts = [
            self.depth.map(|depth| format!("depth {depth}")),
            self.movetime.map(|ms| format!("{ms} ms a move")),
            Some(format!("noise {}", self.noise)),
            (self.haste > 0).then(|| format!("haste {}", self.haste)),
            (self.breadth > 0).then(|| format!("breadth {}", self.breadth)),
            (self.evaluator == LevelEvaluator::Distance).then(|| "on the classic distance".into()),
        ];
        f.write_str(&facts.into_iter().flatten().collect::<Vec<_>>().join(", "))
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
