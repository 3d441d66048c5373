//! The four lines through each square, and how many pieces each holds.

use fearless_simd::{Simd, prelude::*, u64x4};

use crate::{BitBoard, Square};

/// What one step adds to a square's index along a rank, a file, a rising diagonal and a falling one.
pub(crate) const STEPS: [u64; 4] = [1, 8, 9, 7];

/// One set of squares for each of the four axes, in the order of [`STEPS`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(32))]
pub(crate) struct PerAxis(pub [u64; 4]);

impl PerAxis {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> u64x4<S> {
        u64x4::load_array_ref(simd, &self.0)
    }
}

/// The whole lines through each square.
pub(crate) static LINES: [PerAxis; 64] = {
    let mut lines = [PerAxis([0; 4]); 64];
    let mut pair = 0;
    while pair < 64 * 64 {
        let (square, other) = (pair / 64, pair % 64);
        let (files, ranks) = ((other % 8) as i32 - (square % 8) as i32, (other / 8) as i32 - (square / 8) as i32);
        let line = &mut lines[square].0;
        line[0] |= ((ranks == 0) as u64) << other;
        line[1] |= ((files == 0) as u64) << other;
        line[2] |= ((files == ranks) as u64) << other;
        line[3] |= ((files == -ranks) as u64) << other;
        pair += 1;
    }
    lines
};

#[inline(always)]
pub(crate) fn line(square: Square, axis: usize) -> BitBoard {
    BitBoard(LINES[square.index()].0[axis])
}

/// For every square and axis, the number of pieces on that line, as three bit planes: the ones, twos and fours.
///
/// A full line counts as 0, which suits: its pieces cannot move along it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct LineCounts(pub [PerAxis; 3]);

impl LineCounts {
    #[inline(always)]
    pub fn of<S: Simd>(simd: S, occupied: BitBoard) -> Self {
        let mut counts = Self::default();
        for square in occupied {
            counts.add(LINES[square.index()].load(simd), simd);
        }
        counts
    }

    /// Counts one more piece on `lines`.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, mut lines: u64x4<S>, simd: S) {
        for plane in &mut self.0 {
            let bits = plane.load(simd);
            plane.0 = (bits ^ lines).to_array();
            lines &= bits;
        }
    }

    /// Counts one piece fewer on `lines`.
    #[inline(always)]
    pub fn remove<S: Simd>(&mut self, mut lines: u64x4<S>, simd: S) {
        for plane in &mut self.0 {
            let bits = plane.load(simd);
            plane.0 = (bits ^ lines).to_array();
            lines &= !bits;
        }
    }
}
