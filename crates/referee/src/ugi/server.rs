//! A built-in player as a UGI engine.

use std::fmt::Display;
use std::io::{self, BufRead, BufWriter, Read, Write};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, Scope, ScopedJoinHandle};
use std::time::Duration;

use loa_engine::ugi::{DeclaredOption, Go, InfoLine, MULTI_PV_OPTION, OptionKind, Request, Session, first_word};
use loa_engine::{Clock, Limits};
use loa_eval::{CustomEvaluator, Linear};
use loa_rules::{Game, Side};

use super::wanted_lines::WantedLines;
use crate::builtin::Builtin;
use crate::entrant::PlayerKind;
use crate::limits::whole_number;
use crate::{Entrant, Player, PlayerError, Tunable};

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

/// Speaks UGI or UCI until `quit` or the end of the input.
///
/// Commands are obeyed in order, so some wait for the search under way. The input is read on meanwhile, and `stop` or
/// `quit` at once ends every search that was asked for before it.
pub fn serve(entrant: &Entrant, input: impl BufRead, output: impl Write + Send) -> Result<(), ServeError> {
    if let PlayerKind::Outside(_) = entrant.kind() {
        return Err(PlayerError::new(entrant.name(), "it is an engine already, so run it directly").into());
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
        let server = scope.spawn(|| obey_all(receiver, &shared));
        let read = read_all(input, sender, &shared).inspect_err(|_| shared.announce_stop());
        let obeyed = server.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        Ok(read.and(obeyed)?)
    })
}

fn read_all<W: Write>(mut input: impl BufRead, commands: SyncSender<String>, shared: &Shared<W>) -> io::Result<()> {
    /// Enough of a line is kept for the session to see that it is too long.
    const KEPT_BYTES: usize = Session::MAX_COMMAND_BYTES + 1;
    let mut bytes = Vec::new();
    while input.by_ref().take(KEPT_BYTES as u64).read_until(b'\n', &mut bytes)? > 0 {
        if bytes.len() == KEPT_BYTES && !bytes.ends_with(b"\n") {
            input.skip_until(b'\n')?;
        }
        let line = String::from_utf8_lossy(&bytes).into_owned();
        let (command, _) = first_word(&line);
        let is_last = command == "quit";
        if is_last || command == "stop" {
            shared.announce_stop();
        }
        if commands.send(line).is_err() || is_last {
            break;
        }
        bytes.clear();
    }
    Ok(())
}

fn obey_all<W: Write + Send>(commands: Receiver<String>, shared: &Shared<W>) -> io::Result<()> {
    thread::scope(|scope| {
        let has_searcher = shared.player().searcher().is_some();
        let mut session = if has_searcher { Session::with_search_moves() } else { Session::default() };
        let mut server = Server { shared, scope, search: None, games: 0, lines: has_searcher.then_some(1) };
        for line in commands {
            server.obey(&mut session, &line);
            shared.flush()?;
        }
        server.finish_search();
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

    /// Queues whole lines. If the output has failed, the next flush says so.
    fn write(&self, lines: impl Display) {
        let _ = write!(self.output(), "{lines}");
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

    fn search(&self, game: &Game, limits: &Limits, selection: &WantedLines, stop: &AtomicBool, infinite: bool) {
        let stop_if_unheard = || stop.fetch_or(self.flush().is_err(), Ordering::Relaxed);
        let mut reported_nodes = 0;
        let reply = selection.think(&mut self.player(), game, limits, stop, &mut |info: InfoLine| {
            self.write(format_args!("{info}\n"));
            reported_nodes = info.result.nodes;
            if info.result.elapsed >= BRIEF {
                stop_if_unheard();
            }
        });
        if reply.nodes != reported_nodes {
            self.write(format_args!("info nodes {}\n", reply.nodes));
        }
        // An infinite search may run out of things to search, but it answers only when told to stop.
        while infinite && !stop_if_unheard() {
            thread::park_timeout(Duration::from_secs(1));
        }
        self.write(format_args!("bestmove {}\n", reply.best));
        stop_if_unheard();
    }
}

struct Search<'scope> {
    thread: ScopedJoinHandle<'scope, ()>,
    infinite: bool,
}

/// Carries out the session's requests.
struct Server<'scope, 'env, W: Write> {
    shared: &'env Shared<W>,
    scope: &'scope Scope<'scope, 'env>,
    search: Option<Search<'scope>>,
    games: u64,
    /// How many lines to report, if the player can give several.
    lines: Option<usize>,
}

impl<W: Write + Send> Server<'_, '_, W> {
    fn obey(&mut self, session: &mut Session, line: &str) {
        let shared = self.shared;
        let request = session.receive(line);
        if !matches!(request, Request::Write(_)) {
            self.finish_search();
        }
        match request {
            Request::Write(lines) | Request::NoSearch(lines) => shared.write(lines),
            Request::Handshake => shared.write(handshake(session, shared.player().entrant(), self.lines)),
            Request::NewGame => {
                self.games += 1;
                shared.player().reset(self.games);
            }
            Request::SetOption(name, value) if name.eq_ignore_ascii_case(MULTI_PV_OPTION) && self.lines.is_some() => {
                match whole_number(MULTI_PV_OPTION, value, WantedLines::LINES) {
                    Ok(lines) => self.lines = Some(lines),
                    Err(cause) => shared.write(Session::refusal(cause)),
                }
            }
            Request::SetOption(name, value) => {
                if let Err(error) = shared.player().set(name, value) {
                    shared.write(Session::refusal(error.cause));
                }
            }
            Request::Search(game, go) => self.start_search(game, go),
            Request::Stop | Request::Quit => _ = shared.stops_ahead.fetch_sub(1, Ordering::SeqCst),
        }
    }

    fn start_search(&mut self, game: &Game, go: Go) {
        let shared = self.shared;
        let limits = limits_for(&shared.player(), &go, game.position().side());
        let Go { infinite, search_moves, .. } = go;
        let selection = WantedLines { lines: self.lines.unwrap_or(1), moves: search_moves };
        if !infinite && is_brief(&limits) {
            // Nothing cuts it short, so its answer does not depend on how soon a piped `quit` is read.
            shared.search(game, &limits, &selection, &AtomicBool::new(false), false);
        } else {
            let game = game.clone();
            shared.prepare_search();
            let thread = self.scope.spawn(move || shared.search(&game, &limits, &selection, &shared.stop, infinite));
            self.search = Some(Search { thread, infinite });
        }
    }
}

impl<W: Write> Server<'_, '_, W> {
    /// Waits for the search under way, stopping it if it would never end.
    fn finish_search(&mut self) {
        let Some(Search { thread, infinite }) = self.search.take() else { return };
        self.shared.stop.fetch_or(infinite, Ordering::Relaxed);
        thread.thread().unpark();
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    }
}

impl<W: Write> Drop for Server<'_, '_, W> {
    /// When the output fails, the search under way must not keep the process alive.
    fn drop(&mut self) {
        self.shared.stop.store(true, Ordering::Relaxed);
    }
}

fn handshake(session: &Session, entrant: &Entrant, lines: Option<usize>) -> String {
    let declare = |Tunable { key, value, min, max }| {
        // Runners look for these two by their usual spelling.
        let usual = ["Hash", "Threads"].into_iter().find(|name| name.eq_ignore_ascii_case(&key));
        DeclaredOption { name: usual.map_or(key, String::from), kind: OptionKind::Spin { default: value, min, max } }
    };
    let multi_pv = lines.map(|lines| Tunable::new(MULTI_PV_OPTION, lines, WantedLines::LINES));
    let options: Vec<_> = entrant.kind().keys().into_iter().chain(multi_pv).map(declare).collect();
    let name = format!("loa {} {}", env!("CARGO_PKG_VERSION"), entrant.name());
    session.handshake(&name, Some("the loa project"), &options)
}

/// The limits of `go`, or else the player's own. A runner's clock or node limit does not change the classic player,
/// which ratings are anchored to.
fn limits_for(player: &Builtin, go: &Go, side: Side) -> Limits {
    let keeps_its_depth = player.entrant().has_usual_depth() && go.depth.is_none() && !go.infinite;
    go.limits(side).filter(|_| !keeps_its_depth).unwrap_or_else(|| player.own_limits(None))
}

fn is_brief(limits: &Limits) -> bool {
    /// A move takes a small share of a clock that has to last for the whole game.
    const MOVES_PER_CLOCK: u32 = 50;
    let share = |clock: Clock| clock.remaining / clock.moves_to_go.unwrap_or(u32::MAX).min(MOVES_PER_CLOCK);
    let time = limits.movetime.or(limits.clock.map(share));
    time.is_some_and(|time| time <= BRIEF) || limits.nodes.is_some_and(|nodes| nodes <= BRIEF_NODES)
}
