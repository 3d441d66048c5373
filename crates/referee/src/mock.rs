//! A UGI engine that misbehaves on request, for testing whatever runs engines.

use std::io::{self, BufRead, Write};
use std::process;
use std::time::Duration;
use std::{env, thread};

use loa_rules::{Game, Move, Rules};

use crate::ugi::messages::{Setup, first_word, read_position, read_setoption};

const OPTIONS: &str = "option name Style type spin default 0 min 0 max 100\n\
                       option name Depth type spin default 3 min 1 max 9";

/// Runs the engine, with the arguments `BEHAVIOUR [AFTER_MOVES]`. It plays a winning move if it has one, and otherwise
/// a legal one picked by the position and its spin option `Style`. Once its process has made that many moves it does
/// this instead:
///
/// | Behaviour | On `go` |
/// |---|---|
/// | `sound` | Nothing wrong |
/// | `noisy` | Nothing wrong, but with CRLF, blank lines, odd `info` lines and much on stderr |
/// | `illegal`, `garbled` | Answers with an illegal move, or with no move at all |
/// | `slow` | Answers after a fifth of a second |
/// | `untimed` | The same, and it declares itself untimed |
/// | `hang` | Never answers, and ignores `quit` |
/// | `exit` | Exits |
/// | `flood`, `endless-line` | Writes for ever, with or without line breaks |
/// | `mute` | Never gets that far: it exits without shaking hands |
pub fn main() {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let behaviour = arguments.first().map_or("sound", String::as_str);
    let after_moves = arguments.get(1).and_then(|moves| moves.parse().ok()).unwrap_or(0);
    if behaviour == "mute" {
        let _ = writeln!(io::stderr(), "cannot find my weights");
        process::exit(1);
    }
    // The runner closing the pipes is one of the ways that it is meant to end.
    let _ = converse(behaviour, after_moves);
}

fn converse(behaviour: &str, after_moves: u64) -> io::Result<()> {
    let say = |text: &str| match behaviour {
        "noisy" => {
            write!(io::stdout(), "\r\ninfo string nodes 7\r\ninfo mood ?\r\n  {}\r\n", text.replace('\n', "\r\n"))
        }
        _ => writeln!(io::stdout(), "{text}"),
    };
    let (mut game, mut style, mut moves) = (Game::default(), 0, 0);
    for line in io::stdin().lock().lines() {
        match first_word(&line?) {
            ("ugi", _) if behaviour == "untimed" => say("option name Untimed type check default true\nugiok")?,
            ("ugi", _) => say(&format!("id name mock\n{OPTIONS}\nugiok"))?,
            ("isready", _) => say("readyok")?,
            ("setoption", rest) => {
                if let Some(("Style", value)) = read_setoption(rest) {
                    style = value.parse().unwrap_or(0);
                }
            }
            ("position", rest) => {
                if let Ok(Setup::Game(given)) = read_position(rest, Rules::Standard, Game::MAX_PLIES) {
                    game = given;
                }
            }
            ("go", _) => {
                let answer = misbehave(if moves < after_moves { "sound" } else { behaviour })?;
                let answer = answer.map_or_else(|| pick(&game, style).to_string(), String::from);
                say(&format!("info depth 1 score cp {} nodes 100\nbestmove {answer}", game.moves().len()))?;
                moves += 1;
            }
            ("quit", _) => break,
            _ => {}
        }
    }
    Ok(())
}

fn pick(game: &Game, style: u64) -> Move {
    let (position, moves) = (game.position(), game.legal_moves());
    let index = (position.key() % 1000 + style) as usize % moves.len().max(1);
    position.winning_move(game.rules()).or(moves.get(index).copied()).unwrap_or(Move::PASS)
}

/// Acts up, and gives what to say in place of a legal move.
fn misbehave(behaviour: &str) -> io::Result<Option<&'static str>> {
    match behaviour {
        "illegal" => return Ok(Some("a1b3")),
        "garbled" => return Ok(Some("(none)")),
        "noisy" => io::stderr().write_all(&[b'.'; 100_000])?,
        "slow" | "untimed" => thread::sleep(Duration::from_millis(200)),
        "hang" => thread::sleep(Duration::from_secs(600)),
        "exit" => process::exit(3),
        "flood" | "endless-line" => {
            let text = if behaviour == "flood" { "info string again\n" } else { "and on " }.repeat(1000);
            loop {
                io::stdout().write_all(text.as_bytes())?;
            }
        }
        _ => {}
    }
    Ok(None)
}
