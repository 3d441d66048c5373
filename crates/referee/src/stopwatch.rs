//! Time that stands still while the process is suspended, as by Ctrl-Z or a laptop's lid.
//!
//! No signal tells of every kind of suspension. So a thread looks at the time often, and a long gap between two looks
//! is taken to be one.

use std::sync::{LazyLock, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

/// How often the time is looked at.
const HEARTBEAT: Duration = Duration::from_millis(20);
/// A gap of this length is a suspension. A shorter one fits in the usual time margin.
const SUSPENSION: Duration = Duration::from_millis(150);

static UPTIME: LazyLock<Mutex<Uptime>> = LazyLock::new(|| {
    thread::spawn(|| {
        loop {
            thread::sleep(HEARTBEAT);
            Uptime::now();
        }
    });
    Mutex::new(Uptime { last_look: Instant::now(), running: Duration::ZERO, suspensions: 0 })
});

/// How long the process had been running when the time was last looked at.
#[derive(Clone, Copy)]
struct Uptime {
    last_look: Instant,
    running: Duration,
    suspensions: u64,
}

impl Uptime {
    /// Every reader looks for itself, since after a suspension it may well wake before the heartbeat does.
    fn now() -> Self {
        let mut uptime = UPTIME.lock().unwrap_or_else(PoisonError::into_inner);
        let now = Instant::now();
        match now - uptime.last_look {
            gap if gap < SUSPENSION => uptime.running += gap,
            _ => uptime.suspensions += 1,
        }
        uptime.last_look = now;
        *uptime
    }
}

/// Measures the time for which the process has been running.
#[derive(Clone, Copy)]
pub(crate) struct Stopwatch {
    started: Uptime,
}

impl Stopwatch {
    pub fn start() -> Self {
        Self { started: Uptime::now() }
    }

    pub fn elapsed(&self) -> Duration {
        Uptime::now().running - self.started.running
    }

    pub fn saw_suspension(&self) -> bool {
        Uptime::now().suspensions > self.started.suspensions
    }
}
