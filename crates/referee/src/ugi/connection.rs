//! Lines to and from an engine's process, in bounded time and memory whatever the engine does.

use std::{
    io::{self, BufRead, BufReader, ErrorKind, Read},
    process::{ChildStderr, Command, ExitStatus, Stdio},
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use loa_rules::Ending;
use loa_wording::excerpt;

use super::{
    group::ProcessGroup,
    log::{ConversationLog, EngineLog},
    pipes::Pipes,
};
use crate::TurnError;
use crate::stopwatch::Stopwatch;

/// The longest line that an engine may write.
const MAX_LINE_BYTES: usize = 64 << 10;
/// The most that an engine may write between two of our requests.
const MAX_REPLY_BYTES: usize = 4 << 20;
/// How much of one reply, or of one process's stderr, goes into the log.
const MAX_LOGGED_BYTES: usize = 256 << 10;
/// How often a wait looks for an interruption, or for a dead engine whose child still holds its stdout.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// How long an engine has to exit once it has been told to, or has closed its output.
const EXIT_GRACE: Duration = Duration::from_millis(500);

/// Why a conversation broke off.
pub(super) enum Breakdown {
    /// The deadline passed.
    Late,
    /// The engine exited or closed its pipes.
    Gone,
    /// The engine wrote more than it may.
    Flood,
    /// The referee was told to stop.
    Interrupted,
}

/// How long to wait for an engine.
#[derive(Clone, Copy)]
pub(super) struct Deadline<'a> {
    allowed: Duration,
    stopwatch: Stopwatch,
    interrupt: &'a AtomicBool,
}

impl<'a> Deadline<'a> {
    pub fn from_now(allowed: Duration, interrupt: &'a AtomicBool) -> Self {
        Self { allowed, stopwatch: Stopwatch::start(), interrupt }
    }

    /// The same deadline, unless it is more than `allowed` from its start.
    pub fn at_most(self, allowed: Duration) -> Self {
        Self { allowed: allowed.min(self.allowed), ..self }
    }

    /// The same time again, counted from now.
    pub fn restarted(self) -> Self {
        Self::from_now(self.allowed, self.interrupt)
    }
}

pub(super) struct Connection {
    pipes: Pipes,
    group: ProcessGroup,
    /// Received bytes, of which `unread` are still to be handed out.
    buffer: Box<[u8]>,
    unread: std::ops::Range<usize>,
    reply_bytes: usize,
    log: Option<EngineLog>,
    stderr: Stderr,
}

impl Connection {
    pub fn open(command: &mut Command, name: &str, log: Option<&ConversationLog>) -> io::Result<Self> {
        let mut group =
            ProcessGroup::spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()))?;
        let engine = &mut group.engine;
        let log = log.map(|log| log.for_engine(name, engine.id()));
        let piped = "all three were asked for above";
        let pipes = Pipes::new(engine.stdin.take().expect(piped), engine.stdout.take().expect(piped))?;
        let stderr = Stderr::drain(engine.stderr.take().expect(piped), log.clone())?;
        Ok(Self { pipes, group, buffer: vec![0; MAX_LINE_BYTES].into(), unread: 0..0, reply_bytes: 0, log, stderr })
    }

    /// Sends whole lines, and hands the engine's lines to `read` until it makes something of one.
    pub fn ask<T>(
        &mut self,
        lines: &str,
        deadline: Deadline,
        read: impl FnMut(&str) -> Option<T>,
    ) -> Result<T, Breakdown> {
        self.send(lines, deadline)?;
        self.receive(deadline, read)
    }

    /// What a breakdown means for the game. Missing the deadline is the fault `late`.
    pub fn explain(&mut self, breakdown: Breakdown, deadline: Deadline, late: Ending) -> TurnError {
        match breakdown {
            Breakdown::Interrupted => TurnError::Interrupted,
            Breakdown::Late => {
                TurnError::fault(late, format!("it gave no answer in {:.3} s", deadline.allowed.as_secs_f64()))
            }
            Breakdown::Gone => TurnError::fault(Ending::Crash, self.describe_exit()),
            Breakdown::Flood => TurnError::fault(
                Ending::Flood,
                format!(
                    "it wrote over {} KiB on one line, or {} MiB in one answer",
                    MAX_LINE_BYTES >> 10,
                    MAX_REPLY_BYTES >> 20
                ),
            ),
        }
    }

    fn send(&mut self, lines: &str, deadline: Deadline) -> Result<(), Breakdown> {
        self.note('<', lines);
        self.reply_bytes = 0;
        let mut unsent = lines.as_bytes();
        while !unsent.is_empty() {
            unsent = &unsent[retry(&mut self.group, deadline, |wait| self.pipes.write(unsent, wait))?..];
        }
        Ok(())
    }

    fn receive<T>(&mut self, deadline: Deadline, mut read: impl FnMut(&str) -> Option<T>) -> Result<T, Breakdown> {
        loop {
            while let Some(length) = self.buffer[self.unread.clone()].iter().position(|&byte| byte == b'\n') {
                let line = String::from_utf8_lossy(&self.buffer[self.unread.start..][..length]);
                self.unread.start += length + 1;
                self.reply_bytes += length + 1;
                if self.reply_bytes <= MAX_LOGGED_BYTES {
                    self.note('>', &line);
                }
                if let Some(found) = read(line.trim_start_matches('\u{feff}').trim()) {
                    return Ok(found);
                }
            }
            self.refill(deadline)?;
        }
    }

    fn refill(&mut self, deadline: Deadline) -> Result<(), Breakdown> {
        if self.unread.len() == MAX_LINE_BYTES || self.reply_bytes > MAX_REPLY_BYTES {
            return Err(Breakdown::Flood);
        }
        self.buffer.copy_within(self.unread.clone(), 0);
        self.unread = 0..self.unread.len();
        let free = &mut self.buffer[self.unread.end..];
        self.unread.end += retry(&mut self.group, deadline, |wait| self.pipes.read(free, wait))?;
        Ok(())
    }

    /// Adds to the log, if there is one.
    pub fn note(&self, direction: char, text: &str) {
        if let Some(log) = &self.log {
            log.write(direction, text);
        }
    }

    /// How an engine that is [`Breakdown::Gone`] ended, and the last that it wrote to stderr.
    fn describe_exit(&mut self) -> String {
        let how = self.exit().map_or("it closed its pipes".into(), |status| format!("it exited ({status})"));
        match self.stderr.tail() {
            words if words.is_empty() => how,
            words => format!("{how} after saying: {words}"),
        }
    }

    /// Gives the engine a moment to exit by itself.
    pub fn quit(mut self) {
        if self.send("quit\n", Deadline::from_now(Duration::ZERO, &AtomicBool::new(false))).is_ok() {
            self.exit();
        }
    }

    fn exit(&mut self) -> Option<ExitStatus> {
        self.group.exit_within(EXIT_GRACE)
    }
}

/// Repeats a read or a write until it moves some bytes. It is always tried once, so that an answer which came in time
/// is not missed because the referee itself was slow to look.
fn retry(
    group: &mut ProcessGroup,
    deadline: Deadline,
    mut transfer: impl FnMut(Duration) -> io::Result<usize>,
) -> Result<usize, Breakdown> {
    let mut has_exited = false;
    loop {
        let left = deadline.allowed.saturating_sub(deadline.stopwatch.elapsed());
        match transfer(left.min(POLL_INTERVAL)) {
            _ if deadline.interrupt.load(Ordering::Relaxed) => return Err(Breakdown::Interrupted),
            Ok(count @ 1..) => return Ok(count),
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) && !has_exited => {}
            _ => return Err(Breakdown::Gone),
        }
        has_exited = group.exit_within(Duration::ZERO).is_some();
        if left.is_zero() && !has_exited {
            return Err(Breakdown::Late);
        }
    }
}

/// Keeps an engine's stderr from filling up, and remembers how it ended.
struct Stderr {
    last_lines: Arc<Mutex<[String; 2]>>,
    reader: JoinHandle<()>,
}

impl Stderr {
    fn drain(pipe: ChildStderr, log: Option<EngineLog>) -> io::Result<Self> {
        let last_lines = Arc::new(Mutex::new(<[String; 2]>::default()));
        let shared = Arc::clone(&last_lines);
        let reader = thread::Builder::new().spawn(move || {
            let mut pipe = BufReader::new(pipe);
            let mut bytes = Vec::new();
            let mut total = 0usize;
            while let Ok(count @ 1..) = pipe.by_ref().take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut bytes) {
                total = total.saturating_add(count);
                let line = String::from_utf8_lossy(&bytes);
                if let Some(log) = log.as_ref().filter(|_| total <= MAX_LOGGED_BYTES) {
                    log.write('!', &line);
                }
                if let (false, Ok(mut lines)) = (line.trim().is_empty(), shared.lock()) {
                    lines.swap(0, 1);
                    lines[1] = excerpt(line.trim());
                }
                bytes.clear();
            }
        })?;
        Ok(Self { last_lines, reader })
    }

    fn tail(&self) -> String {
        // A child of the engine may hold the pipe open, so the reader cannot simply be joined.
        let until = Instant::now() + POLL_INTERVAL;
        while !self.reader.is_finished() && Instant::now() < until {
            thread::sleep(Duration::from_millis(1));
        }
        self.last_lines.lock().map(|lines| lines.join(" ").trim().to_owned()).unwrap_or_default()
    }
}
