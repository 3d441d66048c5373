//! A built-in player as a UGI engine.

use std::fmt::Display;
use std::io::{self, BufRead, BufWriter, Read, Write};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, Scope, ScopedJoinHandle};
use std::time::Duration;

use loa_engine::Limits;
use loa_eval::{CustomEvaluator, Linear};
use loa_rules::{Game, GameResult, Move, Position, Rules, Side};
use loa_wording::{excerpt, printable};

use super::messages::{DeclaredOption, Go, InfoLine, OptionKind, Setup, first_word, read_position, read_setoption};
use super::{PLY_LIMIT_OPTION, RULES_OPTION};
use crate::builtin::Builtin;
use crate::limits::whole_number;
use crate::program::Program;
use crate::{Entrant, Player, PlayerError};

/// The longest command that is read. A game of the greatest length takes a twentieth of it.
const MAX_COMMAND_BYTES: u64 = 1 << 20;
/// How many commands may wait their turn before reading pauses.
const MAX_WAITING_COMMANDS: usize = 1 << 14;
/// Searches shorter than this are over before anyone could want to watch or stop them. They get no thread of their
/// own, and their output goes in one write.
const BRIEF: Duration = Duration::from_millis(5);
/// About what the search visits in that time.
const BRIEF_NODES: u64 = 20_000;

/// Why [`serve`] gave up.
#[derive(Debug, thiserror::Error)]
pub enum ServeError {
    /// The player is an outside engine, or its transposition table does not fit.
    #[error(transparent)]
    Player(#[from] PlayerError),
    /// The input or the output failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Speaks UGI until `quit` or the end of the input. A bad command changes nothing, and is answered with
/// `info string error: ...`.
///
/// Commands are obeyed in order, so some wait for the search under way. The input is read on meanwhile, and `stop` or
/// `quit` at once ends every search that was asked for before it.
pub fn serve(entrant: &Entrant, input: impl BufRead, output: impl Write + Send) -> Result<(), ServeError> {
    if let Program::Outside(_) = entrant.program() {
        return Err(PlayerError::new(entrant.name(), "it speaks UGI already; run it directly").into());
    }
    serve_player(Builtin::new(entrant.clone(), None)?, input, output)
}

/// As [`serve`], for the modern search with an evaluator of your own.
pub fn serve_evaluator(
    name: &str,
    evaluator: CustomEvaluator,
    input: impl BufRead,
    output: impl Write + Send,
) -> Result<(), ServeError> {
    // Weights without a policy give it the same options as the search of any other evaluator that has none.
    let entrant = Entrant::from_weights(name, Linear::classic_distance().into());
    serve_player(Builtin::new(entrant, Some(evaluator))?, input, output)
}

fn serve_player(player: Builtin, input: impl BufRead, output: impl Write + Send) -> Result<(), ServeError> {
    let shared = Shared {
        player: Mutex::new(player),
        output: Mutex::new(BufWriter::new(output)),
        stop: AtomicBool::new(false),
        stops_ahead: AtomicUsize::new(0),
    };
    let (sender, receiver) = mpsc::sync_channel(MAX_WAITING_COMMANDS);
    thread::scope(|scope| {
        let session = scope.spawn(|| obey_all(receiver, &shared));
        let read = read_all(input, sender, &shared).inspect_err(|_| shared.announce_stop());
        let obeyed = session.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        Ok(read.and(obeyed)?)
    })
}

/// A line of the input, or why it was not read.
type Command = Result<String, String>;

fn read_all<W: Write>(mut input: impl BufRead, commands: SyncSender<Command>, shared: &Shared<W>) -> io::Result<()> {
    let mut bytes = Vec::new();
    while input.by_ref().take(MAX_COMMAND_BYTES).read_until(b'\n', &mut bytes)? > 0 {
        let command = if bytes.len() as u64 == MAX_COMMAND_BYTES && !bytes.ends_with(b"\n") {
            input.skip_until(b'\n')?;
            Err(format!("a command is longer than {MAX_COMMAND_BYTES} bytes"))
        } else {
            Ok(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned())
        };
        let word = command.as_deref().map_or("", |line| first_word(line).0);
        let is_last = word == "quit";
        if is_last || word == "stop" {
            shared.announce_stop();
        }
        if commands.send(command).is_err() || is_last {
            break;
        }
        bytes.clear();
    }
    Ok(())
}

fn obey_all<W: Write + Send>(commands: Receiver<Command>, shared: &Shared<W>) -> io::Result<()> {
    thread::scope(|scope| {
        let mut session = Session {
            shared,
            scope,
            search: None,
            rules: Rules::default(),
            ply_limit: Game::MAX_PLIES,
            setup: Setup::Game(Game::default()),
            games: 0,
        };
        for command in commands {
            match command {
                Ok(line) => session.obey(&line),
                Err(cause) => shared.complain(cause),
            }
            shared.flush()?;
        }
        session.finish_search();
        shared.flush()
    })
}

/// What the threads that read, obey and search all use.
struct Shared<W: Write> {
    player: Mutex<Builtin>,
    output: Mutex<BufWriter<W>>,
    /// Ends the search under way.
    stop: AtomicBool,
    /// How many `stop` and `quit` commands have been read and still wait their turn.
    stops_ahead: AtomicUsize,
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

    /// Ends the search under way, and each that starts before this stop has had its turn.
    fn announce_stop(&self) {
        self.stops_ahead.fetch_add(1, Ordering::SeqCst);
        self.stop.store(true, Ordering::SeqCst);
    }

    /// The flag is cleared first, so that a stop which is announced meanwhile is not lost.
    fn prepare_search(&self) {
        self.stop.store(false, Ordering::SeqCst);
        self.stop.fetch_or(self.stops_ahead.load(Ordering::SeqCst) > 0, Ordering::SeqCst);
    }

    fn search(&self, game: &Game, limits: &Limits, stop: &AtomicBool, infinite: bool) {
        let stop_if_unheard = || stop.fetch_or(self.flush().is_err(), Ordering::Relaxed);
        let mut reported_nodes = 0;
        let reply = self.player().think(game, limits, stop, &mut |result| {
            self.say(InfoLine(result));
            reported_nodes = result.nodes;
            if result.elapsed >= BRIEF {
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
    fn obey(&mut self, line: &str) {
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
                self.finish_search();
                self.shared.stops_ahead.fetch_sub(1, Ordering::SeqCst);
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
        let limits = limits_for(&shared.player(), &go, game.position().side());
        if !go.infinite && is_brief(&limits) {
            // Nothing cuts it short, so its answer does not depend on how soon a piped `quit` is read.
            shared.search(game, &limits, &AtomicBool::new(false), false);
        } else {
            let game = game.clone();
            shared.prepare_search();
            let thread = self.scope.spawn(move || shared.search(&game, &limits, &shared.stop, go.infinite));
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
    /// When the output fails, the search under way must not keep the process alive.
    fn drop(&mut self) {
        self.shared.stop.store(true, Ordering::Relaxed);
    }
}

/// The limits of `go`, or else the player's own. A runner's clock or node limit does not change the classic player,
/// which ratings are anchored to.
fn limits_for(player: &Builtin, go: &Go, side: Side) -> Limits {
    let keeps_its_depth = player.entrant().has_usual_depth() && go.depth.is_none() && !go.infinite;
    go.limits(side).filter(|_| !keeps_its_depth).unwrap_or_else(|| player.own_limits(None))
}

fn is_brief(limits: &Limits) -> bool {
    /// A move takes a small share of the clock.
    const MOVES_ON_A_CLOCK: u32 = 50;
    let time = limits.movetime.or(limits.clock.map(|clock| clock.remaining / MOVES_ON_A_CLOCK));
    time.is_some_and(|time| time <= BRIEF) || limits.nodes.is_some_and(|nodes| nodes <= BRIEF_NODES)
}
