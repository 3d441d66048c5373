//! SGF for Lines of Action, `GM[9]`. Only the main line of a game is read.

mod boardspace;
mod setup;
mod trees;
mod write;

use loa_rules::{Ending, Game, GameRecord, GameResult, Side};

use self::boardspace::{MoveProperty, Seats};
use self::setup::Setup;
use self::trees::{Property, Trees};
pub(crate) use self::write::write;
use crate::fields::{parsed, unescaped, variant, whole_number};
use crate::labels::{self, fill_labels, plain_number, set_label};
use crate::text::quoted;
use crate::words::{WrittenMove, written_move};
use crate::{Detail, Options, Parsed, settle};

pub(crate) fn starts(text: &[u8]) -> Vec<usize> {
    let mut trees = Trees::new(text);
    let mut properties = Vec::new();
    std::iter::from_fn(|| Some(trees.next_tree(&mut properties)?.0)).collect()
}

pub(crate) fn games(text: &[u8], first: u64, options: &Options) -> impl Iterator<Item = Parsed> {
    let mut trees = Trees::new(text);
    let mut properties = Vec::new();
    let mut board = Game::default();
    (first..).map_while(move |number| {
        let (offset, is_closed) = trees.next_tree(&mut properties)?;
        let game = if is_closed {
            game(&properties, number, options, &mut board)
        } else {
            Err("the file ends before the game's closing bracket: it looks truncated".into())
        };
        Some(Parsed { offset, game, numbers: None })
    })
}

/// A game being read.
struct Draft {
    record: GameRecord,
    setup: Setup,
    seats: Seats,
    /// Whether a piece is selected, in which case Boardspace's `Undo` only lets it go.
    has_selection: bool,
    /// The result and the ending of a resignation or a win on time.
    claim: Option<(GameResult, Ending)>,
    /// `RE`, which may name a player whose name comes later.
    stated: String,
}

fn game(properties: &[Property], number: u64, options: &Options, board: &mut Game) -> Result<GameRecord, String> {
    let mut draft = Draft {
        record: options.blank(number),
        setup: Setup::default(),
        seats: Seats::default(),
        has_selection: false,
        claim: None,
        stated: String::new(),
    };
    let wants_labels = options.detail == Detail::Everything;
    let mut name = Vec::new();
    for &(spelled, value) in properties {
        // Old files spell names out, as in `PlayerBlack`, where only the capitals count.
        name.clear();
        name.extend(spelled.iter().filter(|byte| !byte.is_ascii_lowercase()));
        if !spelled.iter().any(u8::is_ascii_uppercase) {
            name = spelled.to_ascii_uppercase();
        }
        match &name[..] {
            b"B" => draft.read_entry(Side::First, 0, value)?,
            b"W" => draft.read_entry(Side::Second, 1, value)?,
            b"P0" => draft.read_entry(draft.seats.side(0), 0, value)?,
            b"P1" => draft.read_entry(draft.seats.side(1), 1, value)?,
            b"XS" if wants_labels => draft.read_score(value)?,
            b"XB" if wants_labels => draft.read_best_move(value)?,
            b"XS" | b"XB" | b"C" | b"GC" => {}
            name => draft.read_property(name, &unescaped(value))?,
        }
    }
    let mut record = draft.finish()?;
    settle(&mut record, board)?;
    Ok(record)
}

impl Draft {
    /// Reads what a player does. Names go by the player's `seat`, and everything else by its `side`.
    fn read_entry(&mut self, side: Side, seat: usize, value: &[u8]) -> Result<(), String> {
        match MoveProperty::of(value) {
            MoveProperty::Move(word) => self.play(side, word)?,
            MoveProperty::Resignation => self.claim = Some((GameResult::win_for(!side), Ending::Resignation)),
            MoveProperty::WinOnTime => self.claim = Some((GameResult::win_for(side), Ending::Time)),
            MoveProperty::Selection { is_empty } => self.has_selection = !is_empty,
            MoveProperty::Undo if self.has_selection => self.has_selection = false,
            MoveProperty::Undo if self.claim.is_some() => self.claim = None,
            MoveProperty::Undo => {
                let record = &mut self.record;
                record.moves.pop().ok_or("it takes back a move before any is played")?;
                record.scores.truncate(record.moves.len());
                record.best_moves.truncate(record.moves.len());
            }
            MoveProperty::Name(name) => self.seats.names[seat] = Some(unescaped(name).trim().trim_matches('"').into()),
            MoveProperty::Bookkeeping => {}
        }
        Ok(())
    }

    fn play(&mut self, side: Side, word: &[u8]) -> Result<(), String> {
        let moves = &mut self.record.moves;
        if self.claim.is_some() {
            return Err(format!("{} follows a resignation or a win on time", quoted(word)));
        }
        let WrittenMove::Whole(mv) = written_move(word, moves.len() + 1)? else {
            return Err(format!("move {}: {} lacks its first square, which SGF needs", moves.len() + 1, quoted(word)));
        };
        if moves.is_empty() {
            self.setup.note_first_mover(side);
        }
        moves.push(mv);
        self.has_selection = false;
        Ok(())
    }

    fn read_score(&mut self, value: &[u8]) -> Result<(), String> {
        let number = plain_number(value).ok_or_else(|| format!("the score {} is not a number", quoted(value)))?;
        let ply = self.record.moves.len().checked_sub(1).ok_or("a score stands before the first move")?;
        set_label(&mut self.record.scores, ply, Some(labels::score(number)?));
        Ok(())
    }

    fn read_best_move(&mut self, value: &[u8]) -> Result<(), String> {
        let ply = self.record.moves.len().checked_sub(1).ok_or("a best move stands before the first move")?;
        set_label(&mut self.record.best_moves, ply, labels::best_move(value.trim_ascii())?);
        Ok(())
    }

    fn read_property(&mut self, name: &[u8], value: &str) -> Result<(), String> {
        let record = &mut self.record;
        let shown = || quoted(value.as_bytes());
        match name {
            b"GM" if value.trim() != "9" && variant(value).is_err() => {
                return Err(format!("GM {} is a different game: Lines of Action is GM[9]", shown()));
            }
            b"SZ" if !["8", "8:8"].contains(&value.trim()) => {
                return Err(format!("the board size {} is a different game: loa plays on 8 by 8", shown()));
            }
            b"AB" | b"AW" | b"AE" if !record.moves.is_empty() => {
                return Err("pieces are placed after the first move".into());
            }
            b"SU" | b"AB" | b"AW" | b"AE" => self.setup.read(name, value)?,
            b"PL" if record.moves.is_empty() => self.setup.read(name, value)?,
            b"CM" => self.seats.read_colour_map(value)?,
            // Boardspace repeats these two with the player's clock and rank.
            b"PB" if record.first.is_empty() => record.first = value.into(),
            b"PW" if record.second.is_empty() => record.second = value.into(),
            b"XIB" => record.first_identity = value.into(),
            b"XIW" => record.second_identity = value.into(),
            b"RU" => record.rules = value.parse().unwrap_or(record.rules),
            b"RE" => self.stated = value.trim().into(),
            b"XE" => {
                record.ending = parsed(value)?;
                self.setup.is_ours = true;
            }
            b"XG" => record.game = whole_number(name, value)?,
            b"XP" => record.pair = Some(whole_number(name, value)?),
            b"XO" => record.opening_plies = whole_number(name, value)?,
            _ => {}
        }
        Ok(())
    }

    fn finish(self) -> Result<GameRecord, String> {
        let mut record = self.record;
        record.start = self.setup.start(record.start, record.moves.first().copied())?;
        self.seats.name_players(&mut record);
        let stated = stated_outcome(&self.stated, &record);
        if self.claim.zip(stated).is_some_and(|((claimed, _), (stated, _))| claimed != stated) {
            let result = quoted(self.stated.as_bytes());
            return Err(format!("its result {result} is not a loss for the side that resigns or runs out of time"));
        }
        if let Some((result, ending)) = self.claim.or(stated) {
            record.result = Some(result);
            if record.ending == Ending::Unfinished {
                record.ending = ending;
            }
        }
        fill_labels(&mut record);
        Ok(record)
    }
}

/// The result and the ending that `RE` gives.
fn stated_outcome(stated: &str, record: &GameRecord) -> Option<(GameResult, Ending)> {
    let stated = stated.to_lowercase();
    if let Some(winner) = stated.strip_prefix("game won by ") {
        // Two guests may share a name, which then says nothing.
        return match [&record.first, &record.second].map(|name| name.to_lowercase() == winner) {
            [true, false] => Some((GameResult::FirstWins, Ending::Unknown)),
            [false, true] => Some((GameResult::SecondWins, Ending::Unknown)),
            _ => None,
        };
    }
    let (winner, how) = stated.split_once('+').unwrap_or((&stated, ""));
    let result = match winner {
        "b" | "black" | "black wins" => GameResult::FirstWins,
        "w" | "white" | "white wins" => GameResult::SecondWins,
        "0" | "draw" | "the game is a draw" => GameResult::Draw,
        _ => return None,
    };
    let ending = match how {
        "r" | "resign" => Ending::Resignation,
        "t" | "time" => Ending::Time,
        _ => Ending::Unknown,
    };
    Some((result, ending))
}
