//! Openings from a file.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use loa_jobs::FileError;
use loa_notation::book::{BookError, BookReader};
use loa_rules::{Game, Move, Start};
use rand::seq::SliceRandom;
use serde_json::{Value, json};

use super::OpeningError;
use crate::GameSettings;

/// The most text that a book may hold once it is unpacked, which is room for about four million openings.
const MAX_BYTES: u64 = 128 << 20;

pub(super) struct Book {
    settings: GameSettings,
    openings: Vec<(Start, Box<[Move]>)>,
    pub duplicates: u64,
    seed: u64,
    /// The hash of the openings and not of the file, so that saving it in another form changes nothing.
    hash: String,
}

impl Book {
    pub fn read(path: &Path, settings: &GameSettings, seed: u64, plies: Option<u16>) -> Result<Self, OpeningError> {
        let text = read_text(path).map_err(FileError::on("read", path))?;
        let mut openings = Vec::new();
        let mut seen = HashSet::new();
        let mut keys = Vec::new();
        let mut duplicates = 0;
        let keep = |game: Game| {
            if seen.insert(game.position().canonical_key()) {
                keys.extend(game.positions().iter().flat_map(|position| position.key().to_le_bytes()));
                openings.push((game.start(), game.moves().into()));
            } else {
                duplicates += 1;
            }
        };
        let reader = BookReader { model: settings.new_game(), plies: plies.map(usize::from) };
        let in_file = |BookError { line, cause }| OpeningError::Line { path: path.into(), line: line as usize, cause };
        reader.read(path, &text, keep).map_err(in_file)?;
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

fn read_text(path: &Path) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    loa_notation::text::decoded(path, File::open(path)?).take(MAX_BYTES + 1).read_to_end(&mut text)?;
    if text.len() as u64 > MAX_BYTES {
        return Err(io::Error::other(format!("its text is over the limit of {} MiB for a book", MAX_BYTES >> 20)));
    }
    Ok(text)
}
