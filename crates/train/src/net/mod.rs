//! Training the net.

mod batches;
mod cpu;
mod floats;
#[cfg(feature = "gpu")]
mod gpu;
mod model;
mod optimizer;
mod processor;
mod state;
#[cfg(test)]
mod tests;
mod trainer;

pub(crate) use trainer::Trainer;
pub use trainer::check_device;

pub(crate) const DEFAULT_WIDTH: usize = 64;
