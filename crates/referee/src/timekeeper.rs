//! One side's time in one game.

use std::time::Duration;

use loa_engine::Clock;
use loa_rules::Ending;

use crate::limits::MAX_SECONDS;
use crate::{GameSettings, PlayerLimits, TurnError};

pub(crate) struct Timekeeper {
    /// The time left plus the margin. An overrun is taken off it, so the margin cannot be spent on every move.
    credit: Option<Duration>,
    increment: Duration,
    margin: Duration,
    /// The most that one move may take, whatever the clock says.
    move_limit: Duration,
}

impl Timekeeper {
    pub fn new(limits: &PlayerLimits, settings: &GameSettings) -> Self {
        let margin = Duration::from_millis(settings.time_margin.into());
        let move_limit = match limits.movetime {
            Some(movetime) => movetime + margin,
            None => Duration::from_secs_f64(if limits.tc.is_some() { MAX_SECONDS } else { settings.timeout }),
        };
        let increment = limits.tc.map_or(Duration::ZERO, |tc| tc.increment);
        Self { credit: limits.tc.map(|tc| tc.base + margin), increment, margin, move_limit }
    }

    /// The clock as the players are shown it.
    pub fn clock(&self) -> Option<Clock> {
        self.credit.map(|credit| Clock::new(credit.saturating_sub(self.margin), self.increment))
    }

    /// How long the next move may take.
    pub fn allowed(&self) -> Duration {
        self.credit.map_or(self.move_limit, |credit| credit.min(self.move_limit))
    }

    /// Takes a move's time off the clock.
    pub fn charge(&mut self, spent: Duration) -> Result<(), TurnError> {
        let Some(credit) = &mut self.credit else { return Ok(()) };
        let overrun = || format!("it overran its clock by more than the margin of {:?}", self.margin);
        *credit = credit.checked_sub(spent).ok_or_else(|| TurnError::fault(Ending::Time, overrun()))? + self.increment;
        Ok(())
    }
}
