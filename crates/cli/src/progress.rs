//! Progress on stderr: a live bar in a terminal, and an occasional line in a log.

use std::io::Write;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressState, ProgressStyle};
use loa_jobs::Progress;

const LOG_INTERVAL: Duration = Duration::from_secs(15);

struct Task {
    bar: ProgressBar,
    units: String,
    logged: Instant,
}

#[derive(Default)]
pub struct Terminal(Mutex<Option<Task>>);

impl Terminal {
    fn task(&self) -> MutexGuard<'_, Option<Task>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Writes a line to stderr. The work goes on if nobody reads it any more.
pub fn say(line: &str) {
    let _ = writeln!(std::io::stderr(), "{line}");
}

fn pace(done: u64, total: u64, units: &str, per_second: f64, left: Duration) -> String {
    let rate = if per_second < 10.0 { format!("{per_second:.1}") } else { HumanCount(per_second as u64).to_string() };
    format!("{}/{} {units}, {rate}/s, {:#} left", HumanCount(done), HumanCount(total), HumanDuration(left))
}

impl Progress for Terminal {
    fn begin(&self, task: &str, units: &str, done: u64, total: u64) {
        self.end();
        let owned_units = units.to_owned();
        let write_pace = move |state: &ProgressState, out: &mut dyn std::fmt::Write| {
            let _ = out.write_str(&pace(
                state.pos(),
                state.len().unwrap_or_default(),
                &owned_units,
                state.per_sec(),
                state.eta(),
            ));
        };
        let style = ProgressStyle::with_template("{prefix:.bold} {bar:12.cyan/dim} {pace}  {msg}")
            .expect("the template is valid")
            .with_key("pace", write_pace);
        let bar = ProgressBar::new(total).with_style(style).with_prefix(task.to_owned()).with_position(done);
        // Work that an earlier run did says nothing about the rate.
        bar.reset_eta();
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(200));
        }
        *self.task() = Some(Task { bar, units: units.to_owned(), logged: Instant::now() });
    }

    fn expect(&self, total: u64) {
        if let Some(task) = self.task().as_ref() {
            task.bar.set_length(total);
        }
    }

    fn advance(&self, units: u64) {
        let mut task = self.task();
        let Some(Task { bar, units: name, logged }) = task.as_mut() else { return };
        bar.inc(units);
        if bar.is_hidden() && logged.elapsed() >= LOG_INTERVAL {
            *logged = Instant::now();
            let pace = pace(bar.position(), bar.length().unwrap_or_default(), name, bar.per_sec(), bar.eta());
            say(format!("{}: {pace}  {}", bar.prefix(), bar.message()).trim_end());
        }
    }

    fn status(&self, text: &str) {
        if let Some(task) = self.task().as_ref() {
            task.bar.set_message(text.to_owned());
        }
    }

    fn note(&self, text: &str) {
        match self.task().as_ref() {
            Some(task) => task.bar.suspend(|| say(text)),
            None => say(text),
        }
    }

    fn end(&self) {
        if let Some(task) = self.task().take() {
            task.bar.finish_and_clear();
        }
    }
}
