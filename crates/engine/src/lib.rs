//! Choosing moves: the modern search, the classic player that ratings are anchored to, the analysis of a game, the
//! solver with its puzzles, and the UGI protocol.
//!
//! ```
//! use std::sync::atomic::AtomicBool;
//!
//! use loa_engine::{Limits, SearchSettings, Searcher};
//! use loa_eval::Linear;
//! use loa_rules::Game;
//!
//! let mut searcher = Searcher::new(Linear::classic_distance().into(), SearchSettings::default());
//! let game = Game::default();
//! let result = searcher.search(&game, &Limits::depth(4), &AtomicBool::new(false), &mut |_| {});
//! assert!(game.legal_moves().contains(&result.best));
//! ```

pub mod analysis;
pub mod api;
mod classic;
mod levels;
mod limits;
mod outdated;
mod result;
mod search;
mod signature;
mod solver;
pub mod ugi;

pub use classic::{Classic, ClassicCounts};
pub use levels::{Basis, Handicap, Level, LevelEvaluator, Levels, LevelsError};
pub use limits::{Clock, Limits};
pub use outdated::{level_signature, outdated_levels};
pub use result::SearchResult;
pub use search::{Param, ParamError, Params, SearchSettings, Searcher};
pub use signature::search_signature;
pub use solver::{Puzzle, Solution};
