//! The conditions that games are played under.

use std::time::Duration;

use loa_clock::MAX_SECONDS;
use loa_rules::{Game, Rules, Score, Start};
use serde::{Deserialize, Serialize};

/// What self-play and matches share: where games start and how they end.
#[derive(Clone, Debug, PartialEq, clap::Args, Serialize, Deserialize)]
pub struct GameSettings {
    /// Where games start: standard, scrambled or the FEN of an unfinished game
    #[arg(long, default_value_t)]
    pub start: Start,
    /// The rule set. A move that connects both sides wins under standard, and draws under olympiad or playstrategy
    #[arg(long, default_value_t)]
    pub rules: Rules,
    /// Draw a game at this many plies, the opening included
    #[arg(long, value_name = "N", default_value_t = Self::default().max_plies,
          value_parser = clap::value_parser!(u16).range(1..=Game::MAX_PLIES as i64))]
    pub max_plies: u16,
    /// End a game once both sides' scores favour one of them by this much [default: play every game out]
    #[arg(long, value_name = "SCORE", value_parser = clap::value_parser!(i16).range(1..i64::from(Score::WIN)))]
    pub adjudicate: Option<i16>,
    /// For how many plies in a row the scores must reach --adjudicate
    #[arg(long, value_name = "N", default_value_t = Self::default().adjudicate_plies, value_parser = clap::value_parser!(u16).range(2..))]
    pub adjudicate_plies: u16,
    /// By how many milliseconds a player may overrun its clock or move time
    #[arg(long, value_name = "MS", default_value_t = Self::default().time_margin)]
    pub time_margin: u32,
    /// How many seconds an outside engine has to start, and to make a move when it has no clock or move time
    #[arg(long, value_name = "SECONDS", default_value_t = Self::default().timeout, value_parser = GameSettings::parse_timeout)]
    pub timeout: f64,
}

impl GameSettings {
    /// The `timeout` when none is given.
    pub const USUAL_TIMEOUT: Duration = Duration::from_secs(60);

    /// Reads the value of a `--timeout` flag.
    pub fn parse_timeout(text: &str) -> Result<f64, String> {
        let seconds = text.parse().ok().filter(|&seconds| seconds > 0.0 && seconds <= MAX_SECONDS);
        seconds.ok_or_else(|| format!("write a number of seconds above 0 and at most {MAX_SECONDS}"))
    }

    /// A game at the start, under these rules and this ply limit.
    pub fn new_game(&self) -> Game {
        self.game_from(self.start)
    }

    pub(crate) fn game_from(&self, start: Start) -> Game {
        Game::new(start, self.rules).with_ply_limit(self.max_plies.into())
    }
}

impl Default for GameSettings {
    fn default() -> Self {
        Self {
            start: Start::STANDARD,
            rules: Rules::Standard,
            max_plies: Game::USUAL_PLY_LIMIT as u16,
            adjudicate: None,
            adjudicate_plies: 4,
            time_margin: 200,
            timeout: Self::USUAL_TIMEOUT.as_secs_f64(),
        }
    }
}
