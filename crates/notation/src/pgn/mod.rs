//! PGN and lists of moves. A list is PGN without the tags.

mod annotated;
mod numbering;
mod split;
mod tags;
mod tokens;
mod write;

use loa_rules::simd::{self, dispatch};
use loa_rules::{Ending, Game, GameError, GameRecord, GameResult, Move, RecordError, Side, Start};

pub use self::annotated::{Annotation, write_annotated};
pub use self::numbering::MoveNumbers;
use self::numbering::Numbering;
use self::split::Splitter;
use self::tags::{Tags, state_result};
use self::tokens::{Placed, Token};
pub(crate) use self::write::{write, write_list};
use crate::fields::unescaped;
use crate::labels::{self, fill_labels, plain_number, set_label};
use crate::replay::{conclude, must_pass};
use crate::text::quoted;
use crate::words::{MoveNumber, WrittenMove, is_resignation, looks_like_a_move, result, side, written_move};
use crate::{Detail, Notation, Options, Parsed};

pub(crate) fn starts(text: &[u8], notation: Notation) -> Vec<usize> {
    let mut splitter = Splitter::new(text, notation);
    let mut tokens = Vec::new();
    std::iter::from_fn(|| splitter.next_game(&mut tokens)).collect()
}

pub(crate) fn games(text: &[u8], notation: Notation, first: u64, options: &Options) -> impl Iterator<Item = Parsed> {
    let mut splitter = Splitter::new(text, notation);
    let mut tokens = Vec::new();
    let mut board = Game::default();
    (first..).map_while(move |number| {
        let offset = splitter.next_game(&mut tokens)?;
        Some(match game(&tokens, number, options, &mut board) {
            Ok((record, numbers)) => Parsed { offset, game: Ok(record), numbers },
            Err((offset, cause)) => Parsed { offset, game: Err(cause), numbers: None },
        })
    })
}

/// The offset of a fault, and its cause.
type Fault = (usize, String);

fn game(
    tokens: &[Placed],
    number: u64,
    options: &Options,
    board: &mut Game,
) -> Result<(GameRecord, Option<MoveNumbers>), Fault> {
    let mut record = options.blank(number);
    let mut tags = Tags::default();
    let mut first_move = None;
    for &(offset, token) in tokens {
        match token {
            Token::Tag(name, value) => {
                tags.read(name, &unescaped(value), &mut record).map_err(|cause| (offset, cause))?;
            }
            Token::Word(word, _) => {
                first_move = Move::from_text(word);
                break;
            }
            _ => {}
        }
    }
    record.start = tags.start(first_move).unwrap_or(record.start);
    record.rules = tags.rules().unwrap_or(record.rules);
    board.restart(record.start, record.rules);

    let is_set_up = tags.fen.is_some() || ![Start::STANDARD, Start::SCRAMBLED].contains(&options.start);
    let numbering = Numbering::new(record.start.position().side(), is_set_up);
    let mut draft = Draft { record, board, detail: options.detail, numbering, named_side: None, has_resigned: false };
    // Dispatching gives the tests of legality and connection the processor's own population count.
    dispatch!(simd::level(), _ => draft.read_all(tokens))?;
    let numbers = draft.numbering.numbers();
    let record = draft.finish(tags).map_err(|cause| (tokens.last().map_or(0, |&(offset, _)| offset), cause))?;
    Ok((record, numbers))
}

/// A game whose moves are being played.
struct Draft<'a> {
    record: GameRecord,
    board: &'a mut Game,
    detail: Detail,
    numbering: Numbering,
    /// The side that is said to resign.
    named_side: Option<Side>,
    has_resigned: bool,
}

impl Draft<'_> {
    #[inline(always)]
    fn read_all(&mut self, tokens: &[Placed]) -> Result<(), Fault> {
        for (index, &(offset, token)) in tokens.iter().enumerate() {
            let read = match token {
                Token::Word(word, number) => self.read_word(word, number, &tokens[index + 1..]),
                Token::Comment(comment) if self.detail == Detail::Everything => self.read_labels(comment),
                Token::LabelledResult(word) => state_result(&mut self.record, result(word).flatten()),
                Token::Broken(cause) => Err(cause.into()),
                Token::Truncation if self.board.outcome().is_none() && self.needs_a_result() => {
                    Err("the file ends before the result or * that closes the game: it looks truncated".into())
                }
                _ => Ok(()),
            };
            read.map_err(|cause| (offset, cause))?;
        }
        Ok(())
    }

    fn needs_a_result(&self) -> bool {
        !self.has_resigned && self.detail != Detail::Opening
    }

    #[inline(always)]
    fn read_word(&mut self, word: &[u8], number: Option<MoveNumber>, later: &[Placed]) -> Result<(), String> {
        let ends_in_a_square = matches!(word, [.., b'a'..=b'h', b'1'..=b'8']);
        if !ends_in_a_square && self.read_ending(word, later)? {
            return Ok(());
        }
        if self.has_resigned {
            return Err(format!("{} follows a resignation", quoted(word)));
        }
        let ply = self.board.moves().len();
        let written = written_move(word, ply + 1).map_err(|cause| with_advice_on_prose(cause, word))?;
        if let Some(number) = number {
            self.numbering.check(number.value, ply).or_else(|cause| self.excuse_a_pass(cause))?;
        }
        self.play(written, word).or_else(|cause| self.play_after_a_pass(written, word, cause))
    }

    /// Takes in a word if it is a result or part of a resignation, and says whether it was.
    fn read_ending(&mut self, word: &[u8], later: &[Placed]) -> Result<bool, String> {
        let precedes_resignation = matches!(later.first(), Some((_, Token::Word(next, _))) if is_resignation(next));
        if let Some(result) = result(word) {
            state_result(&mut self.record, result)?;
        } else if is_resignation(word) {
            self.has_resigned = true;
        } else if precedes_resignation && side(word).is_some() {
            self.named_side = side(word);
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    #[inline(always)]
    fn play(&mut self, written: WrittenMove, word: &[u8]) -> Result<(), String> {
        let number = self.board.moves().len() + 1;
        let position = self.board.position();
        let mv = match written {
            WrittenMove::Whole(mv) => mv,
            WrittenMove::San(san) => san.resolve(position).ok_or_else(|| san.fault(position, word, number))?,
        };
        self.board.try_play(mv).map_err(|cause| GameError::Illegal { number, cause }.to_string())
    }

    /// A forced pass that is left out puts the next move's number one ply ahead.
    #[cold]
    fn excuse_a_pass(&self, cause: String) -> Result<(), String> {
        if must_pass(self.board) { Ok(()) } else { Err(cause) }
    }

    /// Supplies a forced pass that was left out.
    #[cold]
    fn play_after_a_pass(&mut self, written: WrittenMove, word: &[u8], cause: String) -> Result<(), String> {
        self.excuse_a_pass(cause)?;
        self.board.play(Move::PASS);
        self.numbering.forget();
        self.play(written, word)
    }

    /// Takes the score and the best move from a comment on the latest move.
    #[inline(always)]
    fn read_labels(&mut self, comment: &[u8]) -> Result<(), String> {
        let Some(ply) = self.board.moves().len().checked_sub(1) else { return Ok(()) };
        for bracket in comment.split(|&byte| byte == b'[').skip(1) {
            if let Some(score) = operand(bracket, b"%score").and_then(plain_number) {
                set_label(&mut self.record.scores, ply, Some(labels::score(score)?));
            } else if let Some(best) = operand(bracket, b"%best") {
                let best = labels::best_move(best)?;
                let is_illegal =
                    |&best: &Move| best != self.board.moves()[ply] && !self.board.positions()[ply].allows(best);
                if let Some(best) = best.filter(is_illegal) {
                    return Err(RecordError::IllegalBestMove { number: ply + 1, best }.to_string());
                }
                set_label(&mut self.record.best_moves, ply, best);
            }
        }
        Ok(())
    }

    fn finish(mut self, tags: Tags) -> Result<GameRecord, String> {
        let record = &mut self.record;
        record.moves = self.board.moves().to_vec();
        fill_labels(record);
        if usize::from(record.opening_plies) > record.moves.len() {
            let error = RecordError::Opening { moves: record.moves.len(), opening_plies: record.opening_plies };
            return Err(error.to_string());
        }
        if self.has_resigned {
            // A stated result says who resigned. Otherwise it is the side named, or else the side to move.
            let is_open = record.result.is_none() && self.board.outcome().is_none();
            let loser = self.named_side.or(is_open.then(|| self.board.position().side()));
            state_result(record, loser.map(|loser| GameResult::win_for(!loser)))?;
            record.ending = Ending::Resignation;
        }
        let seated = tags.seat_colours(record, self.board);
        if self.detail != Detail::Opening {
            seated?;
        }
        conclude(record, self.board)?;
        Ok(self.record)
    }
}

/// The operand of a command such as `%score 35]`, if the text starts with that command. A line may end between the two.
#[inline(always)]
fn operand<'a>(text: &'a [u8], command: &[u8]) -> Option<&'a [u8]> {
    let operand = text.strip_prefix(command)?.split(|&byte| byte == b']').next()?;
    operand.first()?.is_ascii_whitespace().then(|| operand.trim_ascii())
}

#[cold]
fn with_advice_on_prose(cause: String, word: &[u8]) -> String {
    if looks_like_a_move(word) { cause } else { cause + ". If it is part of a remark, put the remark in { }" }
}
