//! Training a net.
//!
//! [`model`] defines every net of the family as a burn module, which trains on any device. [`fused`] takes the same
//! step on the processor many times faster, and is tested against it.

#[cfg(feature = "gpu")]
mod adapter;
mod batch_tensors;
mod batches;
mod factors;
mod fused;
mod import;
#[cfg(feature = "gpu")]
mod launch;
mod learner;
mod model;
mod optimizer;
mod parameters;
mod plan;
mod quantise;
mod sparse_sum;
mod state;
#[cfg(test)]
mod tests;
mod trainer;
mod wiring;

pub use import::{Imported, import_net};
pub use learner::check_device;
pub use sparse_sum::sparse_sum;
pub(crate) use trainer::Trainer;
