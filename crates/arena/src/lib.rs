//! Matches between players, and what their results prove.
//!
//! An [`Arena`] plays a match or a tournament and a [`Tuner`] improves a player's numbers. A [`Scoreboard`] turns any
//! games into a [`MatchSummary`]. Beneath them, [`Tally`], [`Sprt`] and [`Ratings`] are pure statistics.

mod arena;
mod book;
mod calibration;
mod conditions;
mod error;
mod forfeits;
mod pool;
mod ratings;
mod schedule;
mod scoreboard;
mod standings;
mod statistics;
mod summary;
mod tune;

pub use arena::{Arena, ArenaSettings};
pub use calibration::{CalibrationError, CalibrationSettings, Calibrator, Target};
pub use conditions::Conditions;
pub use error::Error;
pub use forfeits::Forfeits;
pub use ratings::{Anchor, AnchorSettings, FirstPlayerAdvantage, MAX_PLAYERS, PRIOR, Pairing, Rating, Ratings};
pub use scoreboard::{Addition, Scoreboard};
pub use statistics::{
    EloBounds, EloInterval, Estimate, Pentanomial, Sprt, SprtModel, SprtSettings, SprtState, SprtVerdict, Tally,
    elo_of_score, expected_score, signed,
};
pub use summary::{Duel, LeftOut, MatchEnd, MatchSummary, PlayerSummary, Speed};
pub use tune::{Parameter, ParameterChoice, TuneSettings, TuneSummary, TunedValue, Tuner};
