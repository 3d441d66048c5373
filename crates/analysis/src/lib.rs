//! Having any player judge stored games, on many threads: [`analyze`] finds their mistakes, and [`relabel`] gives them
//! new scores. [`find_puzzles`] needs no player, and [`analyze_position`] looks at one position. What they do to a single
//! game is in [`loa_engine`], where apps can call it too.

mod analyze;
mod error;
mod page;
mod pgn;
mod position;
mod puzzles;
mod relabel;
mod report;
mod scale;
mod source;

pub use analyze::{AnalysisSettings, analyze};
pub use error::Error;
pub use position::{Horizon, PositionAnalysis, PositionQuestion, analyze_position};
pub use puzzles::{PuzzleSearch, PuzzleSettings, find_puzzles};
pub use relabel::{Positions, RelabelSettings, label_positions, relabel, relabel_identity};
pub use report::{Analysis, ErrorCounts, GameAnalysis};
pub use source::GameSource;
