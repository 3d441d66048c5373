//! Counts over games, made on each thread and then merged.

use std::collections::BTreeMap;

use loa_rules::{Ending, GameRecord, GameResult, Rules, Side, Start};
use serde::Serialize;

use super::calibration::Sums;

/// A website's archive may name any number of players. Those met after this many are not counted.
pub(super) const MAX_PLAYERS: usize = 100_000;

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(super) struct Results {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub unfinished: u64,
}

impl Results {
    pub fn of(result: Option<GameResult>, side: Side) -> Results {
        let is = |sign| u64::from(result.map(|result| result.sign_for(side)) == sign);
        Results { wins: is(Some(1)), draws: is(Some(0)), losses: is(Some(-1)), unfinished: is(None) }
    }

    pub fn add(&mut self, other: Results) {
        self.wins += other.wins;
        self.draws += other.draws;
        self.losses += other.losses;
        self.unfinished += other.unfinished;
    }

    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses + self.unfinished
    }

    /// The share of the points in the games that have a result.
    pub fn score(&self) -> Option<f64> {
        let finished = self.games() - self.unfinished;
        (finished > 0).then(|| (self.wins as f64 + self.draws as f64 / 2.0) / finished as f64)
    }
}

#[derive(Default)]
pub(super) struct GameCounts {
    /// For the first player.
    pub results: Results,
    pub scored: u64,
    pub endings: BTreeMap<Ending, u64>,
    pub rules: BTreeMap<Rules, u64>,
    pub starts: BTreeMap<&'static str, u64>,
    /// Games by their number of plies.
    pub lengths: BTreeMap<usize, u64>,
    /// By name and identity.
    pub players: BTreeMap<[String; 2], Results>,
    pub scores: Sums,
}

impl GameCounts {
    pub fn add(&mut self, game: &GameRecord) {
        let start = match game.start {
            Start::STANDARD => "standard",
            Start::SCRAMBLED => "scrambled",
            _ => "other",
        };
        self.results.add(Results::of(game.result, Side::First));
        *self.endings.entry(game.ending).or_default() += 1;
        *self.rules.entry(game.rules).or_default() += 1;
        *self.starts.entry(start).or_default() += 1;
        *self.lengths.entry(game.moves.len()).or_default() += 1;
        self.add_player([game.first.clone(), game.first_identity.clone()], Results::of(game.result, Side::First));
        self.add_player([game.second.clone(), game.second_identity.clone()], Results::of(game.result, Side::Second));
        for (position, score) in game.positions().zip(&game.scores) {
            self.scored += u64::from(score.is_some());
            if let (Some(score), Some(result)) = (score, game.result) {
                self.scores.add(*score, result.points_for(position.side()));
            }
        }
    }

    fn add_player(&mut self, player: [String; 2], results: Results) {
        let [name, _] = &player;
        if let Some(known) = self.players.get_mut(&player) {
            known.add(results);
        } else if !name.is_empty() && self.players.len() < MAX_PLAYERS {
            self.players.insert(player, results);
        }
    }

    pub fn merge(&mut self, other: GameCounts) {
        fn merge_counts<K: Ord>(own: &mut BTreeMap<K, u64>, other: BTreeMap<K, u64>) {
            other.into_iter().for_each(|(key, count)| *own.entry(key).or_default() += count);
        }
        self.results.add(other.results);
        self.scored += other.scored;
        merge_counts(&mut self.endings, other.endings);
        merge_counts(&mut self.rules, other.rules);
        merge_counts(&mut self.starts, other.starts);
        merge_counts(&mut self.lengths, other.lengths);
        other.players.into_iter().for_each(|(player, results)| self.add_player(player, results));
        self.scores.merge(&other.scores);
    }
}
