//! One node of the principal-variation search. What it leaves out, and why, is in [`super::selection`].

use arrayvec::ArrayVec;
use loa_eval::{Evaluator, MAX_PLY};
use loa_rules::simd::Simd;
use loa_rules::{BitBoard, Board, Bridges, Move, Position, Rules, Score};

use super::history::History;
use super::path::Path;
use super::queue::MoveQueue;
use super::table::{Bound, Entry};
use super::{Params, Task};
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
    fn scout(&self, depth: i32, bar: i32, expects_cut: bool) -> Self {
        Self { ply: self.ply + 1, depth, alpha: -bar - 1, beta: -bar, expects_cut, reduction: 0 }
    }

    #[inline(always)]
    fn child(&self) -> Self {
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
    pub params: Params,
    pub budget: Budget<'a>,
    pub history: &'a mut History,
    pub path: &'a mut Path,
    /// The last root move to beat alpha, and its score.
    pub root_best: Option<(Move, i32)>,
    evaluator: &'a mut E,
    rules: Rules,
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
        Self { simd, task, params: *task.params, budget, history, path, root_best: None, evaluator, rules, last_ply }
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
        !node.is_principal() && entry.depth >= node.depth && entry.settles(node.alpha, node.beta) && ends_in_time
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

    /// Tries the moves in order until one reaches beta.
    #[inline(always)]
    fn search_moves(&mut self, board: &Board, mut node: Node, outlook: &Outlook) -> Entry {
        let position = board.position();
        let mut result = Entry { best: Move::PASS, score: -Score::WIN, depth: node.depth, bound: Bound::AtMost };
        let mut squares = BitBoard::FULL;
        if node.depth <= 0 && !outlook.is_threatened {
            (result.score, node.alpha, squares) =
                (outlook.static_score, node.alpha.max(outlook.static_score), position.them());
        }
        let (mut first, mut queue, mut tried) = (self.first_move(&node, outlook), None, ArrayVec::<Move, 96>::new());
        let taken_early = first;
        loop {
            let mv = match (first.take(), &mut queue) {
                (Some(mv), _) => mv,
                (None, None) => {
                    queue = Some(self.ordered_moves(board, &node, squares));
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
                if self.has_tried_enough(&node, outlook, tried.len()) {
                    break;
                }
                if self.is_hopeless(position, mv, &node, outlook) {
                    continue;
                }
            }
            let score = self.search_move(board, mv, &node, outlook, tried.len());
            if self.budget.is_spent() {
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
    fn ordered_moves(&mut self, board: &Board, node: &Node, squares: BitBoard) -> MoveQueue {
        if node.ply == 0 || node.depth >= self.params.measure_depth {
            return self.simd.vectorize(
                #[inline(always)]
                || self.measured_moves(board, node),
            );
        }
        let (position, frame, mut queue) = (board.position(), self.path.frames[node.ply], MoveQueue::new());
        board.for_each_move(
            &board.targets_of(self.simd, position.us(), squares),
            #[inline(always)]
            |mv| queue.push(mv, self.priority(position, &frame, mv)),
        );
        if queue.is_empty() && squares == BitBoard::FULL {
            queue.push(Move::PASS, 0);
        }
        queue
    }

    /// Far from the leaves it pays to evaluate every move, and not to guess what it gains.
    #[inline(always)]
    fn measured_moves(&mut self, board: &Board, node: &Node) -> MoveQueue {
        let (position, frame, mut queue) = (board.position(), self.path.frames[node.ply], MoveQueue::new());
        let moves = if node.ply == 0 { self.task.root_moves } else { &board.moves(self.simd)[..] };
        for &mv in moves {
            let mut priority = self.priority(position, &frame, mv);
            if node.depth >= self.params.measure_depth && self.budget.take_node() {
                let gain = -self.evaluator.evaluate(self.simd, &board.play_unchecked(self.simd, mv), node.ply + 1)
                    - frame.raw_score;
                priority +=
                    gain * self.params.measure_weight - self.history.gain(position, mv) * self.params.gain_weight;
                self.history.learn_gain(position, mv, gain, self.params.gain_rate);
            }
            queue.push(mv, priority);
        }
        queue
    }

    /// The first move gets the whole window. The rest must first beat alpha in a cheaper search.
    #[inline(always)]
    fn search_move(&mut self, board: &Board, mv: Move, node: &Node, outlook: &Outlook, tried: usize) -> i32 {
        let (position, child) = (board.position(), board.play_unchecked(self.simd, mv));
        let is_capture = position.is_capture(mv);
        // The mover has no winning move, so the game can end here only by a capture that connects the opponent.
        if is_capture && child.position().us().is_connected() {
            return if child.position().them().is_connected() { 0 } else { node.ply as i32 + 1 - Score::WIN };
        }
        const NOT_EVALUATED: i32 = i32::MIN;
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
