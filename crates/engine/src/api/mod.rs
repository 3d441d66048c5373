//! What apps call, through wasm, Kotlin, Swift, Python or Rust. Positions and moves are text, and no input panics.
//!
//! ```
//! use loa_engine::api::{Engine, Game};
//!
//! let weights = br#"{"format": 1, "divisor": 1, "weights": {"distance_us": -4, "distance_them": 4}}"#;
//! let (mut engine, mut game) = (Engine::load(weights, None)?, Game::new("standard", "standard")?);
//! while game.result().is_none() {
//!     let result = engine.best_move(&game, "medium", 7, &Default::default())?;
//!     game.play(&result.best.to_string())?;
//! }
//! # Ok::<(), loa_engine::api::Error>(())
//! ```

mod advice;
mod export;
mod game;
mod puzzle;
mod ugi;
mod vectors;

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use loa_eval::{Weights, WeightsError};
use loa_rules::{FenError, IllegalMove, MoveTextError, Position, UnknownName};

pub use export::{EXPORT_FILES, LEVELS_FILE};
pub use game::{Game, Reason, Verdict, feature_names};
pub use puzzle::{PuzzleAttempt, PuzzleStep};
pub use ugi::{UgiAdapter, UgiOptionError, UgiStep};

use crate::{Level, Levels, LevelsError, SearchResult, SearchSettings, Searcher};

/// Why a call failed. It changed nothing.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The bytes are not usable weights.
    #[error("cannot load the weights: {0}")]
    Weights(#[from] WeightsError),
    /// The levels are not usable, or lack the one asked for.
    #[error(transparent)]
    Levels(#[from] LevelsError),
    /// A file of an export is missing or unusable.
    #[error("cannot load {}: {cause}", path.display())]
    Export {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// The text is not a position.
    #[error(transparent)]
    Position(#[from] FenError),
    /// The text is not a rule set.
    #[error(transparent)]
    Rules(#[from] UnknownName),
    /// The text is not a move.
    #[error(transparent)]
    MoveText(#[from] MoveTextError),
    /// The move breaks a rule.
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
    /// A move was asked for after the end.
    #[error("the game is over, so there is no move to find")]
    GameOver,
    /// A puzzle's moves are legal, but do not solve it.
    #[error("the puzzle's solution does not end with a winning move by the side that starts it")]
    Solution,
    /// The search was cancelled.
    #[error("the search was cancelled")]
    Cancelled,
}

/// Reads an export's `weights.safetensors` or `weights.json`. TOML is left out, to keep apps small.
pub fn read_weights(bytes: &[u8]) -> Result<Weights, WeightsError> {
    let cause = "it is neither a net nor JSON\nhint: apps load the weights.safetensors or weights.json that `loa export` writes";
    Weights::from_exported(bytes).unwrap_or_else(|| Err(WeightsError::Invalid(cause.into())))
}

/// Weights and the levels that play with them.
pub struct Engine {
    weights: Weights,
    levels: Levels,
    /// The searcher of the level that was last asked for. It is kept so that its memory can be used again.
    searcher: Option<(Level, Searcher)>,
}

impl Engine {
    /// An engine with these weights and levels.
    pub fn new(weights: Weights, levels: Levels) -> Self {
        Self { weights, levels, searcher: None }
    }

    /// Loads the contents of an export's files. Without a `levels.json` it has the standard levels.
    pub fn load(weights: &[u8], levels_json: Option<&str>) -> Result<Self, Error> {
        let levels = levels_json.map(Levels::from_json).transpose()?.unwrap_or_default();
        Ok(Self::new(read_weights(weights)?, levels))
    }

    /// Its weights.
    pub fn weights(&self) -> &Weights {
        &self.weights
    }

    /// Its levels.
    pub fn levels(&self) -> &Levels {
        &self.levels
    }

    /// The names of the levels that were calibrated with other weights or another search, and so have another strength
    /// than they claim.
    pub fn outdated_levels(&self) -> Vec<String> {
        crate::outdated_levels(&self.levels, &self.weights).iter().map(|level| level.name.clone()).collect()
    }

    /// The mover's score in a position, with no search: 400 times the natural log-odds of winning.
    pub fn evaluate(&self, fen: &str) -> Result<i32, Error> {
        Ok(self.weights.evaluate(&fen.parse::<Position>()?).0.into())
    }

    /// Finds a level's move, and does not play it. Unless the level has a move time, the same game and seed get the
    /// same move on every platform. Setting `cancel`, from another thread, ends the search with [`Error::Cancelled`].
    pub fn best_move(
        &mut self,
        game: &Game,
        level: &str,
        seed: u64,
        cancel: &AtomicBool,
    ) -> Result<SearchResult, Error> {
        let level = self.levels.get(level)?;
        game.unfinished()?;
        self.searcher.take_if(|(last, _)| last != level);
        let new_searcher = || (level.clone(), Searcher::new(level.weights(&self.weights), SearchSettings::default()));
        let (_, searcher) = self.searcher.get_or_insert_with(new_searcher);
        let weights = level.weights(&self.weights);
        let result = searcher.search_as_level(
            game.as_ref(),
            &weights,
            level.handicap(seed),
            &level.limits(),
            cancel,
            &mut |_| {},
        );
        unless_cancelled(result, cancel)
    }
}

fn unless_cancelled<T>(answer: T, cancel: &AtomicBool) -> Result<T, Error> {
    if cancel.load(Ordering::Relaxed) { Err(Error::Cancelled) } else { Ok(answer) }
}

/// A clone shares the weights, and can search while the original does.
impl Clone for Engine {
    fn clone(&self) -> Self {
        Self::new(self.weights.clone(), self.levels.clone())
    }
}
