//! Matches between players, and what their results prove.

mod chart;
mod error;
mod ratings;
mod statistics;

pub use chart::{Chart, Point};
pub use error::Error;
pub use ratings::{MAX_PLAYERS, PRIOR, Pairing, Rating, Ratings};
pub use statistics::{
    EloBounds, Estimate, Pentanomial, Sprt, SprtModel, SprtSettings, SprtState, Tally, Verdict, elo_of_score,
    expected_score,
};
