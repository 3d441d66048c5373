//! Tables with a row for each move, as scraped data sets have. Their rows are gathered, in one pass, into a temporary
//! CSV file with a row for each game, which is then read like any other.

use std::fs::File;
use std::io;
use std::path::Path;

use loa_jobs::FileError;
use loa_notation::labels::{is_missing, plain_number};
use loa_rules::Game;
use tempfile::NamedTempFile;

use super::cell::Cell;
use super::columns::NAMES;
use super::layout::Layout;
use crate::parquet::ParquetFile;
use crate::sheet::{Row, Sheet};
use crate::text::TextFile;
use crate::{Error, Result};

/// How many rows of a row group are decoded at once.
const SLICE_ROWS: usize = 1 << 16;
/// The indices of two columns in [`NAMES`], and of the one that follows them all.
const GAME: usize = 0;
const MOVES: usize = 8;
const PLY: usize = NAMES.len();

/// What a gathered row holds after the columns of its game.
pub(crate) struct Provenance<'a> {
    place: &'a [u8],
    fault: &'a [u8],
}

impl<'a> Provenance<'a> {
    pub fn of(row: &'a Row) -> Self {
        Provenance { place: row.cell(NAMES.len()), fault: row.cell(NAMES.len() + 1) }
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
    shared: [Shared; NAMES.len()],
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
                return Err(format!("column `{}` must hold one value for the whole game", NAMES[column]));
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

pub(crate) struct Gatherer<'a> {
    layout: &'a Layout,
    writer: csv::Writer<NamedTempFile>,
    /// What the table's rows are counted in.
    unit: &'static str,
    game: GameRows,
}

fn cannot_write(cause: impl Into<io::Error>) -> Error {
    FileError::on("write to", &std::env::temp_dir())(cause.into()).into()
}

impl<'a> Gatherer<'a> {
    pub fn new(layout: &'a Layout) -> Result<Self> {
        let mut writer = csv::Writer::from_writer(NamedTempFile::new().map_err(cannot_write)?);
        writer.write_record(NAMES.iter().chain(&["place", "fault"])).map_err(cannot_write)?;
        Ok(Gatherer { layout, writer, unit: "line", game: GameRows::default() })
    }

    pub fn read_csv(&mut self, file: &TextFile, sheet: &Sheet) -> Result<()> {
        let selection = self.layout.selection_with_ply();
        file.for_each_block(sheet.body, |_, block| {
            sheet.for_each_row(block, |row| self.add(&selection.csv_cells(&row), row.line, row.check_width()))
        })
    }

    pub fn read_parquet(&mut self, file: &ParquetFile) -> Result<()> {
        let selection = self.layout.selection_with_ply();
        let mut source = File::open(file.path()).map_err(Error::io(file.path()))?;
        let mut row = 0;
        self.unit = "row";
        for (group, rows) in file.slices(SLICE_ROWS) {
            selection.for_each_parquet_row(file, &mut source, group, rows, |cells| {
                row += 1;
                self.add(cells, row, Ok(()))
            })?;
        }
        Ok(())
    }

    fn add(&mut self, cells: &[Cell], place: u64, row_check: Result<(), String>) -> Result<()> {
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

    fn write_game(&mut self) -> Result<()> {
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
        self.writer.write_record(cells.into_iter().chain(provenance.map(String::into_bytes))).map_err(cannot_write)
    }

    /// The gathered file, which stands in for the table at `path`.
    pub fn finish(mut self, path: &Path) -> Result<(TextFile, Sheet, Layout)> {
        if self.game.rows > 0 {
            self.write_game()?;
        }
        let gathered = self.writer.into_inner().map_err(|error| cannot_write(error.into_error()))?;
        let file = TextFile::standing_in_for(path, gathered.into_temp_path());
        let sheet = Sheet::detect(path, &file.head()?, &["moves"])?;
        Ok((file, sheet, self.layout.gathered()))
    }
}
