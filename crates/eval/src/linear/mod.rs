//! The linear evaluator: a weighted sum of named features.

mod features;
mod file;
mod json;

use std::sync::Arc;

use loa_rules::Board;
use loa_rules::simd::Simd;

pub use features::{FEATURE_COUNT, FEATURES, Feature, feature_names, features};

use crate::{Evaluator, Provenance, WeightsError, to_estimate};

/// One integer weight for each feature. The score is the weighted sum over the divisor, rounded towards zero.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Linear {
    weights: [i32; FEATURE_COUNT],
    divisor: i32,
    /// Where the weights came from.
    pub provenance: Provenance,
}

impl Linear {
    /// The divisor of fitted weights, which are thus hundredths of a point of score.
    pub const DIVISOR: i32 = 100;
    /// What a step of the classic distance is worth. It puts that roughly on the scale of scores, which the search assumes.
    pub const POINTS_A_STEP: i32 = 4;
    /// The largest size of a weight or a divisor.
    pub const MAX_WEIGHT: i32 = 10_000_000;

    /// Weights in the order of [`FEATURES`], over [`DIVISOR`](Self::DIVISOR). Those too large are clamped.
    pub fn new(weights: [i32; FEATURE_COUNT], provenance: Provenance) -> Self {
        let weights = weights.map(|weight| weight.clamp(-Self::MAX_WEIGHT, Self::MAX_WEIGHT));
        Self { weights, divisor: Self::DIVISOR, provenance }
    }

    /// The same weights over another divisor.
    pub fn with_divisor(self, divisor: i32) -> Result<Self, WeightsError> {
        if !(1..=Self::MAX_WEIGHT).contains(&divisor) {
            return Err(WeightsError::Invalid(format!("divisor must be from 1 to {}", Self::MAX_WEIGHT)));
        }
        Ok(Self { divisor, ..self })
    }

    /// The classic player's judgement alone: the opponent's distance minus the mover's.
    pub fn classic_distance() -> Self {
        let weight = |name| match name {
            "distance_us" => -Self::POINTS_A_STEP * Self::DIVISOR,
            "distance_them" => Self::POINTS_A_STEP * Self::DIVISOR,
            _ => 0,
        };
        Self::new(feature_names().map(weight), [("source".into(), "the classic distance alone".into())].into())
    }

    /// The weights, in the order of [`FEATURES`].
    pub fn weights(&self) -> &[i32; FEATURE_COUNT] {
        &self.weights
    }

    /// What the weighted sum is divided by.
    pub fn divisor(&self) -> i32 {
        self.divisor
    }

    /// The points of score that one unit of each feature is worth.
    pub fn points(&self) -> [f64; FEATURE_COUNT] {
        self.weights.map(|weight| f64::from(weight) / f64::from(self.divisor))
    }

    /// Changes one weight, by its feature's name.
    pub fn set(&mut self, name: &str, weight: i64) -> Result<(), WeightsError> {
        let index = feature_index(name)?;
        if weight.unsigned_abs() > Self::MAX_WEIGHT as u64 {
            return Err(WeightsError::Invalid(format!("{name} = {weight} is beyond ±{}", Self::MAX_WEIGHT)));
        }
        self.weights[index] = weight as i32;
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn score<S: Simd>(&self, simd: S, board: &Board) -> i32 {
        let values = features::of_board(simd, board);
        let sum: i64 =
            values.iter().zip(&self.weights).map(|(&value, &weight)| i64::from(value) * i64::from(weight)).sum();
        to_estimate(sum / i64::from(self.divisor))
    }
}

/// Where the feature of this name, in any letter case, stands in [`FEATURES`].
pub fn feature_index(name: &str) -> Result<usize, WeightsError> {
    FEATURES.iter().position(|feature| feature.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
        let nearest = loa_wording::nearest_name(name, feature_names());
        WeightsError::UnknownFeature { name: loa_wording::excerpt(name), nearest }
    })
}

impl Evaluator for Arc<Linear> {
    #[inline(always)]
    fn evaluate<S: Simd>(&mut self, simd: S, board: &Board, _ply: usize) -> i32 {
        // One copy of the features for each vector level, however many places a search evaluates from.
        #[inline(never)]
        fn score<S: Simd>(linear: &Linear, simd: S, board: &Board) -> i32 {
            simd.vectorize(
                #[inline(always)]
                || linear.score(simd, board),
            )
        }
        score(self, simd, board)
    }
}
