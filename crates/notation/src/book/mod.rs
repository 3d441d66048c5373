//! Books of openings: a line for each opening, EPD, or games that are cut short.

mod fen_list;
mod line;

use std::path::Path;

use loa_rules::{Ending, Game, Move, Start};
use loa_wording::excerpt;

pub use self::fen_list::{FenList, FenListReader};
use self::line::BookLine;
use crate::text::{self, LineCounter};
use crate::words::MoveNumber;
use crate::{Detail, Notation, Options};

const SPANNING: &str = "a PGN book, SGF or a numbered list is read as games, whose moves go on from line to line";

/// A line of a book that is no opening.
#[derive(Debug, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct BookError {
    /// The line, counting from 1.
    pub line: u64,
    /// What is wrong with it.
    pub cause: String,
}

/// How a book writes its openings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// The moves, after a FEN if they start anywhere but at the standard start.
    Moves,
    /// Only the FEN that the moves lead to, for programs such as cutegames that take each line for a FEN.
    Fen,
}

impl Style {
    /// The style that a file's name asks for: FENs for `.epd` and `.fen`.
    pub fn of(path: &Path) -> Style {
        if ["epd", "fen"].contains(&text::extension(path).as_str()) { Style::Fen } else { Style::Moves }
    }

    /// An opening as a line of a book.
    pub fn line(self, game: &Game) -> String {
        if self == Style::Fen {
            return format!("{}\n", game.position());
        }
        let start = (game.start() != Start::STANDARD).then(|| format!("{} moves", game.start().position()));
        start.into_iter().chain(game.moves().iter().map(Move::to_string)).collect::<Vec<_>>().join(" ") + "\n"
    }
}

/// Reads books.
pub struct BookReader {
    /// A game with no moves. Openings get its rules and its ply limit, and its start unless they give their own.
    pub model: Game,
    /// How many plies of each line or game to keep. With a limit, the games that end within it are left out.
    pub plies: Option<usize>,
}

impl BookReader {
    /// Gives `take` each opening in the text of the file at `path`. None of them is a finished game.
    pub fn read(&self, path: &Path, text: &[u8], take: impl FnMut(Game)) -> Result<(), BookError> {
        text::check_is_text(text).map_err(|cause| BookError { line: 1, cause: cause.into() })?;
        match Notation::of(path, text) {
            Notation::List if !text.split(|byte| b"\r\n".contains(byte)).any(belongs_to_a_game) => {
                self.read_lines(&String::from_utf8_lossy(text), take)
            }
            notation => self.read_games(notation, text, take),
        }
    }

    fn read_lines(&self, text: &str, mut take: impl FnMut(Game)) -> Result<(), BookError> {
        let mut has_begun = false;
        for (line, text) in (1..).zip(lines(text)) {
            let refuse = |cause| BookError { line, cause };
            match line::read(text, self.model.start()).map_err(refuse)? {
                BookLine::Blank => {}
                // A title or a header.
                BookLine::Prose if !has_begun => {}
                BookLine::Prose => {
                    let text = excerpt(text.trim());
                    return Err(refuse(format!("`{text}` is neither a FEN nor moves; start a comment with #")));
                }
                BookLine::Opening(start, moves) => {
                    has_begun = true;
                    self.opening(start, &moves).map_err(refuse)?.into_iter().for_each(&mut take);
                }
            }
        }
        Ok(())
    }

    fn read_games(&self, notation: Notation, text: &[u8], mut take: impl FnMut(Game)) -> Result<(), BookError> {
        let options = Options { start: self.model.start(), rules: self.model.rules(), detail: Detail::Opening };
        for parsed in notation.games(text, 0, &options) {
            let refuse = |cause| BookError { line: LineCounter::new(text, 1).line_of(parsed.offset), cause };
            let game = parsed.game.map_err(|cause| refuse(format!("{cause}\nhint: {SPANNING}")))?;
            if self.plies.is_none() && ![Ending::Unfinished, Ending::Unknown].contains(&game.ending) {
                return Err(refuse(already_over(game.ending)));
            }
            self.opening(game.start, &game.moves).map_err(refuse)?.into_iter().for_each(&mut take);
        }
        Ok(())
    }

    fn opening(&self, start: Start, moves: &[Move]) -> Result<Option<Game>, String> {
        let mut game = self.model.clone();
        game.restart(start, self.model.rules());
        let kept = moves.len().min(self.plies.unwrap_or(usize::MAX));
        let played = game.play_all(&moves[..kept]);
        match game.outcome() {
            Some(_) if self.plies.is_some() => Ok(None),
            Some(outcome) => Err(already_over(outcome.ending)),
            None => played.map(|()| Some(game)).map_err(|error| error.to_string()),
        }
    }
}

/// The lines of a text, whether LF, CRLF or CR ends them.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r'))
}

fn already_over(ending: Ending) -> String {
    format!("the game is already over there, by {ending}\nhint: --book-plies N keeps the first N plies of each game")
}

/// Whether a line is a PGN tag or carries on from an earlier line, either of which shows a file of games.
fn belongs_to_a_game(line: &[u8]) -> bool {
    match line.trim_ascii() {
        [b'[', name, .., b'"', b']'] => name.is_ascii_alphabetic(),
        line => MoveNumber::at_start_of(line).is_some_and(|(number, length)| {
            let is_decimal = line.get(length + 1).is_none_or(|next| b",;\t".contains(next));
            number.marks > 0 && !is_decimal && (number.value > 1 || number.is_of_a_reply())
        }),
    }
}
