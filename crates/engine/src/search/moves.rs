//! Trying a node's moves.

use arrayvec::ArrayVec;
use loa_eval::Evaluator;
use loa_rules::simd::Simd;
use loa_rules::{BitBoard, Board, Move, Position, Score};

use super::node::{Node, Outlook, Search};
use super::queue::MoveQueue;
use super::table::{Bound, Entry};

/// The raw score of a child that returned before it was evaluated.
const NOT_EVALUATED: i32 = i32::MIN;

impl<S: Simd, E: Evaluator> Search<'_, S, E> {
    /// Tries the moves in order until one reaches beta.
    #[inline(always)]
    pub fn search_moves(&mut self, board: &Board, mut node: Node, outlook: &Outlook) -> Entry {
        let position = board.position();
        let mut result = Entry { best: Move::PASS, score: -Score::WIN, depth: node.depth, bound: Bound::AtMost };
        let mut squares = BitBoard::FULL;
        if node.depth <= 0 && !outlook.is_threatened {
            (result.score, node.alpha, squares) =
                (outlook.static_score, node.alpha.max(outlook.static_score), position.them());
        }
        let (mut first, mut queue, mut tried) = (self.first_move(&node, outlook), None, ArrayVec::<Move, 96>::new());
        let taken_early = first;
        self.path.frames[node.ply].best_logit = None;
        loop {
            let mv = match (first.take(), &mut queue) {
                (Some(mv), _) => mv,
                (None, None) => {
                    queue = Some(self.ordered_moves(board, node.ply, squares));
                    continue;
                }
                (None, Some(queue)) => match queue.take_best(self.simd) {
                    Some(mv) if Some(mv) == taken_early => continue,
                    Some(mv) => mv,
                    None => break,
                },
            };
            // A loss is claimed only once every move has been tried.
            if node.ply > 0 && result.score > -Score::PROVEN {
                if self.has_tried_enough(&node, outlook, tried.len()) || self.is_unlikely(mv, &node, outlook) {
                    break;
                }
                if self.is_hopeless(position, mv, &node, outlook) {
                    continue;
                }
            }
            let score = self.search_move(board, mv, &node, outlook, tried.len());
            if self.budget.is_spent() {
                // A run of threats can use up a small budget inside the very first move.
                if node.ply == 0 {
                    self.root_best.get_or_insert((mv, outlook.static_score));
                }
                break;
            }
            result.score = result.score.max(score);
            if score > node.alpha {
                (result.best, result.bound) = (mv, Bound::Exact);
                if node.ply == 0 {
                    self.root_best = Some((mv, score));
                }
                if score >= node.beta {
                    result.bound = Bound::AtLeast;
                    self.reward_cut_off(position, mv, &tried, &node);
                    break;
                }
                node.alpha = score;
            }
            tried.push(mv);
        }
        result
    }

    #[inline(always)]
    fn first_move(&self, node: &Node, outlook: &Outlook) -> Option<Move> {
        if node.ply > 0 {
            return outlook.hash_move;
        }
        self.root_best.map(|(mv, _)| mv).or(outlook.hash_move.filter(|mv| self.task.root_moves.contains(mv)))
    }

    /// The moves that land on `squares`.
    #[inline(always)]
    fn ordered_moves(&mut self, board: &Board, ply: usize, squares: BitBoard) -> MoveQueue {
        let position = board.position();
        let frame = self.path.frames[ply];
        let mut queue = MoveQueue::new();
        // Captures beyond the depth limit are too few to be worth the policy's time.
        if self.evaluator.has_policy() && squares == BitBoard::FULL {
            let moves = if ply == 0 { self.task.root_moves } else { &board.moves(self.simd) };
            self.evaluator.rate_moves(self.simd, position, ply, moves);
            let mut best_logit = i32::MIN;
            for &mv in moves {
                let logit = self.evaluator.logit(ply, mv);
                best_logit = best_logit.max(logit);
                queue.push(mv, self.priority(position, &frame, mv) + logit * self.params.policy_weight);
            }
            self.path.frames[ply].best_logit = Some(best_logit);
        } else if ply == 0 {
            self.task.root_moves.iter().for_each(|&mv| queue.push(mv, self.priority(position, &frame, mv)));
        } else {
            board.for_each_move(
                &board.targets_of(self.simd, position.us(), squares),
                #[inline(always)]
                |mv| queue.push(mv, self.priority(position, &frame, mv)),
            );
            if queue.is_empty() && squares == BitBoard::FULL {
                queue.push(Move::PASS, 0);
            }
        }
        queue
    }

    /// The first move gets the whole window. The rest must first beat alpha in a cheaper search.
    #[inline(always)]
    fn search_move(&mut self, board: &Board, mv: Move, node: &Node, outlook: &Outlook, tried: usize) -> i32 {
        let (position, child) = (board.position(), board.play_unchecked(self.simd, mv));
        let is_capture = position.is_capture(mv);
        // The mover has no winning move, so the game can end here only by a capture that connects the opponent.
        if is_capture
            && child.position().us().is_connected()
            && let Some(connected) = child.position().connected()
        {
            return connected.sign_for_mover(self.rules) * (Score::WIN - node.ply as i32 - 1);
        }
        let reversible_plies = if is_capture { 0 } else { self.path.frames[node.ply].reversible_plies + 1 };
        let frame = &mut self.path.frames[node.ply + 1];
        (frame.reached_by, frame.was_capture) = (mv, is_capture);
        (frame.reversible_plies, frame.raw_score) = (reversible_plies, NOT_EVALUATED);

        let mut score = node.beta;
        if tried > 0 && node.depth > 1 {
            let reduction = self.reduction(position, mv, node, outlook, tried);
            let scout = node.scout(node.depth - 1 - reduction, node.alpha, reduction > 0 || !node.expects_cut);
            score = -self.search(&child, Node { reduction, ..scout });
            if score > node.alpha && reduction > 0 {
                score = -self.search(&child, node.scout(node.depth - 1, node.alpha, !node.expects_cut));
            }
        }
        if tried == 0 || node.depth <= 1 || score > node.alpha && node.is_principal() {
            score = -self.search(&child, node.child());
        }
        let (before, after) = (self.path.frames[node.ply].raw_score, self.path.frames[node.ply + 1].raw_score);
        if after != NOT_EVALUATED {
            self.history.learn_gain(position, mv, -after - before, self.params.gain_rate);
        }
        score
    }

    #[inline(always)]
    fn reward_cut_off(&mut self, position: &Position, mv: Move, tried: &[Move], node: &Node) {
        let (frame, depth) = (&mut self.path.frames[node.ply], node.depth.max(1));
        frame.killer = mv;
        self.history.reward(position, frame.reached_by, mv, self.params.history_bonus * depth);
        for &failed in tried {
            self.history.reward(position, frame.reached_by, failed, -self.params.history_malus * depth);
        }
    }
}
