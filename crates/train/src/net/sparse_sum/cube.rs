//! The sparse sum on a graphics card, in CubeCL.
//!
//! Many sums share a row, so its gradient is added up by atomics. They add 64-bit integers, as two words, because
//! integers give the same total in any order and every card has 32-bit atomics.

use burn::backend::ops::IntTensorOps;
use burn::backend::tensor::{FloatTensor, IntTensor};
use burn::backend::{Cube, TensorMetadata};
use burn::tensor::IntDType;
use burn_cubecl::kernel::into_contiguous;
use cubecl::prelude::*;

use super::SparseKernels;
use crate::net::launch::{argument, cube, cubes, empty_beside};

/// How many slopes one unit looks through for the largest.
const SLOPES_PER_UNIT: usize = 32;
const WORD: f32 = 4_294_967_296.0;
/// The integer that the largest possible total becomes: 2 to the power 56.
const FULL_SCALE: f32 = 72_057_594_037_927_936.0;

impl SparseKernels for Cube {
    fn sum(table: FloatTensor<Self>, indices: IntTensor<Self>) -> FloatTensor<Self> {
        let [_, columns] = table.shape().dims();
        let [count, length] = indices.shape().dims();
        let [table, indices] = [table, indices].map(into_contiguous);
        let sums = empty_beside(&table, [count, columns]);
        // SAFETY: units past the last sum do nothing, and indices outside the table are skipped.
        unsafe {
            sum_rows::launch_unchecked(
                &table.client,
                cubes(count * columns),
                cube(),
                argument(&table),
                argument(&indices),
                argument(&sums),
                columns,
                length,
            );
        }
        sums
    }

    fn spread(upstream: FloatTensor<Self>, indices: IntTensor<Self>, rows: usize) -> FloatTensor<Self> {
        let [count, columns] = upstream.shape().dims();
        let [_, length] = indices.shape().dims();
        let [upstream, indices] = [upstream, indices].map(into_contiguous);
        let entries = (count * length) as f32;
        let largest = Self::int_zeros([1].into(), &upstream.device, IntDType::U32);
        // The low words come first, and then the high words.
        let totals = Self::int_zeros([rows * columns * 2].into(), &upstream.device, IntDType::U32);
        let gradient = empty_beside(&upstream, [rows, columns]);
        // SAFETY: units past the end of their buffer do nothing, and indices outside the table are skipped.
        unsafe {
            find_largest::launch_unchecked(
                &upstream.client,
                cubes((count * columns).div_ceil(SLOPES_PER_UNIT)),
                cube(),
                argument(&upstream),
                argument(&largest),
            );
            spread_rows::launch_unchecked(
                &upstream.client,
                cubes(count * columns),
                cube(),
                argument(&upstream),
                argument(&indices),
                argument(&largest),
                argument(&totals),
                entries,
                columns,
                length,
            );
            totals_to_floats::launch_unchecked(
                &upstream.client,
                cubes(rows * columns),
                cube(),
                argument(&totals),
                argument(&largest),
                argument(&gradient),
                entries,
            );
        }
        gradient
    }
}

#[cube(launch_unchecked)]
fn sum_rows(table: &[f32], indices: &[i32], sums: &mut [f32], #[comptime] columns: usize, #[comptime] length: usize) {
    if ABSOLUTE_POS < sums.len() {
        let rows = (table.len() / columns) as i32;
        let mut sum = 0.0f32;
        for entry in 0..length {
            let row = indices[ABSOLUTE_POS / columns * length + entry];
            if row >= 0 && row < rows {
                sum += table[row as usize * columns + ABSOLUTE_POS % columns];
            }
        }
        sums[ABSOLUTE_POS] = sum;
    }
}

/// The bits of positive floats are in the same order as their values.
#[cube(launch_unchecked)]
fn find_largest(upstream: &[f32], largest_bits: &mut [Atomic<u32>]) {
    let mut largest = 0.0f32;
    for place in range_stepped(ABSOLUTE_POS, upstream.len(), CUBE_COUNT * CUBE_DIM as usize) {
        largest = largest.max(upstream[place].abs());
    }
    let bits = u32::reinterpret(largest);
    if bits > largest_bits[0].load() {
        largest_bits[0].fetch_max(bits);
    }
}

#[cube(launch_unchecked)]
fn spread_rows(
    upstream: &[f32],
    indices: &[i32],
    largest: &[f32],
    totals: &mut [Atomic<u32>],
    entries: f32,
    #[comptime] columns: usize,
    #[comptime] length: usize,
) {
    if ABSOLUTE_POS < upstream.len() {
        let slope = upstream[ABSOLUTE_POS];
        if slope != 0.0 {
            let values = totals.len() / 2;
            let size = slope.abs() / largest[0] * (FULL_SCALE / entries);
            let high_part = (size / WORD).floor();
            let mut high = u32::cast_from(high_part);
            let mut low = u32::cast_from(size - high_part * WORD);
            if slope < 0.0 {
                high = (high ^ 0xffff_ffffu32) + select(low == 0, 1u32, 0u32);
                low = (low ^ 0xffff_ffffu32) + 1;
            }
            let rows = (values / columns) as i32;
            for entry in 0..length {
                let row = indices[ABSOLUTE_POS / columns * length + entry];
                if row >= 0 && row < rows {
                    let place = row as usize * columns + ABSOLUTE_POS % columns;
                    let earlier = totals[place].fetch_add(low);
                    let carry = select(earlier > (low ^ 0xffff_ffffu32), 1u32, 0u32);
                    if high + carry != 0 {
                        totals[values + place].fetch_add(high + carry);
                    }
                }
            }
        }
    }
}

#[cube(launch_unchecked)]
fn totals_to_floats(totals: &[u32], largest: &[f32], gradient: &mut [f32], entries: f32) {
    let values = gradient.len();
    if ABSOLUTE_POS < values {
        let mut low = totals[ABSOLUTE_POS];
        let mut high = totals[values + ABSOLUTE_POS];
        let is_negative = high >> 31 == 1;
        if is_negative {
            high = (high ^ 0xffff_ffffu32) + select(low == 0, 1u32, 0u32);
            low = (low ^ 0xffff_ffffu32) + 1;
        }
        let size = (f32::cast_from(high) * WORD + f32::cast_from(low)) * (entries / FULL_SCALE) * largest[0];
        gradient[ABSOLUTE_POS] = select(is_negative, -size, size);
    }
}
