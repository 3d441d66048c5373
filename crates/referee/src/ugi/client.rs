//! An outside engine as a [`Player`].

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use loa_engine::ugi::{
    DeclaredOption, Dialect, Go, Info, OptionKind, PLY_LIMIT_OPTION, RULES_OPTION, UNTIMED_OPTION, first_word,
    write_position,
};
use loa_rules::{Ending, Game, Move};
use loa_wording::{excerpt, listed};

use super::OutsideEngine;
use super::connection::{Breakdown, Connection, Deadline, MAX_LINE_BYTES, MAX_REPLY_BYTES};
use crate::program::Program;
use crate::spec::OPTION_PREFIX;
use crate::{Entrant, Player, PlayerError, Reply, Tunable, Turn, TurnError};

/// The least time that an engine gets to answer `ugi` or `isready`. A short timeout is meant for moves, and a busy
/// machine may take this long to start any program.
const SHORTEST_HANDSHAKE: Duration = Duration::from_secs(2);
/// The most options that a hint lists.
const OPTIONS_LISTED: usize = 10;

pub(crate) struct OutsidePlayer {
    entrant: Entrant,
    /// `None` from a fault until the next game restarts the engine.
    connection: Option<Connection>,
    declared: Vec<DeclaredOption>,
    /// `setoption` lines to send before the next game.
    pending: String,
    /// The lines that last told it the rules and the ply limit.
    conditions: String,
    request: String,
}

impl OutsidePlayer {
    pub fn start(entrant: &Entrant, engine: &OutsideEngine) -> Result<Self, PlayerError> {
        let (connection, declared) =
            launch(entrant, engine).map_err(|cause| PlayerError::new(entrant.name(), cause))?;
        let mut entrant = entrant.clone();
        let says_untimed = |option: &DeclaredOption| {
            option.name.eq_ignore_ascii_case(UNTIMED_OPTION)
                && matches!(option.kind, OptionKind::Check { default: true })
        };
        if declared.iter().any(says_untimed) {
            entrant.accept_untimed();
        }
        let [pending, conditions, request] = Default::default();
        Ok(Self { entrant, connection: Some(connection), declared, pending, conditions, request })
    }

    /// Its spin options, apart from those that set the conditions of play.
    pub fn tunables(&self) -> Vec<Tunable> {
        let is_condition =
            |name: &str| ["hash", "threads", PLY_LIMIT_OPTION].iter().any(|n| n.eq_ignore_ascii_case(name));
        let tunable = |option: &DeclaredOption| {
            let OptionKind::Spin { default, min, max } = option.kind else { return None };
            let given = self.engine().options.iter().find(|(name, _)| name.eq_ignore_ascii_case(&option.name));
            let value = given.and_then(|(_, value)| value.parse().ok()).unwrap_or(default);
            Some(Tunable { key: format!("{OPTION_PREFIX}{}", option.name), value, min, max })
        };
        self.declared.iter().filter(|option| !is_condition(&option.name)).filter_map(tunable).collect()
    }

    fn engine(&self) -> &OutsideEngine {
        let Program::Outside(engine) = self.entrant.program() else { unreachable!("it was started from one") };
        engine
    }

    /// Sends the request and reads the answer. An engine that fails at that is ended.
    fn exchange<T>(
        &mut self,
        allowed: Duration,
        interrupt: &AtomicBool,
        late: Ending,
        read: impl FnMut(&str) -> Option<Result<T, TurnError>>,
    ) -> Result<T, TurnError> {
        let mut connection =
            self.connection.take().ok_or_else(|| TurnError::fault(Ending::Crash, "it is not running"))?;
        let answer = ask(&mut connection, &self.request, allowed, interrupt, late, read).and_then(|answer| answer);
        match &answer {
            Ok(_) => self.connection = Some(connection),
            Err(TurnError::Fault(fault)) => connection.note('#', &format!("{}: {fault}", fault.ending)),
            Err(_) => {}
        }
        answer
    }
}

impl Player for OutsidePlayer {
    fn entrant(&self) -> &Entrant {
        &self.entrant
    }

    fn new_game(&mut self, game: &Game, _: u64, interrupt: &AtomicBool) -> Result<(), TurnError> {
        if self.connection.is_none() {
            *self = Self::start(&self.entrant, self.engine()).map_err(|error| {
                TurnError::Unusable(PlayerError {
                    cause: format!("it could not be restarted: {}", error.cause),
                    ..error
                })
            })?;
        }
        // An engine that lacks these options plays by its own idea of the rules, and is judged by ours.
        let conditions: String =
            [(RULES_OPTION, game.rules().to_string()), (PLY_LIMIT_OPTION, game.ply_limit().to_string())]
                .iter()
                .filter(|(name, _)| !self.engine().options.iter().any(|(given, _)| given.eq_ignore_ascii_case(name)))
                .filter_map(|(name, value)| set_option(&self.declared, name, value).ok())
                .collect();
        let news = if conditions == self.conditions { "" } else { &conditions };
        self.request = format!("{}{news}uginewgame\nisready\n", std::mem::take(&mut self.pending));
        self.conditions = conditions;
        self.exchange(handshake_time(&self.entrant), interrupt, Ending::Hang, |line| {
            (line == "readyok").then_some(Ok(()))
        })
    }

    fn choose(&mut self, turn: &Turn) -> Result<Reply, TurnError> {
        let limits = *self.entrant.limits();
        // Engines expect both clocks, so an opponent with none is shown with the engine's own.
        let own_clock = turn.clocks[turn.game.position().side().index()];
        let clocks = turn.clocks.map(|clock| own_clock.map(|own| clock.unwrap_or(own)));
        let go = Go {
            depth: limits.depth.map(u32::from),
            nodes: limits.nodes.or(limits.soft_nodes),
            movetime: limits.movetime,
            times: clocks.map(|clock| Some(clock?.remaining)),
            increments: clocks.map(|clock| Some(clock?.increment)),
            ..Go::default()
        };
        self.request.clear();
        write_position(turn.game, &mut self.request);
        go.write(Dialect::Ugi, &mut self.request);

        let (late, mut info) = (if limits.is_timed() { Ending::Time } else { Ending::Hang }, Info::default());
        let best = self.exchange(turn.allowed, turn.interrupt, late, |line| {
            match first_word(line) {
                ("bestmove", rest) => return Some(legal_move(turn.game, first_word(rest).0)),
                ("info", rest) => info.update(rest),
                _ => {}
            }
            None
        })?;
        Ok(Reply { best, score: info.score, nodes: info.nodes })
    }

    fn set(&mut self, key: &str, value: &str) -> Result<(), PlayerError> {
        let mut changed = self.entrant.clone();
        changed.set(key, value)?;
        if let Program::Outside(engine) = changed.program() {
            for (name, value) in
                engine.options.iter().filter(|option| !self.engine().options.contains(option)).collect::<Vec<_>>()
            {
                let line = set_option(&self.declared, name, value);
                self.pending += &line.map_err(|cause| PlayerError::new(changed.name(), cause))?;
            }
        }
        self.entrant = changed;
        Ok(())
    }
}

impl Drop for OutsidePlayer {
    fn drop(&mut self) {
        if let Some(connection) = self.connection.take() {
            connection.quit();
        }
    }
}

fn handshake_time(entrant: &Entrant) -> Duration {
    entrant.timeout().max(SHORTEST_HANDSHAKE)
}

/// Starts the engine, learns its options and sets ours.
fn launch(entrant: &Entrant, engine: &OutsideEngine) -> Result<(Connection, Vec<DeclaredOption>), String> {
    let mut connection = Connection::open(&mut engine.command()?, entrant.name(), engine.log.as_ref())
        .map_err(|error| format!("it cannot be started: {error}"))?;
    let mut declared = Vec::new();
    let mut shake_hands = |request: &str, answer: &str, declared: &mut Vec<_>| {
        let answered =
            ask(&mut connection, request, handshake_time(entrant), &AtomicBool::new(false), Ending::Hang, |line| {
                if let ("option", rest) = first_word(line) {
                    declared.extend(DeclaredOption::read(rest));
                }
                (line == answer).then_some(())
            });
        match answered {
            Err(TurnError::Fault(fault)) => {
                let hint =
                    if fault.ending == Ending::Hang { "\nhint: if it is slow to start, raise --timeout" } else { "" };
                Err(format!("it never said `{answer}` in the UGI handshake: {fault}{hint}"))
            }
            _ => Ok(()),
        }
    };
    shake_hands("ugi\n", "ugiok", &mut declared)?;
    let options = engine.options.iter().map(|(name, value)| set_option(&declared, name, value));
    shake_hands(&(options.collect::<Result<String, _>>()? + "isready\n"), "readyok", &mut declared)?;
    Ok((connection, declared))
}

/// One request and its answer. An answer that takes longer than `allowed` is the fault `late`.
fn ask<T>(
    connection: &mut Connection,
    request: &str,
    allowed: Duration,
    interrupt: &AtomicBool,
    late: Ending,
    read: impl FnMut(&str) -> Option<T>,
) -> Result<T, TurnError> {
    let deadline = Deadline::from_now(allowed, interrupt);
    let answer = connection.send(request, deadline).and_then(|()| connection.receive(deadline, read));
    answer.map_err(|breakdown| match breakdown {
        Breakdown::Interrupted => TurnError::Interrupted,
        Breakdown::Late => TurnError::fault(late, format!("it gave no answer in {:.3} s", allowed.as_secs_f64())),
        Breakdown::Gone => TurnError::fault(Ending::Crash, connection.describe_exit()),
        Breakdown::Flood => {
            let (line, reply) = (MAX_LINE_BYTES >> 10, MAX_REPLY_BYTES >> 20);
            TurnError::fault(
                Ending::Flood,
                format!("it wrote over {line} KiB on one line, or {reply} MiB in one answer"),
            )
        }
    })
}

fn set_option(declared: &[DeclaredOption], name: &str, value: &str) -> Result<String, String> {
    let Some(option) = declared.iter().find(|option| option.name.eq_ignore_ascii_case(name)) else {
        let names = || declared.iter().map(|option| excerpt(&option.name));
        let hint = match loa_wording::nearest_name(name, names()) {
            Some(nearest) => format!("the nearest is `{nearest}`"),
            None if declared.is_empty() => "it declares no options".into(),
            None => format!("it declares {}", listed(names(), OPTIONS_LISTED)),
        };
        return Err(format!("it has no option `{}`\nhint: {hint}", excerpt(name)));
    };
    option.setoption_line(value)
}

fn legal_move(game: &Game, text: &str) -> Result<Move, TurnError> {
    let illegal = |cause: String| TurnError::fault(Ending::IllegalMove, cause);
    let mv = text.parse::<Move>().map_err(|error| illegal(error.to_string()))?;
    game.position().try_play(mv).map(|_| mv).map_err(|error| illegal(error.to_string()))
}
