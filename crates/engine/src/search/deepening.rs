//! The root: one iteration after another, each inside a window round the last score.

use std::ops::RangeInclusive;

use loa_eval::Evaluator;
use loa_rules::simd::Simd;
use loa_rules::{Board, Bridges, Move, Score};

use super::node::{Node, Search};
use crate::Thought;

/// Proven results this far off get an iteration that leaves nothing out, which takes some thousands of nodes. Nearer
/// ones are exact already, since every node looks for a win in one.
const MEASURED_PLIES: RangeInclusive<i32> = 5..=7;

impl<S: Simd, E: Evaluator> Search<'_, S, E> {
    #[inline(always)]
    pub fn deepen(mut self, report: &mut dyn FnMut(&Thought)) -> Thought {
        let board = Board::new(self.simd, *self.task.game.position());
        let mut thought = Thought { best: self.task.root_moves[0], ..Thought::default() };
        if let Some(mv) = self.win_at_once(&board) {
            (self.root_best, thought.depth) = (Some((mv, Score::WIN - 1)), 1);
            self.budget.take_node();
            self.update(&mut thought);
            report(&thought);
            return thought;
        }
        for depth in 1..=self.task.last_depth {
            self.search_root(&board, depth as i32, thought.raw_value);
            if !self.budget.is_spent() {
                thought.depth = depth;
            }
            self.update(&mut thought);
            report(&thought);
            // Once the depth covers the whole of a proven line, a deeper search has nothing to add.
            let plies = Score::WIN - thought.raw_value.abs();
            let was_measuring = std::mem::replace(&mut self.is_measuring, MEASURED_PLIES.contains(&plies));
            if !self.budget.allows_iteration() || plies <= depth as i32 && (was_measuring || !self.is_measuring) {
                break;
            }
        }
        thought
    }

    #[inline(always)]
    fn win_at_once(&self, board: &Board) -> Option<Move> {
        let (position, rules) = (board.position(), self.task.game.rules());
        board.winning_move(self.simd, &Bridges::of(position.us()), rules)?;
        self.task.root_moves.iter().copied().find(|&mv| position.is_winning_move(mv, rules))
    }

    fn search_root(&mut self, board: &Board, depth: i32, expected: i32) {
        let is_narrow = depth >= self.params.aspiration_depth && expected.abs() < Score::PROVEN;
        let mut reach = if is_narrow { self.params.aspiration_window } else { 2 * Score::WIN };
        let (mut alpha, mut beta) = (expected - reach, expected + reach);
        loop {
            let node = Node {
                ply: 0,
                depth,
                alpha: alpha.max(-Score::WIN),
                beta: beta.min(Score::WIN),
                expects_cut: false,
                reduction: 0,
            };
            let score = self.search(board, node);
            reach *= 2;
            if self.budget.is_spent() {
                return;
            } else if score <= node.alpha {
                alpha = score - reach;
            } else if score >= node.beta {
                beta = score + reach;
            } else {
                return;
            }
        }
    }

    /// A move that beat alpha in an unfinished iteration is better founded than the last iteration's.
    fn update(&self, thought: &mut Thought) {
        if let Some((best, score)) = self.root_best {
            (thought.best, thought.raw_value, thought.score) = (best, score, Some(Score(score as i16)));
        }
        (thought.nodes, thought.elapsed) = (self.budget.nodes, self.budget.elapsed());
        thought.line.clear();
        thought.line.push(thought.best);
        let mut position = self.task.game.position().play_unchecked(thought.best);
        while thought.line.len() < thought.depth as usize
            && let Some(entry) = self.task.table.probe(position.key(), 0)
            && let Ok(next) = position.try_play(entry.best)
        {
            thought.line.push(entry.best);
            position = next;
        }
    }
}
