//! The time that games are measured in.

use std::time::{Duration, Instant};

/// All the time for which a database has been served. It stands still while the server is down, stopped or stalled.
pub struct Uptime {
    total: Duration,
    saved: Duration,
    read_at: Instant,
}

impl Uptime {
    /// A working server reads its uptime several times in this long, so a longer gap is an outage.
    const LONGEST_GAP: Duration = Duration::from_millis(500);

    pub fn resume(saved: Duration) -> Self {
        Self { total: saved, saved, read_at: Instant::now() }
    }

    /// The uptime in whole milliseconds, as it is stored, so that no stored time is later than the stored uptime.
    pub fn read(&mut self) -> Duration {
        let now = Instant::now();
        self.total += (now - self.read_at).min(Self::LONGEST_GAP);
        self.read_at = now;
        Duration::from_millis(self.total.as_millis() as u64)
    }

    pub fn unsaved(&self) -> Duration {
        self.total - self.saved
    }

    pub fn mark_saved(&mut self) {
        self.saved = self.total;
    }

    /// Goes back to the last time that was saved, since nobody can move while nothing can be saved.
    pub fn rewind(&mut self) {
        self.total = self.saved;
    }
}
