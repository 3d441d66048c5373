//! The openings of a match, by index.

mod book;
mod generator;
mod reserve;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use loa_jobs::{Context, FileError, Finish, Progress, run_in_order};
use loa_notation::book::Style;
use loa_rules::Game;
use serde_json::Value;

use self::book::Book;
use self::generator::Generator;
pub use self::reserve::Reserve;
use crate::{Entrant, GameSettings, PlayerError};

/// Why there is no opening.
#[derive(Debug, thiserror::Error)]
pub enum OpeningError {
    /// Every distinct opening has been given out. Deterministic players would only repeat their games.
    #[error("there are only {available} distinct, undecided openings")]
    Exhausted {
        /// How many there are.
        available: u64,
    },
    /// The judge of balance failed.
    #[error(transparent)]
    Judge(#[from] PlayerError),
    /// The file could not be read.
    #[error(transparent)]
    File(#[from] FileError),
    /// A line of the file is not an opening.
    #[error("{}, line {line}: {cause}", path.display())]
    Line {
        /// The file.
        path: PathBuf,
        /// The line, counting from 1.
        line: usize,
        /// What is wrong with it.
        cause: String,
    },
    /// The file has no opening at all.
    #[error("{} holds no openings\nhint: write one FEN or one list of moves on each line", .0.display())]
    Empty(PathBuf),
}

/// Unfinished games to play on from, no two of which end in the same position up to symmetry. Opening *i* depends on
/// the seed and *i* alone, so threads may ask for any, in any order.
///
/// ```
/// use loa_referee::{GameSettings, Openings};
///
/// let openings = Openings::generated(&GameSettings::default(), 1, None)?;
/// assert_ne!(openings.get(0)?.position().canonical_key(), openings.get(1)?.position().canonical_key());
/// # Ok::<(), loa_referee::OpeningError>(())
/// ```
pub struct Openings(OpeningSource);

enum OpeningSource {
    Generated(Box<Generator>),
    Book(Book),
}

impl Openings {
    /// Random openings from the settings' start, each the most balanced of several, and all in the [`Reserve`].
    /// With no `judge`, a shallow search with rules of thumb judges them, which needs no trained weights.
    pub fn generated(settings: &GameSettings, seed: u64, judge: Option<&Entrant>) -> Result<Self, OpeningError> {
        Ok(Self(OpeningSource::Generated(Box::new(Generator::new(settings, seed, judge)?))))
    }

    /// The openings of a book or a text file of games, each cut at `plies`, in an order shuffled by `seed`.
    pub fn read(path: &Path, settings: &GameSettings, seed: u64, plies: Option<u16>) -> Result<Self, OpeningError> {
        Book::read(path, settings, seed, plies).map(OpeningSource::Book).map(Self)
    }

    /// Opening number `index`.
    pub fn get(&self, index: u64) -> Result<Game, OpeningError> {
        match &self.0 {
            OpeningSource::Generated(generator) => generator.get(index),
            OpeningSource::Book(book) => book.get(index),
        }
    }

    /// The first `count` openings as the lines of a file that [`Self::read`] reads, or `None` if stopped first.
    pub fn to_lines(&self, count: u64, style: Style, context: &Context) -> Result<Option<String>, OpeningError> {
        let mut text = String::new();
        context.progress.begin("openings", "openings", 0, count);
        let line = |(): &mut (), index| self.get(index).map(|game| Some(style.line(&game)));
        let finish = run_in_order(
            0..count,
            context,
            || Ok(()),
            line,
            |_, line| {
                text.push_str(&line);
                context.progress.advance(1);
                Ok(ControlFlow::Continue(()))
            },
        );
        context.progress.end();
        Ok((finish? == Finish::Complete).then_some(text))
    }

    /// How many a file has. How many can be generated is not known beforehand.
    pub fn count(&self) -> Option<u64> {
        if let OpeningSource::Book(book) = &self.0 { Some(book.count()) } else { None }
    }

    /// How many lines of a file were dropped for repeating an earlier position.
    pub fn duplicates(&self) -> u64 {
        if let OpeningSource::Book(book) = &self.0 { book.duplicates } else { 0 }
    }

    /// Says how many [duplicates](Self::duplicates) there were, if any.
    pub fn tell_duplicates(&self, progress: &dyn Progress) {
        if let lines @ 1.. = self.duplicates() {
            progress.note(&format!("Lines of the openings file left out for repeating a position: {lines}."));
        }
    }

    /// All that decides the openings, apart from the [`GameSettings`].
    pub fn identity(&self) -> Value {
        match &self.0 {
            OpeningSource::Generated(generator) => generator.identity(),
            OpeningSource::Book(book) => book.identity(),
        }
    }
}
