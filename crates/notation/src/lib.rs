//! Lines of Action games as text: PGN, SGF, move lists, tables and books.
//!
//! Every game that is read has been replayed under its rules. The crate opens no files, and builds for the browser.
//!
//! ```
//! use loa_notation::{Notation, Options};
//!
//! let options = Options::default();
//! let mut games = Notation::Pgn.games(b"1. Ldb3 a2-c2 0-1", 0, &options);
//! let game = games.next().unwrap().game?;
//!
//! let mut list = String::new();
//! Notation::List.write(&mut list, &game);
//! assert_eq!(list, "1. d1-b3 a2-c2\n0-1\n\n");
//! # Ok::<(), String>(())
//! ```

pub mod book;
mod fields;
pub mod labels;
mod pgn;
mod replay;
mod san;
mod sgf;
pub mod table;
pub mod text;
pub mod words;

use std::path::Path;

use loa_rules::{Ending, GameRecord, Rules, Start};

pub use pgn::{Annotation, MoveNumbers, write_annotated};
pub use replay::{MoveReader, settle};

/// A way of writing games as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// Portable Game Notation, with the tags of PlayStrategy, cutegames or chess tools.
    Pgn,
    /// Smart Game Format, with Boardspace's additions.
    Sgf,
    /// Moves as people post them: PGN whose tags, numbers and results are optional.
    List,
}

/// How to read games.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The start of games that do not give one.
    pub start: Start,
    /// The rules of games that do not give them.
    pub rules: Rules,
    /// How much of each game is wanted.
    pub detail: Detail,
}

/// How much of a game to read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Detail {
    /// All that a record holds.
    #[default]
    Everything,
    /// No scores or best moves, which is quicker.
    WithoutLabels,
    /// What a book needs. It is then no error if the players are unclear or the last game has no result.
    Opening,
}

/// One game of a text.
#[derive(Debug)]
pub struct Parsed {
    /// The offset of the game in the text, or of its fault if it has one.
    pub offset: usize,
    /// The game, or what is wrong with it.
    pub game: Result<GameRecord, String>,
    /// How the text numbers its moves, where it can do so.
    pub numbers: Option<MoveNumbers>,
}

/// A game that is unreadable or breaks the rules.
#[derive(Debug, thiserror::Error)]
#[error("{place}: {cause}")]
pub struct GameFault {
    /// Where it is in its file, as in `line 14`.
    pub place: String,
    /// What is wrong, and at which move.
    pub cause: String,
}

impl Notation {
    /// The notation of a file, by its extension and the start of its text. Browsers may add `.txt` to any download.
    pub fn of(path: &Path, head: &[u8]) -> Notation {
        match text::extension(path).as_str() {
            "pgn" => Notation::Pgn,
            "sgf" => Notation::Sgf,
            _ if head.trim_ascii_start().starts_with(b"(;") => Notation::Sgf,
            _ => Notation::List,
        }
    }

    /// The offset of each game in `text`. The text may be cut at any of them, and its parts read separately.
    pub fn starts(self, text: &[u8]) -> Vec<usize> {
        match self {
            Notation::Sgf => sgf::starts(text),
            Notation::Pgn | Notation::List => pgn::starts(text, self),
        }
    }

    /// Each game in `text`. Games that state no number are numbered from `first`.
    pub fn games<'a>(self, text: &'a [u8], first: u64, options: &'a Options) -> Box<dyn Iterator<Item = Parsed> + 'a> {
        match self {
            Notation::Sgf => Box::new(sgf::games(text, first, options)),
            Notation::Pgn | Notation::List => Box::new(pgn::games(text, self, first, options)),
        }
    }

    /// Adds a game to `text`. A list keeps only the start, the rules, the moves and the result.
    pub fn write(self, text: &mut String, game: &GameRecord) {
        match self {
            Notation::Pgn => pgn::write(text, game),
            Notation::Sgf => sgf::write(text, game),
            Notation::List => pgn::write_list(text, game),
        }
    }
}

impl Options {
    /// A game about which its file has said nothing yet.
    pub fn blank(&self, number: u64) -> GameRecord {
        GameRecord {
            game: number,
            pair: None,
            start: self.start,
            rules: self.rules,
            first: String::new(),
            second: String::new(),
            first_identity: String::new(),
            second_identity: String::new(),
            moves: Vec::new(),
            opening_plies: 0,
            scores: Vec::new(),
            best_moves: Vec::new(),
            result: None,
            ending: Ending::Unfinished,
        }
    }
}
