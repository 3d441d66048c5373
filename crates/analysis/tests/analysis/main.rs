//! Analysis and relabelling.

mod analysis;
mod relabelling;

use loa_fixtures::selfplay as fixtures;
