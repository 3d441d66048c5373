//! AdamW and its learning-rate schedule.

use burn::optim::{AdamWConfig, AdamWState, AdaptiveMomentumState, Optimizer};
use burn::tensor::Tensor;

pub(crate) const BETA_1: f32 = 0.9;
pub(crate) const BETA_2: f32 = 0.99;
/// Far below burn's default, because the gradient of a rare window state is itself about 1e-7.
pub(crate) const EPSILON: f32 = 1e-9;

/// The share of a run over which the learning rate rises to its peak.
const WARM_UP: f64 = 0.02;

/// A tensor of weights with AdamW's running moments of its gradient.
#[derive(Clone, Debug)]
pub(crate) struct Parameter {
    pub value: Tensor<3>,
    pub mean: Tensor<3>,
    pub square: Tensor<3>,
}

impl Parameter {
    pub fn into_tensors(self) -> [Tensor<3>; 3] {
        [self.value, self.mean, self.square]
    }

    pub fn from_tensors([value, mean, square]: [Tensor<3>; 3]) -> Self {
        Self { value, mean, square }
    }
}

/// One step's settings for one parameter.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Update {
    /// Counted from 1.
    pub step: u64,
    pub learning_rate: f32,
    pub weight_decay: f32,
    /// Weights are held within this of zero, so that they can be quantised.
    pub limit: f32,
}

/// What a step of AdamW multiplies by, for the kernels that take it in one pass.
pub(crate) struct Factors {
    /// The share of a weight that decay leaves.
    pub kept: f32,
    /// The learning rate, corrected for the mean having started at zero.
    pub stride: f32,
    /// The same correction for the mean square.
    pub square_correction: f32,
}

impl Update {
    pub fn factors(&self) -> Factors {
        let time = i32::try_from(self.step).unwrap_or(i32::MAX);
        Factors {
            kept: 1.0 - self.learning_rate * self.weight_decay,
            stride: self.learning_rate / (1.0 - BETA_1.powi(time)),
            square_correction: 1.0 / (1.0 - BETA_2.powi(time)),
        }
    }

    /// Takes the step with burn's optimiser, on any device.
    pub fn apply(&self, parameter: Parameter, gradient: Tensor<3>) -> Parameter {
        let optimizer = AdamWConfig::new()
            .with_beta_1(BETA_1)
            .with_beta_2(BETA_2)
            .with_epsilon(EPSILON)
            .with_weight_decay(self.weight_decay)
            .build();
        let momentum = AdaptiveMomentumState {
            time: self.step as usize - 1,
            moment_1: parameter.mean,
            moment_2: parameter.square,
            max_moment_2: None,
        };
        let (value, state) =
            optimizer.step(self.learning_rate.into(), parameter.value, gradient, Some(AdamWState { momentum }));
        let momentum = state.expect("AdamW always returns its state").momentum;
        Parameter { value: value.clamp(-self.limit, self.limit), mean: momentum.moment_1, square: momentum.moment_2 }
    }
}

/// The share of the peak learning rate at a step counted from 1: a short rise, then a straight fall towards zero.
pub(crate) fn schedule(step: u64, steps: u64) -> f64 {
    let (step, steps) = (step as f64, steps as f64);
    let rise = (WARM_UP * steps).ceil();
    (step / rise).min((steps + 1.0 - step) / (steps + 1.0 - rise))
}
