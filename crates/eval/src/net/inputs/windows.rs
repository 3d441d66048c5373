//! The 49 overlapping windows of 2×2 squares. A window's lane is the number of its lower left square.
//!
//! A pattern whose pieces all lie in the half that a window shares with its neighbour says nothing that the neighbour
//! cannot see, so it is folded into the neighbour. Sixteen windows tile the board and absorb all such patterns. A
//! position then sums about 20 rows instead of 35.

use loa_rules::{BitBoard, Square};

use super::{Folding, InputSet};
use crate::net::fold::Transfer;

pub(super) const WINDOWS: InputSet =
    InputSet { name: "windows", squares, factors: |_, _| Vec::new(), folding: Some(Folding { live_lanes, transfers }) };

/// Corners of the windows that tile the board.
const TILES: u64 = 0x0055_0055_0055_0055;
/// Corners of the windows that straddle two tiles side by side.
const ACROSS_FILES: u64 = 0x002a_002a_002a_002a;
/// Corners of the windows that straddle two tiles one above the other.
const ACROSS_RANKS: u64 = 0x0000_5500_5500_5500;
/// Corners of the windows where four tiles meet.
const JUNCTIONS: u64 = 0x0000_2a00_2a00_2a00;
/// How many patterns a window has.
const STATES: usize = 81;

fn squares(corner: usize) -> Vec<Square> {
    let is_corner = (TILES | ACROSS_FILES | ACROSS_RANKS | JUNCTIONS) >> corner & 1 == 1;
    if is_corner { BitBoard(window(corner)).into_iter().collect() } else { Vec::new() }
}

fn window(corner: usize) -> u64 {
    0x0303 << corner
}

/// The tiles that hold a piece, and the other windows whose pieces lie in more than one tile.
fn live_lanes(BitBoard(occupied): BitBoard) -> u64 {
    let [lower_left, lower_right, upper_left, upper_right] = [occupied, occupied >> 1, occupied >> 8, occupied >> 9];
    let (left, right) = (lower_left | upper_left, lower_right | upper_right);
    let (lower, upper) = (lower_left | lower_right, upper_left | upper_right);
    let diagonal = (lower_left & upper_right) | (lower_right & upper_left);
    let straddling = (ACROSS_FILES & left & right) | (ACROSS_RANKS & lower & upper) | (JUNCTIONS & diagonal);
    TILES & (left | right) | straddling
}

/// Junctions go first, because they hand rows to windows that must then hand them on.
fn transfers() -> Vec<Transfer> {
    let mut transfers = Vec::new();
    for (corners, strides) in [(JUNCTIONS, &[1, 8][..]), (ACROSS_FILES, &[1]), (ACROSS_RANKS, &[8])] {
        for corner in BitBoard(corners).into_iter().map(Square::index) {
            for neighbour in strides.iter().flat_map(|stride| [corner - stride, corner + stride]) {
                transfers.extend(transfers_between(corner, neighbour));
            }
        }
    }
    transfers
}

fn transfers_between(corner: usize, neighbour: usize) -> impl Iterator<Item = Transfer> {
    let shared = window(corner) & window(neighbour);
    fillings(shared).into_iter().skip(1).map(move |(own, opposing)| {
        let rows =
            |corner| fillings(window(corner) & !shared).map(|more| input(corner, own | more.0, opposing | more.1));
        let [row, siblings @ ..] = rows(corner);
        Transfer { row, siblings, heirs: rows(neighbour) }
    })
}

/// The nine ways to fill two squares with either side's pieces, the empty one first.
fn fillings(pair: u64) -> [(u64, u64); 9] {
    let choices = |square: u64| [(0, 0), (square, 0), (0, square)];
    let low = pair.isolate_lowest_one();
    std::array::from_fn(|index| {
        let (first, second) = (choices(low)[index % 3], choices(pair ^ low)[index / 3]);
        (first.0 | second.0, first.1 | second.1)
    })
}

fn input(corner: usize, own: u64, opposing: u64) -> u32 {
    let digit = |square: usize| (own >> square & 1) + 2 * (opposing >> square & 1);
    let state = [9, 8, 1, 0].into_iter().fold(0, |state, step| 3 * state + digit(corner + step));
    ((corner - corner / 8) * STATES) as u32 + state as u32
}
