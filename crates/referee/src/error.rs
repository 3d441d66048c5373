//! Why a player cannot be used, or cannot go on.

use std::fmt::{self, Display};

use loa_rules::Ending;
use loa_wording::excerpt;

/// A player that is written wrongly, or that cannot be loaded or started.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("player `{player}`: {cause}")]
pub struct PlayerError {
    /// The player's name or text.
    pub player: String,
    /// What is wrong, and what to do about it.
    pub cause: String,
    /// Whether a key or its value is at fault, and not a file or a program.
    pub is_usage: bool,
}

impl PlayerError {
    /// An error about the player with this name or text.
    pub fn new(player: &str, cause: impl Display) -> Self {
        Self { player: excerpt(player), cause: cause.to_string(), is_usage: false }
    }
}

/// What a player did to lose a game off the board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The kind of fault, as a games file records it.
    pub ending: Ending,
    /// What happened, in words.
    pub detail: String,
}

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.detail)
    }
}

/// Why a player gave no move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TurnError {
    /// It loses this game, and may play the next.
    Fault(Fault),
    /// The work was asked to stop.
    Interrupted,
    /// It can play no more games.
    Unusable(PlayerError),
}

impl TurnError {
    pub(crate) fn fault(ending: Ending, detail: impl Display) -> Self {
        Self::Fault(Fault { ending, detail: detail.to_string() })
    }
}
