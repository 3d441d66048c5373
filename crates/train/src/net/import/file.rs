//! Reading a safetensors file of floats.

use loa_eval::Architecture;
use loa_eval::net::{InputSets, TensorSpec};
use loa_rules::{BitBoard, Move, Position, Side};
use loa_wording::{excerpt, listed};
use safetensors::{Dtype, SafeTensors};

use super::float_net::FloatNet;

const OUTPUT_BIAS: &str = "output_bias";
const PROBE_POSITIONS: &str = "probe_positions";
const PROBE_VALUES: &str = "probe_values";
const PROBE_LOGITS: &str = "probe_logits";
const MAX_PROBES: usize = 4096;
const LAYOUT_HINT: &str = "hint: docs/weights.md gives the layout";

/// A position, and what the model that was trained made of it.
pub(super) struct Probe {
    pub position: Position,
    pub value: f32,
    /// By a move's first square and then its second.
    pub logits: Option<Vec<f32>>,
}

pub(super) fn read(bytes: &[u8]) -> Result<(FloatNet, Vec<Probe>), String> {
    let unreadable = |cause| format!("it is not a whole safetensors file ({})", excerpt(&format!("{cause}")));
    let file = FloatFile(SafeTensors::deserialize(bytes).map_err(unreadable)?);
    let (_, header) = SafeTensors::read_metadata(bytes).map_err(unreadable)?;
    let metadata = header.metadata().clone().unwrap_or_default();
    if file.0.tensor("rows").is_ok_and(|rows| rows.dtype() == Dtype::I16) {
        return Err("it is quantised already, and can be played as it is".into());
    }
    let architecture = file.architecture(metadata.get("tied").map(String::as_str))?;
    let specs = TensorSpec::all(architecture);
    let known = || specs.iter().map(|spec| spec.name).chain([OUTPUT_BIAS, PROBE_POSITIONS, PROBE_VALUES, PROBE_LOGITS]);
    if let Some(stray) = file.0.names().into_iter().filter(|name| !known().any(|known| known == *name)).min() {
        return Err(format!("the tensor `{}` is no part of a net, and would be lost\n{LAYOUT_HINT}", excerpt(stray)));
    }
    let tensors = specs.iter().map(|spec| file.floats(spec.name, &spec.shape)).collect::<Result<Vec<_>, _>>()?;
    let mut tensors = tensors.into_iter();
    let [rows, bias, output, policy_squares, policy_votes, policy_moves] =
        std::array::from_fn(|_| tensors.next().unwrap_or_default());
    let output_bias = file.floats(OUTPUT_BIAS, &[1])?[0];
    let net = FloatNet { architecture, rows, bias, output, output_bias, policy_squares, policy_votes, policy_moves };
    check_empty_regions(&net)?;
    Ok((net, file.probes(architecture)?))
}

/// The row of an empty region must be zero. Some models add that row and some skip it, and the file does not say which.
fn check_empty_regions(net: &FloatNet) -> Result<(), String> {
    let units = net.architecture.units();
    let mut inputs = net.architecture.inputs().regions.iter().map(|region| region.first_input);
    match inputs.find(|input| net.rows[input * units..][..units].iter().any(|&value| value != 0.0)) {
        None => Ok(()),
        Some(input) => Err(format!(
            "row {input} of `rows` is that of an empty region, so it must be zero\n\
             hint: if your model adds it, subtract it from all the region's rows and add it to `bias`"
        )),
    }
}

struct FloatFile<'a>(SafeTensors<'a>);

impl FloatFile<'_> {
    fn shape(&self, name: &str) -> Result<Vec<usize>, String> {
        let missing = |_| {
            let mut names: Vec<_> = self.0.names().into_iter().map(|name| format!("`{}`", excerpt(name))).collect();
            names.sort();
            let found = if names.is_empty() { "none at all".into() } else { listed(names, 8) };
            format!("it has no tensor `{name}`, but {found}\n{LAYOUT_HINT}")
        };
        Ok(self.0.tensor(name).map_err(missing)?.shape().to_vec())
    }

    fn data(&self, name: &str, types: &[Dtype], shape: &[usize]) -> Result<&[u8], String> {
        let found = self.shape(name)?;
        let tensor = self.0.tensor(name).map_err(|error| error.to_string())?;
        if !types.contains(&tensor.dtype()) {
            return Err(format!("`{name}` is {}, and must be saved as {}", tensor.dtype(), types[0]));
        }
        if found != shape {
            let found = excerpt(&format!("{found:?}"));
            return Err(format!("`{name}` has the shape {found}, and must have {shape:?}\n{LAYOUT_HINT}"));
        }
        Ok(tensor.data())
    }

    fn floats(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>, String> {
        let values = self.unchecked_floats(name, shape)?;
        match values.iter().position(|value| !value.is_finite()) {
            Some(index) => Err(format!("value {index} of `{name}` is {}, so the training diverged", values[index])),
            None => Ok(values),
        }
    }

    fn unchecked_floats(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>, String> {
        Ok(self
            .data(name, &[Dtype::F32], shape)?
            .as_chunks()
            .0
            .iter()
            .map(|&bytes| f32::from_le_bytes(bytes))
            .collect())
    }

    /// The tensors' shapes give the architecture. Some lengths of row suit both a tied and an untied net, and need `tied`.
    fn architecture(&self, tied: Option<&str>) -> Result<Architecture, String> {
        let shape = self.shape("rows")?;
        let fits = |inputs: &InputSets| shape.len() == 2 && inputs.inputs().count == shape[0];
        let Some(inputs) = InputSets::choices().find(fits) else {
            let counts = InputSets::choices().map(|inputs| format!("{} for {inputs}", inputs.inputs().count));
            let counts = listed(counts, InputSets::choices().count());
            let shape = excerpt(&format!("{shape:?}"));
            return Err(format!(
                "`rows` has the shape {shape}, and must have [inputs, units], with inputs of {counts}"
            ));
        };
        let policy = self.0.names().iter().any(|name| name.starts_with("policy_"));
        let untied = Architecture { inputs, width: shape[1], tied: false, policy };
        let tied_net = Architecture { width: shape[1].saturating_mul(8), tied: true, ..untied };
        let architecture = match tied.map(str::to_ascii_lowercase).as_deref() {
            Some("true") => tied_net,
            Some("false") => untied,
            None if untied.check().is_err() => tied_net,
            None if tied_net.check().is_err() => untied,
            _ => {
                return Err(
                    "its metadata must say whether the net is tied, as {\"tied\": \"true\"} or \"false\"".into()
                );
            }
        };
        architecture.check().map_err(|error| format!("`rows` has {} units, but {error}", shape[1]))?;
        Ok(architecture)
    }

    fn probes(&self, architecture: Architecture) -> Result<Vec<Probe>, String> {
        if !self.0.names().iter().any(|name| name.starts_with("probe_")) {
            return Ok(Vec::new());
        }
        let count = self.shape(PROBE_POSITIONS)?.first().copied().unwrap_or_default();
        if count > MAX_PROBES {
            return Err(format!("it has {count} probes, and the limit is {MAX_PROBES}"));
        }
        let boards = self.data(PROBE_POSITIONS, &[Dtype::I64, Dtype::U64], &[count, 2])?.as_chunks().0;
        let values = self.floats(PROBE_VALUES, &[count])?;
        let has_logits = self.0.tensor(PROBE_LOGITS).is_ok();
        if has_logits && !architecture.policy {
            return Err(format!("it has `{PROBE_LOGITS}`, but no policy"));
        }
        // A model may give illegal moves a logit of minus infinity.
        let logits = has_logits.then(|| self.unchecked_floats(PROBE_LOGITS, &[count, 64, 64])).transpose()?;
        let probe = |index: usize| {
            let [us, them] = [0, 1].map(|side| BitBoard(u64::from_le_bytes(boards[2 * index + side])));
            let position = Position::new(us, them, Side::First).ok_or_else(|| {
                format!("row {index} of `{PROBE_POSITIONS}` is not two sets of 1 to 12 pieces on different squares")
            })?;
            let logits = logits.as_ref().map(|logits| logits[index * Move::COUNT..][..Move::COUNT].to_vec());
            Ok(Probe { position, value: values[index], logits })
        };
        (0..count).map(probe).collect()
    }
}
