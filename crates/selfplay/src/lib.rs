//! Making games and judging them: self-play, new scores for old games, and analysis move by move.

mod analysis;
mod error;
mod generate;
mod ply_range;
mod relabel;
mod scale;
mod source;
mod summary;

pub use analysis::{Analysis, AnalysisSettings, GameAnalysis, HelpfulCapture, MoveAnalysis, Tally, analyze};
pub use error::Error;
pub use generate::{SelfplaySettings, generate, identity};
pub use ply_range::PlyRange;
pub use relabel::{RelabelSettings, relabel, relabel_identity};
pub use source::GameSource;
pub use summary::Summary;
