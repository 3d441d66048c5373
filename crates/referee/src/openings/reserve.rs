//! The positions that matches start from and self-play never visits.

use loa_rules::{BitBoard, Position, Start, Symmetry};

/// One position near the start in this many is reserved.
const RARITY: u64 = 128;
/// The most plies from the start that a reserved position can be counted on to be found at.
pub(super) const MAX_PLIES: usize = 8;

/// The positions kept for matches: those near the start whose canonical key is a multiple of 128.
///
/// Generated openings always end in one, and self-play drops any game that reaches one. So no training game from the
/// same start holds a match's opening, in any symmetry, whatever the seeds.
#[derive(Clone, Debug)]
pub struct Reserve {
    start: Position,
    start_key: u64,
}

impl Reserve {
    /// The reserve of games from `start`.
    pub fn new(start: Start) -> Self {
        Self { start: start.position(), start_key: start.position().canonical_key() }
    }

    /// Whether `position` is reserved. The start itself never is.
    #[inline]
    pub fn holds(&self, position: &Position) -> bool {
        let key = position.canonical_key();
        key.is_multiple_of(RARITY) && key != self.start_key && self.is_near_the_start(position)
    }

    /// Without this bound, long games would be dropped more often than short ones.
    fn is_near_the_start(&self, position: &Position) -> bool {
        let near = |pieces: BitBoard, home: BitBoard| (pieces & !home).len() as usize <= MAX_PLIES / 2;
        let (us, them) = (position.us(), position.them());
        Symmetry::ALL.into_iter().map(|symmetry| self.start.transformed(symmetry)).any(|home| {
            near(us, home.us()) && near(them, home.them()) || near(us, home.them()) && near(them, home.us())
        })
    }
}
