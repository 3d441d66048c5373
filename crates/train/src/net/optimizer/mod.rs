//! AdamW, in its lazy form: a weight that a batch gives no gradient only decays, and its moments are left alone.
//!
//! Most patterns are rare. Plain AdamW would move each one for many steps after the batch that held it.

#[cfg(feature = "gpu")]
mod cube;

use burn::optim::{AdamWConfig, AdamWState, AdaptiveMomentumState, Optimizer};
use burn::tensor::Tensor;

pub(super) const BETA_1: f32 = 0.9;
pub(super) const BETA_2: f32 = 0.99;
/// Far below burn's default, because the gradient of a rare pattern is itself about 1e-7.
pub(super) const EPSILON: f32 = 1e-9;

/// A parameter with AdamW's running moments of its gradient.
#[derive(Clone, Debug)]
pub(super) struct WithMoments<T> {
    pub value: T,
    pub mean: T,
    pub square: T,
}

/// One step's settings for one parameter.
#[derive(Clone, Copy, Debug)]
pub(super) struct Update {
    /// Counted from 1.
    pub step: u64,
    pub learning_rate: f32,
    /// The share of every weight, used or not, that decay leaves before the step.
    pub kept: f32,
    /// Weights are held within this of zero, so that they can be quantised.
    pub limit: f32,
}

impl Update {
    /// The learning rate, corrected for the mean having started at zero.
    pub fn stride(&self) -> f32 {
        self.learning_rate / self.share_of_moment(BETA_1)
    }

    /// The same correction for the mean square.
    pub fn square_correction(&self) -> f32 {
        1.0 / self.share_of_moment(BETA_2)
    }

    fn share_of_moment(&self, beta: f32) -> f32 {
        1.0 - beta.powi(i32::try_from(self.step).unwrap_or(i32::MAX))
    }

    /// Takes the step with burn's optimiser, or on a card with a kernel that is tested against it.
    pub fn apply(&self, old: WithMoments<Tensor<2>>, gradient: Tensor<2>) -> WithMoments<Tensor<2>> {
        #[cfg(feature = "gpu")]
        if super::launch::is_card(&gradient.device()) {
            return cube::apply(self, old, gradient);
        }
        let optimizer = AdamWConfig::new()
            .with_beta_1(BETA_1)
            .with_beta_2(BETA_2)
            .with_epsilon(EPSILON)
            .with_weight_decay(0.0)
            .build();
        let momentum = AdaptiveMomentumState {
            time: self.step as usize - 1,
            moment_1: old.mean.clone(),
            moment_2: old.square.clone(),
            max_moment_2: None,
        };
        let decayed = old.value * self.kept;
        let is_unused = gradient.clone().equal_scalar(0.0);
        let (value, state) =
            optimizer.step(self.learning_rate.into(), decayed.clone(), gradient, Some(AdamWState { momentum }));
        let momentum = state.expect("AdamW always returns its state").momentum;
        WithMoments {
            value: value.clamp(-self.limit, self.limit).mask_where(is_unused.clone(), decayed),
            mean: momentum.moment_1.mask_where(is_unused.clone(), old.mean),
            square: momentum.moment_2.mask_where(is_unused, old.square),
        }
    }
}
