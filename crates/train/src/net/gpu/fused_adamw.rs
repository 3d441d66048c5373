//! burn's AdamW in one kernel. As separate tensor operations it is more launches than the rest of a step.

use burn::backend::TensorMetadata;
use burn_cubecl::kernel::into_contiguous;
use burn_cubecl::tensor::CubeTensor;
use cubecl::prelude::*;

use super::card::{UNITS, argument, cubes};
use crate::net::optimizer::{BETA_1, BETA_2, EPSILON, Factors, Update};

/// Updates the values and their two moments, in place unless another tensor shares them.
pub(super) fn step(state: [CubeTensor; 3], gradient: CubeTensor, update: &Update) -> [CubeTensor; 3] {
    let state = state.map(|tensor| into_contiguous(if tensor.can_mut() { tensor } else { tensor.copy() }));
    let gradient = into_contiguous(gradient);
    let Factors { kept, stride, square_correction } = update.factors();
    // SAFETY: all four tensors have one shape, and units past its end do nothing.
    unsafe {
        adamw::launch_unchecked(
            &gradient.client,
            CubeCount::new_1d(cubes(gradient.shape().num_elements())),
            CubeDim::new_1d(UNITS),
            argument(&state[0]),
            argument(&state[1]),
            argument(&state[2]),
            argument(&gradient),
            kept,
            stride,
            square_correction,
            update.limit,
        );
    }
    state
}

#[cube(launch_unchecked)]
fn adamw(
    values: &mut [f32],
    means: &mut [f32],
    squares: &mut [f32],
    gradient: &[f32],
    kept: f32,
    stride: f32,
    square_correction: f32,
    limit: f32,
) {
    if ABSOLUTE_POS < gradient.len() {
        let slope = gradient[ABSOLUTE_POS];
        let mean = BETA_1 * means[ABSOLUTE_POS] + (1.0 - BETA_1) * slope;
        let square = BETA_2 * squares[ABSOLUTE_POS] + (1.0 - BETA_2) * slope * slope;
        let moved = kept * values[ABSOLUTE_POS] - stride * mean / ((square * square_correction).sqrt() + EPSILON);
        means[ABSOLUTE_POS] = mean;
        squares[ABSOLUTE_POS] = square;
        values[ABSOLUTE_POS] = clamp(moved, -limit, limit);
    }
}
