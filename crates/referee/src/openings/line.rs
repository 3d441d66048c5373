//! One line of an openings file, as editors, spreadsheets and other engines' tools save it.

use loa_rules::{FenError, Game, Move, Start};

use crate::GameSettings;

/// Words that UGI commands and game records put around an opening.
const FILLER: [&str; 7] = ["position", "fen", "moves", "1-0", "0-1", "1/2-1/2", "*"];

/// An opening from any start but the usual one says where it starts, so that it is never played from another.
pub(super) fn write(game: &Game) -> String {
    let start = (game.start() != Start::STANDARD).then(|| format!("{} moves", game.start().position()));
    start.into_iter().chain(game.moves().iter().map(Move::to_string)).collect::<Vec<_>>().join(" ") + "\n"
}

/// What a line holds.
pub(super) enum Line {
    Blank,
    Prose,
    Opening(Game),
}

pub(super) fn read(text: &str, settings: &GameSettings) -> Result<Line, String> {
    let text = text.split('#').next().unwrap_or_default().replace(['"', '\'', '“', '”', '[', ']', '\u{feff}'], " ");
    if !text.contains(char::is_alphanumeric) {
        return Ok(Line::Blank);
    }
    let text = text.replace(['–', '—'], "-").replace('×', "x");
    let mut cells = split_into_cells(&text);
    let start = take_start(&mut cells, settings).map_err(|error| error.to_string())?;
    // A cell with no move in it is a label.
    cells.retain(|cell| cell.iter().any(|word| is_move(word) || is_board(word)));
    if start.is_none() && cells.is_empty() {
        return Ok(Line::Prose);
    }
    let moves: Vec<_> = cells.into_iter().flatten().filter(|word| is_move(word) || !is_padding(word)).collect();
    let mut game = settings.game_from(start.unwrap_or(settings.start));
    game.play_text(&moves.join(" ")).map_err(|error| error.to_string())?;
    match game.outcome() {
        Some(outcome) => Err(format!("the game is already over there, by {}", outcome.ending)),
        None => Ok(Line::Opening(game)),
    }
}

fn split_into_cells(text: &str) -> Vec<Vec<&str>> {
    let cells = text.split([',', ';', '\t', '|']);
    let mut cells: Vec<Vec<_>> =
        cells.map(|cell| cell.split_whitespace().filter(|word| !is_filler(word)).collect()).collect();
    // Beside a FEN or moves in letters, a cell with just 1234 is an index or a count, and not the console's move.
    if cells.iter().flatten().any(|word| is_board(word) || looks_like_a_move(word)) {
        cells.retain(|cell| !matches!(cell[..], [word] if is_padding(word) && word != "0000"));
    }
    cells
}

/// Removes the line's FEN or named start from its cells.
fn take_start(cells: &mut [Vec<&str>], settings: &GameSettings) -> Result<Option<Start>, FenError> {
    for index in 0..cells.len() {
        let cell = &cells[index];
        if let Some(at) = cell.iter().position(|word| is_board(word)) {
            // A spreadsheet may have put each field of the FEN in a cell of its own.
            let side = cell.get(at + 1).or_else(|| cells.get(index + 1)?.first()).unwrap_or(&"");
            let (fen, end) = (format!("{} {side}", cell[at]), cell.len().min(at + 2));
            cells[index].drain(..end);
            return fen.parse().map(Some);
        }
        if let [name, moves @ ..] = &cell[..]
            && let Some(start) = named_start(name, settings)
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
    word == "-" || after_number(word).bytes().all(|byte| byte.is_ascii_digit())
}

fn is_move(word: &str) -> bool {
    looks_like_a_move(word) || Move::from_text(after_number(word).as_bytes()).is_some()
}

fn is_filler(word: &str) -> bool {
    FILLER.iter().any(|filler| filler.eq_ignore_ascii_case(word))
}

/// Whether the word is meant as a FEN's board, right or wrong. A date has two slashes at most.
fn is_board(word: &str) -> bool {
    word.matches('/').count() > 2 && word.contains(|letter: char| letter.is_ascii_digit())
}

/// Whether the word is meant as a move in letters, right or wrong, so that a slip in one is not taken for a label.
fn looks_like_a_move(word: &str) -> bool {
    match after_number(word).as_bytes() {
        [b'a'..=b'h' | b'A'..=b'H', b'1'..=b'8', ..] => true,
        [file, rank, .., to_file, to_rank] => {
            [file, to_file].iter().all(|byte| byte.is_ascii_alphabetic())
                && rank.is_ascii_digit()
                && to_rank.is_ascii_digit()
        }
        _ => false,
    }
}

/// The word without a move number such as `3.` before it.
fn after_number(word: &str) -> &str {
    let rest = word.trim_start_matches(|letter: char| letter.is_ascii_digit());
    if rest.starts_with(['.', ')']) { rest.trim_start_matches(['.', ')']) } else { word }
}

fn named_start(word: &str, settings: &GameSettings) -> Option<Start> {
    if word.eq_ignore_ascii_case("startpos") { Some(settings.start) } else { word.parse().ok() }
}
