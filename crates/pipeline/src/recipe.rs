//! The settings of a run, and the size of each generation that follows from them.

use clap::value_parser;
use loa_referee::GameSettings;
use loa_selfplay::{PlyRange, SelfplaySettings};
use loa_train::{Filter, ModelKind, NetSettings, TrainSettings};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::Error;

/// All that decides a run's generations. How many it gets through is no part of it.
#[derive(Clone, Debug, PartialEq, clap::Args, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Recipe {
    /// Fixes every random choice
    #[arg(long, value_name = "S", default_value_t = 1)]
    pub seed: u64,

    /// Self-play games in a full generation
    #[arg(long, value_name = "N", default_value_t = 16_000, value_parser = value_parser!(u64).range(20..=1 << 32), help_heading = "Self-play")]
    pub games: u64,
    /// The first full generation; those before it are smaller, since a weak player teaches little
    #[arg(long, value_name = "G", default_value_t = 4, value_parser = value_parser!(u32).range(1..), help_heading = "Self-play")]
    pub ramp: u32,
    /// Nodes a move, after which the search finishes its iteration
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = value_parser!(u32).range(1..), help_heading = "Self-play")]
    pub soft_nodes: u32,
    /// How many more nodes each generation gets than the one before
    #[arg(long, value_name = "N", default_value_t = 6, help_heading = "Self-play")]
    pub more_nodes: u32,
    /// How many random plies each game opens with: a number, or a range to draw from
    #[arg(long, value_name = "MIN-MAX", default_value = "5-12", help_heading = "Self-play")]
    pub opening_plies: PlyRange,

    /// How many of the latest generations' games are trained on
    #[arg(long, value_name = "G", default_value_t = 6, value_parser = value_parser!(u32).range(1..), help_heading = "Training")]
    pub window: u32,
    /// Samples that the net trains on for each new position
    #[arg(long, value_name = "N", default_value_t = 15, value_parser = value_parser!(u32).range(1..=10_000), help_heading = "Training")]
    pub reuse: u32,
    /// The game result's share of the target; the search score has the rest
    #[arg(long, value_name = "SHARE", default_value_t = 0.3, help_heading = "Training")]
    pub result_share: f64,
    /// Once a net leads, refit the linear weights only every this many generations
    #[arg(long, value_name = "G", default_value_t = 4, value_parser = value_parser!(u32).range(1..), help_heading = "Training")]
    pub linear_every: u32,

    /// Pairs of games between a candidate and the best; its other matches are a quarter as long
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = value_parser!(u64).range(1..=1_000_000), help_heading = "Matches")]
    pub pairs: u64,
    /// Nodes a move for trained players in matches
    #[arg(long, value_name = "N", default_value_t = 300, value_parser = value_parser!(u64).range(1..), help_heading = "Matches")]
    pub match_nodes: u64,

    /// The net and how it is trained.
    #[command(flatten, next_help_heading = "Net")]
    #[serde(flatten)]
    pub net: NetSettings,
    /// The positions that training leaves out.
    #[command(flatten, next_help_heading = "Positions to leave out")]
    #[serde(flatten)]
    pub filter: Filter,
    /// Where games start and how they end.
    #[command(flatten, next_help_heading = "Games")]
    #[serde(flatten)]
    pub game: GameSettings,
}

impl Recipe {
    /// Refuses now what would otherwise fail only after the first games.
    pub(crate) fn check(&self) -> Result<(), Error> {
        self.training(ModelKind::Net, 1, 1).check().map_err(|error| Error::Usage(error.to_string()))
    }

    /// A seed of its own for each stage of each generation.
    pub(crate) fn seed_of(&self, stage: &str, generation: u32) -> u64 {
        loa_jobs::rng(self.seed, stage, generation.into()).random::<u32>().into()
    }

    pub(crate) fn selfplay(&self, generation: u32) -> SelfplaySettings {
        /// Enough for a training set and a validation set.
        const FEWEST_GAMES: u64 = 20;
        SelfplaySettings {
            games: (self.games * u64::from(generation.min(self.ramp)) / u64::from(self.ramp)).max(FEWEST_GAMES),
            seed: self.seed_of("selfplay", generation),
            opening_plies: self.opening_plies,
            shard: None,
            game: self.game.clone(),
        }
    }

    pub(crate) fn selfplay_nodes(&self, generation: u32) -> u64 {
        u64::from(self.soft_nodes) + u64::from(self.more_nodes) * u64::from(generation - 1)
    }

    pub(crate) fn training(&self, model: ModelKind, generation: u32, new_positions: u64) -> TrainSettings {
        /// A few dozen weights are settled long before this.
        const LINEAR_SAMPLES: u64 = 300_000;
        let shared = TrainSettings {
            model,
            result_share: self.result_share,
            seed: self.seed_of("training", generation),
            filter: self.filter,
            ..loa_jobs::defaults()
        };
        // The more a net knows, the less each generation should shake it.
        let settling = (2.0 / f64::from(generation)).sqrt().min(1.0);
        let net = NetSettings { learning_rate: self.net.learning_rate * settling, ..self.net };
        match model {
            ModelKind::Linear => TrainSettings { samples: Some(LINEAR_SAMPLES), ..shared },
            ModelKind::Net => {
                TrainSettings { samples: Some(new_positions.max(1) * u64::from(self.reuse)), net, ..shared }
            }
        }
    }
}
