//! The net's forward and backward loops, for one group of hidden units.

use fearless_simd::Simd;
use loa_eval::net::{INPUTS, inputs_of, live_windows};
use loa_rules::BitBoard;

use super::row::{Lanes, Row, Table};
use crate::samples::Sample;

const BIAS_ROW: u16 = INPUTS as u16;

/// The rows of the folded table that each of a run of samples sums.
#[derive(Debug)]
pub(super) struct Lookups {
    /// For the mover's view and the opponent's.
    rows: Vec<[u16; 2]>,
    counts: Vec<u8>,
}

impl Lookups {
    #[inline(always)]
    pub fn new(samples: &[Sample]) -> Self {
        let mut counts = vec![0; samples.len()];
        for (count, &Sample { us, them, .. }) in counts.iter_mut().zip(samples) {
            *count = live_windows(us | them).len() as u8;
        }
        let mut rows = vec![[0; 2]; counts.iter().copied().map(usize::from).sum()];
        let mut next = 0;
        for &Sample { us, them, .. } in samples {
            for window in live_windows(us | them) {
                rows[next] = inputs_of(window, [BitBoard(us), BitBoard(them)]);
                next += 1;
            }
        }
        Self { rows, counts }
    }

    pub fn samples(&self) -> usize {
        self.counts.len()
    }

    #[inline(always)]
    fn each(&self) -> impl Iterator<Item = &[[u16; 2]]> {
        let mut rest = &self.rows[..];
        self.counts.iter().map(move |&count| {
            let (rows, later) = rest.split_at(count.into());
            rest = later;
            rows
        })
    }
}

/// Writes this group's share of each sample's logit, and keeps both views' clipped sums in `activations`.
#[inline(always)]
pub(super) fn forward<S: Simd>(
    simd: S,
    (folded, output): (&Table, &[Row; 2]),
    runs: &[Lookups],
    activations: &mut [[Row; 2]],
    logits: &mut [f32],
) {
    let mut sample = 0;
    for run in runs {
        for rows in run.each() {
            let mut mover = folded.load(simd, BIAS_ROW);
            let mut opponent = mover;
            for &[mover_row, opponent_row] in rows {
                mover = mover + folded.load(simd, mover_row);
                opponent = opponent + folded.load(simd, opponent_row);
            }
            let (mover, opponent) = (mover.clipped(), opponent.clipped());
            activations[sample] = [mover.to_row(), opponent.to_row()];
            logits[sample] = (mover * mover * Lanes::load(simd, &output[0])
                + opponent * opponent * Lanes::load(simd, &output[1]))
            .total();
            sample += 1;
        }
    }
}

/// Adds the gradient of the folded table to `gradient`, and returns that of the output weights.
#[inline(always)]
pub(super) fn backward<S: Simd>(
    simd: S,
    (gradient, output): (&mut Table, &[Row; 2]),
    runs: &[Lookups],
    activations: &[[Row; 2]],
    logit_gradients: &[f32],
) -> [Row; 2] {
    let mut output_gradient = [Lanes::splat(simd, 0.0).to_row(); 2];
    let mut sample = 0;
    for run in runs {
        for rows in run.each() {
            let upstream = Lanes::splat(simd, logit_gradients[sample]);
            let mut slopes = [upstream + upstream; 2];
            for view in 0..2 {
                let active = Lanes::load(simd, &activations[sample][view]);
                let so_far = Lanes::load(simd, &output_gradient[view]);
                output_gradient[view] = (so_far + upstream * active * active).to_row();
                slopes[view] = slopes[view] * active.unless_saturated() * Lanes::load(simd, &output[view]);
            }
            let [mover, opponent] = slopes;
            gradient.store(BIAS_ROW, gradient.load(simd, BIAS_ROW) + mover + opponent);
            for &[mover_row, opponent_row] in rows {
                gradient.store(mover_row, gradient.load(simd, mover_row) + mover);
                gradient.store(opponent_row, gradient.load(simd, opponent_row) + opponent);
            }
            sample += 1;
        }
    }
    output_gradient
}
