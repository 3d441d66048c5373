use std::fmt;
use std::ops::Not;

use crate::simd::{self, dispatch};
use crate::{
    BitBoard, Board, Bridges, Connected, GameResult, IllegalMove, Move, MoveList, Rules, Square, Symmetry, legality,
};

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Black or X, who starts on ranks 1 and 8. `L` and `w` in a FEN.
    First,
    /// White or O, who starts on files a and h. `l` and `b` in a FEN.
    Second,
}

impl Side {
    /// 0 for the first player and 1 for the second.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// X or O, as diagrams show its pieces.
    pub const fn letter(self) -> char {
        ['X', 'O'][self.index()]
    }
}

impl Not for Side {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["first", "second"][self.index()])
    }
}

/// The pieces and the side to move. Each side has from 1 to 12 pieces. Its text is a FEN.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    us: BitBoard,
    them: BitBoard,
    side: Side,
}

impl Position {
    /// The most pieces that a side may have.
    pub const MAX_PIECES: u32 = 12;
    /// The usual start.
    pub const STANDARD: Self =
        Self { us: BitBoard(0x7e00_0000_0000_007e), them: BitBoard(0x0081_8181_8181_8100), side: Side::First };
    /// The start of Scrambled Eggs.
    pub const SCRAMBLED: Self =
        Self { us: BitBoard(0x5401_8001_8001_802a), them: BitBoard(0x2a80_0180_0180_0154), side: Side::First };

    /// The position where `side` moves the pieces `us`, unless the sets overlap or one is empty or too large.
    #[inline]
    pub fn new(us: BitBoard, them: BitBoard, side: Side) -> Option<Self> {
        let fits = |pieces: BitBoard| (1..=Self::MAX_PIECES).contains(&pieces.len());
        (fits(us) && fits(them) && (us & them).is_empty()).then_some(Self { us, them, side })
    }

    /// The mover's pieces.
    #[inline(always)]
    pub const fn us(&self) -> BitBoard {
        self.us
    }

    /// The pieces of the side that does not move.
    #[inline(always)]
    pub const fn them(&self) -> BitBoard {
        self.them
    }

    /// The side to move.
    #[inline(always)]
    pub const fn side(&self) -> Side {
        self.side
    }

    /// One side's pieces.
    #[inline(always)]
    pub fn pieces(&self, side: Side) -> BitBoard {
        if side == self.side { self.us } else { self.them }
    }

    /// Both sides' pieces.
    #[inline(always)]
    pub fn occupied(&self) -> BitBoard {
        self.us | self.them
    }

    /// Whose piece is on `square`.
    pub fn owner(&self, square: Square) -> Option<Side> {
        [Side::First, Side::Second].into_iter().find(|&side| self.pieces(side).has(square))
    }

    /// Whether a side is connected.
    #[inline(always)]
    pub fn is_finished(&self) -> bool {
        self.them.is_connected() || self.us.is_connected()
    }

    /// Who is connected, if anyone is. The mover in the answer is the side that made the last move.
    #[inline(always)]
    pub fn connected(&self) -> Option<Connected> {
        Connected::of(self.them.is_connected(), self.us.is_connected())
    }

    /// Who is connected after a legal move. It is quicker than playing the move and asking, since only a capture can
    /// connect the opponent.
    #[inline(always)]
    pub fn connected_by(&self, mv: Move) -> Option<Connected> {
        let after = self.play_unchecked(mv);
        Connected::of(after.them.is_connected(), self.is_capture(mv) && after.us.is_connected())
    }

    /// Whether a legal move wins at once.
    #[inline(always)]
    pub fn is_winning_move(&self, mv: Move, rules: Rules) -> bool {
        self.connected_by(mv).is_some_and(|connected| connected.sign_for_mover(rules) > 0)
    }

    /// The result, if a side is connected. Repetition and the ply limit are for [`Game`](crate::Game) to judge.
    #[inline(always)]
    pub fn connection(&self, rules: Rules) -> Option<GameResult> {
        Some(match self.connected()?.sign_for_mover(rules) {
            0 => GameResult::Draw,
            1 => GameResult::win_for(!self.side),
            _ => GameResult::win_for(self.side),
        })
    }

    /// The legal moves: none once a side is connected, and a lone pass for a side that cannot move.
    pub fn legal_moves(&self) -> MoveList {
        dispatch!(simd::level(), simd => {
            if self.is_finished() { MoveList::new() } else { Board::new(simd, *self).moves(simd) }
        })
    }

    /// A move that wins at once.
    pub fn winning_move(&self, rules: Rules) -> Option<Move> {
        dispatch!(simd::level(), simd => {
            if self.is_finished() { None } else { Board::new(simd, *self).winning_move(simd, &Bridges::of(self.us), rules) }
        })
    }

    /// Whether `mv` lands on an enemy piece.
    #[inline(always)]
    pub fn is_capture(&self, mv: Move) -> bool {
        !mv.is_pass() & self.them.has(mv.to())
    }

    /// The position after `mv`, or why it cannot be played.
    #[inline(always)]
    pub fn try_play(&self, mv: Move) -> Result<Self, IllegalMove> {
        if self.is_finished() {
            return Err(IllegalMove::after_the_end(mv));
        }
        legality::check(self, mv)?;
        Ok(self.play_unchecked(mv))
    }

    /// The position after `mv`.
    ///
    /// # Panics
    /// If `mv` is illegal.
    pub fn play(&self, mv: Move) -> Self {
        self.try_play(mv).unwrap_or_else(|error| panic!("{error}, in {self}"))
    }

    /// The position after `mv`, which must be legal or a pass.
    #[inline(always)]
    pub fn play_unchecked(&self, mv: Move) -> Self {
        // A pass has the same square at both ends, so it changes nothing.
        let us = self.us ^ mv.from().bit() ^ mv.to().bit();
        Self { us: self.them & !us, them: us, side: !self.side }
    }

    /// Whether the mover may play `mv`, given that no side is connected.
    #[inline(always)]
    pub fn allows(&self, mv: Move) -> bool {
        legality::check(self, mv).is_ok()
    }

    /// The position turned or mirrored.
    #[inline(always)]
    pub fn transformed(&self, symmetry: Symmetry) -> Self {
        Self { us: symmetry.of_squares(self.us), them: symmetry.of_squares(self.them), side: self.side }
    }

    /// A hash of the mover's and the other side's pieces. Colour changes nothing in play, so it is left out.
    #[inline(always)]
    pub fn key(&self) -> u64 {
        hash(self.us, self.them)
    }

    /// A [`key`](Self::key) that is the same for all eight symmetries.
    #[inline]
    pub fn canonical_key(&self) -> u64 {
        let (us, them) = (Symmetry::images(self.us), Symmetry::images(self.them));
        let joined = |index: usize| u128::from(us[index].0) << 64 | u128::from(them[index].0);
        let least = (0..8).map(joined).fold(u128::MAX, u128::min);
        hash(BitBoard((least >> 64) as u64), BitBoard(least as u64))
    }

    /// The board as nine lines of text, with X for the first player and O for the second.
    pub fn diagram(&self) -> String {
        let mut text = String::new();
        for rank in (0..8).rev() {
            text.push(char::from(b'1' + rank));
            for square in (0..8).filter_map(|file| Square::new(file, rank)) {
                text.extend([' ', self.owner(square).map_or('.', Side::letter)]);
            }
            text.push('\n');
        }
        text + "  a b c d e f g h"
    }
}

/// Two rounds of a folded 128-bit product. The odd constants are digits of pi and e.
#[inline(always)]
fn hash(us: BitBoard, them: BitBoard) -> u64 {
    let fold = |value: u64, by: u64| value.wrapping_mul(by) ^ high_product(value, by);
    let mixed = fold(us.0, 0x243f_6a88_85a3_08d3) ^ fold(them.0, 0xb7e1_5162_8aed_2a6b).rotate_left(32);
    fold(mixed, 0xa409_3822_299f_31d1)
}

/// The upper 64 bits of a product.
#[inline(always)]
fn high_product(a: u64, b: u64) -> u64 {
    if !cfg!(target_family = "wasm") {
        return ((u128::from(a) * u128::from(b)) >> 64) as u64;
    }
    // wasm has no wide multiplication, and the compiler's stand-in is a call that goes through memory.
    let [a0, a1] = [a & 0xffff_ffff, a >> 32];
    let [b0, b1] = [b & 0xffff_ffff, b >> 32];
    let middle = a1 * b0 + ((a0 * b0) >> 32);
    a1 * b1 + (middle >> 32) + ((a0 * b1 + (middle & 0xffff_ffff)) >> 32)
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
