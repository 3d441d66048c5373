//! How every level picks its move: it sets blunders aside, and of the rest plays the one whose score plus a
//! random bonus is highest.

use std::sync::atomic::AtomicBool;

use loa_rules::{Game, Move};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{Limits, SearchResult, Searcher};

/// The random bonuses that a level adds to the search's scores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Noise {
    /// The largest bonus.
    pub size: u16,
    /// Which bonuses are drawn. One seed serves a whole game, as the position is mixed in.
    pub seed: u64,
}

impl Noise {
    /// A bonus from 0 to `size`.
    pub fn bonus(self, game: &Game, mv: Move) -> i32 {
        (draw(game, mv.index(), self.seed) % (u64::from(self.size) + 1)) as i32
    }
}

/// A random number for one topic at this turn. It is worked out in integers, so that every platform draws the same.
pub(super) fn draw(game: &Game, topic: usize, seed: u64) -> u64 {
    let parts = [game.position().key(), game.moves().len() as u64, topic as u64].map(u64::to_le_bytes);
    xxh3_64_with_seed(parts.as_flattened(), seed)
}

/// What a move leads to within one reply. The variants go from worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Prospect {
    ConnectsOpponent,
    AllowsConnection,
    Safe,
    Wins,
}

impl Prospect {
    /// Tries the move, and leaves `game` as it was.
    fn of(game: &mut Game, mv: Move) -> Self {
        let mover = game.position().side();
        game.play(mv);
        let prospect = match game.outcome().map(|outcome| outcome.result.sign_for(mover)) {
            Some(1) => Self::Wins,
            Some(-1) => Self::ConnectsOpponent,
            None if game.position().winning_move(game.rules()).is_some() => Self::AllowsConnection,
            _ => Self::Safe,
        };
        game.undo();
        prospect
    }
}

/// The legal moves that share the best prospect. No depth, noise or time limit can make a level play another.
pub(crate) fn sensible_moves(game: &Game) -> Vec<Move> {
    let mut trial = game.clone();
    let judged: Vec<_> = game.legal_moves().into_iter().map(|mv| (mv, Prospect::of(&mut trial, mv))).collect();
    let best = judged.iter().map(|&(_, prospect)| prospect).max();
    judged.into_iter().filter(|&(_, prospect)| Some(prospect) == best).map(|(mv, _)| mv).collect()
}

impl Searcher {
    /// Finds the candidate whose score plus its bonus is highest. Earlier searches are forgotten first, so that the move
    /// is the same in an app that has just loaded the game, or taken a move back, as in the arena.
    pub(crate) fn search_with_noise(
        &mut self,
        game: &Game,
        mut candidates: Vec<Move>,
        noise: Noise,
        limits: &Limits,
        stop: &AtomicBool,
        report: &mut dyn FnMut(&SearchResult),
    ) -> SearchResult {
        let bonus = |mv| noise.bonus(game, mv);
        self.new_game();
        let mut chosen = self.search_among(game, &candidates, &for_first_search(limits), stop, report);
        let mut rival = chosen.clone();
        let SearchResult { mut nodes, mut elapsed, .. } = chosen;
        let allowed = limits.movetime.or(limits.clock.map(|_| elapsed / 2 * 3));
        let total = |result: &SearchResult| result.raw_value + bonus(result.best);
        // Each search finds the best of those left, so only moves with a larger bonus can still overtake it. That
        // takes a few searches, where scoring every move would take dozens.
        while is_estimate(&rival) {
            candidates.retain(|&mv| rival.raw_value + bonus(mv) > total(&chosen));
            if candidates.is_empty() {
                break;
            }
            let left = Limits {
                depth: Some(chosen.depth),
                nodes: limits.nodes.map(|most| most.saturating_sub(nodes)),
                movetime: allowed.map(|most| most.saturating_sub(elapsed)),
                ..Limits::default()
            };
            rival = self.search_among(game, &candidates, &left, stop, &mut |_| {});
            nodes += rival.nodes;
            elapsed += rival.elapsed;
            if rival.score.is_none() || (is_estimate(&rival) && rival.depth < chosen.depth) {
                break;
            }
            if total(&rival) > total(&chosen) {
                chosen = rival.clone();
            }
        }
        SearchResult { nodes, elapsed, ..chosen }
    }
}

/// Whether a search finished a ply and proved nothing. Noise never passes over a proven win or picks a proven loss.
fn is_estimate(result: &SearchResult) -> bool {
    result.score.is_some_and(|score| score.plies_to_win().is_none())
}

/// Keeps a third of a move time back, for the searches that follow.
fn for_first_search(limits: &Limits) -> Limits {
    Limits { movetime: limits.movetime.map(|time| time / 3 * 2), ..*limits }
}
