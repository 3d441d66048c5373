//! The training loop: generations of self-play, training and matches, and the report on them.

mod error;
mod folder;
mod generation;
mod ledger;
mod recipe;
mod report;
mod resume;
mod run;
mod summary;
mod tables;

pub use error::Error;
pub use recipe::Recipe;
pub use resume::searched_positions;
pub use run::run;
pub use summary::Summary;
