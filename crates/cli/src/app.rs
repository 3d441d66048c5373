//! What every command shares: the global flags, the job context and the way results are printed.

use std::fmt::Display;
use std::io::Write;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use loa_jobs::{Context, Overwrite, Stop};
use loa_referee::{Entrant, PlayerError, PlayerSpec};
use serde::Serialize;

use crate::progress::{Terminal, say};

const MAX_THREADS: i64 = 4096;
/// What shells report for a command that Ctrl-C ended.
pub const INTERRUPTED: i32 = 130;

/// An error in how the command was called, which exits with 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Usage(pub String);

#[derive(clap::Args)]
#[command(next_help_heading = "Options of every command")]
pub struct GlobalArgs {
    /// Read settings from a TOML file whose keys are named like the flags. Flags override it, and --no-NAME turns off a switch that it sets
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Replace files even if this job did not write them. An input is never replaced
    #[arg(long, global = true)]
    force: bool,
    /// Print the result as one JSON object
    #[arg(long, global = true)]
    json: bool,
    /// How many threads to work on [default: every core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS))]
    threads: Option<u16>,
    /// Use these vector instructions, such as avx2. They change only the speed [default: the fastest]
    #[arg(long, global = true, value_name = "NAME")]
    simd: Option<String>,
}

pub struct App {
    args: GlobalArgs,
    overwrite: Overwrite,
    context: OnceLock<Context>,
}

impl App {
    pub fn new(args: GlobalArgs, config: Option<PathBuf>) -> Result<Self, Usage> {
        if let Some(name) = &args.simd {
            loa_rules::simd::choose(name).map_err(|error| Usage(error.to_string()))?;
        }
        let overwrite = Overwrite::new(args.force).reading(config);
        Ok(Self { args, overwrite, context: OnceLock::new() })
    }

    /// Which files the command may replace. Its [context](Self::context) has the same rule.
    pub fn overwrite(&self) -> &Overwrite {
        &self.overwrite
    }

    /// Loads a player that the user has named, and says what they should know of it.
    pub fn entrant(&self, spec: &PlayerSpec) -> Result<Entrant, PlayerError> {
        let entrant = Entrant::resolve(spec, &crate::shipped::WEIGHTS)?;
        if let Some(warning) = entrant.warning() {
            say(&format!("warning: {warning}"));
        }
        Ok(entrant)
    }

    /// The context for a job. From the first call on, Ctrl-C asks it to stop, and a second Ctrl-C exits.
    pub fn context(&self) -> &Context {
        self.context.get_or_init(|| {
            let stop = Stop::default();
            let handle = stop.clone();
            // Without a handler Ctrl-C still ends the process, which every job survives.
            let _ = ctrlc::set_handler(move || {
                if handle.is_requested() {
                    std::process::exit(INTERRUPTED);
                }
                handle.request();
            });
            let cores = || std::thread::available_parallelism().map_or(1, usize::from);
            let threads = self.args.threads.map_or_else(cores, usize::from);
            Context { threads, stop, progress: Arc::new(Terminal::default()), overwrite: self.overwrite.clone() }
        })
    }

    /// Prints a command's result to stdout, as text or as JSON.
    pub fn print(&self, result: &(impl Display + Serialize)) -> anyhow::Result<()> {
        let text = if self.args.json { serde_json::to_string(result)? } else { result.to_string() };
        Ok(writeln!(std::io::stdout(), "{}", text.trim_end())?)
    }
}
