//! Levels whose calibration no longer describes how they play.

use loa_engine::{Level, Levels, Params, search_signature};
use loa_eval::Weights;
use loa_jobs::{SEARCH_KEY, check_identity};
use serde_json::json;

/// The signature that a level of these weights is calibrated under by this build.
pub fn level_signature(weights: &Weights) -> String {
    search_signature(weights, &Params::default())
}

/// The levels that were calibrated under another signature. One that records none was calibrated by version 0.1.
pub fn outdated_levels<'a>(levels: &'a Levels, weights: &Weights) -> Vec<&'a Level> {
    let mut calibrated: Vec<_> = levels.iter().filter(|level| level.is_calibrated()).collect();
    if !calibrated.is_empty() {
        let present = json!({ SEARCH_KEY: level_signature(weights) });
        calibrated.retain(|level| {
            let recorded = level.basis.as_ref().map(|basis| &basis.search);
            check_identity(&json!({ SEARCH_KEY: recorded }), &present).is_err()
        });
    }
    calibrated
}
