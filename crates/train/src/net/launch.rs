//! What the kernels for a graphics card are launched with.

use burn::backend::{DispatchDevice, TensorMetadata};
use burn::tensor::{DType, Device};
use burn_cubecl::tensor::CubeTensor;
use cubecl::prelude::*;

/// The units in a cube.
const UNITS: usize = 256;
/// The most cubes that every card can launch along one axis.
const MAX_CUBES: usize = 1 << 15;

pub(super) fn is_card(device: &Device) -> bool {
    matches!(device.as_dispatch(), DispatchDevice::Cube(_))
}

pub(super) fn cube() -> CubeDim {
    CubeDim::new_1d(UNITS as u32)
}

/// Enough cubes for this many units.
pub(super) fn cubes(units: usize) -> CubeCount {
    let cubes = units.div_ceil(UNITS);
    CubeCount::new_2d(cubes.min(MAX_CUBES) as u32, cubes.div_ceil(MAX_CUBES) as u32)
}

/// An uninitialised matrix on the same card as `other`.
pub(super) fn empty_beside(other: &CubeTensor, shape: [usize; 2]) -> CubeTensor {
    let handle = other.client.empty(shape[0] * shape[1] * size_of::<f32>());
    CubeTensor::new_contiguous(other.client.clone(), other.device.clone(), shape.into(), handle, DType::F32)
}

/// A contiguous tensor, as a kernel takes it.
pub(super) fn argument(tensor: &CubeTensor) -> BufferArg {
    let length = tensor.shape().num_elements();
    // A kernel takes a buffer's length from its handle, which may be longer than the tensor.
    let spare = tensor.handle.size_in_used() - (length * tensor.elem_size()) as u64;
    // SAFETY: the handle is cut to that length.
    unsafe { BufferArg::from_raw_parts(tensor.handle.clone().offset_end(spare), length) }
}
