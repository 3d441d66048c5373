//! Openings from a file, as editors, spreadsheets and other engines' tools save them.

use std::collections::HashSet;
use std::path::Path;

use loa_rules::{Game, Move, Start};
use rand::seq::SliceRandom;
use serde_json::{Value, json};

use super::OpeningError;
use crate::GameSettings;
use crate::error::excerpt;

/// Room for about four million openings.
const MAX_BYTES: u64 = 128 << 20;
/// Words that UGI commands and game records put around an opening.
const FILLER: [&str; 7] = ["position", "fen", "moves", "1-0", "0-1", "1/2-1/2", "*"];

pub(super) struct Book {
    settings: GameSettings,
    openings: Vec<(Start, Box<[Move]>)>,
    pub duplicates: u64,
    seed: u64,
    /// Of the openings, not the file, so that saving it in another form changes nothing.
    hash: String,
}

impl Book {
    pub fn read(path: &Path, settings: &GameSettings, seed: u64) -> Result<Self, OpeningError> {
        let text = loa_jobs::read_text(path, MAX_BYTES)?;
        let (mut openings, mut seen, mut keys, mut duplicates) = (Vec::new(), HashSet::new(), Vec::new(), 0);
        for (line, text) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
            let refuse = |cause| OpeningError::Line { path: path.into(), line, cause };
            match read_line(text, settings).map_err(refuse)? {
                Line::Blank => {}
                // A title or a header.
                Line::Prose if openings.is_empty() => {}
                Line::Prose => {
                    let text = excerpt(text.trim());
                    return Err(refuse(format!("`{text}` is neither a FEN nor moves; start a comment with #")));
                }
                Line::Opening(game) if seen.insert(game.position().canonical_key()) => {
                    keys.extend(game.positions().iter().flat_map(|position| position.key().to_le_bytes()));
                    openings.push((game.start(), game.moves().into()));
                }
                Line::Opening(_) => duplicates += 1,
            }
        }
        if openings.is_empty() {
            return Err(OpeningError::Empty(path.into()));
        }
        openings.shuffle(&mut loa_jobs::rng(seed, "book order", 0));
        Ok(Self { settings: settings.clone(), openings, duplicates, seed, hash: loa_jobs::hash_bytes(&keys) })
    }

    pub fn count(&self) -> u64 {
        self.openings.len() as u64
    }

    pub fn get(&self, index: u64) -> Result<Game, OpeningError> {
        let opening = usize::try_from(index).ok().and_then(|index| self.openings.get(index));
        let (start, moves) = opening.ok_or(OpeningError::Exhausted { available: self.count() })?;
        let mut game = self.settings.game_from(*start);
        moves.iter().for_each(|&mv| game.play(mv));
        Ok(game)
    }

    pub fn identity(&self) -> Value {
        json!({ "book": self.hash, "seed": self.seed })
    }
}

/// An opening from any start but the usual one says where it starts, so that it is never played from another.
pub(super) fn write_line(game: &Game) -> String {
    let start = (game.start() != Start::STANDARD).then(|| format!("{} moves", game.start().position()));
    start.into_iter().chain(game.moves().iter().map(Move::to_string)).collect::<Vec<_>>().join(" ") + "\n"
}

enum Line {
    Blank,
    Prose,
    Opening(Game),
}

fn read_line(text: &str, settings: &GameSettings) -> Result<Line, String> {
    let text = text.split('#').next().unwrap_or_default().replace(['"', '\'', '“', '”', '[', ']', '\u{feff}'], " ");
    if !text.contains(char::is_alphanumeric) {
        return Ok(Line::Blank);
    }
    let text = text.replace(['–', '—'], "-").replace('×', "x");
    let cells: Vec<Vec<&str>> =
        text.split([',', ';', '\t', '|']).map(|cell| cell.split_whitespace().collect()).collect();
    // Beside a FEN or moves in letters, a number is an index or a count. Alone, 1234 is the console's spelling of a move.
    let has_letters = cells.iter().flatten().any(|word| is_board(word) || looks_like_a_move(word));
    let is_number = |word: &str| word != "0000" && word.bytes().all(|byte| byte.is_ascii_digit());
    let is_move = |word: &str| {
        let is_console_move = || Move::from_text(after_number(word).as_bytes()).is_some();
        looks_like_a_move(word) || !(has_letters && is_number(word)) && is_console_move()
    };

    let (mut start, mut moves) = (None, String::new());
    let mut fen_cells = 0..0;
    for (index, cell) in cells.iter().enumerate() {
        let mut words: Vec<&str> = cell.iter().copied().filter(|word| !is_filler(word)).collect();
        if let Some(at) = words.iter().position(|word| is_board(word)) {
            // A spreadsheet may have put each field of the FEN in a cell of its own.
            let side = words.get(at + 1).or_else(|| cells.get(index + 1)?.first()).unwrap_or(&"");
            if start.replace(format!("{} {side}", words[at]).parse().map_err(|error| format!("{error}"))?).is_some() {
                return Err("it holds two FENs; put each opening on a line of its own".into());
            }
            words.drain(..words.len().min(at + 2));
            fen_cells = index..index + 1;
        } else if let Some(named) = words.first().and_then(|word| named_start(word, settings))
            && words[1..].iter().all(|word| is_move(word) || after_number(word).is_empty())
            && start.is_none()
        {
            start = Some(named);
            words.remove(0);
        }
        words.retain(|word| *word != "-" && !(is_number(word) && !is_move(word)));
        // A cell with no move in it is a label.
        if words.iter().any(|word| is_move(word)) || fen_cells.contains(&index) && !is_operation(&words) {
            moves.extend(words.iter().flat_map(|word| [word, " "]));
        }
    }
    if start.is_none() && moves.is_empty() {
        return Ok(Line::Prose);
    }
    let mut game = settings.game_from(start.unwrap_or(settings.start));
    game.play_text(&moves).map_err(|error| error.to_string())?;
    match game.outcome() {
        Some(outcome) => Err(format!("the game is already over there, by {}", outcome.ending)),
        None => Ok(Line::Opening(game)),
    }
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

/// Whether the words after a FEN are an EPD operation, such as `id "line 3"`.
fn is_operation(words: &[&str]) -> bool {
    words.first().is_some_and(|word| ["id", "c0", "ce", "hmvc", "fmvn"].contains(word))
}

/// The word without a move number such as `3.` before it.
fn after_number(word: &str) -> &str {
    let rest = word.trim_start_matches(|letter: char| letter.is_ascii_digit());
    if rest.starts_with(['.', ')']) { rest.trim_start_matches(['.', ')']) } else { word }
}

fn named_start(word: &str, settings: &GameSettings) -> Option<Start> {
    if word.eq_ignore_ascii_case("startpos") { Some(settings.start) } else { word.parse().ok() }
}
