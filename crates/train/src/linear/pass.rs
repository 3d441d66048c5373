//! The sums that a logistic regression needs from one pass over its rows, computed with burn.

use burn::tensor::activation::{log_sigmoid, sigmoid};
use burn::tensor::{DType, Device, Tensor, TensorData};
use nalgebra::{DMatrix, DVector};

use super::rows::{Block, Rows, reduce};
use crate::TrainError;

/// The summed log loss at some weights, and its first two derivatives.
#[derive(Clone)]
pub(super) struct Curvature {
    pub loss: f64,
    pub gradient: DVector<f64>,
    pub hessian: DMatrix<f64>,
}

pub(super) fn curvature(rows: &dyn Rows, weights: &[f64]) -> Result<Curvature, TrainError> {
    let count = weights.len();
    let of = |block: &Block| {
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
        gradient: &a.gradient + b.gradient,
        hessian: &a.hessian + b.hessian,
    })
}

/// The mean log loss.
pub(super) fn log_loss(rows: &dyn Rows, weights: &[f64]) -> Result<f64, TrainError> {
    let of = |block: &Block| {
        let count = block.targets.len() as f64;
        let (_, logits, targets) = tensors(block, weights);
        (summed_loss(logits, targets), count)
    };
    let (sum, count) = reduce(rows, (0.0, 0.0), of, |a, b| (a.0 + b.0, a.1 + b.1))?;
    Ok(sum / count)
}

/// The largest size of any row's logit.
pub(super) fn largest_logit(rows: &dyn Rows, weights: &[f64]) -> Result<f64, TrainError> {
    reduce(rows, 0.0, |block| tensors(block, weights).1.abs().max().into_scalar(), |a, b| a.max(b))
}

/// Each row's expected points less its target.
pub(super) fn residuals(block: &Block, weights: &[f64]) -> Vec<f64> {
    let (_, logits, targets) = tensors(block, weights);
    values(sigmoid(logits) - targets)
}

/// The features, the logits and the targets, each with a column for each row.
fn tensors(block: &Block, weights: &[f64]) -> (Tensor<2>, Tensor<2>, Tensor<2>) {
    let tensor = |values: Vec<f64>, height: usize| {
        let shape = [height, values.len() / height];
        Tensor::<2>::from_data(TensorData::new(values, shape), (&Device::flex(), DType::F64))
    };
    let features = tensor(block.features(), weights.len());
    (features.clone(), tensor(weights.to_vec(), 1).matmul(features), tensor(block.targets.clone(), 1))
}

fn summed_loss(logits: Tensor<2>, targets: Tensor<2>) -> f64 {
    ((targets.neg() + 1.0) * logits.clone() - log_sigmoid(logits)).sum().into_scalar()
}

fn values(tensor: Tensor<2>) -> Vec<f64> {
    tensor.into_data().try_into_vec().expect("the fit's tensors are of f64")
}
