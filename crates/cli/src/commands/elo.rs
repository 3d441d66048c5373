use std::path::PathBuf;

use anyhow::Context as _;
use loa_arena::{Pentanomial, Scoreboard, SprtSettings, Summary};
use loa_records::{Batch, Dataset, Reading};

use super::arena::classified;
use crate::app::App;

const EXAMPLES: &str = "\
Examples:
  loa elo runs/arena-1 runs/arena-2 --anchor classic
  loa elo --counts 34,54,63,64,75 --sprt 0,5";

/// Rate the players of saved games, or work out a match from its five counts
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Folders or files of games
    #[arg(required_unless_present = "counts")]
    games: Vec<PathBuf>,
    /// How many pairs gave the first player 0, 0.5, 1, 1.5 and 2 points
    #[arg(long, value_name = "N0,N1,N2,N3,N4", conflicts_with_all = ["games", "player", "anchor"], allow_hyphen_values = true)]
    counts: Option<Pentanomial>,
    /// Of two players, the one whose side is told [default: who moved first in the first game]
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// The name of the player who is rated 0 [default: classic, or else the last well-connected player]
    #[arg(long, value_name = "NAME")]
    anchor: Option<String>,
    #[command(flatten)]
    sprt: SprtSettings,
}

pub fn run(args: Args, app: &App) -> anyhow::Result<()> {
    if let Some(counts) = args.counts {
        return app.print(&Summary::of_counts(counts, args.sprt.test()));
    }
    let mut scoreboard = Scoreboard::default();
    args.player.iter().try_for_each(|name| scoreboard.enter(name).map(drop))?;
    let reading = Reading { scores: false, ..Reading::default() };
    let (dataset, context) = (Dataset::open(&args.games)?, app.context());
    let count = |batch: Batch| {
        for (game, &index) in batch.games.iter().zip(&batch.indices) {
            scoreboard.add(game).with_context(|| file_of(&dataset, index))?;
        }
        anyhow::Ok(())
    };
    dataset.scan(reading, context, |batch| batch, count)?;
    app.print(&scoreboard.summary(args.anchor.as_deref(), args.sprt.test()).map_err(classified)?)
}

/// The file that holds a dataset's game number `index`.
fn file_of(dataset: &Dataset, index: u64) -> String {
    let mut games = 0;
    let chunk = dataset.chunks().iter().find(|chunk| {
        games += chunk.games() as u64;
        games > index
    });
    chunk.map(|chunk| chunk.path().display().to_string()).unwrap_or_default()
}
