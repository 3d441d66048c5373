//! One side's time in one game.

use std::time::Duration;

use loa_clock::{GameClock, MAX_SECONDS};
use loa_engine::Clock;
use loa_rules::Ending;

use crate::{GameSettings, PlayerLimits, TurnError};

pub(crate) struct Timekeeper {
    clock: Option<GameClock>,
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
        Self { clock: limits.tc.map(|tc| GameClock::new(tc, margin)), move_limit }
    }

    /// The clock as the players are shown it.
    pub fn clock(&self) -> Option<Clock> {
        self.clock.map(|clock| Clock::new(clock.remaining(), clock.increment()))
    }

    /// How long the next move may take.
    pub fn allowed(&self) -> Duration {
        self.clock.map_or(self.move_limit, |clock| clock.allowed().min(self.move_limit))
    }

    /// Takes a move's time off the clock.
    pub fn charge(&mut self, spent: Duration) -> Result<(), TurnError> {
        let Some(clock) = &mut self.clock else { return Ok(()) };
        clock.charge(spent).map_err(|overrun| TurnError::fault(Ending::Time, overrun))
    }
}
