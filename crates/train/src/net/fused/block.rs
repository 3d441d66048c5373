//! Floats in blocks of one cache line, and the one loop that sums rows of them.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Simd, f32x16, prelude::*};
use loa_eval::net::{CHUNK, Layout};

/// A chunk of hidden units. It is aligned, so that no vector load spans two cache lines.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Block(pub [f32; CHUNK]);

impl Block {
    pub const ZERO: Self = Self([0.0; CHUNK]);

    /// The blocks that hold `values`, the last one padded with zeros.
    pub fn all_of(values: &[f32]) -> Vec<Self> {
        let mut blocks = vec![Self::ZERO; values.len().div_ceil(CHUNK)];
        floats_mut(&mut blocks)[..values.len()].copy_from_slice(values);
        blocks
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, values: f32x16<S>) {
        self.0 = values.to_array();
    }

    #[inline(always)]
    pub fn add<S: Simd>(&mut self, values: f32x16<S>) {
        self.store(self.load(values.simd) + values);
    }
}

#[inline(always)]
pub(super) fn floats(blocks: &[Block]) -> &[f32] {
    bytemuck::cast_slice(blocks)
}

#[inline(always)]
pub(super) fn floats_mut(blocks: &mut [Block]) -> &mut [f32] {
    bytemuck::cast_slice_mut(blocks)
}

/// Calls a function whose `N` is the number of blocks to hold in registers, until it has covered `$blocks` of them.
/// It is told where each call starts. `$widest` is `N` for the widest vectors.
macro_rules! in_registers {
    ($S:ident, $blocks:expr, $widest:literal, |$start:ident, $N:ident| $call:expr) => {{
        let mut $start = 0;
        while $start < $blocks {
            $start += match $blocks - $start {
                $widest.. if $S::f32s::LEN >= 16 => in_registers!(@with $N = $widest, $call),
                left if left >= $widest / 2 && $S::f32s::LEN >= 16 => in_registers!(@with $N = $widest / 2, $call),
                left if left >= $widest / 4 && $S::f32s::LEN >= 8 => in_registers!(@with $N = $widest / 4, $call),
                _ => in_registers!(@with $N = $widest / 8, $call),
            };
        }
    }};
    (@with $N:ident = $count:expr, $call:expr) => {{
        const $N: usize = $count;
        $call;
        $N
    }};
}

pub(super) use in_registers;

/// Sums rows whose blocks are shuffled by their place in an orbit.
///
/// The forward pass sums the orbits that a sample uses, and the backward pass sums the samples that use an orbit.
#[derive(Debug)]
pub(super) struct RowSum {
    /// For each place, where in a row each block of the sum finds its term.
    offsets: Vec<u32>,
    /// The length of a row.
    blocks: usize,
    places: usize,
}

impl RowSum {
    /// Sums orbits into a sample's views.
    pub fn forward(layout: &Layout, chunks: usize) -> Self {
        Self { offsets: layout.offsets(chunks), blocks: layout.views() * chunks, places: layout.views() }
    }

    /// The same shuffles, undone.
    pub fn transposed(&self) -> Self {
        let mut offsets = self.offsets.clone();
        for (inverse, shuffle) in offsets.chunks_mut(self.blocks).zip(self.offsets.chunks(self.blocks)) {
            (0..).zip(shuffle).for_each(|(block, &offset)| inverse[offset as usize] = block);
        }
        Self { offsets, ..*self }
    }

    /// Adds to `sum` the row of each entry, which is the row's number times the number of places, plus its place.
    #[inline(always)]
    pub fn add<S: Simd>(&self, simd: S, rows: &[Block], entries: &[u32], sum: &mut [Block]) {
        in_registers!(S, self.blocks, 16, |start, N| self.add_some::<S, N>(simd, rows, entries, start, sum));
    }

    #[inline(always)]
    fn add_some<S: Simd, const N: usize>(
        &self,
        simd: S,
        rows: &[Block],
        entries: &[u32],
        start: usize,
        sum: &mut [Block],
    ) {
        let sum = &mut sum[..self.blocks][start..start + N];
        let mut held = [f32x16::splat(simd, 0.0); N];
        for (held, block) in held.iter_mut().zip(&*sum) {
            *held = block.load(simd);
        }
        for &entry in entries {
            let row = &rows[(entry as usize >> self.places.trailing_zeros()) * self.blocks..][..self.blocks];
            let first = (entry as usize & (self.places - 1)) * self.blocks + start;
            for (block, held) in held.iter_mut().enumerate() {
                // SAFETY: each place has an offset for every block of a row, and each offset lies within a row.
                *held += unsafe { row.get_unchecked(*self.offsets.get_unchecked(first + block) as usize) }.load(simd);
            }
        }
        for (block, held) in sum.iter_mut().zip(held) {
            block.store(held);
        }
    }
}
