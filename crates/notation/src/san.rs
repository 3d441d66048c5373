//! Standard algebraic notation (SAN), the chess style of moves that PlayStrategy writes: `Lc2`, `Ldb3`, `L4xe5`.

use loa_rules::{BitBoard, Move, Position, Square};
use loa_wording::listed;

use crate::text::quoted;

/// For each square, the other squares of its rank, its file and its diagonals.
const IN_LINE_WITH: [BitBoard; 64] = {
    let mut lines = [BitBoard::EMPTY; 64];
    let mut pair = 0usize;
    while pair < 64 * 64 {
        let (to, from) = (pair / 64, pair % 64);
        let files = (to % 8).abs_diff(from % 8);
        let ranks = (to / 8).abs_diff(from / 8);
        if to != from && (files == 0 || ranks == 0 || files == ranks) {
            lines[to].0 |= 1 << from;
        }
        pair += 1;
    }
    lines
};

/// A target square, and the squares that the piece may come from.
#[derive(Clone, Copy)]
pub(crate) struct San {
    origins: BitBoard,
    target: Square,
}

impl San {
    #[inline(always)]
    pub fn parse(word: &[u8]) -> Option<San> {
        let [b'L' | b'l', origin @ .., file, rank] = word else { return None };
        let file_index = |letter: &u8| letter.to_ascii_lowercase().wrapping_sub(b'a');
        let rank_index = |digit: &u8| digit.wrapping_sub(b'1');
        let target = Square::new(file_index(file), rank_index(rank))?;
        let origin = match origin {
            [origin @ .., b'x' | b'X' | b'-'] => origin,
            _ => origin,
        };
        let origins = match origin {
            [] => BitBoard::FULL,
            [rank @ b'1'..=b'8'] => BitBoard(0xff << (8 * rank_index(rank))),
            [file @ (b'a'..=b'h' | b'A'..=b'H')] => BitBoard(BitBoard::FILE_A.0 << file_index(file)),
            [file, rank] => Square::new(file_index(file), rank_index(rank))?.bit(),
            _ => return None,
        };
        Some(San { origins, target })
    }

    /// The legal move that it means, if there is exactly one.
    #[inline(always)]
    pub fn resolve(self, position: &Position) -> Option<Move> {
        let mut found = None;
        for from in self.candidates(position) {
            let mv = Move::new(from, self.target);
            if position.allows(mv) && found.replace(mv).is_some() {
                return None;
            }
        }
        found
    }

    #[inline(always)]
    fn candidates(self, position: &Position) -> BitBoard {
        position.us() & self.origins & IN_LINE_WITH[self.target.index()]
    }

    /// Why `word`, which is move `number` of its game, does not resolve.
    #[cold]
    pub fn fault(self, position: &Position, word: &[u8], number: usize) -> String {
        let moves = self.candidates(position).into_iter().map(|from| Move::new(from, self.target));
        let legal: Vec<Move> = moves.filter(|&mv| position.allows(mv)).collect();
        let cause = match legal.len() {
            0 => format!("is illegal: no such piece of the {} player can move to {}", position.side(), self.target),
            count => format!("is ambiguous: write one of {}", listed(legal, count)),
        };
        format!("move {number}: {} {cause}", quoted(word))
    }
}
