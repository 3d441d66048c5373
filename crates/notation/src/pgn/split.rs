//! Finding where one game ends and the next begins.
//!
//! A game ends at its result, at a tag, at a new move 1, or at a title such as `Game 2`. Other prose ends it only if
//! the board shows that it is over. Where the text could mean one game or two, the game is refused.

use loa_rules::{Ending, Game};

use super::tokens::{Lexer, Placed, Token, UNCLOSED_VARIATION, words};
use crate::words::{MoveNumber, is_resignation, result, side};
use crate::{Detail, Notation, Options};

const UNCLEAR_PROSE: &str = "it is unclear whether the text above this move starts a new game: \
                             number the moves, end each game with a result or *, or put the text in { }";

/// The games of a text, one after another.
pub(super) struct Splitter<'a> {
    lexer: Lexer<'a>,
    ends_with_a_line: bool,
    /// The token that showed the last game to be over.
    held: Option<Placed<'a>>,
}

/// What has been seen of the present game.
#[derive(Default)]
struct Seen<'a> {
    first_tag: Option<&'a [u8]>,
    words: usize,
    has_result: bool,
    has_result_above: bool,
    is_broken: bool,
    /// The latest word was the first player's numbered move, so the next one needs no number.
    awaits_reply: bool,
    /// Whether there has been prose since the latest word, and whether any of it was a title.
    prose: Option<Prose>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Prose {
    Remark,
    Title,
}

impl<'a> Splitter<'a> {
    pub fn new(text: &'a [u8], notation: Notation) -> Self {
        let ends_with_a_line = matches!(text.last(), Some(b'\r' | b'\n'));
        Splitter { lexer: Lexer::new(text, notation), ends_with_a_line, held: None }
    }

    /// Puts the next game's tokens in `tokens`, and gives the offset at which it starts.
    pub fn next_game(&mut self, tokens: &mut Vec<Placed<'a>>) -> Option<usize> {
        tokens.clear();
        let mut seen = Seen::default();
        if let Some(placed) = self.held.take() {
            seen.take(placed, tokens);
        }
        while let Some(placed) = self.lexer.next_token() {
            if seen.is_over_at(placed, tokens) && self.lexer.may_cut_at(placed.0) {
                self.held = Some(placed);
                break;
            }
            seen.take(placed, tokens);
        }
        let ends_abruptly = self.held.is_none() && (seen.words == 0 || !self.ends_with_a_line);
        if ends_abruptly && !seen.has_result && seen.first_tag.is_some() {
            tokens.push((tokens.last()?.0, Token::Truncation));
        }
        Some(tokens.first()?.0)
    }
}

impl<'a> Seen<'a> {
    /// Whether a token belongs to the next game.
    #[inline(always)]
    fn is_over_at(&mut self, (offset, token): Placed<'a>, tokens: &mut Vec<Placed<'a>>) -> bool {
        match token {
            Token::Tag(name, _) => self.words > 0 || self.first_tag == Some(name),
            _ if self.words == 0 => false,
            Token::LabelledResult(_) => self.has_result_above,
            Token::Word(word, _) if self.has_result => !tells_of_resigning(word),
            Token::Word(_, Some(number)) => number.value == 1 && !(number.is_of_a_reply() && self.words == 1),
            Token::Word(word, None) if self.prose.is_some() => self.is_over_after_prose(offset, word, tokens),
            _ => false,
        }
    }

    /// Whether a word that follows prose, and has no number to show, belongs to the next game.
    #[cold]
    fn is_over_after_prose(&mut self, offset: usize, word: &[u8], tokens: &mut Vec<Placed<'a>>) -> bool {
        if result(word).is_some() || tells_of_resigning(word) {
            return false;
        }
        if self.prose == Some(Prose::Title) || (!self.is_broken && !self.awaits_reply && has_ended(tokens)) {
            return true;
        }
        if !self.awaits_reply {
            self.take((offset, Token::Broken(UNCLEAR_PROSE)), tokens);
        }
        false
    }

    #[inline(always)]
    fn take(&mut self, (offset, mut token): Placed<'a>, tokens: &mut Vec<Placed<'a>>) {
        match token {
            Token::Word(word, number) => {
                self.words += 1;
                self.has_result |= result(word).is_some();
                self.awaits_reply = number.is_some_and(|number| !number.is_of_a_reply());
                self.prose = None;
            }
            Token::Tag(name, _) => self.first_tag = self.first_tag.or(Some(name)),
            Token::LabelledResult(_) if self.words == 0 => self.has_result_above = true,
            Token::LabelledResult(_) => self.has_result = true,
            Token::Prose(text) => {
                self.prose = self.prose.max(Some(if is_title(text) { Prose::Title } else { Prose::Remark }));
                return;
            }
            Token::Variation(text) if self.swallows_lines(text) => token = Token::Broken(UNCLOSED_VARIATION),
            Token::Variation(_) => return,
            Token::Comment(_) if self.words == 0 => return,
            Token::Broken(_) => self.is_broken = true,
            Token::Comment(_) | Token::Truncation => {}
        }
        tokens.push((offset, token));
    }

    /// A bracket that is left open runs to any later `)`, such as that of a smiley or of a move number.
    /// It gives itself away by holding a tag or, in a list, a numbered line.
    fn swallows_lines(&self, variation: &[u8]) -> bool {
        let is_numbered = |line: &[u8]| words(line).next().and_then(MoveNumber::at_start_of).is_some();
        let mut later_lines = variation.split(|byte| b"\r\n".contains(byte)).skip(1);
        later_lines
            .any(|line| matches!(line, [b'[', b'A'..=b'Z', ..]) || (self.first_tag.is_none() && is_numbered(line)))
    }
}

fn tells_of_resigning(word: &[u8]) -> bool {
    is_resignation(word) || side(word).is_some()
}

/// Whether prose starts like `Game 2` or `Round #3`.
fn is_title(prose: &[u8]) -> bool {
    let mut words = prose.split(|byte| !byte.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let is_heading = |word: &[u8]| word.eq_ignore_ascii_case(b"game") || word.eq_ignore_ascii_case(b"round");
    words.next().is_some_and(is_heading) && words.next().is_some_and(|word| word[0].is_ascii_digit())
}

/// Games are counted before the options for reading them are known, so this goes by the default ones.
fn has_ended(tokens: &[Placed]) -> bool {
    let options = Options { detail: Detail::Opening, ..Options::default() };
    super::game(tokens, 0, &options, &mut Game::default()).is_ok_and(|(game, _)| game.ending != Ending::Unfinished)
}
