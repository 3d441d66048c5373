use std::io::{self, BufRead, Read, Write};
use std::time::{SystemTime, UNIX_EPOCH};

use loa_console::{Command, Console, Opponent};
use loa_referee::PlayerSpec;
use loa_rules::{Game, Rules, Start};

use crate::app::{App, INTERRUPTED};

/// This leaves room for `x` and the longest path.
const MAX_LINE_BYTES: u64 = 8192;

/// Play in the terminal, with the commands of the classic console
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  loa play\n  loa play --player medium\n\nAt the prompt, h lists the commands.")]
pub struct Args {
    /// Who answers your moves, as WHO[,key=value]...
    #[arg(long, default_value = "classic")]
    player: PlayerSpec,
    /// Where the game starts: standard, scrambled or the FEN of an unfinished game
    #[arg(long, default_value_t)]
    start: Start,
    /// The rule set. A move that connects both sides wins under standard, and draws under olympiad or playstrategy
    #[arg(long, default_value_t)]
    rules: Rules,
    /// The seed of the choices that a level or the random player makes [default: a new one each time]
    #[arg(long)]
    seed: Option<u64>,
}

pub fn run(args: Args, app: &App) -> anyhow::Result<()> {
    let now = || SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_nanos() as u64);
    let entrant = app.entrant(&args.player)?;
    let opponent = Opponent::new(&entrant, args.seed.unwrap_or_else(now))?;
    let stop_search = opponent.stopper();
    // Ctrl-C stops a search and keeps the game. At the prompt it exits, as it also does if no handler can be set.
    let _ = ctrlc::set_handler(move || {
        if !stop_search() {
            std::process::exit(INTERRUPTED);
        }
    });
    let overwrite = app.overwrite().reading(entrant.files());
    let mut console = Console::new(Game::new(args.start, args.rules), opponent, overwrite, io::stdout());
    console.greet()?;

    let mut input = io::stdin().lock();
    let mut line = Vec::new();
    loop {
        write!(io::stdout(), "? ").and_then(|()| io::stdout().flush())?;
        line.clear();
        if input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? == 0 {
            return Ok(writeln!(io::stdout())?);
        }
        if line.len() as u64 == MAX_LINE_BYTES && !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
            writeln!(io::stdout(), "That line is too long for a command.")?;
            continue;
        }
        match Command::read(String::from_utf8_lossy(&line).trim_start_matches('\u{feff}')) {
            Ok(Command::Quit) => return Ok(()),
            Ok(command) => console.obey(command)?,
            Err(complaint) => writeln!(io::stdout(), "{complaint}")?,
        }
    }
}
