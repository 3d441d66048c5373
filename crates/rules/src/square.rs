use std::fmt;

use crate::BitBoard;

/// One of the 64 squares. a1 is 0, b1 is 1 and h8 is 63.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

impl Square {
    /// The square on a file and a rank that both count from 0, if it is on the board.
    pub const fn new(file: u8, rank: u8) -> Option<Self> {
        if file < 8 && rank < 8 { Some(Self(rank * 8 + file)) } else { None }
    }

    /// The square numbered by the low six bits of `index`.
    #[inline(always)]
    pub const fn from_index(index: usize) -> Self {
        Self(index as u8 & 63)
    }

    /// From 0 to 63.
    #[inline(always)]
    pub const fn index(self) -> usize {
        // The mask lets the compiler drop the bounds check on a table of 64.
        self.0 as usize & 63
    }

    /// 0 for file a, to 7 for file h.
    #[inline(always)]
    pub const fn file(self) -> u8 {
        self.0 % 8
    }

    /// 0 for rank 1, to 7 for rank 8.
    #[inline(always)]
    pub const fn rank(self) -> u8 {
        self.0 / 8
    }

    /// The set of this square alone.
    #[inline(always)]
    pub const fn bit(self) -> BitBoard {
        BitBoard(1 << self.index())
    }

    /// How many king moves away `other` is.
    #[inline(always)]
    pub fn distance(self, other: Self) -> u8 {
        self.file().abs_diff(other.file()).max(self.rank().abs_diff(other.rank()))
    }

    pub(crate) const fn text(self) -> [u8; 2] {
        [b'a' + self.file(), b'1' + self.rank()]
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [file, rank] = self.text().map(char::from);
        write!(f, "{file}{rank}")
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
