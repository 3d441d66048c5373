//! Parsing a table's file into its spool.

use std::fs::File;
use std::io::Write;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use loa_jobs::{Context, FileError, Finish, run_in_order_within};
use loa_notation::labels::plain_number;
use loa_notation::table::{Header, Sheet, TextColumn};
use loa_notation::text::{TextBlock, quoted};

use super::style::{EMPTY, NumberStyle, is_number_somewhere};
use super::{Contents, NumberTable, Origin, stand_in};
use crate::format::FileFormat;
use crate::parquet::{Column, ParquetFile};
use crate::partition::{constants, files_of_table};
use crate::text::TextFile;
use crate::{Error, Result};

const BLOCK_ROWS: usize = 16_384;
/// How many cells of a Parquet row group are decoded at once.
const DECODED_CELLS: usize = 1 << 23;
/// How many pieces of a CSV file a thread may parse before the earliest is spooled.
const PIECES_AHEAD: u64 = 2;
const MAX_COLUMNS: usize = 2_000;

pub(super) fn load(path: &Path, key: &str, context: &Context) -> Result<NumberTable> {
    if path.is_dir() || FileFormat::of(path) == Some(FileFormat::Parquet) {
        from_parquet(path, key)
    } else {
        from_csv(path, key, context)
    }
}

/// Some consecutive rows, as they are parsed.
struct Cells {
    columns: Vec<Contents>,
    places: Vec<f64>,
    values: Vec<Vec<f64>>,
}

impl Cells {
    fn new(columns: usize) -> Cells {
        Cells { columns: vec![Contents::default(); columns], places: Vec::new(), values: vec![Vec::new(); columns] }
    }

    fn push_number(&mut self, column: usize, number: f64) {
        self.columns[column].has_numbers = true;
        self.values[column].push(number);
    }

    fn push_other(&mut self, column: usize, cell: &[u8], fault: impl FnOnce() -> String) {
        let place = self.places[self.places.len() - 1] as u64;
        self.columns[column].fault.get_or_insert_with(|| (place, fault()));
        self.values[column].push(stand_in(cell));
    }
}

/// A table being filled. Its blocks have the same rows however the file was cut up for parsing.
struct Loader {
    table: NumberTable,
    /// Which of the file's columns the table has.
    kept: Vec<usize>,
    /// The places and then each column, of the rows that are not yet in the spool.
    pending: Vec<Vec<f64>>,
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
        header.check_distinct().map_err(Error::header(path))?;
        let table = NumberTable {
            origin: Arc::new(Origin { path: path.into(), unit }),
            header,
            columns: vec![Contents::default(); kept.len()],
            spool: tempfile::tempfile().map_err(FileError::on("write to", &std::env::temp_dir()))?.into(),
            starts: vec![0],
        };
        Ok(Loader { table, pending: vec![Vec::new(); 1 + kept.len()], kept })
    }

    fn append(&mut self, cells: Cells) -> Result<()> {
        for (whole, part) in self.table.columns.iter_mut().zip(cells.columns) {
            whole.has_numbers |= part.has_numbers;
            whole.fault = whole.fault.take().or(part.fault);
        }
        for (pending, values) in self.pending.iter_mut().zip(std::iter::once(cells.places).chain(cells.values)) {
            pending.extend(values);
        }
        while self.pending[0].len() > BLOCK_ROWS {
            self.spool_block(BLOCK_ROWS)?;
        }
        Ok(())
    }

    fn spool_block(&mut self, rows: usize) -> Result<()> {
        self.table.starts.push(self.table.rows() + rows);
        let spool = self.table.spool.get_mut().expect("no reader exists yet");
        for values in &mut self.pending {
            let bytes = bytemuck::cast_slice(&values[..rows]);
            spool.write_all(bytes).map_err(FileError::on("write to", &std::env::temp_dir()))?;
            values.drain(..rows);
        }
        Ok(())
    }

    fn finish(mut self) -> Result<NumberTable> {
        self.spool_block(self.pending[0].len())?;
        Ok(self.table)
    }
}

fn from_csv(path: &Path, key: &str, context: &Context) -> Result<NumberTable> {
    let file = TextFile::open(path)?;
    let sheet = Sheet::detect(&file.head()?, &[key]).map_err(Error::header(path))?;
    let mut loader = Loader::new(path, "line", sheet.header.names())?;
    let style = NumberStyle::new(&file, &sheet);
    let kept = loader.kept.clone();
    let origin = loader.table.origin.clone();
    let mut pieces = Vec::new();
    file.for_each_block(sheet.body, |offset, block| {
        let length = sheet.whole_rows(block);
        pieces.push((offset..offset + length as u64, block.line));
        Ok(length)
    })?;

    let parse = |(): &mut (), piece: u64| {
        let (range, line) = &pieces[piece as usize];
        let mut cells = Cells::new(kept.len());
        let text = file.read(range.clone())?;
        let mut rows = sheet.rows(TextBlock::whole(&text, *line));
        while let Some(row) = rows.next_row() {
            row.check_width().map_err(|cause| Error::Row { place: origin.place(row.line), cause })?;
            cells.places.push(row.line as f64);
            for (column, cell) in kept.iter().map(|&column| row.cell(column)).enumerate() {
                if let Some(number) = plain_number(cell).or_else(|| style.number(cell)) {
                    cells.push_number(column, number);
                } else {
                    // Ambiguous numbers must not make their column pass for text, which callers leave out.
                    cells.columns[column].has_numbers |= is_number_somewhere(cell);
                    cells.push_other(column, cell, || style.fault(cell));
                }
            }
        }
        Ok(Some(cells))
    };
    let append = |_, cells| loader.append(cells).map(ControlFlow::Continue);
    match run_in_order_within(PIECES_AHEAD, 0..pieces.len() as u64, context, || Ok(()), parse, append)? {
        Finish::Stopped => Err(Error::Stopped),
        _ => loader.finish(),
    }
}

/// Reads a Parquet file, or a folder of them whose rows are counted on from file to file.
fn from_parquet(path: &Path, key: &str) -> Result<NumberTable> {
    let mut loading: Option<(Loader, Vec<String>)> = None;
    for part in files_of_table(path)? {
        let mut source = File::open(&part).map_err(Error::io(&part))?;
        let file = ParquetFile::open(&part, &mut source)?;
        let header = Header::new(file.names()).with_constants(constants(part.strip_prefix(path).unwrap_or(&part)));
        let names = header.names();
        let (loader, first_names) = match &mut loading {
            Some(loading) => loading,
            None => loading.insert((Loader::new(path, "row", names)?, names.to_vec())),
        };
        if names != first_names {
            return Err(Error::file(&part, "its columns differ from those of the folder's first file"));
        }
        loader.table.find(key)?;
        append_parquet(loader, &file, &mut source, &header)?;
    }
    loading.ok_or_else(|| Error::file(path, "it holds no Parquet files"))?.0.finish()
}

fn append_parquet(loader: &mut Loader, file: &ParquetFile, source: &mut File, header: &Header) -> Result<()> {
    let is_readable = |column| header.constant(column).is_some() || file.is_flat(column);
    let (readable, others): (Vec<_>, Vec<_>) =
        (0..loader.kept.len()).partition(|&index| is_readable(loader.kept[index]));
    let wanted = readable.iter().map(|&column| loader.kept[column]);
    let (stored, constant): (Vec<_>, Vec<_>) = wanted.partition(|&column| header.constant(column).is_none());
    let mut place = (loader.table.rows() + loader.pending[0].len()) as f64;
    let mut cells = Cells::new(loader.kept.len());
    for (group, rows) in file.slices(DECODED_CELLS / loader.kept.len()) {
        let mut decoded = file.read(source, group, rows.clone(), &stored)?;
        let constants = constant.iter().filter_map(|&column| header.constant(column));
        decoded.extend(constants.map(|value| Column::repeating(value, rows.len())));
        for row in 0..rows.len() {
            place += 1.0;
            if cells.places.len() == BLOCK_ROWS {
                loader.append(std::mem::replace(&mut cells, Cells::new(loader.kept.len())))?;
            }
            cells.places.push(place);
            for (&column, values) in readable.iter().zip(&decoded) {
                match values {
                    Column::Numbers(numbers) if numbers[row].is_finite() => cells.push_number(column, numbers[row]),
                    Column::Texts(texts) => {
                        let text = texts.text(row);
                        cells.push_other(column, text, || format!("holds the text {}, not a number", quoted(text)));
                    }
                    Column::Numbers(numbers) if numbers[row].is_infinite() => {
                        cells.push_other(column, b"inf", || "is infinite".into());
                    }
                    _ => cells.push_other(column, b"", || EMPTY.into()),
                }
            }
            for &column in &others {
                cells.push_other(column, b"", || "does not hold numbers".into());
            }
        }
    }
    loader.append(cells)
}
