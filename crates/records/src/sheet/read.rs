//! Finding a CSV file's separator and header, and walking its rows.

use std::path::Path;

use csv::{ByteRecord, ReaderBuilder};
use loa_notation::text::{LineCounter, line_ends};

use crate::header::{Header, is_same_name};
use crate::text::Block;
use crate::{Error, Result};

const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// How many rows of titles and notes may stand above the header.
const MAX_TITLE_ROWS: usize = 100;

/// The layout of a CSV file.
#[derive(Debug)]
pub(crate) struct Sheet {
    pub separator: u8,
    pub header: Header,
    /// The offset and line at which the rows start.
    pub body: (u64, u64),
}

/// One row that holds data.
pub(crate) struct Row<'a> {
    pub line: u64,
    cells: &'a ByteRecord,
    columns: usize,
    ends_the_file: bool,
}

impl Row<'_> {
    /// A cell without its surrounding spaces. Spreadsheets may leave out the empty cells that end a row.
    pub fn cell(&self, column: usize) -> &[u8] {
        self.cells.get(column).unwrap_or_default().trim_ascii()
    }

    /// Refuses a row whose cells cannot be matched to the header's.
    pub fn check_width(&self) -> Result<(), String> {
        let cells = self.cells.len();
        let columns = self.columns;
        if (columns..cells).any(|extra| !self.cell(extra).is_empty()) {
            return Err(format!(
                "it has {cells} cells but the header has {columns}: quote any cell that holds the separator"
            ));
        }
        if cells < columns && self.ends_the_file {
            return Err(format!("the file ends after {cells} of the row's {columns} cells: it looks truncated"));
        }
        Ok(())
    }
}

impl Sheet {
    /// Takes as the header the widest row of `head` that has a column named by one of `keys`, under any separator.
    /// Earlier keys are preferred.
    pub fn detect(path: &Path, head: &[u8], keys: &[&str]) -> Result<Sheet> {
        let mut best: Option<((Option<usize>, usize), Sheet)> = None;
        for separator in SEPARATORS {
            let mut reader = reader(head, separator);
            let mut cells = ByteRecord::new();
            for _ in 0..=MAX_TITLE_ROWS {
                if !reader.read_byte_record(&mut cells).unwrap_or(false) {
                    break;
                }
                let header = Header::new(cells.iter().map(name).collect());
                let preference = keys.iter().rev().rposition(|key| header.has(key));
                let rank = (preference, header.names().iter().filter(|name| !name.is_empty()).count());
                if rank > best.as_ref().map_or((None, 0), |(rank, _)| *rank) {
                    let end = reader.position().byte();
                    let body = (end, 1 + line_ends(head, 0..end as usize));
                    best = Some((rank, Sheet { separator, header, body }));
                }
            }
        }
        match best {
            Some(((Some(_), _), sheet)) => Ok(sheet),
            Some((_, sheet)) => Err(sheet.header.missing(path, keys[0])),
            None => Err(Error::file(path, "it is empty")),
        }
    }

    /// Visits each whole row of `block` that holds data, and says how many bytes those rows took.
    pub fn for_each_row(&self, block: Block, mut visit: impl FnMut(Row) -> Result<()>) -> Result<usize> {
        let bytes = block.bytes;
        let is_line_end = |byte: &u8| matches!(byte, b'\r' | b'\n');
        let mut reader = reader(bytes, self.separator);
        let mut cells = ByteRecord::new();
        let mut lines = LineCounter::new(bytes, block.line);
        let mut taken = 0;
        while reader.read_byte_record(&mut cells).expect("flexible reading from memory succeeds") {
            let end = reader.position().byte() as usize;
            if end == bytes.len() && !block.is_whole {
                return Ok(taken);
            }
            let start = taken + bytes[taken..].iter().take_while(|byte| is_line_end(byte)).count();
            let line = lines.line_of(start);
            taken = end;
            if self.holds_data(&cells) {
                let ends_the_file = end == bytes.len() && !bytes.last().is_some_and(is_line_end);
                visit(Row { line, cells: &cells, columns: self.header.names().len(), ends_the_file })?;
            }
        }
        Ok(bytes.len())
    }

    /// How many bytes the whole rows of `block` take. Without quotes, any line end shows that with no parsing.
    pub fn whole_rows(&self, block: Block) -> Result<usize> {
        match memchr::memrchr(b'\n', block.bytes) {
            _ if block.is_whole => Ok(block.bytes.len()),
            Some(last) if memchr::memchr(b'"', block.bytes).is_none() => Ok(last + 1),
            _ => self.for_each_row(block, |_| Ok(())),
        }
    }

    /// Empty rows hold no data, and neither does the header where joined files repeat it.
    fn holds_data(&self, cells: &ByteRecord) -> bool {
        let is_empty = cells.iter().all(|cell| cell.trim_ascii().is_empty());
        let is_number = cells.as_slice().first().is_some_and(u8::is_ascii_digit);
        let is_header = || {
            let mut pairs = cells.iter().zip(self.header.names());
            cells.len() == self.header.names().len() && pairs.all(|(cell, own)| is_same_name(&name(cell), own))
        };
        !is_empty && (is_number || !is_header())
    }
}

fn name(cell: &[u8]) -> String {
    String::from_utf8_lossy(cell).trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}' || c == '"').into()
}

fn reader(bytes: &[u8], separator: u8) -> csv::Reader<&[u8]> {
    ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(bytes)
}
