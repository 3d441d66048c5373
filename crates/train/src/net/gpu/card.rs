//! Buffers on the card, and the sizes of launches.

use burn::backend::TensorMetadata;
use burn::tensor::DType;
use burn_cubecl::CubeDevice;
use burn_cubecl::tensor::CubeTensor;
use cubecl::prelude::{BufferArg, Client};

/// The units in a cube, for the kernels that have a unit for each value.
pub(super) const UNITS: u32 = 256;

/// The cubes that hold this many units.
pub(super) fn cubes(units: usize) -> u32 {
    u32::try_from(units.div_ceil(UNITS as usize)).unwrap_or(u32::MAX)
}

/// A contiguous tensor, as a kernel takes it.
pub(super) fn argument(tensor: &CubeTensor) -> BufferArg {
    let length = tensor.shape().num_elements();
    // A kernel takes a buffer's length from its handle, which may be longer than the tensor.
    let spare = tensor.handle.size_in_used() - (length * tensor.elem_size()) as u64;
    // SAFETY: the handle is cut to that length.
    unsafe { BufferArg::from_raw_parts(tensor.handle.clone().offset_end(spare), length) }
}

/// Where buffers are made and kernels launched. No call here waits for the card.
pub(super) struct Card {
    pub client: Client,
    device: CubeDevice,
}

impl Card {
    pub fn new(device: CubeDevice) -> Self {
        Self { client: device.client(), device }
    }

    pub fn holding(tensor: &CubeTensor) -> Self {
        Self { client: tensor.client.clone(), device: tensor.device.clone() }
    }

    /// Uninitialised 32-bit values.
    pub fn empty<const D: usize>(&self, shape: [usize; D]) -> CubeTensor {
        let handle = self.client.empty(shape.iter().product::<usize>() * size_of::<f32>());
        CubeTensor::new_contiguous(self.client.clone(), self.device.clone(), shape.into(), handle, DType::F32)
    }

    pub fn upload(&self, words: &[u32]) -> CubeTensor {
        let handle = self.client.create(cubecl::bytes::Bytes::from_elems(words.to_vec()));
        CubeTensor::new_contiguous(self.client.clone(), self.device.clone(), [words.len()].into(), handle, DType::U32)
    }
}
