//! The one definition of what connecting is worth.

use crate::Rules;

/// Whose pieces a move has left in one group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Connected {
    /// Only those of the side that moved.
    Mover,
    /// Only its opponent's, which takes a capture.
    Opponent,
    /// Both sides'.
    Both,
}

impl Connected {
    /// It is `None` if neither side is connected, so that the game goes on.
    #[inline(always)]
    pub const fn of(mover: bool, opponent: bool) -> Option<Self> {
        match (mover, opponent) {
            (false, false) => None,
            (true, false) => Some(Self::Mover),
            (false, true) => Some(Self::Opponent),
            (true, true) => Some(Self::Both),
        }
    }

    /// 1, 0 or -1 as the side that moved has won, drawn or lost.
    #[inline(always)]
    pub const fn sign_for_mover(self, rules: Rules) -> i32 {
        match (self, rules) {
            (Self::Mover, _) | (Self::Both, Rules::Standard) => 1,
            (Self::Both, _) => 0,
            (Self::Opponent, _) => -1,
        }
    }
}
