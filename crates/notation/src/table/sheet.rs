//! Finding a CSV file's separator and header, and walking its rows.

use csv::{ByteRecord, ReaderBuilder};

use super::header::{Header, HeaderError, is_same_name};
use crate::text::{HEAD_BYTES, LineCounter, TextBlock, line_ends};

const SEPARATORS: [u8; 4] = *b",;\t|";
/// How many rows of titles and notes may stand above the header.
const MAX_TITLE_ROWS: usize = 100;

/// The shape of a CSV file, as a person or a spreadsheet saved it.
#[derive(Debug)]
pub struct Sheet {
    /// What stands between the cells.
    pub separator: u8,
    /// The names of the columns.
    pub header: Header,
    /// The offset and line at which the rows start.
    pub body: (u64, u64),
}

/// One row that holds data.
pub struct Row<'a> {
    /// The line that it starts on, from 1.
    pub line: u64,
    cells: &'a ByteRecord,
    columns: usize,
    ends_the_file: bool,
}

impl Row<'_> {
    /// A cell without its surrounding spaces. Spreadsheets may leave out the empty cells that end a row.
    #[inline]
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
    /// Takes as the header the widest early row of `text` that has a column named by one of `keys`, under any
    /// separator. Earlier keys are preferred.
    pub fn detect(text: &[u8], keys: &[&str]) -> Result<Sheet, HeaderError> {
        let head = &text[..text.len().min(HEAD_BYTES)];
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
            Some((_, sheet)) => Err(sheet.header.missing(keys[0])),
            None => Err(HeaderError::Empty),
        }
    }

    /// What follows the header in the whole text of the file.
    pub fn body_of<'a>(&self, text: &'a [u8]) -> TextBlock<'a> {
        let (offset, line) = self.body;
        TextBlock::whole(&text[offset as usize..], line)
    }

    /// The whole rows of `block` that hold data.
    pub fn rows<'a>(&'a self, block: TextBlock<'a>) -> Rows<'a> {
        let reader = reader(block.bytes, self.separator);
        let lines = LineCounter::new(block.bytes, block.line);
        Rows { sheet: self, block, reader, cells: ByteRecord::new(), lines, taken: 0 }
    }

    /// How many whole rows of `block` hold data, and how many bytes its whole rows take.
    pub fn count_rows(&self, block: TextBlock) -> (usize, usize) {
        let mut rows = self.rows(block);
        let count = std::iter::from_fn(|| rows.next_row().map(drop)).count();
        (count, rows.taken())
    }

    /// How many bytes the whole rows of `block` take. Without quotes, any line end shows that with no parsing.
    pub fn whole_rows(&self, block: TextBlock) -> usize {
        match memchr::memrchr(b'\n', block.bytes) {
            _ if block.is_whole => block.bytes.len(),
            Some(last) if memchr::memchr(b'"', block.bytes).is_none() => last + 1,
            _ => self.count_rows(block).1,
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

/// Walks the rows of a block.
pub struct Rows<'a> {
    sheet: &'a Sheet,
    block: TextBlock<'a>,
    reader: csv::Reader<&'a [u8]>,
    cells: ByteRecord,
    lines: LineCounter<'a>,
    taken: usize,
}

impl Rows<'_> {
    /// The next row that is whole and holds data.
    pub fn next_row(&mut self) -> Option<Row<'_>> {
        let bytes = self.block.bytes;
        let is_line_end = |byte: &u8| matches!(byte, b'\r' | b'\n');
        while self.reader.read_byte_record(&mut self.cells).expect("flexible reading from memory succeeds") {
            let end = self.reader.position().byte() as usize;
            if end == bytes.len() && !self.block.is_whole {
                return None;
            }
            let start = self.taken + bytes[self.taken..].iter().take_while(|byte| is_line_end(byte)).count();
            let line = self.lines.line_of(start);
            self.taken = end;
            if self.sheet.holds_data(&self.cells) {
                let ends_the_file = end == bytes.len() && !bytes.last().is_some_and(is_line_end);
                return Some(Row { line, cells: &self.cells, columns: self.sheet.header.names().len(), ends_the_file });
            }
        }
        self.taken = bytes.len();
        None
    }

    /// How many bytes of the block the rows so far have taken.
    pub fn taken(&self) -> usize {
        self.taken
    }
}

fn name(cell: &[u8]) -> String {
    String::from_utf8_lossy(cell).trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}' || c == '"').into()
}

fn reader(bytes: &[u8], separator: u8) -> csv::Reader<&[u8]> {
    ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(bytes)
}
