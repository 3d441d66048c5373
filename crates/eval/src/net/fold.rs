//! Rewrites the net's table so that a position sums about 20 rows instead of 35, with the same result.
//!
//! Windows overlap. A state whose pieces all lie in the half that a window shares with its neighbour says nothing
//! that the neighbour cannot see, so its row can be added to the neighbour's rows once, instead of being looked up for
//! every position. Sixteen windows tile the board and absorb all such rows. The others are then zero, and skipped,
//! unless their pieces lie in more than one tile. Folding is linear, so gradients unfold by its transpose.

use std::ops::{Add, Sub};
use std::sync::LazyLock;

use loa_rules::{BitBoard, Square};

use super::inputs_of;

/// Lower left corners of the windows that tile the board.
const TILES: u64 = 0x0055_0055_0055_0055;
/// Corners of the windows that straddle two tiles side by side.
const ACROSS_FILES: u64 = 0x002a_002a_002a_002a;
/// Corners of the windows that straddle two tiles one above the other.
const ACROSS_RANKS: u64 = 0x0000_5500_5500_5500;
/// Corners of the windows where four tiles meet.
const JUNCTIONS: u64 = 0x0000_2a00_2a00_2a00;

/// The corners of the windows whose folded row may differ from zero.
#[inline(always)]
pub fn live_windows(occupied: u64) -> BitBoard {
    let [lower_left, lower_right, upper_left, upper_right] = [occupied, occupied >> 1, occupied >> 8, occupied >> 9];
    let (left, right) = (lower_left | upper_left, lower_right | upper_right);
    let (lower, upper) = (lower_left | lower_right, upper_left | upper_right);
    let diagonal = (lower_left & upper_right) | (lower_right & upper_left);
    let straddling = (ACROSS_FILES & left & right) | (ACROSS_RANKS & lower & upper) | (JUNCTIONS & diagonal);
    BitBoard(TILES & (left | right) | straddling)
}

/// Hands one row over to a neighbouring window.
struct Transfer {
    /// The state with pieces in the shared half only.
    row: u16,
    /// The same window's other states with that shared half.
    siblings: [u16; 8],
    /// The neighbour's states with that shared half.
    heirs: [u16; 9],
}

/// Junctions go first, because they hand rows to windows that must then hand them on.
static TRANSFERS: LazyLock<Vec<Transfer>> = LazyLock::new(|| {
    let mut transfers = Vec::new();
    for (corners, strides) in [(JUNCTIONS, &[1, 8][..]), (ACROSS_FILES, &[1]), (ACROSS_RANKS, &[8])] {
        for corner in (0..64).filter(|corner| corners >> corner & 1 == 1) {
            for neighbour in strides.iter().flat_map(|stride| [corner - stride, corner + stride]) {
                transfers.extend(transfers_between(corner, neighbour));
            }
        }
    }
    transfers
});

fn transfers_between(corner: usize, neighbour: usize) -> impl Iterator<Item = Transfer> {
    let squares = |corner: usize| 0x0303u64 << corner;
    let shared = squares(corner) & squares(neighbour);
    fillings(shared).into_iter().skip(1).map(move |(own, other)| {
        let rows = |corner| {
            fillings(squares(corner) & !shared)
                .map(|more| inputs_of(Square::from_index(corner), [own | more.0, other | more.1].map(BitBoard))[0])
        };
        let [row, siblings @ ..] = rows(corner);
        Transfer { row, siblings, heirs: rows(neighbour) }
    })
}

/// The nine ways to fill two squares with either side's pieces, the empty one first.
fn fillings(pair: u64) -> [(u64, u64); 9] {
    let choices = |square: u64| [(0, 0), (square, 0), (0, square)];
    let low = pair & pair.wrapping_neg();
    std::array::from_fn(|index| {
        let (first, second) = (choices(low)[index % 3], choices(pair ^ low)[index / 3]);
        (first.0 | second.0, first.1 | second.1)
    })
}

/// A table with a row for each input: the engine's integers, or the trainer's floats.
pub trait Rows {
    /// Some or all of a row's values.
    type Row: Copy + Add<Output = Self::Row> + Sub<Output = Self::Row>;

    /// A row of zeros.
    fn zero(&self) -> Self::Row;
    /// The row of `input`.
    fn get(&self, input: u16) -> Self::Row;
    /// Replaces the row of `input`.
    fn set(&mut self, input: u16, row: Self::Row);

    /// Turns the net's rows into the folded ones.
    #[inline(always)]
    fn fold(&mut self) {
        for transfer in TRANSFERS.iter() {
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
    fn unfold(&mut self) {
        for transfer in TRANSFERS.iter().rev() {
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
