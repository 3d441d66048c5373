use std::time::Duration;

use crate::TimeControl;

/// One side's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameClock {
    /// The time left plus the margin. An overrun is taken off it, so the margin cannot be spent on every move.
    credit: Duration,
    increment: Duration,
    margin: Duration,
}

/// A move that took longer than the clock allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("it overran its clock by more than the margin of {margin:?}")]
pub struct Overrun {
    margin: Duration,
}

impl GameClock {
    /// A full clock, which may be overrun by `margin`.
    pub fn new(control: TimeControl, margin: Duration) -> Self {
        Self { credit: control.base + margin, increment: control.increment, margin }
    }

    /// The time left, as the players are shown it.
    pub fn remaining(&self) -> Duration {
        self.credit.saturating_sub(self.margin)
    }

    /// What each move adds.
    pub fn increment(&self) -> Duration {
        self.increment
    }

    /// How long the next move may take.
    pub fn allowed(&self) -> Duration {
        self.credit
    }

    /// Takes a move's time off the clock, and adds the increment.
    pub fn charge(&mut self, spent: Duration) -> Result<(), Overrun> {
        let left = self.credit.checked_sub(spent).ok_or(Overrun { margin: self.margin })?;
        self.credit = left + self.increment;
        Ok(())
    }
}
