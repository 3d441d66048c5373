//! Writing an export: the weights, levels and test vectors that an app needs.
//!
//! An earlier export in the same folder keeps its levels. Those whose calibration no longer holds are calibrated again,
//! and no file is replaced unless an export wrote it.

mod calibration;
mod calibration_context;
mod folder;
mod ladder;
mod request;
mod summary;

use std::path::Path;

use loa_arena::{CalibrationError, CalibrationSettings};
use loa_engine::api::Engine;
use loa_engine::{Level, Levels, LevelsError};
use loa_eval::Weights;
use loa_jobs::{Context, FileError};
use loa_referee::{Entrant, PlayerError, PlayerSpec};

use self::calibration::LevelCalibration;
use self::calibration_context::CalibrationContext;
use self::folder::ExportFolder;
use self::ladder::LadderRequest;
pub use self::ladder::Rungs;
pub use self::request::LevelRequest;
pub use self::summary::Exported;

/// Why nothing was exported.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Two requests name the same level.
    #[error("--level names `{0}` twice")]
    Doubled(String),
    /// A request names a level of the ladder that is also asked for.
    #[error("--level and --ladder both make a level `{0}`\nhint: give --level another name")]
    Clash(String),
    /// The ladder cannot be spaced out.
    #[error("cannot calibrate the ladder: {0}")]
    Ladder(CalibrationError),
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

impl Error {
    fn unrepeatable(level: &Level, cause: &str) -> Self {
        Self::Unrepeatable(level.name.clone(), cause.lines().next().unwrap_or_default().into())
    }
}

/// Loads the player that a level is to be as strong as.
pub type Resolve<'a> = &'a dyn Fn(&PlayerSpec) -> Result<Entrant, PlayerError>;

/// The levels that an export is asked to calibrate.
#[derive(Clone, Debug, clap::Args)]
pub struct ExportRequest {
    /// Add or replace a level, calibrated to a rating or to be as strong as a player
    #[arg(long = "level", value_name = "NAME=ELO_OR_PLAYER")]
    pub levels: Vec<LevelRequest>,
    /// Add levels 1 to N, evenly spaced from a beginner's to hard, in place of any earlier ladder. N is from 2 to 20, or 0
    /// for no ladder [default: 10 in a new export of the shipped net]
    #[arg(long, value_name = "N")]
    pub ladder: Option<Rungs>,
    /// How they are calibrated.
    #[command(flatten, next_help_heading = "Calibration")]
    pub settings: CalibrationSettings,
}

/// What the program that exports provides.
pub struct Host<'a> {
    /// Loads the player that a level is to be as strong as.
    pub resolve: Resolve<'a>,
    /// Picks balanced openings for the games of a calibration.
    pub judge: Entrant,
    /// The levels that were shipped with these weights, if any were. A new export starts with their ladder.
    pub shipped: Option<Levels>,
}

/// Exports `weights` into the folder `out`.
pub fn export(
    weights: Weights,
    wishes: &ExportRequest,
    host: &Host,
    out: &Path,
    context: &Context,
) -> Result<Exported, Error> {
    let requested = LevelCalibration::requested(&wishes.levels, &wishes.settings, host.resolve)?;
    let ladder = LadderRequest::requested(wishes)?;
    let folder = ExportFolder::open(out)?;
    let mut outdated = folder.outdated_levels(&weights);
    outdated.retain(|level| !wishes.levels.iter().any(|request| level.is_named(&request.name)));
    outdated.retain(|level| !ladder.as_ref().is_some_and(|ladder| ladder.replaces(level)));
    let repeated_ladders = LadderRequest::take_repeated(&mut outdated)?;
    let repeated = outdated.iter().map(|level| LevelCalibration::repeated(level, &wishes.settings, host.resolve));
    let mut calibrations = repeated.collect::<Result<Vec<_>, _>>()?;
    calibrations.extend(requested);
    let context = context.reading(calibrations.iter().flat_map(LevelCalibration::files));
    folder.check(&context.overwrite)?;

    let shared = CalibrationContext::new(&weights, host, folder.journal(), &context);
    let mut levels = folder.levels().cloned().unwrap_or_default();
    if let Some(ladder) = &ladder {
        levels = ladder.put_into(&levels, &shared)?;
    } else if folder.levels().is_none() {
        ladder::add_shipped(&mut levels, &shared)?;
    }
    for ladder in &repeated_ladders {
        ladder.update(&mut levels, &shared)?;
    }
    for calibration in &calibrations {
        levels.insert(calibration.run(&shared)?)?;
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
