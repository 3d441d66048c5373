//! Finding the columns of games in a file, and reading them row by row.

use std::io::{Read, Seek};
use std::ops::Range;
use std::path::Path;

use super::Reading;
use super::cell::Cell;
use super::columns::NAMES;
use crate::Result;
use crate::header::Header;
use crate::parquet::ParquetFile;
use crate::partition::Partition;
use crate::sheet::Row;

/// What a search said of each position.
const LABELS: [&str; 2] = ["scores", "best_moves"];
/// The columns that mean nothing without the moves.
const ABOUT_MOVES: [&str; 4] = ["opening_plies", "scores", "best_moves", "ending"];
/// In a table with a row for each move, the names for the column that tells games apart, and for the one that counts.
const GAME_NAMES: [&str; 4] = ["game", "game_id", "game_number", "game_no"];
const PLY_NAMES: [&str; 4] = ["ply", "move_number", "move_no", "move_index"];

/// Where the values of one column come from.
#[derive(Clone, Debug, Default)]
pub(crate) enum Source {
    #[default]
    Absent,
    /// The file's column with this index.
    Stored(usize),
    /// The name of one of the file's folders.
    Constant(String),
}

/// Where each column of games stands in a file.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    sources: [Source; NAMES.len()],
    /// The column that counts the moves, in a table that has a row for each. It may be absent even then.
    pub ply: Option<Source>,
    /// Whether the file is the temporary one that such a table was gathered into.
    pub is_gathered: bool,
    /// Each column of games that the name of one of the file's folders gives, as `name=value`.
    pub from_folders: Vec<String>,
}

impl Layout {
    pub fn find(path: &Path, header: &Header) -> Result<Layout> {
        let partition = Partition::of(&std::path::absolute(path).unwrap_or_else(|_| path.into()), header);
        let header = &partition.header;
        let source = |names: &[&str]| -> Result<Source> {
            let Some(name) = names.iter().find(|name| header.has(name)) else { return Ok(Source::Absent) };
            let column = header.require(path, name)?;
            Ok(partition.value(column).map_or(Source::Stored(column), |value| Source::Constant(value.into())))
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
            header.require(path, "moves")?;
        }
        // Scraped moves may come without results, but a `winner` column must not be lost in silence.
        if !has_a_row_per_move || header.has("winner") {
            header.require(path, "result")?;
        }
        let mut sources: [Source; NAMES.len()] = Default::default();
        for (slot, name) in sources.iter_mut().zip(NAMES) {
            *slot = match name {
                "game" if has_a_row_per_move => source(&GAME_NAMES)?,
                "moves" if has_a_row_per_move => source(&["move"])?,
                _ if has_a_row_per_move && LABELS.contains(&name) => Source::Absent,
                _ if is_results_only && ABOUT_MOVES.contains(&name) => Source::Absent,
                _ => source(&[name])?,
            };
        }
        let ply = has_a_row_per_move.then(|| source(&PLY_NAMES)).transpose()?;
        let named = NAMES.into_iter().zip(&sources).chain(ply.iter().map(|source| ("ply", source)));
        let from_folders = named.filter_map(|(name, source)| match source {
            Source::Constant(value) => Some(format!("{name}={value}")),
            _ => None,
        });
        Ok(Layout { from_folders: from_folders.collect(), sources, ply, is_gathered: false })
    }

    /// The layout of the file that this one is gathered into, which has our columns in our order.
    pub fn gathered(&self) -> Layout {
        let sources = std::array::from_fn(Source::Stored);
        Layout { sources, ply: None, is_gathered: true, from_folders: self.from_folders.clone() }
    }

    pub fn has_a_row_per_move(&self) -> bool {
        self.ply.is_some()
    }

    /// The columns that `reading` needs, in the order of the format.
    pub fn selection(&self, reading: &Reading) -> Selection<'_, { NAMES.len() }> {
        let is_wanted = |index: usize| reading.scores || !LABELS.contains(&NAMES[index]);
        Selection(std::array::from_fn(|index| if is_wanted(index) { &self.sources[index] } else { &Source::Absent }))
    }

    /// Every column in the order of the format, and then the one that counts the moves.
    pub fn selection_with_ply(&self) -> Selection<'_, { NAMES.len() + 1 }> {
        Selection(std::array::from_fn(|index| self.sources.get(index).or(self.ply.as_ref()).unwrap_or(&Source::Absent)))
    }
}

/// The columns to read from each row.
pub(crate) struct Selection<'a, const N: usize>([&'a Source; N]);

impl<'a, const N: usize> Selection<'a, N> {
    /// A cell for each column, where `stored` is given the column's index in the selection and in the file.
    #[inline(always)]
    fn cells<'r>(&self, stored: impl Fn(usize, usize) -> Cell<'r>) -> [Cell<'r>; N]
    where
        'a: 'r,
    {
        std::array::from_fn(|index| match self.0[index] {
            Source::Absent => Cell::EMPTY,
            Source::Stored(column) => stored(index, *column),
            Source::Constant(value) => Cell::Text(value.as_bytes()),
        })
    }

    pub fn csv_cells<'r>(&self, row: &'r Row) -> [Cell<'r>; N]
    where
        'a: 'r,
    {
        self.cells(|_, column| Cell::Text(row.cell(column)))
    }

    pub fn for_each_parquet_row(
        &self,
        file: &ParquetFile,
        source: &mut (impl Read + Seek),
        group: usize,
        rows: Range<usize>,
        mut visit: impl FnMut(&[Cell; N]) -> Result<()>,
    ) -> Result<()> {
        let stored = self.0.map(|source| if let Source::Stored(column) = source { Some(*column) } else { None });
        let wanted: Vec<usize> = stored.into_iter().flatten().collect();
        let mut decoded = file.read(source, group, rows.clone(), &wanted)?.into_iter();
        let columns = stored.map(|column| column.and_then(|_| decoded.next()));
        for row in 0..rows.len() {
            visit(&self.cells(|index, _| columns[index].as_ref().map_or(Cell::EMPTY, |column| Cell::of(column, row))))?;
        }
        Ok(())
    }
}
