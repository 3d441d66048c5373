//! Counts of how games and pairs ended.

use std::ops::AddAssign;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Estimate;
use super::likelihood::ScoreCounts;

/// Above any real match, and low enough for counts to add exactly as floats.
const MAX_COUNT: u64 = 1_000_000_000;

/// Pairs of games, counted by a player's points in them: 0, ½, 1, 1½ and 2.
///
/// ```
/// let pairs = loa_arena::Pentanomial([34, 54, 63, 64, 75]);
/// let estimate = pairs.estimate();
/// assert_eq!(estimate.elo.map(f64::round), Some(56.0));
/// assert_eq!(estimate.elo_error95.map(f64::round), Some(28.0));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pentanomial(pub [u64; 5]);

impl Pentanomial {
    /// How many pairs there are.
    pub fn total(&self) -> u64 {
        self.0.iter().sum()
    }

    /// The same pairs as the opponent counts them.
    pub fn reversed(mut self) -> Self {
        self.0.reverse();
        self
    }

    /// The player's Elo lead and how sure it is.
    pub fn estimate(&self) -> Estimate {
        Tally::from(*self).estimate()
    }
}

impl AddAssign for Pentanomial {
    fn add_assign(&mut self, other: Self) {
        self.0 = std::array::from_fn(|points| self.0[points] + other.0[points]);
    }
}

impl FromStr for Pentanomial {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let fields = text.trim_matches(['[', ']', ' ']).split([',', ';', ' ']).filter(|field| !field.is_empty());
        let count = |field: &str| {
            let count = field.parse().ok().filter(|&count| count <= MAX_COUNT);
            count.ok_or_else(|| format!("`{field}` is not a whole number from 0 to {MAX_COUNT}"))
        };
        let counts = fields.map(count).collect::<Result<Vec<u64>, _>>()?;
        counts.try_into().map(Self).map_err(|counts: Vec<u64>| {
            format!(
                "found {} counts, but five are needed: the pairs that gave 0, 0.5, 1, 1.5 and 2 points",
                counts.len()
            )
        })
    }
}

/// Everything that one player scored against another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    /// The games that were played in pairs.
    pub pairs: Pentanomial,
    /// How many of the pairs worth one point were two draws, and not a win and a loss.
    pub drawn_pairs: u64,
    /// Losses, draws and wins in games that belong to no pair.
    pub singles: [u64; 3],
}

impl Tally {
    /// Counts a pair, given the half-points (0, 1 or 2) won in each of its games.
    pub fn add_pair(&mut self, half_points: [usize; 2]) {
        self.pairs.0[half_points[0] + half_points[1]] += 1;
        self.drawn_pairs += u64::from(half_points == [1, 1]);
    }

    /// Losses, draws and wins in all games.
    pub fn results(&self) -> [u64; 3] {
        let [swept, half, even, one_and_half, sweeps] = self.pairs.0;
        let split = even - self.drawn_pairs;
        [
            self.singles[0] + 2 * swept + half + split,
            self.singles[1] + half + 2 * self.drawn_pairs + one_and_half,
            self.singles[2] + split + one_and_half + 2 * sweeps,
        ]
    }

    /// How many games there are.
    pub fn games(&self) -> u64 {
        self.results().iter().sum()
    }

    /// The points won, a draw being half of one.
    pub fn points(&self) -> f64 {
        let [_, draws, wins] = self.results();
        wins as f64 + draws as f64 / 2.0
    }

    /// Whether every game belongs to a pair.
    pub fn is_paired(&self) -> bool {
        self.singles == [0; 3]
    }

    /// The same games as the opponent counts them.
    pub fn reversed(mut self) -> Self {
        self.singles.reverse();
        Self { pairs: self.pairs.reversed(), ..self }
    }

    /// The player's Elo lead and how sure it is.
    pub fn estimate(&self) -> Estimate {
        Estimate::of(&self.sample())
    }

    /// The independent observations: pairs, or else, as the two kinds cannot be mixed, all the games.
    pub(super) fn sample(&self) -> ScoreCounts {
        let [losses, draws, wins] = self.results();
        let (counts, games_each) =
            if self.is_paired() { (self.pairs.0, 2.0) } else { ([losses, 0, draws, 0, wins], 1.0) };
        ScoreCounts { counts: counts.map(|count| count as f64), games_each }
    }
}

impl From<Pentanomial> for Tally {
    fn from(pairs: Pentanomial) -> Self {
        Self { pairs, ..Self::default() }
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.pairs += other.pairs;
        self.drawn_pairs += other.drawn_pairs;
        self.singles = std::array::from_fn(|result| self.singles[result] + other.singles[result]);
    }
}
