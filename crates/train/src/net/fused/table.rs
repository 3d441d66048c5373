//! The work that goes orbit by orbit: making the table that the forward pass sums, and training the rows behind it.
//!
//! The table is not needed after the forward pass, so its memory then holds its gradient.

use fearless_simd::{Simd, f32x16, prelude::*};
use loa_eval::net::Rows;

use super::Kernels;
use super::adamw::{AdamW, Moments};
use super::block::Block;
use super::lookups::Lookups;
use super::part::Part;
use crate::net::parameters::Parameters;

impl Kernels<'_> {
    /// Whether a step must visit an orbit. Folding mixes the orbits of a set, so all of those are visited.
    #[inline(always)]
    pub(super) fn is_needed<'l>(&self, orbit: usize, mut lookups: impl Iterator<Item = &'l Lookups>) -> bool {
        self.is_folded[orbit] || lookups.any(|lookups| !lookups.by_orbit.get(orbit).is_empty())
    }

    /// Writes the table's rows of one orbit: each pattern's own row, plus those of its factors.
    #[inline(always)]
    pub(super) fn fill<S: Simd>(&self, simd: S, weights: &Parameters<Vec<Block>>, orbit: usize, table: &mut [Block]) {
        let first = orbit * self.wiring.layout.views();
        for (slot, row) in (first..).zip(table.chunks_exact_mut(self.chunks)) {
            let own = &weights.rows[(first + usize::from(self.owners[slot])) * self.chunks..][..self.chunks];
            for (chunk, (block, own)) in row.iter_mut().zip(own).enumerate() {
                let mut sum = own.load(simd);
                for &factor in self.wiring.factors(slot) {
                    sum += weights.factors[factor as usize * self.chunks + chunk].load(simd);
                }
                block.store(sum);
            }
        }
    }

    #[inline(always)]
    pub(super) fn fold<S: Simd>(&self, simd: S, table: &mut [Block]) {
        for chunk in 0..self.chunks {
            Column { simd, from_first: &mut table[chunk..], chunks: self.chunks }.fold(&self.transfers);
        }
        for &[copy, owner] in &self.folded_copies {
            table.copy_within(owner * self.chunks..(owner + 1) * self.chunks, copy * self.chunks);
        }
    }

    #[inline(always)]
    pub(super) fn unfold<S: Simd>(&self, simd: S, gradient: &mut [Block]) {
        for chunk in 0..self.chunks {
            Column { simd, from_first: &mut gradient[chunk..], chunks: self.chunks }.unfold(&self.transfers);
        }
    }

    /// Writes the gradient of one orbit, from the samples that use it. A pattern that fills several slots gets it all
    /// in the first.
    #[inline(always)]
    pub(super) fn gather<S: Simd>(&self, simd: S, parts: &[Part], orbit: usize, gradient: &mut [Block]) {
        gradient.fill(Block::ZERO);
        for part in parts {
            self.backward.add(simd, &part.slopes, part.lookups.by_orbit.get(orbit), gradient);
        }
        let views = self.wiring.layout.views();
        for (place, &owner) in self.owners[orbit * views..][..views].iter().enumerate() {
            for chunk in (0..self.chunks).filter(|_| usize::from(owner) != place) {
                let share = std::mem::replace(&mut gradient[place * self.chunks + chunk], Block::ZERO);
                gradient[usize::from(owner) * self.chunks + chunk].add(share.load(simd));
            }
        }
    }

    /// Steps the rows of one orbit, and passes their gradient on to their factors.
    #[inline(always)]
    pub(super) fn learn<S: Simd>(&self, simd: S, adamw: &AdamW, orbit: Orbit, factor_gradient: &mut [Block]) {
        for ((weights, moments), gradient) in orbit.rows.iter_mut().zip(orbit.moments).zip(orbit.gradient) {
            adamw.step(weights, moments, gradient.load(simd));
        }
        for (slot, row) in (orbit.number * self.wiring.layout.views()..).zip(orbit.gradient.chunks_exact(self.chunks)) {
            for (chunk, gradient) in row.iter().enumerate() {
                let gradient = gradient.load(simd);
                for &factor in self.wiring.factors(slot) {
                    factor_gradient[factor as usize * self.chunks + chunk].add(gradient);
                }
            }
        }
    }
}

/// The rows of one orbit, with all that training them takes.
pub(super) struct Orbit<'a> {
    pub number: usize,
    pub rows: &'a mut [Block],
    pub moments: &'a mut [Moments],
    pub gradient: &'a [Block],
}

/// The same chunk of every row.
struct Column<'a, S> {
    simd: S,
    from_first: &'a mut [Block],
    chunks: usize,
}

impl<S: Simd> Rows for Column<'_, S> {
    type Row = f32x16<S>;

    #[inline(always)]
    fn zero(&self) -> f32x16<S> {
        f32x16::splat(self.simd, 0.0)
    }

    #[inline(always)]
    fn get(&self, slot: u32) -> f32x16<S> {
        self.from_first[slot as usize * self.chunks].load(self.simd)
    }

    #[inline(always)]
    fn set(&mut self, slot: u32, row: f32x16<S>) {
        self.from_first[slot as usize * self.chunks].store(row);
    }
}
