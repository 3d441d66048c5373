//! The findings of an analysis, as data and as text.

use std::fmt::{self, Display};

use loa_engine::analysis::MoveAnalysis;
use loa_rules::{Ending, GameRecord, Side};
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
        Self { game: 0, first, second, result: record.result.map(|result| result as i8), ending: record.ending, moves }
    }
}

impl Display for Analysis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let player = if self.player.contains(&self.limits) {
            self.player.clone()
        } else {
            format!("{},{}", self.player, self.limits)
        };
        writeln!(f, "Judged by {player}. A score is for the mover; `first` is the first player's expected points.")?;
        self.games.iter().try_for_each(|game| write!(f, "\n{game}"))?;
        if self.finished { Ok(()) } else { writeln!(f, "\nStopped before the last game.") }
    }
}

impl Display for GameAnalysis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let result = match self.result {
            Some(sign) => format!("{} ({})", ["second won", "drawn", "first won"][(sign + 1) as usize], self.ending),
            None => "unfinished".into(),
        };
        writeln!(f, "Game {}: {result}\n  {:>4}  {:<6}  {:<7}  {:>10}  first", self.game, "", "side", "move", "score")?;
        self.moves.iter().try_for_each(|mv| writeln!(f, "  {}", mv.to_string().trim_end()))?;
        for (side, counts) in [(Side::First, &self.first), (Side::Second, &self.second)] {
            let ErrorCounts { name, mistakes, blunders, missed_wins, helpful_captures } = counts;
            let name = if name.is_empty() { String::new() } else { format!(" ({})", printable(name)) };
            write!(f, "  {side}{name}: mistakes {mistakes} (blunders {blunders}), missed wins {missed_wins}, ")?;
            writeln!(f, "captures that helped the opponent {helpful_captures}")?;
        }
        Ok(())
    }
}
