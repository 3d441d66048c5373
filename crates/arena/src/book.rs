//! The openings of a match, which start again when they run out.

use std::sync::Arc;

use loa_referee::{OpeningError, Openings};
use loa_rules::Game;

use crate::Error;

/// Every `stride`th opening of a source, from the `first`.
#[derive(Clone)]
pub(crate) struct OpeningCycle {
    pub openings: Arc<Openings>,
    first: u64,
    stride: u64,
}

impl OpeningCycle {
    pub fn whole(openings: Openings) -> Self {
        Self { openings: Arc::new(openings), first: 0, stride: 1 }
    }

    /// Two books that share no opening.
    pub fn halves(openings: Openings) -> Result<[Self; 2], Error> {
        let openings = Arc::new(openings);
        match openings.get(1) {
            Err(OpeningError::Exhausted { .. }) => Err(Error::OneOpening),
            _ => Ok([0, 1].map(|first| Self { openings: Arc::clone(&openings), first, stride: 2 })),
        }
    }

    /// How many openings it has, if that is known beforehand.
    pub fn count(&self) -> Option<u64> {
        self.openings.count().map(|count| count / self.stride)
    }

    pub fn get(&self, index: u64) -> Result<Game, Error> {
        let nth = |index: u64| self.openings.get(self.first + index * self.stride);
        Ok(match nth(index) {
            Err(OpeningError::Exhausted { available }) if available >= self.stride => {
                nth(index % (available / self.stride))?
            }
            opening => opening?,
        })
    }
}
