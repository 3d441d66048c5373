use crate::{BitBoard, Move, Square};

/// One of the eight ways to turn or mirror the board, none of which changes the rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Symmetry(u8);

impl Symmetry {
    /// All eight, starting with the one that changes nothing.
    pub const ALL: [Self; 8] = [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];

    /// The symmetry numbered by the low three bits of `index`.
    #[inline(always)]
    pub const fn from_index(index: usize) -> Self {
        Self(index as u8 & 7)
    }

    /// Where `squares` go.
    #[inline(always)]
    pub fn of_squares(self, squares: BitBoard) -> BitBoard {
        // Symmetries are drawn at random in training, where a branch would be mispredicted half the time.
        let pick = |bit: u8, changed, same| std::hint::select_unpredictable(self.0 & bit != 0, changed, same);
        let bits = pick(4, transpose(squares.0), squares.0);
        let bits = pick(2, mirror_files(bits), bits);
        BitBoard(pick(1, bits.swap_bytes(), bits))
    }

    /// Where `square` goes.
    pub fn of_square(self, square: Square) -> Square {
        Square::from_index(self.of_squares(square.bit()).0.trailing_zeros() as usize)
    }

    /// The same move on the transformed board.
    pub fn of_move(self, mv: Move) -> Move {
        if mv.is_pass() { mv } else { Move::new(self.of_square(mv.from()), self.of_square(mv.to())) }
    }

    #[inline(always)]
    pub(crate) fn images(squares: BitBoard) -> [BitBoard; 8] {
        let (a, c) = (squares.0, transpose(squares.0));
        let (b, d) = (mirror_files(a), mirror_files(c));
        [a, a.swap_bytes(), b, b.swap_bytes(), c, c.swap_bytes(), d, d.swap_bytes()].map(BitBoard)
    }
}

#[inline(always)]
fn mirror_files(bits: u64) -> u64 {
    bits.reverse_bits().swap_bytes()
}

/// Swaps files with ranks, by exchanging blocks of 1, 2 and 4 squares across the long diagonal.
#[inline(always)]
fn transpose(bits: u64) -> u64 {
    let exchange = |bits: u64, mask: u64, distance: u32| {
        let differing = (bits ^ bits >> distance) & mask;
        bits ^ differing ^ differing << distance
    };
    let bits = exchange(bits, 0x00aa_00aa_00aa_00aa, 7);
    let bits = exchange(bits, 0x0000_cccc_0000_cccc, 14);
    exchange(bits, 0x0000_0000_f0f0_f0f0, 28)
}
