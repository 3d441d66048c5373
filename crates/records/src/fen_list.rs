//! Files of positions: text with a FEN on each line, or Parquet with a `fen` column.

use std::fs::File;
use std::path::Path;

use loa_notation::Notation;
use loa_notation::book::FenListReader;
use loa_notation::table::{Header, TextColumn};
use loa_rules::Start;

use crate::dataset::GameFile;
use crate::format::FileFormat;
use crate::parquet::{Column, ParquetFile};
use crate::text::TextFile;
use crate::{Error, Result};

const COLUMN: &str = "fen";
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
pub fn read_fen_list(path: &Path) -> Result<Vec<Start>> {
    let is_parquet = FileFormat::of(path) == Some(FileFormat::Parquet);
    let positions = if is_parquet { read_parquet(path)? } else { read_text(path)? };
    if positions.is_empty() { Err(Error::file(path, "it holds no positions")) } else { Ok(positions) }
}

fn read_text(path: &Path) -> Result<Vec<Start>> {
    let mut reader = FenListReader::default();
    TextFile::open(path)?.for_each_block((0, 1), |_, block| {
        let lines = if block.is_whole { block.bytes } else { through_last_line_end(block.bytes) };
        reader.read(&String::from_utf8_lossy(lines), block.line).map_err(|error| Error::Row {
            place: format!("{}, line {}", path.display(), error.line),
            cause: error.cause,
        })?;
        Ok(lines.len())
    })?;
    Ok(reader.positions)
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
    let column = Header::new(file.names()).find(COLUMN).map_err(Error::header(path))?;
    Ok((file, source, column))
}

fn read_parquet(path: &Path) -> Result<Vec<Start>> {
    let (file, mut source, column) = open_parquet(path)?;
    let mut positions = Vec::new();
    for (group, rows) in file.slices(SLICE_ROWS) {
        let Some(Column::Texts(fens)) = file.read(&mut source, group, rows.clone(), &[column])?.pop() else {
            return Err(Error::file(path, format!("column `{COLUMN}` must hold text")));
        };
        for row in 0..rows.len() {
            let start = String::from_utf8_lossy(fens.text(row)).parse::<Start>().map_err(|error| Error::Row {
                place: format!("{}, row {}", path.display(), positions.len() + 1),
                cause: error.to_string(),
            })?;
            positions.push(start);
        }
    }
    Ok(positions)
}
