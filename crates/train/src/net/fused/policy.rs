//! The policy's forward and backward passes for one sample.

use fearless_simd::{Simd, f32x16, i32x16, prelude::*};
use loa_eval::net::{CHUNK, States};
use loa_rules::{BitBoard, Square};

use super::block::{Block, floats, floats_mut, in_registers};
use super::part::Pass;
use crate::net::parameters::Parameters;
use crate::samples::{Sample, square_row};

/// Room for the logits of any position's moves.
const MOVE_BLOCKS: usize = 96 / CHUNK;

/// One sample, with its clamped accumulators.
pub(super) struct Head<'a> {
    pub pass: Pass<'a>,
    pub sample: &'a Sample,
    pub states: &'a [States],
    pub hidden: &'a [Block],
}

impl Head<'_> {
    /// Adds the gradient of the cross-entropy to `slopes`, for the accumulators, and to `gradients`.
    #[inline(always)]
    pub fn train<S: Simd>(
        &self,
        simd: S,
        sample_weight: f32,
        slopes: &mut [Block],
        gradients: &mut Parameters<Vec<Block>>,
    ) {
        let moves = self.sample.choices(simd);
        if moves.len() < 2 {
            return;
        }
        let weights = self.pass.weights;
        let sets = &self.pass.kernels.wiring.inputs.sets;
        let squares = moves.iter().fold(BitBoard::EMPTY, |squares, mv| squares | mv.from().bit() | mv.to().bit());

        let mut scores = [0.0; 64];
        for (set, states) in sets.iter().zip(self.states) {
            for square in squares {
                for voter in set.voters(square) {
                    scores[square.index()] += floats(&weights.policy_votes)[voter.vote(states)];
                }
            }
        }
        in_registers!(S, self.hidden.len(), 16, |start, N| self.weigh::<S, N>(simd, start, squares, &mut scores));

        let mut logits = [Block([f32::MIN; CHUNK]); MOVE_BLOCKS];
        for (logit, mv) in floats_mut(&mut logits).iter_mut().zip(&moves) {
            *logit = scores[mv.from().index()] + scores[mv.to().index()] + floats(&weights.policy_moves)[mv.index()];
        }
        softmax(simd, &mut logits[..moves.len().div_ceil(CHUNK)]);
        let chances = floats_mut(&mut logits);
        chances[0] -= 1.0;

        let mut score_slopes = [0.0; 64];
        for (&error, mv) in chances.iter().zip(&moves) {
            score_slopes[mv.from().index()] += sample_weight * error;
            score_slopes[mv.to().index()] += sample_weight * error;
            floats_mut(&mut gradients.policy_moves)[mv.index()] += sample_weight * error;
        }
        for (set, states) in sets.iter().zip(self.states) {
            for square in squares {
                for voter in set.voters(square) {
                    floats_mut(&mut gradients.policy_votes)[voter.vote(states)] += score_slopes[square.index()];
                }
            }
        }
        let gradient = &mut gradients.policy_squares[..weights.policy_squares.len()];
        in_registers!(S, self.hidden.len(), 8, |start, N| {
            self.spread::<S, N>(simd, start, squares, &score_slopes, slopes, gradient)
        });
    }

    /// Where the weights of `square` are, for `N` blocks of the accumulators from `start` on.
    #[inline(always)]
    fn places<const N: usize>(&self, square: Square, start: usize) -> &[u32] {
        &self.pass.kernels.square_blocks[square_row(self.sample.pieces(), square) * self.hidden.len() + start..][..N]
    }

    /// Adds the weighted sum of `N` blocks of the accumulators to each square's score.
    #[inline(always)]
    fn weigh<S: Simd, const N: usize>(&self, simd: S, start: usize, squares: BitBoard, scores: &mut [f32; 64]) {
        let weights = &self.pass.weights.policy_squares[..];
        let hidden = load_all::<S, N>(simd, &self.hidden[start..]);
        for square in squares {
            let mut sums = [f32x16::splat(simd, 0.0); 2];
            for (block, &place) in self.places::<N>(square, start).iter().enumerate() {
                // SAFETY: every place is a block of the policy's weights.
                let weights = unsafe { weights.get_unchecked(place as usize) };
                sums[block % 2] = hidden[block].mul_add(weights.load(simd), sums[block % 2]);
            }
            scores[square.index()] += (sums[0] + sums[1]).reduce_sum();
        }
    }

    /// The backward pass of [`weigh`](Self::weigh). `gradient` is as long as the weights.
    #[inline(always)]
    fn spread<S: Simd, const N: usize>(
        &self,
        simd: S,
        start: usize,
        squares: BitBoard,
        score_slopes: &[f32; 64],
        slopes: &mut [Block],
        gradient: &mut [Block],
    ) {
        let weights = &self.pass.weights.policy_squares[..];
        let hidden = load_all::<S, N>(simd, &self.hidden[start..]);
        let mut held = load_all::<S, N>(simd, &slopes[start..]);
        for square in squares {
            let slope = f32x16::splat(simd, score_slopes[square.index()]);
            for (block, &place) in self.places::<N>(square, start).iter().enumerate() {
                // SAFETY: every place is a block of the policy's weights, and so of their gradient.
                let (weights, gradient) =
                    unsafe { (weights.get_unchecked(place as usize), gradient.get_unchecked_mut(place as usize)) };
                held[block] = slope.mul_add(weights.load(simd), held[block]);
                gradient.store(slope.mul_add(hidden[block], gradient.load(simd)));
            }
        }
        for (slope, held) in slopes[start..].iter_mut().zip(held) {
            slope.store(held);
        }
    }
}

#[inline(always)]
fn load_all<S: Simd, const N: usize>(simd: S, blocks: &[Block]) -> [f32x16<S>; N] {
    let mut loaded = [f32x16::splat(simd, 0.0); N];
    for (loaded, block) in loaded.iter_mut().zip(&blocks[..N]) {
        *loaded = block.load(simd);
    }
    loaded
}

#[inline(always)]
fn softmax<S: Simd>(simd: S, logits: &mut [Block]) {
    let mut highest = f32x16::splat(simd, f32::MIN);
    for block in logits.iter() {
        highest = highest.max(block.load(simd));
    }
    let highest = highest.reduce_max();
    let mut total = f32x16::splat(simd, 0.0);
    for block in logits.iter_mut() {
        block.store(exp(block.load(simd) - highest));
        total += block.load(simd);
    }
    let scale = total.reduce_sum().recip();
    for block in logits {
        block.store(block.load(simd) * scale);
    }
}

/// The exponential of numbers that are at most 0, to six digits. Below -25 it stays at that of -25, so that no gradient
/// becomes a subnormal number, which processors handle slowly.
#[inline(always)]
fn exp<S: Simd>(exponent: f32x16<S>) -> f32x16<S> {
    /// Adding this leaves the nearest integer in a float's low bits.
    const ROUNDER: f32 = 12_582_912.0;
    let exponent = exponent.max(-25.0);
    let rounded = exponent * std::f32::consts::LOG2_E + ROUNDER;
    let rest = exponent - (rounded - ROUNDER) * std::f32::consts::LN_2;
    let mut series = f32x16::splat(exponent.simd, 1.0 / 720.0);
    for term in [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
        series = series * rest + term;
    }
    (series.bitcast::<i32x16<S>>() + (rounded.bitcast::<i32x16<S>>() << 23)).bitcast()
}
