//! What can go wrong in the arena.

use crate::ratings::MAX_PLAYERS;

/// The most players that a message lists.
const NAMES_SHOWN: usize = 20;

/// Why a match, a rating or a tuning run failed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The anchor is not among the players.
    #[error("the anchor `{anchor}` is not one of the players: {players}")]
    UnknownAnchor {
        /// The name that was asked for.
        anchor: String,
        /// The names that there are.
        players: String,
    },
    /// There are more players than can be rated together.
    #[error("there are {0} players, but at most {MAX_PLAYERS} can be rated together")]
    TooManyPlayers(usize),
}

impl Error {
    pub(crate) fn unknown_anchor<'a>(anchor: &str, players: impl IntoIterator<Item = &'a str>) -> Self {
        let players: Vec<_> = players.into_iter().take(NAMES_SHOWN).map(|name| format!("`{name}`")).collect();
        Self::UnknownAnchor { anchor: anchor.to_owned(), players: players.join(", ") }
    }
}
