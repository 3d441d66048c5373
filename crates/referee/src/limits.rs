//! How long a player may think.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use loa_clock::{TimeControl, TimeControlError, parse_duration};
use loa_engine::{Clock, Limits};
use loa_wording::excerpt;

/// The deepest search that may be asked for.
const MAX_DEPTH: u8 = Limits::MAX_DEPTH as u8;

/// A player's limits. A search ends at the first that it meets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PlayerLimits {
    /// Plies.
    pub depth: Option<u8>,
    /// Nodes, never exceeded.
    pub nodes: Option<u64>,
    /// Nodes, after which the iteration under way is the last.
    pub soft_nodes: Option<u64>,
    /// Time for each move.
    pub movetime: Option<Duration>,
    /// A clock for the game.
    pub tc: Option<TimeControl>,
}

impl PlayerLimits {
    /// The keys of a spec that set limits.
    pub(crate) const KEYS: [&str; 5] = ["depth", "nodes", "soft_nodes", "movetime", "tc"];

    /// Whether there is no limit at all.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Whether play depends on the machine's speed, and so does not repeat.
    pub fn is_timed(&self) -> bool {
        self.movetime.is_some() || self.tc.is_some()
    }

    /// The same limits without a clock or a move time.
    pub(crate) fn untimed(self) -> Self {
        Self { movetime: None, tc: None, ..self }
    }

    /// Sets one of [`Self::KEYS`].
    pub(crate) fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        match key {
            "depth" => self.depth = Some(whole_number(key, value, 1..=MAX_DEPTH)?),
            "nodes" => self.nodes = Some(whole_number(key, value, 1..=u64::MAX)?),
            "soft_nodes" => self.soft_nodes = Some(whole_number(key, value, 1..=u64::MAX)?),
            "movetime" => {
                let time = parse_duration(value, 1e-3).filter(|time| !time.is_zero());
                self.movetime = Some(time.ok_or_else(|| bad_value(key, value, "milliseconds, above 0"))?);
            }
            _ => self.tc = Some(value.parse().map_err(|error: TimeControlError| error.to_string())?),
        }
        Ok(())
    }

    /// The limits that are set, as a spec's keys and values.
    pub(crate) fn keys(&self) -> impl Iterator<Item = (&'static str, String)> + use<> {
        let values = [
            self.depth.map(|depth| depth.to_string()),
            self.nodes.map(|nodes| nodes.to_string()),
            self.soft_nodes.map(|nodes| nodes.to_string()),
            self.movetime.map(|time| (time.as_nanos() as f64 / 1e6).to_string()),
            self.tc.map(String::from),
        ];
        Self::KEYS.into_iter().zip(values).filter_map(|(key, value)| Some((key, value?)))
    }

    /// The limits of one search. With no running clock, a time control stands as at the start of a game.
    pub fn for_search(&self, clock: Option<Clock>) -> Limits {
        let clock = clock.or(self.tc.map(|tc| Clock::new(tc.base, tc.increment)));
        Limits {
            depth: self.depth.map(u32::from),
            nodes: self.nodes,
            soft_nodes: self.soft_nodes,
            movetime: self.movetime,
            clock,
        }
    }
}

impl fmt::Display for PlayerLimits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.keys().map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join(","))
    }
}

/// Reads the value of a key that takes a whole number.
pub(crate) fn whole_number<T>(key: &str, value: &str, range: RangeInclusive<T>) -> Result<T, String>
where
    T: FromStr + PartialOrd + fmt::Display,
{
    let wanted = || format!("a whole number from {} to {}", range.start(), range.end());
    value.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| bad_value(key, value, &wanted()))
}

pub(crate) fn bad_value(key: &str, value: &str, wanted: &str) -> String {
    format!("{key} must be {wanted}, not `{}`", excerpt(value))
}
