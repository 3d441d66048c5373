//! One thread's part of a batch, from the summed rows to the losses and back.

use fearless_simd::{Simd, f32x16, prelude::*};

use super::block::{Block, floats, floats_mut};
use super::lookups::Lookups;
use super::{Kernels, policy};
use crate::net::model::{POLICY_SHARE, POLICY_STRIDE};
use crate::net::parameters::Parameters;
use crate::samples::Sample;

/// What one thread writes during a step.
#[derive(Debug)]
pub(super) struct Part {
    pub lookups: Lookups,
    /// For each sample, the gradient of its accumulators.
    pub slopes: Vec<Block>,
    /// Its share of every gradient but that of the rows.
    pub gradients: Parameters<Vec<Block>>,
}

/// What all the parts read.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    pub kernels: &'a Kernels<'a>,
    pub weights: &'a Parameters<Vec<Block>>,
    /// The rows with their factors added, and folded.
    pub table: &'a [Block],
    /// With `None`, no gradient is wanted.
    pub sample_weights: Option<SampleWeights>,
}

/// What one sample's two losses count for in the batch's.
#[derive(Clone, Copy)]
pub(super) struct SampleWeights {
    value: f32,
    policy: f32,
}

impl SampleWeights {
    pub fn in_batch_of(samples: usize) -> Self {
        Self { value: 1.0 / samples as f32, policy: POLICY_SHARE / samples.div_ceil(POLICY_STRIDE) as f32 }
    }
}

impl Part {
    /// Gives the sum of the squared errors.
    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S, pass: Pass, samples: &[Sample]) -> f64 {
        let Pass { kernels, weights, .. } = pass;
        let blocks = kernels.output_blocks.len();
        let sets = kernels.wiring.inputs.sets.len();
        let in_every_view = |row: &[Block]| -> Vec<_> {
            kernels.output_blocks.iter().map(|&block| row[block as usize % row.len()]).collect()
        };
        let bias = in_every_view(&weights.bias);
        let output = in_every_view(&weights.output);
        let mut hidden = bias.clone();
        let mut bias_gradient = vec![Block::ZERO; blocks];
        let mut output_gradient = vec![Block::ZERO; blocks];
        let mut squared_errors = 0.0;
        self.slopes.resize(samples.len() * blocks, Block::ZERO);

        for (index, (sample, slopes)) in samples.iter().zip(self.slopes.chunks_exact_mut(blocks)).enumerate() {
            hidden.copy_from_slice(&bias);
            kernels.forward.add(simd, pass.table, self.lookups.by_sample.get(index), &mut hidden);
            let logit = activate(simd, &mut hidden, &output) + floats(&weights.output_bias)[0];
            let points = 1.0 / (1.0 + (-logit).exp());
            let error = points - sample.target;
            squared_errors += f64::from(error * error);
            let Some(sample_weights) = pass.sample_weights else { continue };

            let logit_slope = sample_weights.value * 2.0 * error * points * (1.0 - points);
            floats_mut(&mut self.gradients.output_bias)[0] += logit_slope;
            for (((slope, hidden), output), gradient) in
                slopes.iter_mut().zip(&hidden).zip(&output).zip(&mut output_gradient)
            {
                let scaled = hidden.load(simd) * logit_slope;
                gradient.add(scaled * hidden.load(simd));
                slope.store((scaled + scaled) * output.load(simd));
            }
            if kernels.wiring.architecture.policy && index.is_multiple_of(POLICY_STRIDE) {
                let states = &self.lookups.states[index * sets..][..sets];
                let head = policy::Head { pass, sample, states, hidden: &hidden };
                head.train(simd, sample_weights.policy, slopes, &mut self.gradients);
            }
            // Clamping stops the gradient at both ends.
            for ((slope, hidden), gradient) in slopes.iter_mut().zip(&hidden).zip(&mut bias_gradient) {
                let is_inside = hidden.load(simd).simd_gt(0.0) & hidden.load(simd).simd_lt(1.0);
                let passed = is_inside.select(slope.load(simd), f32x16::splat(simd, 0.0));
                slope.store(passed);
                gradient.add(passed);
            }
        }

        let chunks = weights.bias.len();
        for ((&block, bias), output) in kernels.output_blocks.iter().zip(bias_gradient).zip(output_gradient) {
            self.gradients.bias[block as usize % chunks].add(bias.load(simd));
            self.gradients.output[block as usize].add(output.load(simd));
        }
        squared_errors
    }
}

/// Clamps the accumulators, and gives the weighted sum of their squares.
#[inline(always)]
fn activate<S: Simd>(simd: S, hidden: &mut [Block], output: &[Block]) -> f32 {
    let mut sum = f32x16::splat(simd, 0.0);
    for (hidden, output) in hidden.iter_mut().zip(output) {
        let clamped = hidden.load(simd).max(0.0).min(1.0);
        hidden.store(clamped);
        sum += clamped * clamped * output.load(simd);
    }
    sum.reduce_sum()
}
