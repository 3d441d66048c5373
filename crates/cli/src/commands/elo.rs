use std::path::PathBuf;

use anyhow::Context as _;
use loa_arena::{Pentanomial, Scoreboard, SprtSettings, Summary};
use loa_jobs::Context;
use loa_records::{Batch, Dataset, Labels, Reading, Roster};
use loa_rules::GameRecord;
use loa_wording::printable;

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
    /// Give the result of two players from this one's side [default: who moved first in the first game]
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
    let context = app.context();
    let dataset = Dataset::open(&args.games)?;
    dataset.tell_notes(context);
    let labels = label_players(&dataset, context)?;
    for_each_game(&dataset, context, |index, mut game| {
        labels.rename(&mut game);
        scoreboard.add(&game).map(drop).with_context(|| file_of(&dataset, index))
    })?;
    app.print(&scoreboard.summary(args.anchor.as_deref(), args.sprt.test()).map_err(classified)?)
}

/// Finds out which names stand for several players, and says where each of those plays.
fn label_players(dataset: &Dataset, context: &Context) -> anyhow::Result<Labels> {
    let mut roster = Roster::default();
    let mut first_games = Vec::new();
    for_each_game(dataset, context, |index, game| {
        for (name, identity) in [(game.first, game.first_identity), (game.second, game.second_identity)] {
            if roster.add(&name, &identity) {
                first_games.push((name, identity, index));
            }
        }
        Ok(())
    })?;
    let labels = roster.labels();
    first_games.retain(|(name, ..)| labels.is_shared(name));
    first_games.sort_by(|(one, ..), (other, ..)| one.cmp(other));
    if !first_games.is_empty() {
        context.progress.note("These players share a name with another, and are rated apart:");
    }
    for (name, identity, index) in first_games {
        let label = printable(labels.of(&name, &identity));
        context.progress.note(&format!("  {label} plays in {}", file_of(dataset, index)));
    }
    Ok(labels)
}

/// Visits the games in order, each with its index in the dataset.
fn for_each_game(
    dataset: &Dataset,
    context: &Context,
    mut visit: impl FnMut(u64, GameRecord) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let reading = Reading { scores: false, ..Reading::default() };
    let deliver =
        |batch: Batch| batch.indices.into_iter().zip(batch.games).try_for_each(|(index, game)| visit(index, game));
    dataset.scan(reading, context, |batch| batch, deliver)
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
