//! Lists of positions: a FEN on each line, alone or among the cells of a spreadsheet.

use loa_rules::{Game, Move, Rules, Start, UnknownName};
use loa_wording::excerpt;

use super::line::{self, BookLine};
use super::{BookError, belongs_to_a_game, lines};

/// How many lines show what a file holds, which is more than any title takes.
const TELLING_LINES: usize = 200;

/// What a file of positions holds.
#[derive(Debug, Default)]
pub struct FenList {
    /// In the file's order. None is finished.
    pub positions: Vec<Start>,
    /// The different rule sets in its `rules` column, if it has one.
    pub rule_sets: Vec<Rules>,
}

impl FenList {
    /// Takes in a cell of the `rules` column, which may be empty.
    pub fn add_rules(&mut self, cell: &str) -> Result<(), UnknownName> {
        if !cell.is_empty() {
            let rules = cell.parse()?;
            if !self.rule_sets.contains(&rules) {
                self.rule_sets.push(rules);
            }
        }
        Ok(())
    }
}

/// Reads a list of FENs, in as many parts as suit the caller. Unlike a book, it keeps every line, in order.
#[derive(Debug, Default)]
pub struct FenListReader {
    /// What has been read so far.
    pub list: FenList,
    is_past_the_header: bool,
    rules_column: Option<usize>,
}

impl FenListReader {
    /// Whether an early line of the text has something that is meant as a FEN, or heads a column of them.
    pub fn finds_fens(text: &str) -> bool {
        lines(text).take(TELLING_LINES).any(|text| is_header(text) || has_a_fen(text))
    }

    /// Whether an early line of the text shows it to hold games: a tag, or moves with no FEN beside them.
    pub fn finds_a_game(text: &str) -> bool {
        let has_moves = |text| !matches!(line::read(text, Start::STANDARD), Ok(BookLine::Blank | BookLine::Prose));
        let is_a_tag = |text: &str| text.trim_start().starts_with('[') && belongs_to_a_game(text.as_bytes());
        lines(text).take(TELLING_LINES).any(|text| is_a_tag(text) || (!has_a_fen(text) && has_moves(text)))
    }

    /// Reads whole lines, the first of which has this number in its file.
    pub fn read(&mut self, text: &str, first_line: u64) -> Result<(), BookError> {
        for (line, text) in (first_line..).zip(lines(text)) {
            let refuse = |cause| BookError { line, cause };
            match line::read_fen(text).map_err(refuse)? {
                BookLine::Blank => {}
                // A title or a header.
                BookLine::Prose if self.list.positions.is_empty() && !self.is_past_the_header => {
                    self.is_past_the_header = is_header(text);
                    self.rules_column = cells(text).position(|cell| cell.eq_ignore_ascii_case("rules"));
                }
                BookLine::Prose => {
                    let text = excerpt(text.trim());
                    return Err(refuse(format!("`{text}` holds no FEN; start a comment with #")));
                }
                BookLine::Opening(start, moves) => {
                    self.list.positions.push(after(start, &moves).map_err(refuse)?);
                    let rules = self.rules_column.and_then(|column| cells(text).nth(column));
                    self.list.add_rules(rules.unwrap_or_default()).map_err(|error| refuse(error.to_string()))?;
                }
            }
        }
        Ok(())
    }
}

fn cells(text: &str) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    let ends_cell = move |character| {
        is_quoted ^= character == '"';
        !is_quoted && line::SEPARATORS.contains(&character)
    };
    text.split(ends_cell).map(|cell| cell.trim_matches([' ', '"']))
}

fn is_header(text: &str) -> bool {
    text.split(line::SEPARATORS).any(|cell| cell.trim_matches([' ', '"']).eq_ignore_ascii_case("fen"))
}

fn has_a_fen(text: &str) -> bool {
    !matches!(line::read_fen(text), Ok(BookLine::Blank | BookLine::Prose))
}

fn after(start: Start, moves: &[Move]) -> Result<Start, String> {
    if moves.is_empty() {
        return Ok(start);
    }
    let mut game = Game::new(start, Default::default());
    game.play_all(moves).map_err(|error| error.to_string())?;
    Start::try_from(*game.position()).map_err(|error| error.to_string())
}
