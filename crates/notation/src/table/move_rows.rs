//! Tables with a row for each move, as scraped data sets have. Their rows are gathered, in one pass, into CSV with a
//! row for each game, which is then read like any other.

use std::io::{self, Write};

use loa_rules::Game;

use super::Table;
use super::cell::Cell;
use super::header::Header;
use super::layout::ColumnLayout;
use super::row::COLUMNS;
use super::sheet::{Row, Sheet};
use crate::labels::{is_missing, plain_number};
use crate::text::TextBlock;

/// The indices of two columns in [`COLUMNS`], and of the one that follows them all.
const GAME: usize = 0;
const MOVES: usize = 8;
const PLY: usize = COLUMNS.len();

/// What a gathered row holds after the columns of its game.
pub(super) struct Provenance<'a> {
    place: &'a [u8],
    fault: &'a [u8],
}

impl<'a> Provenance<'a> {
    pub fn of(row: &'a Row) -> Self {
        Provenance { place: row.cell(COLUMNS.len()), fault: row.cell(COLUMNS.len() + 1) }
    }

    pub fn check(&self) -> Result<(), String> {
        if self.fault.is_empty() { Ok(()) } else { Err(String::from_utf8_lossy(self.fault).into()) }
    }

    /// The line or row of the original table where the game starts, or where its fault is.
    pub fn place(self) -> String {
        String::from_utf8_lossy(self.place).into()
    }
}

/// The value that the rows of one game share in a column.
#[derive(Default)]
enum Shared {
    #[default]
    Unknown,
    Number(f64),
    Text(Vec<u8>),
}

impl Shared {
    /// Whether a cell is empty or holds this value, which the first cell that is not empty sets.
    fn agrees_with(&mut self, cell: &Cell) -> bool {
        match (&*self, cell) {
            (_, Cell::Text(b"")) => {}
            (Shared::Unknown, Cell::Number(number)) => *self = Shared::Number(*number),
            (Shared::Unknown, Cell::Text(text)) => *self = Shared::Text(text.to_vec()),
            (Shared::Number(own), Cell::Number(number)) => return own == number,
            (Shared::Text(own), Cell::Text(text)) => return own == text,
            _ => return false,
        }
        true
    }

    fn into_text(self) -> Vec<u8> {
        match self {
            Shared::Unknown => Vec::new(),
            Shared::Number(number) => number.to_string().into(),
            Shared::Text(text) => text,
        }
    }
}

/// The rows of one game, so far.
#[derive(Default)]
struct GameRows {
    shared: [Shared; COLUMNS.len()],
    moves: Vec<u8>,
    rows: usize,
    ply: Option<f64>,
    /// The line or row of the first move, or of the fault.
    place: u64,
    fault: Option<String>,
}

impl GameRows {
    /// Whether a row belongs to this game. Without a name for each game, a count that falls starts the next one.
    fn goes_on_with(&mut self, cells: &[Cell]) -> bool {
        let starts_again = || self.ply.zip(cells[PLY].number().ok().flatten()).is_some_and(|(last, ply)| ply < last);
        match cells[GAME] {
            Cell::Text(b"") => !starts_again(),
            _ => self.shared[GAME].agrees_with(&cells[GAME]),
        }
    }

    fn add(&mut self, cells: &[Cell]) -> Result<(), String> {
        const ADVICE: &str = "the rows of a game must be complete, together and in order";
        self.rows += 1;
        if self.rows > Game::MAX_PLIES + 1 {
            return Err(format!("the game has more than {} rows", Game::MAX_PLIES));
        }
        for (column, shared) in self.shared.iter_mut().enumerate().filter(|(column, _)| *column != MOVES) {
            if !shared.agrees_with(&cells[column]) {
                return Err(format!("column `{}` must hold one value for the whole game", COLUMNS[column]));
            }
        }
        // Plies and turns may be counted, from 0 or from 1.
        if let Some(ply) = cells[PLY].number()? {
            match self.ply.replace(ply) {
                None if ply > 1.0 => return Err(format!("the game starts at move {ply}: {ADVICE}")),
                Some(last) if ply != last && ply != last + 1.0 => {
                    return Err(format!("move {ply} follows move {last}: {ADVICE}"));
                }
                _ => {}
            }
        }
        match cells[MOVES] {
            Cell::Text(text) if is_missing(text) => {}
            Cell::Text(text) => self.moves.extend(text.iter().chain(b" ")),
            _ => return Err("column `move` must hold moves such as b1b3".into()),
        }
        Ok(())
    }
}

/// Gathers the rows of moves into rows of games, which it writes to `W` as CSV.
pub struct Gatherer<W: Write> {
    writer: csv::Writer<W>,
    /// What the table's rows are counted in.
    unit: &'static str,
    game: GameRows,
}

impl<W: Write> Gatherer<W> {
    /// A gatherer that has seen no rows yet.
    pub fn new(out: W) -> Self {
        Gatherer { writer: csv::Writer::from_writer(out), unit: "line", game: GameRows::default() }
    }

    /// Adds the whole rows of a block of CSV, and says how many bytes they took.
    pub fn add_block(&mut self, table: &Table, block: TextBlock) -> io::Result<usize> {
        let selection = table.layout.selection_with_ply();
        let mut rows = table.sheet.rows(block);
        while let Some(row) = rows.next_row() {
            self.add(&selection.csv_cells(&row), row.line, row.check_width())?;
        }
        Ok(rows.taken())
    }

    /// Adds a row of a table that has no lines. Its cells are those of [`ColumnLayout::selection_with_ply`].
    pub fn add_row(&mut self, cells: &[Cell; PLY + 1], row: u64) -> io::Result<()> {
        self.unit = "row";
        self.add(cells, row, Ok(()))
    }

    fn add(&mut self, cells: &[Cell], place: u64, row_check: Result<(), String>) -> io::Result<()> {
        if self.game.rows > 0 && !self.game.goes_on_with(cells) {
            self.write_game()?;
        }
        if self.game.rows == 0 {
            self.game.place = place;
        }
        if let Err(fault) = row_check.and(self.game.add(cells))
            && self.game.fault.is_none()
        {
            self.game.place = place;
            self.game.fault = Some(fault);
        }
        Ok(())
    }

    fn write_game(&mut self) -> io::Result<()> {
        const LARGEST_NUMBER: f64 = (1u64 << 53) as f64;
        let mut game = std::mem::take(&mut self.game);
        if game.moves.is_empty() {
            game.fault.get_or_insert_with(|| "column `move` is empty".into());
        }
        let mut cells = game.shared.map(Shared::into_text);
        cells[MOVES] = game.moves;
        // Sites name their games with letters or with huge numbers, and such games are numbered in order.
        if !plain_number(&cells[GAME]).is_some_and(|number| (0.0..LARGEST_NUMBER).contains(&number)) {
            cells[GAME].clear();
        }
        let provenance = [format!("{} {}", self.unit, game.place), game.fault.unwrap_or_default()];
        Ok(self.writer.write_record(cells.into_iter().chain(provenance.map(String::into_bytes)))?)
    }

    /// The gathered text and the table that reads it. `layout` is that of the rows that were added.
    pub fn finish(mut self, layout: &ColumnLayout) -> io::Result<(W, Table)> {
        if self.game.rows > 0 {
            self.write_game()?;
        }
        let gathered = self.writer.into_inner().map_err(|error| error.into_error())?;
        let header = Header::new(COLUMNS.iter().chain(&["place", "fault"]).map(ToString::to_string).collect());
        let sheet = Sheet { separator: b',', header, body: (0, 1) };
        Ok((gathered, Table { sheet, layout: layout.gathered() }))
    }
}
