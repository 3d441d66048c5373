//! Finding puzzles in games.

use std::sync::atomic::AtomicBool;

use loa_rules::{Game, Move, Position, Rules};

use super::prover::{Goal, Prover};
use crate::Limits;
use crate::limits::Budget;

/// Every position is tried for a win of this length. A longer win is looked for only if the same side had one two
/// plies later.
const CHEAP_PLIES: u32 = 5;
/// With this many wrong moves that also threaten to connect, the first move is hard to pick out.
const MANY_DECOYS: usize = 3;

/// A forced win in which, at every turn but the last, no other move wins as fast.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Puzzle {
    /// Where it starts, with the winner to move.
    pub position: Position,
    /// The rules under which it holds.
    pub rules: Rules,
    /// The winner's moves, with one of the longest defences between them.
    pub solution: Vec<Move>,
}

impl Puzzle {
    /// The length of the shortest puzzles.
    pub const MIN_PLIES: u32 = 3;
    /// The length of the longest.
    pub const MAX_PLIES: u32 = 9;
    /// The difficulty of the hardest.
    pub const MAX_DIFFICULTY: u32 = 10;

    /// The puzzles among a game's positions, in the order of play. None is longer than `most_plies`, and none is the
    /// end of an earlier one. It gives `None` if `stop` is set.
    pub fn all_in(game: &Game, most_plies: u32, stop: &AtomicBool) -> Option<Vec<Self>> {
        let mut prover = Prover::new(game.rules(), Budget::new(&Limits::default(), 1, stop));
        let wins = wins_along(&mut prover, game, most_plies.min(Self::MAX_PLIES));
        let mut puzzles: Vec<Self> = Vec::new();
        for (&position, win) in game.positions().iter().zip(wins) {
            if let Some(win) = win.filter(|win| win.plies >= Self::MIN_PLIES)
                && !puzzles.iter().flat_map(Self::turns).any(|turn| turn == position)
                && let Some(solution) = only_solution(&mut prover, &position, game.rules(), win)
            {
                puzzles.push(Self { position, rules: game.rules(), solution });
            }
        }
        (!prover.budget.is_spent()).then_some(puzzles)
    }

    /// The positions in which the winner has only one right move.
    pub fn turns(&self) -> impl Iterator<Item = Position> {
        let advance = |position: &mut Position, &[mv, reply]: &[Move; 2]| {
            Some(std::mem::replace(position, position.play_unchecked(mv).play_unchecked(reply)))
        };
        self.solution.as_chunks().0.iter().scan(self.position, advance)
    }

    /// From 1 to [`MAX_DIFFICULTY`](Self::MAX_DIFFICULTY). It starts at two less than the plies. Each quiet move, which
    /// threatens no connection, adds one, and so do many wrong first moves that do threaten one.
    pub fn difficulty(&self) -> u32 {
        let threatens = |position: &Position, mv| threatens(position, mv, self.rules);
        let own_moves = self.solution.iter().step_by(2);
        let quiet_moves = self.turns().zip(own_moves).filter(|&(position, &mv)| !threatens(&position, mv)).count();
        let wrong_moves = self.position.legal_moves().into_iter().filter(|&mv| mv != self.solution[0]);
        let has_decoys = wrong_moves.filter(|&mv| threatens(&self.position, mv)).count() >= MANY_DECOYS;
        ((self.solution.len() - 2 + quiet_moves + usize::from(has_decoys)) as u32).min(Self::MAX_DIFFICULTY)
    }
}

/// A move that wins, and the plies that it takes.
#[derive(Clone, Copy)]
struct Win {
    key: Move,
    plies: u32,
}

/// For each position, the win of the least odd length that is found for its mover.
fn wins_along(prover: &mut Prover, game: &Game, most_plies: u32) -> Vec<Option<Win>> {
    let mut wins: Vec<Option<Win>> = vec![None; game.positions().len() + 2];
    for (ply, position) in game.positions().iter().enumerate().rev().filter(|(_, position)| !position.is_finished()) {
        let longest = wins[ply + 2].map_or(0, |win| win.plies + 2).max(CHEAP_PLIES).min(most_plies);
        wins[ply] = (1..=longest).step_by(2).find_map(|plies| {
            // At the greatest length, trying every move would double the time for a few more puzzles.
            let key = match plies {
                Puzzle::MAX_PLIES => {
                    Some(game.moves()[ply]).filter(|&mv| prover.achieves(position, mv, Goal::Win, plies))
                }
                _ => prover.find(position, Goal::Win, plies),
            };
            Some(Win { key: key?, plies })
        });
    }
    wins
}

/// A line of exactly the win's length, in which the winner has just one move at every turn but the last.
fn only_solution(prover: &mut Prover, position: &Position, rules: Rules, Win { key, plies }: Win) -> Option<Vec<Move>> {
    if plies == 1 || key.is_pass() {
        return (!key.is_pass()).then(|| vec![key]);
    }
    let after_key = position.play_unchecked(key);
    let mut defences = after_key.legal_moves();
    defences.retain(|&mut defence| prover.achieves(&after_key, defence, Goal::Hold, plies - 2));
    if plies == Puzzle::MIN_PLIES {
        // Every defence now loses as fast, so the most stubborn one is that which leaves the fewest winning moves.
        let stubborn = defences.into_iter().min_by_key(|&mv| wins_in(&after_key.play_unchecked(mv), rules));
        defences = stubborn.into_iter().collect();
    }
    // The later turns are the cheaper to check.
    let (defence, rest) = defences.into_iter().find_map(|defence| {
        let next = after_key.play_unchecked(defence);
        let win = Win { key: prover.find(&next, Goal::Win, plies - 2)?, plies: plies - 2 };
        Some((defence, only_solution(prover, &next, rules, win)?))
    })?;
    // A second solution, which ends the check, most often starts with a threat or with a later move of the first.
    let mut others = position.legal_moves();
    others.retain(|&mut mv| mv != key);
    others.sort_by_cached_key(|mv| !rest.contains(mv) && !threatens(position, *mv, rules));
    let is_unique = !others.into_iter().any(|mv| prover.achieves(position, mv, Goal::Win, plies));
    is_unique.then(|| [key, defence].into_iter().chain(rest).collect())
}

/// Whether the mover could connect after `mv` if it were to move again.
fn threatens(position: &Position, mv: Move, rules: Rules) -> bool {
    position.play_unchecked(mv).play_unchecked(Move::PASS).winning_move(rules).is_some()
}

/// How many moves win at once.
fn wins_in(position: &Position, rules: Rules) -> usize {
    position.legal_moves().into_iter().filter(|&mv| position.is_winning_move(mv, rules)).count()
}
