//! Cutting PGN and numbered lists into games and their tokens. A list is PGN without the tags.

use loa_rules::Move;

use super::{is_resignation, result};

#[derive(Clone, Copy, Debug)]
pub(super) enum Token<'a> {
    /// A name, and a value that still has its backslashes.
    Tag(&'a [u8], &'a [u8]),
    Comment(&'a [u8]),
    /// A move without its number, a result, or a mistake.
    Word(&'a [u8]),
    /// The number of the first move, or a line of prose: if the game has moves already, another starts here.
    Heading,
    Broken(&'static str),
    /// The text ends inside a game that has tags, with no result to close it.
    Cut,
}

/// The games of a text, one after another.
pub(super) struct Games<'a> {
    text: &'a [u8],
    at: usize,
    at_line_start: bool,
    /// In PGN a semicolon starts a comment. In a list it parts moves.
    is_pgn: bool,
    /// The token that showed the last game to be over.
    held: Option<(usize, Token<'a>)>,
}

impl<'a> Games<'a> {
    pub fn new(text: &'a [u8], is_pgn: bool) -> Self {
        Games { text, at: 0, at_line_start: true, is_pgn, held: None }
    }

    /// Puts the next game's tokens in `tokens`, and gives the offset at which it starts.
    pub fn next_game(&mut self, tokens: &mut Vec<Token<'a>>) -> Option<usize> {
        tokens.clear();
        let (mut start, mut has_words, mut has_result) = (None, false, false);
        while let Some((offset, token)) = self.held.take().or_else(|| self.next_token()) {
            let starts_another = match (token, tokens.first()) {
                (Token::Tag(name, _), Some(Token::Tag(first, _))) => has_words || name == *first,
                (Token::Tag(..) | Token::Heading, _) => has_words,
                (Token::Word(_), _) => has_result,
                (Token::Comment(_) | Token::Broken(_) | Token::Cut, _) => false,
            };
            if starts_another {
                self.held = Some((offset, token));
                break;
            }
            if let Token::Word(word) = token {
                (has_words, has_result) = (true, result(word).is_some());
            }
            if !matches!(token, Token::Heading) && (has_words || !matches!(token, Token::Comment(_))) {
                start.get_or_insert(offset);
                tokens.push(token);
            }
        }
        let is_last = self.held.is_none();
        let ends_abruptly = !has_words || !self.text.last().is_some_and(|byte| b"\r\n".contains(byte));
        if is_last && ends_abruptly && !has_result && matches!(tokens.first(), Some(Token::Tag(..))) {
            tokens.push(Token::Cut);
        }
        start
    }

    fn next_token(&mut self) -> Option<(usize, Token<'a>)> {
        loop {
            let (start, rest) = (self.at, &self.text[self.at..]);
            let (length, token) = match *rest.first()? {
                b'\n' | b'\r' => {
                    (self.at, self.at_line_start) = (start + 1, true);
                    continue;
                }
                ..=b' ' | b',' => {
                    self.at += 1;
                    continue;
                }
                0xef if rest.starts_with("\u{feff}".as_bytes()) => {
                    self.at += 3;
                    continue;
                }
                b'[' => tag(rest),
                b'{' => match memchr::memchr(b'}', rest) {
                    Some(end) => (end + 1, Some(Token::Comment(&rest[1..end]))),
                    None => (rest.len(), Some(Token::Broken("a comment opened by { is never closed"))),
                },
                b'(' => variation(rest),
                b';' if !self.is_pgn && !self.at_line_start => (1, None),
                b';' | b'#' | b'%' => (line(rest).len(), None),
                b'R' | b'r' if rest.get(..7).is_some_and(|label| label.eq_ignore_ascii_case(b"result:")) => (7, None),
                _ if self.at_line_start && is_prose(line(rest)) => (line(rest).len(), Some(Token::Heading)),
                _ => word(rest),
            };
            (self.at, self.at_line_start) = (start + length, false);
            if let Some(token) = token {
                return Some((start, token));
            }
        }
    }
}

/// How many bytes something takes, and its token unless it means nothing.
type Lexed<'a> = (usize, Option<Token<'a>>);

fn line(text: &[u8]) -> &[u8] {
    &text[..memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len())]
}

fn is_gap(byte: &u8) -> bool {
    matches!(byte, 0..=b' ' | b',' | b';' | b'{' | b'(' | b'[')
}

fn word(text: &[u8]) -> Lexed<'_> {
    let word = &text[..text.iter().position(is_gap).unwrap_or(text.len())];
    if let Some((number, marks)) = move_number(word) {
        let is_first = word[..number] == *b"1" && marks <= 1;
        return (number + marks, is_first.then_some(Token::Heading));
    }
    let is_annotation = word[0] == b'$' || word.iter().all(|byte| b".!?+".contains(byte));
    (word.len(), (!is_annotation).then_some(Token::Word(word)))
}

/// The count of digits and of marks in a word that starts like `12.`, `12...` or `12)`, or is a bare number.
fn move_number(word: &[u8]) -> Option<(usize, usize)> {
    let digits = word.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let marks = word[digits..].iter().take_while(|byte| matches!(byte, b'.' | b')')).count();
    // Four bare digits are one of the console's moves.
    (digits > 0 && (marks > 0 || (digits == word.len() && digits < 4))).then_some((digits, marks))
}

/// Whether a line is a title or a remark. One with anything like a move in it is not, so no mistyped move is lost.
fn is_prose(line: &[u8]) -> bool {
    let is_game_text = |word: &[u8]| match unmarked(word) {
        [b'0'..=b'9', b'0'..=b'9', b'-' | b'*', b'0'..=b'9', b'0'..=b'9'] => true,
        [file, b'0'..=b'9'] | [file, b'0'..=b'9', b'-' | b':', ..] => file.is_ascii_alphabetic(),
        [from, b'0'..=b'9', .., to, b'0'..=b'9'] if from.is_ascii_alphabetic() && to.is_ascii_alphabetic() => true,
        word => Move::from_text(word).is_some() || is_resignation(word),
    };
    let mut words = line.split(is_gap).filter(|word| !word.is_empty()).peekable();
    let first = words.peek().copied().unwrap_or_default();
    let is_numbered =
        move_number(first).is_some_and(|(_, marks)| marks > 0 || first.len() == line.trim_ascii_end().len());
    !(is_numbered || first.starts_with(b"$") || result(first).is_some() || words.any(is_game_text))
}

fn unmarked(word: &[u8]) -> &[u8] {
    &word[..word.iter().rposition(|byte| !b"!?+#".contains(byte)).map_or(0, |last| last + 1)]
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

/// Skips a variation, with those nested in it.
fn variation(text: &[u8]) -> Lexed<'_> {
    let (mut depth, mut in_comment) = (0usize, false);
    for (at, byte) in text.iter().enumerate() {
        match byte {
            b'{' | b'}' => in_comment = *byte == b'{',
            b'(' if !in_comment => depth += 1,
            b')' if !in_comment && depth == 1 => return (at + 1, None),
            b')' if !in_comment => depth -= 1,
            _ => {}
        }
    }
    (text.len(), Some(Token::Broken("a variation opened by ( is never closed")))
}
