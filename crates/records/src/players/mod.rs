//! Telling apart players who share a name.

mod identity;
mod roster;

pub(crate) use identity::Identities;
pub use roster::{Labels, Roster};
