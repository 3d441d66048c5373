//! The words of a game: moves, move numbers and results, as programs write them and as people type them.

use loa_rules::{GameError, GameResult, Move, Side};

use crate::san::San;

/// What a word says of the result, if it is one. `*` says that the game is unfinished.
#[inline]
pub fn result(word: &[u8]) -> Option<Option<GameResult>> {
    // Moves in letters are nearly all of a file's words.
    if word.first().is_none_or(u8::is_ascii_alphabetic) {
        return None;
    }
    let ascii_result = |word: &[u8]| match word.strip_suffix(b".").unwrap_or(word) {
        b"1-0" | b"1:0" => Some(Some(GameResult::FirstWins)),
        b"0-1" | b"0:1" => Some(Some(GameResult::SecondWins)),
        b"1/2-1/2" | b"1/2" => Some(Some(GameResult::Draw)),
        b"*" => Some(None),
        _ => None,
    };
    if word.is_ascii() { ascii_result(word) } else { ascii_result(typed_plainly(word).as_bytes()) }
}

pub(crate) fn is_resignation(word: &[u8]) -> bool {
    let word = word.strip_suffix(b".").or(word.strip_suffix(b"!")).unwrap_or(word);
    ["resign", "resigns", "resigned"].iter().any(|form| word.eq_ignore_ascii_case(form.as_bytes()))
}

/// The side that a colour names in Lines of Action, where Black moves first.
pub(crate) fn side(word: &[u8]) -> Option<Side> {
    let names = [("black", Side::First), ("white", Side::Second)];
    names.into_iter().find(|(name, _)| word.eq_ignore_ascii_case(name.as_bytes())).map(|(_, side)| side)
}

/// Undoes what word processors do to hyphens, crosses and fractions.
fn typed_plainly(word: &[u8]) -> String {
    let text = String::from_utf8_lossy(word);
    text.replace(['\u{2011}', '\u{2013}', '\u{2014}', '\u{2212}'], "-").replace('\u{d7}', "x").replace('\u{bd}', "1/2")
}

/// A move as it is written.
#[derive(Clone, Copy)]
pub(crate) enum WrittenMove {
    /// Both squares, or a pass.
    Whole(Move),
    /// Chess style, which only the position turns into a move.
    San(San),
}

/// Reads move `number` of a game, which may carry marks such as `!` and `#`.
#[inline(always)]
pub(crate) fn written_move(word: &[u8], number: usize) -> Result<WrittenMove, String> {
    if let Some(san) = San::parse(word) {
        return Ok(WrittenMove::San(san));
    }
    match Move::from_text(word) {
        Some(mv) => Ok(WrittenMove::Whole(mv)),
        None => marked_move(word, number),
    }
}

#[cold]
fn marked_move(word: &[u8], number: usize) -> Result<WrittenMove, String> {
    let text = typed_plainly(word);
    let text = text.trim_end_matches(['!', '?', '+', '#', '.']);
    match San::parse(text.as_bytes()) {
        Some(san) => Ok(WrittenMove::San(san)),
        None => {
            text.parse().map(WrittenMove::Whole).map_err(|cause| GameError::Unreadable { number, cause }.to_string())
        }
    }
}

/// Whether a word is meant as a move, rightly typed or not, so that a slip in one is never taken for prose.
pub(crate) fn looks_like_a_move(word: &[u8]) -> bool {
    if !word.is_ascii() {
        let ascii: Vec<u8> = typed_plainly(word).bytes().filter(u8::is_ascii).collect();
        return looks_like_a_move(&ascii);
    }
    let word = unpunctuated(after_number(unpunctuated(word)));
    let is_file = |byte: u8| (b'a'..=b'h').contains(&byte.to_ascii_lowercase());
    let is_of_a_square = |byte: u8| is_file(byte) || byte.is_ascii_digit();
    match *word {
        [b'0'..=b'9', b'0'..=b'9', b'-' | b'*', b'0'..=b'9', b'0'..=b'9'] => true,
        [file, b'0'..=b'9'] if is_file(file) => true,
        [file, b'0'..=b'9', b'-' | b':', ..] if file.is_ascii_alphabetic() => true,
        [file, b'1'..=b'8', next, ..] if is_file(file) && (is_file(next) || next == b'x') => true,
        [from, b'0'..=b'9', .., to, b'0'..=b'9'] if from.is_ascii_alphabetic() && to.is_ascii_alphabetic() => true,
        [first, file, b'1'..=b'8'] | [first, _, file, b'1'..=b'8'] if is_of_a_square(first) && is_file(file) => true,
        [_, _, b'-' | b'x', file, b'1'..=b'8'] if is_file(file) => true,
        _ => Move::from_text(word).is_some() || San::parse(word).is_some(),
    }
}

fn unpunctuated(word: &[u8]) -> &[u8] {
    let start = word.iter().position(u8::is_ascii_alphanumeric).unwrap_or(0);
    let end = word.iter().rposition(u8::is_ascii_alphanumeric).map_or(0, |last| last + 1);
    &word[start..end]
}

/// A move number such as `12.`, `12...`, `12)` or `12`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MoveNumber {
    pub value: u16,
    /// How many dots or brackets follow it. More than one marks the second player's move.
    pub marks: u8,
}

impl MoveNumber {
    /// The number that a word starts with, and how many bytes it takes.
    #[inline]
    pub fn at_start_of(word: &[u8]) -> Option<(MoveNumber, usize)> {
        let digits = word.iter().take_while(|byte| byte.is_ascii_digit()).count();
        if digits == 0 {
            return None;
        }
        let marks = word[digits..].iter().take_while(|byte| matches!(byte, b'.' | b')')).count();
        let rest = &word[digits + marks..];
        let is_number = match rest {
            // Four bare digits are one of the console's moves.
            [] => marks > 0 || digits < 4,
            // 12.03.2024 is a date.
            [b'0'..=b'9', b'.', b'0'..=b'9', ..] | [b'0'..=b'9', b'0'..=b'9', b'.', b'0'..=b'9', ..] => false,
            _ => marks > 0 || rest.starts_with(ELLIPSIS),
        };
        let add_digit = |value: u16, digit: &u8| value.saturating_mul(10).saturating_add(u16::from(digit - b'0'));
        let number = MoveNumber { value: word[..digits].iter().fold(0, add_digit), marks: marks.min(3) as u8 };
        is_number.then_some((number, digits + marks))
    }

    pub fn is_of_a_reply(self) -> bool {
        self.marks > 1
    }
}

/// What word processors make of three dots.
pub(crate) const ELLIPSIS: &[u8] = "\u{2026}".as_bytes();

/// The word without a move number such as `3.` before it.
pub(crate) fn after_number(word: &[u8]) -> &[u8] {
    match MoveNumber::at_start_of(word) {
        Some((number, length)) if number.marks > 0 => &word[length..],
        _ => word,
    }
}
