//! Levels whose calibration no longer describes how they play.

use loa_eval::Weights;

use crate::signature::RELEASE_PREFIX;
use crate::{Level, Levels, Params, search_signature};

/// The signature that a level of these weights is calibrated under by this build.
pub fn level_signature(weights: &Weights) -> String {
    search_signature(weights, &Params::default())
}

/// The levels that were calibrated under another signature. One that records none was calibrated by version 0.1.
pub fn outdated_levels<'a>(levels: &'a Levels, weights: &Weights) -> Vec<&'a Level> {
    let mut calibrated: Vec<_> = levels.iter().filter(|level| level.is_calibrated()).collect();
    if !calibrated.is_empty() {
        let present = level_signature(weights);
        calibrated.retain(|level| match &level.basis {
            Some(basis) => basis.search != present,
            None => !present.starts_with(RELEASE_PREFIX),
        });
    }
    calibrated
}
