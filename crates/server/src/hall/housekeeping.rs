//! The hall's periodic work: ending overdue games, deleting old ones and resending quiet ones.

use std::time::Duration;

use rusqlite::Result;

use super::Hall;
use crate::game::Status;

/// A dropped game is kept only so that its link can say what became of it.
const KEEP_DROPPED: Duration = Duration::from_secs(86_400);

impl Hall {
    /// Takes over the open games of an earlier run, whose connections are gone and whose settings may have differed.
    pub(super) fn resume(&mut self) -> Result<()> {
        self.store.open_games()?.iter().try_for_each(|id| self.review(id))
    }

    pub(super) fn keep_house(&mut self) -> Result<()> {
        for id in self.store.due_before(self.now)? {
            self.review(&id)?;
        }
        let keep = self.settings.keep.0;
        self.store.delete_older(Status::Dropped, keep.map_or(KEEP_DROPPED, |keep| keep.min(KEEP_DROPPED)))?;
        if let Some(keep) = keep {
            self.store.delete_older(Status::Finished, keep)?;
        }
        self.resend()
    }

    /// How much uptime may go unsaved. A crash gives that much back to the players, which matters near a deadline.
    pub(super) fn uptime_tolerance(&self) -> Result<Duration> {
        const NEAR: Duration = Duration::from_secs(3600);
        Ok(Duration::from_secs(if self.store.due_before(self.now + NEAR)?.is_empty() { 60 } else { 1 }))
    }

    fn review(&mut self, id: &str) -> Result<()> {
        let deadline = self.refresh(id)?.and_then(|game| game.deadline(&self.settings.patience));
        self.store.set_deadline(id, deadline)
    }
}
