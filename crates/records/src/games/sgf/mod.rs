//! SGF for Lines of Action, `GM[9]`, with Boardspace's additions. Only the main line of a game is read.

mod trees;
mod write;

use loa_rules::{BitBoard, Ending, GameRecord, GameResult, Position, Rules, Side, Square, Start};

use self::trees::{Property, Trees};
pub(crate) use self::write::write;
use super::{Reading, best_move, pgn, push_move, score_of, set_label, unescaped, variant, whole_number};
use crate::text::quoted;

/// The offset of each game in `text`.
pub(crate) fn starts(text: &[u8]) -> Vec<usize> {
    let (mut trees, mut properties) = (Trees::new(text), Vec::new());
    std::iter::from_fn(|| Some(trees.next_tree(&mut properties)?.0)).collect()
}

/// Each game in `text`, numbered from `first` unless it has a number, or why it is unreadable.
pub(crate) fn parse(text: &[u8], first: u64, reading: &Reading) -> Vec<Result<GameRecord, String>> {
    let (mut trees, mut properties) = (Trees::new(text), Vec::new());
    let games = (first..).map_while(|number| {
        Some(match trees.next_tree(&mut properties)? {
            (_, true) => game(&properties, number, reading),
            (_, false) => Err("the file ends before the game's closing bracket: it looks truncated".into()),
        })
    });
    games.collect()
}

/// A game being read.
struct Draft {
    record: GameRecord,
    is_custom: bool,
    /// Squares that are given to the first player, given to the second, and emptied.
    placed: [BitBoard; 3],
    mover: Option<Side>,
    resigner: Option<Side>,
    /// `RE`, which may name a player whose name comes later.
    stated: String,
}

fn game(properties: &[Property], number: u64, reading: &Reading) -> Result<GameRecord, String> {
    let record = reading.blank(number);
    let mut draft = Draft {
        record,
        is_custom: false,
        placed: [BitBoard::EMPTY; 3],
        mover: None,
        resigner: None,
        stated: String::new(),
    };
    let mut name = Vec::new();
    for &(spelled, value) in properties {
        // Old files spell names out, as in `PlayerBlack`, where only the capitals count.
        name.clear();
        name.extend(spelled.iter().filter(|byte| !byte.is_ascii_lowercase()));
        if !spelled.iter().any(u8::is_ascii_uppercase) {
            name = spelled.to_ascii_uppercase();
        }
        match &name[..] {
            b"B" | b"P0" => draft.play(Side::First, value)?,
            b"W" | b"P1" => draft.play(Side::Second, value)?,
            b"XS" if reading.scores => draft.score(value)?,
            b"XB" if reading.scores => draft.best_move(value)?,
            b"XS" | b"XB" | b"C" | b"GC" => {}
            name => draft.note(name, &unescaped(value))?,
        }
    }
    draft.finish()
}

impl Draft {
    fn play(&mut self, side: Side, value: &[u8]) -> Result<(), String> {
        let record = &mut self.record;
        let mut words = value.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).peekable();
        // Boardspace puts an index before each entry.
        let is_index = |word: &&[u8]| word.iter().all(|byte| byte.is_ascii_digit() || *byte == b'-');
        if words.clone().nth(1).is_some() {
            words.next_if(is_index);
        }
        let word = words.next().unwrap_or(b"pass");
        let is = |name: &str| word.eq_ignore_ascii_case(name.as_bytes());
        if pgn::is_resignation(word) {
            self.resigner = Some(side);
        } else if is("undo") {
            if self.resigner.take().is_none() {
                record.moves.pop().ok_or("it takes back a move before any is played")?;
                record.scores.truncate(record.moves.len());
                record.best_moves.truncate(record.moves.len());
            }
        } else if is("id") {
            let name = unescaped(value.trim_ascii().get(2..).unwrap_or_default());
            *if side == Side::First { &mut record.first } else { &mut record.second } =
                name.trim().trim_matches('"').into();
        } else if !["start", "done", "time", "ranking"].into_iter().any(is) {
            if self.resigner.is_some() {
                return Err(format!("{} follows a resignation", quoted(word)));
            }
            if record.moves.is_empty() && self.is_set_up() {
                self.mover.get_or_insert(side);
            }
            push_move(&mut self.record.moves, word)?;
        }
        Ok(())
    }

    fn score(&mut self, value: &[u8]) -> Result<(), String> {
        let number =
            crate::sheet::plain_number(value).ok_or_else(|| format!("the score {} is not a number", quoted(value)))?;
        let ply = self.record.moves.len().checked_sub(1).ok_or("a score stands before the first move")?;
        set_label(&mut self.record.scores, ply, Some(score_of(number)?));
        Ok(())
    }

    fn best_move(&mut self, value: &[u8]) -> Result<(), String> {
        let ply = self.record.moves.len().checked_sub(1).ok_or("a best move stands before the first move")?;
        set_label(&mut self.record.best_moves, ply, best_move(value.trim_ascii())?);
        Ok(())
    }

    fn note(&mut self, name: &[u8], value: &str) -> Result<(), String> {
        let record = &mut self.record;
        match name {
            b"GM" if value.trim() != "9" && variant(value).is_err() => {
                return Err(format!("GM {} is a different game: Lines of Action is GM[9]", quoted(value.as_bytes())));
            }
            b"SZ" if !["8", "8:8"].contains(&value.trim()) => {
                return Err(format!(
                    "the board size {} is a different game: loa plays on 8 by 8",
                    quoted(value.as_bytes())
                ));
            }
            b"SU" => match variant(value)? {
                Some(start) => record.start = start,
                None => self.is_custom = !value.trim().is_empty(),
            },
            b"AB" | b"AW" | b"AE" if !record.moves.is_empty() => {
                return Err("pieces are placed after the first move".into());
            }
            b"AB" => self.placed[0] |= squares(value)?,
            b"AW" => self.placed[1] |= squares(value)?,
            b"AE" => self.placed[2] |= squares(value)?,
            b"PL" if record.moves.is_empty() => {
                self.mover = Some(if value.starts_with(['W', 'w']) { Side::Second } else { Side::First })
            }
            b"PB" => record.first = value.into(),
            b"PW" => record.second = value.into(),
            b"XIB" => record.first_identity = value.into(),
            b"XIW" => record.second_identity = value.into(),
            b"RU" => record.rules = value.parse::<Rules>().unwrap_or(record.rules),
            b"RE" => self.stated = value.trim().into(),
            b"XE" => record.ending = value.parse::<Ending>().map_err(|error| error.to_string())?,
            b"XG" => record.game = whole_number(name, value)?,
            b"XP" => record.pair = Some(whole_number(name, value)?),
            b"XO" => record.opening_plies = whole_number(name, value)?,
            _ => {}
        }
        Ok(())
    }

    fn is_set_up(&self) -> bool {
        self.is_custom || self.placed != [BitBoard::EMPTY; 3]
    }

    fn start(&self) -> Result<Start, String> {
        let base = self.record.start.position();
        let [first, second, emptied] = self.placed;
        // With no variant named, a file that places both sides and empties nothing lists every piece.
        let is_whole = self.is_custom || (!first.is_empty() && !second.is_empty() && emptied.is_empty());
        let kept = if is_whole { BitBoard::EMPTY } else { !(first | second | emptied) };
        let pieces = [base.pieces(Side::First) & kept | first, base.pieces(Side::Second) & kept | second];
        let mover = self.mover.unwrap_or(base.side());
        let position = Position::new(pieces[mover.index()], pieces[(!mover).index()], mover);
        let position = position.ok_or("its setup must give each side from 1 to 12 pieces, on different squares")?;
        Start::try_from(position).map_err(|error| error.to_string())
    }

    /// The result and the ending that `RE` gives.
    fn stated_outcome(&self) -> Option<(GameResult, Ending)> {
        let stated = self.stated.to_lowercase();
        let (winner, how) = stated.split_once('+').unwrap_or((&stated, ""));
        let names = |name: &str| !name.is_empty() && stated.strip_prefix("game won by ") == Some(&name.to_lowercase());
        let result = match winner {
            "b" | "black" | "black wins" => GameResult::FirstWins,
            "w" | "white" | "white wins" => GameResult::SecondWins,
            "0" | "draw" | "the game is a draw" => GameResult::Draw,
            _ if names(&self.record.first) => GameResult::FirstWins,
            _ if names(&self.record.second) => GameResult::SecondWins,
            _ => return None,
        };
        let ending = match how {
            "r" | "resign" => Ending::Resignation,
            "t" | "time" => Ending::Time,
            _ => Ending::Unknown,
        };
        Some((result, ending))
    }

    fn finish(mut self) -> Result<GameRecord, String> {
        self.record.start = self.start()?;
        let resigned = self.resigner.map(|loser| (GameResult::win_for(!loser), Ending::Resignation));
        let stated = self.stated_outcome();
        if resigned.zip(stated).is_some_and(|(resigned, stated)| resigned.0 != stated.0) {
            return Err(format!(
                "its result {} is not a loss for the side that resigns",
                quoted(self.stated.as_bytes())
            ));
        }
        let mut record = self.record;
        if let Some((result, ending)) = resigned.or(stated) {
            record.result = Some(result);
            record.ending = if record.ending == Ending::Unfinished { ending } else { record.ending };
        }
        record.scores.resize(record.moves.len(), None);
        record.best_moves.resize(record.moves.len(), None);
        Ok(record)
    }
}

/// A square, or the rectangle between two.
fn squares(value: &str) -> Result<BitBoard, String> {
    let square = |text: &str| match *text.trim().as_bytes() {
        [file, rank] => Square::new(file.to_ascii_lowercase().wrapping_sub(b'a'), rank.wrapping_sub(b'1')),
        _ => None,
    };
    let (a, b) = value.split_once(':').unwrap_or((value, value));
    let (a, b) = square(a)
        .zip(square(b))
        .ok_or_else(|| format!("{} is not a square of the 8 by 8 board", quoted(value.as_bytes())))?;
    let between = |a: u8, b: u8| a.min(b)..=a.max(b);
    Ok(between(a.rank(), b.rank())
        .flat_map(|rank| between(a.file(), b.file()).filter_map(move |file| Square::new(file, rank)))
        .collect())
}
