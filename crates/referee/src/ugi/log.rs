//! A record of everything said to and by outside engines.

use std::{
    fs::File,
    io::{self, Write},
    path::Path,
    sync::Arc,
    time::Instant,
};

/// A file that all engines of a match share. Each line has the seconds since the log was opened, the player and its
/// process id, and `<` for what it was told, `>` for what it said, `!` for its stderr or `#` for the referee's remarks.
#[derive(Clone, Debug)]
pub struct ConversationLog {
    file: Arc<File>,
    opened: Instant,
}

impl ConversationLog {
    /// Opens the log, adding to what it already holds so that a resumed match keeps its past.
    pub fn create(path: &Path) -> io::Result<Self> {
        let file = File::options().create(true).append(true).open(path)?;
        Ok(Self { file: Arc::new(file), opened: Instant::now() })
    }

    /// The log as one engine process writes to it.
    pub(super) fn for_engine(&self, name: &str, process_id: u32) -> EngineLog {
        EngineLog { log: self.clone(), label: format!("{name}[{process_id}]") }
    }
}

#[derive(Clone)]
pub(super) struct EngineLog {
    log: ConversationLog,
    label: String,
}

impl EngineLog {
    /// One unbuffered append a call keeps lines whole between threads, and loses none if the match is killed.
    pub(super) fn write(&self, direction: char, text: &str) {
        let seconds = self.log.opened.elapsed().as_secs_f64();
        let lines: String =
            text.lines().map(|line| format!("{seconds:.6} {} {direction} {line}\n", self.label)).collect();
        // A log that cannot be written must not decide a game.
        let _ = (&*self.log.file).write_all(lines.as_bytes());
    }
}
