//! The work that goes orbit by orbit: making the table that the forward pass sums, and training the rows behind it.
//!
//! The table is not needed after the forward pass, so its memory then holds its gradient.

use fearless_simd::{Simd, f32x16, prelude::*};
use loa_eval::net::Rows;

use super::Kernels;
use super::adamw::{AdamW, Moments};
use super::block::Block;
use crate::net::parameters::Parameters;

/// One orbit of one stripe.
#[derive(Clone, Copy)]
pub(super) struct Orbit {
    pub number: usize,
    stripe: usize,
}

impl Kernels<'_> {
    /// The orbit at `index` when those of all the stripes are counted through.
    #[inline(always)]
    pub(super) fn orbit(&self, index: usize) -> Orbit {
        Orbit { number: index % self.is_folded.len(), stripe: index / self.is_folded.len() }
    }

    /// Writes the table's rows of one orbit: each pattern's own row, plus those of its factors.
    #[inline(always)]
    pub(super) fn fill<S: Simd>(&self, simd: S, weights: &Parameters<Vec<Block>>, orbit: Orbit, table: &mut [Block]) {
        let first = orbit.number * table.len();
        let rows = &weights.rows[orbit.stripe * self.wiring.slots() + first..];
        let factors = &weights.factors[orbit.stripe * self.wiring.factor_count..];
        for (slot, row) in (first..).zip(table) {
            let mut sum = rows[usize::from(self.owners[slot])].load(simd);
            for &factor in self.wiring.factors(slot) {
                sum += factors[factor as usize].load(simd);
            }
            row.store(sum);
        }
    }

    #[inline(always)]
    pub(super) fn fold<S: Simd>(&self, simd: S, stripe: &mut [Block]) {
        Stripe { simd, rows: stripe }.fold(&self.transfers);
        for &[copy, owner] in &self.folded_copies {
            stripe[copy] = stripe[owner];
        }
    }

    #[inline(always)]
    pub(super) fn unfold<S: Simd>(&self, simd: S, gradient: &mut [Block]) {
        Stripe { simd, rows: gradient }.unfold(&self.transfers);
    }

    /// Moves one part's `share` of an orbit's gradient into the `total`. A pattern that fills several slots gets it all
    /// in the first.
    #[inline(always)]
    pub(super) fn collect<S: Simd>(&self, simd: S, orbit: Orbit, share: &mut [Block], total: &mut [Block]) {
        let owners = &self.owners[orbit.number * share.len()..];
        for (share, &owner) in share.iter_mut().zip(owners) {
            total[usize::from(owner)].add(std::mem::replace(share, Block::ZERO).load(simd));
        }
    }

    /// Steps the rows of one orbit, and passes their gradient on to their factors.
    #[inline(always)]
    pub(super) fn learn<S: Simd>(&self, simd: S, adamw: &AdamW, lesson: Lesson, factor_gradient: &mut [Block]) {
        let Lesson { orbit, rows, moments, gradient } = lesson;
        let factor_gradient = &mut factor_gradient[orbit.stripe * self.wiring.factor_count..];
        let slots = orbit.number * gradient.len()..;
        for (slot, ((row, moments), gradient)) in slots.zip(rows.iter_mut().zip(moments).zip(gradient)) {
            let gradient = gradient.load(simd);
            adamw.step(row, moments, gradient);
            for &factor in self.wiring.factors(slot) {
                factor_gradient[factor as usize].add(gradient);
            }
        }
    }
}

/// The rows of one orbit, with all that training them takes.
pub(super) struct Lesson<'a> {
    pub orbit: Orbit,
    pub rows: &'a mut [Block],
    pub moments: &'a mut [Moments],
    pub gradient: &'a [Block],
}

/// The same chunk of every slot.
struct Stripe<'a, S> {
    simd: S,
    rows: &'a mut [Block],
}

impl<S: Simd> Rows for Stripe<'_, S> {
    type Row = f32x16<S>;

    #[inline(always)]
    fn zero(&self) -> f32x16<S> {
        f32x16::splat(self.simd, 0.0)
    }

    #[inline(always)]
    fn get(&self, slot: u32) -> f32x16<S> {
        self.rows[slot as usize].load(self.simd)
    }

    #[inline(always)]
    fn set(&mut self, slot: u32, row: f32x16<S>) {
        self.rows[slot as usize].store(row);
    }
}
