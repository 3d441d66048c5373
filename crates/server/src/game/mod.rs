//! One online game: its seats, moves and ending. Each action changes nothing when it is repeated or refused.
//!
//! Every time here is the server's uptime, so that time stands still while the server is down.

mod name;
mod offers;
mod stored;
mod time;
mod view;

use std::time::Duration;

use loa_clock::TimeControl;
use loa_rules::{Ending, Game, GameRecord, GameResult, Move, Outcome, Rules, Side, Start};
use serde::{Deserialize, Serialize};

pub use self::name::Name;
pub use self::offers::Action;
pub use self::view::GameView;
use crate::refusal::{Code, Refusal};

pub const SIDES: [Side; 2] = [Side::First, Side::Second];

/// What the players agree on before a game.
#[derive(Clone, Copy, Default)]
pub struct Terms {
    pub start: Start,
    pub rules: Rules,
    pub clock: Option<TimeControl>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Waiting,
    Playing,
    Finished,
    Dropped,
}

/// The database holds this as JSON, so a change to its fields needs a new version of the database.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct OnlineGame {
    pub id: String,
    /// A quick match and a rematch have none.
    pub invite: Option<String>,
    pub version: u64,
    /// The ID of the next game between these players.
    pub rematch: Option<String>,
    status: Status,
    #[serde(with = "stored::board")]
    board: Game,
    #[serde(with = "stored::outcome")]
    outcome: Option<Outcome>,
    clock: Option<TimeControl>,
    seats: [Option<Seat>; 2],
    /// When the last move was made, or else the last seat taken.
    since: Duration,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Seat {
    name: String,
    /// The clock as it stood at the start of the turn.
    time_left: Duration,
    /// When the player was last heard from. It is `None` while they are connected.
    left_at: Option<Duration>,
    /// The ply of the player's latest offer of a draw, whether or not it stands.
    draw_offered_at: Option<usize>,
    offers_draw: bool,
    offers_rematch: bool,
}

impl OnlineGame {
    /// A game with both seats empty.
    pub fn new(id: String, invite: Option<String>, terms: Terms) -> Self {
        Self {
            id,
            invite,
            version: 0,
            rematch: None,
            status: Status::Waiting,
            board: Game::new(terms.start, terms.rules).with_ply_limit(Game::USUAL_PLY_LIMIT),
            outcome: None,
            clock: terms.clock,
            seats: [None, None],
            since: Duration::ZERO,
        }
    }

    pub fn status(&self) -> Status {
        self.status
    }

    pub fn is_open(&self) -> bool {
        matches!(self.status, Status::Waiting | Status::Playing)
    }

    pub fn terms(&self) -> Terms {
        Terms { start: self.board.start(), rules: self.board.rules(), clock: self.clock }
    }

    pub fn name(&self, side: Side) -> &str {
        self.seats[side.index()].as_ref().map_or("", |seat| &seat.name)
    }

    pub fn free_side(&self) -> Result<Side, Refusal> {
        if self.status == Status::Dropped {
            return Err(self.wrong_status());
        }
        let free = SIDES.into_iter().find(|side| self.seats[side.index()].is_none());
        free.ok_or_else(|| {
            Code::SeatTaken.because("This game has both its players. A join can be repeated only with its `key`.")
        })
    }

    pub fn sit(&mut self, side: Side, name: &str, now: Duration) {
        let time_left = self.clock.map_or(Duration::ZERO, |clock| clock.base);
        self.seats[side.index()] = Some(Seat { name: name.into(), time_left, left_at: Some(now), ..Seat::default() });
        self.since = now;
        if self.seats.iter().all(Option::is_some) {
            self.status = Status::Playing;
        }
    }

    pub fn play(&mut self, side: Side, ply: usize, mv: Move, now: Duration) -> Result<(), Refusal> {
        let is_repeat = self.board.moves().get(ply) == Some(&mv) && self.board.positions()[ply].side() == side;
        if is_repeat {
            return Ok(());
        }
        self.require(Status::Playing)?;
        self.require_ply(ply)?;
        if side != self.turn() {
            return Err(Code::NotYourTurn.because("It is your opponent's turn."));
        }
        let time_left = self.time_left_after_move(now);
        self.board.try_play(mv).map_err(|illegal| Code::IllegalMove.because(illegal))?;
        self.seat_mut(side).time_left = time_left;
        self.seat_mut(!side).offers_draw = false;
        self.since = now;
        if let Some(outcome) = self.board.outcome() {
            self.finish(outcome, now);
        }
        Ok(())
    }

    pub fn resign(&mut self, side: Side, now: Duration) -> Result<(), Refusal> {
        let loss = win_for(!side, Ending::Resignation);
        if self.outcome != Some(loss) {
            self.require(Status::Playing)?;
            self.finish(loss, now);
        }
        Ok(())
    }

    pub fn cancel(&mut self) -> Result<(), Refusal> {
        if self.status == Status::Finished {
            return Err(self.wrong_status());
        }
        if self.has_started() {
            return Err(Code::WrongStatus.because("Both sides have moved, so resign or offer a draw instead."));
        }
        self.status = Status::Dropped;
        Ok(())
    }

    /// The game as a row of a games file.
    pub fn record(&self, number: u64) -> GameRecord {
        // This keeps someone who takes an engine's name from being rated as that engine.
        const IDENTITY: &str = "source=online";
        // With one name for both, a game would pass for self-play. In a games file, `?` stands for no name.
        let name = |side| match self.name(side) {
            "" | "?" => format!("Anonymous ({side})"),
            name if name == self.name(!side) => format!("{name} ({side})"),
            name => name.into(),
        };
        GameRecord {
            game: number,
            first: name(Side::First),
            second: name(Side::Second),
            first_identity: IDENTITY.into(),
            second_identity: IDENTITY.into(),
            result: self.outcome.map(|outcome| outcome.result),
            ending: self.outcome.map_or(Ending::Unfinished, |outcome| outcome.ending),
            ..GameRecord::of(&self.board)
        }
    }

    fn ply(&self) -> usize {
        self.board.moves().len()
    }

    fn turn(&self) -> Side {
        self.board.position().side()
    }

    /// Whether both sides have moved. An invite is often taken up while its sender is away, so no time counts before.
    fn has_started(&self) -> bool {
        self.ply() >= 2
    }

    fn seat(&self, side: Side) -> &Seat {
        self.seats[side.index()].as_ref().expect("the seat is taken")
    }

    fn seat_mut(&mut self, side: Side) -> &mut Seat {
        self.seats[side.index()].as_mut().expect("the seat is taken")
    }

    fn finish(&mut self, outcome: Outcome, now: Duration) {
        for side in SIDES {
            self.seat_mut(side).time_left = self.time_left(side, now);
        }
        self.status = Status::Finished;
        self.outcome = Some(outcome);
    }

    fn require(&self, status: Status) -> Result<(), Refusal> {
        if self.status == status { Ok(()) } else { Err(self.wrong_status()) }
    }

    fn require_ply(&self, ply: usize) -> Result<(), Refusal> {
        if ply == self.ply() {
            return Ok(());
        }
        Err(Code::WrongPly.because(format!("The game is at ply {}, not {ply}.", self.ply())))
    }

    fn wrong_status(&self) -> Refusal {
        Code::WrongStatus.because(match self.status {
            Status::Waiting => "The game is still waiting for its second player.",
            Status::Playing => "The game is not over yet.",
            Status::Finished => "The game is over.",
            Status::Dropped => "The game was dropped before it started.",
        })
    }
}

fn win_for(side: Side, ending: Ending) -> Outcome {
    Outcome { result: GameResult::win_for(side), ending }
}

#[test]
fn a_record_has_two_different_names() {
    for (names, recorded) in [(["A", "A"], ["A (first)", "A (second)"]), (["?", "B"], ["Anonymous (first)", "B"])] {
        let mut game = OnlineGame::new("id".into(), None, Terms::default());
        SIDES.into_iter().for_each(|side| game.sit(side, names[side.index()], Duration::ZERO));
        let GameRecord { first, second, .. } = game.record(0);
        assert_eq!([first, second], recorded);
    }
}
