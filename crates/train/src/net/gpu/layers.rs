//! Both of the net's layers as one autodiff operation: the buffers and launches around the kernels.

use burn::backend::autodiff::checkpoint::base::Checkpointer;
use burn::backend::autodiff::grads::Gradients;
use burn::backend::autodiff::ops::{Backward, Ops};
use burn::backend::{Cube, TensorMetadata};
use burn_cubecl::kernel::into_contiguous;
use burn_cubecl::tensor::CubeTensor;
use cubecl::prelude::{CubeCount, CubeDim};
use loa_eval::net::{WINDOWS, inputs_of};
use loa_rules::{BitBoard, Square};

use super::card::{Card, UNITS, argument, cubes};
use super::kernels::{self, BURST, PATTERNS, QUADS_IN_GROUP};
use crate::net::model::{GROUP, shapes};
use crate::samples::Sample;

/// The backward pass splits the batch until it has this many pairs of a part and a group, which fills a large card.
const SLOTS: usize = 64;
/// A part with fewer samples would spend longer writing its tallies than adding to them.
const MIN_SAMPLES_IN_PART: usize = 256;

/// The table that `find_inputs` reads, filled in by the engine's own code.
pub(super) fn inputs_by_pattern() -> Vec<u32> {
    let entry = |index: usize| {
        let (corner, pattern) = (kernels::corner_of(index / PATTERNS), (index % PATTERNS) as u64);
        let pieces = [pattern, pattern >> 4].map(|bits| BitBoard((bits & 3 | (bits & 12) << 6) << corner));
        let [mover, opponent] = inputs_of(Square::from_index(corner), pieces).map(u32::from);
        if pattern == 0 { 0 } else { mover | opponent << 16 }
    };
    (0..WINDOWS * PATTERNS).map(entry).collect()
}

/// The size of a pass.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    pub width: usize,
    pub samples: usize,
}

impl Extent {
    fn groups(self) -> usize {
        self.width / GROUP
    }

    /// It does not depend on the card, and so neither does the order of any sum.
    fn parts(self) -> usize {
        (SLOTS / self.groups()).min(self.samples / MIN_SAMPLES_IN_PART).max(1)
    }

    /// The most cubes that any of its launches has along one axis.
    pub fn longest_launch(self) -> u32 {
        cubes(self.samples * QUADS_IN_GROUP)
    }

    /// The lengths of the inputs, the activations and the shares of the logits.
    pub fn forward_buffers(self) -> [usize; 3] {
        [WINDOWS, 2 * self.width, self.groups() * QUADS_IN_GROUP].map(|each| each * self.samples)
    }

    /// The lengths of the parts of the three gradients.
    pub fn backward_buffers(self) -> [usize; 3] {
        shapes(self.width).map(|shape| self.parts() * shape.iter().product::<usize>())
    }
}

/// A forward pass, with what its backward pass needs.
#[derive(Clone, Debug)]
pub(super) struct Pass {
    extent: Extent,
    inputs: CubeTensor,
    activations: CubeTensor,
    output: CubeTensor,
}

impl Pass {
    /// Queues the work and returns without waiting. Samples travel as they are, 20 bytes each.
    pub fn forward(by_pattern: &CubeTensor, weights: [CubeTensor; 3], samples: &[Sample]) -> (Self, CubeTensor) {
        let card = Card::holding(by_pattern);
        let [hidden, output, offset] = weights.map(into_contiguous);
        let extent = Extent { width: output.shape().num_elements() / 2, samples: samples.len() };
        let words = card.upload(bytemuck::cast_slice(samples));
        let [inputs, activations, shares] = extent.forward_buffers().map(|length| card.empty([length]));
        // SAFETY: the buffers have the lengths that the kernels index by, units past the last sample do nothing,
        // and `by_pattern` holds only rows of `hidden`.
        unsafe {
            kernels::find_inputs::launch_unchecked(
                &card.client,
                CubeCount::new_2d(cubes(extent.samples), WINDOWS as u32),
                CubeDim::new_1d(UNITS),
                argument(&words),
                argument(by_pattern),
                argument(&inputs),
            );
            kernels::forward::launch_unchecked(
                &card.client,
                CubeCount::new_2d(extent.longest_launch(), extent.groups() as u32),
                CubeDim::new_1d(UNITS),
                argument(&inputs),
                argument(&hidden),
                argument(&output),
                argument(&offset),
                argument(&activations),
                argument(&shares),
            );
        }
        (Self { extent, inputs, activations, output }, add_up(&card, &shares, [extent.samples]))
    }

    /// The gradients of the hidden weights, the output weights and the offset.
    fn backward(&self, upstream: CubeTensor) -> [CubeTensor; 3] {
        let (card, extent) = (Card::holding(&upstream), self.extent);
        let parts = extent.backward_buffers().map(|length| card.empty([length]));
        let upstream = into_contiguous(upstream);
        // SAFETY: the buffers have the lengths that the kernel indexes by, it never reads past the last sample,
        // and a window's inputs all lie within that window's states.
        unsafe {
            kernels::backward::launch_unchecked(
                &card.client,
                CubeCount::new_3d(WINDOWS as u32 + 1, extent.parts() as u32, extent.groups() as u32),
                CubeDim::new_1d(GROUP as u32),
                argument(&self.inputs),
                argument(&self.activations),
                argument(&upstream),
                argument(&self.output),
                argument(&parts[0]),
                argument(&parts[1]),
                argument(&parts[2]),
                extent.samples.div_ceil(extent.parts() * BURST),
            );
        }
        std::array::from_fn(|index| add_up(&card, &parts[index], shapes(extent.width)[index]))
    }
}

fn add_up<const D: usize>(card: &Card, parts: &CubeTensor, shape: [usize; D]) -> CubeTensor {
    let total = card.empty(shape);
    let (count, units) = (CubeCount::new_1d(cubes(shape.iter().product())), CubeDim::new_1d(UNITS));
    // SAFETY: the kernel takes its bounds from the lengths of its buffers.
    unsafe { kernels::add_up::launch_unchecked(&card.client, count, units, argument(parts), argument(&total)) };
    total
}

/// The operation's entry in burn's graph. Its parents are the three tensors of weights.
#[derive(Debug)]
pub(super) struct LayersBackward;

impl Backward<Cube, 3> for LayersBackward {
    type State = Pass;

    fn backward(self, ops: Ops<Self::State, 3>, gradients: &mut Gradients, _: &mut Checkpointer) {
        let upstream = gradients.consume::<Cube>(&ops.node);
        for (parent, gradient) in ops.parents.into_iter().zip(ops.state.backward(upstream)) {
            if let Some(parent) = parent {
                gradients.register::<Cube>(parent.id, gradient);
            }
        }
    }
}
