//! What a run has done so far, and what follows from that: the best weights, and the ratings.

use std::collections::BTreeMap;

use loa_arena::{Pairing, Ratings, Tally};
use loa_train::{ModelKind, Report};
use serde::{Deserialize, Serialize};

use crate::Error;

/// The name of the player that ratings are anchored to.
pub const ANCHOR: &str = "classic";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Selfplay,
    NetTraining,
    LinearFit,
    Matches,
}

/// Weights that one generation trained. Generation 0 holds the weights that the run was given, if any.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    pub model: ModelKind,
    pub generation: u32,
    /// Whether it became the best of its model.
    pub promoted: bool,
    /// It is `None` for weights that the run was given.
    pub training: Option<Report>,
    /// The run's processor time when these weights were ready.
    #[serde(default)]
    pub cpu_seconds: f64,
}

impl Candidate {
    pub fn name(&self) -> String {
        format!("{}-{}", self.model, self.generation)
    }
}

/// One generation's self-play.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Generation {
    pub player: String,
    pub games: u64,
    pub positions: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ledger {
    /// The finished generations, from number 1.
    pub generations: Vec<Generation>,
    pub candidates: Vec<Candidate>,
    /// Every match, from the side of the candidate that it tested. A candidate's first is its gate.
    pub matches: Vec<Pairing>,
    /// Wall time.
    pub seconds: BTreeMap<Stage, f64>,
    /// This machine's processor time so far. A run of version 1 did not count it.
    #[serde(default)]
    pub cpu_seconds: f64,
}

impl Ledger {
    pub fn best(&self, model: ModelKind) -> Option<&Candidate> {
        self.candidates.iter().rfind(|candidate| candidate.model == model && candidate.promoted)
    }

    pub fn latest(&self, model: ModelKind) -> Option<&Candidate> {
        self.candidates.iter().rfind(|candidate| candidate.model == model)
    }

    /// The candidates of one model, the oldest first.
    pub fn of_model(&self, model: ModelKind) -> impl Iterator<Item = &Candidate> {
        self.candidates.iter().filter(move |candidate| candidate.model == model)
    }

    /// Whether the processor time was counted from the start, which a run of version 1 did not do.
    pub fn has_cpu_times(&self) -> bool {
        self.candidates.iter().all(|candidate| candidate.training.is_none() || candidate.cpu_seconds > 0.0)
    }

    /// The first generation learns from results alone, so its losses are on another scale than those of later ones.
    pub fn first_comparable_generation(&self) -> u32 {
        if self.generations.len() > 1 { 2 } else { 1 }
    }

    /// There are no ratings before the first match.
    pub fn ratings(&self) -> Result<Option<Ratings>, Error> {
        Ok(if self.matches.is_empty() { None } else { Some(Ratings::fit(&self.matches, ANCHOR)?) })
    }

    /// The better rated of the best net and the best linear weights.
    pub fn leader(&self) -> Result<Option<&Candidate>, Error> {
        let ratings = self.ratings()?;
        let elo = |candidate: &Candidate| elo_of(ratings.as_ref(), &candidate.name());
        let bests = [ModelKind::Linear, ModelKind::Net].into_iter().filter_map(|model| self.best(model));
        Ok(bests.max_by(|a, b| elo(a).total_cmp(&elo(b))))
    }

    /// The earlier candidate nearest in rating to `name` that it has not played.
    pub fn nearest_unplayed_opponent(&self, name: &str) -> Result<Option<&Candidate>, Error> {
        let ratings = self.ratings()?;
        let gap = |other: &Candidate| (elo_of(ratings.as_ref(), &other.name()) - elo_of(ratings.as_ref(), name)).abs();
        let unplayed =
            self.candidates.iter().filter(|other| other.name() != name && self.tally(name, &other.name()).is_none());
        Ok(unplayed.min_by(|a, b| gap(a).total_cmp(&gap(b))))
    }

    pub fn tally(&self, name: &str, opponent: &str) -> Option<&Tally> {
        self.matches
            .iter()
            .find(|pairing| pairing.player == name && pairing.opponent == opponent)
            .map(|pairing| &pairing.tally)
    }

    pub fn gate(&self, name: &str) -> Option<&Pairing> {
        self.matches.iter().find(|pairing| pairing.player == name)
    }
}

fn elo_of(ratings: Option<&Ratings>, name: &str) -> f64 {
    ratings.and_then(|ratings| ratings.get(name)?.elo).unwrap_or_default()
}
