use std::path::PathBuf;

use loa_pipeline::{Error, Extent, Recipe, SlurmSettings};
use loa_referee::{Entrant, PlayerSpec};

use crate::app::{App, Usage};

/// About three minutes on two cores.
const USUAL_GENERATIONS: u32 = 12;
/// Each generation adds up to two players, and ratings take at most a thousand.
const MAX_GENERATIONS: u32 = 490;

const EXAMPLES: &str = "\
Examples:
  loa run
  loa run --out runs/long --minutes 60
  loa run configs/cluster.toml --out runs/cluster --slurm-partition short

It leaves best.safetensors, linear.toml, report.html and its games in --out. The same command resumes.";

/// Train a player from nothing, by generations of self-play, and rate it against the classic one
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A TOML file of settings whose keys are named like the flags. Flags override it
    #[arg(value_name = "CONFIG", conflicts_with = "config")]
    recipe: Option<PathBuf>,
    /// The run's folder
    #[arg(long, value_name = "DIR", default_value = "runs/default")]
    out: PathBuf,
    /// Stop after this many minutes. The same command resumes
    #[arg(long, value_name = "M", value_parser = loa_jobs::parse_minutes)]
    minutes: Option<f64>,
    /// Stop once the run has this many generations [default: 12, or with --minutes as many as fit]
    #[arg(long, value_name = "G", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_GENERATIONS)))]
    generations: Option<u32>,
    /// Start from these weights (a file, net or linear) and not from the classic player
    #[arg(long, value_name = "WEIGHTS")]
    init: Option<PlayerSpec>,
    #[command(flatten)]
    settings: Recipe,
    #[command(flatten, next_help_heading = "Cluster")]
    slurm: SlurmSettings,
}

pub fn run(args: Args, app: &App) -> anyhow::Result<()> {
    let given = args.init.map(|spec| app.entrant(&spec)).transpose()?;
    let context = app.context().for_minutes(args.minutes).reading(given.iter().flat_map(Entrant::files));
    let no_weights = || Usage("--init takes a weights file, net or linear".into());
    let init = given.as_ref().map(|entrant| entrant.weights().ok_or_else(no_weights)).transpose()?;
    let generations =
        args.generations.unwrap_or(if args.minutes.is_some() { MAX_GENERATIONS } else { USUAL_GENERATIONS });
    let extent = Extent { generations, slurm: args.slurm.is_used.then_some(&args.slurm) };
    match loa_pipeline::run(&args.settings, init, extent, &args.out, &context) {
        Err(Error::Usage(message)) => Err(Usage(message).into()),
        summary => app.print(&summary?),
    }
}
