//! The settings of a run, and the size of each generation that follows from them.

use clap::value_parser;
use loa_eval::{Architecture, Net, Weights};
use loa_referee::GameSettings;
use loa_selfplay::{Exploration, PlyRange, SelfplaySettings};
use loa_train::{Filter, ModelKind, NetSettings, TrainSettings};
use rand::RngExt;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Error;

/// All that decides a run's generations. How many it gets through is no part of it.
#[derive(Clone, Debug, PartialEq, clap::Args, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Recipe {
    /// Fixes every random choice
    #[arg(long, value_name = "S", default_value_t = 1)]
    pub seed: u64,

    /// Self-play games in a full generation [default: 2,000 more in each generation than in the one before]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(20..=1 << 32), help_heading = "Self-play")]
    pub games: Option<u64>,
    /// The first generation that plays all of --games. Earlier ones play fewer, since a weak player teaches little
    #[arg(long, value_name = "G", default_value_t = 4, value_parser = value_parser!(u32).range(1..), help_heading = "Self-play")]
    pub ramp: u32,
    /// The nodes for each move, after which the search starts no new iteration
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = value_parser!(u32).range(1..), help_heading = "Self-play")]
    pub soft_nodes: u32,
    /// How many more nodes each generation gets than the one before
    #[arg(long, value_name = "N", default_value_t = 6, help_heading = "Self-play")]
    pub more_nodes: u32,
    /// How many random plies each game opens with: a number, or a range to draw from
    #[arg(long, value_name = "MIN-MAX", default_value = "5-12", help_heading = "Self-play")]
    pub opening_plies: PlyRange,
    /// The chance that a side which is well ahead plays a random move [default: 0]
    #[arg(long, value_name = "CHANCE", help_heading = "Self-play")]
    pub explore: Option<Exploration>,

    /// How many of the latest generations' games are trained on [default: 6, or a third of them all if that is more]
    #[arg(long, value_name = "G", value_parser = value_parser!(u32).range(1..), help_heading = "Training")]
    pub window: Option<u32>,
    /// Samples that the net trains on for each new position [default: 6]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=10_000), help_heading = "Training")]
    pub reuse: Option<u32>,
    /// The game result's share of the target; the search scores have the rest [default: 0.05]
    #[arg(long, value_name = "SHARE", help_heading = "Training")]
    pub result_share: Option<f64>,
    /// The share of a position's score that is taken from the next position's, as in TD(λ) [default: 0.6]
    #[arg(long, value_name = "SHARE", help_heading = "Training")]
    pub td_lambda: Option<f64>,
    /// The generation in which the net's width is doubled, unless --width fixes it [default: 80]
    #[arg(long, value_name = "G", value_parser = value_parser!(u32).range(2..), conflicts_with = "width", help_heading = "Training")]
    pub widen_at: Option<u32>,
    /// Once a net leads, refit the linear weights only every this many generations
    #[arg(long, value_name = "G", default_value_t = 4, value_parser = value_parser!(u32).range(1..), help_heading = "Training")]
    pub linear_every: u32,

    /// Pairs of games between a candidate and the best; its other matches are a quarter as long [default: 15 more in each generation, up to 400]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1_000_000), help_heading = "Matches")]
    pub pairs: Option<u64>,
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
    pub(crate) fn check(&self, init: Option<&Weights>) -> Result<(), Error> {
        let architecture = self.net.architecture(init.and_then(Weights::net).map(Net::architecture));
        architecture.and(self.training(ModelKind::Net, 1, 1).check()).map_err(|error| Error::Usage(error.to_string()))
    }

    /// What a run must share to be resumed. It may move between the processor and a graphics card.
    pub(crate) fn identity(&self, init_hash: Option<String>) -> Value {
        let mut identity = json!(self);
        identity["init"] = json!(init_hash);
        identity["device"] = Value::Null;
        identity
    }

    /// A seed of its own for each stage of each generation.
    pub(crate) fn seed_of(&self, stage: &str, generation: u32) -> u64 {
        loa_jobs::rng(self.seed, stage, generation.into()).random::<u32>().into()
    }

    pub(crate) fn selfplay(&self, generation: u32) -> SelfplaySettings {
        /// Enough for a training set and a validation set.
        const FEWEST_GAMES: u64 = 20;
        const MORE_GAMES: u64 = 2000;
        let ramped = |full: u64| (full * u64::from(generation.min(self.ramp)) / u64::from(self.ramp)).max(FEWEST_GAMES);
        SelfplaySettings {
            games: self.games.map_or(MORE_GAMES * u64::from(generation), ramped),
            seed: self.seed_of("selfplay", generation),
            opening_plies: Some(self.opening_plies),
            book: None,
            explore: self.explore.unwrap_or_default(),
            shard: None,
            game: self.game.clone(),
        }
    }

    pub(crate) fn selfplay_nodes(&self, generation: u32) -> u64 {
        u64::from(self.soft_nodes) + u64::from(self.more_nodes) * u64::from(generation - 1)
    }

    /// How many of the latest generations are trained on. The window opens gradually, since early players are soon far
    /// outgrown, and later ones less and less.
    pub(crate) fn window_length(&self, generation: u32) -> u32 {
        let longest = self.window.unwrap_or((generation / 3).max(6));
        longest.min((2 * generation).div_ceil(3)).min(generation - 1).max(1)
    }

    /// The pairs of a gate. Early gains are large, and show in few games.
    pub(crate) fn gate_pairs(&self, generation: u32) -> u64 {
        self.pairs.unwrap_or((15 * u64::from(generation)).min(400))
    }

    pub(crate) fn training(&self, model: ModelKind, generation: u32, new_positions: u64) -> TrainSettings {
        /// A few dozen weights are settled long before this.
        const LINEAR_SAMPLES: u64 = 300_000;
        const USUAL_REUSE: u32 = 6;
        let shared = TrainSettings {
            model,
            result_share: self.result_share,
            td_lambda: self.td_lambda,
            seed: self.seed_of("training", generation),
            filter: self.filter,
            ..TrainSettings::default()
        };
        match model {
            ModelKind::Linear => TrainSettings { samples: Some(LINEAR_SAMPLES), ..shared },
            ModelKind::Net => TrainSettings {
                samples: Some(new_positions.max(1) * u64::from(self.reuse.unwrap_or(USUAL_REUSE))),
                net: NetSettings { learning_rate: self.given_rate(generation), ..self.net },
                settling: self.settling(generation),
                ..shared
            },
        }
    }

    /// A learning rate that the user gave falls gently, as it did in version 0.1.
    fn given_rate(&self, generation: u32) -> Option<f64> {
        self.net.learning_rate.map(|rate| rate * (2.0 / f64::from(generation)).sqrt().min(1.0))
    }

    /// The share of the trainer's own rate to use. The more a net knows, the less each generation should shake it. New
    /// hidden units know nothing yet, so the generation that adds them has the whole rate.
    fn settling(&self, generation: u32) -> Option<f64> {
        const SETTLES_FROM: u32 = 8;
        let settles = self.net.learning_rate.is_none() && generation > SETTLES_FROM && !self.widens_in(generation);
        settles.then(|| f64::from(SETTLES_FROM) / f64::from(generation))
    }

    pub(crate) fn widens_in(&self, generation: u32) -> bool {
        /// A net of twice the width searches a quarter more slowly, so it pays only after much training. This
        /// generation is extrapolated from the two trials in docs/run.md.
        const USUAL_WIDENING: u32 = 80;
        self.net.width.is_none() && generation == self.widen_at.unwrap_or(USUAL_WIDENING)
    }
}

/// Twice the width of `net`, if a net of its kind can be that wide.
pub(crate) fn doubled_width(net: &Net) -> Option<usize> {
    let wider = Architecture { width: 2 * net.architecture().width, ..net.architecture() };
    wider.check().is_ok().then_some(wider.width)
}
