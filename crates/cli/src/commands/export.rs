use std::fmt;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::Context as _;
use loa_arena::{CalibrationSettings, Calibrator, Target};
use loa_engine::api::{EXPORT_FILES, Engine, LEVELS_FILE};
use loa_engine::{Level, LevelEvaluator, Levels};
use loa_eval::Weights;
use loa_jobs::{FileError, WholeFile};
use loa_referee::{Entrant, PlayerSpec};

use crate::app::{App, Usage};

const EXAMPLES: &str = "\
Examples:
  loa export runs/first/best.safetensors --out app/assets/loa
  loa export net --out export --level club=300 --level medium=classic,depth=4 --level 'old=ugi:./engine,movetime=20'

Ratings count from classic, which is 0. Try a level with `loa play --player export,level=club`.";

/// Hidden, so that packagers leave it out of an app.
const JOURNAL_FILE: &str = ".calibration.json";
/// Far beyond what any level reaches, at either end.
const MAX_ELO: f64 = 4000.0;

/// Write what an app needs: the weights, its levels and test vectors
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A weights file, or net or linear for the shipped weights
    weights: PathBuf,
    /// The folder to write; an earlier export there is replaced
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Add or replace a level, calibrated to a rating or to be as strong as a player
    #[arg(long, value_name = "NAME=ELO_OR_PLAYER")]
    level: Vec<Request>,
    #[command(flatten, next_help_heading = "Calibration")]
    settings: CalibrationSettings,
}

#[derive(Clone)]
struct Request {
    name: String,
    strength: Strength,
}

#[derive(Clone)]
enum Strength {
    Elo(f64),
    Player(PlayerSpec),
}

impl FromStr for Request {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, wanted) = text.split_once('=').ok_or("write NAME=ELO or NAME=PLAYER, as in club=300")?;
        Level::check_name(name.trim()).map_err(|error| error.to_string())?;
        let strength = match wanted.trim().replace('\u{2212}', "-").parse::<f64>() {
            Ok(elo) if elo.abs() <= MAX_ELO => Strength::Elo(elo),
            Ok(_) => return Err(format!("a rating is within {MAX_ELO} of classic, which is 0")),
            Err(_) => Strength::Player(wanted.parse::<PlayerSpec>().map_err(|error| error.to_string())?),
        };
        Ok(Self { name: name.trim().into(), strength })
    }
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
    let weights = load(&args.weights)?;
    let targets = targets(&args.level, &args.settings)?;
    check_replaceable(&args.out, &args.weights)?;

    let mut levels = Levels::default();
    let mut calibrator = Calibrator::new(weights.clone(), &args.settings, &args.out.join(JOURNAL_FILE), app.context());
    for (Request { name, .. }, target) in args.level.iter().zip(&targets) {
        levels.insert(calibrator.calibrate(name, target).with_context(|| format!("cannot calibrate `{name}`"))?)?;
    }

    let mut engine = Engine::new(weights, levels);
    let files = engine.export();
    write(&args.out, &files)?;
    let (files, levels) = (files.iter().map(|(name, _)| *name).collect(), engine.levels().iter().cloned().collect());
    app.print(&Exported { out: args.out.display().to_string(), files, levels })
}

fn load(weights: &Path) -> anyhow::Result<Weights> {
    Ok(match crate::shipped::named(weights) {
        Some(bytes) => Weights::from_bytes(bytes)?,
        None => Weights::load(weights)?,
    })
}

/// Every player is started once, so that a mistake in the last request does not wait for the others' games.
fn targets(requests: &[Request], settings: &CalibrationSettings) -> anyhow::Result<Vec<Target>> {
    let target = |(index, request): (usize, &Request)| {
        if requests[..index].iter().any(|earlier| earlier.name.eq_ignore_ascii_case(&request.name)) {
            return Err(Usage(format!("--level names `{}` twice", request.name)).into());
        }
        Ok(match &request.strength {
            Strength::Elo(elo) => Target::Elo(*elo),
            Strength::Player(spec) => {
                let entrant = Entrant::resolve(spec, &crate::shipped::WEIGHTS)?;
                entrant.with_timeout(&settings.game).build()?;
                Target::Player(entrant.into())
            }
        })
    };
    requests.iter().enumerate().map(target).collect()
}

/// An export replaces the files of an earlier one, and no others.
fn check_replaceable(out: &Path, source: &Path) -> anyhow::Result<()> {
    let ours = loa_jobs::read_text(&out.join(LEVELS_FILE), Levels::MAX_BYTES as u64);
    let is_export = ours.is_ok_and(|text| Levels::from_json(&text).is_ok());
    for path in EXPORT_FILES.map(|name| out.join(name)).iter().filter(|path| path.exists()) {
        let shown = path.display();
        anyhow::ensure!(
            !loa_jobs::is_same_file(path, source),
            "{shown} would be replaced by its own export\nhint: use another --out"
        );
        anyhow::ensure!(is_export, "{shown} exists, and is not part of an export\nhint: move it, or use another --out");
    }
    Ok(())
}

/// Every file is on the disk before any takes its name, so a full disk leaves an earlier export whole.
fn write(out: &Path, files: &[(&str, Vec<u8>)]) -> Result<(), FileError> {
    let draft = |(name, bytes): &(&str, Vec<u8>)| {
        let path = out.join(name);
        let mut file = WholeFile::create(&path)?;
        file.write_all(bytes).and_then(|()| file.flush()).map_err(FileError::on("write", &path)).map(|()| file)
    };
    files.iter().map(draft).collect::<Result<Vec<_>, _>>()?.into_iter().try_for_each(WholeFile::commit)?;
    let stale = EXPORT_FILES.into_iter().filter(|name| files.iter().all(|(written, _)| written != name));
    for path in stale.map(|name| out.join(name)).filter(|path| path.exists()) {
        std::fs::remove_file(&path).map_err(FileError::on("remove", &path))?;
    }
    Ok(())
}
