//! The results of a match so far, and whether they end it.

use loa_jobs::{Progress, Shard};
use loa_rules::{GameRecord, Side};
use loa_wording::printable;

use crate::pool::PlayerPool;
use crate::{Addition, ArenaSettings, Conditions, Duel, Error, Forfeits, MatchEnd, Scoreboard, Sprt};

/// Players who have only repeated their games for this many rounds have nothing more to show.
const REPEATED_ROUNDS: u64 = 8;

pub(crate) struct Standings {
    pub scoreboard: Scoreboard,
    pub sprt: Option<Sprt>,
    pub games: u64,
    /// One for each player, in the order of the scoreboard.
    pub forfeits: Vec<Forfeits>,
    /// How many more repeated pairs in a row end the match.
    repeats_left: u64,
    max_repeats: u64,
    pub end: Option<MatchEnd>,
}

impl Standings {
    /// The standings of these players before any game.
    pub fn new(pools: &[PlayerPool], meetings: u64, settings: &ArenaSettings) -> Result<Self, Error> {
        let mut scoreboard = Scoreboard::default();
        for pool in pools {
            scoreboard.enter(pool.entrant.name())?;
        }
        let forfeits = pools.iter().map(|pool| Forfeits::new(&pool.entrant, &settings.conditions.game)).collect();
        // A shard cannot tell whether the others still find new games.
        let is_split = settings.shard.is_some_and(|shard| shard != Shard::WHOLE);
        let max_repeats = if is_split { u64::MAX } else { REPEATED_ROUNDS * meetings };
        let sprt = settings.sprt.test();
        Ok(Self { scoreboard, sprt, games: 0, forfeits, repeats_left: max_repeats, max_repeats, end: None })
    }

    pub fn count(&mut self, game: &GameRecord) -> Result<(), Error> {
        self.games += 1;
        for (name, side) in [(&game.first, Side::First), (&game.second, Side::Second)] {
            if let Some(forfeits) = self.forfeits.get_mut(self.scoreboard.enter(name)?) {
                forfeits.count(game, &[side]);
            }
        }
        match self.scoreboard.add(game)? {
            Addition::Counted => {
                self.repeats_left = self.max_repeats;
                let verdict = self.sprt.and_then(|sprt| sprt.judge(&self.scoreboard.duel_tally()).verdict);
                self.end = verdict.map(|_| MatchEnd::Verdict);
            }
            Addition::Repeat => {
                self.repeats_left = self.repeats_left.saturating_sub(1);
                self.end = (self.repeats_left == 0).then_some(MatchEnd::Repeating);
            }
            Addition::Waiting | Addition::Unratable => {}
        }
        Ok(())
    }

    /// Stops a match of `total` games that forfeits decide, unless it is over anyway.
    pub fn check_forfeits(&self, total: u64, conditions: &Conditions) -> Result<(), Error> {
        if self.games >= total || self.end.is_some() {
            return Ok(());
        }
        self.forfeits.iter().try_for_each(|forfeits| conditions.check_forfeits(forfeits))
    }

    /// Updates the live line, and the number of games that a test can expect to take.
    pub fn show(&self, anchors: &[String], total: u64, progress: &dyn Progress) -> Result<(), Error> {
        let summary = self.scoreboard.summary_so_far(anchors, self.sprt)?;
        let leader = &summary.players[0].rating;
        let lead = || format!("{} leads, Elo {:+.0}", printable(&leader.name), leader.elo.unwrap_or_default());
        progress.status(&summary.duel.as_ref().map_or_else(lead, Duel::live_line));
        if let Some(sprt) = self.sprt {
            let pairs_left = sprt.expected_pairs_left(&self.scoreboard.duel_tally());
            progress.expect(total.min(self.games.saturating_add(pairs_left.saturating_mul(2))));
        }
        Ok(())
    }
}
