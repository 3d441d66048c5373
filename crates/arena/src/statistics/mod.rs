//! Match statistics, as pure functions of how the pairs ended.

mod estimate;
mod interval;
mod likelihood;
mod sprt;
mod tally;

pub use estimate::Estimate;
pub use interval::{EloInterval, signed};
pub use sprt::{EloBounds, Sprt, SprtModel, SprtSettings, SprtState, SprtVerdict};
pub use tally::{Pentanomial, Tally};

use std::f64::consts::LN_10;

/// Elo per unit of natural log-odds.
pub(crate) const ELO_PER_LOGIT: f64 = 400.0 / LN_10;
/// Normalised Elo per standard deviation of one game.
const NELO_PER_DEVIATION: f64 = 800.0 / LN_10;
/// 95% of a normal distribution lies within this many standard deviations.
pub(crate) const Z_95: f64 = 1.959_963_984_540_054;

/// The expected score, from 0 to 1, of a player who is `elo` ahead.
pub fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-elo / ELO_PER_LOGIT))
}

/// The Elo lead that has this expected score. No finite lead scores 0 or 1.
pub fn elo_of_score(score: f64) -> Option<f64> {
    (score > 0.0 && score < 1.0).then(|| ELO_PER_LOGIT * libm::log(score / (1.0 - score)))
}
