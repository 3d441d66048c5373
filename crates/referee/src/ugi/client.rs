//! An outside engine as a [`Player`].

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use loa_engine::ugi::{
    DeclaredOption, Go, Info, OptionKind, PLY_LIMIT_OPTION, RULES_OPTION, UNTIMED_OPTION, first_word, write_position,
};
use loa_rules::{Ending, Game, Move};

use super::OutsideEngine;
use super::connection::{Connection, Deadline};
use super::handshake::{handshake_time, launch, set_option};
use crate::entrant::PlayerKind;
use crate::spec::OPTION_PREFIX;
use crate::{Entrant, Player, PlayerError, Reply, Tunable, Turn, TurnError};

pub(crate) struct OutsidePlayer {
    entrant: Entrant,
    /// It is `None` after a fault, until the next game restarts the engine.
    connection: Option<Connection>,
    declared: Vec<DeclaredOption>,
    /// `setoption` lines to send before the next game.
    pending: String,
    /// The lines that last told it the rules and the ply limit.
    conditions: String,
    /// Whether it has given a move since it last said `readyok`.
    has_moved: bool,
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
        Ok(Self { entrant, connection: Some(connection), declared, pending, conditions, has_moved: false, request })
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
        let PlayerKind::Outside(engine) = self.entrant.kind() else { unreachable!("it was started from one") };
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
        let deadline = Deadline::from_now(allowed, interrupt);
        let answer = connection.ask(&self.request, deadline, read);
        let answer = answer.unwrap_or_else(|breakdown| Err(connection.explain(breakdown, deadline, late)));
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
        let options = std::mem::take(&mut self.pending);
        self.request = format!("{options}{news}{}newgame\nisready\n", self.engine().dialect.name());
        self.has_moved = false;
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
        // All that comes before `readyok` is left over from the last search, such as a second `bestmove`.
        let mut is_stale = std::mem::replace(&mut self.has_moved, true);
        if is_stale {
            self.request.push_str("isready\n");
        }
        go.write(self.engine().dialect, &mut self.request);

        let late = if limits.is_timed() { Ending::Time } else { Ending::Hang };
        let mut info = Info::default();
        let best = self.exchange(turn.allowed, turn.interrupt, late, |line| {
            match first_word(line) {
                ("readyok", _) => is_stale = false,
                _ if is_stale => {}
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
        if let PlayerKind::Outside(engine) = changed.kind() {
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

fn legal_move(game: &Game, text: &str) -> Result<Move, TurnError> {
    // UCI engines say this when they have no move, which under our rules is a pass.
    if text == "(none)" && game.position().allows(Move::PASS) {
        return Ok(Move::PASS);
    }
    let illegal = |cause: String| TurnError::fault(Ending::IllegalMove, cause);
    let mv = text.parse::<Move>().map_err(|error| illegal(error.to_string()))?;
    game.position().try_play(mv).map(|_| mv).map_err(|error| illegal(error.to_string()))
}
