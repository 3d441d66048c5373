//! Games as the rows of a table.

pub(crate) mod columns;

use loa_notation::{Detail, Options};
use loa_rules::{Rules, Start};

/// How to read games.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    /// Whether the scores and best moves are wanted. Without them, which is quicker, each is `None`.
    pub scores: bool,
    /// Whether invalid games and damaged files are listed and left out, as opposed to being errors.
    pub skip_invalid: bool,
    /// The start of games whose file does not give one.
    pub start: Start,
    /// The rules of games whose file does not give them.
    pub rules: Rules,
}

impl Default for Reading {
    fn default() -> Self {
        Reading { scores: true, skip_invalid: false, start: Start::STANDARD, rules: Rules::Standard }
    }
}

impl Reading {
    pub(crate) fn options(&self) -> Options {
        let detail = if self.scores { Detail::Everything } else { Detail::WithoutLabels };
        Options { start: self.start, rules: self.rules, detail }
    }
}
