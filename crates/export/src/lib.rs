//! Writing an export: the weights, levels and test vectors that an app needs.
//!
//! An earlier export in the same folder keeps its levels. Those whose calibration no longer holds are calibrated again,
//! and no file is replaced unless an export wrote it.

mod calibration;
mod folder;
mod request;
mod summary;

use std::path::Path;

use loa_arena::{CalibrationError, CalibrationSettings};
use loa_engine::LevelsError;
use loa_engine::api::Engine;
use loa_eval::Weights;
use loa_jobs::{Context, FileError};
use loa_referee::{Entrant, PlayerError, PlayerSpec};

use self::calibration::Calibration;
use self::folder::Folder;
pub use self::request::Request;
pub use self::summary::Exported;

/// Why nothing was exported.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Two requests name the same level.
    #[error("--level names `{0}` twice")]
    Doubled(String),
    /// A level cannot be given the strength that was asked for.
    #[error("cannot calibrate `{0}`: {1}")]
    Calibration(String, CalibrationError),
    /// An earlier level is out of date, and its calibration cannot be repeated.
    #[error(
        "cannot recalibrate `{0}` for the new weights or search: {1}\n\
         hint: add --level '{0}=TARGET', or remove its `calibration` from levels.json to keep it as it is"
    )]
    Unrepeatable(String, String),
    /// A level's target cannot be loaded or started.
    #[error(transparent)]
    Player(#[from] PlayerError),
    /// There would be too many levels.
    #[error(transparent)]
    Levels(#[from] LevelsError),
    /// A file cannot be written, or may not be replaced.
    #[error(transparent)]
    File(#[from] FileError),
}

/// Loads the player that a level is to be as strong as.
pub type Resolve<'a> = &'a dyn Fn(&PlayerSpec) -> Result<Entrant, PlayerError>;

/// Exports `weights` into the folder `out`, with a level for each of `requests`.
pub fn export(
    weights: Weights,
    requests: &[Request],
    settings: &CalibrationSettings,
    resolve: Resolve,
    out: &Path,
    context: &Context,
) -> Result<Exported, Error> {
    let requested = Calibration::requested(requests, settings, resolve)?;
    let folder = Folder::open(out)?;
    let mut outdated = folder.outdated_levels(&weights);
    outdated.retain(|level| !requests.iter().any(|request| level.is_named(&request.name)));
    let repeated = outdated.iter().map(|level| Calibration::repeated(level, settings, resolve));
    let mut calibrations = repeated.collect::<Result<Vec<_>, _>>()?;
    calibrations.extend(requested);
    let context = context.reading(calibrations.iter().flat_map(Calibration::files));
    folder.check(&context.overwrite)?;

    let mut levels = folder.levels();
    for calibration in &calibrations {
        levels.insert(calibration.run(&weights, &folder.journal(), &context)?)?;
    }

    let mut engine = Engine::new(weights, levels);
    let files = engine.export();
    folder.write(&files)?;
    Ok(Exported {
        out: out.display().to_string(),
        files: files.iter().map(|(name, _)| *name).collect(),
        levels: engine.levels().iter().cloned().collect(),
    })
}
