//! What one thread learns as it searches a game: which moves cut off, what they gain, and where the evaluator errs.

use bytemuck::Zeroable;
use loa_rules::{BitBoard, Move, Position};

/// No history value grows beyond this.
pub const MAX_HISTORY: i32 = 8192;
/// Gains and errors are kept in sixteenths of a point.
const FINE_BITS: u32 = 4;
const FINE: i32 = 1 << FINE_BITS;
const ERROR_BITS: u32 = 12;

#[derive(Zeroable)]
struct SideHistory {
    by_move: [i16; Move::COUNT],
    /// By the squares on which the last move and this one land.
    by_reply: [[i16; 64]; 64],
    /// What the static score tends to gain by leaving a square, and by landing on one without and with a capture.
    leaving: [i32; 64],
    landing: [[i32; 64]; 2],
    /// By how much searches have beaten the static score, by a hash of the mover's pieces and of the opponent's.
    errors: [[i16; 1 << ERROR_BITS]; 2],
}

#[derive(Zeroable)]
pub struct History([SideHistory; 2]);

impl History {
    #[inline(always)]
    fn of(&self, position: &Position) -> &SideHistory {
        &self.0[position.side().index()]
    }

    /// How often `mv` has cut off, from -2 to 2 times [`MAX_HISTORY`].
    #[inline(always)]
    pub fn success(&self, position: &Position, previous: Move, mv: Move) -> i32 {
        let side = self.of(position);
        i32::from(side.by_move[mv.index()]) + i32::from(side.by_reply[previous.to().index()][mv.to().index()])
    }

    #[inline(always)]
    pub fn reward(&mut self, position: &Position, previous: Move, mv: Move, bonus: i32) {
        let side = &mut self.0[position.side().index()];
        let bonus = bonus.clamp(-MAX_HISTORY / 4, MAX_HISTORY / 4);
        for value in [&mut side.by_move[mv.index()], &mut side.by_reply[previous.to().index()][mv.to().index()]] {
            // The nearer a value is to its limit, the less it moves that way.
            *value += (bonus - i32::from(*value) * bonus.abs() / MAX_HISTORY) as i16;
        }
    }

    /// How much `mv` is expected to raise the mover's static score.
    #[inline(always)]
    pub fn gain(&self, position: &Position, mv: Move) -> i32 {
        let side = self.of(position);
        (side.leaving[mv.from().index()] + side.landing[usize::from(position.them().has(mv.to()))][mv.to().index()])
            >> FINE_BITS
    }

    /// Moves the expectation `rate` 256ths of the way, for each of its two parts, to a gain that was seen.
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

    /// How far searches have ended above the static score in positions that share one side's pieces.
    #[inline(always)]
    pub fn error(&self, position: &Position) -> i32 {
        let errors = &self.of(position).errors;
        (i32::from(errors[0][error_slot(position.us())]) + i32::from(errors[1][error_slot(position.them())]))
            >> FINE_BITS
    }

    #[inline(always)]
    pub fn learn_error(&mut self, position: &Position, error: i32, depth: i32) {
        const LARGEST: i32 = 400;
        let (error, sixteenths) = (error.clamp(-LARGEST, LARGEST) * FINE, (depth + 1).min(8));
        for (errors, pieces) in self.0[position.side().index()].errors.iter_mut().zip([position.us(), position.them()])
        {
            let value = &mut errors[error_slot(pieces)];
            *value += ((error - i32::from(*value)) * sixteenths / 16) as i16;
        }
    }
}

#[inline(always)]
fn error_slot(pieces: BitBoard) -> usize {
    ((pieces.0 ^ pieces.0 >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - ERROR_BITS)) as usize
}
