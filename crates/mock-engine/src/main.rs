//! A UGI engine that misbehaves on request, for testing whatever runs engines.

use std::io::{self, BufRead, Write};
use std::process;
use std::time::Duration;
use std::{env, thread};

use loa_engine::ugi::{DeclaredOption, OptionKind, Request, Session, UNTIMED_OPTION, first_word};
use loa_rules::{Game, Move};

/// Runs the engine, with the arguments `BEHAVIOUR [AFTER_MOVES]`. It plays a winning move if it has one, and otherwise
/// a legal one picked by the position and its spin option `Style`. Once its process has made that many moves it does
/// this instead:
///
/// | Behaviour | On `go` |
/// |---|---|
/// | `sound` | Nothing wrong |
/// | `noisy` | Nothing wrong, but with CRLF, blank lines, odd `info` lines and much on stderr |
/// | `uci` | Nothing wrong, but it ignores UGI's words and knows no passes |
/// | `stutter` | Gives its last move again just before it reads the next command |
/// | `late-start` | Nothing wrong, but it takes three seconds to start |
/// | `illegal`, `garbled` | Answers with an illegal move, or with no move at all |
/// | `slow` | Answers after a fifth of a second |
/// | `untimed` | The same, and it declares itself untimed |
/// | `hang` | Never answers, and ignores `quit` |
/// | `exit` | Exits |
/// | `flood`, `endless-line` | Writes for ever, with or without line breaks |
/// | `mute` | Never gets that far: it exits without shaking hands |
fn main() {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let behaviour = arguments.first().map_or("sound", String::as_str);
    let after_moves = arguments.get(1).and_then(|moves| moves.parse().ok()).unwrap_or(0);
    if behaviour == "mute" {
        let _ = writeln!(io::stderr(), "cannot find my weights");
        process::exit(1);
    }
    if behaviour == "late-start" {
        thread::sleep(Duration::from_secs(3));
    }
    // The runner closing the pipes is one of the ways that it is meant to end.
    let _ = converse(behaviour, after_moves);
}

fn converse(behaviour: &str, after_moves: u64) -> io::Result<()> {
    let say = |lines: &str| match behaviour {
        "noisy" => write!(io::stdout(), "\r\ninfo string nodes 7\r\ninfo mood ?\r\n  {}", lines.replace('\n', "\r\n")),
        _ => write!(io::stdout(), "{lines}"),
    };
    let mut session = Session::default();
    let mut style = 0;
    let mut moves = 0;
    let mut echo = String::new();
    for line in io::stdin().lock().lines() {
        let line = line?;
        write!(io::stdout(), "{}", std::mem::take(&mut echo))?;
        if behaviour == "uci" && (first_word(&line).0.starts_with("ugi") || line.contains("p1time")) {
            continue;
        }
        match session.receive(&line) {
            Request::Handshake => say(&session.handshake("mock", None, &options(behaviour)))?,
            Request::SetOption("Style", value) => style = value.parse().unwrap_or(0),
            Request::Search(game, _) => {
                let answer =
                    match (misbehave(if moves < after_moves { "sound" } else { behaviour })?, pick(game, style)) {
                        (Some(text), _) => text.into(),
                        (None, Move::PASS) if behaviour == "uci" => "(none)".into(),
                        (None, mv) => mv.to_string(),
                    };
                let lines = format!("info depth 1 score cp {} nodes 100\nbestmove {answer}\n", game.moves().len());
                say(&lines)?;
                if behaviour == "stutter" {
                    echo = lines;
                }
                moves += 1;
            }
            Request::Write(lines) | Request::NoSearch(lines) => say(&lines)?,
            Request::Quit => break,
            Request::SetOption(..) | Request::NewGame | Request::Stop => {}
        }
    }
    Ok(())
}

fn options(behaviour: &str) -> Vec<DeclaredOption> {
    let option = |name: &str, kind| DeclaredOption { name: name.into(), kind };
    if behaviour == "untimed" {
        return vec![option(UNTIMED_OPTION, OptionKind::Check { default: true })];
    }
    vec![
        option("Style", OptionKind::Spin { default: 0, min: 0, max: 100 }),
        option("Depth", OptionKind::Spin { default: 3, min: 1, max: 9 }),
    ]
}

fn pick(game: &Game, style: u64) -> Move {
    let position = game.position();
    let moves = game.legal_moves();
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
