//! The settings that every game of a match or a tuning run shares.

use std::path::PathBuf;
use std::time::Duration;

use clap::value_parser;
use loa_referee::{Entrant, GameSettings, Openings, PlayerLimits, TimeControl};
use loa_wording::excerpt;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{Error, Forfeits};

/// Limits, openings and rules.
#[derive(Clone, Debug, Serialize, Deserialize, clap::Args)]
pub struct Conditions {
    /// Give this clock, in seconds, to players that have no limit of their own
    #[arg(long, value_name = "TIME+INC", group = "limit")]
    pub tc: Option<TimeControl>,
    /// Give this many nodes per move to players that have no limit of their own
    #[arg(long, value_name = "N", group = "limit", value_parser = value_parser!(u64).range(1..))]
    pub nodes: Option<u64>,
    /// Give this search depth to players that have no limit of their own
    #[arg(long, value_name = "PLIES", group = "limit", value_parser = value_parser!(u8).range(1..))]
    pub depth: Option<u8>,
    /// Give this many milliseconds per move to players that have no limit of their own
    #[arg(long, value_name = "MS", group = "limit", value_parser = value_parser!(u32).range(1..))]
    pub movetime: Option<u32>,
    /// Play the openings of this book, EPD file or set of games [default: generated, balanced openings]
    #[arg(long, value_name = "FILE")]
    pub openings: Option<PathBuf>,
    /// Keep only this many plies of each line or game in --openings [default: all]
    #[arg(long, value_name = "N", requires = "openings")]
    #[serde(default)]
    pub book_plies: Option<u16>,
    /// The seed of the openings and of every other random choice
    #[arg(long, default_value_t = Self::default().seed)]
    pub seed: u64,
    /// Play on even when forfeits decide the result. Without this, the command stops with an error
    #[arg(long)]
    #[serde(default)]
    pub allow_forfeits: bool,
    /// The rules and the referee's settings.
    #[command(flatten)]
    #[serde(flatten)]
    pub game: GameSettings,
}

impl Default for Conditions {
    fn default() -> Self {
        Self {
            tc: None,
            nodes: None,
            depth: None,
            movetime: None,
            openings: None,
            book_plies: None,
            seed: 1,
            allow_forfeits: false,
            game: GameSettings::default(),
        }
    }
}

impl Conditions {
    /// Reads the openings, or prepares to generate them.
    pub(crate) fn openings(&self, judge: Option<&Entrant>) -> Result<Openings, Error> {
        Ok(match &self.openings {
            Some(path) => Openings::read(path, &self.game, self.seed, self.book_plies)?,
            None => Openings::generated(&self.game, self.seed, judge)?,
        })
    }

    /// The player under these limits unless it has its own, and on `default_clock` if it still needs one.
    pub(crate) fn limited(&self, entrant: &Entrant, default_clock: &str) -> Result<Entrant, Error> {
        let movetime = self.movetime.map(|ms| Duration::from_millis(ms.into()));
        let given = PlayerLimits { tc: self.tc, nodes: self.nodes, depth: self.depth, movetime, soft_nodes: None };
        let tc = Some(default_clock.parse().expect("the default clock is valid"));
        let clock = PlayerLimits { tc, ..PlayerLimits::default() };
        let limited = entrant.with_default_limits(&given).with_limits_if_needed(&clock).with_timeout(&self.game);
        // An outside engine may have a depth of its own, but our search would never end.
        if limited.needs_limits() && limited.weights().is_some() {
            return Err(Error::Unlimited(excerpt(limited.name())));
        }
        Ok(limited)
    }

    /// Stops a match or a tuning run that forfeits decide.
    pub(crate) fn check_forfeits(&self, forfeits: &Forfeits) -> Result<(), Error> {
        if forfeits.call_for_a_stop() && !self.allow_forfeits {
            return Err(Error::Forfeits(Box::new(forfeits.clone())));
        }
        Ok(())
    }

    /// What fixes the games, apart from the players, which carry their limits. A book goes by its contents.
    pub(crate) fn identity(&self, openings: &Openings) -> Value {
        let mut identity = json!(self.game);
        identity["seed"] = json!(self.seed);
        identity["openings"] = openings.identity();
        identity
    }
}
