//! The sparse sum on the processor.

use burn::backend::tensor::{FloatTensor, IntTensor};
use burn::backend::{Flex, TensorMetadata};
use burn::tensor::TensorData;

use super::SparseKernels;
use crate::net::factors::add;

impl SparseKernels for Flex {
    fn sum(table: FloatTensor<Self>, indices: IntTensor<Self>) -> FloatTensor<Self> {
        let [rows, columns] = table.shape().dims();
        let [count, _] = indices.shape().dims();
        let table = table.to_contiguous();
        let mut sums = vec![0.0; count * columns];
        for_each_entry(&indices, rows, |sum, row| {
            add(&mut sums[sum * columns..][..columns], 1.0, &table.storage()[row * columns..]);
        });
        FloatTensor::<Self>::from_data(TensorData::new(sums, [count, columns]))
    }

    fn spread(upstream: FloatTensor<Self>, indices: IntTensor<Self>, rows: usize) -> FloatTensor<Self> {
        let [_, columns] = upstream.shape().dims();
        let upstream = upstream.to_contiguous();
        let mut gradient = vec![0.0; rows * columns];
        for_each_entry(&indices, rows, |sum, row| {
            add(&mut gradient[row * columns..][..columns], 1.0, &upstream.storage()[sum * columns..]);
        });
        FloatTensor::<Self>::from_data(TensorData::new(gradient, [rows, columns]))
    }
}

/// Visits the number of each sum with that of each of its rows.
fn for_each_entry(indices: &IntTensor<Flex>, rows: usize, mut visit: impl FnMut(usize, usize)) {
    let [count, length] = indices.shape().dims();
    let indices = indices.to_contiguous();
    for (sum, list) in indices.storage::<i32>().chunks(length).take(count).enumerate() {
        list.iter().map(|&index| index as usize).filter(|&row| row < rows).for_each(|row| visit(sum, row));
    }
}
