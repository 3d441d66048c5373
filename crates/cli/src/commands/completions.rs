use std::io::Write;

use clap::CommandFactory;
use clap_complete::Shell;

use crate::app::App;

const EXAMPLES: &str = "\
Examples:
  loa completions bash > ~/.local/share/bash-completion/completions/loa
  loa completions zsh > ~/.zfunc/_loa
  loa completions fish > ~/.config/fish/completions/loa.fish";

/// Print the script that makes a shell complete loa's commands and flags
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub fn run(args: Args, _: &App) -> anyhow::Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Cli::command(), "loa", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}
