//! The root of the search: iterative deepening with aspiration windows.

use std::ops::RangeInclusive;

use loa_eval::Evaluator;
use loa_rules::simd::Simd;
use loa_rules::{Board, Move, Score};

use super::node::{Node, Search};
use crate::SearchResult;

/// A mate at this distance gets one more iteration without reductions, to make sure that there is no faster one. That
/// takes a few thousand nodes. Nearer mates are exact already, since every node looks for a mate in one.
const VERIFIED_MATE_PLIES: RangeInclusive<i32> = 5..=7;

impl<S: Simd, E: Evaluator> Search<'_, S, E> {
    #[inline(always)]
    pub fn deepen(mut self, report: &mut dyn FnMut(&SearchResult)) -> SearchResult {
        let board = Board::new(self.simd, *self.task.game.position());
        let mut result = SearchResult { best: self.task.root_moves[0], ..SearchResult::default() };
        if let Some(mv) = self.mate_in_one() {
            self.root_best = Some((mv, Score::WIN - 1));
            result.depth = 1;
            self.budget.take_node();
            self.update(&mut result);
            report(&result);
            return result;
        }
        if let Some(resumed) = self.task.resumed {
            result.clone_from(resumed);
            self.root_best = Some((result.best, result.raw_value));
            self.is_verifying_mate = VERIFIED_MATE_PLIES.contains(&(Score::WIN - result.raw_value.abs()));
        }
        for depth in result.depth + 1..=self.task.last_depth {
            self.aspiration_search(&board, depth as i32, result.raw_value);
            if !self.budget.is_spent() {
                result.depth = depth;
            }
            self.update(&mut result);
            report(&result);
            // Once the depth covers the whole of a proven line, a deeper search has nothing to add.
            let plies = Score::WIN - result.raw_value.abs();
            let was_verified = self.is_verifying_mate;
            self.is_verifying_mate = VERIFIED_MATE_PLIES.contains(&plies);
            let is_solved = plies <= depth as i32 && (was_verified || !self.is_verifying_mate);
            if is_solved || !self.budget.allows_iteration() {
                break;
            }
        }
        result
    }

    fn mate_in_one(&self) -> Option<Move> {
        let position = self.task.game.position();
        position.winning_move(self.rules)?;
        self.task.root_moves.iter().copied().find(|&mv| position.is_winning_move(mv, self.rules))
    }

    /// Searches in a narrow window round the `expected` score, and widens it on the side where the search fails.
    fn aspiration_search(&mut self, board: &Board, depth: i32, expected: i32) {
        let is_narrow = depth >= self.params.aspiration_depth && expected.abs() < Score::PROVEN;
        let mut delta = if is_narrow { self.params.aspiration_window } else { 2 * Score::WIN };
        let mut alpha = expected - delta;
        let mut beta = expected + delta;
        loop {
            let node = Node {
                ply: 0,
                depth,
                alpha: alpha.max(-Score::WIN),
                beta: beta.min(Score::WIN),
                is_cut_node: false,
                reduction: 0,
            };
            let score = self.search(board, node);
            delta *= 2;
            if self.budget.is_spent() {
                return;
            } else if score <= node.alpha {
                alpha = score - delta;
            } else if score >= node.beta {
                beta = score + delta;
            } else {
                return;
            }
        }
    }

    /// A move that raised alpha in an unfinished iteration is better founded than the last iteration's best move.
    fn update(&self, result: &mut SearchResult) {
        if let Some((best, score)) = self.root_best {
            result.best = best;
            result.raw_value = score;
            result.score = Some(Score(score as i16));
        }
        result.nodes = self.budget.nodes;
        result.elapsed = self.budget.elapsed();
        self.read_principal_variation(result);
    }

    /// Follows the transposition table's moves from the best move on.
    fn read_principal_variation(&self, result: &mut SearchResult) {
        result.pv.clear();
        result.pv.push(result.best);
        let mut position = self.task.game.position().play_unchecked(result.best);
        while result.pv.len() < result.depth as usize
            && let Some(mv) = self.task.table.best_move(&position)
        {
            result.pv.push(mv);
            position = position.play_unchecked(mv);
        }
    }
}
