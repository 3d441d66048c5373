//! Floats in blocks of one cache line.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Simd, f32x16, prelude::*};
use loa_eval::net::CHUNK;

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

/// The transpose of a matrix of blocks that has so many `rows`.
pub(super) fn transposed<T: Copy>(blocks: &[T], rows: usize) -> Vec<T> {
    let columns = blocks.len() / rows;
    (0..columns).flat_map(|column| blocks[column..].iter().step_by(columns).copied()).collect()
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
