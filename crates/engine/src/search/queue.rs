//! Moves taken best first. Most nodes want only a few, so each is found by a vector maximum and nothing is sorted.

use fearless_simd::{Simd, prelude::*, u32x16};
use loa_rules::Move;

const LANES: usize = 16;
const MOVE_BITS: u32 = 12;
/// Added to priorities to make them positive.
const OFFSET: i32 = 1 << 19;

pub struct MoveQueue {
    /// The priority above the move, so that all differ. Unused places are 0.
    entries: [u32; 96],
    len: usize,
    last_taken: u32,
}

impl MoveQueue {
    #[inline(always)]
    pub fn new() -> Self {
        Self { entries: [0; 96], len: 0, last_taken: u32::MAX }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline(always)]
    pub fn push(&mut self, mv: Move, priority: i32) {
        let priority = (priority.clamp(1 - OFFSET, OFFSET - 2) + OFFSET) as u32;
        self.entries[self.len] = priority << MOVE_BITS | mv.index() as u32;
        self.len += 1;
    }

    #[inline(always)]
    pub fn take_best<S: Simd>(&mut self, simd: S) -> Option<Move> {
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
