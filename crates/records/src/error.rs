use std::io;
use std::path::{Path, PathBuf};

use loa_jobs::{Changed, FileError};
use loa_notation::table::HeaderError;

/// The result of reading or writing games or tables.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why games or a table could not be read or written.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The system refused.
    #[error(transparent)]
    Io(#[from] FileError),
    /// A file or folder is not what it should be.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file or folder.
        path: PathBuf,
        /// What is wrong, and what to do.
        cause: String,
    },
    /// A file was cut short or altered.
    #[error(
        "{} is damaged: {cause}\nhint: restore it from a copy, or keep the other games with `loa convert --skip-invalid`",
        path.display()
    )]
    Damaged {
        /// The file.
        path: PathBuf,
        /// How the damage shows.
        cause: String,
    },
    /// A CSV or Parquet file lacks a column that is needed.
    #[error("{}: {}", path.display(), HeaderError::Missing { column: column.clone(), found: found.clone() })]
    MissingColumn {
        /// The file.
        path: PathBuf,
        /// The column that is needed.
        column: String,
        /// The columns that it has.
        found: String,
    },
    /// A book of openings was given as games.
    #[error("{}: it is a book of openings, and holds no games\nhint: `loa arena --openings` plays from it", .0.display())]
    Book(PathBuf),
    /// One game is unreadable or breaks the rules.
    #[error("{place}: {cause}\nhint: `loa convert --skip-invalid` keeps the other games")]
    Game {
        /// The file and the game.
        place: String,
        /// What is wrong, and at which move.
        cause: String,
    },
    /// One row of a table is unusable.
    #[error("{place}: {cause}")]
    Row {
        /// The file and the line or row.
        place: String,
        /// What is wrong.
        cause: String,
    },
    /// The moves that were asked about lead to no position in which a move can be played.
    #[error("--moves: {0}")]
    Moves(String),
    /// A dataset cannot be resumed with other settings.
    #[error("cannot resume {}: {changed}", path.display())]
    Changed {
        /// The dataset's folder.
        path: PathBuf,
        /// The setting that differs.
        changed: Changed,
    },
    /// The shards of a job could not be put in order.
    #[error(transparent)]
    Merge(loa_jobs::SinkError),
    /// Every game was left out.
    #[error("no game is valid\n{}", .0.to_string().trim_end())]
    NothingValid(crate::LeftOut),
    /// The work was asked to stop before it was done.
    #[error("interrupted")]
    Stopped,
}

impl Error {
    pub(crate) fn io(path: &Path) -> impl Fn(io::Error) -> Error {
        move |cause| FileError::on("read", path)(cause).into()
    }

    pub(crate) fn header(path: &Path) -> impl Fn(HeaderError) -> Error {
        move |error| match error {
            HeaderError::Missing { column, found } => Error::MissingColumn { path: path.into(), column, found },
            _ => Error::file(path, error.to_string()),
        }
    }

    pub(crate) fn file(path: &Path, cause: impl Into<String>) -> Error {
        Error::File { path: path.into(), cause: cause.into() }
    }

    pub(crate) fn damaged(path: &Path, cause: impl Into<String>) -> Error {
        Error::Damaged { path: path.into(), cause: cause.into() }
    }

    pub(crate) fn no_games(path: &Path) -> Error {
        Error::file(path, "it holds no games: they are read from .parquet, .csv, .pgn, .sgf and .txt files")
    }

    pub(crate) fn check_version(path: &Path, version: u32) -> Result<()> {
        if (1..=crate::VERSION).contains(&version) {
            return Ok(());
        }
        Err(Error::file(
            path,
            format!("it has format version {version}, and this loa reads up to {}: upgrade loa", crate::VERSION),
        ))
    }

    /// Whether the file is a table of something other than games.
    pub(crate) fn lacks_moves(&self) -> bool {
        matches!(self, Error::MissingColumn { column, .. } if column == "moves")
    }

    /// The message without its hint, for a list of what was left out.
    pub fn summary(&self) -> String {
        let message = self.to_string();
        message.rsplit_once("\nhint: ").map_or(&*message, |(summary, _)| summary).into()
    }
}
