use std::path::PathBuf;

use loa_eval::Weights;
use loa_export::{Error, ExportRequest, Host, export};
use loa_referee::{RUN_BEST_NET, RUN_STATE};

use crate::app::{App, Usage};
use crate::shipped;

const EXAMPLES: &str = "\
Examples:
  loa export runs/first/best.safetensors --out app/assets/loa
  loa export runs/first/best.safetensors --out export --ladder 10
  loa export net --out export --level club=300 --level medium=classic,depth=4 --level 'old=ugi:./engine,movetime=20'

Ratings count from classic, which is 0. Try a level with `loa play --player export,level=club`.";

/// Write what an app needs: the weights, its levels and test vectors
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A weights file, the folder of a run, or net or linear for the shipped weights
    weights: PathBuf,
    /// The folder to write. The levels of an earlier export there are kept
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    wishes: ExportRequest,
}

pub fn run(args: Args, app: &App) -> anyhow::Result<()> {
    let shipped = shipped::named(&args.weights);
    let is_run = args.weights.join(RUN_STATE).is_file();
    let file = if is_run { args.weights.join(RUN_BEST_NET) } else { args.weights.clone() };
    let weights = match shipped {
        Some(bytes) => Weights::from_bytes(bytes)?,
        None => Weights::load(&file)?,
    };
    let context = app.context().reading(shipped.is_none().then_some(&file));
    let host =
        Host { resolve: &|spec| app.entrant(spec), judge: shipped::judge()?, shipped: shipped::levels_of(&weights)? };
    match export(weights, &args.wishes, &host, &args.out, &context) {
        Err(error @ (Error::Doubled(_) | Error::Clash(_))) => Err(Usage(error.to_string()).into()),
        // A mistake in a player's keys decides the exit status.
        Err(Error::Player(error)) => Err(error.into()),
        exported => app.print(&exported?),
    }
}
