//! A net as a safetensors file of little-endian integers.

use std::collections::HashMap;

use loa_rules::Score;
use loa_wording::FormatVersion;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::parts::TensorSpec;
use super::{Architecture, HIDDEN_SCALE, Net, NetParts, POLICY_SCALE};
use crate::{Provenance, WeightsError};

/// Version 2 added `architecture`. A net that version 1 can describe is still written in that, for older readers.
const NEWEST_FORMAT: u32 = 2;
/// safetensors writes several metadata keys in random order, so there is one, which holds JSON.
const METADATA_KEY: &str = "loa";
const OUTPUT_BIAS: &str = "output_bias";

#[derive(Serialize)]
struct NetHeader {
    #[serde(flatten)]
    arithmetic: Arithmetic,
    #[serde(flatten)]
    stamp: Stamp,
}

#[derive(Serialize, Deserialize)]
struct Stamp {
    /// Of the tensors' bytes. safetensors itself does not notice a flipped bit.
    xxh3: String,
    provenance: Provenance,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Arithmetic {
    format: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    inputs: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    architecture: Option<Architecture>,
    activation: String,
    hidden_scale: i32,
    output_scale: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    policy_scale: Option<i32>,
    score_per_logit: i32,
    max_score: i32,
}

impl Arithmetic {
    fn of(architecture: Architecture) -> Self {
        let is_version_1 = architecture == Architecture::windows(architecture.width);
        Self {
            format: if is_version_1 { 1 } else { NEWEST_FORMAT },
            inputs: is_version_1.then(|| "2x2 windows".into()),
            architecture: (!is_version_1).then_some(architecture),
            activation: "squared clipped ReLU".into(),
            hidden_scale: HIDDEN_SCALE,
            output_scale: architecture.output_scale(),
            policy_scale: architecture.policy.then_some(POLICY_SCALE),
            score_per_logit: Score::PER_LOGIT,
            max_score: Score::MAX_ESTIMATE,
        }
    }
}

/// The checksum of the 16-bit tensors, in their order, and then the output bias.
fn checksum<'a>(tensors: impl IntoIterator<Item = &'a [u8]>, output_bias: &[u8]) -> String {
    let mut hasher = Xxh3::new();
    tensors.into_iter().for_each(|bytes| hasher.update(bytes));
    hasher.update(output_bias);
    format!("{:016x}", hasher.digest())
}

fn damaged(cause: impl ToString) -> WeightsError {
    WeightsError::Damaged(loa_wording::excerpt(&cause.to_string()))
}

fn read_header(bytes: &[u8]) -> Result<NetHeader, WeightsError> {
    let (_, metadata) = SafeTensors::read_metadata(bytes).map_err(damaged)?;
    let json = metadata.metadata().as_ref().and_then(|keys| keys.get(METADATA_KEY)).ok_or(WeightsError::OtherModel)?;
    serde_json::from_str::<FormatVersion>(json).map_err(damaged)?.check(NEWEST_FORMAT)?;
    // Each part is read by itself, since reading through `flatten` adds kilobytes to the wasm.
    let arithmetic = serde_json::from_str(json).map_err(damaged)?;
    Ok(NetHeader { arithmetic, stamp: serde_json::from_str(json).map_err(damaged)? })
}

impl Net {
    /// Reads the bytes of a weights file.
    pub fn from_safetensors(bytes: &[u8]) -> Result<Self, WeightsError> {
        let header = read_header(bytes)?;
        let file = SafeTensors::deserialize(bytes).map_err(damaged)?;
        let units = file.tensor("bias").map_err(damaged)?.shape().first().copied().unwrap_or_default();
        let architecture = header.arithmetic.architecture.unwrap_or(Architecture::windows(units));
        architecture.check()?;
        if header.arithmetic != Arithmetic::of(architecture) {
            return Err(damaged("its constants are not those of its format version"));
        }

        let data = |name: &str, dtype: Dtype, shape: &[usize]| {
            let tensor = file.tensor(name).map_err(damaged)?;
            if tensor.dtype() != dtype || tensor.shape() != shape {
                return Err(damaged(format!("`{name}` is not {dtype} of shape {shape:?}")));
            }
            Ok(tensor.data())
        };
        let specs = TensorSpec::all(architecture);
        let tensors: Vec<_> =
            specs.iter().map(|spec| data(spec.name, Dtype::I16, &spec.shape)).collect::<Result<_, _>>()?;
        let output_bias = data(OUTPUT_BIAS, Dtype::I32, &[1])?;
        if checksum(tensors.iter().copied(), output_bias) != header.stamp.xxh3 {
            return Err(damaged("its numbers do not match their checksum"));
        }
        let values = |bytes: &[u8]| bytes.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).collect();
        Self::new(NetParts {
            output_bias: i32::from_le_bytes(output_bias.try_into().map_err(damaged)?),
            provenance: header.stamp.provenance,
            ..NetParts::from_tensors(architecture, tensors.into_iter().map(values))
        })
    }

    /// The bytes of a weights file. The same net always gives the same bytes.
    pub fn to_safetensors(&self) -> Vec<u8> {
        let bytes =
            |values: &[i16]| values.iter().map(|value| value.to_le_bytes()).collect::<Vec<_>>().into_flattened();
        let data = self.parts.tensors().map(bytes);
        let output_bias = self.parts.output_bias.to_le_bytes();
        let header = NetHeader {
            arithmetic: Arithmetic::of(self.architecture()),
            stamp: Stamp {
                xxh3: checksum(data.iter().map(Vec::as_slice), &output_bias),
                provenance: self.provenance().clone(),
            },
        };
        let json = serde_json::to_string(&header).expect("the header is valid JSON");
        let view = |dtype, shape, data| TensorView::new(dtype, shape, data).expect("a net's shapes are checked");
        let tensors = TensorSpec::all(self.architecture())
            .into_iter()
            .zip(&data)
            .map(|(spec, data)| (spec.name, view(Dtype::I16, spec.shape, data.as_slice())))
            .chain([(OUTPUT_BIAS, view(Dtype::I32, vec![1], &output_bias))]);
        safetensors::serialize(tensors, Some(HashMap::from([(METADATA_KEY.to_owned(), json)])))
            .expect("the tensors are consistent")
    }
}
