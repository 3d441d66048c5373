//! The move loop of a node.

use loa_eval::Evaluator;
use loa_rules::simd::Simd;
use loa_rules::{BitBoard, Board, Move, MoveList, Position, Score};

use super::node::{Node, NodeInfo, Search};
use super::picker::MovePicker;
use super::transposition::{Bound, Entry};

/// The raw evaluation of a child that returned before it was evaluated.
const NOT_EVALUATED: i32 = i32::MIN;

impl<S: Simd, E: Evaluator> Search<'_, S, E> {
    /// Tries the moves in order until one causes a beta cutoff.
    #[inline(always)]
    pub fn search_moves(&mut self, board: &Board, mut node: Node, info: &NodeInfo) -> Entry {
        let position = board.position();
        let mut result = Entry { best: Move::PASS, score: -Score::WIN, depth: node.depth, bound: Bound::Upper };
        let mut targets = BitBoard::FULL;
        // In the quiescence search the mover may stand pat, and then tries only captures.
        if node.depth <= 0 && !info.is_threatened {
            result.score = info.static_eval;
            node.alpha = node.alpha.max(info.static_eval);
            targets = position.them();
        }
        let mut picker = MovePicker::new(self.first_move(&node, info), targets);
        let mut tried = MoveList::new();
        self.stack.frames[node.ply].best_logit = None;
        while let Some(mv) = picker.next(self, board, node.ply) {
            // A loss is claimed only once every move has been tried.
            if node.ply > 0 && result.score > -Score::PROVEN {
                if self.is_late_move_pruned(&node, info, tried.len()) || self.is_policy_pruned(mv, &node, info) {
                    break;
                }
                if self.is_futile(position, mv, &node, info) {
                    continue;
                }
            }
            let score = self.search_move(board, mv, &node, info, tried.len());
            if self.budget.is_spent() {
                // A run of threats can use up a small budget inside the very first move.
                if node.ply == 0 {
                    self.root_best.get_or_insert((mv, info.static_eval));
                }
                break;
            }
            result.score = result.score.max(score);
            if score > node.alpha {
                result.best = mv;
                result.bound = Bound::Exact;
                if node.ply == 0 {
                    self.root_best = Some((mv, score));
                }
                if score >= node.beta {
                    result.bound = Bound::Lower;
                    self.update_history(position, mv, &tried, &node);
                    break;
                }
                node.alpha = score;
            }
            tried.push(mv);
        }
        result
    }

    /// The move to try before any is generated: the transposition table's, or at the root the best so far.
    #[inline(always)]
    fn first_move(&self, node: &Node, info: &NodeInfo) -> Option<Move> {
        if node.ply > 0 {
            return info.tt_move;
        }
        self.root_best.map(|(mv, _)| mv).or(info.tt_move.filter(|mv| self.task.root_moves.contains(mv)))
    }

    /// The first move gets the full window. Each of the others must first raise alpha in a null window search.
    #[inline(always)]
    fn search_move(&mut self, board: &Board, mv: Move, node: &Node, info: &NodeInfo, tried: usize) -> i32 {
        let position = board.position();
        let child = board.play_unchecked(self.simd, mv);
        let is_capture = position.is_capture(mv);
        // The mover has no winning move, so the game can end here only by a capture that connects the opponent.
        if is_capture
            && child.position().us().is_connected()
            && let Some(connected) = child.position().connected()
        {
            return connected.sign_for_mover(self.rules) * (Score::WIN - node.ply as i32 - 1);
        }
        let reversible_plies = if is_capture { 0 } else { self.stack.frames[node.ply].reversible_plies + 1 };
        let frame = &mut self.stack.frames[node.ply + 1];
        frame.reached_by = mv;
        frame.was_capture = is_capture;
        frame.reversible_plies = reversible_plies;
        frame.raw_eval = NOT_EVALUATED;

        let mut score = node.beta;
        if tried > 0 && node.depth > 1 {
            let reduction = self.late_move_reduction(position, mv, node, info, tried);
            let reduced =
                node.null_window_child(node.depth - 1 - reduction, node.alpha, reduction > 0 || !node.is_cut_node);
            score = -self.search(&child, Node { reduction, ..reduced });
            if score > node.alpha && reduction > 0 {
                score = -self.search(&child, node.null_window_child(node.depth - 1, node.alpha, !node.is_cut_node));
            }
        }
        if tried == 0 || node.depth <= 1 || score > node.alpha && node.is_pv() {
            score = -self.search(&child, node.full_window_child());
        }
        let before = self.stack.frames[node.ply].raw_eval;
        let after = self.stack.frames[node.ply + 1].raw_eval;
        if after != NOT_EVALUATED {
            self.history.learn_gain(position, mv, -after - before, self.params.gain_rate);
        }
        score
    }

    /// Rewards the move that caused a beta cutoff, and penalises those that were tried before it.
    #[inline(always)]
    fn update_history(&mut self, position: &Position, mv: Move, tried: &[Move], node: &Node) {
        let depth = node.depth.max(1);
        let frame = &mut self.stack.frames[node.ply];
        frame.killer = mv;
        self.history.update(position, frame.reached_by, mv, self.params.history_bonus * depth);
        for &failed in tried {
            self.history.update(position, frame.reached_by, failed, -self.params.history_malus * depth);
        }
    }
}
