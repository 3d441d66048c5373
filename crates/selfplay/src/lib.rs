//! Self-play: a player plays itself from random or given openings, and the games are stored with its scores.

mod book;
mod error;
mod exploration;
mod generate;
mod ply_range;
mod summary;

pub use book::OpeningRotation;
pub use error::Error;
pub use exploration::Exploration;
pub use generate::{SelfplaySettings, generate, identity};
pub use ply_range::PlyRange;
pub use summary::SelfplaySummary;
