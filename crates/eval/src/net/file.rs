//! A net as a safetensors file of little-endian integers.

use std::collections::HashMap;

use loa_rules::Score;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::{HIDDEN_SCALE, INPUTS, Net, NetParts, OUTPUT_SCALE};
use crate::weights::check_format;
use crate::{Provenance, WeightsError};

const FORMAT: u32 = 1;
/// safetensors writes several metadata keys in random order, so there is one, which holds JSON.
const METADATA_KEY: &str = "loa";
const TENSORS: [(&str, Dtype); 4] =
    [("rows", Dtype::I16), ("bias", Dtype::I16), ("output", Dtype::I16), ("output_bias", Dtype::I32)];

#[derive(Deserialize)]
struct Version {
    format: u32,
}

#[derive(Serialize, Deserialize)]
struct Header {
    format: u32,
    #[serde(flatten)]
    arithmetic: Arithmetic,
    /// Of the tensors' bytes, in the order of [`TENSORS`]. safetensors itself does not notice a flipped bit.
    xxh3: String,
    provenance: Provenance,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Arithmetic {
    inputs: String,
    activation: String,
    hidden_scale: i32,
    output_scale: i32,
    score_per_logit: i32,
    max_score: i32,
}

impl Arithmetic {
    fn ours() -> Self {
        Self {
            inputs: "2x2 windows".into(),
            activation: "squared clipped ReLU".into(),
            hidden_scale: HIDDEN_SCALE,
            output_scale: OUTPUT_SCALE,
            score_per_logit: Score::PER_LOGIT,
            max_score: Score::MAX_ESTIMATE,
        }
    }
}

fn shapes(width: usize) -> [Vec<usize>; 4] {
    [vec![INPUTS, width], vec![width], vec![2, width], vec![1]]
}

fn checksum<'a>(tensors: impl IntoIterator<Item = &'a [u8]>) -> String {
    let mut hasher = Xxh3::new();
    tensors.into_iter().for_each(|bytes| hasher.update(bytes));
    format!("{:016x}", hasher.digest())
}

fn damaged(cause: impl ToString) -> WeightsError {
    WeightsError::Damaged(loa_rules::excerpt(&cause.to_string()))
}

impl Net {
    /// Reads the bytes of a weights file.
    pub fn from_safetensors(bytes: &[u8]) -> Result<Self, WeightsError> {
        let (_, metadata) = SafeTensors::read_metadata(bytes).map_err(damaged)?;
        let json =
            metadata.metadata().as_ref().and_then(|keys| keys.get(METADATA_KEY)).ok_or(WeightsError::OtherModel)?;
        check_format(serde_json::from_str::<Version>(json).map_err(damaged)?.format, FORMAT)?;
        let header: Header = serde_json::from_str(json).map_err(damaged)?;
        if header.arithmetic != Arithmetic::ours() {
            return Err(damaged("its constants are not those of its format version"));
        }

        let file = SafeTensors::deserialize(bytes).map_err(damaged)?;
        let width = file.tensor("bias").map_err(damaged)?.shape().first().copied().unwrap_or_default();
        let mut data = [&[][..]; 4];
        for ((data, (name, dtype)), shape) in data.iter_mut().zip(TENSORS).zip(shapes(width)) {
            let tensor = file.tensor(name).map_err(damaged)?;
            if tensor.dtype() != dtype || tensor.shape() != shape {
                return Err(damaged(format!("`{name}` is not {dtype} of shape {shape:?}")));
            }
            *data = tensor.data();
        }
        if checksum(data) != header.xxh3 {
            return Err(damaged("its numbers do not match their checksum"));
        }
        let values = |index: usize| data[index].as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).collect();
        let output_bias = i32::from_le_bytes(data[3].try_into().map_err(damaged)?);
        let provenance = header.provenance;
        Self::new(NetParts { width, rows: values(0), bias: values(1), output: values(2), output_bias, provenance })
    }

    /// The bytes of a weights file. The same net always gives the same bytes.
    pub fn to_safetensors(&self) -> Vec<u8> {
        let parts = self.parts();
        let bytes = |values: &[i16]| values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<u8>>();
        let data =
            [bytes(&parts.rows), bytes(&parts.bias), bytes(&parts.output), parts.output_bias.to_le_bytes().into()];
        let xxh3 = checksum(data.iter().map(Vec::as_slice));
        let header = Header { format: FORMAT, arithmetic: Arithmetic::ours(), xxh3, provenance: parts.provenance };
        let json = serde_json::to_string(&header).expect("the header is valid JSON");
        let tensors = TENSORS.into_iter().zip(shapes(parts.width)).zip(&data).map(|(((name, dtype), shape), data)| {
            (name, TensorView::new(dtype, shape, data).expect("a net's shapes are checked when it is made"))
        });
        safetensors::serialize(tensors, Some(HashMap::from([(METADATA_KEY.to_owned(), json)])))
            .expect("the tensors are consistent")
    }
}
