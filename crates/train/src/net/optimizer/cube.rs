//! Lazy AdamW as one CubeCL kernel. As tensor operations it takes twenty launches for each parameter.

use burn::backend::{Cube, TensorMetadata};
use burn::tensor::Tensor;
use burn_cubecl::kernel::into_contiguous;
use cubecl::prelude::*;

use super::{BETA_1, BETA_2, EPSILON, Update, WithMoments};
use crate::net::launch::{argument, cube, cubes, empty_beside};

pub(super) fn apply(update: &Update, old: WithMoments<Tensor<2>>, gradient: Tensor<2>) -> WithMoments<Tensor<2>> {
    let on_card =
        |tensor: Tensor<2>| into_contiguous(tensor.try_into_primitive::<Cube>().expect("all are on the card"));
    let [value, mean, square, gradient] = [old.value, old.mean, old.square, gradient].map(on_card);
    let new = [(); 3].map(|()| empty_beside(&value, value.shape().dims()));
    // SAFETY: the buffers are equally long, and units past their end do nothing.
    unsafe {
        step::launch_unchecked(
            &value.client,
            cubes(value.shape().num_elements()),
            cube(),
            argument(&gradient),
            argument(&value),
            argument(&mean),
            argument(&square),
            argument(&new[0]),
            argument(&new[1]),
            argument(&new[2]),
            update.kept,
            update.stride(),
            update.square_correction(),
            update.limit,
        );
    }
    let [value, mean, square] = new.map(Tensor::from_primitive::<Cube>);
    WithMoments { value, mean, square }
}

#[cube(launch_unchecked)]
fn step(
    gradients: &[f32],
    values: &[f32],
    means: &[f32],
    squares: &[f32],
    new_values: &mut [f32],
    new_means: &mut [f32],
    new_squares: &mut [f32],
    kept: f32,
    stride: f32,
    square_correction: f32,
    limit: f32,
) {
    if ABSOLUTE_POS < gradients.len() {
        let gradient = gradients[ABSOLUTE_POS];
        let mut value = values[ABSOLUTE_POS] * kept;
        let mut mean = means[ABSOLUTE_POS];
        let mut square = squares[ABSOLUTE_POS];
        if gradient != 0.0 {
            mean = mean * BETA_1 + gradient * (1.0 - BETA_1);
            square = square * BETA_2 + gradient * gradient * (1.0 - BETA_2);
            value -= mean * stride / ((square * square_correction).sqrt() + EPSILON);
            value = value.max(-limit).min(limit);
        }
        new_values[ABSOLUTE_POS] = value;
        new_means[ABSOLUTE_POS] = mean;
        new_squares[ABSOLUTE_POS] = square;
    }
}
