//! The columns of a Parquet file as rows of cells.

use std::io::{Read, Seek};
use std::ops::Range;

use loa_notation::table::{Cell, ColumnSelection};

use super::ParquetFile;
use crate::Result;

impl ParquetFile {
    /// Visits the selected cells of some rows of a row group.
    pub fn for_each_row<const N: usize>(
        &self,
        source: &mut (impl Read + Seek),
        group: usize,
        rows: Range<usize>,
        selection: &ColumnSelection<N>,
        mut visit: impl FnMut(&[Cell; N]) -> Result<()>,
    ) -> Result<()> {
        let stored = selection.stored();
        let wanted: Vec<usize> = stored.into_iter().flatten().collect();
        let mut decoded = self.read(source, group, rows.clone(), &wanted)?.into_iter();
        let columns = stored.map(|column| column.and_then(|_| decoded.next()));
        for row in 0..rows.len() {
            visit(&selection.cells(|index, _| columns[index].as_ref().map_or(Cell::EMPTY, |column| column.cell(row))))?;
        }
        Ok(())
    }
}
