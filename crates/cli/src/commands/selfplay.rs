use std::path::PathBuf;

use loa_jobs::{Context, tell_if_nothing_to_play};
use loa_records::Format;
use loa_referee::PlayerSpec;
use loa_selfplay::{SelfplaySettings, Summary};

use crate::app::App;

const EXAMPLES: &str = "\
Examples:
  loa selfplay --player net --games 20000 --out games
  loa selfplay --player classic,depth=2 --games 500 --start scrambled --format csv --out eggs
  loa selfplay --games 1000000 --shard 3/64 --out shared/games

A player with no limit of its own gets soft_nodes=400. The same command resumes.";

/// Have a player play itself from random openings, and save the games with their scores and best moves
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Who plays, as WHO[,key=value]...
    #[arg(long, value_name = "P", default_value = "net")]
    player: PlayerSpec,
    /// The dataset's folder
    #[arg(long, value_name = "DIR", default_value = "runs/selfplay")]
    out: PathBuf,
    /// The seed of the openings [default: a random one, which the dataset stores, or 1 with --shard]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    #[command(flatten)]
    saving: Saving,
    #[command(flatten)]
    settings: SelfplaySettings,
}

/// How a dataset is saved, and for how long it is worked on.
#[derive(clap::Args)]
pub(super) struct Saving {
    /// How the games are saved
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub format: Format,
    /// Stop after this many minutes. The same command resumes
    #[arg(long, value_name = "M", value_parser = loa_jobs::parse_minutes)]
    pub minutes: Option<f64>,
}

pub fn run(mut args: Args, app: &App) -> anyhow::Result<()> {
    let entrant = app.entrant(&args.player)?;
    let context = app.context().for_minutes(args.saving.minutes).reading(entrant.files());
    args.settings.choose_seed(args.seed, loa_records::stored_settings(&args.out)?.as_ref());
    let summary = loa_pipeline::play_itself(&entrant, &args.settings, &args.out, args.saving.format, &context)?;
    tell_if_nothing_is_new(&summary, &context);
    app.print(&summary)
}

pub(super) fn tell_if_nothing_is_new(summary: &Summary, context: &Context) {
    if summary.finished {
        tell_if_nothing_to_play("this dataset", summary.games - summary.new_games, summary.games, &*context.progress);
    }
}
