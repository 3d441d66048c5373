//! What can go wrong in the arena.

use loa_jobs::{FileError, SinkError};
use loa_referee::{OpeningError, PlayerError};
use loa_rules::Rules;
use loa_wording::{excerpt, listed};

use crate::{Forfeits, LeftOut, MAX_PLAYERS};

/// The most players that a message lists.
const NAMES_SHOWN: usize = 20;

/// Why a match, a rating or a tuning run failed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A player cannot be set up or started.
    #[error(transparent)]
    Player(#[from] PlayerError),
    /// The openings cannot be read or generated.
    #[error(transparent)]
    Opening(#[from] OpeningError),
    /// A result cannot be written.
    #[error(transparent)]
    File(#[from] FileError),
    /// The games cannot be saved.
    #[error(transparent)]
    Sink(SinkError),
    /// A player was asked for who is not there.
    #[error("`{name}` is not one of the players: {players}")]
    UnknownPlayer {
        /// The name that was asked for.
        name: String,
        /// The names that there are.
        players: String,
    },
    /// An anchor's rating cannot be used.
    #[error("--anchor: {0}")]
    Anchor(String),
    /// A match has fewer than two players.
    #[error("a match needs at least two players")]
    TooFewPlayers,
    /// A built-in player has no limit, and may not be given a clock.
    #[error("player `{0}` is untimed, so it needs another limit\nhint: give it nodes or depth")]
    Unlimited(String),
    /// A player forfeits so many games that playing on is of no use.
    #[error("stopped early: {0}\nhint: --allow-forfeits plays on as it is")]
    Forfeits(Box<Forfeits>),
    /// There are more players than can be rated together.
    #[error("at most {MAX_PLAYERS} players can be rated together")]
    TooManyPlayers,
    /// A test was asked for among this many players.
    #[error("--sprt compares two players, but there are {0}")]
    SprtNeedsTwo(usize),
    /// A test was asked of one shard.
    #[error(
        "--sprt cannot be used with --shard: a test must see every game in order\nhint: play a fixed number of --pairs"
    )]
    ShardedSprt,
    /// None of the games is evidence about two players.
    #[error("no game can be rated: found {0}\nhint: `loa arena` plays games between named players")]
    NothingToRate(LeftOut),
    /// Games under different rules say nothing about each other.
    #[error(
        "game {game} is under the {rules} rules, but earlier games are under the {earlier} rules\n\
         hint: rate each rule set by itself"
    )]
    MixedRules {
        /// The first game that differs.
        game: u64,
        /// Its rules.
        rules: Rules,
        /// The rules of those before it.
        earlier: Rules,
    },
    /// The saved games were not all recalled before playing on.
    #[error("{stored} games are saved, but {recalled} were read back")]
    NotRecalled {
        /// How many games were counted.
        recalled: u64,
        /// How many the sink holds.
        stored: u64,
    },
    /// Tuning cannot keep openings aside for its closing match.
    #[error("tuning needs at least two openings, as its closing match plays others than it was tuned on")]
    OneOpening,
    /// What was chosen for tuning cannot be tuned.
    #[error("{0}")]
    Untunable(String),
}

impl Error {
    /// Whether the settings are wrong in themselves, whatever the files and engines hold.
    pub fn is_usage(&self) -> bool {
        matches!(
            self,
            Self::UnknownPlayer { .. }
                | Self::Anchor(_)
                | Self::TooFewPlayers
                | Self::Unlimited(_)
                | Self::SprtNeedsTwo(_)
                | Self::ShardedSprt
                | Self::Untunable(_)
        )
    }

    pub(crate) fn unknown_player<'a>(name: &str, players: impl IntoIterator<Item = &'a str>) -> Self {
        let players = listed(players.into_iter().map(|name| format!("`{}`", excerpt(name))), NAMES_SHOWN);
        Self::UnknownPlayer { name: excerpt(name), players }
    }

    pub(crate) fn check_recalled(recalled: u64, stored: u64) -> Result<(), Self> {
        if recalled == stored { Ok(()) } else { Err(Self::NotRecalled { recalled, stored }) }
    }
}
