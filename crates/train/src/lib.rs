//! Fits evaluators to games, and a user's own features to outcomes.
//!
//! ```no_run
//! use loa_train::{Source, TrainSettings, train};
//!
//! let games = Source { paths: vec!["games".into()], weight: 1.0 };
//! let settings = TrainSettings { samples: Some(20_000_000), ..TrainSettings::default() };
//! let trained = train(&[games], &settings, "net.safetensors".as_ref(), &loa_jobs::Context::silent(2))?;
//! println!("{}", trained.report);
//! # Ok::<(), loa_train::TrainError>(())
//! ```

mod error;
mod identity;
mod job;
mod linear;
mod net;
mod report;
mod samples;
mod settings;
#[cfg(test)]
mod tests;
mod training;

pub use error::TrainError;
pub use job::unfinished_path;
pub use linear::{FittedWeight, TableFit, fit_table};
pub use net::{Imported, check_device, import_net, sparse_sum};
pub use report::{Metrics, Report, Trained};
pub use samples::{Sample, Samples};
pub use settings::{DeviceChoice, Filter, Frozen, LinearSettings, ModelKind, NetSettings, Source, TrainSettings};
pub use training::{read_samples, train};
