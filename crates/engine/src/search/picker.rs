//! Move ordering.

use fearless_simd::{Simd, prelude::*, u32x16};
use loa_eval::Evaluator;
use loa_rules::{BitBoard, Board, Move, Position};

use super::node::Search;
use super::stack::Frame;

/// A staged move picker. The first move often causes a cutoff, so the others are generated only once it has failed to.
pub struct MovePicker {
    stage: PickerStage,
    first: Option<Move>,
    /// The squares that generated moves may land on.
    targets: BitBoard,
    queue: MoveQueue,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum PickerStage {
    First,
    Generate,
    Rest,
}

impl MovePicker {
    #[inline(always)]
    pub fn new(first: Option<Move>, targets: BitBoard) -> Self {
        let stage = if first.is_some() { PickerStage::First } else { PickerStage::Generate };
        Self { stage, first, targets, queue: MoveQueue::new() }
    }

    #[inline(always)]
    pub fn next<S: Simd, E: Evaluator>(
        &mut self,
        search: &mut Search<S, E>,
        board: &Board,
        ply: usize,
    ) -> Option<Move> {
        if self.stage == PickerStage::First {
            self.stage = PickerStage::Generate;
            return self.first;
        }
        if self.stage == PickerStage::Generate {
            self.stage = PickerStage::Rest;
            search.score_moves(board, ply, self.targets, &mut self.queue);
        }
        loop {
            let mv = self.queue.take_best(search.simd)?;
            if Some(mv) != self.first {
                return Some(mv);
            }
        }
    }
}

impl<S: Simd, E: Evaluator> Search<'_, S, E> {
    /// Fills the queue with the moves that land on `targets`.
    #[inline(always)]
    fn score_moves(&mut self, board: &Board, ply: usize, targets: BitBoard, queue: &mut MoveQueue) {
        let position = board.position();
        let frame = self.stack.frames[ply];
        // The quiescence search has too few moves to be worth the policy's time.
        if self.evaluator.has_policy() && targets == BitBoard::FULL {
            let moves = if ply == 0 { self.task.root_moves } else { &board.moves(self.simd) };
            self.evaluator.rate_moves(self.simd, position, ply, moves);
            let mut best_logit = i32::MIN;
            for &mv in moves {
                let logit = self.evaluator.logit(ply, mv);
                best_logit = best_logit.max(logit);
                queue.push(mv, self.priority(position, &frame, mv) + logit * self.params.policy_weight);
            }
            self.stack.frames[ply].best_logit = Some(best_logit);
        } else if ply == 0 {
            self.task.root_moves.iter().for_each(|&mv| queue.push(mv, self.priority(position, &frame, mv)));
        } else {
            board.for_each_move(
                &board.targets_of(self.simd, position.us(), targets),
                #[inline(always)]
                |mv| queue.push(mv, self.priority(position, &frame, mv)),
            );
            if queue.is_empty() && targets == BitBoard::FULL {
                queue.push(Move::PASS, 0);
            }
        }
    }

    /// Moves are ordered by their history and their recent gains, with a bonus for captures and the killer move.
    #[inline(always)]
    fn priority(&self, position: &Position, frame: &Frame, mv: Move) -> i32 {
        self.history.score(position, frame.reached_by, mv)
            + self.history.gain(position, mv) * self.params.gain_weight
            + i32::from(position.them().has(mv.to())) * self.params.capture_bonus
            + i32::from(mv == frame.killer) * self.params.killer_bonus
    }
}

const LANES: usize = 16;
const MOVE_BITS: u32 = 12;
/// Added to priorities to make them positive.
const OFFSET: i32 = 1 << 19;

/// Most nodes want only a few moves, so each is found by a vector maximum and nothing is sorted.
struct MoveQueue {
    /// Each holds a priority in its high bits and a move in its low bits, so no two are equal. Unused places are 0.
    entries: [u32; 96],
    len: usize,
    last_taken: u32,
}

impl MoveQueue {
    #[inline(always)]
    fn new() -> Self {
        Self { entries: [0; 96], len: 0, last_taken: u32::MAX }
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline(always)]
    fn push(&mut self, mv: Move, priority: i32) {
        let priority = (priority.clamp(1 - OFFSET, OFFSET - 2) + OFFSET) as u32;
        self.entries[self.len] = priority << MOVE_BITS | mv.index() as u32;
        self.len += 1;
    }

    #[inline(always)]
    fn take_best<S: Simd>(&mut self, simd: S) -> Option<Move> {
        // Subtracting the last entry taken wraps those below it round to the top, still in their order.
        let mut highest = u32x16::splat(simd, 0u32.wrapping_sub(self.last_taken));
        for lanes in &self.entries.as_chunks::<LANES>().0[..self.len.div_ceil(LANES)] {
            highest = highest.max(u32x16::load_array_ref(simd, lanes) - self.last_taken);
        }
        let entry = highest.reduce_max().wrapping_add(self.last_taken);
        if entry == 0 {
            return None;
        }
        self.last_taken = entry;
        Some(Move::from_index(entry as usize))
    }
}
