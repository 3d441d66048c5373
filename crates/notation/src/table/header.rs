//! Finding columns by name, however people and tools spell it.

use std::collections::HashSet;

use crate::text::quoted;

/// Why a table's columns cannot be told apart, or are not those that are needed.
#[derive(Debug, thiserror::Error)]
pub enum HeaderError {
    /// The table has no rows at all.
    #[error("it is empty")]
    Empty,
    /// A column that is needed is not there.
    #[error("no column is named `{column}`; it has {found}")]
    Missing {
        /// The column that is needed.
        column: String,
        /// The columns that the table has.
        found: String,
    },
    /// Two columns have this name.
    #[error("two columns are named `{0}`: rename or remove one")]
    Repeated(String),
}

/// A column that is not stored in a table, and has one value in all of its rows. A folder's name may give one.
#[derive(Debug, Clone)]
pub struct Constant {
    /// The name of the column.
    pub name: String,
    /// Its value, which is empty for a null.
    pub value: String,
}

/// The names of a table's columns.
#[derive(Debug, Clone)]
pub struct Header {
    names: Vec<String>,
    /// The values of the last columns, which are not stored.
    constants: Vec<String>,
}

impl Header {
    /// The header of a table that stores these columns.
    pub fn new(names: Vec<String>) -> Header {
        Header { names, constants: Vec::new() }
    }

    /// Adds the constants that are not named like an earlier column.
    pub fn with_constants(mut self, constants: Vec<Constant>) -> Header {
        for Constant { name, value } in constants {
            if !self.has(&name) {
                self.names.push(name);
                self.constants.push(value);
            }
        }
        self
    }

    /// The names, as the table spells them.
    #[inline]
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The value of a column, if it is a constant.
    pub fn constant(&self, column: usize) -> Option<&str> {
        let stored_columns = self.names.len() - self.constants.len();
        Some(&self.constants[column.checked_sub(stored_columns)?])
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.names.iter().any(|own| is_same_name(own, name))
    }

    /// The index of the one column with this name.
    pub fn find(&self, name: &str) -> Result<usize, HeaderError> {
        let mut matches = (0..self.names.len()).filter(|&column| is_same_name(&self.names[column], name));
        match (matches.next(), matches.next()) {
            (Some(_), Some(_)) => Err(HeaderError::Repeated(name.into())),
            (column, _) => column.ok_or_else(|| self.missing(name)),
        }
    }

    /// Refuses a header in which two columns have the same name.
    pub fn check_distinct(&self) -> Result<(), HeaderError> {
        let mut seen = HashSet::new();
        let repeat = self.names.iter().find(|name| !seen.insert(letters(name).collect::<String>()));
        repeat.map_or(Ok(()), |name| Err(HeaderError::Repeated(name.clone())))
    }

    pub(super) fn missing(&self, name: &str) -> HeaderError {
        const SHOWN: usize = 16;
        let found = loa_wording::listed(self.names.iter().map(|name| quoted(name.as_bytes())), SHOWN);
        HeaderError::Missing { column: name.into(), found }
    }
}

/// Case, spaces and underscores make no difference: `Opening Plies` is `opening_plies`.
pub(super) fn is_same_name(a: &str, b: &str) -> bool {
    letters(a).eq(letters(b))
}

fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|&c| !c.is_whitespace() && c != '_').flat_map(char::to_lowercase)
}
