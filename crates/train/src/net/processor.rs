//! What differs between the devices that train a net.

use burn::tensor::{Device, Tensor};

use super::cpu::Cpu;
use super::optimizer::{Parameter, Update};
use crate::samples::Sample;
use crate::{DeviceChoice, TrainError};

pub(super) const ON_THIS_DEVICE: &str = "the model's tensors were made on this processor's device";

/// A device with its kernels. The model, loss, schedule, validation and checkpoints are the same on all of them.
pub(crate) trait Processor: Send + Sync {
    /// For the summary.
    fn name(&self) -> String;

    /// Where tensors live, without autodiff.
    fn device(&self) -> Device;

    /// How many samples other threads should keep ready. None, if those threads would be taken from the training.
    fn samples_ahead(&self) -> usize {
        0
    }

    /// Each sample's logit, as one autodiff operation. `model::shapes` describes the three tensors, which have
    /// autodiff on but may not require gradients.
    fn layers(&self, weights: [Tensor<3>; 3], samples: &[Sample]) -> Tensor<1>;

    /// One step of AdamW.
    fn update(&self, parameter: Parameter, gradient: Tensor<3>, update: &Update) -> Parameter {
        update.apply(parameter, gradient)
    }
}

/// Fails unless the device is there and has room for batches of this size.
#[cfg_attr(not(feature = "gpu"), expect(unused_variables))]
pub(crate) fn open(choice: DeviceChoice, width: usize, batch: usize) -> Result<Box<dyn Processor>, TrainError> {
    match choice {
        DeviceChoice::Cpu => Ok(Box::new(Cpu::new(loa_rules::simd::level()))),
        #[cfg(feature = "gpu")]
        DeviceChoice::Gpu => Ok(Box::new(super::gpu::Gpu::open(width, batch)?)),
        #[cfg(not(feature = "gpu"))]
        DeviceChoice::Gpu => Err(TrainError::Device(
            "this build cannot train on a GPU; build loa with `--features gpu`, or use --device cpu".into(),
        )),
    }
}

#[cfg(all(test, not(feature = "gpu")))]
#[test]
fn build_without_the_gpu_feature_says_how_to_get_it() {
    let error = open(DeviceChoice::Gpu, 64, 4096).err().expect("nothing falls back to the processor").to_string();
    assert!(error.contains("--features gpu"), "{error}");
}
