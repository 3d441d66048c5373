use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// The least and the most plies of an opening, written `5-12`, or `8` where they are the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct PlyRange {
    /// The least.
    pub min: u8,
    /// The most.
    pub max: u8,
}

impl FromStr for PlyRange {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        // A config's `[5, 12]` arrives with a comma.
        let (min, max) = text.split_once("..").or(text.split_once(['-', ','])).unwrap_or((text, text));
        match (min.trim().parse(), max.trim().parse()) {
            (Ok(min), Ok(max)) if min <= max => Ok(Self { min, max }),
            _ => Err("write a number of plies up to 255, or the least and the most, as in 5-12"),
        }
    }
}

impl fmt::Display for PlyRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.min == self.max { write!(f, "{}", self.min) } else { write!(f, "{}-{}", self.min, self.max) }
    }
}

loa_rules::stored_as_text!(PlyRange);
