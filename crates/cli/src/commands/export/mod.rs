//! Writing what an app needs, and keeping the levels of an export calibrated.

mod folder;
mod request;

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, anyhow};
use loa_arena::{CalibrationSettings, Calibrator, Target};
use loa_engine::api::Engine;
use loa_engine::{Level, LevelEvaluator};
use loa_eval::Weights;
use loa_jobs::Context;
use loa_referee::level_signature;

use self::folder::Folder;
use self::request::{Request, Strength};
use crate::app::{App, Usage};
use crate::shipped;

const EXAMPLES: &str = "\
Examples:
  loa export runs/first/best.safetensors --out app/assets/loa
  loa export net --out export --level club=300 --level medium=classic,depth=4 --level 'old=ugi:./engine,movetime=20'

Ratings count from classic, which is 0. Try a level with `loa play --player export,level=club`.";

/// Write what an app needs: the weights, its levels and test vectors
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A weights file, or net or linear for the shipped weights
    weights: PathBuf,
    /// The folder to write; an earlier export there keeps its levels
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Add or replace a level, calibrated to a rating or to be as strong as a player
    #[arg(long, value_name = "NAME=ELO_OR_PLAYER")]
    level: Vec<Request>,
    #[command(flatten, next_help_heading = "Calibration")]
    settings: CalibrationSettings,
}

#[derive(serde::Serialize)]
struct Exported {
    out: String,
    files: Vec<&'static str>,
    levels: Vec<Level>,
}

impl fmt::Display for Exported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Wrote {} to {}", self.files.join(", "), self.out)?;
        let width = self.levels.iter().map(|level| level.name.chars().count()).max().unwrap_or_default();
        for level in &self.levels {
            let facts = [
                level.depth.map(|depth| format!("depth {depth}")),
                level.movetime.map(|ms| format!("{ms} ms a move")),
                Some(format!("noise {}", level.noise)),
                (level.evaluator == LevelEvaluator::Distance).then(|| "on the classic distance".into()),
            ];
            write!(f, "  {:width$}  {}", level.name, facts.into_iter().flatten().collect::<Vec<_>>().join(", "))?;
            writeln!(f, "{}", level.calibration.as_ref().map_or(String::new(), |measured| format!(": {measured}")))?;
        }
        Ok(())
    }
}

pub fn run(args: Args, app: &App) -> anyhow::Result<()> {
    let (weights, source) = load(&args.weights)?;
    let requested = requested(&args, app)?;
    let folder = Folder::open(&args.out)?;
    let mut outdated = folder.outdated_levels(&weights);
    outdated.retain(|level| !args.level.iter().any(|request| level.is_named(&request.name)));
    let mut calibrations = outdated.iter().map(|level| repeated(level, &args, app)).collect::<Result<Vec<_>, _>>()?;
    calibrations.extend(requested);
    let context = app.context().reading(source).reading(calibrations.iter().flat_map(Calibration::files));
    folder.check(&context.overwrite)?;

    let mut levels = folder.levels();
    for calibration in &calibrations {
        levels.insert(calibration.run(&weights, &folder.journal(), &context)?)?;
    }

    let mut engine = Engine::new(weights, levels);
    let files = engine.export();
    folder.write(&files)?;
    let files = files.iter().map(|(name, _)| *name).collect();
    app.print(&Exported {
        out: args.out.display().to_string(),
        files,
        levels: engine.levels().iter().cloned().collect(),
    })
}

/// The weights, and their file unless they are shipped.
fn load(weights: &Path) -> anyhow::Result<(Weights, Option<&Path>)> {
    Ok(match shipped::named(weights) {
        Some(bytes) => (Weights::from_bytes(bytes)?, None),
        None => (Weights::load(weights)?, Some(weights)),
    })
}

/// A request whose opponent is loaded.
struct Calibration {
    request: Request,
    settings: CalibrationSettings,
    target: Target,
    /// The level that it brings up to date, if the command did not ask for it.
    outdated: Option<Level>,
}

impl Calibration {
    fn new(request: Request, settings: CalibrationSettings, app: &App) -> anyhow::Result<Self> {
        let target = match &request.strength {
            Strength::Elo(elo) => Target::Elo(*elo),
            Strength::Player(spec) => Target::Player(app.entrant(spec)?.into()),
        };
        Ok(Self { request, settings, target, outdated: None })
    }

    fn files(&self) -> Vec<PathBuf> {
        if let Target::Player(opponent) = &self.target { opponent.files() } else { Vec::new() }
    }

    fn run(&self, weights: &Weights, journal: &Path, context: &Context) -> anyhow::Result<Level> {
        let Request { name, strength } = &self.request;
        if self.outdated.is_some() {
            context.progress.note(&format!("The weights or the search changed. Recalibrating {name}={strength}"));
        }
        let mut calibrator = Calibrator::new(weights.clone(), &self.settings, journal, context)?;
        let level = calibrator.calibrate(name, &self.target).with_context(|| format!("cannot calibrate `{name}`"))?;
        // No calibration sets a move time, so one that is there was added by hand.
        let movetime = self.outdated.as_ref().and_then(|earlier| earlier.movetime);
        Ok(Level { movetime, basis: Some(self.request.basis(&self.settings, level_signature(weights))), ..level })
    }
}

/// Every player is started once, so that a mistake in the last request does not wait for the others' games.
fn requested(args: &Args, app: &App) -> anyhow::Result<Vec<Calibration>> {
    let prepare = |(index, request): (usize, &Request)| {
        if args.level[..index].iter().any(|earlier| earlier.name.eq_ignore_ascii_case(&request.name)) {
            return Err(Usage(format!("--level names `{}` twice", request.name)).into());
        }
        let calibration = Calibration::new(request.clone(), args.settings.clone(), app)?;
        if let Target::Player(opponent) = &calibration.target {
            opponent.with_timeout(&args.settings.game).build()?;
        }
        Ok(calibration)
    };
    args.level.iter().enumerate().map(prepare).collect()
}

/// The calibration that a level records. An export may come from anywhere, so no program that it names is run.
fn repeated(level: &Level, args: &Args, app: &App) -> anyhow::Result<Calibration> {
    let prepare = || {
        let (request, settings) = Request::recorded(level, &args.settings)?;
        let calibration = Calibration::new(request, settings, app)?;
        if let Target::Player(opponent) = &calibration.target
            && opponent.spec().command().is_some()
        {
            anyhow::bail!("its target is `{}`, and a program is run only if you name it", calibration.request.strength);
        }
        Ok(Calibration { outdated: Some(level.clone()), ..calibration })
    };
    prepare().map_err(|error: anyhow::Error| {
        let name = &level.name;
        let cause = error.to_string();
        anyhow!(
            "cannot recalibrate `{name}` for the new weights or search: {}\n\
             hint: add --level '{name}=TARGET', or remove its `calibration` from levels.json to keep it as it is",
            cause.lines().next().unwrap_or_default()
        )
    })
}
