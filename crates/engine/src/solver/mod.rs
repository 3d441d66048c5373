//! The solver, which proves or rules out a forced win.

mod defence;
mod prover;
mod puzzle;

use std::fmt::{self, Display};
use std::sync::atomic::AtomicBool;

use loa_rules::{Game, Move, Position};

pub(crate) use self::defence::holds_out;
use self::prover::{Goal, Prover};
pub use self::puzzle::Puzzle;
use crate::limits::Budget;
use crate::{Limits, SearchResult, Searcher};

/// Up to this length, trying every move is as quick as the search.
const SHORT_PLIES: u32 = 7;

/// What is proved of the mover's chances to force a win.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Solution {
    /// The mover wins against every defence.
    Win {
        /// It takes at most this many plies.
        plies: u32,
        /// Whether every faster win has been ruled out.
        is_shortest: bool,
        /// The winning move and what follows it, as far as that is known.
        line: Vec<Move>,
    },
    /// Every move was tried, and none wins within so many plies.
    NoWin(u32),
    /// The limits came before the answer. There is no win within so many plies, which are fewer than were asked for.
    Unknown(u32),
}

impl Solution {
    /// The longest win that can be asked for.
    pub const MAX_PLIES: u32 = prover::MAX_PLIES;

    /// `win`, `no_win` or `unknown`.
    pub fn answer(&self) -> &'static str {
        match self {
            Self::Win { .. } => "win",
            Self::NoWin(_) => "no_win",
            Self::Unknown(_) => "unknown",
        }
    }

    /// The length of the win, or else the plies within which there is none.
    pub fn plies(&self) -> u32 {
        match *self {
            Self::Win { plies, .. } | Self::NoWin(plies) | Self::Unknown(plies) => plies,
        }
    }

    /// Whether it is a win that is proved to be the shortest.
    pub fn is_shortest(&self) -> bool {
        matches!(self, Self::Win { is_shortest: true, .. })
    }

    /// The moves of the win, or none.
    pub fn line(&self) -> &[Move] {
        if let Self::Win { line, .. } = self { line } else { &[] }
    }
}

impl Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plies = format!("{} {}", self.plies(), if self.plies() == 1 { "ply" } else { "plies" });
        match self {
            Self::Win { is_shortest: true, .. } => write!(f, "a forced win in {plies}, and there is no faster one"),
            Self::Win { .. } => write!(f, "a forced win in {plies}; a faster one is not ruled out"),
            Self::NoWin(_) => write!(f, "no forced win within {plies}"),
            Self::Unknown(0) => write!(f, "not known"),
            Self::Unknown(_) => write!(f, "not known, but there is no forced win within {plies}"),
        }
    }
}

impl Searcher {
    /// Whether the mover of an unfinished game can force a win within `plies`, at most [`Solution::MAX_PLIES`]. Of the
    /// limits, the nodes and the move time apply. `earlier` is a search of the same game, which may have found a win
    /// already. `report` hears what is proved so far, as that grows.
    ///
    /// Every move is tried, ever more deeply. In between, the usual search looks for wins beyond that depth. It skips
    /// some of the winner's moves but none of the defender's, so its wins are real, though they may not be the fastest.
    pub fn solve(
        &mut self,
        game: &Game,
        plies: u32,
        earlier: Option<&SearchResult>,
        limits: &Limits,
        stop: &AtomicBool,
        report: &mut dyn FnMut(&Solution),
    ) -> Solution {
        let asked = plies.min(Solution::MAX_PLIES);
        let mut last = asked.min((game.ply_limit() - game.moves().len()) as u32);
        let mut prover = Prover::after(game, Budget::new(limits, 1, stop));
        // The search's table does not know which repetitions lie in the way of a stored win.
        let trusts_search = prover.drawn.is_empty();
        let mut found = earlier.filter(|_| trusts_search).cloned();
        let mut long_win = None;
        let mut ruled_out = 0;
        while ruled_out < last {
            if trusts_search && long_win.is_none() && found.is_none() && ruled_out >= SHORT_PLIES {
                found = Some(self.search_beside(game, &mut prover.budget));
            }
            if let Some(result) = found.take()
                && let Some(Ok(plies)) = result.plies_to_win().map(u32::try_from)
                && plies <= last
            {
                let line = self.line_after(game, result.best, plies as usize);
                report(&Solution::Win { plies, is_shortest: false, line: line.clone() });
                last = plies - 1;
                long_win = Some((plies, line));
                continue;
            }
            // An even length costs as much as the next odd one, which covers it.
            let depth = ((ruled_out + 1) | 1).min(last);
            if let Some(mv) = prover.find(game.position(), Goal::Win, depth) {
                return shortest_win(&mut prover, game.position(), mv, ruled_out, depth);
            } else if prover.budget.is_spent() {
                break;
            }
            ruled_out = depth;
            if long_win.is_none() {
                report(&Solution::NoWin(ruled_out));
            }
        }
        match long_win {
            Some((plies, line)) => Solution::Win { plies, is_shortest: ruled_out >= last, line },
            None if ruled_out == last => Solution::NoWin(asked),
            None => Solution::Unknown(ruled_out),
        }
    }

    /// Gives the search about as much time as the next exhaustive pass will take, and at most a third of what is left.
    fn search_beside(&mut self, game: &Game, budget: &mut Budget) -> SearchResult {
        let left = budget.left();
        let nodes = (2 * budget.nodes).min(left.nodes.map_or(u64::MAX, |nodes| nodes / 3));
        let limits = Limits { nodes: Some(nodes), movetime: left.movetime.map(|time| time / 3), ..Limits::default() };
        let result = self.search(game, &limits, budget.stop(), &mut |_| {});
        budget.nodes += result.nodes;
        result
    }
}

/// The answer once `mv` is known to win within `depth` plies, and no move to win within `ruled_out`.
fn shortest_win(prover: &mut Prover, position: &Position, mv: Move, ruled_out: u32, depth: u32) -> Solution {
    // A win has an even length when the defender has to connect the winner by a capture.
    let faster = if depth - 1 > ruled_out { prover.find(position, Goal::Win, depth - 1) } else { None };
    let is_shortest = faster.is_some() || !prover.budget.is_spent();
    let (mv, plies) = faster.map_or((mv, depth), |mv| (mv, depth - 1));
    let mut line = vec![mv];
    let mut position = position.play_unchecked(mv);
    for left in (1..plies).rev() {
        let next = match left {
            _ if line.len().is_multiple_of(2) => prover.find(&position, Goal::Win, left),
            1 => position.legal_moves().first().copied(),
            _ => prover.find(&position, Goal::Hold, left - 1),
        };
        let Some(next) = next.filter(|_| !prover.budget.is_spent()) else { break };
        line.push(next);
        position = position.play_unchecked(next);
    }
    Solution::Win { plies, is_shortest, line }
}
