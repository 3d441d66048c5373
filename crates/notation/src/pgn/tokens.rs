//! The tokens of PGN and of lists, and telling prose from moves.

use loa_rules::Move;

use crate::Notation;
use crate::words::{ELLIPSIS, MoveNumber, after_number, is_resignation, looks_like_a_move, result, side};

/// Text copied from a web page has no-break spaces, which in UTF-8 are these two bytes.
const NO_BREAK_LEAD: u8 = 0xc2;
const NO_BREAK_SPACE: u8 = 0xa0;

#[derive(Clone, Copy, Debug)]
pub(super) enum Token<'a> {
    /// A name, and a value that still has its backslashes.
    Tag(&'a [u8], &'a [u8]),
    Comment(&'a [u8]),
    Variation(&'a [u8]),
    /// A move, a result or a mistake, with the move number that stands before it.
    Word(&'a [u8], Option<MoveNumber>),
    /// What follows `Result:`, which people write above the moves or below them.
    LabelledResult(&'a [u8]),
    /// A title or a remark that is not marked as a comment.
    Prose(&'a [u8]),
    /// Text that cannot be read, and why.
    Broken(&'static str),
    /// The text ends inside a game that has tags, with no result to close it.
    Truncation,
}

/// A token and its offset in the text.
pub(super) type Placed<'a> = (usize, Token<'a>);

/// How many bytes something takes, and its token unless it means nothing.
type Lexed<'a> = (usize, Option<Token<'a>>);

/// What the rest of a line may be, besides moves.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LineState {
    /// Any prose may start a line, or follow a tag or a result.
    Open,
    /// After a move, a single word is more likely a mistyped move than a remark.
    AmongMoves,
    /// The line mixes moves with other text, so it is a mistake and is not searched again.
    /// A game may start at `cut` alone.
    Mixed { cut: Option<usize> },
}

pub(super) struct Lexer<'a> {
    text: &'a [u8],
    at: usize,
    notation: Notation,
    place: LineState,
    /// The number that waits for its move, and its offset.
    number: Option<(usize, MoveNumber)>,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a [u8], notation: Notation) -> Self {
        Lexer { text, at: 0, notation, place: LineState::Open, number: None }
    }

    #[inline(always)]
    pub fn next_token(&mut self) -> Option<Placed<'a>> {
        loop {
            let mut start = self.at;
            let rest = &self.text[start..];
            let (length, token) = match *rest.first()? {
                b'\n' | b'\r' => {
                    self.place = LineState::Open;
                    (1, None)
                }
                ..=b' ' | b',' | NO_BREAK_SPACE => (1, None),
                NO_BREAK_LEAD if rest.get(1) == Some(&NO_BREAK_SPACE) => (2, None),
                b'[' => {
                    self.number = None;
                    self.allow_prose();
                    tag(rest)
                }
                b'{' => comment(rest),
                b'(' => variation(rest),
                b';' | b'#' | b'%' => self.line_comment(rest),
                _ => self.word(rest),
            };
            self.at += length;
            match token {
                Some(Token::Word(word, _)) => {
                    let number = self.number.take().map(|(offset, number)| {
                        start = offset;
                        number
                    });
                    return Some((start, Token::Word(word, number)));
                }
                Some(token) => return Some((start, token)),
                None => {}
            }
        }
    }

    /// Whether a game may start at the latest token. A cut inside a mixed line would turn its first part into prose.
    #[inline(always)]
    pub fn may_cut_at(&self, offset: usize) -> bool {
        !matches!(self.place, LineState::Mixed { cut } if cut != Some(offset))
    }

    /// In PGN a semicolon starts a comment, while in a list it parts moves.
    fn line_comment(&self, text: &'a [u8]) -> Lexed<'a> {
        let previous = self.text[..self.at].iter().rfind(|byte| !b" \t".contains(byte));
        let is_inside_a_line = previous.is_some_and(|byte| !b"\r\n".contains(byte));
        if is_inside_a_line && text[0] == b';' && self.notation == Notation::List {
            return (1, None);
        }
        let comment = line(text);
        let mut words = words(&comment[1..]).map(after_number).filter(|word| !word.is_empty()).peekable();
        let hides_moves = is_inside_a_line
            && words.peek().is_some()
            && words.all(|word| looks_like_a_move(word) || result(word).is_some());
        let cause = "a ;, # or % turns the moves after it into a comment: remove it, or put those moves in { }";
        (comment.len(), hides_moves.then_some(Token::Broken(cause)))
    }

    #[inline(always)]
    fn word(&mut self, text: &'a [u8]) -> Lexed<'a> {
        let word = first_word(text);
        match word {
            // The shapes of nearly all moves.
            [b'a'..=b'h', b'1'..=b'8', _, _] | [b'a'..=b'h', b'1'..=b'8', _, _, _] => {}
            [b'L', .., b'a'..=b'h', b'1'..=b'8'] if word.len() <= 6 => {}
            _ => match MoveNumber::at_start_of(word) {
                Some((number, length)) if number.marks > 0 || !self.is_stray_number(text, length) => {
                    self.number = Some((self.at, number));
                    return (length, None);
                }
                Some(_) => self.place = LineState::Mixed { cut: None },
                None => return self.unusual_word(text, word),
            },
        }
        self.pass_a_move();
        (word.len(), Some(Token::Word(word, None)))
    }

    #[inline(always)]
    fn pass_a_move(&mut self) {
        if self.place == LineState::Open {
            self.place = LineState::AmongMoves;
        }
    }

    fn allow_prose(&mut self) {
        if self.place == LineState::AmongMoves {
            self.place = LineState::Open;
        }
    }

    /// Bare digits inside a line that no move follows number nothing, and may be half of one of the console's moves.
    fn is_stray_number(&self, text: &[u8], digits: usize) -> bool {
        if digits == 1 || (self.place == LineState::Open && self.number.is_none()) {
            return false;
        }
        let spaces = text[digits..].iter().take_while(|byte| b" \t,;".contains(byte)).count();
        let next = first_word(&text[digits + spaces..]);
        !is_game_text(next) || MoveNumber::at_start_of(next).is_some()
    }

    fn unusual_word(&mut self, text: &'a [u8], word: &'a [u8]) -> Lexed<'a> {
        const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
        const LABEL: &[u8] = b"result:";
        if result(word).is_some() {
            self.allow_prose();
            return (word.len(), Some(Token::Word(word, None)));
        }
        if word.starts_with(BYTE_ORDER_MARK) {
            return (BYTE_ORDER_MARK.len(), None);
        }
        // Dots stand for the first player's move, before a reply: `1. ... a2c2`, `1. .. Lc2` or `...a2c2`.
        let dots = word.iter().take_while(|&&byte| byte == b'.').count();
        if dots > 0 || word.starts_with(ELLIPSIS) {
            self.number.iter_mut().for_each(|(_, number)| number.marks = 3);
            return (if dots > 0 { dots } else { ELLIPSIS.len() }, None);
        }
        let is_glyph = word[0] == b'$' && word[1..].iter().all(u8::is_ascii_digit);
        if is_glyph || word.iter().all(|byte| b".!?+".contains(byte)) {
            return (word.len(), None);
        }
        if text.get(..LABEL.len()).is_some_and(|label| label.eq_ignore_ascii_case(LABEL)) {
            let spaces = text[LABEL.len()..].iter().take_while(|byte| b" \t".contains(byte)).count();
            let value = first_word(&text[LABEL.len() + spaces..]);
            if result(value).is_some() {
                self.number = None;
                self.allow_prose();
                return (LABEL.len() + spaces + value.len(), Some(Token::LabelledResult(value)));
            }
        }
        if let Some(prose) = self.prose(text, word) {
            self.number = None;
            return (prose.len(), Some(Token::Prose(prose)));
        }
        self.pass_a_move();
        (word.len(), Some(Token::Word(word, None)))
    }

    /// The rest of the line, if it is a title or a remark. Text with anything like a move in it never is.
    fn prose(&mut self, text: &'a [u8], first_word: &[u8]) -> Option<&'a [u8]> {
        let awaits_a_move = self.number.is_some_and(|(_, number)| number.marks > 0);
        if matches!(self.place, LineState::Mixed { .. }) || awaits_a_move || is_game_text(first_word) {
            return None;
        }
        if side(first_word).is_some() && words(text).nth(1).is_some_and(is_resignation) {
            return None;
        }
        let rest = line(text);
        let is_a_remark = || words(rest).nth(1).is_some() && words(rest).all(|word| result(word).is_none());
        if !words(rest).any(is_game_text) && (self.place == LineState::Open || is_a_remark()) {
            return Some(rest);
        }
        self.place = LineState::Mixed { cut: (self.place == LineState::Open).then_some(self.at) };
        self.number = None;
        None
    }
}

fn is_game_text(word: &[u8]) -> bool {
    let is_a_move =
        |part: &[u8]| part[1].is_ascii_digit() && !part[0].is_ascii_digit() && Move::from_text(part).is_some();
    looks_like_a_move(word) || is_resignation(word) || word.windows(4).chain(word.windows(5)).any(is_a_move)
}

fn line(text: &[u8]) -> &[u8] {
    &text[..memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len())]
}

pub(super) fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(is_gap).map(|word| word.strip_suffix(&[NO_BREAK_LEAD]).unwrap_or(word)).filter(|word| !word.is_empty())
}

#[inline(always)]
fn first_word(text: &[u8]) -> &[u8] {
    match text.iter().position(is_gap) {
        Some(end @ 2..) if text[end - 1] == NO_BREAK_LEAD => &text[..end - 1],
        end => &text[..end.unwrap_or(text.len())],
    }
}

#[inline(always)]
fn is_gap(byte: &u8) -> bool {
    matches!(*byte, 0..=b' ' | b',' | b';' | b'{' | b'(' | b'[' | NO_BREAK_SPACE)
}

fn tag(text: &[u8]) -> Lexed<'_> {
    let parse = || {
        let open = text.iter().position(|byte| b"\"]\r\n".contains(byte)).filter(|&open| text[open] == b'"')?;
        let mut at = open + 1;
        loop {
            match *text.get(at)? {
                b'\n' | b'\r' => return None,
                b'\\' => at += 2,
                b'"' => {
                    let end = at + 1 + text[at + 1..].iter().take_while(|&&byte| byte == b' ').count();
                    if text.get(end) == Some(&b']') {
                        return Some((end + 1, Some(Token::Tag(text[1..open].trim_ascii(), &text[open + 1..at]))));
                    }
                    at = end;
                }
                _ => at += 1,
            }
        }
    };
    parse().unwrap_or_else(|| (line(text).len(), Some(Token::Broken("a tag is not written as [Name \"value\"]"))))
}

/// A comment that is left open runs to the end of a later one, which its second `{` gives away.
fn comment(text: &[u8]) -> Lexed<'_> {
    let unclosed = Some(Token::Broken("a comment opened by { is never closed"));
    let mut opener = 0;
    loop {
        let Some(length) = memchr::memchr2(b'{', b'}', &text[opener + 1..]) else { return (text.len(), unclosed) };
        let brace = opener + 1 + length;
        if text[brace] == b'}' {
            return (brace + 1, Some(Token::Comment(&text[1..brace])));
        }
        if words(&text[opener + 1..brace]).any(looks_like_a_move) {
            return (brace, unclosed);
        }
        opener = brace;
    }
}

/// A variation, with those nested in it.
fn variation(text: &[u8]) -> Lexed<'_> {
    let mut depth = 0usize;
    let mut in_comment = false;
    for (at, byte) in text.iter().enumerate() {
        match byte {
            b'{' | b'}' => in_comment = *byte == b'{',
            b'(' if !in_comment => depth += 1,
            b')' if !in_comment && depth == 1 => return (at + 1, Some(Token::Variation(&text[1..at]))),
            b')' if !in_comment => depth -= 1,
            _ => {}
        }
    }
    (text.len(), Some(Token::Broken(UNCLOSED_VARIATION)))
}

pub(super) const UNCLOSED_VARIATION: &str = "a variation opened by ( is never closed";
