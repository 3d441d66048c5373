//! Whether a CSV file's numbers have decimal points or decimal commas.

use std::sync::OnceLock;

use loa_notation::labels::is_missing;
use loa_notation::table::{DecimalMark, Sheet, has_mark, parse_number};
use loa_notation::text::quoted;

use crate::Result;
use crate::text::TextFile;

/// Whether a cell is a number under either decimal mark.
pub(super) fn is_number_somewhere(cell: &[u8]) -> bool {
    has_mark(cell)
        && [DecimalMark::Point, DecimalMark::Comma].into_iter().any(|mark| parse_number(cell, mark).is_some())
}

pub(super) const EMPTY: &str = "is empty: fill it in or remove the row";

/// How a CSV file writes its numbers, worked out when the first one needs it.
pub(super) struct NumberStyle<'a> {
    file: &'a TextFile,
    sheet: &'a Sheet,
    /// The mark that some cell proves, if any does.
    mark: OnceLock<Option<DecimalMark>>,
}

impl<'a> NumberStyle<'a> {
    pub fn new(file: &'a TextFile, sheet: &'a Sheet) -> Self {
        NumberStyle { file, sheet, mark: OnceLock::new() }
    }

    pub fn number(&self, cell: &[u8]) -> Option<f64> {
        if !has_mark(cell) {
            return parse_number(cell, DecimalMark::Point);
        }
        // A file that cannot be read fails the parsing too, which reports it.
        let proved = *self.mark.get_or_init(|| self.proved_mark().ok().flatten());
        // Unless a cell proves otherwise, a point is decimal, except where semicolons hint at decimal commas.
        let assumed = (self.sheet.separator != b';' && !cell.contains(&b',')).then_some(DecimalMark::Point);
        proved.or(assumed).and_then(|mark| parse_number(cell, mark))
    }

    pub fn fault(&self, cell: &[u8]) -> String {
        let is_number = |mark| parse_number(cell, mark).is_some();
        let cause = match (is_number(DecimalMark::Point), is_number(DecimalMark::Comma)) {
            _ if is_missing(cell) => return EMPTY.into(),
            (true, true) => "which could have decimals or thousands: save the numbers with decimal points, ungrouped",
            (false, false) => "which is not a number",
            _ => "whose decimal mark is not that of the numbers before it",
        };
        format!("holds {}, {cause}", quoted(cell))
    }

    fn proved_mark(&self) -> Result<Option<DecimalMark>> {
        let mut mark = None;
        self.file.for_each_block(self.sheet.body, |_, block| {
            if mark.is_some() {
                return Ok(block.bytes.len());
            }
            let mut rows = self.sheet.rows(block);
            while let Some(row) = rows.next_row() {
                let mut cells = (0..self.sheet.header.names().len()).map(|column| row.cell(column));
                mark = mark.or_else(|| cells.find_map(DecimalMark::proved_by));
            }
            Ok(rows.taken())
        })?;
        Ok(mark)
    }
}
