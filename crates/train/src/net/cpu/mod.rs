//! Training on the processor, with vector instructions chosen at run time.

mod fused_adamw;
mod kernels;
mod layers;
mod row;

use std::sync::Arc;

use burn::backend::autodiff::checkpoint::strategy::NoCheckpointing;
use burn::backend::autodiff::ops::{Backward, OpsKind};
use burn::backend::{Autodiff, Flex};
use burn::tensor::{Device, Tensor};
use fearless_simd::Level;

use self::layers::{LayersBackward, Pass, Workspace};
use super::optimizer::{Parameter, Update};
use super::processor::{ON_THIS_DEVICE, Processor};
use crate::samples::Sample;

/// Runs on the current rayon pool.
pub(crate) struct Cpu(Arc<Workspace>);

impl Cpu {
    pub fn new(level: Level) -> Self {
        Self(Arc::new(Workspace::new(level)))
    }
}

impl Processor for Cpu {
    fn name(&self) -> String {
        "cpu".into()
    }

    fn device(&self) -> Device {
        Device::flex()
    }

    fn layers(&self, weights: [Tensor<3>; 3], samples: &[Sample]) -> Tensor<1> {
        let weights = weights.map(|tensor| tensor.try_into_primitive::<Autodiff<Flex>>().expect(ON_THIS_DEVICE));
        let (pass, logits) = Pass::forward(&self.0, weights.each_ref().map(|tensor| tensor.primitive()), samples);
        let prepared = LayersBackward.prepare::<NoCheckpointing>(weights.each_ref().map(|tensor| tensor.node()));
        Tensor::from_primitive::<Autodiff<Flex>>(match prepared.compute_bound().stateful() {
            OpsKind::Tracked(prepared) => prepared.finish(Arc::new(pass), logits),
            OpsKind::UnTracked(prepared) => prepared.finish(logits),
        })
    }

    fn update(&self, parameter: Parameter, gradient: Tensor<3>, update: &Update) -> Parameter {
        let primitive = |tensor: Tensor<3>| tensor.try_into_primitive::<Flex>().expect(ON_THIS_DEVICE);
        let mut state = parameter.into_tensors().map(primitive);
        let gradient = primitive(gradient).to_contiguous();
        fused_adamw::step(
            self.0.level,
            state.each_mut().map(|tensor| tensor.storage_mut()),
            gradient.storage(),
            update,
        );
        Parameter::from_tensors(state.map(Tensor::from_primitive::<Flex>))
    }
}
