//! Collecting the puzzles of many games.

use std::collections::HashSet;
use std::ops::ControlFlow;

use loa_engine::Puzzle;
use loa_jobs::{Context, Finish};
use loa_rules::{Game, GameRecord};

use crate::source::work_on_each;
use crate::{Error, GameSource};

/// Which puzzles are wanted.
#[derive(Clone, Debug, PartialEq, Eq, clap::Args)]
pub struct PuzzleSettings {
    /// Stop at this many puzzles [default: all that the games hold]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub count: Option<u64>,
    /// Leave out shorter puzzles
    #[arg(long, value_name = "PLIES", default_value_t = Puzzle::MIN_PLIES, value_parser = length)]
    pub min_plies: u32,
    /// Leave out longer puzzles. The longest ones take most of the time
    #[arg(long, value_name = "PLIES", default_value_t = Puzzle::MAX_PLIES, value_parser = length)]
    pub max_plies: u32,
}

fn length(text: &str) -> Result<u32, &'static str> {
    let is_length = |plies: &u32| (Puzzle::MIN_PLIES..=Puzzle::MAX_PLIES).contains(plies) && plies % 2 == 1;
    text.parse().ok().filter(is_length).ok_or("write 3, 5, 7 or 9")
}

/// The result of a search for puzzles.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PuzzleSearch {
    /// The puzzles, in the order of their games.
    pub puzzles: Vec<Puzzle>,
    /// How many games were searched.
    pub games: u64,
    /// How many moves those had.
    pub moves: u64,
    /// Whether it was stopped before its end.
    pub is_stopped: bool,
}

/// Finds the puzzles in the games of `source`. No two share a position in any symmetry or with the colours swapped,
/// apart from that of their last move. The number of threads changes nothing.
pub fn find_puzzles(
    settings: &PuzzleSettings,
    source: &dyn GameSource,
    context: &Context,
) -> Result<PuzzleSearch, Error> {
    let mut search = PuzzleSearch::default();
    let mut seen = HashSet::new();
    context.progress.begin("puzzles", "games", 0, source.count());
    let work = |(): &mut (), _: &GameRecord, game: Game| {
        Ok(Puzzle::all_in(&game, settings.max_plies, context.stop.flag()).map(|puzzles| (puzzles, game.moves().len())))
    };
    let deliver = |_, (puzzles, moves): (Vec<Puzzle>, usize)| {
        search.games += 1;
        search.moves += moves as u64;
        for puzzle in puzzles.into_iter().filter(|puzzle| puzzle.solution.len() as u32 >= settings.min_plies) {
            let keys: Vec<_> = puzzle.turns().map(|position| position.canonical_key()).collect();
            if keys.iter().all(|key| !seen.contains(key)) {
                seen.extend(keys);
                search.puzzles.push(puzzle);
            }
            if settings.count == Some(search.puzzles.len() as u64) {
                return Ok(ControlFlow::Break(()));
            }
        }
        context.progress.status(&format!("{} found", search.puzzles.len()));
        Ok(ControlFlow::Continue(()))
    };
    let finish = work_on_each(source, 0..source.count(), context, || Ok(()), work, deliver);
    context.progress.end();
    Ok(PuzzleSearch { is_stopped: finish? == Finish::Stopped, ..search })
}
