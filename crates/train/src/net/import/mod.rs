//! Nets that were trained elsewhere: reading their floats, quantising them, and checking what that changed.

mod check;
mod file;
mod float_net;

use std::fmt;
use std::io::Read;
use std::path::{Path, PathBuf};

use loa_eval::{Architecture, Net, Provenance, Weights};
use loa_jobs::{FileError, Origin, Overwrite, hash_bytes};
use loa_wording::{counted, grouped};
use serde::Serialize;

use self::check::Agreement;
use self::float_net::FloatNet;
use super::parameters::{Floats, limits};
use super::wiring::Wiring;
use crate::TrainError;

/// Floats take twice the room of the integers in a weights file.
const MAX_BYTES: usize = 2 * Weights::MAX_BYTES;

/// What [`import_net`] wrote, and how well it matches the floats.
#[derive(Clone, Debug, Serialize)]
pub struct Imported {
    /// The weights file.
    pub out: PathBuf,
    /// The net's shape.
    pub architecture: Architecture,
    /// The tensors that had values too large to quantise.
    pub clipped: Vec<Clipped>,
    /// How many of the file's own positions gave the results that it states.
    pub probes: usize,
    /// How the quantised net compares with the floats.
    #[serde(flatten)]
    pub agreement: Agreement,
}

/// The values of one tensor that were cut to its limit.
#[derive(Clone, Debug, Serialize)]
pub struct Clipped {
    tensor: &'static str,
    values: u64,
    limit: f32,
}

impl fmt::Display for Clipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of `{}` beyond ±{:.3}", counted(self.values, "value"), self.tensor, self.limit)
    }
}

/// Quantises the net of floats in the safetensors file at `path`, whose layout docs/weights.md gives, and writes it to
/// `out`. A net that this would change too much is refused.
pub fn import_net(path: &Path, out: &Path, overwrite: &Overwrite) -> Result<Imported, TrainError> {
    let refuse = |cause: String| TrainError::input(&[path], cause);
    let draft = overwrite.reading([path]).create(out, || Origin::Unknown)?;
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes));
    if read.map_err(FileError::on("read", path))? > MAX_BYTES {
        return Err(refuse(format!("it is larger than any net of floats ({} MiB)", MAX_BYTES >> 20)));
    }
    let (floats, probes) = file::read(&bytes).map_err(refuse)?;
    check::probes(&floats, &probes).map_err(refuse)?;

    let provenance =
        Provenance::from([("imported_from".into(), format!("floats with the hash {}", hash_bytes(&bytes)))]);
    let (net, clipped) = quantise(&floats, provenance);
    let weights = Weights::from(net);
    let agreement = Agreement::of(&floats, &weights);
    if let Some(fault) = agreement.fault() {
        let cure = if clipped.is_empty() {
            "its weights are too fine for the integers' steps, so train it with rounding in mind".into()
        } else {
            format!("it has {}, so clamp the weights in training", loa_wording::listed(&clipped, clipped.len()))
        };
        return Err(refuse(format!("{fault}\nhint: {cure}")));
    }
    draft.finish(weights.to_bytes())?;
    Ok(Imported { out: out.into(), architecture: floats.architecture, clipped, probes: probes.len(), agreement })
}

fn quantise(net: &FloatNet, provenance: Provenance) -> (Net, Vec<Clipped>) {
    let wiring = Wiring::of(net.architecture);
    let limits = limits(wiring);
    let mut clipped = Vec::new();
    let mut clip = |tensor, values: &[f32], limit: f32| -> Vec<f32> {
        let beyond = values.iter().filter(|value| value.abs() > limit).count() as u64;
        clipped.extend((beyond > 0).then_some(Clipped { tensor, values: beyond, limit }));
        values.iter().map(|value| value.clamp(-limit, limit)).collect()
    };
    let rows = clip("rows", &net.rows, limits.rows);
    let units = net.architecture.units();
    let floats = Floats {
        rows: wiring
            .layout
            .inputs()
            .iter()
            .flat_map(|&input| &rows[input as usize * units..][..units])
            .copied()
            .collect(),
        bias: clip("bias", &net.bias, limits.bias),
        output: clip("output", &net.output, limits.output),
        output_bias: clip("output_bias", &[net.output_bias], limits.output_bias),
        policy_squares: clip("policy_squares", &net.policy_squares, limits.policy_squares),
        policy_votes: clip("policy_votes", &net.policy_votes, limits.policy_votes),
        policy_moves: clip("policy_moves", &net.policy_moves, limits.policy_moves),
        ..Floats::zeros(wiring)
    };
    (floats.quantise(wiring, provenance), clipped)
}

impl fmt::Display for Imported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Wrote a net ({}) to {}.", self.architecture, self.out.display())?;
        match self.probes {
            0 => writeln!(f, "The file has no probes, so nothing shows that loa reads it as your model does.")?,
            probes => {
                writeln!(f, "The floats give your model's results in all {} of its probes.", grouped(probes as u64))?
            }
        }
        self.clipped.iter().try_for_each(|clipped| writeln!(f, "Clipped {clipped}."))?;
        self.agreement.fmt(f)
    }
}
