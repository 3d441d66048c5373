use std::ffi::OsString;
use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result};

/// A server's process, which is killed when this is dropped.
pub struct Server {
    pub address: SocketAddr,
    command: Vec<OsString>,
    process: Child,
}

impl Server {
    /// Runs `program`, which is the server or a command that ends with it, on a free port.
    pub fn start(program: &[impl Into<OsString> + Clone], data: &Path, flags: &str) -> Result<Self> {
        let mut command: Vec<OsString> = program.iter().cloned().map(Into::into).collect();
        command.extend(["--data".into(), data.into()]);
        command.extend(flags.split_whitespace().map(OsString::from));
        let (process, address) = spawn(&command, 0)?;
        Ok(Self { address, command, process })
    }

    pub fn pid(&self) -> u32 {
        self.process.id()
    }

    /// Sends SIGKILL, and waits for the process to go.
    pub fn kill(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }

    /// Kills the server, and starts it again on the same port.
    pub fn restart(&mut self) -> Result<()> {
        self.kill();
        self.process = spawn(&self.command, self.address.port())?.0;
        Ok(())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
    }
}

fn spawn(words: &[OsString], port: u16) -> Result<(Child, SocketAddr)> {
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).arg(format!("--port={port}")).stdout(Stdio::piped());
    let mut process = command.spawn().with_context(|| format!("cannot run {}", words[0].display()))?;
    let mut line = String::new();
    BufReader::new(process.stdout.take().context("it has no output")?).read_line(&mut line)?;
    let address = line.trim().strip_prefix("Listening on http://").context("the server did not start")?.parse()?;
    Ok((process, address))
}
