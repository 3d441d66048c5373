//! Lazy AdamW in one pass over memory. As separate tensor operations it takes longer than the rest of a step.

use fearless_simd::{Simd, f32x16, prelude::*};

use super::block::Block;
use crate::net::optimizer::{BETA_1, BETA_2, EPSILON, Update};

/// The running moments of the gradient of a block of weights.
#[derive(Clone, Copy, Debug)]
pub(super) struct Moments {
    pub mean: Block,
    pub square: Block,
}

/// What one step multiplies by.
#[derive(Clone, Copy, Debug)]
pub(super) struct AdamW {
    /// The learning rate, corrected for the mean having started at zero.
    stride: f32,
    /// The same correction for the mean square.
    square_correction: f32,
    limit: f32,
}

impl AdamW {
    pub fn new(update: &Update) -> Self {
        let time = i32::try_from(update.step).unwrap_or(i32::MAX);
        Self {
            stride: update.learning_rate / (1.0 - BETA_1.powi(time)),
            square_correction: 1.0 / (1.0 - BETA_2.powi(time)),
            limit: update.limit,
        }
    }

    #[inline(always)]
    pub fn step<S: Simd>(&self, weights: &mut Block, moments: &mut Moments, gradient: f32x16<S>) {
        let simd = gradient.simd;
        let is_unused = gradient.simd_eq(0.0);
        if is_unused.all_true() {
            return;
        }
        let (old, old_mean, old_square) = (weights.load(simd), moments.mean.load(simd), moments.square.load(simd));
        let mean = old_mean * BETA_1 + gradient * (1.0 - BETA_1);
        let square = old_square * BETA_2 + gradient * gradient * (1.0 - BETA_2);
        let moved = old - mean * self.stride / ((square * self.square_correction).sqrt() + EPSILON);
        weights.store(is_unused.select(old, moved.max(-self.limit).min(self.limit)));
        moments.mean.store(is_unused.select(old_mean, mean));
        moments.square.store(is_unused.select(old_square, square));
    }
}
