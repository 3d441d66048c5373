//! An export's list of levels, and the `levels.json` that holds it.

use loa_wording::{FormatVersion, excerpt};
use serde::{Deserialize, Serialize};

use super::{Level, LevelEvaluator, LevelsError};

/// The newest version of the file.
const FORMAT: u32 = 3;

/// The oldest version that can hold a level. A file is written in the oldest that will do, so that apps which were built
/// earlier can still read it.
fn format_of(level: &Level) -> u32 {
    if level.haste > 0 || level.breadth > 0 {
        3
    } else if level.basis.is_some() {
        2
    } else {
        1
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct LevelsFile {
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
            Level::at_depth("hard", Level::HARD_DEPTH, Level::SLIGHT_NOISE),
            Level { depth: None, movetime: Some(EXPERT_MOVETIME), ..Level::at_depth("expert", 0, EXPERT_NOISE) },
        ])
    }
}

impl Levels {
    /// The most levels that an export may have.
    pub const MAX: usize = 100;
    /// The largest `levels.json` that is read.
    pub const MAX_BYTES: usize = 1 << 20;

    /// Checks these levels.
    pub fn new(all: Vec<Level>) -> Result<Self, LevelsError> {
        if all.is_empty() {
            return Err(LevelsError::Count);
        }
        let mut levels = Self(Vec::new());
        for level in all {
            if levels.get(&level.name).is_ok() {
                return Err(LevelsError::level(&level.name, "two levels have this name".into()));
            }
            levels.insert(level)?;
        }
        Ok(levels)
    }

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
        let file: LevelsFile = serde_json::from_str(text).map_err(foreign)?;
        Ok((Self::new(file.levels)?, file.weights))
    }

    pub(crate) fn to_json(&self, weights_file: &str) -> String {
        let format = self.iter().map(format_of).fold(1, u32::max);
        let file = LevelsFile { format, weights: weights_file.into(), levels: self.0.clone() };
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
