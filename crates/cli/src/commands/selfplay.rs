use std::path::{Path, PathBuf};

use loa_jobs::{Context, tell_if_nothing_to_play};
use loa_records::{Format, Reading};
use loa_referee::{Openings, PlayerSpec, Reserve};
use loa_selfplay::{OpeningRotation, SelfplaySettings, SelfplaySummary};

use crate::app::App;

const EXAMPLES: &str = "\
Examples:
  loa selfplay --player net --games 20000 --out games
  loa selfplay --player classic,depth=2 --games 500 --start scrambled --format csv --out eggs
  loa selfplay --openings book.txt --games 5000 --out from-book
  loa selfplay --games 1000000 --shard 3/64 --out shared/games

A player with no limit of its own gets soft_nodes=400. The same command resumes.";

/// Have a player play itself from random or given openings, and save the games with their scores and best moves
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
    /// Start from the openings of this book, EPD file or set of games, each in turn
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Keep only this many plies of each line or game in --openings [default: all]
    #[arg(long, value_name = "N", requires = "openings")]
    book_plies: Option<u16>,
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
    let context = app.context().for_minutes(args.saving.minutes).reading(entrant.files()).reading(&args.openings);
    args.settings.choose_seed(args.seed, loa_records::stored_settings(&args.out)?.as_ref());
    if let Some(path) = &args.openings {
        args.settings.book = Some(read_book(path, args.book_plies, &args.settings, &context)?);
    }
    let summary = loa_pipeline::play_itself(&entrant, &args.settings, &args.out, args.saving.format, &context)?;
    tell_if_nothing_is_new(&summary, &context);
    app.print(&summary)
}

/// Reads `--openings`, and says what the user should know about them.
fn read_book(
    path: &Path,
    plies: Option<u16>,
    settings: &SelfplaySettings,
    context: &Context,
) -> anyhow::Result<OpeningRotation> {
    let reading = Reading { start: settings.game.start, rules: settings.game.rules, ..Reading::default() };
    let converted = loa_records::temporary_book(path, plies, reading, context)?;
    let openings = Openings::read(converted.as_deref().unwrap_or(path), &settings.game, settings.seed, plies)?;
    openings.tell_duplicates(&*context.progress);
    let book = OpeningRotation::new(openings).expect("the openings come from a file");
    let played = book.count().min(settings.games);
    let reserved = book.reserved(&Reserve::new(settings.game.start), played);
    // In any book, a few openings end in such a position by chance.
    if 2 * reserved > played {
        context.progress.note(
            "warning: these openings end in positions that are kept for matches, \
             so a match may flatter weights that were trained on these games",
        );
    }
    Ok(book)
}

pub(super) fn tell_if_nothing_is_new(summary: &SelfplaySummary, context: &Context) {
    if summary.finished {
        tell_if_nothing_to_play("this dataset", summary.games - summary.new_games, summary.games, &*context.progress);
    }
}
