//! Turning one piece of a file into games.

use std::io::{Read, Seek};
use std::ops::Range;
use std::path::Path;

use loa_notation::table::{ColumnLayout, RowReader, Table};
use loa_notation::text::{LineCounter, TextBlock};
use loa_notation::{GameFault, Notation};
use loa_rules::GameRecord;

use crate::parquet::ParquetFile;
use crate::{Error, Reading, Result};

/// Each game of a piece, or what is wrong with it.
pub(super) type Games = Vec<Result<GameRecord>>;

/// Collects the games of one piece.
pub(super) struct Reader<'a> {
    path: &'a Path,
    /// How many of the file's games come before the piece.
    before: u64,
    /// The number of the piece's first game, if it states none.
    first: u64,
    reading: &'a Reading,
    is_trusted: bool,
    pub games: Games,
}

impl<'a> Reader<'a> {
    pub fn new(path: &'a Path, before: u64, first: u64, reading: &'a Reading) -> Self {
        Reader { path, before, first, reading, is_trusted: false, games: Vec::new() }
    }

    /// Skips the replay, for games that we wrote and that match their hash.
    pub fn trust(&mut self) {
        self.is_trusted = true;
    }

    fn row_reader(&self) -> RowReader {
        let first = self.first + self.games.len() as u64;
        let options = self.reading.options();
        if self.is_trusted { RowReader::trusting(first, options) } else { RowReader::new(first, options) }
    }

    /// The place of the next game in its file, counting from 1.
    fn next_ordinal(&self) -> u64 {
        self.before + self.games.len() as u64 + 1
    }

    fn push(&mut self, game: Result<GameRecord, GameFault>) {
        let in_file =
            |GameFault { place, cause }| Error::Game { place: format!("{}, {place}", self.path.display()), cause };
        self.games.push(game.map_err(in_file));
    }

    pub fn parquet(
        &mut self,
        file: &ParquetFile,
        layout: &ColumnLayout,
        source: &mut (impl Read + Seek),
        group: usize,
        rows: Range<usize>,
    ) -> Result<()> {
        let mut reader = self.row_reader();
        self.games.reserve(rows.len());
        file.for_each_row(source, group, rows, &layout.selection(self.reading.options().detail), |cells| {
            self.push(reader.read(cells, || format!("row {}", self.next_ordinal())));
            Ok(())
        })
    }

    pub fn csv(&mut self, table: &Table, block: TextBlock) {
        table.games(block, self.row_reader()).for_each(|game| self.push(game));
    }

    pub fn notation(&mut self, notation: Notation, block: TextBlock) {
        let options = self.reading.options();
        let mut lines = LineCounter::new(block.bytes, block.line);
        for parsed in notation.games(block.bytes, self.first, &options) {
            let mut place = || format!("game {}, line {}", self.next_ordinal(), lines.line_of(parsed.offset));
            let game = parsed.game.map_err(|cause| GameFault { place: place(), cause });
            self.push(game);
        }
    }
}
