//! The files that are built into the binary.

use loa_referee::Shipped;

/// The weights of the players `linear` and `net`.
pub const WEIGHTS: Shipped = Shipped { linear: &[], net: &[] };
