//! The sums that a logistic regression needs from one pass over its rows, computed with burn.

use burn::tensor::activation::{log_sigmoid, sigmoid};
use burn::tensor::{DType, Device, Tensor, TensorData};
use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;

use crate::TrainError;

/// Rows in a block: few enough that its features stay in the cache.
pub(super) const BLOCK_ROWS: usize = 1024;
/// Bounds the memory of the partial sums, which are kept so as to add them in a fixed order.
const MAX_TASKS: usize = 32;

/// Some rows of the problem, at least one and at most [`BLOCK_ROWS`].
pub(super) struct Block {
    /// Feature after feature, each with one value for each row.
    pub features: Vec<f64>,
    /// From 0 to 1.
    pub targets: Vec<f64>,
}

/// The rows to fit, in parts that are made on demand and on any thread.
pub(super) trait Rows: Sync {
    fn parts(&self) -> usize;
    fn part(&self, index: usize) -> Result<Vec<Block>, TrainError>;
}

/// Every so many of the parts.
pub(super) struct Thinned<'a>(pub &'a dyn Rows, pub usize);

impl Rows for Thinned<'_> {
    fn parts(&self) -> usize {
        self.0.parts().div_ceil(self.1)
    }

    fn part(&self, index: usize) -> Result<Vec<Block>, TrainError> {
        self.0.part(index * self.1)
    }
}

/// Joins a value from each block to `zero`, with the same rounding on any number of threads.
pub(super) fn reduce<T: Clone + Send + Sync>(
    rows: &dyn Rows,
    zero: T,
    of: impl Fn(Block) -> T + Sync,
    join: impl Fn(T, T) -> T + Sync,
) -> Result<T, TrainError> {
    let parts: Vec<_> = (0..rows.parts()).collect();
    let add_part = |sum, &index: &usize| Ok(rows.part(index)?.into_iter().map(&of).fold(sum, &join));
    let tasks = parts.par_chunks(parts.len().div_ceil(MAX_TASKS).max(1));
    let sums: Result<Vec<T>, TrainError> = tasks.map(|parts| parts.iter().try_fold(zero.clone(), add_part)).collect();
    Ok(sums?.into_iter().fold(zero.clone(), &join))
}

/// The summed log loss at some weights, and its first two derivatives.
#[derive(Clone)]
pub(super) struct Curvature {
    pub loss: f64,
    pub gradient: DVector<f64>,
    pub hessian: DMatrix<f64>,
}

pub(super) fn curvature(rows: &dyn Rows, weights: &[f64]) -> Result<Curvature, TrainError> {
    let count = weights.len();
    let of = |block: Block| {
        let (features, logits, targets) = tensors(block, weights);
        let expected = sigmoid(logits.clone());
        let variances = expected.clone() * (expected.clone().neg() + 1.0);
        let gradient = features.clone().matmul((expected - targets.clone()).transpose());
        let hessian = (features.clone() * variances).matmul(features.transpose());
        Curvature {
            loss: summed_loss(logits, targets),
            gradient: DVector::from_vec(values(gradient)),
            hessian: DMatrix::from_vec(count, count, values(hessian)),
        }
    };
    let zero = Curvature { loss: 0.0, gradient: DVector::zeros(count), hessian: DMatrix::zeros(count, count) };
    reduce(rows, zero, of, |a, b| Curvature {
        loss: a.loss + b.loss,
        gradient: a.gradient + b.gradient,
        hessian: a.hessian + b.hessian,
    })
}

/// The mean log loss.
pub(super) fn log_loss(rows: &dyn Rows, weights: &[f64]) -> Result<f64, TrainError> {
    let of = |block: Block| {
        let count = block.targets.len() as f64;
        let (_, logits, targets) = tensors(block, weights);
        (summed_loss(logits, targets), count)
    };
    let (sum, count) = reduce(rows, (0.0, 0.0), of, |a, b| (a.0 + b.0, a.1 + b.1))?;
    Ok(sum / count)
}

/// The largest size of any row's logit.
pub(super) fn largest_logit(rows: &dyn Rows, weights: &[f64]) -> Result<f64, TrainError> {
    reduce(rows, 0.0, |block| tensors(block, weights).1.abs().max().into_scalar(), f64::max)
}

/// Each row's expected points less its target.
pub(super) fn residuals(block: Block, weights: &[f64]) -> Vec<f64> {
    let (_, logits, targets) = tensors(block, weights);
    values(sigmoid(logits) - targets)
}

/// The features, the logits and the targets, each with a column for each row.
fn tensors(block: Block, weights: &[f64]) -> (Tensor<2>, Tensor<2>, Tensor<2>) {
    let tensor = |values: Vec<f64>, height: usize| {
        let shape = [height, values.len() / height];
        Tensor::<2>::from_data(TensorData::new(values, shape), (&Device::flex(), DType::F64))
    };
    let features = tensor(block.features, weights.len());
    (features.clone(), tensor(weights.to_vec(), 1).matmul(features), tensor(block.targets, 1))
}

fn summed_loss(logits: Tensor<2>, targets: Tensor<2>) -> f64 {
    ((targets.neg() + 1.0) * logits.clone() - log_sigmoid(logits)).sum().into_scalar()
}

fn values(tensor: Tensor<2>) -> Vec<f64> {
    tensor.into_data().try_into_vec().expect("the fit's tensors are of f64")
}
