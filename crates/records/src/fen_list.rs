//! Files of positions: text with a FEN on each line, or Parquet with a `fen` column.

use std::fs::File;
use std::path::Path;

use loa_notation::Notation;
use loa_notation::book::{FenList, FenListReader};
use loa_notation::table::{Header, TextColumn};
use loa_rules::Start;

use crate::dataset::GameFile;
use crate::format::FileFormat;
use crate::parquet::{Column, ParquetFile};
use crate::text::TextFile;
use crate::{Error, Result};

/// How many rows of a row group are decoded at once.
const SLICE_ROWS: usize = 1 << 16;

/// Whether `path` is a file of positions, and not of games.
pub fn is_fen_list(path: &Path) -> bool {
    if !path.is_file() || GameFile::open(path).is_ok_and(|file| file.layout().is_some()) {
        return false;
    }
    let format = FileFormat::of(path);
    if format == Some(FileFormat::Parquet) {
        return open_parquet(path).is_ok();
    }
    let Ok(head) = TextFile::open(path).and_then(|file| file.head()) else { return false };
    let text = String::from_utf8_lossy(&head);
    Notation::of(path, &head) == Notation::List
        && FenListReader::finds_fens(&text)
        && (format == Some(FileFormat::Csv) || !FenListReader::finds_a_game(&text))
}

/// Every position of such a file, in order. A finished position is an error.
pub fn read_fen_list(path: &Path) -> Result<FenList> {
    let is_parquet = FileFormat::of(path) == Some(FileFormat::Parquet);
    let list = if is_parquet { read_parquet(path)? } else { read_text(path)? };
    if list.positions.is_empty() { Err(Error::file(path, "it holds no positions")) } else { Ok(list) }
}

fn read_text(path: &Path) -> Result<FenList> {
    let mut reader = FenListReader::default();
    TextFile::open(path)?.for_each_block((0, 1), |_, block| {
        let lines = if block.is_whole { block.bytes } else { through_last_line_end(block.bytes) };
        reader.read(&String::from_utf8_lossy(lines), block.line).map_err(|error| Error::Row {
            place: format!("{}, line {}", path.display(), error.line),
            cause: error.cause,
        })?;
        Ok(lines.len())
    })?;
    Ok(reader.list)
}

/// The lines that are known to be whole. The last byte is not looked at, as a CR there may be half of a CRLF.
fn through_last_line_end(bytes: &[u8]) -> &[u8] {
    let searched = &bytes[..bytes.len().saturating_sub(1)];
    let end = memchr::memrchr(b'\n', bytes).or_else(|| memchr::memrchr(b'\r', searched));
    &bytes[..end.map_or(0, |end| end + 1)]
}

fn open_parquet(path: &Path) -> Result<(ParquetFile, File, usize)> {
    let mut source = File::open(path).map_err(Error::io(path))?;
    let file = ParquetFile::open(path, &mut source)?;
    let column = Header::new(file.names()).find("fen").map_err(Error::header(path))?;
    Ok((file, source, column))
}

fn read_parquet(path: &Path) -> Result<FenList> {
    let (file, mut source, fen_column) = open_parquet(path)?;
    let mut list = FenList::default();
    let mut for_each_cell = |column: usize, take: &mut dyn FnMut(&str) -> Result<(), String>| {
        let mut number = 0;
        for (group, rows) in file.slices(SLICE_ROWS) {
            let Some(Column::Texts(cells)) = file.read(&mut source, group, rows.clone(), &[column])?.pop() else {
                return Err(Error::file(path, format!("column `{}` must hold text", file.names()[column])));
            };
            for row in 0..rows.len() {
                number += 1;
                take(&String::from_utf8_lossy(cells.text(row)))
                    .map_err(|cause| Error::Row { place: format!("{}, row {number}", path.display()), cause })?;
            }
        }
        Ok(())
    };
    for_each_cell(fen_column, &mut |fen| {
        list.positions.push(fen.parse::<Start>().map_err(|error| error.to_string())?);
        Ok(())
    })?;
    if let Ok(column) = Header::new(file.names()).find("rules") {
        for_each_cell(column, &mut |rules| list.add_rules(rules).map_err(|error| error.to_string()))?;
    }
    Ok(list)
}
