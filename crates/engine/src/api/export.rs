//! The folder that `loa export` writes.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use loa_eval::Weights;

use super::{Engine, Error, read_weights, vectors};
use crate::Levels;

/// The file that makes a folder an export. It names the weights file.
pub const LEVELS_FILE: &str = "levels.json";
const NET_FILE: &str = "weights.safetensors";
const LINEAR_FILE: &str = "weights.json";
const TOML_FILE: &str = "weights.toml";
const VECTORS_FILE: &str = "vectors.json";
const LEVEL_VECTORS_FILE: &str = "level-vectors.json";
/// Every file that an export of either kind of weights has.
pub const EXPORT_FILES: [&str; 6] = [LEVELS_FILE, NET_FILE, LINEAR_FILE, TOML_FILE, VECTORS_FILE, LEVEL_VECTORS_FILE];

impl Engine {
    /// Loads an export's folder.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let (levels, weights_file) = load(&folder.join(LEVELS_FILE), Levels::MAX_BYTES, |text| {
            let (levels, file) = Levels::with_weights_file(&decoded(text)).map_err(|error| error.to_string())?;
            let is_ours = [NET_FILE, LINEAR_FILE].contains(&file.as_str());
            is_ours.then_some((levels, file)).ok_or(format!("`weights` must be {NET_FILE} or {LINEAR_FILE}"))
        })?;
        let weights = load(&folder.join(&weights_file), Weights::MAX_BYTES, |bytes| {
            let weights =
                if weights_file == NET_FILE { read_weights(bytes) } else { read_weights(decoded(bytes).as_bytes()) };
            weights.map_err(|error| error.to_string())
        })?;
        Ok(Self::new(weights, levels))
    }

    /// The names of the files that an export of these weights has.
    pub fn export_files(weights: &Weights) -> Vec<&'static str> {
        let absent: &[&str] = if let Weights::Net(_) = weights { &[LINEAR_FILE, TOML_FILE] } else { &[NET_FILE] };
        EXPORT_FILES.into_iter().filter(|name| !absent.contains(name)).collect()
    }

    /// The name and contents of each file of this engine's export. [`LEVELS_FILE`] is the first.
    pub fn export(&mut self) -> Vec<(&'static str, Vec<u8>)> {
        let mut files = match &self.weights {
            Weights::Net(_) => vec![(NET_FILE, self.weights.to_bytes())],
            Weights::Linear(linear) => {
                vec![(LINEAR_FILE, linear.to_json().into()), (TOML_FILE, self.weights.to_bytes())]
            }
        };
        files.insert(0, (LEVELS_FILE, self.levels.to_json(files[0].0).into()));
        files.push((VECTORS_FILE, vectors::of_positions(&self.weights).into()));
        files.push((LEVEL_VECTORS_FILE, vectors::of_levels(self).into()));
        files
    }
}

/// Parses a file. One byte past `max_bytes` is read, for `parse` to refuse.
fn load<T>(path: &Path, max_bytes: usize, parse: impl FnOnce(&[u8]) -> Result<T, String>) -> Result<T, Error> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(max_bytes as u64 + 1).read_to_end(&mut bytes));
    let read = read.map_err(|error| format!("{error}\nhint: an export is a folder that `loa export` wrote"));
    read.and_then(|_| parse(&bytes)).map_err(|cause| Error::Export { path: path.into(), cause })
}

fn decoded(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into()
}
