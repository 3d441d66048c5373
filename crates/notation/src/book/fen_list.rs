//! Lists of positions: a FEN on each line, alone or among the cells of a spreadsheet.

use loa_rules::{Game, Move, Start};
use loa_wording::excerpt;

use super::line::{self, Line};
use super::{BookError, belongs_to_a_game, lines};

/// How many lines show what a file holds, which is more than any title takes.
const TELLING_LINES: usize = 200;

/// Reads a list of FENs, in as many parts as suit the caller. Unlike a book, it keeps every line, in order.
#[derive(Debug, Default)]
pub struct FenListReader {
    /// The positions so far. None is finished.
    pub positions: Vec<Start>,
    is_past_the_header: bool,
}

impl FenListReader {
    /// Whether an early line of the text has something that is meant as a FEN, or heads a column of them.
    pub fn finds_fens(text: &str) -> bool {
        lines(text).take(TELLING_LINES).any(|text| is_header(text) || has_a_fen(text))
    }

    /// Whether an early line of the text shows it to hold games: a tag, or moves with no FEN beside them.
    pub fn finds_a_game(text: &str) -> bool {
        let has_moves = |text| !matches!(line::read(text, Start::STANDARD), Ok(Line::Blank | Line::Prose));
        let is_a_tag = |text: &str| text.trim_start().starts_with('[') && belongs_to_a_game(text.as_bytes());
        lines(text).take(TELLING_LINES).any(|text| is_a_tag(text) || (!has_a_fen(text) && has_moves(text)))
    }

    /// Reads whole lines, the first of which has this number in its file.
    pub fn read(&mut self, text: &str, first_line: u64) -> Result<(), BookError> {
        for (line, text) in (first_line..).zip(lines(text)) {
            let refuse = |cause| BookError { line, cause };
            match line::read_fen(text).map_err(refuse)? {
                Line::Blank => {}
                // A title or a header.
                Line::Prose if self.positions.is_empty() && !self.is_past_the_header => {
                    self.is_past_the_header = is_header(text);
                }
                Line::Prose => {
                    let text = excerpt(text.trim());
                    return Err(refuse(format!("`{text}` holds no FEN; start a comment with #")));
                }
                Line::Opening(start, moves) => self.positions.push(after(start, &moves).map_err(refuse)?),
            }
        }
        Ok(())
    }
}

fn is_header(text: &str) -> bool {
    text.split(line::SEPARATORS).any(|cell| cell.trim_matches([' ', '"']).eq_ignore_ascii_case("fen"))
}

fn has_a_fen(text: &str) -> bool {
    !matches!(line::read_fen(text), Ok(Line::Blank | Line::Prose))
}

fn after(start: Start, moves: &[Move]) -> Result<Start, String> {
    if moves.is_empty() {
        return Ok(start);
    }
    let mut game = Game::new(start, Default::default());
    game.play_all(moves).map_err(|error| error.to_string())?;
    Start::try_from(*game.position()).map_err(|error| error.to_string())
}
