//! Where games are written.

use std::ops::Range;
use std::path::Path;

use loa_notation::MoveNumbers;

use super::Dataset;
use crate::Result;

/// Where a game is written, and how.
#[derive(Clone, Copy, Debug)]
pub struct Place<'a> {
    /// Its file.
    pub path: &'a Path,
    /// Its place among that file's games, from 1.
    pub ordinal: u64,
    /// How the file numbers its moves, if it does.
    pub numbers: Option<MoveNumbers>,
}

impl Dataset {
    /// The place of each game in `indices`.
    pub fn places(&self, indices: Range<u64>) -> Result<Vec<Place<'_>>> {
        let mut places = Vec::new();
        for chunk in &self.chunks {
            let wanted = indices.start.max(chunk.first)..indices.end.min(chunk.first + chunk.games() as u64);
            if !wanted.is_empty() {
                let numbers = chunk.file.move_numbers(&chunk.piece)?;
                places.extend(wanted.map(|index| index - chunk.first).map(|within| Place {
                    path: chunk.path(),
                    ordinal: chunk.piece.before + within + 1,
                    numbers: numbers.get(within as usize).copied().flatten(),
                }));
            }
        }
        Ok(places)
    }
}
