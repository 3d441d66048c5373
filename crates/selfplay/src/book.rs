//! Self-play from a user's own openings.

use std::fmt;
use std::sync::Arc;

use loa_referee::{Openings, Reserve};
use loa_rules::Game;
use serde_json::Value;

use crate::PlyRange;

/// The fewest random plies that are added when an opening is played again.
const LEAST_RANDOM_PLIES: u8 = 2;
/// Each further random ply multiplies the number of different games by about this.
const BRANCHING: u64 = 20;

/// Openings that games start from in turn, going back to the first when they run out.
#[derive(Clone)]
pub struct OpeningRotation {
    openings: Arc<Openings>,
    count: u64,
}

impl OpeningRotation {
    /// It is `None` for generated openings, which are kept for matches.
    pub fn new(openings: Openings) -> Option<Self> {
        Some(Self { count: openings.count()?, openings: Arc::new(openings) })
    }

    /// How many different openings it has.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// How many of the openings of the first `games` games end in a position that is kept for matches.
    pub fn reserved(&self, reserve: &Reserve, games: u64) -> u64 {
        (0..self.count.min(games)).filter(|&index| reserve.holds(self.opening(index).position())).count() as u64
    }

    pub(crate) fn opening(&self, game: u64) -> Game {
        self.openings.get(game % self.count).expect("a book has every opening below its count")
    }

    /// The random plies after the opening of a game. There are none on the first pass through the book, and on later
    /// ones just enough that games seldom repeat.
    pub(crate) fn usual_random_plies(&self, game: u64) -> PlyRange {
        let pass = game / self.count;
        let plies = pass.checked_ilog(BRANCHING).map_or(0, |more| LEAST_RANDOM_PLIES + more as u8);
        PlyRange { min: plies, max: plies }
    }

    pub(crate) fn identity(&self) -> Value {
        self.openings.identity()
    }
}

impl PartialEq for OpeningRotation {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl fmt::Debug for OpeningRotation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Book").field("count", &self.count).finish_non_exhaustive()
    }
}
