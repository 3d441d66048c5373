//! A game as the API shows it to anyone.

use std::time::Duration;

use loa_clock::TimeControl;
use loa_rules::{Ending, Move, Rules, Side, Start};
use serde::Serialize;

use super::{OnlineGame, SIDES, Seat, Status};
use crate::settings::Timeouts;

#[derive(Serialize)]
pub struct GameView {
    id: String,
    version: u64,
    status: Status,
    start: Start,
    rules: Rules,
    clock: Option<TimeControl>,
    players: Players,
    moves: Vec<String>,
    fen: String,
    turn: Option<String>,
    legal_moves: Vec<String>,
    clocks: Option<Clocks>,
    claim: Option<Claim>,
    draw_offer: Option<String>,
    rematch_offer: Option<String>,
    rematch: Option<String>,
    result: Option<i8>,
    ending: Option<Ending>,
}

#[derive(Serialize)]
struct Players {
    first: Option<Player>,
    second: Option<Player>,
}

#[derive(Serialize)]
struct Player {
    name: String,
    present: bool,
}

#[derive(Serialize)]
struct Clocks {
    first_ms: u64,
    second_ms: u64,
    running: Option<String>,
}

#[derive(Serialize)]
struct Claim {
    by: String,
    in_ms: u64,
}

impl OnlineGame {
    pub fn view(&self, patience: &Timeouts, now: Duration) -> GameView {
        let is_playing = self.status == Status::Playing;
        let texts = |moves: &[Move]| moves.iter().map(Move::to_string).collect();
        GameView {
            id: self.id.clone(),
            version: self.version,
            status: self.status,
            start: self.board.start(),
            rules: self.board.rules(),
            clock: self.clock,
            players: Players { first: self.player(Side::First), second: self.player(Side::Second) },
            moves: texts(self.board.moves()),
            fen: self.board.position().to_string(),
            turn: is_playing.then(|| self.turn().to_string()),
            legal_moves: if is_playing { texts(&self.board.legal_moves()) } else { Vec::new() },
            clocks: self.clock.map(|_| Clocks {
                first_ms: self.time_left(Side::First, now).as_millis() as u64,
                second_ms: self.time_left(Side::Second, now).as_millis() as u64,
                running: self.running().map(|side| side.to_string()),
            }),
            claim: self.claimable_at(patience).map(|time| Claim {
                by: (!self.turn()).to_string(),
                in_ms: time.saturating_sub(now).as_millis() as u64,
            }),
            draw_offer: self.side_that(|seat| seat.offers_draw && is_playing),
            rematch_offer: self.side_that(|seat| seat.offers_rematch && self.rematch.is_none()),
            rematch: self.rematch.clone(),
            result: self.outcome.map(|outcome| outcome.result as i8),
            ending: self.outcome.map(|outcome| outcome.ending),
        }
    }

    fn player(&self, side: Side) -> Option<Player> {
        let seat = self.seats[side.index()].as_ref()?;
        Some(Player { name: seat.name.clone(), present: seat.left_at.is_none() })
    }

    fn side_that(&self, test: impl Fn(&Seat) -> bool) -> Option<String> {
        SIDES.into_iter().find(|side| self.seats[side.index()].as_ref().is_some_and(&test)).map(|side| side.to_string())
    }
}
