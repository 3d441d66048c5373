//! Clocks, absence, and what happens when nobody acts.

use std::time::Duration;

use loa_clock::{GameClock, TimeControl};
use loa_rules::{Ending, Side};

use super::{OnlineGame, Status, win_for};
use crate::refusal::{Code, Refusal};
use crate::settings::Timeouts;

/// A longer clock is for a game that the players come back to, so absence counts as it does without one.
const LONGEST_LIVE_CLOCK: Duration = Duration::from_secs(3600);
/// Nobody should be paired with someone who has gone.
const QUICK_MATCH_ABSENCE: Duration = Duration::from_secs(15);
/// If a game with no clock has been claimable for this long, the server claims it, so that it does not stay open.
const UNCLAIMED: Duration = Duration::from_secs(30 * 86_400);

impl OnlineGame {
    /// The side whose time is running, if the game has a clock.
    pub(super) fn running(&self) -> Option<Side> {
        (self.status == Status::Playing && self.has_started()).then(|| self.turn())
    }

    fn running_clock(&self) -> Option<GameClock> {
        let control = TimeControl { base: self.seat(self.running()?).time_left, ..self.clock? };
        Some(GameClock::new(control, Duration::ZERO))
    }

    pub(super) fn time_left(&self, side: Side, now: Duration) -> Duration {
        let spent = if self.running() == Some(side) { now - self.since } else { Duration::ZERO };
        match &self.seats[side.index()] {
            Some(seat) => seat.time_left.saturating_sub(spent),
            None => self.clock.map_or(Duration::ZERO, |clock| clock.base),
        }
    }

    pub(super) fn time_left_after_move(&self, now: Duration) -> Duration {
        let Some(mut clock) = self.running_clock() else { return self.seat(self.turn()).time_left };
        clock.charge(now - self.since).map_or(Duration::ZERO, |()| clock.remaining())
    }

    /// Notes which sides have a connection open.
    pub fn attend(&mut self, connected: [bool; 2], now: Duration) {
        for (seat, is_connected) in self.seats.iter_mut().zip(connected) {
            if let Some(seat) = seat {
                seat.left_at = if is_connected { None } else { seat.left_at.or(Some(now)) };
            }
        }
    }

    /// Restarts the absence of a player who has sent a request.
    pub fn hear_from(&mut self, side: Side, now: Duration) {
        if self.is_open() && self.seat(side).left_at.is_some() {
            self.seat_mut(side).left_at = Some(now);
        }
    }

    /// When the opponent of the side to move may claim the game. Only absence during one's own turn counts.
    pub(super) fn claimable_at(&self, patience: &Timeouts) -> Option<Duration> {
        let left_at = self.seat(self.running()?).left_at?;
        let is_live = self.clock.is_some_and(|clock| clock.base <= LONGEST_LIVE_CLOCK);
        Some(left_at.max(self.since) + if is_live { patience.claim_after } else { patience.claim_untimed_after })
    }

    pub fn claim(&mut self, side: Side, patience: &Timeouts, now: Duration) -> Result<(), Refusal> {
        let win = win_for(side, Ending::Hang);
        if self.outcome == Some(win) {
            return Ok(());
        }
        self.require(Status::Playing)?;
        let objection: String = match self.claimable_at(patience) {
            _ if !self.has_started() => "The game has not started, so cancel it instead.".into(),
            _ if side == self.turn() => "It is your own turn.".into(),
            None => "Your opponent is still here.".into(),
            Some(time) if now < time => {
                let wait = Duration::from_secs((time - now).as_secs() + 1);
                format!("You can claim the game in {}.", humantime::format_duration(wait))
            }
            Some(_) => {
                self.finish(win, now);
                return Ok(());
            }
        };
        Err(Code::TooEarly.because(objection))
    }

    /// The last moment at which the game is still open, if nobody acts.
    pub fn deadline(&self, patience: &Timeouts) -> Option<Duration> {
        if !self.is_open() {
            return None;
        }
        if self.has_started() {
            return match self.running_clock() {
                Some(clock) => Some(self.since + clock.allowed()),
                None => self.claimable_at(patience).map(|time| time + UNCLAIMED),
            };
        }
        let is_queued = self.status == Status::Waiting && self.invite.is_none();
        let left_queue = self.seats.iter().flatten().find_map(|seat| seat.left_at).filter(|_| is_queued);
        let unstarted = self.since + patience.drop_after;
        Some(left_queue.map_or(unstarted, |left_at| unstarted.min(left_at + QUICK_MATCH_ABSENCE)))
    }

    /// Ends the game if its deadline has passed.
    pub fn expire(&mut self, patience: &Timeouts, now: Duration) {
        if self.deadline(patience).is_none_or(|deadline| now <= deadline) {
            return;
        }
        let ending = if self.clock.is_some() { Ending::Time } else { Ending::Hang };
        match self.running() {
            Some(loser) => self.finish(win_for(!loser, ending), now),
            None => self.status = Status::Dropped,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{SIDES, Terms};

    const DAY: u64 = 86_400;
    const PATIENCE: Timeouts = Timeouts { claim_after: at(120), claim_untimed_after: at(3 * DAY), drop_after: at(DAY) };

    const fn at(seconds: u64) -> Duration {
        Duration::from_secs(seconds)
    }

    /// A game whose sides made their first moves after 500 and 1000 seconds.
    fn started(clock: Option<&str>) -> OnlineGame {
        let terms = Terms { clock: clock.map(|clock| clock.parse().unwrap()), ..Terms::default() };
        let mut game = OnlineGame::new("id".into(), None, terms);
        SIDES.into_iter().for_each(|side| game.sit(side, "", at(0)));
        game.play(Side::First, 0, "b1b3".parse().unwrap(), at(500)).unwrap();
        game.play(Side::Second, 1, "a2c2".parse().unwrap(), at(1000)).unwrap();
        game
    }

    #[test]
    fn first_moves_are_free_and_later_ones_cost_their_time_less_the_increment() {
        let mut game = started(Some("300+3"));
        assert_eq!(SIDES.map(|side| game.time_left(side, at(1010))), [at(290), at(300)]);
        game.play(Side::First, 2, "g1g3".parse().unwrap(), at(1010)).unwrap();
        assert_eq!(SIDES.map(|side| game.time_left(side, at(1030))), [at(293), at(280)]);
        game.expire(&PATIENCE, at(1310));
        assert_eq!(game.outcome, None);
        game.expire(&PATIENCE, at(1311));
        assert_eq!(game.outcome, Some(win_for(Side::First, Ending::Time)));
        assert_eq!(SIDES.map(|side| game.time_left(side, at(2000))), [at(293), at(0)]);
    }

    #[test]
    fn a_claim_takes_minutes_with_a_short_clock_and_days_otherwise() {
        for (clock, absence) in [(Some("3600+0"), 120), (Some("999999+0"), 3 * DAY), (None, 3 * DAY)] {
            let mut game = started(clock);
            assert!(game.claim(Side::Second, &PATIENCE, at(999 + absence)).is_err());
            assert!(game.claim(Side::First, &PATIENCE, at(1000 + absence)).is_err());
            assert!(game.claim(Side::Second, &PATIENCE, at(1000 + absence)).is_ok());
        }
    }

    #[test]
    fn coming_back_restarts_the_absence() {
        let mut game = started(Some("600+0"));
        game.hear_from(Side::First, at(1100));
        assert_eq!(game.claimable_at(&PATIENCE), Some(at(1220)));
        game.attend([true, false], at(1150));
        assert_eq!(game.claimable_at(&PATIENCE), None);
        game.attend([false, false], at(1200));
        assert_eq!(game.claimable_at(&PATIENCE), Some(at(1320)));
    }

    #[test]
    fn a_game_that_both_have_forgotten_does_not_stay_open() {
        let mut game = started(None);
        game.expire(&PATIENCE, at(1000 + 33 * DAY));
        assert!(game.is_open());
        game.expire(&PATIENCE, at(1001 + 33 * DAY));
        assert_eq!(game.outcome, Some(win_for(Side::Second, Ending::Hang)));
    }

    #[test]
    fn a_quick_match_waits_only_while_its_player_does() {
        let mut game = OnlineGame::new("id".into(), None, Terms::default());
        game.sit(Side::Second, "", at(0));
        game.attend([false, true], at(1));
        assert_eq!(game.deadline(&PATIENCE), Some(at(DAY)));
        game.attend([false, false], at(100));
        game.expire(&PATIENCE, at(116));
        assert_eq!(game.status, Status::Dropped);
    }
}
