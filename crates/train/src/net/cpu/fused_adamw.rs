//! burn's AdamW in one pass over memory. As separate tensor operations it takes longer than the rest of a step.

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use crate::net::optimizer::{BETA_1, BETA_2, EPSILON, Factors, Update};

const VALUES_IN_TASK: usize = 1 << 14;
/// The moments of a row that no sample uses decay towards subnormal numbers, which many processors handle slowly.
const NEGLIGIBLE: f32 = 1e-30;

/// Updates the values and their two moments in place.
pub(super) fn step(level: Level, [values, means, squares]: [&mut [f32]; 3], gradient: &[f32], update: &Update) {
    let [values, means, squares] = [values, means, squares].map(|slice| slice.par_chunks_mut(VALUES_IN_TASK));
    (values, means, squares, gradient.par_chunks(VALUES_IN_TASK)).into_par_iter().for_each(
        |(values, means, squares, gradient)| dispatch!(level, _ => step_slice(values, means, squares, gradient, update)),
    );
}

#[inline(always)]
fn step_slice(values: &mut [f32], means: &mut [f32], squares: &mut [f32], gradient: &[f32], update: &Update) {
    let Factors { kept, stride, square_correction } = update.factors();
    let limit = update.limit.abs();
    let flushed = |value: f32| if value.abs() < NEGLIGIBLE { 0.0 } else { value };
    for (((value, mean), square), &slope) in values.iter_mut().zip(means).zip(squares).zip(gradient) {
        *mean = flushed(BETA_1 * *mean + (1.0 - BETA_1) * slope);
        *square = flushed(BETA_2 * *square + (1.0 - BETA_2) * slope * slope);
        let moved = kept * *value - stride * *mean / ((*square * square_correction).sqrt() + EPSILON);
        *value = flushed(moved.clamp(-limit, limit));
    }
}
