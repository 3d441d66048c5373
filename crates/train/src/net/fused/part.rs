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
    /// Those of a tile of samples, by sample, chunk and view.
    accumulators: Vec<Block>,
    /// Its share of every gradient. That of the rows is the gradient of the table.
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
    pub fn new(weights: &Parameters<Vec<Block>>) -> Self {
        let gradients = weights.each_ref().map_each(|weights| vec![Block::ZERO; weights.len()]);
        Self { lookups: Lookups::default(), accumulators: Vec::new(), gradients }
    }

    /// Gives the sum of the squared errors.
    ///
    /// It takes the samples a tile at a time. A tile passes through the table stripe by stripe, then through the
    /// heads, and then back through the stripes of the gradient.
    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S, pass: Pass, samples: &[Sample]) -> f64 {
        let Pass { kernels, weights, .. } = pass;
        let stripe_length = kernels.wiring.slots();
        let views = kernels.wiring.layout.views();
        let blocks = kernels.output_blocks.len();
        let tile = kernels.samples_in_tile.min(samples.len());
        let mut accumulators = std::mem::take(&mut self.accumulators);
        accumulators.resize(tile * blocks, Block::ZERO);
        let mut heads = Heads::new(pass);

        for first in (0..samples.len()).step_by(tile) {
            let indices = first..samples.len().min(first + tile);
            for (chunk, (stripe, bias)) in pass.table.chunks(stripe_length).zip(&weights.bias).enumerate() {
                for (index, sums) in indices.clone().zip(accumulators.chunks_exact_mut(blocks)) {
                    kernels.rows.gather(simd, stripe, self.lookups.slots_of(index), bias, &mut sums[chunk * views..]);
                }
            }
            for (index, hidden) in indices.clone().zip(accumulators.chunks_exact_mut(blocks)) {
                heads.run(simd, self, &samples[index], index, hidden);
            }
            if pass.sample_weights.is_none() {
                continue;
            }
            for (chunk, stripe) in self.gradients.rows.chunks_mut(stripe_length).enumerate() {
                for (index, slopes) in indices.clone().zip(accumulators.chunks_exact(blocks)) {
                    kernels.rows.scatter(simd, &slopes[chunk * views..], self.lookups.slots_of(index), stripe);
                }
            }
        }
        self.accumulators = accumulators;
        heads.finish(simd, &mut self.gradients)
    }
}

/// All that follows the accumulators. Its lists have a block for each block of one sample's accumulators.
struct Heads<'a> {
    pass: Pass<'a>,
    output: Vec<Block>,
    slopes: Vec<Block>,
    bias_gradient: Vec<Block>,
    output_gradient: Vec<Block>,
    squared_errors: f64,
}

impl<'a> Heads<'a> {
    fn new(pass: Pass<'a>) -> Self {
        let blocks = &pass.kernels.output_blocks;
        let zeros = vec![Block::ZERO; blocks.len()];
        Self {
            pass,
            output: blocks.iter().map(|&block| pass.weights.output[block as usize]).collect(),
            slopes: zeros.clone(),
            bias_gradient: zeros.clone(),
            output_gradient: zeros,
            squared_errors: 0.0,
        }
    }

    /// Takes the accumulators of the part's sample at `index` to its losses. If a gradient is wanted, it replaces them
    /// by their slopes.
    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S, part: &mut Part, sample: &Sample, index: usize, hidden: &mut [Block]) {
        let Pass { kernels, weights, sample_weights, .. } = self.pass;
        let logit = activate(simd, hidden, &self.output) + floats(&weights.output_bias)[0];
        let points = 1.0 / (1.0 + (-logit).exp());
        let error = points - sample.target;
        self.squared_errors += f64::from(error * error);
        let Some(sample_weights) = sample_weights else { return };

        let logit_slope = sample_weights.value * 2.0 * error * points * (1.0 - points);
        floats_mut(&mut part.gradients.output_bias)[0] += logit_slope;
        for (((slope, hidden), output), gradient) in
            self.slopes.iter_mut().zip(&*hidden).zip(&self.output).zip(&mut self.output_gradient)
        {
            let scaled = hidden.load(simd) * logit_slope;
            gradient.add(scaled * hidden.load(simd));
            slope.store((scaled + scaled) * output.load(simd));
        }
        if kernels.wiring.architecture.policy && index.is_multiple_of(POLICY_STRIDE) {
            let sets = kernels.wiring.inputs.sets.len();
            let states = &part.lookups.states[index * sets..][..sets];
            let head = policy::Head { pass: self.pass, sample, states, hidden };
            head.train(simd, sample_weights.policy, &mut self.slopes, &mut part.gradients);
        }
        // Clamping stops the gradient at both ends.
        for ((slope, hidden), gradient) in self.slopes.iter().zip(hidden).zip(&mut self.bias_gradient) {
            let is_inside = hidden.load(simd).simd_gt(0.0) & hidden.load(simd).simd_lt(1.0);
            let passed = is_inside.select(slope.load(simd), f32x16::splat(simd, 0.0));
            hidden.store(passed);
            gradient.add(passed);
        }
    }

    /// Adds the views' gradients to those of the weights that they share, and gives the sum of the squared errors.
    #[inline(always)]
    fn finish<S: Simd>(self, simd: S, gradients: &mut Parameters<Vec<Block>>) -> f64 {
        let chunks = gradients.bias.len();
        let blocks = &self.pass.kernels.output_blocks;
        for ((&block, bias), output) in blocks.iter().zip(self.bias_gradient).zip(self.output_gradient) {
            gradients.bias[block as usize % chunks].add(bias.load(simd));
            gradients.output[block as usize].add(output.load(simd));
        }
        self.squared_errors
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
