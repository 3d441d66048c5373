use std::path::PathBuf;

use loa_analysis::{AnalysisSettings, analyze};
use loa_referee::PlayerSpec;

use super::relabel::{Judging, Stored};
use crate::app::{App, Usage};

/// The most games of one analysis, all of which is held in memory and printed.
const MAX_GAMES: u64 = 20_000;

const EXAMPLES: &str = "\
Examples:
  loa analyze my-game.pgn
  loa analyze runs/arena-1 --game 17 --player net,movetime=500

A player with no limit of its own gets nodes=100000.";

/// Score games move by move, and point out mistakes, missed wins and captures that helped the opponent
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Datasets, folders or files of games, in any format
    #[arg(value_name = "GAMES", required = true)]
    games: Vec<PathBuf>,
    /// Who judges the moves, as WHO[,key=value]...
    #[arg(long, value_name = "P", default_value = "net")]
    player: PlayerSpec,
    /// Analyse only this game, counting from 0 [default: all]
    #[arg(long, value_name = "N")]
    game: Option<u64>,
    /// How many games to analyse from --game on
    #[arg(long, value_name = "N", default_value_t = 1, requires = "game",
          value_parser = clap::value_parser!(u64).range(1..=MAX_GAMES))]
    count: u64,
    #[command(flatten)]
    settings: AnalysisSettings,
    #[command(flatten)]
    judging: Judging,
}

pub fn run(args: Args, app: &App) -> anyhow::Result<()> {
    let entrant = args.judging.entrant(&args.player, app)?;
    let source = Stored::open(&args.games, app.context())?;
    let total = source.0.games();
    let indices = match args.game {
        Some(game) if game < total => Ok(game..total.min(game + args.count)),
        Some(game) => Err(format!("there is no game {game}: these are numbered from 0 to {}", total - 1)),
        None if total <= MAX_GAMES => Ok(0..total),
        None => Err(format!("{total} games are more than the limit of {MAX_GAMES}; pick some with --game and --count")),
    };
    app.print(&analyze(&entrant, &args.settings, &source, indices.map_err(Usage)?, app.context())?)
}
