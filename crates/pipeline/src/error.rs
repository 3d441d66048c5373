use std::path::PathBuf;

/// Why a run could not go on. Everything that it finished is still in its folder.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The settings contradict each other.
    #[error("{0}")]
    Usage(String),
    /// The folder holds something other than this run.
    #[error("cannot run in {}: {cause}", path.display())]
    Folder {
        /// The run's folder.
        path: PathBuf,
        /// What is in the way.
        cause: String,
    },
    /// A dataset holds more games than were asked for.
    #[error("{} already holds {games} games, and --games can only grow; raise it, or use another --out", path.display())]
    Shrunk {
        /// The dataset's folder.
        path: PathBuf,
        /// How many it holds.
        games: u64,
    },
    /// Slurm refused, or a task failed too often.
    #[error("{0}")]
    Slurm(String),
    /// A file could not be read or written.
    #[error(transparent)]
    File(#[from] loa_jobs::FileError),
    /// A generation's weights could not be read.
    #[error(transparent)]
    Weights(#[from] loa_eval::LoadError),
    /// A player could not be set up.
    #[error(transparent)]
    Player(#[from] loa_referee::PlayerError),
    /// Games could not be read or written.
    #[error(transparent)]
    Records(#[from] loa_records::Error),
    /// Self-play failed.
    #[error(transparent)]
    Selfplay(#[from] loa_selfplay::Error),
    /// Training failed.
    #[error(transparent)]
    Train(#[from] loa_train::TrainError),
    /// A saved game cannot be rated with the others.
    #[error("{}: {cause}", path.display())]
    Unratable {
        /// The game's file.
        path: PathBuf,
        /// What is wrong with it.
        cause: loa_arena::Error,
    },
    /// A match failed.
    #[error(transparent)]
    Arena(#[from] loa_arena::Error),
}
