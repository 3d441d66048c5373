use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use loa_wording::counted;

use crate::Overwrite;

/// How soon after a deadline or a request the flag of a [`Stop`] with a deadline is set.
const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// When to stop early: on request, as for Ctrl-C, or at a deadline. Clones share the request.
#[derive(Clone, Debug)]
pub struct Stop {
    requested: Arc<AtomicBool>,
    deadline: Option<Instant>,
    /// It is set by a request or by the deadline. With no deadline, it is the same flag as `requested`.
    due: Arc<AtomicBool>,
}

impl Default for Stop {
    fn default() -> Self {
        let requested = Arc::<AtomicBool>::default();
        Self { due: Arc::clone(&requested), requested, deadline: None }
    }
}

impl Stop {
    /// Also stops once `time` has passed.
    #[must_use]
    pub fn after(&self, time: Duration) -> Self {
        let deadline = [self.deadline, Instant::now().checked_add(time)].into_iter().flatten().min();
        let stop = Self { requested: Arc::clone(&self.requested), deadline, due: Arc::default() };
        let watched = stop.clone();
        std::thread::spawn(move || {
            let is_in_use = || Arc::strong_count(&watched.due) > 1;
            while is_in_use() && !watched.is_due() {
                std::thread::sleep(POLL_INTERVAL);
            }
            watched.due.store(true, Ordering::Relaxed);
        });
        stop
    }

    /// Asks all work to stop.
    pub fn request(&self) {
        self.requested.store(true, Ordering::Relaxed);
    }

    /// A flag that is set once the stop [is due](Self::is_due), for a search to watch.
    pub fn flag(&self) -> &AtomicBool {
        &self.due
    }

    /// Whether a stop was requested, as opposed to the time running out.
    pub fn is_requested(&self) -> bool {
        self.requested.load(Ordering::Relaxed)
    }

    /// The time left before the deadline, if there is one.
    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// Whether work should stop now.
    pub fn is_due(&self) -> bool {
        self.is_requested() || self.time_left() == Some(Duration::ZERO)
    }
}

/// Where long work says how far it is. Libraries never print; the command line draws this.
pub trait Progress: Send + Sync {
    /// Starts a task of `total` units, such as "games", of which `done` were done earlier.
    fn begin(&self, task: &str, units: &str, done: u64, total: u64);
    /// Changes the task's total, for work whose length is only estimated.
    fn expect(&self, total: u64);
    /// Counts `units` more as done.
    fn advance(&self, units: u64);
    /// Replaces the live text beside the bar.
    fn status(&self, text: &str);
    /// Says one line that stays.
    fn note(&self, text: &str);
    /// Ends the task.
    fn end(&self);
}

/// A [`Progress`] that shows nothing.
#[derive(Clone, Copy, Debug)]
pub struct Silent;

impl Progress for Silent {
    fn begin(&self, _: &str, _: &str, _: u64, _: u64) {}
    fn expect(&self, _: u64) {}
    fn advance(&self, _: u64) {}
    fn status(&self, _: &str) {}
    fn note(&self, _: &str) {}
    fn end(&self) {}
}

/// What a job runs with, apart from its settings.
#[derive(Clone)]
pub struct Context {
    /// How many threads to work on; at least 1.
    pub threads: usize,
    /// When to stop early.
    pub stop: Stop,
    /// Where to report.
    pub progress: Arc<dyn Progress>,
    /// Which files it may replace.
    pub overwrite: Overwrite,
}

impl Context {
    /// A context that shows nothing and has no deadline.
    pub fn silent(threads: usize) -> Self {
        Self { threads, stop: Stop::default(), progress: Arc::new(Silent), overwrite: Overwrite::default() }
    }

    /// The same context, for a job that reads these files and so never replaces them.
    #[must_use]
    pub fn reading(&self, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        Self { overwrite: self.overwrite.reading(inputs), ..self.clone() }
    }

    /// The same context, stopping once `minutes` have passed if they are given.
    #[must_use]
    pub fn for_minutes(&self, minutes: Option<f64>) -> Self {
        let time = minutes.and_then(|minutes| Duration::try_from_secs_f64(minutes.max(0.0) * 60.0).ok());
        Self { stop: time.map_or_else(|| self.stop.clone(), |time| self.stop.after(time)), ..self.clone() }
    }
}

/// Says so if all the games were saved earlier, so that an old result is not taken for a new one.
pub fn tell_if_nothing_to_play(task: &str, saved: u64, wanted: u64, progress: &dyn Progress) {
    if saved > 0 && saved >= wanted {
        let games = counted(saved, "game");
        progress.note(&format!(
            "Nothing was played for {task}: its {games} were saved earlier. Another --out plays afresh."
        ));
    }
}

/// Reads the value of a `--minutes` flag.
pub fn parse_minutes(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&minutes| minutes > 0.0).ok_or("expected a number of minutes above 0")
}
