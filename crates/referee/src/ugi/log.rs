//! A record of everything said to and by outside engines.

use std::{
    fs::File,
    io::{Read, Write},
    path::Path,
    sync::Arc,
    time::Instant,
};

use loa_jobs::{FileError, Overwrite};

/// A file that all engines of a match share. Each line has the seconds since the log was opened, the player and its
/// process id, and `<` for what it was told, `>` for what it said, `!` for its stderr or `#` for the referee's remarks.
#[derive(Clone, Debug)]
pub struct ConversationLog {
    file: Arc<File>,
    opened: Instant,
}

impl ConversationLog {
    /// Opens the log, adding to what it already holds so that a resumed match keeps its past.
    pub fn open(path: &Path, overwrite: &Overwrite) -> Result<Self, FileError> {
        let file = overwrite.append(path, is_log)?;
        Ok(Self { file: Arc::new(file), opened: Instant::now() })
    }

    /// The log as one engine process writes to it.
    pub(super) fn for_engine(&self, name: &str, process_id: u32) -> EngineLog {
        EngineLog { log: self.clone(), label: format!("{name}[{process_id}]") }
    }
}

/// Whether the file starts as [`EngineLog::write`] starts a line.
fn is_log(path: &Path) -> bool {
    const MOST_BYTES: u64 = 1 << 16;
    let mut head = Vec::new();
    let is_read = File::open(path).and_then(|file| file.take(MOST_BYTES).read_to_end(&mut head)).is_ok();
    let head = String::from_utf8_lossy(&head);
    let Some((seconds, rest)) = head.lines().next().and_then(|line| line.split_once(' ')) else { return false };
    is_read && seconds.parse::<f64>().is_ok() && ["] < ", "] > ", "] ! ", "] # "].iter().any(|mark| rest.contains(mark))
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
