//! Finding the columns of games in a table.

use super::cell::Cell;
use super::header::{Header, HeaderError};
use super::row::COLUMNS;
use super::sheet::Row;
use crate::Detail;

/// What a search said of each position.
const LABELS: [&str; 2] = ["scores", "best_moves"];
/// The columns that mean nothing without the moves.
const ABOUT_MOVES: [&str; 4] = ["opening_plies", "scores", "best_moves", "ending"];
/// In a table with a row for each move, the names for the column that tells games apart, and for the one that counts.
const GAME_NAMES: [&str; 4] = ["game", "game_id", "game_number", "game_no"];
const PLY_NAMES: [&str; 4] = ["ply", "move_number", "move_no", "move_index"];

/// Where the values of one column come from.
#[derive(Clone, Debug, Default)]
enum ColumnSource {
    #[default]
    Absent,
    /// The file's column with this index.
    Stored(usize),
    /// This value in every row.
    Constant(String),
}

/// Where each column of games stands in a file.
#[derive(Clone, Debug)]
pub struct ColumnLayout {
    sources: [ColumnSource; COLUMNS.len()],
    /// The column that counts the moves, in a table that has a row for each. It may be absent even then.
    ply: Option<ColumnSource>,
    /// Whether this is the table that such a table was gathered into.
    pub(super) is_gathered: bool,
    /// Each column of games that is a constant, as `name=value`.
    pub constants: Vec<String>,
}

impl ColumnLayout {
    /// The layout of a table with a row for each game, for each move, or for each result.
    pub fn find(header: &Header) -> Result<ColumnLayout, HeaderError> {
        let source = |names: &[&str]| -> Result<ColumnSource, HeaderError> {
            let Some(name) = names.iter().find(|name| header.has(name)) else { return Ok(ColumnSource::Absent) };
            let column = header.find(name)?;
            Ok(header
                .constant(column)
                .map_or(ColumnSource::Stored(column), |value| ColumnSource::Constant(value.into())))
        };
        // Our own table of positions has `outcome`, and would count the games that it was made from a second time.
        let has_a_row_per_move = !header.has("moves")
            && header.has("move")
            && !header.has("outcome")
            && GAME_NAMES.iter().chain(&PLY_NAMES).any(|name| header.has(name));
        let is_results_only = !has_a_row_per_move
            && !header.has("moves")
            && ["first", "second", "result"].iter().all(|name| header.has(name));
        if !is_results_only && !has_a_row_per_move {
            header.find("moves")?;
        }
        // Scraped moves may come without results, but a `winner` column must not be lost in silence.
        if !has_a_row_per_move || header.has("winner") {
            header.find("result")?;
        }
        let mut sources: [ColumnSource; COLUMNS.len()] = Default::default();
        for (slot, name) in sources.iter_mut().zip(COLUMNS) {
            *slot = match name {
                "game" if has_a_row_per_move => source(&GAME_NAMES)?,
                "moves" if has_a_row_per_move => source(&["move"])?,
                _ if has_a_row_per_move && LABELS.contains(&name) => ColumnSource::Absent,
                _ if is_results_only && ABOUT_MOVES.contains(&name) => ColumnSource::Absent,
                _ => source(&[name])?,
            };
        }
        let ply = has_a_row_per_move.then(|| source(&PLY_NAMES)).transpose()?;
        let named = COLUMNS.into_iter().zip(&sources).chain(ply.iter().map(|source| ("ply", source)));
        let constants = named.filter_map(|(name, source)| match source {
            ColumnSource::Constant(value) => Some(format!("{name}={value}")),
            _ => None,
        });
        Ok(ColumnLayout { constants: constants.collect(), sources, ply, is_gathered: false })
    }

    /// The layout of the file that this one is gathered into, which has our columns in our order.
    pub(super) fn gathered(&self) -> ColumnLayout {
        let sources = std::array::from_fn(ColumnSource::Stored);
        ColumnLayout { sources, ply: None, is_gathered: true, constants: self.constants.clone() }
    }

    /// Whether the rows must pass through a [`Gatherer`](super::Gatherer) before they can be read as games.
    pub fn has_a_row_per_move(&self) -> bool {
        self.ply.is_some()
    }

    /// The columns that `detail` needs, in the order of the format.
    pub fn selection(&self, detail: Detail) -> ColumnSelection<'_, { COLUMNS.len() }> {
        let is_wanted = |index: usize| detail == Detail::Everything || !LABELS.contains(&COLUMNS[index]);
        ColumnSelection(std::array::from_fn(|index| {
            if is_wanted(index) { &self.sources[index] } else { &ColumnSource::Absent }
        }))
    }

    /// Every column in the order of the format, and then the one that counts the moves.
    pub fn selection_with_ply(&self) -> ColumnSelection<'_, { COLUMNS.len() + 1 }> {
        ColumnSelection(std::array::from_fn(|index| {
            self.sources.get(index).or(self.ply.as_ref()).unwrap_or(&ColumnSource::Absent)
        }))
    }
}

/// The columns to read from each row.
pub struct ColumnSelection<'a, const N: usize>([&'a ColumnSource; N]);

impl<'a, const N: usize> ColumnSelection<'a, N> {
    /// The index in the file of each column that is read from it.
    pub fn stored(&self) -> [Option<usize>; N] {
        self.0.map(|source| if let ColumnSource::Stored(column) = source { Some(*column) } else { None })
    }

    /// A cell for each column, where `stored` is given the column's index in the selection and in the file.
    #[inline(always)]
    pub fn cells<'r>(&self, stored: impl Fn(usize, usize) -> Cell<'r>) -> [Cell<'r>; N]
    where
        'a: 'r,
    {
        std::array::from_fn(|index| match self.0[index] {
            ColumnSource::Absent => Cell::EMPTY,
            ColumnSource::Stored(column) => stored(index, *column),
            ColumnSource::Constant(value) => Cell::Text(value.as_bytes()),
        })
    }

    pub(super) fn csv_cells<'r>(&self, row: &'r Row) -> [Cell<'r>; N]
    where
        'a: 'r,
    {
        self.cells(|_, column| Cell::Text(row.cell(column)))
    }
}
