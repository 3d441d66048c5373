use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{bail, ensure};
use loa_analysis::{PuzzleSearch, PuzzleSettings, find_puzzles};
use loa_engine::Puzzle;
use loa_jobs::{Origin, parse_minutes};
use loa_records::{PuzzleFormat, PuzzleRow, check_outside_datasets};
use loa_wording::{counted, grouped, listed};

use crate::app::{App, Usage};
use crate::stored_games::StoredGames;

const EXAMPLES: &str = "\
Examples:
  loa puzzles games --out puzzles.csv
  loa puzzles downloads/*.pgn --min-plies 5 --count 200 --out puzzles.json";

/// Find forced wins of 3 to 9 plies in games, with only one right move at every turn but the last
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Datasets, folders or files of games, in any format
    #[arg(value_name = "GAMES", required = true)]
    games: Vec<PathBuf>,
    /// The .csv, .parquet or .json file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    settings: PuzzleSettings,
    /// Stop after this many minutes, as Ctrl-C does, and write the puzzles that were found
    #[arg(long, value_name = "M", value_parser = parse_minutes)]
    minutes: Option<f64>,
}

#[derive(serde::Serialize)]
struct WrittenPuzzles {
    puzzles: u64,
    /// How many puzzles have each length.
    plies: BTreeMap<usize, u64>,
    games: u64,
    seconds: f64,
    finished: bool,
    out: String,
}

impl fmt::Display for WrittenPuzzles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lengths = self.plies.iter().map(|(plies, &count)| format!("{} of {plies} plies", grouped(count)));
        writeln!(f, "Wrote {} to {}: {}.", counted(self.puzzles, "puzzle"), self.out, listed(lengths, usize::MAX))?;
        let rest = if self.finished { "" } else { ", and stopped before the rest" };
        write!(f, "Searched {} in {:.1} s{rest}.", counted(self.games, "game"), self.seconds)
    }
}

pub fn run(args: Args, app: &App) -> anyhow::Result<()> {
    let format = PuzzleFormat::of(&args.out).map_err(|error| Usage(error.to_string()))?;
    ensure!(args.settings.min_plies <= args.settings.max_plies, Usage("--min-plies is above --max-plies".into()));
    let context = app.context().for_minutes(args.minutes);
    let source = StoredGames::open(&args.games, &context)?;
    let file = context.overwrite.reading(source.dataset.files()).create(&args.out, || Origin::Unknown)?;
    check_outside_datasets(&args.out)?;

    let started = Instant::now();
    let search = find_puzzles(&args.settings, &source, &context)?;
    check_not_empty(&search, &args)?;
    file.finish(format.encode(&search.puzzles.iter().map(row).collect::<Vec<_>>()))?;

    let mut plies = BTreeMap::new();
    search.puzzles.iter().for_each(|puzzle| *plies.entry(puzzle.solution.len()).or_default() += 1);
    app.print(&WrittenPuzzles {
        puzzles: search.puzzles.len() as u64,
        plies,
        games: search.games,
        seconds: started.elapsed().as_secs_f64(),
        finished: !search.is_stopped,
        out: args.out.display().to_string(),
    })
}

fn row(puzzle: &Puzzle) -> PuzzleRow<'_> {
    let difficulty = puzzle.difficulty();
    PuzzleRow { position: puzzle.position, solution: &puzzle.solution, difficulty, rules: puzzle.rules }
}

fn check_not_empty(search: &PuzzleSearch, args: &Args) -> anyhow::Result<()> {
    let inputs = listed(args.games.iter().map(|path| path.display()), 3);
    match search {
        _ if !search.puzzles.is_empty() => Ok(()),
        PuzzleSearch { is_stopped: true, .. } => bail!("stopped before any puzzle was found, and nothing was written"),
        PuzzleSearch { moves: 0, .. } => bail!("{inputs}: there are no moves to find puzzles in"),
        PuzzleSearch { games, .. } => bail!(
            "{inputs}: no puzzle was found in {}, and nothing was written\n\
             hint: puzzles come from the last moves of games that are played to the end, as `loa selfplay` makes them",
            counted(*games, "game")
        ),
    }
}
