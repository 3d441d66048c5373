use std::fmt;
use std::str::FromStr;

use arrayvec::ArrayVec;

use loa_wording::excerpt;

use crate::Square;

/// Room for twelve pieces in eight directions each.
pub type MoveList = ArrayVec<Move, 96>;

/// A piece's move from one square to another, or a pass. It is not tied to a position, so it may be illegal.
///
/// ```
/// use loa_rules::Move;
///
/// for text in ["b8d6", "B8-D6", "b8xd6", "b8:d6", "12-34", "12*34"] {
///     assert_eq!(text.parse::<Move>()?.to_string(), "b8d6");
/// }
/// assert_eq!("pass".parse::<Move>()?, Move::PASS);
/// # Ok::<(), loa_rules::MoveTextError>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move(u16);

impl Move {
    /// The move of a side that has no other, written `0000`.
    pub const PASS: Self = Self(0);
    /// One more than the largest [`index`](Self::index).
    pub const COUNT: usize = 64 * 64;

    /// The move between two different squares.
    #[inline(always)]
    pub const fn new(from: Square, to: Square) -> Self {
        Self((from.index() << 6 | to.index()) as u16)
    }

    /// The move numbered by the low twelve bits of `index`.
    #[inline(always)]
    pub const fn from_index(index: usize) -> Self {
        Self((index % Self::COUNT) as u16)
    }

    /// A number for tables of moves.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize % Self::COUNT
    }

    /// The square that the piece leaves.
    #[inline(always)]
    pub const fn from(self) -> Square {
        Square::from_index(self.0 as usize >> 6)
    }

    /// The square that the piece lands on.
    #[inline(always)]
    pub const fn to(self) -> Square {
        Square::from_index(self.0 as usize)
    }

    /// Whether this is [`Move::PASS`].
    #[inline(always)]
    pub const fn is_pass(self) -> bool {
        self.0 == 0
    }

    /// The four ASCII characters that `Display` writes.
    #[inline]
    pub const fn text(self) -> [u8; 4] {
        let ([a, b], [c, d]) = (self.from().text(), self.to().text());
        if self.is_pass() { *b"0000" } else { [a, b, c, d] }
    }

    /// As people write it: `b1-b3`, `c1xa3` or `pass`.
    pub fn notation(self, is_capture: bool) -> String {
        let [a, b, c, d] = self.text();
        let sign = if is_capture { b'x' } else { b'-' };
        if self.is_pass() { "pass".into() } else { [a, b, sign, c, d].map(char::from).iter().collect() }
    }

    /// Reads any spelling that `FromStr` does, without surrounding space and without building an error.
    #[inline(always)]
    pub fn from_text(text: &[u8]) -> Option<Self> {
        // Our own spelling, which datasets hold by the million, is checked as one word.
        if let Ok(word) = text.try_into() {
            let offsets = u32::from_le_bytes(word).wrapping_sub(u32::from_le_bytes(*b"a1a1"));
            let [from, to] =
                [offsets, offsets >> 16].map(|half| Square::from_index((half & 7 | half >> 5 & 56) as usize));
            if offsets & !0x0707_0707 == 0 && from != to {
                return Some(Self::new(from, to));
            }
        }
        Self::from_other_text(text)
    }

    fn from_other_text(text: &[u8]) -> Option<Self> {
        let (from, to) = match *text {
            [a, b, c, d] | [a, b, b'-' | b'x' | b'X' | b':' | b'*', c, d] => ([a, b], [c, d]),
            _ => return None,
        };
        let squares = by_letter(from).zip(by_letter(to)).or_else(|| by_digits(from).zip(by_digits(to)));
        match squares {
            Some((from, to)) => (from != to).then(|| Self::new(from, to)),
            None => (text == b"0000" || text.eq_ignore_ascii_case(b"pass")).then_some(Self::PASS),
        }
    }
}

#[inline]
fn by_letter([file, rank]: [u8; 2]) -> Option<Square> {
    Square::new(file.to_ascii_lowercase().wrapping_sub(b'a'), rank.wrapping_sub(b'1'))
}

/// The classic console's row, from the top, and then column.
#[inline]
fn by_digits([row, column]: [u8; 2]) -> Option<Square> {
    Square::new(column.wrapping_sub(b'1'), b'8'.wrapping_sub(row))
}

/// Text that is not a move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a move: write two different squares, as in b1b3, b1-b3 or c1xa3, or pass")]
pub struct MoveTextError(String);

impl FromStr for Move {
    type Err = MoveTextError;

    fn from_str(text: &str) -> Result<Self, MoveTextError> {
        Self::from_text(text.trim().as_bytes()).ok_or_else(|| MoveTextError(excerpt(text)))
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(str::from_utf8(&self.text()).map_err(|_| fmt::Error)?)
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
