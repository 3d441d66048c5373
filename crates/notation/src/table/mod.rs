//! Games as the rows of a table.
//!
//! A [`Sheet`] cuts CSV into rows, a [`ColumnLayout`] finds the columns of games in a [`Header`], and a [`RowReader`] turns
//! a row's [`Cell`]s into a game. A [`Table`] joins the three. The reader of a typed format, such as Parquet, supplies
//! the header and the cells itself.
//!
//! ```
//! use loa_notation::Options;
//! use loa_notation::table::Table;
//!
//! let text = b"Club games\nFirst;Second;Moves;Result\nann;bob;d1b3 a2c2;0-1\n";
//! let games = Table::of_csv(text, Vec::new())?.first_games(text, 10, Options::default());
//! assert_eq!(games[0].as_ref().unwrap().second, "bob");
//! # Ok::<(), loa_notation::table::HeaderError>(())
//! ```

mod cell;
mod formula;
mod header;
mod layout;
mod move_rows;
mod number;
mod row;
mod sheet;

use std::path::Path;

use loa_rules::GameRecord;

pub use self::cell::{Cell, TextColumn};
pub use self::formula::{guarded, needs_guard};
pub use self::header::{Constant, Header, HeaderError};
pub use self::layout::{ColumnLayout, ColumnSelection};
pub use self::move_rows::Gatherer;
use self::move_rows::Provenance;
pub use self::number::{DecimalMark, has_mark, parse_number};
pub use self::row::{COLUMNS, RowReader};
pub use self::sheet::{Row, Rows, Sheet};
use crate::text::{self, TextBlock};
use crate::{GameFault, Notation, Options};

/// A game of a table, or what is wrong with it.
type RowGame = Result<GameRecord, GameFault>;

/// How a CSV file holds games.
#[derive(Debug)]
pub struct Table {
    /// Its separator, and where its rows start.
    pub sheet: Sheet,
    /// Where its columns are.
    pub layout: ColumnLayout,
}

impl Table {
    /// The table of the file at `path`, whose text starts with `head`. It is `None` if the file is in a [`Notation`].
    pub fn of(path: &Path, head: &[u8], constants: Vec<Constant>) -> Result<Option<Table>, HeaderError> {
        match (text::extension(path).as_str(), Notation::of(path, head)) {
            ("csv" | "tsv", _) => Table::of_csv(head, constants).map(Some),
            // Spreadsheets save tab-separated and UTF-16 text as .txt.
            (_, Notation::List) => Ok(Table::of_csv(head, constants).ok()),
            _ => Ok(None),
        }
    }

    /// The table of CSV that starts with `head`.
    pub fn of_csv(head: &[u8], constants: Vec<Constant>) -> Result<Table, HeaderError> {
        let sheet = Sheet::detect(head, &["moves", "move", "second"])?;
        let layout = ColumnLayout::find(&sheet.header.clone().with_constants(constants))?;
        Ok(Table { sheet, layout })
    }

    /// The game in each row of a block. A table with a row for each move must be [gathered](Gatherer) first.
    pub fn games<'a>(&'a self, block: TextBlock<'a>, mut reader: RowReader) -> Box<dyn Iterator<Item = RowGame> + 'a> {
        let selection = self.layout.selection(reader.options.detail);
        let mut rows = self.sheet.rows(block);
        Box::new(std::iter::from_fn(move || {
            let row = rows.next_row()?;
            let provenance = self.layout.is_gathered.then(|| Provenance::of(&row));
            let check = provenance.as_ref().map_or_else(|| row.check_width(), Provenance::check);
            let place = || provenance.map_or_else(|| format!("line {}", row.line), Provenance::place);
            Some(reader.read_checked(&selection.csv_cells(&row), check, place))
        }))
    }

    /// Up to `count` games from the whole text of the table, in any layout.
    pub fn first_games(&self, text: &[u8], count: usize, options: Options) -> Vec<RowGame> {
        let body = self.sheet.body_of(text);
        if !self.layout.has_a_row_per_move() {
            return self.games(body, RowReader::new(0, options)).take(count).collect();
        }
        let mut gatherer = Gatherer::new(Vec::new());
        let gathered = gatherer.add_block(self, body).and_then(|_| gatherer.finish(&self.layout));
        let (text, table) = gathered.expect("writing to memory succeeds");
        table.first_games(&text, count, options)
    }
}
