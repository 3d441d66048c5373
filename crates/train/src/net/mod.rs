//! Training the net.

mod cpu;
mod floats;
mod model;
mod optimizer;
mod processor;
mod state;
#[cfg(test)]
mod tests;
mod trainer;

pub(crate) use trainer::Trainer;

pub(crate) const DEFAULT_WIDTH: usize = 64;
