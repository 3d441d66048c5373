use loa_jobs::SinkError;
use loa_referee::PlayerError;
use loa_rules::RecordError;

/// Why games could not be judged.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The player cannot be used.
    #[error(transparent)]
    Player(#[from] PlayerError),
    /// Games could not be read or stored.
    #[error(transparent)]
    Storage(SinkError),
    /// A stored game breaks the rules.
    #[error("game {index}: {cause}")]
    Game {
        /// Its index among the games given.
        index: u64,
        /// What is wrong with it.
        cause: RecordError,
    },
    /// The scale of a player's scores cannot be learned from these games.
    #[error(
        "the scores of `{player}` are on a scale of its own, and {cause}\n\
         hint: give --scale, the factor that turns them into 400 times the log-odds of winning"
    )]
    UnknownScale {
        /// The player's name.
        player: String,
        /// Why the games do not tell it.
        cause: &'static str,
    },
}
