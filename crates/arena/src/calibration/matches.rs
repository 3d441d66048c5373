//! Where a calibration's games come from.

use std::path::Path;
use std::sync::Arc;

use loa_engine::Level;
use loa_eval::Weights;
use loa_jobs::{Context, Silent};
use loa_referee::{Entrant, GameSettings};
use loa_rules::{GameRecord, Side};

use super::CalibrationError;
use super::journal::Journal;
use crate::{Arena, ArenaSettings, Error, MatchEnd, Pentanomial};

/// A batch is saved and shown only when it is over.
pub(super) const LARGEST_BATCH_PAIRS: u64 = 256;
/// An opponent may lose one game in this many by a fault.
const GAMES_PER_FAULT: u64 = 20;

/// Whom a candidate plays.
#[derive(Clone)]
pub(super) enum Opponent {
    Player(Box<Entrant>),
    /// A level of the same weights, which was measured at this rating.
    Level(Level, f64),
}

impl Opponent {
    pub fn name(&self) -> String {
        match self {
            Self::Player(player) => player.name().into(),
            Self::Level(_, rating) => format!("a level rated {rating:+.0}"),
        }
    }
}

/// A source of results. The tests simulate one, in which every level's true strength is known.
pub(super) trait Matches {
    /// How `level` does in a batch of pairs. Each seed has games of its own.
    fn play(
        &mut self,
        level: &Level,
        opponent: &Opponent,
        pairs: u64,
        seed: u64,
    ) -> Result<Pentanomial, CalibrationError>;
}

/// Real games, of which no batch is played twice.
pub(super) struct ArenaMatches<'a> {
    player: Entrant,
    /// Picks balanced openings.
    judge: &'a Entrant,
    settings: &'a GameSettings,
    /// The batches show no progress of their own.
    quiet: Context,
    journal: Journal,
    /// How many batches had to be played, because the journal did not hold them.
    pub batches_played: u64,
}

impl<'a> ArenaMatches<'a> {
    pub fn new(
        weights: Weights,
        judge: &'a Entrant,
        settings: &'a GameSettings,
        journal: &Path,
        context: &Context,
    ) -> Self {
        Self {
            player: Entrant::from_weights("level", weights),
            judge,
            settings,
            quiet: Context { progress: Arc::new(Silent), ..context.clone() },
            journal: Journal::open(journal),
            batches_played: 0,
        }
    }

    fn arena(&self, level: &Level, opponent: &Opponent, pairs: u64, seed: u64) -> Result<Arena, Error> {
        let mut entrant = match opponent {
            Opponent::Player(player) => Entrant::clone(player),
            Opponent::Level(level, _) => self.player.at_level(level),
        };
        if let Opponent::Level(..) = opponent {
            entrant.set("name", &opponent.name())?;
        }
        let mut settings = ArenaSettings { pairs: Some(pairs), ..ArenaSettings::default() };
        settings.conditions.seed = seed;
        settings.conditions.game = self.settings.clone();
        Arena::new(&[self.player.at_level(level), entrant], Some(self.judge), &settings)
    }
}

impl Matches for ArenaMatches<'_> {
    fn play(
        &mut self,
        level: &Level,
        opponent: &Opponent,
        pairs: u64,
        seed: u64,
    ) -> Result<Pentanomial, CalibrationError> {
        let arena = self.arena(level, opponent, pairs, seed)?;
        let key = loa_jobs::hash_bytes(format!("{pairs} {}", arena.identity()).as_bytes());
        if let Some(counts) = self.journal.get(&key) {
            return Ok(counts);
        }
        let mut forfeits = arena.forfeits_of(1);
        let mut games: Vec<GameRecord> = Vec::new();
        let summary = arena.play(&mut games, &self.quiet).map_err(|error| match error {
            Error::Forfeits(forfeits) => CalibrationError::Faulty(forfeits),
            error => error.into(),
        })?;
        if summary.finish == Some(MatchEnd::Stopped) {
            return Err(CalibrationError::Stopped);
        }
        // A level has no clock and makes no faults, so every forfeit is the opponent's.
        games.iter().for_each(|game| forfeits.count(game, &[Side::First, Side::Second]));
        if forfeits.exceed_one_in(GAMES_PER_FAULT) {
            return Err(CalibrationError::Faulty(Box::new(forfeits)));
        }
        let counts = summary.duel.map(|duel| duel.tally.pairs).unwrap_or_default();
        self.journal.note(key, counts)?;
        self.batches_played += 1;
        Ok(counts)
    }
}
