//! The start of an SGF game: its variant, and the pieces that it places.

use loa_rules::{BitBoard, Move, Position, Side, Square, Start};

use crate::fields::{recoloured, scrambled_eggs, variant};
use crate::text::quoted;

#[derive(Default)]
pub(super) struct Setup {
    variant: Option<Start>,
    is_custom: bool,
    /// Whether loa wrote the game, in which case Scrambled Eggs has PlayStrategy's colouring.
    pub is_ours: bool,
    first: BitBoard,
    second: BitBoard,
    emptied: BitBoard,
    mover: Option<Side>,
}

impl Setup {
    /// Reads `SU`, `AB`, `AW`, `AE` or `PL`.
    pub fn read(&mut self, name: &[u8], value: &str) -> Result<(), String> {
        match name {
            b"SU" => {
                // Boardspace follows the name with a random key and a revision.
                let words = value.split_whitespace().enumerate();
                let name = words.take_while(|(index, word)| *index == 0 || word.parse::<i64>().is_err());
                let name = name.map(|(_, word)| word).collect::<Vec<_>>().join(" ");
                self.variant = variant(&name)?;
                self.is_custom = self.variant.is_none() && !name.is_empty();
            }
            b"AB" => self.first |= squares(value)?,
            b"AW" => self.second |= squares(value)?,
            b"AE" => self.emptied |= squares(value)?,
            _ => self.mover = Some(if value.starts_with(['W', 'w']) { Side::Second } else { Side::First }),
        }
        Ok(())
    }

    /// Either side may begin a game that places its own pieces.
    pub fn note_first_mover(&mut self, side: Side) {
        if self.is_custom || !self.touched().is_empty() {
            self.mover.get_or_insert(side);
        }
    }

    fn touched(&self) -> BitBoard {
        self.first | self.second | self.emptied
    }

    pub fn start(&self, default: Start, first_move: Option<Move>) -> Result<Start, String> {
        let base = match (self.variant, first_move) {
            (Some(Start::SCRAMBLED), Some(mv)) if self.mover != Some(Side::Second) => scrambled_eggs(mv),
            (Some(Start::SCRAMBLED), _) if !self.is_ours => recoloured(Start::SCRAMBLED),
            (variant, _) => variant.unwrap_or(default),
        };
        let base = base.position();
        // A file that places both sides and empties nothing lists every piece.
        let is_whole = self.is_custom || (!self.first.is_empty() && !self.second.is_empty() && self.emptied.is_empty());
        let kept = if is_whole { BitBoard::EMPTY } else { !self.touched() };
        let pieces = [base.pieces(Side::First) & kept | self.first, base.pieces(Side::Second) & kept | self.second];
        let mover = self.mover.unwrap_or(base.side());
        let position = Position::new(pieces[mover.index()], pieces[(!mover).index()], mover);
        let position = position.ok_or("its setup must give each side from 1 to 12 pieces, on different squares")?;
        Start::try_from(position).map_err(|error| error.to_string())
    }
}

/// A square, or the rectangle between two.
fn squares(value: &str) -> Result<BitBoard, String> {
    let square = |text: &str| match *text.trim().as_bytes() {
        [file, rank] => Square::new(file.to_ascii_lowercase().wrapping_sub(b'a'), rank.wrapping_sub(b'1')),
        _ => None,
    };
    let (a, b) = value.split_once(':').unwrap_or((value, value));
    let (a, b) = square(a)
        .zip(square(b))
        .ok_or_else(|| format!("{} is not a square of the 8 by 8 board", quoted(value.as_bytes())))?;
    let between = |a: u8, b: u8| a.min(b)..=a.max(b);
    Ok(between(a.rank(), b.rank())
        .flat_map(|rank| between(a.file(), b.file()).filter_map(move |file| Square::new(file, rank)))
        .collect())
}
