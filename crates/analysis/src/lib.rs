//! Having any player judge stored games, on many threads: [`analyze`] finds their mistakes, and [`relabel`] gives them
//! new scores. The analysis of a single game is in [`loa_engine::analysis`], where apps can call it too.

mod analyze;
mod error;
mod relabel;
mod report;
mod scale;
mod source;

pub use analyze::{AnalysisSettings, analyze};
pub use error::Error;
pub use relabel::{Positions, RelabelSettings, label_positions, relabel, relabel_identity};
pub use report::{Analysis, ErrorCounts, GameAnalysis};
pub use source::GameSource;
