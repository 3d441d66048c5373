//! What moving first is worth.
//!
//! The first player's share of the points understates it wherever the players are unequal. So the advantage is the
//! Elo that, added to the rating of whoever moves first, makes the expected points equal the points that were won.

use std::fmt;

use loa_wording::counted;
use serde::Serialize;

use super::model::squares;
use crate::EloInterval;
use crate::statistics::{ELO_PER_LOGIT, Z_95, expected_score};

/// Beyond this the games show only that the advantage is overwhelming.
const MAX_ELO: f64 = 1000.0;
const BISECTIONS: usize = 50;
/// The variance of two toss-up games, which keeps a run of equal results from being taken for certainty.
const PRIOR_VARIANCE: f64 = 0.5;

/// The games between two players, counted by the half-points of whoever moved first in each.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SeatResults {
    pub pairs: [u64; 5],
    /// The games in no pair that the one player opened, and those that the other did.
    pub singles: [[u64; 3]; 2],
}

/// The first player's advantage.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct FirstPlayerAdvantage {
    /// The games that count.
    pub games: u64,
    /// The share of the points that went to whoever moved first.
    pub score: f64,
    /// `None` if the games do not tell it, as when no two players met from both sides.
    pub elo: Option<f64>,
    /// The lower end of the 95% interval.
    pub elo_low: Option<f64>,
    /// The upper end of the 95% interval.
    pub elo_high: Option<f64>,
}

/// Independent observations of one kind: pairs, or the single games that one player opened against another.
struct Observations<'a> {
    counts: &'a [u64],
    /// The first player's lead in rating, in each game of an observation.
    leads: Vec<f64>,
    weight: f64,
}

impl Observations<'_> {
    fn size(&self) -> f64 {
        self.counts.iter().sum::<u64>() as f64
    }

    fn points(&self) -> f64 {
        (0..).zip(self.counts).map(|(half_points, &count)| f64::from(half_points) / 2.0 * count as f64).sum()
    }

    fn chances(&self, advantage: f64) -> impl Iterator<Item = f64> {
        self.leads.iter().map(move |lead| expected_score(lead + advantage))
    }

    fn surplus(&self, advantage: f64) -> f64 {
        self.weight * (self.points() - self.size() * self.chances(advantage).sum::<f64>())
    }

    fn information(&self, advantage: f64) -> f64 {
        self.weight * self.size() * self.chances(advantage).map(|chance| chance * (1.0 - chance)).sum::<f64>()
    }

    fn variance(&self, advantage: f64) -> f64 {
        self.weight * self.weight * squares(self.counts, self.chances(advantage).sum())
    }
}

impl SeatResults {
    /// Its games, given the one player's `lead` if that is known. Single games are weighted so that both players'
    /// turns to open count the same, which makes an error in the lead cancel out.
    fn observations(&self, lead: Option<f64>) -> [Observations<'_>; 3] {
        let trust = f64::from(lead.is_some());
        let lead = lead.unwrap_or_default();
        let opened = self.singles.map(|counts| counts.iter().sum::<u64>() as f64);
        let balance = |opened_by_other: f64| trust * 2.0 * opened_by_other / (opened[0] + opened[1]).max(1.0);
        [
            Observations { counts: &self.pairs, leads: vec![lead, -lead], weight: trust },
            Observations { counts: &self.singles[0], leads: vec![lead], weight: balance(opened[1]) },
            Observations { counts: &self.singles[1], leads: vec![-lead], weight: balance(opened[0]) },
        ]
    }
}

impl FirstPlayerAdvantage {
    /// Fits it to the games of each two players, which come with the one's lead over the other. The interval comes from
    /// the sandwich variance, with the pair as the unit.
    pub(crate) fn fit<'a>(meetings: impl Iterator<Item = (&'a SeatResults, Option<f64>)>) -> Self {
        let all: Vec<_> = meetings.flat_map(|(results, lead)| results.observations(lead)).collect();
        let sum = |term: &dyn Fn(&Observations) -> f64| all.iter().map(term).sum::<f64>();
        let games = sum(&|kind| kind.size() * kind.leads.len() as f64);
        let elo = falling_root(|advantage| sum(&|kind| kind.surplus(advantage)));
        let margin = |elo: f64| {
            let variance = PRIOR_VARIANCE + sum(&|kind| kind.variance(elo));
            Z_95 * ELO_PER_LOGIT * variance.sqrt() / sum(&|kind| kind.information(elo))
        };
        let elo = elo.filter(|&elo| margin(elo) < MAX_ELO);
        Self {
            games: games as u64,
            score: sum(&|kind| kind.points()) / games.max(1.0),
            elo,
            elo_low: elo.map(|elo| elo - margin(elo)),
            elo_high: elo.map(|elo| elo + margin(elo)),
        }
    }

    /// The Elo and its interval, for showing.
    pub fn interval(&self) -> EloInterval {
        EloInterval { elo: self.elo, low: self.elo_low, high: self.elo_high }
    }
}

/// Where a falling function crosses zero, by bisection.
fn falling_root(function: impl Fn(f64) -> f64) -> Option<f64> {
    let mut low = -MAX_ELO;
    let mut high = MAX_ELO;
    if function(low) <= 0.0 || function(high) >= 0.0 {
        return None;
    }
    for _ in 0..BISECTIONS {
        let middle = low.midpoint(high);
        if function(middle) > 0.0 {
            low = middle;
        } else {
            high = middle;
        }
    }
    Some(low)
}

impl fmt::Display for FirstPlayerAdvantage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Whoever moved first scored {:.1}% in {}. ", 100.0 * self.score, counted(self.games, "game"))?;
        match self.elo {
            Some(_) => write!(f, "Moving first is worth {} Elo.", self.interval()),
            None => f.write_str("They do not show what moving first is worth."),
        }
    }
}
