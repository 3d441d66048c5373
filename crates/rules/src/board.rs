//! Move generation. Every piece moves at once, along all four axes in one vector.

use fearless_simd::{Simd, prelude::*, u64x4};

use crate::lines::{LINES, LineCounts, PerAxis, STEPS, line};
use crate::{BitBoard, Bridges, Move, MoveList, Position, Rules, Square};

const NOT_A: u64 = !BitBoard::FILE_A.0;
const NOT_H: u64 = !BitBoard::FILE_H.0;
/// The squares from which a step up, and a step down, does not wrap round the side of the board.
const MAY_STEP: [PerAxis; 2] = [PerAxis([NOT_H, !0, NOT_H, NOT_A]), PerAxis([NOT_A, !0, NOT_A, NOT_H])];

/// A [`Position`] with its line counts, which move generation needs and each move updates.
///
/// This is the form for inner loops. Call it from inside [`dispatch!`](crate::simd::dispatch).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Board {
    counts: LineCounts,
    position: Position,
}

impl Board {
    /// Counts the lines of `position`.
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, position: Position) -> Self {
        Self { counts: LineCounts::of(simd, position.occupied()), position }
    }

    /// The position.
    #[inline(always)]
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The board after `mv`, which must be legal or a pass.
    #[inline(always)]
    pub fn play_unchecked<S: Simd>(&self, simd: S, mv: Move) -> Self {
        let mut counts = self.counts;
        if !mv.is_pass() {
            let lands_on_empty = u64::from(!self.position.is_capture(mv)).wrapping_neg();
            counts.remove(LINES[mv.from().index()].load(simd), simd);
            counts.add(LINES[mv.to().index()].load(simd) & lands_on_empty, simd);
        }
        Self { counts, position: self.position.play_unchecked(mv) }
    }

    /// Where the mover's pieces can land.
    #[inline(always)]
    pub fn targets<S: Simd>(&self, simd: S) -> Targets {
        self.targets_of(simd, self.position.us(), BitBoard::FULL)
    }

    /// Which of `squares` these `pieces` of the mover's can land on.
    #[inline(always)]
    pub fn targets_of<S: Simd>(&self, simd: S, pieces: BitBoard, squares: BitBoard) -> Targets {
        let them = self.position.them().0;
        let landings = (squares & !self.position.us()).0;
        let (mut up, mut down) = (u64x4::splat(simd, pieces.0), u64x4::splat(simd, pieces.0));
        // No step may start on an enemy piece, which lets a move end on one but not cross it.
        let mut open_up = MAY_STEP[0].load(simd) & !them;
        let mut open_down = MAY_STEP[1].load(simd) & !them;
        let mut stride = u64x4::load_array(simd, STEPS);
        // A line has one count all along it, so its pieces can make their way in strides of 1, 2 and 4.
        for plane in &self.counts.0 {
            let strides = plane.load(simd);
            up = up & !strides | (up & strides & open_up) << stride;
            down = down & !strides | (down & strides & open_down) >> stride;
            open_up &= open_up >> stride;
            open_down &= open_down << stride;
            stride += stride;
        }
        Targets { sets: [PerAxis((up & landings).to_array()), PerAxis((down & landings).to_array())] }
    }

    /// Calls `visit` with each move of `targets`.
    #[inline(always)]
    pub fn for_each_move(&self, targets: &Targets, mut visit: impl FnMut(Move)) {
        let occupied = self.position.occupied();
        for (sets, sign) in targets.sets.iter().zip([1, -1]) {
            for (axis, &set) in sets.0.iter().enumerate() {
                for to in BitBoard(set) {
                    let travelled = (occupied & line(to, axis)).len() as isize * STEPS[axis] as isize * sign;
                    visit(Move::new(Square::from_index(to.index().wrapping_add_signed(-travelled)), to));
                }
            }
        }
    }

    /// The legal moves if the game goes on: a lone pass where there is no other.
    #[inline(always)]
    pub fn moves<S: Simd>(&self, simd: S) -> MoveList {
        let mut moves = MoveList::new();
        self.for_each_move(
            &self.targets(simd),
            #[inline(always)]
            |mv| moves.push(mv),
        );
        if moves.is_empty() {
            moves.push(Move::PASS);
        }
        moves
    }

    /// A move that wins at once, in a game that goes on. `bridges` are those of the mover's pieces.
    #[inline(always)]
    pub fn winning_move<S: Simd>(&self, simd: S, bridges: &Bridges, rules: Rules) -> Option<Move> {
        if bridges.for_lone.is_empty() {
            return None;
        }
        let mut targets = self.targets_of(simd, bridges.lone, bridges.for_lone);
        if !bridges.for_any.is_empty() {
            let others = self.targets_of(simd, self.position.us(), bridges.for_any);
            for (set, other) in targets.sets.iter_mut().zip(&others.sets) {
                set.0 = (set.load(simd) | other.load(simd)).to_array();
            }
        }
        if (targets.sets[0].load(simd) | targets.sets[1].load(simd)).simd_eq(0).all_true() {
            return None;
        }
        let mut winning = None;
        self.for_each_move(
            &targets,
            #[inline(always)]
            |mv| {
                if self.position.is_winning_move(mv, rules) {
                    winning = Some(mv);
                }
            },
        );
        winning
    }

    /// The same board with the other side to move.
    #[inline(always)]
    pub fn passed(&self) -> Self {
        Self { counts: self.counts, position: self.position.play_unchecked(Move::PASS) }
    }
}

/// The squares that one side can land on, kept apart by direction so that each is one move.
#[derive(Clone, Copy, Debug)]
pub struct Targets {
    sets: [PerAxis; 2],
}

impl Targets {
    /// How many moves land on `squares`.
    #[inline(always)]
    pub fn count<S: Simd>(&self, simd: S, squares: BitBoard) -> u32 {
        let [up, down] = &self.sets;
        ((up.load(simd) & squares.0).count_ones() + (down.load(simd) & squares.0).count_ones()).reduce_sum() as u32
    }
}
