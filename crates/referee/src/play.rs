//! The game loop, for matches and self-play alike.

use std::ops::AddAssign;
use std::time::Duration;

use loa_jobs::Stop;
use loa_rules::{Ending, Game, GameRecord, GameResult, Move, Outcome, Score, Side};

use crate::stopwatch::Stopwatch;
use crate::timekeeper::Timekeeper;
use crate::{Fault, GameSettings, Player, PlayerError, Reply, Turn, TurnError};

/// Who sits at the board.
pub enum Seats<'a> {
    /// One player takes both sides, so that each of its searches builds on the last.
    One(&'a mut dyn Player),
    /// The first player and the second.
    Two(&'a mut dyn Player, &'a mut dyn Player),
}

impl Seats<'_> {
    fn of(&mut self, side: Side) -> &mut dyn Player {
        match (self, side) {
            (Self::One(player), _) | (Self::Two(player, _), Side::First) | (Self::Two(_, player), Side::Second) => {
                *player
            }
        }
    }
}

/// What self-play may do to a game that a match may not.
pub struct Steering<'a> {
    /// The game is given up as soon as this is false.
    pub is_wanted: &'a dyn Fn(&Game) -> bool,
    /// Given the mover's score, it may name a move to play in place of the best one.
    pub deviate: &'a mut dyn FnMut(&Game, Score) -> Option<Move>,
}

/// The work that a player did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effort {
    /// The moves that it chose.
    pub moves: u64,
    /// The nodes that it says it searched.
    pub nodes: u64,
    /// The time that it took, by the referee's clock.
    pub time: Duration,
}

impl AddAssign for Effort {
    fn add_assign(&mut self, other: Self) {
        self.moves += other.moves;
        self.nodes = self.nodes.saturating_add(other.nodes);
        self.time += other.time;
    }
}

/// A finished game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Played {
    /// Its record, numbered 0 and in no pair.
    pub record: GameRecord,
    /// The first and the second player's work.
    pub effort: [Effort; 2],
    /// Who lost by a fault, and how.
    pub fault: Option<(Side, Fault)>,
}

/// Plays a game on from `opening`. It gives `None` if `stop` came first, and an error if an outside engine that had
/// broken down could not be restarted.
///
/// ```
/// use loa_referee::{Entrant, GameSettings, Seats, Shipped, play_game};
///
/// let build = |spec: &str| Entrant::resolve(&spec.parse()?, &Shipped::default())?.build();
/// let (mut classic, mut random, settings) = (build("classic,depth=2")?, build("random")?, GameSettings::default());
/// let seats = Seats::Two(&mut *classic, &mut *random);
/// let played = play_game(settings.new_game(), seats, &settings, 1, &Default::default())?.unwrap();
/// assert_eq!(played.record.result, Some(loa_rules::GameResult::FirstWins));
/// # Ok::<(), loa_referee::PlayerError>(())
/// ```
pub fn play_game(
    opening: Game,
    seats: Seats,
    settings: &GameSettings,
    seed: u64,
    stop: &Stop,
) -> Result<Option<Played>, PlayerError> {
    let steering = Steering { is_wanted: &|_| true, deviate: &mut |_, _| None };
    play_steered_game(opening, seats, settings, seed, stop, steering)
}

/// As [`play_game`], but `steering` may replace moves. It also gives `None` as soon as the game is no longer wanted.
pub fn play_steered_game(
    opening: Game,
    mut seats: Seats,
    settings: &GameSettings,
    seed: u64,
    stop: &Stop,
    steering: Steering,
) -> Result<Option<Played>, PlayerError> {
    let timekeepers =
        [Side::First, Side::Second].map(|side| Timekeeper::new(seats.of(side).entrant().limits(), settings));
    let opening_plies = opening.moves().len();
    let mut state = GameLoop {
        game: opening,
        seats,
        settings,
        stop,
        steering,
        timekeepers,
        scores: vec![None; opening_plies],
        best_moves: vec![None; opening_plies],
        effort: Default::default(),
    };
    let (outcome, fault) = match state.play_out(seed) {
        Ok(outcome) => (outcome, None),
        Err((side, TurnError::Fault(fault))) => {
            (Outcome { result: GameResult::win_for(!side), ending: fault.ending }, Some((side, fault)))
        }
        Err((_, TurnError::Interrupted)) => return Ok(None),
        Err((_, TurnError::Unusable(error))) => return Err(error),
    };
    let record = GameRecord {
        first: state.seats.of(Side::First).entrant().name().into(),
        second: state.seats.of(Side::Second).entrant().name().into(),
        opening_plies: opening_plies as u16,
        scores: state.scores,
        best_moves: state.best_moves,
        result: Some(outcome.result),
        ending: outcome.ending,
        ..GameRecord::of(&state.game)
    };
    Ok(Some(Played { record, effort: state.effort, fault }))
}

/// A game under way.
struct GameLoop<'a, 'p, 's> {
    game: Game,
    seats: Seats<'p>,
    settings: &'a GameSettings,
    stop: &'a Stop,
    steering: Steering<'s>,
    timekeepers: [Timekeeper; 2],
    scores: Vec<Option<Score>>,
    best_moves: Vec<Option<Move>>,
    effort: [Effort; 2],
}

impl GameLoop<'_, '_, '_> {
    fn play_out(&mut self, seed: u64) -> Result<Outcome, (Side, TurnError)> {
        let players = if matches!(self.seats, Seats::One(_)) { 1 } else { 2 };
        for side in [Side::First, Side::Second].into_iter().take(players) {
            self.seats.of(side).new_game(&self.game, seed, self.stop.flag()).map_err(|failure| (side, failure))?;
        }
        loop {
            let side = self.game.position().side();
            match self.game.outcome().or_else(|| self.adjudicate()) {
                _ if !(self.steering.is_wanted)(&self.game) => return Err((side, TurnError::Interrupted)),
                Some(outcome) => return Ok(outcome),
                None if self.stop.is_due() => return Err((side, TurnError::Interrupted)),
                None => self.play_move(side).map_err(|failure| (side, failure))?,
            }
        }
    }

    fn play_move(&mut self, side: Side) -> Result<(), TurnError> {
        let (reply, time) = self.ask(side)?;
        self.timekeepers[side.index()].charge(time)?;
        let score = reply.score.filter(|_| self.seats.of(side).entrant().scores_on_our_scale());
        let deviation = score.and_then(|score| (self.steering.deviate)(&self.game, score));
        // An illegal best move loses, even where it would not have been played.
        let played = deviation.filter(|_| self.game.position().allows(reply.best)).unwrap_or(reply.best);
        self.game.try_play(played).map_err(|illegal| TurnError::fault(Ending::IllegalMove, illegal))?;
        self.scores.push(score);
        self.best_moves.push(score.map(|_| reply.best));
        self.effort[side.index()] += Effort { moves: 1, nodes: reply.nodes, time };
        Ok(())
    }

    /// A player's move, and the time that it took.
    fn ask(&mut self, side: Side) -> Result<(Reply, Duration), TurnError> {
        let turn = Turn {
            game: &self.game,
            clocks: self.timekeepers.each_ref().map(Timekeeper::clock),
            allowed: self.timekeepers[side.index()].allowed(),
            interrupt: self.stop.flag(),
        };
        let player = self.seats.of(side);
        let mut stopwatch = Stopwatch::start();
        let mut reply = player.choose(&turn)?;
        // The player's own clock ran on through the suspension and cut its search short, so it gets the move afresh.
        if player.entrant().limits().is_timed() && stopwatch.saw_suspension() {
            stopwatch = Stopwatch::start();
            reply = player.choose(&turn)?;
        }
        Ok((reply, stopwatch.elapsed()))
    }

    /// A win for the side that the latest scores, of both players, all favour by enough.
    fn adjudicate(&self) -> Option<Outcome> {
        let enough = i32::from(self.settings.adjudicate?);
        let since = self.scores.len().checked_sub(self.settings.adjudicate_plies.into())?;
        let favours = |winner: Side| {
            self.scores[since..].iter().zip(&self.game.positions()[since..]).all(|(score, position)| {
                let sign = if position.side() == winner { 1 } else { -1 };
                score.is_some_and(|score| sign * i32::from(score.0) >= enough)
            })
        };
        let winner = [Side::First, Side::Second].into_iter().find(|&side| favours(side))?;
        Some(Outcome { result: GameResult::win_for(winner), ending: Ending::Adjudication })
    }
}
