//! The parts of a generation that play games, in a form that can be handed to another machine.

use std::path::Path;

use loa_arena::{Arena, ArenaSettings};
use loa_eval::Weights;
use loa_jobs::{Shard, Share};
use loa_referee::{Entrant, Shipped};
use loa_selfplay::SelfplaySettings;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::ledger::Candidate;
use crate::{Error, folder};

/// One of a run's players. It can name no file outside the run, and no program.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Seat {
    /// The first generation's player. It is shallow because only its games' results are used.
    Beginner,
    Anchor,
    /// Weights in self-play, with their `soft_nodes`.
    Teacher(Candidate, u64),
    /// Weights in a match, with their `nodes`.
    Contender(Candidate, u64),
}

impl Seat {
    pub fn entrant(&self, run: &Path) -> Result<Entrant, Error> {
        let builtin = |spec: &str| Ok(Entrant::resolve(&spec.parse()?, &Shipped::default())?);
        let trained = |candidate: &Candidate, limit, nodes: &u64| {
            let mut entrant =
                Entrant::from_weights(&candidate.name(), Weights::load(&folder::weights(run, candidate))?);
            entrant.set(limit, &nodes.to_string())?;
            Ok(entrant)
        };
        match self {
            Self::Beginner => builtin("classic,depth=2"),
            Self::Anchor => builtin(crate::ledger::ANCHOR),
            Self::Teacher(candidate, nodes) => trained(candidate, "soft_nodes", nodes),
            Self::Contender(candidate, nodes) => trained(candidate, "nodes", nodes),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Work {
    Selfplay(Seat, SelfplaySettings),
    Match(Box<[Seat; 2]>, ArenaSettings),
}

/// Work whose players are loaded.
pub enum Ready {
    Selfplay(Box<Entrant>, SelfplaySettings),
    Match(Box<Arena>),
}

impl Work {
    pub fn prepare(&self, run: &Path, shard: Shard) -> Result<Ready, Error> {
        let shard = Some(shard);
        Ok(match self {
            Self::Selfplay(seat, settings) => {
                Ready::Selfplay(Box::new(seat.entrant(run)?), SelfplaySettings { shard, ..settings.clone() })
            }
            Self::Match(seats, settings) => {
                let players = [seats[0].entrant(run)?, seats[1].entrant(run)?];
                Ready::Match(Box::new(Arena::new(&players, None, &ArenaSettings { shard, ..settings.clone() })?))
            }
        })
    }
}

impl Ready {
    pub fn identity(&self) -> Value {
        match self {
            Self::Selfplay(player, settings) => loa_selfplay::identity(player, settings),
            Self::Match(arena) => arena.identity(),
        }
    }

    pub fn share(&self) -> Share {
        match self {
            Self::Selfplay(_, settings) => settings.share(),
            Self::Match(arena) => arena.share(),
        }
    }
}
