//! Times as people write them.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use loa_wording::excerpt;
use serde::{Deserialize, Serialize};

/// No time in a setting is longer than this, so sums of times cannot overflow.
pub const MAX_SECONDS: f64 = 1e7;

/// A clock: the time for the whole game, and what is added after each move. It is written in seconds, as `1+0.01`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct TimeControl {
    /// The time on the clock at the start.
    pub base: Duration,
    /// The time added after each move.
    pub increment: Duration,
}

/// Text that is not a time control.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a time control: write seconds for the game (above 0) and for each move, as in 1+0.01")]
pub struct TimeControlError(String);

impl FromStr for TimeControl {
    type Err = TimeControlError;

    fn from_str(text: &str) -> Result<Self, TimeControlError> {
        let (base, increment) = text.split_once('+').unwrap_or((text, "0"));
        let times = parse_duration(base, 1.0).filter(|base| !base.is_zero()).zip(parse_duration(increment, 1.0));
        times.map(|(base, increment)| Self { base, increment }).ok_or_else(|| TimeControlError(excerpt(text)))
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = |time: Duration| time.as_nanos() as f64 / 1e9;
        write!(f, "{}+{}", seconds(self.base), seconds(self.increment))
    }
}

loa_rules::stored_as_text!(TimeControl);

/// The time that a number of some unit stands for, if it is from 0 to [`MAX_SECONDS`].
pub fn parse_duration(text: &str, seconds_per_unit: f64) -> Option<Duration> {
    let seconds = text.trim().parse::<f64>().ok()? * seconds_per_unit;
    (0.0..=MAX_SECONDS).contains(&seconds).then(|| Duration::from_nanos((seconds * 1e9).round() as u64))
}
