//! What differs between the devices that train a net.

use burn::tensor::{Device, Tensor};

use super::cpu::Cpu;
use super::optimizer::{Parameter, Update};
use crate::samples::Sample;
use crate::{DeviceChoice, TrainError};

/// A device with its kernels. The model, loss, schedule, validation and checkpoints are the same on all of them.
pub(crate) trait Processor: Send + Sync {
    /// For the summary.
    fn name(&self) -> String;

    /// Where tensors live, without autodiff.
    fn device(&self) -> Device;

    /// Each sample's logit, as one autodiff operation. `model::shapes` describes the three tensors, which have
    /// autodiff on but may not require gradients.
    fn layers(&self, weights: [Tensor<3>; 3], samples: &[Sample]) -> Tensor<1>;

    /// One step of AdamW.
    fn update(&self, parameter: Parameter, gradient: Tensor<3>, update: &Update) -> Parameter {
        update.apply(parameter, gradient)
    }
}

pub(crate) fn open(choice: DeviceChoice) -> Result<Box<dyn Processor>, TrainError> {
    match choice {
        DeviceChoice::Cpu => Ok(Box::new(Cpu::new(loa_rules::simd::level()))),
        DeviceChoice::Gpu => Err(TrainError::Device("this build cannot train on a GPU; use --device cpu".into())),
    }
}
