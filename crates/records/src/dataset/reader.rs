//! Turning one piece of a file into games.

use std::io::{Read, Seek};
use std::ops::Range;
use std::path::Path;

use loa_notation::text::LineCounter;
use loa_notation::{Notation, settle};
use loa_rules::{Game, GameRecord};

use crate::games::cell::Cell;
use crate::games::columns::{RowParser, game_number};
use crate::games::layout::Layout;
use crate::games::move_rows::Provenance;
use crate::parquet::ParquetFile;
use crate::sheet::Sheet;
use crate::text::Block;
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
    /// Where rows are replayed, unless they are trusted.
    board: Option<Game>,
    pub games: Games,
}

impl<'a> Reader<'a> {
    pub fn new(path: &'a Path, before: u64, first: u64, reading: &'a Reading) -> Self {
        Reader { path, before, first, reading, board: Some(Game::default()), games: Vec::new() }
    }

    /// Skips the replay, for games that we wrote and that match their hash.
    pub fn trust(&mut self) {
        self.board = None;
    }

    fn next_number(&self) -> u64 {
        self.first + self.games.len() as u64
    }

    /// The place of the next game in its file, counting from 1.
    fn next_ordinal(&self) -> u64 {
        self.before + self.games.len() as u64 + 1
    }

    fn push(&mut self, game: Result<GameRecord, String>, place: impl FnOnce() -> String) {
        let in_place = |cause| Error::Game { place: format!("{}, {}", self.path.display(), place()), cause };
        self.games.push(game.map_err(in_place));
    }

    fn push_row(&mut self, mut game: Result<GameRecord, String>, cells: &[Cell], row: impl FnOnce() -> String) {
        if let (Ok(record), Some(board)) = (&mut game, &mut self.board)
            && let Err(cause) = settle(record, board)
        {
            game = Err(cause);
        }
        self.push(game, || row() + &game_number(cells).map(|game| format!(", game {game}")).unwrap_or_default());
    }

    pub fn parquet(
        &mut self,
        file: &ParquetFile,
        layout: &Layout,
        source: &mut (impl Read + Seek),
        group: usize,
        rows: Range<usize>,
    ) -> Result<()> {
        let mut parser = RowParser::new(self.reading.options());
        self.games.reserve(rows.len());
        layout.selection(self.reading).for_each_parquet_row(file, source, group, rows, |cells| {
            let ordinal = self.next_ordinal();
            self.push_row(parser.parse(cells, self.next_number()), cells, || format!("row {ordinal}"));
            Ok(())
        })
    }

    pub fn csv(&mut self, sheet: &Sheet, layout: &Layout, block: Block) -> Result<()> {
        let selection = layout.selection(self.reading);
        let mut parser = RowParser::new(self.reading.options());
        sheet.for_each_row(block, |row| {
            let cells = selection.csv_cells(&row);
            let provenance = layout.is_gathered.then(|| Provenance::of(&row));
            let checked = provenance.as_ref().map_or_else(|| row.check_width(), Provenance::check);
            let game = checked.and_then(|()| parser.parse(&cells, self.next_number()));
            self.push_row(game, &cells, || provenance.map_or_else(|| format!("line {}", row.line), Provenance::place));
            Ok(())
        })?;
        Ok(())
    }

    pub fn notation(&mut self, notation: Notation, block: Block) {
        let options = self.reading.options();
        let mut lines = LineCounter::new(block.bytes, block.line);
        for parsed in notation.games(block.bytes, self.first, &options) {
            let ordinal = self.next_ordinal();
            self.push(parsed.game, || format!("game {ordinal}, line {}", lines.line_of(parsed.offset)));
        }
    }
}
