//! `loa_engine::api` for Kotlin, Swift and Python. Every object may be used from any thread.

mod analysis;
mod engine;
mod game;
mod puzzle;
mod ugi;

use std::sync::{Mutex, MutexGuard, PoisonError};

use loa_engine::{LevelsError, api};

pub use analysis::{HintsProgress, Line, MoveAnalysis, ReviewProgress, Solution};
pub use engine::Engine;
pub use game::{Game, GameResult};
pub use puzzle::{PuzzleAttempt, PuzzleStep};
pub use ugi::{UgiAdapter, UgiError, UgiStep};

uniffi::setup_scaffolding!();

/// Why a call failed. It changed nothing, and its message says what to do.
#[derive(Debug, thiserror::Error, uniffi::Error)]
#[uniffi(flat_error)]
pub enum LoaError {
    /// The weights or the levels cannot be loaded.
    #[error(transparent)]
    InvalidExport(api::Error),
    /// The text is not a position, or not a rule set.
    #[error(transparent)]
    InvalidPosition(api::Error),
    /// The text is not a move, or the move breaks a rule.
    #[error(transparent)]
    IllegalMove(api::Error),
    /// The export has no level of that name.
    #[error(transparent)]
    UnknownLevel(api::Error),
    /// A move was asked for after the end.
    #[error(transparent)]
    GameOver(api::Error),
    /// A puzzle's solution does not win.
    #[error(transparent)]
    InvalidPuzzle(api::Error),
    /// `cancel` ended the search.
    #[error(transparent)]
    Cancelled(api::Error),
}

impl From<api::Error> for LoaError {
    fn from(error: api::Error) -> Self {
        use api::Error::*;
        match error {
            Levels(LevelsError::Unknown { .. }) => Self::UnknownLevel(error),
            Weights(_) | Levels(_) | Export { .. } => Self::InvalidExport(error),
            Position(_) | Rules(_) => Self::InvalidPosition(error),
            MoveText(_) | Illegal(_) => Self::IllegalMove(error),
            GameOver => Self::GameOver(error),
            Solution => Self::InvalidPuzzle(error),
            Cancelled => Self::Cancelled(error),
        }
    }
}

/// The names of the linear features, in the order that `Game.features` gives their values.
#[uniffi::export]
pub fn feature_names() -> Vec<String> {
    api::feature_names().map(String::from).into()
}

/// A panic reaches the app as an exception, and must not make every later call fail.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
