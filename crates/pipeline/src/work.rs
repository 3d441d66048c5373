//! The parts of a generation that play games, in a form that can be handed to another machine.

use std::path::Path;

use loa_arena::{Arena, ArenaSettings, MatchEnd, Tally};
use loa_eval::Weights;
use loa_jobs::{Context, Shard, Share};
use loa_records::Format;
use loa_referee::{Entrant, PlayerError, PlayerSpec, Shipped};
use loa_selfplay::SelfplaySettings;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::ledger::ANCHOR;
use crate::{Error, folder, play_itself, play_match};

/// Games to play. Each player is `classic` or one of the run's candidates, by a name such as `net-3`, with any keys.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Work {
    Selfplay(PlayerSpec, SelfplaySettings),
    Match([PlayerSpec; 2], Box<ArenaSettings>),
}

/// Work whose players are loaded.
pub enum Ready {
    Selfplay(Box<Entrant>, SelfplaySettings),
    Match(Box<Arena>),
}

/// What the games of some work came to.
#[derive(Default)]
pub struct WorkResult {
    pub finished: bool,
    /// The searched positions of self-play.
    pub positions: u64,
    /// The results of a match, from its first player's side.
    pub tally: Tally,
}

impl Work {
    pub fn prepare(&self, run: &Path, shard: Shard) -> Result<Ready, Error> {
        let shard = Some(shard);
        Ok(match self {
            Self::Selfplay(player, settings) => {
                Ready::Selfplay(Box::new(load(player, run)?), SelfplaySettings { shard, ..settings.clone() })
            }
            Self::Match([player, opponent], settings) => {
                let players = [load(player, run)?, load(opponent, run)?];
                Ready::Match(Box::new(Arena::new(
                    &players,
                    None,
                    &ArenaSettings { shard, ..ArenaSettings::clone(settings) },
                )?))
            }
        })
    }
}

/// Work is read back from a run's folder, which may have come from anywhere. So its players can name no program, and
/// no file but the run's own weights.
fn load(player: &PlayerSpec, run: &Path) -> Result<Entrant, Error> {
    if player.who() == ANCHOR {
        return Ok(Entrant::resolve(player, &Shipped::default())?);
    }
    let refusal = || PlayerError::new(player.who(), "a run plays only classic and its own weights");
    let weights = Weights::load(&folder::weights_named(run, player.who()).ok_or_else(refusal)?)?;
    let mut entrant = Entrant::from_weights(player.who(), weights);
    player.keys().try_for_each(|(key, value)| entrant.set(key, value))?;
    Ok(entrant)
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

    /// Plays the games that the dataset `out` lacks.
    pub fn play(self, out: &Path, context: &Context) -> Result<WorkResult, Error> {
        Ok(match self {
            Self::Selfplay(player, settings) => {
                let summary = play_itself(&player, &settings, out, Format::Parquet, context)?;
                WorkResult { finished: summary.finished, positions: summary.positions, ..WorkResult::default() }
            }
            Self::Match(arena) => {
                let summary = play_match(*arena, out, Format::Parquet, context)?;
                let tally = summary.duel.expect("two players make a duel").tally;
                WorkResult { finished: summary.finish != Some(MatchEnd::Stopped), tally, ..WorkResult::default() }
            }
        })
    }
}

#[test]
fn work_can_name_no_program_and_no_file_outside_the_run() {
    for player in ["ugi:sh", "uci:sh", "engine.player", "../net-1", "net-1/../../x", "/net-1", "net"] {
        let error = load(&player.parse().unwrap(), Path::new("run")).unwrap_err().to_string();
        assert!(error.contains("only classic and its own weights"), "{player}: {error}");
    }
}
