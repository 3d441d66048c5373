//! The labels of a position: a search's score and its best move.

use loa_rules::{GameRecord, Move, Score};

use crate::text::quoted;

/// What PGN and SGF say of their labels, which stand after a move and could pass for a verdict on it.
pub(crate) const MEANING_OF_LABELS: &str = "Each score and best move is that of the position before its move";

/// The score that a number stands for.
#[inline(always)]
pub fn score(number: f64) -> Result<Score, String> {
    if number.abs() <= f64::from(Score::WIN) && f64::from(number as i16) == number {
        return Ok(Score(number as i16));
    }
    Err(not_a_score(number))
}

#[cold]
fn not_a_score(number: f64) -> String {
    format!("the score {number} is not a whole number from -{0} to {0}", Score::WIN)
}

/// The best move that a word stands for, or `None` if the word stands for a null.
#[inline(always)]
pub fn best_move(word: &[u8]) -> Result<Option<Move>, String> {
    match Move::from_text(word) {
        None if !is_missing(word) => Err(format!("the best move {} is not a move such as b1b3", quoted(word))),
        best => Ok(best),
    }
}

/// Whether a value is empty, or is how pandas, DuckDB, R or our own lists write a null.
pub fn is_missing(value: &[u8]) -> bool {
    const WORDS: [&str; 9] = ["", "_", "nan", "null", "none", "na", "<na>", "n/a", "#n/a"];
    WORDS.iter().any(|word| value.eq_ignore_ascii_case(word.as_bytes()))
}

/// An integer in bare digits, which reads the same in every country.
#[inline]
pub fn plain_number(value: &[u8]) -> Option<f64> {
    let (sign, digits) = value.strip_prefix(b"-").map_or((1, value), |digits| (-1, digits));
    if digits.is_empty() || digits.len() > 18 {
        return None;
    }
    let number =
        digits.iter().try_fold(0, |sum, byte| byte.is_ascii_digit().then(|| sum * 10 + i64::from(byte - b'0')))?;
    Some((sign * number) as f64)
}

/// Sets the score or the best move of `ply`, which is the latest.
pub(crate) fn set_label<T: Copy>(labels: &mut Vec<Option<T>>, ply: usize, label: Option<T>) {
    labels.resize(ply, None);
    labels.push(label);
}

/// Gives the moves that have no score or best move a null.
pub(crate) fn fill_labels(game: &mut GameRecord) {
    game.scores.resize(game.moves.len(), None);
    game.best_moves.resize(game.moves.len(), None);
}

pub(crate) fn has_labels(game: &GameRecord) -> bool {
    game.scores.iter().any(Option::is_some) || game.best_moves.iter().any(Option::is_some)
}
