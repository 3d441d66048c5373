//! Folding rewrites a net's table so that a position sums fewer rows, with the same result.
//!
//! Where regions overlap, a row that one region would look up for every position can be added once to its neighbour's
//! rows instead. Folding is linear, so gradients unfold by its transpose.

use std::ops::{Add, Sub};

/// Hands one row over to a neighbouring region, with which it shares two squares.
#[derive(Clone, Copy, Debug)]
pub struct Transfer {
    /// The pattern with pieces on the shared squares only.
    pub row: u32,
    /// The same region's other patterns with those pieces there.
    pub siblings: [u32; 8],
    /// The neighbour's patterns with those pieces there.
    pub heirs: [u32; 9],
}

impl Transfer {
    /// The same transfer in a table whose rows are numbered otherwise.
    pub fn map(&self, renumber: impl Fn(u32) -> u32) -> Self {
        Self { row: renumber(self.row), siblings: self.siblings.map(&renumber), heirs: self.heirs.map(&renumber) }
    }
}

/// A table with a row for each input: the engine's integers, or the trainer's floats.
pub trait Rows {
    /// Some or all of a row's values.
    type Row: Copy + Add<Output = Self::Row> + Sub<Output = Self::Row>;

    /// A row of zeros.
    fn zero(&self) -> Self::Row;
    /// One row.
    fn get(&self, index: u32) -> Self::Row;
    /// Replaces one row.
    fn set(&mut self, index: u32, row: Self::Row);

    /// Turns the net's rows into the folded ones.
    #[inline(always)]
    fn fold(&mut self, transfers: &[Transfer]) {
        for transfer in transfers {
            let moved = self.get(transfer.row);
            self.set(transfer.row, self.zero());
            for row in transfer.siblings {
                self.set(row, self.get(row) - moved);
            }
            for row in transfer.heirs {
                self.set(row, self.get(row) + moved);
            }
        }
    }

    /// Turns the gradient of the folded rows into that of the net's rows.
    #[inline(always)]
    fn unfold(&mut self, transfers: &[Transfer]) {
        for transfer in transfers.iter().rev() {
            let mut sum = self.zero();
            for row in transfer.heirs {
                sum = sum + self.get(row);
            }
            for row in transfer.siblings {
                sum = sum - self.get(row);
            }
            self.set(transfer.row, sum);
        }
    }
}
