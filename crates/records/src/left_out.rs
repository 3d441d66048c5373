//! The account of what a tolerant read left out.

use std::fmt;

use loa_wording::{counted, grouped};
use serde::Serialize;

use crate::Error;

/// How many invalid games are named. The rest are only counted.
const NAMED_GAMES: usize = 20;

/// Invalid games and damaged files that were left out.
#[derive(Clone, Debug, Default, Serialize)]
pub struct LeftOut {
    /// How many games were left out, as far as that is known: a file that does not open may hold any number.
    pub skipped: u64,
    /// How many of those were left out one by one.
    pub invalid_games: u64,
    /// What is wrong with the first of them.
    pub invalid: Vec<String>,
    /// What is wrong with each file that could not be read, wholly or in part.
    pub damaged: Vec<String>,
}

impl LeftOut {
    /// Whether nothing was left out.
    pub fn is_empty(&self) -> bool {
        self.invalid_games == 0 && self.damaged.is_empty()
    }

    /// Takes errors, each with the games that it cost, and gives the sum of those.
    pub(crate) fn add(&mut self, skipped: impl IntoIterator<Item = (Error, usize)>) -> u64 {
        let before = self.skipped;
        for (error, games) in skipped {
            self.skipped += games as u64;
            if let Error::Game { .. } = error {
                self.invalid_games += 1;
                self.invalid.extend((self.invalid.len() < NAMED_GAMES).then(|| error.summary()));
            } else if self.damaged.last() != Some(&error.summary()) {
                self.damaged.push(error.summary());
            }
        }
        self.skipped - before
    }
}

impl fmt::Display for LeftOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.invalid_games > 0 {
            writeln!(f, "Left out {}:", counted(self.invalid_games, "invalid game"))?;
            self.invalid.iter().try_for_each(|game| writeln!(f, "  {game}"))?;
            if self.invalid_games > self.invalid.len() as u64 {
                writeln!(f, "  and {} more", grouped(self.invalid_games - self.invalid.len() as u64))?;
            }
        }
        if !self.damaged.is_empty() {
            let games = self.skipped - self.invalid_games;
            let games = if games > 0 { format!(", with at least {}", counted(games, "game")) } else { String::new() };
            writeln!(f, "Left out what could not be read{games}:")?;
            self.damaged.iter().try_for_each(|file| writeln!(f, "  {file}"))?;
        }
        Ok(())
    }
}
