//! One line of a book: a FEN, moves or both, among the labels of a spreadsheet or the operations of EPD.

use loa_rules::{FenError, Move, Start};

use crate::MoveReader;
use crate::words::{after_number, looks_like_a_move, result};

/// What a spreadsheet may have put between the cells.
pub(super) const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];

/// What a line holds.
pub(super) enum BookLine {
    Blank,
    Prose,
    Opening(Start, Vec<Move>),
}

/// Reads an opening, whose moves may stand in any of the cells.
pub(super) fn read(text: &str, default: Start) -> Result<BookLine, String> {
    let Some(text) = without_decoration(text) else { return Ok(BookLine::Blank) };
    let mut cells = split_into_cells(without_operations(&text));
    let start = take_start(&mut cells, default).map_err(|error| error.to_string())?;
    // A cell with no move in it is a label.
    cells.retain(|cell| cell.iter().any(|word| is_move(word) || is_board(word)));
    if start.is_none() && cells.is_empty() {
        return Ok(BookLine::Prose);
    }
    opening(start.unwrap_or(default), cells.into_iter().flatten())
}

/// Reads a FEN and the moves in its own cell. A move in another cell is a label, such as the best move.
pub(super) fn read_fen(text: &str) -> Result<BookLine, String> {
    let Some(text) = without_decoration(text) else { return Ok(BookLine::Blank) };
    let mut cells = split_into_cells(without_operations(&text));
    let mut with_a_board = (0..cells.len()).filter(|&index| cells[index].iter().any(|word| is_board(word)));
    let index = match (with_a_board.next(), with_a_board.next()) {
        (Some(index), None) => index,
        (Some(_), Some(_)) => return Err("it holds two FENs: remove the column that is not meant".into()),
        (None, _) => return check_no_short_fen(&cells).map(|()| BookLine::Prose),
    };
    let start = take_start(&mut cells[index..], Start::STANDARD).map_err(|error| error.to_string())?;
    let words = Some(cells.swap_remove(index)).filter(|cell| cell.iter().any(|word| is_move(word) || is_board(word)));
    opening(start.unwrap_or_default(), words.into_iter().flatten())
}

/// Refuses a FEN with so few ranks that it would pass for a title with a date.
fn check_no_short_fen(cells: &[Vec<&str>]) -> Result<(), String> {
    let mut neighbours = cells.iter().flat_map(|cell| cell.array_windows());
    let short = neighbours.find(|[board, side]| board.contains('/') && matches!(*side, "w" | "b"));
    short.map_or(Ok(()), |words| words.join(" ").parse::<Start>().map(drop).map_err(|error| error.to_string()))
}

fn opening<'a>(start: Start, words: impl Iterator<Item = &'a str>) -> Result<BookLine, String> {
    let mut moves = MoveReader::new(start, 0);
    for word in words.filter(|word| is_move(word) || !is_padding(word)) {
        moves.push(after_number(word.as_bytes()))?;
    }
    Ok(BookLine::Opening(start, moves.finish()))
}

/// The line without its comment, quotes and brackets, unless that leaves nothing.
fn without_decoration(text: &str) -> Option<String> {
    let text = text.split('#').next().unwrap_or_default();
    let text = text.replace(['"', '\'', '“', '”', '[', ']', '\u{feff}'], " ");
    text.contains(char::is_alphanumeric).then_some(text)
}

/// An EPD record without its operations, such as `bm b1b3; id "x";`. Their moves are advice, and not to be played.
fn without_operations(line: &str) -> &str {
    let mut fields = line.split(' ').filter(|field| !field.is_empty());
    if !fields.next().is_some_and(is_board) || !matches!(fields.next(), Some("w" | "b" | "W" | "B")) {
        return line;
    }
    // The FEN's last field may run into a semicolon, as in `0 1;D1 36`.
    let is_padding_byte = |c: char| c.is_ascii_digit() || matches!(c, ' ' | '-');
    let after_side = line.trim_start().split_once(' ').map_or("", |(_, rest)| &rest.trim_start()[1..]);
    let operations = after_side.trim_start_matches(is_padding_byte);
    let has_semicolon = operations.starts_with(';');
    let opcode = operations.trim_start_matches([';', ' ']).split([' ', ';']).next().unwrap_or_default();
    let is_opcode = match opcode.as_bytes() {
        // Comments, variations and perft counts.
        [b'c' | b'v' | b'D', digits @ ..] if !digits.is_empty() && digits.iter().all(u8::is_ascii_digit) => true,
        [first, rest @ ..] if first.is_ascii_alphabetic() && !has_semicolon => {
            rest.iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
                && !is_filler(opcode)
                && !is_move(opcode)
        }
        _ => false,
    };
    if is_opcode { &line[..line.len() - operations.len()] } else { line }
}

fn split_into_cells(text: &str) -> Vec<Vec<&str>> {
    let cells = text.split(SEPARATORS);
    let mut cells: Vec<Vec<_>> =
        cells.map(|cell| cell.split_whitespace().filter(|word| !is_filler(word)).collect()).collect();
    // Beside a FEN or moves in letters, a cell with just 1234 is an index or a count, and not the console's move.
    let is_in_letters = |word: &&str| is_board(word) || (is_move(word) && word.contains(char::is_alphabetic));
    if cells.iter().flatten().any(is_in_letters) {
        cells.retain(|cell| !matches!(cell[..], [word] if is_padding(word) && word != "0000"));
    }
    cells
}

/// Removes the line's FEN or named start from its cells.
fn take_start(cells: &mut [Vec<&str>], default: Start) -> Result<Option<Start>, FenError> {
    for index in 0..cells.len() {
        let cell = &cells[index];
        if let Some(at) = cell.iter().position(|word| is_board(word)) {
            // A spreadsheet may have put each field of the FEN in a cell of its own.
            let side = cell.get(at + 1).or_else(|| cells.get(index + 1)?.first()).unwrap_or(&"");
            let fen = format!("{} {side}", cell[at]);
            let end = cell.len().min(at + 2);
            cells[index].drain(..end);
            return fen.parse().map(Some);
        }
        if let [name, moves @ ..] = &cell[..]
            && let Some(start) = named_start(name, default)
            && moves.iter().all(|word| is_move(word) || is_padding(word))
        {
            cells[index].remove(0);
            return Ok(Some(start));
        }
    }
    Ok(None)
}

/// Whether the word is a number, a move number or one of a FEN's dashes.
fn is_padding(word: &str) -> bool {
    word == "-" || after_number(word.as_bytes()).iter().all(u8::is_ascii_digit)
}

fn is_move(word: &str) -> bool {
    looks_like_a_move(word.as_bytes())
}

/// Whether it is a word that UGI commands and game records put around an opening.
fn is_filler(word: &str) -> bool {
    let is_of_a_command = ["position", "fen", "moves"].iter().any(|filler| filler.eq_ignore_ascii_case(word));
    is_of_a_command || result(word.as_bytes()).is_some()
}

/// Whether the word is meant as a FEN's board, right or wrong. A date has two slashes at most.
fn is_board(word: &str) -> bool {
    word.matches('/').count() > 2 && word.contains(|letter: char| letter.is_ascii_digit())
}

fn named_start(word: &str, default: Start) -> Option<Start> {
    let is_named = |name: &str| word.eq_ignore_ascii_case(name);
    let starts = [("startpos", default), ("standard", Start::STANDARD), ("scrambled", Start::SCRAMBLED)];
    starts.into_iter().find(|(name, _)| is_named(name)).map(|(_, start)| start)
}
