use loa_jobs::SinkError;
use loa_referee::PlayerError;

/// Why games could not be played.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The player cannot be used.
    #[error(transparent)]
    Player(#[from] PlayerError),
    /// Games could not be stored.
    #[error(transparent)]
    Storage(SinkError),
    /// Random moves from the start keep ending the game.
    #[error(
        "random openings of {plies} plies keep ending the game\n\
         hint: lower --opening-plies, raise --max-plies or use a --start further from the end"
    )]
    NoOpening {
        /// The lengths that were tried.
        plies: crate::PlyRange,
    },
}
