//! One node of the principal-variation search. Its moves are tried in [`super::moves`]; what it leaves out, and why,
//! is in [`super::selection`].

use loa_eval::{Evaluator, MAX_PLY};
use loa_rules::simd::Simd;
use loa_rules::{Board, Bridges, Move, Position, Rules, Score};

use super::history::History;
use super::path::Path;
use super::table::{Bound, Entry};
use super::{Task, Values};
use crate::limits::Budget;

/// What a node is asked: its score to `depth`, exactly if that lies between `alpha` and `beta`.
#[derive(Clone, Copy)]
pub struct Node {
    pub ply: usize,
    pub depth: i32,
    pub alpha: i32,
    pub beta: i32,
    pub expects_cut: bool,
    /// The plies that it has lost for being a late move's.
    pub reduction: i32,
}

impl Node {
    #[inline(always)]
    pub fn is_principal(&self) -> bool {
        self.beta - self.alpha > 1
    }

    /// The child that shows only whether a move beats `bar`.
    #[inline(always)]
    pub fn scout(&self, depth: i32, bar: i32, expects_cut: bool) -> Self {
        Self { ply: self.ply + 1, depth, alpha: -bar - 1, beta: -bar, expects_cut, reduction: 0 }
    }

    #[inline(always)]
    pub fn child(&self) -> Self {
        let expects_cut = !self.is_principal() && !self.expects_cut;
        Self {
            ply: self.ply + 1,
            depth: self.depth - 1,
            alpha: -self.beta,
            beta: -self.alpha,
            expects_cut,
            reduction: 0,
        }
    }
}

/// What a node knows before it tries a move.
#[derive(Clone, Copy)]
pub struct Outlook {
    pub static_score: i32,
    /// The static score is higher than on the mover's last turn.
    pub is_improving: bool,
    /// The opponent could connect if it were to move.
    pub is_threatened: bool,
    pub hash_move: Option<Move>,
}

/// One thread's search of one position.
pub struct Search<'a, S, E> {
    pub simd: S,
    pub task: Task<'a>,
    pub params: Values,
    pub budget: Budget<'a>,
    pub history: &'a mut History,
    pub path: &'a mut Path,
    /// The last root move to beat alpha, and its score.
    pub root_best: Option<(Move, i32)>,
    /// The root has a short proven result, and this iteration makes sure of its distance.
    pub is_measuring: bool,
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
        path: &'a mut Path,
    ) -> Self {
        let (rules, last_ply) = (task.game.rules(), task.game.ply_limit() - task.game.moves().len());
        Self {
            simd,
            task,
            params: *task.params,
            budget,
            history,
            path,
            root_best: None,
            is_measuring: false,
            evaluator,
            rules,
            last_ply,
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
        if let Some(score) = self.known_score(board, &node, key) {
            return score;
        }
        // The table's entry is on its way from memory while the evaluator works.
        if node.depth > 0 {
            self.task.table.prefetch(key);
        }
        let static_score = self.evaluate(board, node.ply);
        if node.ply == MAX_PLY - 1 || self.stands_still(&node, static_score) {
            return static_score;
        }
        let entry = if node.depth > 0 { self.task.table.probe(key, node.ply) } else { None };
        if let Some(entry) = entry.filter(|entry| self.trusts(entry, &node)) {
            return entry.score;
        }

        let outlook = Outlook {
            static_score,
            is_improving: node.ply >= 2 && static_score > self.path.frames[node.ply - 2].static_score,
            is_threatened: self.is_threatened(board, node.ply),
            hash_move: entry.map(|entry| entry.best).filter(|&mv| !mv.is_pass() && board.position().allows(mv)),
        };
        if self.is_quiet_leaf(&node, &outlook) || self.is_safely_ahead(&node, &outlook) {
            return static_score;
        }
        if self.may_try_passing(&node, &outlook) {
            let score = self.score_of_passing(board, &node);
            if score >= node.beta {
                // A win that starts with an illegal pass proves nothing.
                return if score >= Score::PROVEN { node.beta } else { score };
            }
        }
        node.depth = self.adjusted_depth(&node, &outlook);

        let entry = self.search_moves(board, node, &outlook);
        if !self.budget.is_spent() && node.depth > 0 {
            self.remember(board.position(), key, &node, &outlook, entry);
        }
        entry.score
    }

    /// The score where the rules settle it, or where no win or loss can come soon enough to matter.
    #[inline(always)]
    fn known_score(&mut self, board: &Board, node: &Node, key: u64) -> Option<i32> {
        let win_now = Score::WIN - node.ply as i32;
        if node.ply == 0 {
            None
        } else if node.ply >= self.last_ply {
            Some(0)
        } else if self.can_win(board, node.ply) {
            Some(win_now - 1)
        } else if self.path.repeats(node.ply, key) {
            Some(0)
        } else if node.alpha >= win_now - 2 {
            Some(win_now - 2)
        } else {
            (node.beta <= 1 - win_now).then_some(1 - win_now)
        }
    }

    #[inline(always)]
    fn can_win(&self, board: &Board, ply: usize) -> bool {
        let frames = &self.path.frames;
        let bridges =
            if frames[ply].was_capture { Bridges::of(board.position().us()) } else { frames[ply - 1].their_bridges };
        board.winning_move(self.simd, &bridges, self.rules).is_some()
    }

    #[inline(always)]
    fn is_threatened(&mut self, board: &Board, ply: usize) -> bool {
        let bridges = Bridges::of(board.position().them());
        self.path.frames[ply].their_bridges = bridges;
        board.passed().winning_move(self.simd, &bridges, self.rules).is_some()
    }

    #[inline(always)]
    fn trusts(&self, entry: &Entry, node: &Node) -> bool {
        let plies_to_end = (Score::WIN - entry.score.abs()) as usize;
        let ends_in_time = entry.score.abs() < Score::PROVEN || plies_to_end <= self.last_ply;
        let may_guess = !node.is_principal() && !self.must_be_exact(node);
        may_guess && entry.depth >= node.depth && entry.settles(node.alpha, node.beta) && ends_in_time
    }

    #[inline(always)]
    fn evaluate(&mut self, board: &Board, ply: usize) -> i32 {
        let raw_score = self.evaluator.evaluate(self.simd, board, ply);
        let static_score = raw_score + self.history.error(board.position()) * self.params.correction_weight / 128;
        let frame = &mut self.path.frames[ply];
        (frame.raw_score, frame.static_score) = (raw_score, static_score);
        static_score
    }

    #[inline(always)]
    fn score_of_passing(&mut self, board: &Board, node: &Node) -> i32 {
        let frame = &mut self.path.frames[node.ply + 1];
        (frame.reached_by, frame.was_capture, frame.reversible_plies) = (Move::PASS, false, 0);
        let depth = (node.depth - self.params.null_reduction - node.depth / 4).max(0);
        -self.search(&board.passed(), node.scout(depth, node.beta - 1, !node.expects_cut))
    }

    #[inline(always)]
    fn remember(&mut self, position: &Position, key: u64, node: &Node, outlook: &Outlook, mut entry: Entry) {
        if entry.bound == Bound::AtMost {
            entry.best = outlook.hash_move.unwrap_or(Move::PASS);
        }
        // The root may have been denied some of its moves, so its score is only a floor.
        if node.ply == 0 {
            entry.depth = 0;
        }
        self.task.table.store(key, node.ply, entry);
        // A bound on the far side of the static score says nothing about its error.
        if !outlook.is_threatened && entry.settles(outlook.static_score - 1, outlook.static_score + 1) {
            self.history.learn_error(position, entry.score - self.path.frames[node.ply].raw_score, node.depth);
        }
    }
}
