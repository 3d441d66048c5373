//! Tables and folders of games as a book of openings, for the crates that build without polars.

use std::io::Write;
use std::path::Path;

use loa_jobs::{Context, FileError};
use loa_rules::{Ending, GameRecord};
use tempfile::{NamedTempFile, TempPath};

use crate::dataset::GameFile;
use crate::{Dataset, Error, GameBatch, Reading, Result};

/// A book with the first `plies` of each game, if `path` is a folder, or a Parquet or CSV file of games.
/// Any other file is a book already.
pub fn temporary_book(
    path: &Path,
    plies: Option<u16>,
    reading: Reading,
    context: &Context,
) -> Result<Option<TempPath>> {
    let is_table = |file: GameFile| file.layout().is_some();
    let needs_converting = path.is_dir() || (path.is_file() && GameFile::open(path).is_ok_and(is_table));
    if !needs_converting {
        return Ok(None);
    }
    let dataset = Dataset::open(&[path])?;
    dataset.tell_notes(context);
    let temporary_folder = std::env::temp_dir();
    let cannot_write = FileError::on("write to", &temporary_folder);
    let mut book = NamedTempFile::new().map_err(&cannot_write)?;
    let lines = |batch: GameBatch| batch.games.iter().map(|game| line(game, plies)).collect::<Option<String>>();
    dataset.scan(Reading { scores: false, ..reading }, context, lines, |lines| {
        let cause = "it holds finished games\nhint: --book-plies N keeps the first N plies of each game";
        let lines = lines.ok_or_else(|| Error::file(path, cause))?;
        Ok::<_, Error>(book.write_all(lines.as_bytes()).map_err(&cannot_write)?)
    })?;
    Ok(Some(book.into_temp_path()))
}

/// A game's line in a book, unless the game is finished and nothing cuts it short.
fn line(game: &GameRecord, plies: Option<u16>) -> Option<String> {
    let is_open = [Ending::Unfinished, Ending::Unknown].contains(&game.ending);
    let plies = plies.map(usize::from).or(is_open.then_some(game.moves.len()))?;
    let moves: String = game.moves.iter().take(plies).map(|mv| format!(" {mv}")).collect();
    Some(format!("{}{moves}\n", game.start))
}
