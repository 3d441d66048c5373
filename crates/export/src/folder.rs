//! The folder that an export goes into, and what an earlier export left there.

use std::path::{Path, PathBuf};

use loa_engine::api::{EXPORT_FILES, Engine, LEVELS_FILE};
use loa_engine::{Level, Levels};
use loa_eval::Weights;
use loa_jobs::{FileError, Origin, Overwrite, Receipt};
use loa_referee::outdated_levels;

/// The file is hidden, so that packagers leave it out of an app.
const JOURNAL_FILE: &str = ".calibration.json";

pub struct ExportFolder {
    path: PathBuf,
    receipt: Receipt,
    /// The earlier export's levels, or else why its file does not hold any.
    levels: Result<Levels, String>,
    /// The earlier export's weights.
    weights: Option<Weights>,
}

impl ExportFolder {
    pub fn open(path: &Path) -> Result<Self, FileError> {
        let receipt = Receipt::open(path, "export")?;
        let text = loa_jobs::read_text(&path.join(LEVELS_FILE), Levels::MAX_BYTES as u64);
        let text = text.map_err(|error| error.cause.to_string());
        let levels = text.and_then(|text| Levels::from_json(&text).map_err(|error| error.to_string()));
        let weights = Engine::open(path).ok().map(|earlier| earlier.weights().clone());
        Ok(Self { path: path.into(), receipt, levels, weights })
    }

    /// The earlier export's levels, if there was one.
    pub fn levels(&self) -> Option<&Levels> {
        self.levels.as_ref().ok()
    }

    /// The levels whose calibration does not hold for these weights in this build.
    pub fn outdated_levels(&self, weights: &Weights) -> Vec<&Level> {
        let Ok(levels) = &self.levels else { return Vec::new() };
        if self.weights.as_ref().is_some_and(|earlier| earlier.to_bytes() == weights.to_bytes()) {
            return outdated_levels(levels, weights);
        }
        levels.iter().filter(|level| level.is_calibrated()).collect()
    }

    pub fn journal(&self) -> PathBuf {
        self.path.join(JOURNAL_FILE)
    }

    /// Checks that every file of an export, of either kind of weights, may be replaced or removed.
    pub fn check(&self, overwrite: &Overwrite) -> Result<(), FileError> {
        EXPORT_FILES.into_iter().try_for_each(|name| overwrite.check(&self.path.join(name), || self.origin(name)))
    }

    fn origin(&self, name: &str) -> Origin {
        match &self.levels {
            // Edits to the levels are carried over, so none is lost.
            Ok(_) if name == LEVELS_FILE => Origin::ThisJob,
            Err(cause) if name == LEVELS_FILE => {
                Origin::Other(format!("its levels cannot be kept: {}", cause.lines().next().unwrap_or_default()))
            }
            _ => self.receipt.origin(name).unwrap_or_else(|| {
                Origin::own_if(self.weights.iter().any(|earlier| Engine::export_files(earlier).contains(&name)))
            }),
        }
    }

    /// Writes an export's files, and removes those that only the other kind of weights has.
    pub fn write(self, files: &[(&str, Vec<u8>)]) -> Result<(), FileError> {
        self.receipt.write(files)?;
        let mut stale = EXPORT_FILES.into_iter().filter(|name| files.iter().all(|(written, _)| written != name));
        stale.try_for_each(|name| loa_jobs::remove_file(&self.path.join(name)))
    }
}
