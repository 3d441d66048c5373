//! Columns of text for a terminal.

use std::fmt;

use loa_wording::printable;

/// The edge of its column that text keeps to.
#[derive(Clone, Copy)]
pub(crate) enum Align {
    Left,
    Right,
}

/// A table that is built a column at a time.
#[derive(Default)]
pub(crate) struct TextTable {
    /// Each column's cells, padded, the heading first.
    columns: Vec<Vec<String>>,
}

impl TextTable {
    /// Adds a column, unless all its cells are empty.
    pub fn column(mut self, heading: &str, align: Align, cells: impl IntoIterator<Item = String>) -> Self {
        let cells: Vec<String> = [heading.to_owned()].into_iter().chain(cells).map(|cell| printable(&cell)).collect();
        let width = cells.iter().map(|cell| cell.chars().count()).max().unwrap_or(0);
        let padded = |cell: &String| match align {
            Align::Left => format!("{cell:<width$}"),
            Align::Right => format!("{cell:>width$}"),
        };
        if cells[1..].iter().any(|cell| !cell.is_empty()) {
            self.columns.push(cells.iter().map(padded).collect());
        }
        self
    }

    /// How many columns it has.
    pub fn width(&self) -> usize {
        self.columns.len()
    }
}

/// Each row follows a line break.
impl fmt::Display for TextTable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        (0..self.columns.first().map_or(0, Vec::len)).try_for_each(|row| {
            let cells: Vec<&str> = self.columns.iter().map(|column| column[row].as_str()).collect();
            write!(f, "\n{}", cells.join("  ").trim_end())
        })
    }
}
