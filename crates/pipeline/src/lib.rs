//! The training loop: generations of self-play, training and matches, their cluster jobs, and the report on them. The
//! rating list is here too, as it brings saved matches and runs together.

mod error;
mod folder;
mod generation;
mod ledger;
mod rating_list;
mod recipe;
mod report;
mod resume;
mod run;
mod slurm;
mod summary;
mod tables;
mod work;

pub use error::Error;
pub use rating_list::{ListFormat, RatingList, RatingSettings};
pub use recipe::Recipe;
pub use resume::{play_itself, play_match, recall, searched_positions};
pub use run::{Extent, run};
pub use slurm::{SlurmSettings, run_task};
pub use summary::RunSummary;
