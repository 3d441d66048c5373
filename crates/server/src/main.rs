//! The `loa-server` command.
//!
//! `game` holds the rules of an online game, and `store` keeps games in SQLite. One thread, the `hall`, runs every
//! request against both, and tells nobody of a change until it is on the disk. `http` is all that faces the network.

mod export;
mod game;
mod hall;
mod http;
mod refusal;
mod secrets;
mod settings;
mod store;

use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;
use std::sync::Arc;

use clap::{Parser, Subcommand};

use crate::hall::HallThread;
use crate::settings::Settings;
use crate::store::Store;

/// Online Lines of Action, for the game page, apps and bots.
#[derive(Parser)]
#[command(name = "loa-server", version, args_conflicts_with_subcommands = true, arg_required_else_help = true)]
#[command(args_override_self = true, after_help = "Times are written as 90s, 5m, 12h or 30d.")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    settings: Option<Settings>,
}

#[derive(Subcommand)]
enum Command {
    Export(export::Export),
}

/// Tells the operator something. A closed or full log is no reason to stop serving.
fn log(message: impl Display) {
    let _ = writeln!(std::io::stderr(), "{message}");
}

fn serve(settings: Settings) -> anyhow::Result<()> {
    let settings = Arc::new(settings);
    settings.check_site()?;
    let worker = HallThread::new(Store::open(&settings.data)?, settings.clone())?;
    let handle = worker.handle();
    ctrlc::set_handler(move || handle.stop())?;
    let runtime = tokio::runtime::Runtime::new()?;
    let address = runtime.block_on(http::start(settings, worker.handle()))?;
    writeln!(std::io::stdout(), "Listening on http://{address}")?;
    worker.run();
    Ok(())
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let done = match (cli.command, cli.settings) {
        (Some(Command::Export(export)), _) => export.run(),
        (None, settings) => serve(settings.expect("clap requires --data")),
    };
    match done {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            log(format_args!("error: {error}"));
            ExitCode::FAILURE
        }
    }
}
