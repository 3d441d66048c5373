//! Several best moves at once (multi-PV), and the lines that they lead to.

use std::sync::atomic::AtomicBool;

use loa_rules::{Game, Move};

use super::Searcher;
use crate::limits::Budget;
use crate::{Limits, SearchResult};

impl Searcher {
    /// The best `count` of `moves`, which must be legal, best first. `report` hears them after each iteration. All the
    /// lines share the limits, except that the first ply is always searched in full.
    ///
    /// Each iteration finds the best move, then the best of the rest, and so on.
    pub fn search_lines(
        &mut self,
        game: &Game,
        moves: &[Move],
        count: usize,
        limits: &Limits,
        stop: &AtomicBool,
        report: &mut dyn FnMut(&[SearchResult]),
    ) -> Vec<SearchResult> {
        let mut budget = Budget::new(limits, 1, stop);
        let mut lines = Vec::new();
        self.grow_table(limits);
        for depth in 1..=limits.last_depth() {
            lines = self.deepen_lines(game, moves, count, &lines, depth, &mut budget);
            for line in &mut lines {
                line.nodes = budget.nodes;
                line.elapsed = budget.elapsed();
            }
            report(&lines);
            if lines.iter().all(is_solved) || !budget.has_room() || !budget.allows_iteration() {
                break;
            }
        }
        lines
    }

    /// One iteration. If the budget ends it, the lines that it did not reach are those of the last one.
    fn deepen_lines(
        &mut self,
        game: &Game,
        moves: &[Move],
        count: usize,
        earlier: &[SearchResult],
        depth: u32,
        budget: &mut Budget,
    ) -> Vec<SearchResult> {
        let never = AtomicBool::new(false);
        let mut rest = moves.to_vec();
        let mut lines: Vec<SearchResult> = Vec::new();
        while lines.len() < count && !rest.is_empty() {
            let line = match earlier.iter().find(|line| rest.contains(&line.best)) {
                None => self.search_line(game, &rest, &Limits::depth(1), &never, None),
                Some(last) if !budget.has_room() => SearchResult { nodes: 0, ..last.clone() },
                Some(last) => {
                    let limits = Limits { depth: Some(depth), ..budget.left() };
                    let resumed = SearchResult { depth: depth - 1, ..last.clone() };
                    self.search_line(game, &rest, &limits, budget.stop(), Some(&resumed))
                }
            };
            budget.nodes += line.nodes;
            rest.retain(|&mv| mv != line.best);
            lines.insert(lines.partition_point(|better| better.raw_value >= line.raw_value), line);
        }
        lines
    }

    fn search_line(
        &mut self,
        game: &Game,
        moves: &[Move],
        limits: &Limits,
        stop: &AtomicBool,
        resumed: Option<&SearchResult>,
    ) -> SearchResult {
        let result = self.resume(game, moves, limits, stop, resumed, &mut |_| {});
        let pv = self.line_after(game, result.best, plies_to_end(&result).unwrap_or(result.depth) as usize);
        SearchResult { pv, ..result }
    }

    /// `best`, and the moves that the last search expects after it, up to `plies` in all. The line ends with the game,
    /// and takes a win where there is one.
    pub fn line_after(&self, game: &Game, best: Move, plies: usize) -> Vec<Move> {
        let mut trial = game.clone();
        let mut next = Some(best);
        while next.is_some_and(|mv| trial.try_play(mv).is_ok()) && trial.moves().len() < game.moves().len() + plies {
            let position = trial.position();
            next = position.winning_move(game.rules()).or_else(|| self.table.best_move(position));
        }
        trial.moves()[game.moves().len()..].to_vec()
    }
}

fn plies_to_end(line: &SearchResult) -> Option<u32> {
    Some(line.plies_to_win()?.unsigned_abs().into())
}

/// Whether the depth has passed the end of a proven line, so that a deeper search has nothing to add.
fn is_solved(line: &SearchResult) -> bool {
    plies_to_end(line).is_some_and(|plies| plies == 1 || plies < line.depth)
}
