use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use crate::Square;

/// A set of squares, with a1 as bit 0. It iterates from a1 to h8.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BitBoard(pub u64);

impl BitBoard {
    /// No square.
    pub const EMPTY: Self = Self(0);
    /// Every square.
    pub const FULL: Self = Self(!0);
    /// The left edge.
    pub const FILE_A: Self = Self(0x0101_0101_0101_0101);
    /// The right edge.
    pub const FILE_H: Self = Self(0x8080_8080_8080_8080);
    /// The 28 squares of all four edges.
    pub const EDGE: Self = Self(0xff81_8181_8181_81ff);

    /// Whether it holds no square.
    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// How many squares it holds.
    #[inline(always)]
    pub const fn len(self) -> u32 {
        self.0.count_ones()
    }

    /// Whether it holds `square`.
    #[inline(always)]
    pub const fn has(self, square: Square) -> bool {
        self.0 >> square.index() & 1 != 0
    }

    /// Every square moved one file towards h.
    #[inline(always)]
    pub const fn east(self) -> Self {
        Self(self.0 << 1 & !Self::FILE_A.0)
    }

    /// Every square moved one file towards a.
    #[inline(always)]
    pub const fn west(self) -> Self {
        Self(self.0 >> 1 & !Self::FILE_H.0)
    }

    /// Every square moved one rank towards 8.
    #[inline(always)]
    pub const fn north(self) -> Self {
        Self(self.0 << 8)
    }

    /// Every square moved one rank towards 1.
    #[inline(always)]
    pub const fn south(self) -> Self {
        Self(self.0 >> 8)
    }

    /// The squares that touch one of these, diagonals included.
    #[inline(always)]
    pub fn neighbours(self) -> Self {
        let beside = self.east() | self.west();
        beside | (beside | self).north() | (beside | self).south()
    }

    /// The group that holds the lowest square.
    #[inline(always)]
    pub fn first_group(self) -> Self {
        let mut group = Self(self.0.isolate_lowest_one());
        loop {
            // Two steps a round halve the branches, which cost more than the steps do.
            let grown = group | group.neighbours() & self;
            group = grown | grown.neighbours() & self;
            if group == grown {
                return group;
            }
        }
    }

    /// The sets of squares that touch each other.
    #[inline(always)]
    pub fn groups(self) -> impl Iterator<Item = Self> {
        Groups(self)
    }

    /// Groups minus holes, found without a loop by counting corners that point out and in.
    #[inline(always)]
    pub fn euler_number(self) -> i32 {
        let right = self.west();
        let above = self.south();
        let across = self.west().south();
        (self & !(right | above | across)).len() as i32 - (right & above & !across).len() as i32
    }

    /// Whether the squares form one group.
    #[inline(always)]
    pub fn is_connected(self) -> bool {
        self.euler_number() <= 1 && self.first_group() == self
    }
}

struct Groups(BitBoard);

impl Iterator for Groups {
    type Item = BitBoard;

    #[inline(always)]
    fn next(&mut self) -> Option<BitBoard> {
        if self.0.is_empty() {
            return None;
        }
        let group = self.0.first_group();
        self.0 ^= group;
        Some(group)
    }
}

/// The squares of a [`BitBoard`].
#[derive(Clone)]
pub struct Squares(u64);

impl Iterator for Squares {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        if self.0 == 0 {
            return None;
        }
        let square = Square::from_index(self.0.trailing_zeros() as usize);
        self.0 &= self.0 - 1;
        Some(square)
    }
}

impl IntoIterator for BitBoard {
    type Item = Square;
    type IntoIter = Squares;

    #[inline(always)]
    fn into_iter(self) -> Squares {
        Squares(self.0)
    }
}

impl FromIterator<Square> for BitBoard {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        squares.into_iter().fold(Self::EMPTY, |set, square| set | square.bit())
    }
}

impl Not for BitBoard {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

macro_rules! set_operators {
    ($($Op:ident $op:ident $Assign:ident $assign:ident;)*) => {$(
        impl $Op for BitBoard {
            type Output = Self;

            #[inline(always)]
            fn $op(self, other: Self) -> Self {
                Self(self.0.$op(other.0))
            }
        }

        impl $Assign for BitBoard {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                self.0.$assign(other.0);
            }
        }
    )*};
}

set_operators! {
    BitAnd bitand BitAndAssign bitand_assign;
    BitOr bitor BitOrAssign bitor_assign;
    BitXor bitxor BitXorAssign bitxor_assign;
}
