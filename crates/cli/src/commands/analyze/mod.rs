mod games;
mod position;

use std::path::PathBuf;

use loa_analysis::AnalysisSettings;
use loa_engine::Solution;
use loa_referee::{Entrant, PlayerSpec};
use loa_rules::{Rules, Start};

use super::relabel::Judging;
use crate::app::{App, Usage};

/// The most games in one analysis. The whole analysis is held in memory and then printed.
const MAX_GAMES: u64 = 20_000;

const EXAMPLES: &str = "\
Examples:
  loa analyze --moves \"d1b3 h5g4 b1b4\" --lines 3
  loa analyze --fen \"1LLLLLL1/l6l/l6l/l6l/l6l/l6l/l6l/1LLLLLL1 w\" --solve 11 --movetime 60000
  loa analyze my-game.pgn --out my-game.html
  loa analyze runs/arena-1 --game 17 --movetime 500

By default, each position of a game gets 100,000 nodes, and a single position gets 5,000,000. --solve gets ten seconds.";

/// Give the best moves of a position and say whether it is a forced win, or point out the mistakes in games
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(group = clap::ArgGroup::new("subject").args(["games", "fen", "moves"]).multiple(true).required(true))]
#[command(group = clap::ArgGroup::new("of_position").args(["fen", "moves", "rules", "lines", "solve"]).multiple(true)
    .conflicts_with_all(["games", "game", "count", "out", "mistake", "scale"]))]
pub struct Args {
    /// Datasets, folders or files of games, in any format
    #[arg(value_name = "GAMES")]
    games: Vec<PathBuf>,
    /// Who judges the moves, as WHO[,key=value]...
    #[arg(long, value_name = "P", default_value = "net")]
    player: PlayerSpec,
    /// Search each position to this many plies
    #[arg(long, value_name = "PLIES")]
    depth: Option<u32>,
    /// Search each position for this many nodes
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// Search each position for this many milliseconds
    #[arg(long, value_name = "MS")]
    movetime: Option<f64>,
    #[command(flatten)]
    judging: Judging,

    /// The position: a FEN, standard or scrambled [default: standard, with --moves]
    #[arg(long, help_heading = "One position")]
    fen: Option<Start>,
    /// Play these moves first
    #[arg(long, num_args = 1.., help_heading = "One position")]
    moves: Vec<String>,
    /// The rule set
    #[arg(long, default_value_t, help_heading = "One position")]
    rules: Rules,
    /// How many of the best moves to give
    #[arg(long, value_name = "N", default_value_t = 3, help_heading = "One position",
          value_parser = clap::value_parser!(u16).range(1..))]
    lines: u16,
    /// Spend the time or nodes on finding out whether there is a forced win within PLIES [default: as deep as they reach]
    #[arg(long, value_name = "PLIES", help_heading = "One position",
          value_parser = clap::value_parser!(u32).range(1..=i64::from(Solution::MAX_PLIES)))]
    solve: Option<Option<u32>>,

    /// Write annotated PGN with variations to a .pgn file, or boards and graphs to an .html page
    #[arg(long, value_name = "FILE", help_heading = "Games")]
    out: Option<PathBuf>,
    /// Analyse only this game, counting from 0 [default: all]
    #[arg(long, value_name = "N", help_heading = "Games")]
    game: Option<u64>,
    /// How many games to analyse, starting with --game
    #[arg(long, value_name = "N", default_value_t = 1, requires = "game", help_heading = "Games",
          value_parser = clap::value_parser!(u64).range(1..=MAX_GAMES))]
    count: u64,
    #[command(flatten, next_help_heading = "Games")]
    settings: AnalysisSettings,
}

pub fn run(args: Args, app: &App) -> anyhow::Result<()> {
    let entrant = entrant(&args, app)?;
    if args.games.is_empty() { position::run(&args, &entrant, app) } else { games::run(&args, &entrant, app) }
}

/// The player, with the limits that the flags give it.
fn entrant(args: &Args, app: &App) -> anyhow::Result<Entrant> {
    let mut entrant = args.judging.entrant(&args.player, app)?;
    let limits = [
        ("depth", args.depth.map(|plies| plies.to_string())),
        ("nodes", args.nodes.map(|nodes| nodes.to_string())),
        ("movetime", args.movetime.map(|time| time.to_string())),
    ];
    for (key, value) in limits {
        value.map_or(Ok(()), |value| entrant.set(key, &value)).map_err(|error| Usage(format!("--{}", error.cause)))?;
    }
    Ok(entrant)
}
