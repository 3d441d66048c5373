//! One node of the principal variation search. [`super::moves`] has its move loop, and [`super::pruning`] has the
//! conditions under which it prunes, reduces and extends.
//!
//! A node at depth 0 or below is in the quiescence search, which tries only captures and answers to threats. A "mate" is
//! a forced connection, and a threat to connect plays the part that check does in chess.

use loa_eval::{Evaluator, MAX_PLY};
use loa_rules::simd::Simd;
use loa_rules::{Board, Bridges, Move, Position, Rules, Score};

use super::history::History;
use super::stack::Stack;
use super::transposition::{Bound, Entry};
use super::{ParamValues, Task};
use crate::limits::Budget;

/// The arguments of one call of the search.
#[derive(Clone, Copy)]
pub struct Node {
    pub ply: usize,
    pub depth: i32,
    pub alpha: i32,
    pub beta: i32,
    /// Whether it is expected to fail high.
    pub is_cut_node: bool,
    /// The plies that late move reduction took from its depth.
    pub reduction: i32,
}

impl Node {
    /// Whether it is on the principal variation, where the window is open.
    #[inline(always)]
    pub fn is_pv(&self) -> bool {
        self.beta - self.alpha > 1
    }

    /// The child of a null window search, which shows only whether a move scores above `bound`.
    #[inline(always)]
    pub fn null_window_child(&self, depth: i32, bound: i32, is_cut_node: bool) -> Self {
        Self { ply: self.ply + 1, depth, alpha: -bound - 1, beta: -bound, is_cut_node, reduction: 0 }
    }

    #[inline(always)]
    pub fn full_window_child(&self) -> Self {
        let is_cut_node = !self.is_pv() && !self.is_cut_node;
        Self {
            ply: self.ply + 1,
            depth: self.depth - 1,
            alpha: -self.beta,
            beta: -self.alpha,
            is_cut_node,
            reduction: 0,
        }
    }
}

/// What a node knows before it tries a move.
#[derive(Clone, Copy)]
pub struct NodeInfo {
    pub static_eval: i32,
    /// Whether the static evaluation is higher than on the mover's last turn.
    pub is_improving: bool,
    /// Whether the opponent could connect if it were to move.
    pub is_threatened: bool,
    /// The transposition table's move, if it is legal.
    pub tt_move: Option<Move>,
}

/// One thread's search of one position.
pub struct Search<'a, S, E> {
    pub simd: S,
    pub task: Task<'a>,
    pub params: ParamValues,
    pub budget: Budget<'a>,
    pub history: &'a mut History,
    pub stack: &'a mut Stack,
    /// The last root move to beat alpha, and its score.
    pub root_best: Option<(Move, i32)>,
    /// Whether this iteration is making sure of the distance of a short mate.
    pub is_verifying_mate: bool,
    pub evaluator: &'a mut E,
    pub rules: Rules,
    /// The ply at which the game is drawn.
    last_ply: usize,
}

impl<'a, S: Simd, E: Evaluator> Search<'a, S, E> {
    pub fn new(
        simd: S,
        task: Task<'a>,
        budget: Budget<'a>,
        evaluator: &'a mut E,
        history: &'a mut History,
        stack: &'a mut Stack,
    ) -> Self {
        Self {
            simd,
            task,
            params: *task.params,
            budget,
            history,
            stack,
            root_best: None,
            is_verifying_mate: false,
            evaluator,
            rules: task.game.rules(),
            last_ply: task.game.ply_limit() - task.game.moves().len(),
        }
    }

    /// The score of a position in which no side is connected.
    #[inline(never)]
    pub fn search(&mut self, board: &Board, node: Node) -> i32 {
        self.simd.vectorize(
            #[inline(always)]
            || self.visit(board, node),
        )
    }

    #[inline(always)]
    fn visit(&mut self, board: &Board, mut node: Node) -> i32 {
        let key = board.position().key();
        if !self.budget.take_node() {
            return 0;
        }
        if let Some(score) = self.terminal_score(board, &node, key) {
            return score;
        }
        // The table's entry is on its way from memory while the evaluator works.
        if node.depth > 0 {
            self.task.table.prefetch(key);
        }
        let static_eval = self.evaluate(board, node.ply);
        if node.ply == MAX_PLY - 1 || self.is_beyond_quiescence(&node, static_eval) {
            return static_eval;
        }
        let entry = if node.depth > 0 { self.task.table.probe(key, node.ply) } else { None };
        if let Some(entry) = entry.filter(|entry| self.allows_tt_cutoff(entry, &node)) {
            return entry.score;
        }

        let info = NodeInfo {
            static_eval,
            is_improving: node.ply >= 2 && static_eval > self.stack.frames[node.ply - 2].static_eval,
            is_threatened: self.is_threatened(board, node.ply),
            tt_move: entry.map(|entry| entry.best).filter(|&mv| !mv.is_pass() && board.position().allows(mv)),
        };
        if self.stands_pat(&node, &info) || self.is_reverse_futile(&node, &info) {
            return static_eval;
        }
        if self.allows_null_move(&node, &info) {
            let score = self.search_null_move(board, &node);
            if score >= node.beta {
                // A mate that starts with a null move proves nothing.
                return if score >= Score::PROVEN { node.beta } else { score };
            }
        }
        node.depth = self.adjusted_depth(&node, &info);

        let entry = self.search_moves(board, node, &info);
        if !self.budget.is_spent() && node.depth > 0 {
            self.store(board.position(), key, &node, &info, entry);
        }
        entry.score
    }

    /// The score of a draw or a mate in one. It also does mate distance pruning, which gives up on a node where no mate
    /// could come soon enough to matter.
    #[inline(always)]
    fn terminal_score(&mut self, board: &Board, node: &Node, key: u64) -> Option<i32> {
        let win_now = Score::WIN - node.ply as i32;
        if node.ply == 0 {
            None
        } else if node.ply >= self.last_ply {
            Some(0)
        } else if self.has_mate_in_one(board, node.ply) {
            Some(win_now - 1)
        } else if self.stack.repeats(node.ply, key) {
            Some(0)
        } else if node.alpha >= win_now - 2 {
            Some(win_now - 2)
        } else {
            (node.beta <= 1 - win_now).then_some(1 - win_now)
        }
    }

    #[inline(always)]
    fn has_mate_in_one(&self, board: &Board, ply: usize) -> bool {
        let frames = &self.stack.frames;
        let bridges =
            if frames[ply].was_capture { Bridges::of(board.position().us()) } else { frames[ply - 1].their_bridges };
        board.winning_move(self.simd, &bridges, self.rules).is_some()
    }

    #[inline(always)]
    fn is_threatened(&mut self, board: &Board, ply: usize) -> bool {
        let bridges = Bridges::of(board.position().them());
        self.stack.frames[ply].their_bridges = bridges;
        board.passed().winning_move(self.simd, &bridges, self.rules).is_some()
    }

    #[inline(always)]
    fn allows_tt_cutoff(&self, entry: &Entry, node: &Node) -> bool {
        let plies_to_end = (Score::WIN - entry.score.abs()) as usize;
        let ends_in_time = entry.score.abs() < Score::PROVEN || plies_to_end <= self.last_ply;
        let may_be_inexact = !node.is_pv() && !self.must_be_exact(node);
        may_be_inexact && entry.depth >= node.depth && entry.settles(node.alpha, node.beta) && ends_in_time
    }

    #[inline(always)]
    fn evaluate(&mut self, board: &Board, ply: usize) -> i32 {
        let raw_eval = self.evaluator.evaluate(self.simd, board, ply);
        let static_eval = raw_eval + self.history.correction(board.position()) * self.params.correction_weight / 128;
        let frame = &mut self.stack.frames[ply];
        frame.raw_eval = raw_eval;
        frame.static_eval = static_eval;
        static_eval
    }

    #[inline(always)]
    fn search_null_move(&mut self, board: &Board, node: &Node) -> i32 {
        let frame = &mut self.stack.frames[node.ply + 1];
        frame.reached_by = Move::PASS;
        frame.was_capture = false;
        frame.reversible_plies = 0;
        let depth = (node.depth - self.params.null_reduction - node.depth / 4).max(0);
        -self.search(&board.passed(), node.null_window_child(depth, node.beta - 1, !node.is_cut_node))
    }

    /// Saves a node's result in the transposition table and the correction history.
    #[inline(always)]
    fn store(&mut self, position: &Position, key: u64, node: &Node, info: &NodeInfo, mut entry: Entry) {
        if entry.bound == Bound::Upper {
            entry.best = info.tt_move.unwrap_or(Move::PASS);
        }
        // The root may have been denied some of its moves, so its score is only a lower bound.
        if node.ply == 0 {
            entry.depth = 0;
        }
        self.task.table.store(key, node.ply, entry);
        // A bound on the far side of the static evaluation says nothing about its error.
        if !info.is_threatened && entry.settles(info.static_eval - 1, info.static_eval + 1) {
            self.history.update_correction(position, entry.score - self.stack.frames[node.ply].raw_eval, node.depth);
        }
    }
}
