//! An engine's process and its descendants, which end when the referee does, however it ends.

use std::{
    io,
    process::{Child, Command, ExitStatus},
    thread,
    time::{Duration, Instant},
};

/// A running engine. Dropping this kills it and, on Unix, everything that it started.
pub(super) struct ProcessGroup {
    pub(super) engine: Child,
    #[cfg(unix)]
    _guard: Guard,
}

impl ProcessGroup {
    /// Starts the engine in a process group of its own. The terminal's Ctrl-C then misses it, and is not taken for a
    /// crash.
    #[cfg(unix)]
    pub(super) fn spawn(command: &mut Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        let guard = Guard::spawn()?;
        let engine = command.process_group(guard.0.id().cast_signed()).spawn()?;
        Ok(Self { engine, _guard: guard })
    }

    /// Starts the engine out of the reach of the console's Ctrl-C, which would be taken for a crash.
    #[cfg(not(unix))]
    pub(super) fn spawn(command: &mut Command) -> io::Result<Self> {
        #[cfg(windows)]
        {
            const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
            std::os::windows::process::CommandExt::creation_flags(command, CREATE_NEW_PROCESS_GROUP);
        }
        Ok(Self { engine: command.spawn()? })
    }

    /// How the engine exited, if it does so within `timeout`.
    pub(super) fn exit_within(&mut self, timeout: Duration) -> Option<ExitStatus> {
        let deadline = Instant::now() + timeout;
        loop {
            match self.engine.try_wait() {
                Ok(None) if Instant::now() < deadline => thread::sleep(Duration::from_millis(1)),
                status => return status.ok().flatten(),
            }
        }
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        // Both fail only if the engine is gone already.
        let _ = self.engine.kill();
        let _ = self.engine.wait();
    }
}

/// A shell that leads the engine's process group and kills all of it when its stdin closes. The kernel closes that
/// pipe when the referee dies, so this works even after `kill -9`, which no destructor or signal handler sees.
#[cfg(unix)]
struct Guard(Child);

#[cfg(unix)]
impl Guard {
    fn spawn() -> io::Result<Self> {
        use std::{os::unix::process::CommandExt, process::Stdio};
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "trap '' HUP INT TERM; read -r _; kill -s KILL 0"]).process_group(0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(Self)
    }
}

#[cfg(unix)]
impl Drop for Guard {
    fn drop(&mut self) {
        // Waiting closes its stdin first.
        let _ = self.0.wait();
    }
}
