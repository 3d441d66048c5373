//! The findings of an analysis, as data and as text.

use std::fmt::{self, Display};
use std::path::Path;

use loa_engine::analysis::MoveAnalysis;
use loa_notation::MoveNumbers;
use loa_rules::{Ending, GameRecord, Move, Position, Side};
use loa_wording::printable;
use serde::Serialize;

/// Some games, analysed.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Analysis {
    /// The name of the player that judged them.
    pub player: String,
    /// Its limits on each position.
    pub limits: String,
    /// Whether every game that was asked for is here.
    pub finished: bool,
    /// The games, in order.
    pub games: Vec<GameAnalysis>,
}

/// One game, analysed.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct GameAnalysis {
    /// Its index among the games given.
    pub game: u64,
    /// The file that holds it, if it came from one.
    pub file: Option<String>,
    /// Its place among that file's games, from 1.
    pub game_in_file: Option<u64>,
    /// The first player's name and errors.
    pub first: ErrorCounts,
    /// The second player's name and errors.
    pub second: ErrorCounts,
    /// 1, 0 or -1 for the first player, if it is finished.
    pub result: Option<i8>,
    /// Why it ended.
    pub ending: Ending,
    /// Every move, in order.
    pub moves: Vec<MoveAnalysis>,
    #[serde(skip)]
    pub(crate) record: GameRecord,
    #[serde(skip)]
    pub(crate) numbers: MoveNumbers,
}

/// One side's errors in a game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ErrorCounts {
    /// The player's name.
    pub name: String,
    /// Its mistakes, blunders included.
    pub mistakes: usize,
    /// Its blunders.
    pub blunders: usize,
    /// How often it passed over a forced win, or took a slower one.
    pub missed_wins: usize,
    /// How many of its captures helped the other side.
    pub helpful_captures: usize,
}

impl GameAnalysis {
    pub(crate) fn new(record: &GameRecord, moves: Vec<MoveAnalysis>) -> Self {
        let counts = |name: &str, side| {
            let count = |is: fn(&MoveAnalysis) -> bool| moves.iter().filter(|mv| mv.side == side && is(mv)).count();
            ErrorCounts {
                name: name.into(),
                mistakes: count(|mv| mv.mistake),
                blunders: count(|mv| mv.blunder),
                missed_wins: count(|mv| mv.missed_win.is_some()),
                helpful_captures: count(|mv| mv.helpful_capture.is_some()),
            }
        };
        let first = counts(&record.first, Side::First);
        let second = counts(&record.second, Side::Second);
        Self {
            game: 0,
            file: None,
            game_in_file: None,
            first,
            second,
            result: record.result.map(|result| result as i8),
            ending: record.ending,
            moves,
            record: record.clone(),
            numbers: MoveNumbers::usual(record.start.position().side()),
        }
    }

    /// Notes where the game is written, and takes that file's move numbers.
    pub fn locate(&mut self, file: &Path, game_in_file: u64, numbers: Option<MoveNumbers>) {
        self.file = Some(file.display().to_string());
        self.game_in_file = Some(game_in_file);
        self.numbers = numbers.unwrap_or(self.numbers);
        self.moves.iter_mut().for_each(|mv| mv.number = self.numbers.number(mv.ply));
    }

    /// Its file, with its place there unless it is the first.
    pub(crate) fn source(&self) -> Option<String> {
        let place = self.game_in_file.filter(|&place| place > 1).map(|place| format!(", game {place}"));
        Some(printable(self.file.as_ref()?) + &place.unwrap_or_default())
    }

    /// Who won and how, given what to call the two sides.
    pub(crate) fn outcome(&self, [first, second]: [&str; 2]) -> String {
        match self.result {
            Some(0) => format!("drawn ({})", self.ending),
            Some(sign) => format!("{} won ({})", if sign > 0 { first } else { second }, self.ending),
            None => "unfinished".into(),
        }
    }
}

/// The line that should have been played in place of a move, if that was a mistake or missed a win.
pub(crate) fn better_line(mv: &MoveAnalysis) -> &[Move] {
    let is_wanted = mv.mistake || mv.missed_win.is_some() || mv.helpful_capture.is_some();
    if is_wanted && mv.best != mv.played { &mv.line } else { &[] }
}

/// A player's name with its limits, unless the name holds them.
pub(crate) fn with_limits(player: &str, limits: &str) -> String {
    if player.contains(limits) { player.into() } else { format!("{player},{limits}") }
}

impl Display for Analysis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let player = with_limits(&self.player, &self.limits);
        writeln!(f, "Judged by {player}. A score is for the mover; `first` is the first player's expected points.")?;
        self.games.iter().try_for_each(|game| write!(f, "\n{game}"))?;
        if self.finished { Ok(()) } else { writeln!(f, "\nStopped before the last game.") }
    }
}

impl Display for GameAnalysis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let source = self.source().map(|source| format!(", from {source}")).unwrap_or_default();
        writeln!(f, "Game {}: {}{source}", self.game, self.outcome(["first", "second"]))?;
        if self.moves.is_empty() {
            return writeln!(f, "  It has no moves.");
        }
        writeln!(f, "{:8}{:<6}  {:<7}  {:>10}  first", "", "side", "move", "score")?;
        for mv in &self.moves {
            let dots = if self.numbers.begins_number(mv.ply) { "." } else { "..." };
            let percent = 100.0 * mv.first_chance();
            let figures = format!("{:<7}  {:>10}  {percent:>4.0}%", mv.marked_move(), mv.score_text());
            let row = format!("{:>4}{dots:<3} {:<6}  {figures}  {}", mv.number, mv.side, mv.remarks());
            writeln!(f, "{}", row.trim_end())?;
        }
        for (side, counts) in [(Side::First, &self.first), (Side::Second, &self.second)] {
            let ErrorCounts { name, mistakes, blunders, missed_wins, helpful_captures } = counts;
            let name = if name.is_empty() { String::new() } else { format!(" ({})", printable(name)) };
            write!(f, "  {side}{name}: mistakes {mistakes} (blunders {blunders}), missed wins {missed_wins}, ")?;
            writeln!(f, "captures that helped the opponent {helpful_captures}")?;
        }
        Ok(())
    }
}

/// Moves as people write them, from `position` on.
pub(crate) fn notation(mut position: Position, moves: &[Move]) -> impl Iterator<Item = String> {
    moves.iter().map(move |&mv| {
        let is_capture = position.is_capture(mv);
        position = position.play_unchecked(mv);
        mv.notation(is_capture)
    })
}
