//! Analysis and relabelling.

mod analysis;
mod fixtures;
mod relabelling;
