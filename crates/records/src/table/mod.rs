//! A user's own table of numbers, in CSV or Parquet.

mod load;
mod style;

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use loa_jobs::{Context, hash_bytes, hash_file};
use loa_notation::table::Header;

use crate::partition::files_of_table;
use crate::{Error, Result};

/// Named columns of numbers. A column with other contents is an error only if it is asked for.
///
/// The file is parsed once, into a temporary file, so a table of any size can be read again and again, quickly and
/// a block at a time.
///
/// ```no_run
/// let table = loa_records::NumberTable::open("mine.csv", "result", &loa_jobs::Context::silent(2))?;
/// let result = table.find("result")?;
/// for index in 0..table.block_count() {
///     let block = table.read_block(index, &[result], None)?;
///     println!("{}", block.columns[0].iter().sum::<f64>());
/// }
/// # Ok::<(), loa_records::Error>(())
/// ```
#[derive(Debug)]
pub struct NumberTable {
    origin: Arc<Origin>,
    header: Header,
    columns: Vec<Contents>,
    /// Each block in turn: its rows' places, then its columns, all as `f64`. A cell of text is stored as its hash.
    spool: Mutex<File>,
    /// The first row of each block, and lastly the number of rows.
    starts: Vec<usize>,
}

/// The file, and what its rows are counted in.
#[derive(Debug)]
struct Origin {
    path: PathBuf,
    unit: &'static str,
}

impl Origin {
    fn place(&self, number: u64) -> String {
        format!("{}, {} {number}", self.path.display(), self.unit)
    }
}

#[derive(Debug, Default, Clone)]
struct Contents {
    has_numbers: bool,
    /// The line or row of the first cell that is not a number, and what is wrong with it.
    fault: Option<(u64, String)>,
}

/// Some consecutive rows of a [`NumberTable`].
#[derive(Debug)]
pub struct NumberBlock {
    /// How many rows of the table come before these.
    pub first_row: usize,
    /// The finite numbers of each column that was asked for.
    pub columns: Vec<Vec<f64>>,
    /// For each row, a value that is equal where the cells of the grouping column are.
    pub groups: Option<Vec<u64>>,
    origin: Arc<Origin>,
    places: Vec<f64>,
}

/// What the spool holds for a cell that is not a number.
fn stand_in(cell: &[u8]) -> f64 {
    xxhash_rust::xxh3::xxh3_64(cell) as f64
}

impl NumberBlock {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.places.len()
    }

    /// Where one of these rows stands, for an error message: `mine.csv, line 14`.
    pub fn place(&self, row: usize) -> String {
        self.origin.place(self.places[row] as u64)
    }
}

impl NumberTable {
    /// Reads a CSV file, a Parquet file or a folder of partitioned Parquet. In CSV, the header is the row that names the column `key`.
    pub fn open(path: impl AsRef<Path>, key: &str, context: &Context) -> Result<NumberTable> {
        let table = load::load(path.as_ref(), key, context)?;
        table.find(key)?;
        if table.rows() == 0 {
            return Err(Error::file(path.as_ref(), "it has a header but no rows"));
        }
        Ok(table)
    }

    /// A hash of the contents of the table at `path`.
    pub fn identity(path: &Path) -> Result<String> {
        if !path.is_dir() {
            return Ok(hash_file(path)?);
        }
        let mut listing = String::new();
        for part in files_of_table(path)? {
            // The names of the folders are data too.
            listing += &format!("{} {}\n", part.strip_prefix(path).unwrap_or(&part).display(), hash_file(&part)?);
        }
        Ok(hash_bytes(listing.as_bytes()))
    }

    /// Whether `path` is a CSV or Parquet file that holds something other than games.
    pub fn is_table(path: impl AsRef<Path>) -> bool {
        path.as_ref().is_file() && crate::dataset::GameFile::open(path.as_ref()).is_err_and(|error| error.lacks_moves())
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.starts[self.block_count()]
    }

    /// The names of the columns, as the file spells them.
    pub fn names(&self) -> &[String] {
        self.header.names()
    }

    /// The index of the column with this name, in any letter case.
    pub fn find(&self, name: &str) -> Result<usize> {
        self.header.find(name).map_err(Error::header(&self.origin.path))
    }

    /// Whether a column has no number at all, like one of names or FENs.
    pub fn is_text(&self, column: usize) -> bool {
        !self.columns[column].has_numbers
    }

    /// The value in [`NumberBlock::groups`] of the rows whose cell holds `text`.
    pub fn group_of(text: &str) -> u64 {
        stand_in(text.as_bytes()).to_bits()
    }

    /// The number of blocks.
    pub fn block_count(&self) -> usize {
        self.starts.len() - 1
    }

    /// Reads the columns `numbers` of one block, and a column of anything to `group` its rows by.
    ///
    /// It is an error, which names the cell, if one of `numbers` lacks a number anywhere in the table.
    pub fn read_block(&self, index: usize, numbers: &[usize], group: Option<usize>) -> Result<NumberBlock> {
        for &column in numbers {
            if let Some((number, fault)) = &self.columns[column].fault {
                let cause = format!("column `{}` {fault}", self.names()[column]);
                return Err(Error::Row { place: self.origin.place(*number), cause });
            }
        }
        let first_row = self.starts[index];
        let rows = self.starts[index + 1] - self.starts[index];
        let mut spool = self.spool.lock().expect("no reader panics");
        let mut read = |slot: usize| {
            let mut values = vec![0.0; rows];
            let offset = (first_row * (1 + self.columns.len()) + slot * rows) * size_of::<f64>();
            spool.seek(SeekFrom::Start(offset as u64))?;
            spool.read_exact(bytemuck::cast_slice_mut(&mut values)).map(|()| values)
        };
        let mut block = || {
            let groups = group.map(|column| read(1 + column)).transpose()?;
            Ok::<_, io::Error>(NumberBlock {
                first_row,
                columns: numbers.iter().map(|column| read(1 + column)).collect::<io::Result<_>>()?,
                groups: groups.map(|values| values.into_iter().map(f64::to_bits).collect()),
                origin: self.origin.clone(),
                places: read(0)?,
            })
        };
        block().map_err(Error::io(&std::env::temp_dir()))
    }
}
