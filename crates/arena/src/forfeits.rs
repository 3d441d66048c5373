//! Games lost by a fault: telling of them, and seeing when they decide a result in place of the play.

use std::collections::BTreeMap;
use std::fmt;

use loa_jobs::Progress;
use loa_referee::{Entrant, GameSettings, Played, PlayerLimits};
use loa_rules::{Ending, GameRecord, Side};
use loa_wording::{excerpt, printable};

/// After this many faults, the rest are only counted.
const FAULTS_TOLD: u64 = 10;
/// Forfeits decide a result once they are over one game in this many, which costs an even player 70 Elo.
const GAMES_PER_FORFEIT: u64 = 5;
/// Fewer forfeits than this may be bad luck, and never stop a match.
const FORFEITS_TO_STOP: u64 = 10;

/// Tells the user of the first few faults as they happen.
#[derive(Default)]
pub(crate) struct FaultNotes {
    faults: u64,
}

impl FaultNotes {
    pub fn tell(&mut self, played: &Played, progress: &dyn Progress) {
        let Some((side, fault)) = &played.fault else { return };
        let record = &played.record;
        self.faults += 1;
        if self.faults <= FAULTS_TOLD {
            let loser = printable([&record.first, &record.second][*side as usize]);
            let more = if self.faults == FAULTS_TOLD { " (further faults are only counted)" } else { "" };
            progress
                .note(&format!("game {}: `{loser}` loses by {}: {}{more}", record.game, fault.ending, fault.detail));
        }
    }
}

/// The games that one player has forfeited. It prints as their cause and its cure.
#[derive(Clone, Debug)]
pub struct Forfeits {
    player: String,
    limits: PlayerLimits,
    timeout: f64,
    games: u64,
    by_cause: BTreeMap<Ending, u64>,
}

impl Forfeits {
    pub(crate) fn new(player: &Entrant, settings: &GameSettings) -> Self {
        Self {
            player: excerpt(player.name()),
            limits: *player.limits(),
            timeout: settings.timeout,
            games: 0,
            by_cause: BTreeMap::new(),
        }
    }

    /// Counts a game in which the player had these sides.
    pub(crate) fn count(&mut self, game: &GameRecord, sides: &[Side]) {
        self.games += 1;
        let has_lost = game.result.is_some_and(|result| sides.iter().any(|&side| result.sign_for(side) < 0));
        if has_lost && game.ending.is_fault() {
            *self.by_cause.entry(game.ending).or_default() += 1;
        }
    }

    pub(crate) fn total(&self) -> u64 {
        self.by_cause.values().sum()
    }

    /// Whether they are more than one game in `games`.
    pub(crate) fn exceed_one_in(&self, games: u64) -> bool {
        self.total() * games > self.games
    }

    /// Whether the result so far says more of them than of the play.
    pub(crate) fn are_decisive(&self) -> bool {
        self.exceed_one_in(GAMES_PER_FORFEIT)
    }

    /// Whether more games would only be more of the same.
    pub(crate) fn call_for_a_stop(&self) -> bool {
        self.total() >= FORFEITS_TO_STOP && self.are_decisive()
    }

    /// How most of the games were lost, and what to do about it.
    fn cause_and_cure(&self) -> (String, &'static str) {
        let commonest = self.by_cause.iter().max_by_key(|(_, games)| **games).map(|(cause, _)| *cause);
        match commonest.unwrap_or(Ending::Time) {
            Ending::Time => {
                let PlayerLimits { tc, movetime, .. } = self.limits;
                let clock = PlayerLimits { tc, movetime, ..PlayerLimits::default() };
                let cure = "give the player more time, as in `PLAYER,tc=60+1`, or no clock, as in `PLAYER,untimed`";
                (format!("on time under {clock}"), cure)
            }
            Ending::Hang => (format!("by giving no move within --timeout {}", self.timeout), "raise --timeout"),
            cause => (format!("by {cause}"), "`loa arena --log FILE` records what the engine was told and said"),
        }
    }
}

impl fmt::Display for Forfeits {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (cause, cure) = self.cause_and_cure();
        let mostly = if self.by_cause.len() > 1 { ", mostly" } else { "" };
        write!(f, "`{}` forfeited {} of {} games{mostly} {cause}, ", self.player, self.total(), self.games)?;
        write!(f, "so the result does not measure its play\nhint: {cure}")
    }
}
