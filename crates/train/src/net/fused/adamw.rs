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

/// What one step multiplies by, worked out once.
#[derive(Clone, Copy, Debug)]
pub(super) struct AdamW {
    stride: f32,
    square_correction: f32,
    limit: f32,
}

impl AdamW {
    pub fn new(update: &Update) -> Self {
        Self { stride: update.stride(), square_correction: update.square_correction(), limit: update.limit }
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
