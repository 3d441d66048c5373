//! Where each page of a column starts, so that a slice of a huge row group costs only its own pages.

use std::io::Cursor;
use std::ops::Range;

use polars_buffer::Buffer;
use polars_parquet::parquet::encoding::hybrid_rle::HybridRleDecoder;
use polars_parquet::parquet::error::ParquetResult;
use polars_parquet::parquet::page::{DataPage, split_buffer};
use polars_parquet::read::{BasicDecompressor, ColumnChunkMetadata, PageReader};

/// The start of a page that also starts a row, or the end of the column.
#[derive(Clone, Copy, Debug)]
struct Mark {
    offset: u64,
    rows: usize,
    values: usize,
}

/// The marks of one column of one row group, in order. The dictionary lies before the first.
#[derive(Debug)]
pub(super) struct PageIndex {
    start: u64,
    marks: Vec<Mark>,
}

/// The pages that hold some rows.
pub(super) struct Pages {
    /// Ranges of the file that, joined, read like a whole column.
    pub bytes: Vec<Range<u64>>,
    pub values: usize,
    /// The row that they start with.
    pub first_row: usize,
}

impl Pages {
    pub fn all(column: &ColumnChunkMetadata) -> Pages {
        Pages { bytes: vec![column.byte_range()], values: column.num_values() as usize, first_row: 0 }
    }
}

impl PageIndex {
    pub fn new(column: &ColumnChunkMetadata, bytes: Buffer<u8>) -> ParquetResult<PageIndex> {
        let reader = |cursor| PageReader::new(cursor, column, Vec::new(), usize::MAX);
        let start = column.byte_range().start;
        // A reader tells its offset only when it is given up, so a second one walks beside the decompressor.
        let mut walker = reader(Cursor::new(bytes.clone()));
        let mut pages = BasicDecompressor::new(reader(Cursor::new(bytes)), Vec::new());
        walker.read_dict()?;
        pages.read_dict_page()?;
        let mut marks = Vec::new();
        let mut rows = 0;
        let mut values = 0;
        loop {
            let cursor = walker.into_inner().0;
            let mark = Mark { offset: start + cursor.position(), rows, values };
            let Some(page) = pages.next() else {
                marks.push(mark);
                return Ok(PageIndex { start, marks });
            };
            let page = page?.decompress(&mut pages)?;
            let (page_rows, starts_a_row) = rows_of(&page)?;
            marks.extend((starts_a_row || marks.is_empty()).then_some(mark));
            rows += page_rows;
            values += page.num_values();
            walker = reader(cursor);
            walker.next().transpose()?;
        }
    }

    pub fn pages(&self, rows: &Range<usize>) -> Pages {
        let last = self.marks.len() - 1;
        let from = self.marks[self.marks.partition_point(|mark| mark.rows <= rows.start) - 1];
        let to = self.marks[self.marks.partition_point(|mark| mark.rows < rows.end).min(last)];
        let bytes = vec![self.start..self.marks[0].offset, from.offset..to.offset];
        Pages { bytes, values: to.values - from.values, first_row: from.rows }
    }
}

/// How many rows start in a page, and whether its first value starts one. In a list, those have repetition level 0.
fn rows_of(page: &DataPage) -> ParquetResult<(usize, bool)> {
    if page.descriptor.max_rep_level == 0 {
        return Ok((page.num_values(), true));
    }
    let values = page.num_values().min(super::MAX_VALUES_IN_A_ROW_GROUP as usize);
    let levels = HybridRleDecoder::new(split_buffer(page)?.rep, 1, values).collect()?;
    Ok((levels.iter().filter(|&&level| level == 0).count(), levels.first() == Some(&0)))
}
