//! The transposition table (TT). An entry is one atomic word, so threads need no locks and never see half of one.

use std::collections::TryReserveError;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use loa_rules::{Move, Position, Score};

/// What a stored score says about the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Lower = 1,
    Upper = 2,
    Exact = 3,
}

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// The best move, or a pass if no move raised alpha.
    pub best: Move,
    pub score: i32,
    pub depth: i32,
    pub bound: Bound,
}

impl Entry {
    /// Whether the score settles a search between `alpha` and `beta`.
    #[inline(always)]
    pub fn settles(&self, alpha: i32, beta: i32) -> bool {
        self.bound != Bound::Upper && self.score >= beta || self.bound != Bound::Lower && self.score <= alpha
    }
}

// From the lowest bit: 16 of score, 12 of move, 6 of depth, 2 of bound (0 if empty), and the key's low 28.
const MOVE_SHIFT: u32 = 16;
const DEPTH_SHIFT: u32 = 28;
const BOUND_SHIFT: u32 = 34;
const KEY_SHIFT: u32 = 36;
const MAX_DEPTH: i32 = 63;

#[derive(Default)]
pub struct TranspositionTable {
    slots: Vec<AtomicU64>,
}

impl TranspositionTable {
    pub const SLOTS_PER_MIB: usize = (1 << 20) / size_of::<AtomicU64>();

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// Makes room for `slots` entries, without touching it.
    pub fn reserve(&mut self, slots: usize) -> Result<(), TryReserveError> {
        self.slots.try_reserve_exact(slots.saturating_sub(self.slots.len()))
    }

    /// Empties the table and gives it `slots` entries.
    pub fn reset(&mut self, slots: usize) {
        self.slots.clear();
        self.slots.resize_with(slots, AtomicU64::default);
    }

    #[inline(always)]
    fn slot(&self, key: u64) -> &AtomicU64 {
        &self.slots[(((key >> 32) * self.slots.len() as u64) >> 32) as usize]
    }

    /// Starts to load the key's entry into the cache, where the processor has an instruction for that.
    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        let _slot = self.slot(key).as_ptr();
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 processor has SSE, and a prefetch changes nothing that the program can see.
        unsafe {
            std::arch::x86_64::_mm_prefetch(_slot.cast(), std::arch::x86_64::_MM_HINT_T0);
        }
    }

    #[inline(always)]
    pub fn probe(&self, key: u64, ply: usize) -> Option<Entry> {
        let word = self.slot(key).load(Relaxed);
        if (word ^ key << KEY_SHIFT) >> KEY_SHIFT != 0 {
            return None;
        }
        let bound =
            [None, Some(Bound::Lower), Some(Bound::Upper), Some(Bound::Exact)][(word >> BOUND_SHIFT & 3) as usize]?;
        Some(Entry {
            best: Move::from_index((word >> MOVE_SHIFT) as usize),
            score: shift_mate_score(i32::from(word as i16), ply as i32),
            depth: (word >> DEPTH_SHIFT) as i32 & MAX_DEPTH,
            bound,
        })
    }

    /// The move that is stored for an unfinished position. Keys can collide, so it is checked to be legal.
    pub fn best_move(&self, position: &Position) -> Option<Move> {
        let best = self.probe(position.key(), 0)?.best;
        position.try_play(best).is_ok().then_some(best)
    }

    #[inline(always)]
    pub fn store(&self, key: u64, ply: usize, entry: Entry) {
        let word = key << KEY_SHIFT
            | (entry.bound as u64) << BOUND_SHIFT
            | (entry.depth.clamp(0, MAX_DEPTH) as u64) << DEPTH_SHIFT
            | (entry.best.index() as u64) << MOVE_SHIFT
            | u64::from(shift_mate_score(entry.score, -(ply as i32)) as u16);
        self.slot(key).store(word, Relaxed);
    }
}

/// Moves a mate `plies` further off. The search counts a mate's distance from its root, and the table from the entry.
#[inline(always)]
fn shift_mate_score(score: i32, plies: i32) -> i32 {
    if score.abs() >= Score::PROVEN { score - score.signum() * plies } else { score }
}
