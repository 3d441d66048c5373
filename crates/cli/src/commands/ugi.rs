use std::io;

use loa_referee::{PlayerSpec, ServeError, serve};

use crate::app::App;

const EXAMPLES: &str = "\
Examples:
  loa ugi --player runs/first/best.safetensors
  printf 'position startpos moves b1b3\\ngo depth 8\\n' | loa ugi";

/// Be an engine that speaks UGI or UCI on stdin and stdout
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The player, written WHO[,key=value]... A `go` without limits uses the player's own
    #[arg(long, value_name = "P", default_value = "net")]
    player: PlayerSpec,
}

pub fn run(args: Args, app: &App) -> anyhow::Result<()> {
    serve(&app.entrant(&args.player)?, io::stdin().lock(), io::stdout()).map_err(|error| match error {
        ServeError::Io(error) => error.into(),
        ServeError::Player(error) => error.into(),
    })
}
