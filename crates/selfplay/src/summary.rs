use std::fmt;
use std::time::Duration;

use loa_rules::{GameRecord, GameResult};
use serde::Serialize;

/// What a run of self-play or relabelling did.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct SelfplaySummary {
    /// The games that are now stored, those of earlier runs included.
    pub games: u64,
    /// The searched positions of this run's games, to which a caller that has the earlier ones adds theirs.
    pub positions: u64,
    /// Whether every game that was asked for is stored.
    pub finished: bool,
    /// How many of the stored games are copies of an earlier one, if a caller that has them all has counted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duplicate_games: Option<u64>,
    /// The seed of self-play.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// The games of this run. Everything from here on is about these alone.
    pub new_games: u64,
    /// Their searched positions.
    pub new_positions: u64,
    /// How many the first player won.
    pub first_wins: u64,
    /// How many were drawn.
    pub draws: u64,
    /// How many the second player won.
    pub second_wins: u64,
    /// How many were lost by a fault, such as a crash or an overrun clock.
    pub faults: u64,
    /// The nodes searched.
    pub nodes: u64,
    /// The mean nodes searched for a position.
    pub nodes_per_move: f64,
    /// Wall time.
    pub seconds: f64,
    /// Searched positions a second, on all threads together.
    pub positions_per_second: f64,
    /// The factor that relabelling put a player's own scores on our scale with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<f64>,
}

impl SelfplaySummary {
    /// The positions of a game that are searched: all but its opening's.
    pub fn searched_positions(record: &GameRecord) -> u64 {
        record.moves.len().saturating_sub(record.opening_plies.into()) as u64
    }

    /// Counts a new game, whose searches took `nodes`.
    pub fn count(&mut self, record: &GameRecord, nodes: u64) {
        self.new_games += 1;
        self.new_positions += Self::searched_positions(record);
        self.nodes = self.nodes.saturating_add(nodes);
        self.faults += u64::from(record.ending.is_fault());
        match record.result {
            Some(GameResult::FirstWins) => self.first_wins += 1,
            Some(GameResult::Draw) => self.draws += 1,
            Some(GameResult::SecondWins) => self.second_wins += 1,
            None => {}
        }
    }

    /// Works out the totals and rates, once `stored` of the `wanted` games are there.
    #[must_use]
    pub fn close(self, stored: u64, wanted: u64, elapsed: Duration) -> Self {
        let positions = self.new_positions as f64;
        let seconds = elapsed.as_secs_f64();
        Self {
            games: stored,
            positions: self.new_positions,
            finished: stored >= wanted,
            nodes_per_move: self.nodes as f64 / positions.max(1.0),
            seconds,
            positions_per_second: positions / seconds.max(1e-9),
            ..self
        }
    }
}

impl fmt::Display for SelfplaySummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { games, positions, new_games, first_wins, draws, second_wins, faults, .. } = self;
        let seed = self.seed.map(|seed| format!(", seed {seed}")).unwrap_or_default();
        writeln!(f, "{games} games, {positions} searched positions{seed}")?;
        if *new_games > 0 {
            let Self { seconds, positions_per_second: speed, nodes_per_move: nodes, .. } = self;
            writeln!(f, "{new_games} new in {seconds:.1} s: {speed:.0} positions/s, {nodes:.0} nodes a move")?;
            writeln!(f, "first player won {first_wins}, second {second_wins}, {draws} drawn")?;
        }
        if let Some(scale) = self.scale {
            writeln!(f, "the player's own scores were multiplied by {scale}")?;
        }
        if *faults > 0 {
            writeln!(f, "{faults} ended by a fault, which their `ending` names")?;
        }
        if self.finished { Ok(()) } else { writeln!(f, "stopped early: the same command resumes") }
    }
}
