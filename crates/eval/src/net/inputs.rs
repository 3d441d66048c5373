//! The net's inputs: the state of each 2×2 window of the board, as each side sees it.

use arrayvec::ArrayVec;
use loa_rules::{BitBoard, Position, Square};

/// How many 2×2 windows the board has.
pub const WINDOWS: usize = 49;
/// How many ways four squares can each be empty, the viewer's or the other side's.
pub const STATES: usize = 81;
/// How many inputs the net has. An input is `window * STATES + state`; state 0, the empty window, is never active.
pub const INPUTS: usize = WINDOWS * STATES;

/// A window's state in both views, by its pattern: for each of its two ranks, two bits of one side and two of the other.
static STATES_BY_PATTERN: [[u8; 2]; 256] = {
    let mut states = [[0; 2]; 256];
    let mut pattern = 0;
    while pattern < 256 {
        let (mut corner, mut power) = (0, 1);
        while corner < 4 {
            let bit = corner % 2 + corner / 2 * 4;
            let (one, other) = ((pattern >> bit & 1) as u8, (pattern >> (bit + 2) & 1) as u8);
            // No square holds two pieces, so a pattern that says so is never looked up.
            if one + other == 1 {
                states[pattern][0] += power * (one + 2 * other);
                states[pattern][1] += power * (other + 2 * one);
            }
            (corner, power) = (corner + 1, power * 3);
        }
        pattern += 1;
    }
    states
};

/// The windows that hold any of `squares`, each named by its lower left square.
#[inline(always)]
pub(super) fn windows_over(squares: BitBoard) -> BitBoard {
    let wide = squares | squares.west();
    (wide | wide.south()) & BitBoard(0x007f_7f7f_7f7f_7f7f)
}

/// The window's input as the owner of `pieces[0]` sees it, and as the owner of `pieces[1]` does.
#[inline(always)]
pub fn inputs_of(window: Square, pieces: [BitBoard; 2]) -> [u16; 2] {
    let corners = |pieces: BitBoard| pieces.0 >> window.index() & 0x0303;
    let ranks = corners(pieces[0]) | corners(pieces[1]) << 2;
    let [one, other] = STATES_BY_PATTERN[usize::from((ranks | ranks >> 4) as u8)];
    let first_input = (window.index() as u16 - u16::from(window.rank())) * STATES as u16;
    [first_input + u16::from(one), first_input + u16::from(other)]
}

/// For each window that holds a piece, its input in the mover's view and in the other side's.
#[inline(always)]
pub fn active_inputs(position: &Position) -> ArrayVec<[u16; 2], WINDOWS> {
    let mut inputs = ArrayVec::new();
    for window in windows_over(position.occupied()) {
        inputs.push(inputs_of(window, [position.us(), position.them()]));
    }
    inputs
}
