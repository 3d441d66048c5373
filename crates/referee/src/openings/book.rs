//! Openings from a file.

use std::collections::HashSet;
use std::path::Path;

use loa_rules::{Game, Move, Start};
use loa_wording::excerpt;
use rand::seq::SliceRandom;
use serde_json::{Value, json};

use super::OpeningError;
use super::line::{self, Line};
use crate::GameSettings;

/// Room for about four million openings.
const MAX_BYTES: u64 = 128 << 20;

pub(super) struct Book {
    settings: GameSettings,
    openings: Vec<(Start, Box<[Move]>)>,
    pub duplicates: u64,
    seed: u64,
    /// Of the openings, not the file, so that saving it in another form changes nothing.
    hash: String,
}

impl Book {
    pub fn read(path: &Path, settings: &GameSettings, seed: u64) -> Result<Self, OpeningError> {
        let text = loa_jobs::read_text(path, MAX_BYTES)?;
        let (mut openings, mut seen, mut keys, mut duplicates) = (Vec::new(), HashSet::new(), Vec::new(), 0);
        for (line, text) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
            let refuse = |cause| OpeningError::Line { path: path.into(), line, cause };
            match line::read(text, settings).map_err(refuse)? {
                Line::Blank => {}
                // A title or a header.
                Line::Prose if openings.is_empty() => {}
                Line::Prose => {
                    let text = excerpt(text.trim());
                    return Err(refuse(format!("`{text}` is neither a FEN nor moves; start a comment with #")));
                }
                Line::Opening(game) if seen.insert(game.position().canonical_key()) => {
                    keys.extend(game.positions().iter().flat_map(|position| position.key().to_le_bytes()));
                    openings.push((game.start(), game.moves().into()));
                }
                Line::Opening(_) => duplicates += 1,
            }
        }
        if openings.is_empty() {
            return Err(OpeningError::Empty(path.into()));
        }
        openings.shuffle(&mut loa_jobs::rng(seed, "book order", 0));
        Ok(Self { settings: settings.clone(), openings, duplicates, seed, hash: loa_jobs::hash_bytes(&keys) })
    }

    pub fn count(&self) -> u64 {
        self.openings.len() as u64
    }

    pub fn get(&self, index: u64) -> Result<Game, OpeningError> {
        let opening = usize::try_from(index).ok().and_then(|index| self.openings.get(index));
        let (start, moves) = opening.ok_or(OpeningError::Exhausted { available: self.count() })?;
        let mut game = self.settings.game_from(*start);
        moves.iter().for_each(|&mv| game.play(mv));
        Ok(game)
    }

    pub fn identity(&self) -> Value {
        json!({ "book": self.hash, "seed": self.seed })
    }
}
