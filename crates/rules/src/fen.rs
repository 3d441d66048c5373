//! Positions as text: PlayStrategy's FEN, where `L` and `w` mean the first player.

use std::fmt;
use std::str::FromStr;

use arrayvec::ArrayString;
use loa_wording::excerpt;
use serde::{Deserialize, Serialize};

use crate::{BitBoard, Position, Side, Square};

/// Text that is not a usable position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{text}` is not a valid position: {cause}")]
pub struct FenError {
    text: String,
    cause: Cause,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
enum Cause {
    #[error("a FEN has 8 ranks parted by /, as in {example}", example = Position::STANDARD)]
    Ranks,
    #[error("a start is standard, scrambled or a FEN such as {example}", example = Position::STANDARD)]
    UnknownStart,
    #[error("rank {0} does not have 8 squares")]
    RankLength(u8),
    #[error("`{0}` is not L (first player), l (second player) or a count of empty squares")]
    Character(char),
    #[error("the board must be followed by w (first player to move) or b (second)")]
    Side,
    #[error("only `- - HALFMOVES MOVE` may follow the side to move")]
    Tail,
    #[error("the {0} player has {1} pieces, and a side has from 1 to 12")]
    Pieces(Side, u32),
    #[error("a side is already connected, so no game can start there")]
    Finished,
}

impl Cause {
    fn of(self, text: &str) -> FenError {
        FenError { text: excerpt(text), cause: self }
    }
}

fn read_pieces(board: &str) -> Result<[BitBoard; 2], Cause> {
    if board.split('/').count() != 8 {
        return Err(Cause::Ranks);
    }
    let mut pieces = [BitBoard::EMPTY; 2];
    for (rank, text) in (0..8).rev().zip(board.split('/')) {
        let mut file = 0;
        for character in text.chars() {
            let square = Square::new(file, rank).ok_or(Cause::RankLength(rank + 1))?;
            match character {
                '1'..='8' => file += character as u8 - b'1',
                'L' => pieces[0] |= square.bit(),
                'l' => pieces[1] |= square.bit(),
                _ => return Err(Cause::Character(character)),
            }
            file += 1;
        }
        if file != 8 {
            return Err(Cause::RankLength(rank + 1));
        }
    }
    Ok(pieces)
}

fn read_position(text: &str) -> Result<Position, Cause> {
    let mut fields = text.split_whitespace();
    let pieces = read_pieces(fields.next().unwrap_or_default())?;
    let side = match fields.next() {
        Some("w" | "W") => Side::First,
        Some("b" | "B") => Side::Second,
        _ => return Err(Cause::Side),
    };
    if !fields.by_ref().take(4).all(|field| field == "-" || field.parse::<u32>().is_ok()) || fields.next().is_some() {
        return Err(Cause::Tail);
    }
    Position::new(pieces[side.index()], pieces[(!side).index()], side).ok_or_else(|| {
        let first_fits = (1..=Position::MAX_PIECES).contains(&pieces[0].len());
        let side = if first_fits { Side::Second } else { Side::First };
        Cause::Pieces(side, pieces[side.index()].len())
    })
}

impl FromStr for Position {
    type Err = FenError;

    fn from_str(text: &str) -> Result<Self, FenError> {
        read_position(text).map_err(|cause| cause.of(text))
    }
}

impl fmt::Display for Position {
    /// Tables of positions hold a FEN in every row, so the board goes out in one write.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut board = ArrayString::<{ 8 * 9 }>::new();
        for rank in (0..8).rev() {
            let mut file = 0;
            for square in self.occupied() & BitBoard(0xff << (8 * rank)) {
                push_gap(&mut board, square.file() - file);
                board.push(if self.pieces(Side::First).has(square) { 'L' } else { 'l' });
                file = square.file() + 1;
            }
            push_gap(&mut board, 8 - file);
            board.push(if rank == 0 { ' ' } else { '/' });
        }
        f.write_str(&board)?;
        f.write_str(["w - - 0 1", "b - - 0 1"][self.side().index()])
    }
}

fn push_gap<const N: usize>(board: &mut ArrayString<N>, squares: u8) {
    if squares > 0 {
        board.push(char::from(b'0' + squares));
    }
}

/// A position that a game can start from. It is written `standard`, `scrambled` or as a FEN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Start(Position);

impl Start {
    /// The usual start.
    pub const STANDARD: Self = Self(Position::STANDARD);
    /// The start of Scrambled Eggs.
    pub const SCRAMBLED: Self = Self(Position::SCRAMBLED);
    const NAMED: [(&str, Self); 2] = [("standard", Self::STANDARD), ("scrambled", Self::SCRAMBLED)];

    /// The position, whose `Display` is always a FEN.
    #[inline]
    pub const fn position(self) -> Position {
        self.0
    }
}

impl Default for Start {
    fn default() -> Self {
        Self::STANDARD
    }
}

impl TryFrom<Position> for Start {
    type Error = FenError;

    fn try_from(position: Position) -> Result<Self, FenError> {
        if position.is_finished() { Err(Cause::Finished.of(&position.to_string())) } else { Ok(Self(position)) }
    }
}

impl FromStr for Start {
    type Err = FenError;

    fn from_str(text: &str) -> Result<Self, FenError> {
        match Self::NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim())) {
            Some(&(_, start)) => Ok(start),
            None if text.contains('/') => text.parse::<Position>()?.try_into(),
            None => Err(Cause::UnknownStart.of(text)),
        }
    }
}

impl fmt::Display for Start {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match Self::NAMED.iter().find(|(_, start)| start == self) {
            Some((name, _)) => f.write_str(name),
            None => self.0.fmt(f),
        }
    }
}

crate::stored_as_text!(Start);
