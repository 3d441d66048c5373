//! A player that is asked about one position.

use loa_engine::{Limits, Searcher};

use crate::builtin::Builtin;
use crate::{Entrant, PlayerError};

/// The modern search with a player's weights, settings and limits. A level's random choices are left out.
pub struct Adviser(Builtin);

impl Adviser {
    /// Builds the player, if it has weights.
    pub fn new(entrant: &Entrant) -> Result<Self, PlayerError> {
        if entrant.weights().is_none() {
            let cause = "it cannot give several lines or proofs; use a player with weights, such as net";
            return Err(PlayerError::new(entrant.name(), cause));
        }
        Builtin::new(entrant.clone(), None).map(Self)
    }

    /// The player's own limits.
    pub fn limits(&self) -> Limits {
        self.0.own_limits(None)
    }

    /// Its search.
    pub fn searcher(&mut self) -> &mut Searcher {
        self.0.searcher().expect("a player with weights has a searcher")
    }
}
