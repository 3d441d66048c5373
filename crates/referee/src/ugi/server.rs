//! A built-in player as a UGI engine.

use std::fmt::Display;
use std::io::{self, BufRead, BufWriter, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, Scope, ScopedJoinHandle};
use std::time::Duration;

use loa_engine::Limits;
use loa_rules::{Game, GameResult, Move, Position, Rules, Side, excerpt, printable};

use super::messages::{DeclaredOption, Go, InfoLine, OptionKind, Setup, first_word, read_position, read_setoption};
use super::{PLY_LIMIT_OPTION, RULES_OPTION};
use crate::builtin::Builtin;
use crate::limits::whole_number;
use crate::program::Program;
use crate::{Entrant, Player, PlayerError};

/// The longest command that is read. A game of the greatest length takes a twentieth of it.
const MAX_COMMAND_BYTES: u64 = 1 << 20;
/// Searches shorter than this are over before anyone could want to watch or stop them. They get no thread of their
/// own, and their output goes in one write.
const BRIEF: Duration = Duration::from_millis(5);
/// About what the search visits in that time.
const BRIEF_NODES: u64 = 20_000;

/// Why [`serve`] gave up.
#[derive(Debug, thiserror::Error)]
pub enum ServeError {
    /// The player is an outside engine.
    #[error(transparent)]
    Player(#[from] PlayerError),
    /// The input or the output failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Speaks UGI until `quit` or the end of the input. A bad command changes nothing, and is answered with
/// `info string error: ...`.
pub fn serve(entrant: &Entrant, mut input: impl BufRead, output: impl Write + Send) -> Result<(), ServeError> {
    if let Program::Outside(_) = entrant.program() {
        return Err(PlayerError::new(entrant.name(), "it speaks UGI already; run it directly").into());
    }
    let (player, output) = (Mutex::new(Builtin::new(entrant.clone())), Mutex::new(BufWriter::new(output)));
    let shared = Shared { player, output, stop: AtomicBool::new(false) };
    thread::scope(|scope| {
        let (rules, ply_limit, setup) = (Rules::default(), Game::MAX_PLIES, Setup::Game(Game::default()));
        let mut session = Session { shared: &shared, scope, search: None, rules, ply_limit, setup, games: 0 };
        let mut bytes = Vec::new();
        while input.by_ref().take(MAX_COMMAND_BYTES).read_until(b'\n', &mut bytes)? > 0 {
            if bytes.len() as u64 == MAX_COMMAND_BYTES && !bytes.ends_with(b"\n") {
                input.skip_until(b'\n')?;
                shared.complain(format!("a command is longer than {MAX_COMMAND_BYTES} bytes"));
            } else if !session.obey(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}')) {
                break;
            }
            shared.flush()?;
            bytes.clear();
        }
        session.finish_search();
        Ok(shared.flush()?)
    })
}

/// What the reading thread and the searching thread both use.
struct Shared<W: Write> {
    player: Mutex<Builtin>,
    output: Mutex<BufWriter<W>>,
    stop: AtomicBool,
}

impl<W: Write> Shared<W> {
    fn player(&self) -> MutexGuard<'_, Builtin> {
        self.player.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn output(&self) -> MutexGuard<'_, BufWriter<W>> {
        self.output.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Queues a line. If the output has failed, the next flush says so.
    fn say(&self, line: impl Display) {
        let _ = writeln!(self.output(), "{line}");
    }

    fn complain(&self, cause: impl Display) {
        self.say(format_args!("info string error: {}", printable(&cause.to_string())));
    }

    fn flush(&self) -> io::Result<()> {
        self.output().flush()
    }

    fn search(&self, game: &Game, limits: &Limits, infinite: bool) {
        let (mut reported_nodes, stop_if_unheard) =
            (0, || self.stop.fetch_or(self.flush().is_err(), Ordering::Relaxed));
        let reply = self.player().think(game, limits, &self.stop, &mut |thought| {
            self.say(InfoLine(thought));
            reported_nodes = thought.nodes;
            if thought.elapsed >= BRIEF {
                stop_if_unheard();
            }
        });
        if reply.nodes != reported_nodes {
            self.say(format_args!("info nodes {}", reply.nodes));
        }
        // An infinite search may run out of things to search, but it answers only when told to stop.
        while infinite && !stop_if_unheard() {
            thread::park_timeout(Duration::from_secs(1));
        }
        self.say(format_args!("bestmove {}", reply.best));
        stop_if_unheard();
    }
}

struct Search<'scope> {
    thread: ScopedJoinHandle<'scope, ()>,
    infinite: bool,
}

struct Session<'scope, 'env, W: Write> {
    shared: &'env Shared<W>,
    scope: &'scope Scope<'scope, 'env>,
    search: Option<Search<'scope>>,
    rules: Rules,
    ply_limit: usize,
    setup: Setup,
    games: u64,
}

impl<W: Write + Send> Session<'_, '_, W> {
    /// Carries out one command, and says whether to read another.
    fn obey(&mut self, line: &str) -> bool {
        let (command, rest) = first_word(line);
        let done = match command {
            "position" => read_position(rest, self.rules, self.ply_limit).map(|setup| self.setup = setup),
            "go" => self.go(rest),
            "setoption" => self.set_option(rest),
            "query" => self.query(rest).map(|answer| self.shared.say(format_args!("response {answer}"))),
            _ => self.obey_bare(command),
        };
        if let Err(cause) = done {
            self.shared.complain(cause);
            // The runner is waiting for a move, and would wait for ever.
            if command == "go" {
                self.shared.say(format_args!("bestmove {}", Move::PASS));
            }
        }
        command != "quit"
    }

    fn obey_bare(&mut self, command: &str) -> Result<(), String> {
        match command {
            "ugi" => self.introduce(),
            "isready" => self.shared.say("readyok"),
            "uginewgame" => {
                self.finish_search();
                self.games += 1;
                self.shared.player().reset(self.games);
                self.setup = Setup::Game(Game::new(Default::default(), self.rules).with_ply_limit(self.ply_limit));
            }
            "stop" | "quit" => {
                self.shared.stop.store(true, Ordering::Relaxed);
                self.finish_search();
            }
            "" => {}
            _ => return Err(format!("`{}` is not a UGI command", excerpt(command))),
        }
        Ok(())
    }

    fn introduce(&mut self) {
        self.finish_search();
        let name = self.shared.player().entrant().name().to_owned();
        self.shared.say(format_args!("id name loa {} {name}\nid author the loa project", env!("CARGO_PKG_VERSION")));
        self.options().iter().for_each(|option| self.shared.say(option));
        self.shared.say("ugiok");
    }

    fn options(&self) -> Vec<DeclaredOption> {
        let choices = Rules::ALL.iter().map(Rules::to_string).collect();
        let conditions = [
            (RULES_OPTION.into(), OptionKind::Combo { default: self.rules.to_string(), choices }),
            (
                PLY_LIMIT_OPTION.into(),
                OptionKind::Spin { default: self.ply_limit as i64, min: 1, max: Game::MAX_PLIES as i64 },
            ),
        ];
        let keys = self.shared.player().entrant().program().keys().into_iter().map(|key| {
            // Runners look for these two by their usual spelling.
            let usual = ["Hash", "Threads"].into_iter().find(|name| name.eq_ignore_ascii_case(&key.key));
            (usual.map_or(key.key, String::from), OptionKind::Spin { default: key.value, min: key.min, max: key.max })
        });
        conditions.into_iter().chain(keys).map(|(name, kind)| DeclaredOption { name, kind }).collect()
    }

    fn set_option(&mut self, text: &str) -> Result<(), String> {
        let (name, value) = read_setoption(text).ok_or("write `setoption name NAME value VALUE`")?;
        self.finish_search();
        if name.eq_ignore_ascii_case(RULES_OPTION) {
            self.rules = value.parse::<Rules>().map_err(|error| error.to_string())?;
        } else if name.eq_ignore_ascii_case(PLY_LIMIT_OPTION) {
            self.ply_limit = whole_number(PLY_LIMIT_OPTION, value, 1..=Game::MAX_PLIES)?;
        } else {
            return self.shared.player().set(name, value).map_err(|error| error.cause);
        }
        if let Setup::Game(old) = &self.setup {
            let mut game = Game::new(old.start(), self.rules);
            game.play_all(old.moves()).map_err(|error| error.to_string())?;
            self.setup = Setup::Game(game.with_ply_limit(self.ply_limit));
        }
        Ok(())
    }

    fn go(&mut self, text: &str) -> Result<(), String> {
        self.finish_search();
        let go = Go::read(text)?;
        let game = match &self.setup {
            Setup::Game(game) if game.outcome().is_none() => game,
            _ => return Err("the game is over".into()),
        };
        let shared = self.shared;
        let limits = go.limits(game.position().side()).unwrap_or_else(|| shared.player().own_limits(None));
        shared.stop.store(false, Ordering::Relaxed);
        if !go.infinite && is_brief(&limits) {
            shared.search(game, &limits, false);
        } else {
            let game = game.clone();
            let thread = self.scope.spawn(move || shared.search(&game, &limits, go.infinite));
            self.search = Some(Search { thread, infinite: go.infinite });
        }
        Ok(())
    }

    fn query(&self, question: &str) -> Result<String, String> {
        let (position, result): (&Position, _) = match &self.setup {
            Setup::Game(game) => (game.position(), game.outcome().map(|outcome| outcome.result)),
            Setup::Finished(position) => (position, position.connection(self.rules)),
        };
        Ok(match (question, result) {
            ("p1turn", _) => (position.side() == Side::First).to_string(),
            ("gameover", _) => result.is_some().to_string(),
            ("result", Some(GameResult::FirstWins)) => "p1win".into(),
            ("result", Some(GameResult::SecondWins)) => "p2win".into(),
            ("result", Some(GameResult::Draw)) => "draw".into(),
            ("result", None) => "none".into(),
            _ => return Err("write `query` and then p1turn, gameover or result".into()),
        })
    }
}

impl<W: Write> Session<'_, '_, W> {
    /// Waits for the search under way, stopping it if it would never end.
    fn finish_search(&mut self) {
        let Some(Search { thread, infinite }) = self.search.take() else { return };
        self.shared.stop.fetch_or(infinite, Ordering::Relaxed);
        thread.thread().unpark();
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    }
}

impl<W: Write> Drop for Session<'_, '_, W> {
    /// When the input or output fails, the search under way must not keep the process alive.
    fn drop(&mut self) {
        self.shared.stop.store(true, Ordering::Relaxed);
    }
}

fn is_brief(limits: &Limits) -> bool {
    /// A move takes a small share of the clock.
    const MOVES_ON_A_CLOCK: u32 = 50;
    let time = limits.movetime.or(limits.clock.map(|clock| clock.remaining / MOVES_ON_A_CLOCK));
    time.is_some_and(|time| time <= BRIEF) || limits.nodes.is_some_and(|nodes| nodes <= BRIEF_NODES)
}
