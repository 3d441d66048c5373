//! Parsing a table's file into its spool.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use loa_jobs::FileError;

use super::style::{EMPTY, Style, is_number_somewhere};
use super::{Contents, Origin, Table, stand_in};
use crate::format::FileFormat;
use crate::header::Header;
use crate::parquet::{Column, ParquetFile};
use crate::sheet::{Sheet, plain_number};
use crate::text::{TextFile, quoted};
use crate::{Error, Result};

const BLOCK_ROWS: usize = 16_384;
/// How many cells of a Parquet row group are decoded at once.
const DECODED_CELLS: usize = 1 << 23;
const MAX_COLUMNS: usize = 2_000;

pub(super) fn load(path: &Path, key: &str) -> Result<Table> {
    if FileFormat::of(path) == Some(FileFormat::Parquet) { from_parquet(path, key) } else { from_csv(path, key) }
}

/// A table being filled, a row at a time.
struct Loader {
    table: Table,
    /// Which of the file's columns the table has.
    kept: Vec<usize>,
    places: Vec<f64>,
    values: Vec<Vec<f64>>,
}

impl Loader {
    fn new(path: &Path, unit: &'static str, names: &[String]) -> Result<Loader> {
        // pandas saves its row numbers as a column without a name, or with one of these.
        let is_named =
            |name: &str| !name.is_empty() && !name.starts_with("Unnamed: ") && !name.starts_with("__index_level_");
        let kept: Vec<_> = (0..names.len()).filter(|&column| is_named(&names[column])).collect();
        if kept.len() > MAX_COLUMNS {
            return Err(Error::file(path, format!("it has {} columns, and the limit is {MAX_COLUMNS}", kept.len())));
        }
        let header = Header::new(kept.iter().map(|&column| names[column].clone()).collect());
        header.check_distinct(path)?;
        let table = Table {
            origin: Arc::new(Origin { path: path.into(), unit }),
            header,
            columns: vec![Contents::default(); kept.len()],
            spool: tempfile::tempfile().map_err(FileError::on("write to", &std::env::temp_dir()))?.into(),
            starts: vec![0],
        };
        Ok(Loader { table, values: vec![Vec::new(); kept.len()], kept, places: Vec::new() })
    }

    fn begin_row(&mut self, place: u64) -> Result<()> {
        if self.places.len() == BLOCK_ROWS {
            self.spool_block()?;
        }
        self.places.push(place as f64);
        Ok(())
    }

    fn push_number(&mut self, column: usize, number: f64) {
        self.table.columns[column].has_numbers = true;
        self.values[column].push(number);
    }

    fn push_other(&mut self, column: usize, cell: &[u8], fault: impl FnOnce() -> String) {
        let place = self.places[self.places.len() - 1] as u64;
        self.table.columns[column].fault.get_or_insert_with(|| (place, fault()));
        self.values[column].push(stand_in(cell));
    }

    fn spool_block(&mut self) -> Result<()> {
        self.table.starts.push(self.table.rows() + self.places.len());
        let spool = self.table.spool.get_mut().expect("no reader exists yet");
        for values in std::iter::once(&mut self.places).chain(&mut self.values) {
            spool.write_all(bytemuck::cast_slice(values)).map_err(FileError::on("write to", &std::env::temp_dir()))?;
            values.clear();
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Table> {
        self.spool_block()?;
        Ok(self.table)
    }
}

fn from_csv(path: &Path, key: &str) -> Result<Table> {
    let file = TextFile::open(path)?;
    let sheet = Sheet::detect(path, &file.head()?, key)?;
    let mut loader = Loader::new(path, "line", sheet.header.names())?;
    let mut style = Style::new(&file, &sheet);
    file.for_each_block(sheet.body, |_, block| {
        sheet.for_each_row(block, |row| {
            row.check_width().map_err(|cause| Error::Row { place: loader.table.origin.place(row.line), cause })?;
            loader.begin_row(row.line)?;
            for column in 0..loader.kept.len() {
                let cell = row.cell(loader.kept[column]);
                if let Some(number) = plain_number(cell) {
                    loader.push_number(column, number);
                } else if let Some(number) = style.number(cell)? {
                    loader.push_number(column, number);
                } else {
                    // Ambiguous numbers must not make their column pass for text, which callers leave out.
                    loader.table.columns[column].has_numbers |= is_number_somewhere(cell);
                    loader.push_other(column, cell, || style.fault(cell));
                }
            }
            Ok(())
        })
    })?;
    loader.finish()
}

fn from_parquet(path: &Path, key: &str) -> Result<Table> {
    let mut source = File::open(path).map_err(Error::io(path))?;
    let file = ParquetFile::open(path, &mut source)?;
    let mut loader = Loader::new(path, "row", &file.names())?;
    loader.table.find(key)?;
    let (readable, others): (Vec<_>, Vec<_>) =
        (0..loader.kept.len()).partition(|&column| file.is_flat(loader.kept[column]));
    let wanted: Vec<_> = readable.iter().map(|&column| loader.kept[column]).collect();
    let mut place = 0;
    for (group, rows) in file.slices(DECODED_CELLS / loader.kept.len()) {
        let decoded = file.read(&mut source, group, rows.clone(), &wanted)?;
        for row in 0..rows.len() {
            place += 1;
            loader.begin_row(place)?;
            for (&column, values) in readable.iter().zip(&decoded) {
                match values {
                    Column::Numbers(numbers) if numbers[row].is_finite() => loader.push_number(column, numbers[row]),
                    Column::Texts(texts) => {
                        let text = texts.get(row).unwrap_or_default();
                        loader.push_other(column, text, || format!("holds the text {}, not a number", quoted(text)));
                    }
                    Column::Numbers(numbers) if numbers[row].is_infinite() => {
                        loader.push_other(column, b"inf", || "is infinite".into());
                    }
                    _ => loader.push_other(column, b"", || EMPTY.into()),
                }
            }
            for &column in &others {
                loader.push_other(column, b"", || "does not hold numbers".into());
            }
        }
    }
    loader.finish()
}
