//! One game in each format, and the replay that every imported game must pass.

pub(crate) mod cell;
pub(crate) mod columns;
pub(crate) mod pgn;
pub(crate) mod sgf;

use loa_rules::{Ending, Game, GameError, GameRecord, Move, RecordError, Rules, Score, Start};

use crate::sheet::is_missing;
use crate::text::quoted;

/// What PGN and SGF say of their labels, which stand after a move and could pass for a verdict on it.
const MEANING_OF_LABELS: &str = "Each score and best move is that of the position before its move";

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
    /// A game about which the file has said nothing yet.
    fn blank(&self, number: u64) -> GameRecord {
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

/// Replays a game, refusing it if it contradicts the rules, and fills in what its file left unsaid: forced passes,
/// and the result and ending that the board shows. `board` lends its memory.
pub(crate) fn settle(record: &mut GameRecord, board: &mut Game) -> Result<(), String> {
    while let Err(error) = record.replay_into(board) {
        let ply = board.moves().len();
        let labelled_plies = record.scores.len().min(record.best_moves.len());
        match error {
            RecordError::Move(_) if board.legal_moves()[..] == [Move::PASS] && ply < labelled_plies => {
                record.moves.insert(ply, Move::PASS);
                record.scores.insert(ply, None);
                record.best_moves.insert(ply, None);
            }
            RecordError::Result { result, .. } if record.result.is_none() => {
                record.result = Some(result);
                break;
            }
            error => return Err(error.to_string()),
        }
    }
    record.ending = match (board.outcome(), record.result, record.ending) {
        (Some(outcome), ..) => outcome.ending,
        (None, _, Ending::Connection | Ending::Repetition) => {
            return Err(format!("it says that it ended by {}, but its moves stop short of that", record.ending));
        }
        (None, Some(_), Ending::Unfinished) => Ending::Unknown,
        (None, Some(_), ending) => ending,
        (None, None, Ending::Unfinished | Ending::Unknown) => Ending::Unfinished,
        (None, None, ending) => return Err(format!("it ended by {ending}, but has no result")),
    };
    Ok(())
}

/// Adds a move, which may carry marks such as `!` and `++`.
#[inline(always)]
fn push_move(moves: &mut Vec<Move>, word: &[u8]) -> Result<(), String> {
    moves.push(match Move::from_text(word) {
        Some(mv) => mv,
        None => decorated_move(word, moves.len() + 1)?,
    });
    Ok(())
}

#[cold]
fn decorated_move(word: &[u8], number: usize) -> Result<Move, String> {
    // Word processors turn hyphens into dashes.
    let text = String::from_utf8_lossy(word).replace(['\u{2013}', '\u{2014}'], "-").replace('\u{d7}', "x");
    let text = text.trim_end_matches(['!', '?', '+', '#']);
    text.parse().map_err(|cause| GameError::Unreadable { number, cause }.to_string())
}

/// `None` for a word that stands for a null.
#[inline(always)]
fn best_move(word: &[u8]) -> Result<Option<Move>, String> {
    match Move::from_text(word) {
        None if !is_missing(word) => Err(format!("the best move {} is not a move such as b1b3", quoted(word))),
        best => Ok(best),
    }
}

/// Sets the score or the best move of `ply`, which is the latest.
fn set_label<T: Copy>(labels: &mut Vec<Option<T>>, ply: usize, label: Option<T>) {
    labels.resize(ply, None);
    labels.push(label);
}

fn has_labels(game: &GameRecord) -> bool {
    game.scores.iter().any(Option::is_some) || game.best_moves.iter().any(Option::is_some)
}

#[inline(always)]
fn score_of(number: f64) -> Result<Score, String> {
    if number.abs() <= f64::from(Score::WIN) && f64::from(number as i16) == number {
        return Ok(Score(number as i16));
    }
    Err(not_a_score(number))
}

#[cold]
fn not_a_score(number: f64) -> String {
    format!("the score {number} is not a whole number from -{0} to {0}", Score::WIN)
}

/// The value of a PGN tag or an SGF property that holds a count.
fn whole_number<T: std::str::FromStr>(name: &[u8], value: &str) -> Result<T, String> {
    value.trim().parse().map_err(|_| format!("{} holds {}, not a whole number", quoted(name), quoted(value.as_bytes())))
}

/// The start of a variant, by any name that sites give it; `None` where the game sets up its own.
fn variant(name: &str) -> Result<Option<Start>, String> {
    let letters: String = name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect();
    match letters.as_str() {
        "linesofaction" | "loa" | "standard" => Ok(Some(Start::STANDARD)),
        "scrambledeggs" | "scrambled" => Ok(Some(Start::SCRAMBLED)),
        "" | "custom" | "fromposition" => Ok(None),
        _ => Err(format!(
            "{} is a different game: loa plays Lines of Action and Scrambled Eggs",
            quoted(name.as_bytes())
        )),
    }
}

/// The text of a PGN tag or an SGF property without its backslashes. Both standards make Latin-1 the default.
fn unescaped(value: &[u8]) -> String {
    let mut bytes = Vec::with_capacity(value.len());
    let mut rest = value.iter();
    while let Some(&byte) = rest.next() {
        bytes.push(if byte == b'\\' { rest.next().copied().unwrap_or(byte) } else { byte });
    }
    String::from_utf8(bytes).unwrap_or_else(|latin| latin.as_bytes().iter().copied().map(char::from).collect())
}

/// Text on one line, with a backslash before each backslash and `closer`.
fn escaped(text: &str, closer: char) -> String {
    loa_wording::printable(text).replace('\\', "\\\\").replace(closer, &format!("\\{closer}"))
}
