//! What one thread learns during a game: the history heuristic, what moves gain, and the correction history.

use bytemuck::Zeroable;
use loa_rules::{BitBoard, Move, Position};

/// No history value grows beyond this.
pub const MAX_HISTORY: i32 = 8192;
/// Gains and corrections are kept in sixteenths of a point.
const FINE_BITS: u32 = 4;
const FINE: i32 = 1 << FINE_BITS;
const CORRECTION_BITS: u32 = 12;

#[derive(Zeroable)]
struct SideHistory {
    /// Indexed by the move.
    butterfly: [i16; Move::COUNT],
    /// Indexed by the squares on which the previous move and this one land.
    continuation: [[i16; 64]; 64],
    /// What the static evaluation tends to gain by leaving a square, and by landing on one without and with a capture.
    leaving: [i32; 64],
    landing: [[i32; 64]; 2],
    /// How far searches have ended above the static evaluation. One table is indexed by a hash of the mover's pieces,
    /// and the other by a hash of the opponent's.
    corrections: [[i16; 1 << CORRECTION_BITS]; 2],
}

#[derive(Zeroable)]
pub struct History([SideHistory; 2]);

impl History {
    #[inline(always)]
    fn of(&self, position: &Position) -> &SideHistory {
        &self.0[position.side().index()]
    }

    /// How often `mv` has caused a beta cutoff, on a scale from -2 to 2 times [`MAX_HISTORY`].
    #[inline(always)]
    pub fn score(&self, position: &Position, previous: Move, mv: Move) -> i32 {
        let side = self.of(position);
        i32::from(side.butterfly[mv.index()]) + i32::from(side.continuation[previous.to().index()][mv.to().index()])
    }

    #[inline(always)]
    pub fn update(&mut self, position: &Position, previous: Move, mv: Move, bonus: i32) {
        let side = &mut self.0[position.side().index()];
        let bonus = bonus.clamp(-MAX_HISTORY / 4, MAX_HISTORY / 4);
        for value in [&mut side.butterfly[mv.index()], &mut side.continuation[previous.to().index()][mv.to().index()]] {
            // History gravity: the nearer a value is to its limit, the less it moves that way.
            *value += (bonus - i32::from(*value) * bonus.abs() / MAX_HISTORY) as i16;
        }
    }

    /// How much `mv` is expected to raise the mover's static evaluation.
    #[inline(always)]
    pub fn gain(&self, position: &Position, mv: Move) -> i32 {
        let side = self.of(position);
        (side.leaving[mv.from().index()] + side.landing[usize::from(position.them().has(mv.to()))][mv.to().index()])
            >> FINE_BITS
    }

    /// Moves both parts of the expected gain `rate` 256ths of the way towards a gain that was seen.
    #[inline(always)]
    pub fn learn_gain(&mut self, position: &Position, mv: Move, gain: i32, rate: i32) {
        const LARGEST: i32 = 1000;
        let step = (gain.clamp(-LARGEST, LARGEST) - self.gain(position, mv)) * rate / (256 / FINE);
        let side = &mut self.0[position.side().index()];
        let landing = &mut side.landing[usize::from(position.them().has(mv.to()))][mv.to().index()];
        for part in [&mut side.leaving[mv.from().index()], landing] {
            *part += step;
        }
    }

    /// How far searches have ended above the static evaluation in positions that share one side's pieces.
    #[inline(always)]
    pub fn correction(&self, position: &Position) -> i32 {
        let corrections = &self.of(position).corrections;
        (i32::from(corrections[0][correction_slot(position.us())])
            + i32::from(corrections[1][correction_slot(position.them())]))
            >> FINE_BITS
    }

    #[inline(always)]
    pub fn update_correction(&mut self, position: &Position, error: i32, depth: i32) {
        const LARGEST: i32 = 400;
        let error = error.clamp(-LARGEST, LARGEST) * FINE;
        let sixteenths = (depth + 1).min(8);
        for (corrections, pieces) in
            self.0[position.side().index()].corrections.iter_mut().zip([position.us(), position.them()])
        {
            let value = &mut corrections[correction_slot(pieces)];
            *value += ((error - i32::from(*value)) * sixteenths / 16) as i16;
        }
    }
}

#[inline(always)]
fn correction_slot(pieces: BitBoard) -> usize {
    ((pieces.0 ^ pieces.0 >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - CORRECTION_BITS)) as usize
}
