//! Training on a graphics card, through burn's wgpu back end.

mod adapter;
mod card;
mod fused_adamw;
mod kernels;
mod layers;
#[cfg(test)]
mod tests;

use burn::backend::autodiff::checkpoint::strategy::NoCheckpointing;
use burn::backend::autodiff::ops::{Backward, OpsKind};
use burn::backend::{Autodiff, Cube, DispatchDevice};
use burn::tensor::{Device, Tensor};
use burn_cubecl::tensor::CubeTensor;

use self::adapter::Adapter;
use self::card::Card;
use self::layers::{Extent, LayersBackward, Pass};
use super::model::shapes;
use super::optimizer::{Parameter, Update};
use super::processor::{ON_THIS_DEVICE, Processor};
use crate::TrainError;
use crate::samples::Sample;

/// The weights, their two moments and their gradient.
const COPIES_OF_WEIGHTS: usize = 4;
/// Enough to train on while the next games are read: 80 MB.
const SAMPLES_AHEAD: usize = 4_000_000;

pub(crate) struct Gpu {
    adapter: &'static Adapter,
    inputs_by_pattern: CubeTensor,
}

impl Gpu {
    /// Fails unless there is a card with room for steps of this size.
    pub fn open(width: usize, batch: usize) -> Result<Self, TrainError> {
        let adapter = Adapter::get()?;
        let DispatchDevice::Cube(device) = adapter.device.as_dispatch() else { unreachable!("wgpu runs on CubeCL") };
        let card = Card::new(device.clone());
        reserve(&card, Extent { width, samples: batch }).map_err(|cause| {
            let name = &adapter.name;
            TrainError::Device(format!("a batch of {batch} at width {width} does not fit {name}: {cause}"))
        })?;
        Ok(Self { adapter, inputs_by_pattern: card.upload(&layers::inputs_by_pattern()) })
    }
}

/// Takes a step's memory once, because only trying shows what other programs have left. The runtime keeps it for reuse.
fn reserve(card: &Card, extent: Extent) -> Result<(), String> {
    if extent.longest_launch() > card.client.properties().hardware.max_cube_count.0 {
        return Err("it is more than the card can launch at once; lower --batch".into());
    }
    let weights = [shapes(extent.width)[0].iter().product(); COPIES_OF_WEIGHTS];
    let lengths = [&extent.forward_buffers()[..], &extent.backward_buffers(), &weights].concat();
    let buffers: Vec<_> = lengths.iter().map(|&length| card.empty([length])).collect();
    card.client.check(buffers.iter().map(|buffer| &buffer.handle)).map_err(|_| {
        let mebibytes = (lengths.iter().sum::<usize>() * size_of::<f32>()).div_ceil(1 << 20);
        format!("the card cannot spare {mebibytes} MiB; lower --batch or --width, or close other programs that use it")
    })
}

impl Processor for Gpu {
    fn name(&self) -> String {
        self.adapter.name.clone()
    }

    fn device(&self) -> Device {
        self.adapter.device.clone()
    }

    fn samples_ahead(&self) -> usize {
        SAMPLES_AHEAD
    }

    fn layers(&self, weights: [Tensor<3>; 3], samples: &[Sample]) -> Tensor<1> {
        let [(hidden, hidden_node), (output, output_node), (offset, offset_node)] =
            weights.map(|tensor| tensor.try_into_primitive::<Autodiff<Cube>>().expect(ON_THIS_DEVICE).into_parts());
        let (pass, logits) = Pass::forward(&self.inputs_by_pattern, [hidden, output, offset], samples);
        let prepared = LayersBackward.prepare::<NoCheckpointing>([hidden_node, output_node, offset_node]);
        Tensor::from_primitive::<Autodiff<Cube>>(match prepared.compute_bound().stateful() {
            OpsKind::Tracked(prepared) => prepared.finish(pass, logits),
            OpsKind::UnTracked(prepared) => prepared.finish(logits),
        })
    }

    fn update(&self, parameter: Parameter, gradient: Tensor<3>, update: &Update) -> Parameter {
        let primitive = |tensor: Tensor<3>| tensor.try_into_primitive::<Cube>().expect(ON_THIS_DEVICE);
        let state = fused_adamw::step(parameter.into_tensors().map(primitive), primitive(gradient), update);
        Parameter::from_tensors(state.map(Tensor::from_primitive::<Cube>))
    }
}
