//! Judging one given move, with the reason when it is illegal.

use std::fmt;

use crate::lines::line;
use crate::{BitBoard, Move, Position, Side};

/// A move that cannot be played, and why.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub struct IllegalMove {
    mv: Move,
    reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Reason {
    GameOver,
    NeedlessPass,
    NoPiece(Side),
    NotALine,
    WrongLength { axis: u8, pieces: u8 },
    OwnPiece,
    Blocked,
}

impl IllegalMove {
    pub(crate) fn after_the_end(mv: Move) -> Self {
        Self { mv, reason: Reason::GameOver }
    }
}

#[inline(always)]
pub(crate) fn check(position: &Position, mv: Move) -> Result<(), IllegalMove> {
    let illegal = |reason| Err(IllegalMove { mv, reason });
    let (from, to) = (mv.from(), mv.to());
    if mv.is_pass() {
        return if must_pass(*position) { Ok(()) } else { illegal(Reason::NeedlessPass) };
    }
    if !position.us().has(from) {
        return illegal(Reason::NoPiece(position.side()));
    }
    let on_axis = |axis| usize::from(line(from, axis).has(to));
    let axis = (on_axis(1) + 2 * on_axis(2) + 3 * on_axis(3)) % 4;
    let line = line(from, axis);
    if !line.has(to) {
        return illegal(Reason::NotALine);
    }
    let pieces = (position.occupied() & line).len() as u8;
    if pieces != from.distance(to) {
        return illegal(Reason::WrongLength { axis: axis as u8, pieces });
    }
    if position.us().has(to) {
        return illegal(Reason::OwnPiece);
    }
    let between = BitBoard((from.bit().0 - 1) ^ (to.bit().0 - 1)) & line & !to.bit();
    if (between & position.them()).is_empty() { Ok(()) } else { illegal(Reason::Blocked) }
}

#[cold]
fn must_pass(position: Position) -> bool {
    position.legal_moves()[..] == [Move::PASS]
}

impl fmt::Display for IllegalMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (from, to) = (self.mv.from(), self.mv.to());
        write!(f, "{} is illegal: ", self.mv)?;
        match self.reason {
            Reason::GameOver => write!(f, "the game is over"),
            Reason::NeedlessPass => write!(f, "only a side with no move may pass"),
            Reason::NoPiece(side) => write!(f, "the {side} player is to move, and has no piece on {from}"),
            Reason::NotALine => write!(f, "{from} and {to} share no rank, file or diagonal"),
            Reason::OwnPiece => write!(f, "{to} holds one of the mover's own pieces"),
            Reason::Blocked => write!(f, "an enemy piece stands between {from} and {to}"),
            Reason::WrongLength { axis, pieces } => {
                let [file, rank] = from.text().map(char::from);
                match axis {
                    0 => write!(f, "rank {rank}")?,
                    1 => write!(f, "file {file}")?,
                    _ => write!(f, "that diagonal")?,
                }
                let plural = if pieces == 1 { "" } else { "s" };
                write!(f, " holds {pieces} piece{plural}, so {from} moves {pieces} square{plural}")
            }
        }
    }
}
