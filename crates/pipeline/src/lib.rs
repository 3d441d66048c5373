//! The training loop: generations of self-play, training and matches, their cluster jobs, and the report on them.

mod error;
mod folder;
mod generation;
mod ledger;
mod recipe;
mod report;
mod resume;
mod run;
mod slurm;
mod summary;
mod tables;
mod work;

pub use error::Error;
pub use recipe::Recipe;
pub use resume::{play_itself, play_match, recall, searched_positions};
pub use run::{Extent, run};
pub use slurm::{SlurmSettings, run_task};
pub use summary::Summary;
