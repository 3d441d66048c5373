//! Finding columns by name, however people and tools spell it.

use std::collections::HashSet;
use std::path::Path;

use loa_notation::text::quoted;

use crate::{Error, Result};

/// The column names of a CSV or Parquet file.
#[derive(Debug, Clone)]
pub(crate) struct Header {
    names: Vec<String>,
}

impl Header {
    pub fn new(names: Vec<String>) -> Header {
        Header { names }
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub fn push(&mut self, name: String) {
        self.names.push(name);
    }

    pub fn has(&self, name: &str) -> bool {
        self.names.iter().any(|own| is_same_name(own, name))
    }

    pub fn find(&self, path: &Path, name: &str) -> Result<Option<usize>> {
        let mut matches = (0..self.names.len()).filter(|&column| is_same_name(&self.names[column], name));
        match (matches.next(), matches.next()) {
            (Some(_), Some(_)) => Err(repeated(path, name)),
            (column, _) => Ok(column),
        }
    }

    pub fn check_distinct(&self, path: &Path) -> Result<()> {
        let mut seen = HashSet::new();
        let repeat = self.names.iter().find(|name| !seen.insert(letters(name).collect::<String>()));
        repeat.map_or(Ok(()), |name| Err(repeated(path, name)))
    }

    pub fn require(&self, path: &Path, name: &str) -> Result<usize> {
        self.find(path, name)?.ok_or_else(|| self.missing(path, name))
    }

    pub fn missing(&self, path: &Path, name: &str) -> Error {
        const SHOWN: usize = 16;
        let found = loa_wording::listed(self.names.iter().map(|name| quoted(name.as_bytes())), SHOWN);
        Error::MissingColumn { path: path.into(), column: name.into(), found }
    }
}

fn repeated(path: &Path, name: &str) -> Error {
    Error::file(path, format!("two columns are named `{name}`: rename or remove one"))
}

/// Case, spaces and underscores make no difference: `Opening Plies` is `opening_plies`.
pub(crate) fn is_same_name(a: &str, b: &str) -> bool {
    letters(a).eq(letters(b))
}

fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|&c| !c.is_whitespace() && c != '_').flat_map(char::to_lowercase)
}
