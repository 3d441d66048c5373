//! The sparse sum on a graphics card, in CubeCL.
//!
//! Many sums share a row, so its gradient is added up by atomics. They add 64-bit integers, as two words, because
//! integers give the same total in any order and every card has 32-bit atomics.

use burn::backend::ops::{FloatTensorOps, IntTensorOps};
use burn::backend::tensor::{FloatTensor, IntTensor};
use burn::backend::{Cube, TensorMetadata};
use burn::tensor::{DType, IntDType};
use burn_cubecl::kernel::into_contiguous;
use burn_cubecl::tensor::CubeTensor;
use cubecl::prelude::*;

use super::SparseKernels;

/// The units in a cube. A kernel has a unit for each value that it writes or reads.
const UNITS: usize = 256;
/// The most cubes that every card can launch along one axis.
const MAX_CUBES: usize = 1 << 15;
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
                CubeDim::new_1d(UNITS as u32),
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
        let largest = Self::float_max_abs(upstream.clone());
        let entries = (count * length) as f32;
        let totals = Self::int_zeros([rows * columns * 2].into(), &upstream.device, IntDType::U32);
        let gradient = empty_beside(&upstream, [rows, columns]);
        // SAFETY: units past the end of their buffer do nothing, and indices outside the table are skipped.
        unsafe {
            spread_rows::launch_unchecked(
                &upstream.client,
                cubes(count * columns),
                CubeDim::new_1d(UNITS as u32),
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
                CubeDim::new_1d(UNITS as u32),
                argument(&totals),
                argument(&largest),
                argument(&gradient),
                entries,
            );
        }
        gradient
    }
}

fn cubes(units: usize) -> CubeCount {
    let cubes = units.div_ceil(UNITS);
    CubeCount::new_2d(cubes.min(MAX_CUBES) as u32, cubes.div_ceil(MAX_CUBES) as u32)
}

/// An uninitialised matrix on the same card as `other`.
fn empty_beside(other: &CubeTensor, shape: [usize; 2]) -> CubeTensor {
    let handle = other.client.empty(shape[0] * shape[1] * size_of::<f32>());
    CubeTensor::new_contiguous(other.client.clone(), other.device.clone(), shape.into(), handle, DType::F32)
}

/// A contiguous tensor, as a kernel takes it.
fn argument(tensor: &CubeTensor) -> BufferArg {
    let length = tensor.shape().num_elements();
    // A kernel takes a buffer's length from its handle, which may be longer than the tensor.
    let spare = tensor.handle.size_in_used() - (length * tensor.elem_size()) as u64;
    // SAFETY: the handle is cut to that length.
    unsafe { BufferArg::from_raw_parts(tensor.handle.clone().offset_end(spare), length) }
}

#[cube(launch_unchecked)]
fn sum_rows(table: &[f32], indices: &[i32], sums: &mut [f32], columns: usize, length: usize) {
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

#[cube(launch_unchecked)]
fn spread_rows(
    upstream: &[f32],
    indices: &[i32],
    largest: &[f32],
    totals: &mut [Atomic<u32>],
    entries: f32,
    columns: usize,
    length: usize,
) {
    if ABSOLUTE_POS < upstream.len() {
        let slope = upstream[ABSOLUTE_POS];
        if slope != 0.0 {
            let size = slope.abs() / largest[0] * (FULL_SCALE / entries);
            let high_part = (size / WORD).floor();
            let mut high = u32::cast_from(high_part);
            let mut low = u32::cast_from(size - high_part * WORD);
            if slope < 0.0 {
                high = (high ^ 0xffff_ffffu32) + select(low == 0, 1u32, 0u32);
                low = (low ^ 0xffff_ffffu32) + 1;
            }
            let rows = (totals.len() / 2 / columns) as i32;
            for entry in 0..length {
                let row = indices[ABSOLUTE_POS / columns * length + entry];
                if row >= 0 && row < rows {
                    let place = 2 * (row as usize * columns + ABSOLUTE_POS % columns);
                    let earlier = totals[place].fetch_add(low);
                    let carry = select(earlier > (low ^ 0xffff_ffffu32), 1u32, 0u32);
                    if high + carry != 0 {
                        totals[place + 1].fetch_add(high + carry);
                    }
                }
            }
        }
    }
}

#[cube(launch_unchecked)]
fn totals_to_floats(totals: &[u32], largest: &[f32], gradient: &mut [f32], entries: f32) {
    if ABSOLUTE_POS < gradient.len() {
        let mut low = totals[2 * ABSOLUTE_POS];
        let mut high = totals[2 * ABSOLUTE_POS + 1];
        let is_negative = high >> 31 == 1;
        if is_negative {
            high = (high ^ 0xffff_ffffu32) + select(low == 0, 1u32, 0u32);
            low = (low ^ 0xffff_ffffu32) + 1;
        }
        let size = (f32::cast_from(high) * WORD + f32::cast_from(low)) * (entries / FULL_SCALE) * largest[0];
        gradient[ABSOLUTE_POS] = select(is_negative, -size, size);
    }
}
