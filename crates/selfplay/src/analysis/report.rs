//! The findings of an analysis, as data and as text.

use std::fmt::{self, Display};

use loa_rules::{Ending, GameRecord, Move, Score, Side};
use loa_wording::printable;
use serde::{Serialize, Serializer};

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
    pub first: Tally,
    /// The second player's.
    pub second: Tally,
    /// 1, 0 or -1 for the first player, if it is finished.
    pub result: Option<i8>,
    /// Why it ended.
    pub ending: Ending,
    /// Every move, in order.
    pub moves: Vec<MoveAnalysis>,
}

/// One side's errors in a game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Tally {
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

/// One move, analysed. Its scores are for its mover.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct MoveAnalysis {
    /// How many moves came before it.
    pub ply: usize,
    /// Who played it.
    #[serde(serialize_with = "as_text")]
    pub side: Side,
    /// The move.
    #[serde(rename = "move", serialize_with = "as_text")]
    pub played: Move,
    /// Whether it took a piece.
    #[serde(rename = "capture")]
    pub is_capture: bool,
    /// Whether it is part of a given opening, which nobody is blamed for.
    #[serde(rename = "opening")]
    pub is_given: bool,
    /// What it is worth.
    #[serde(serialize_with = "as_number")]
    pub score: Score,
    /// The best move found, which may be this one.
    #[serde(serialize_with = "as_text")]
    pub best: Move,
    /// What that is worth.
    #[serde(serialize_with = "as_number")]
    pub best_score: Score,
    /// The expected points that it gave up, from 0 to 1.
    pub loss: f32,
    /// Whether that is enough to call it a mistake.
    pub mistake: bool,
    /// Whether it is twice that.
    pub blunder: bool,
    /// The plies in which the best move wins by force, if this one is slower or does not win.
    pub missed_win: Option<i16>,
    /// How it helped the other side, if it did.
    pub helpful_capture: Option<HelpfulCapture>,
}

/// A capture that connected the other side, or that left it in fewer groups and was not the best move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct HelpfulCapture {
    /// The other side's groups before the capture.
    pub groups_before: usize,
    /// And after it.
    pub groups_after: usize,
}

fn as_text<S: Serializer>(value: &impl Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}

fn as_number<S: Serializer>(score: &Score, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_i16(score.0)
}

impl GameAnalysis {
    pub(super) fn new(record: &GameRecord, moves: Vec<MoveAnalysis>) -> Self {
        let tally = |name: &str, side| {
            let count = |is: fn(&MoveAnalysis) -> bool| moves.iter().filter(|mv| mv.side == side && is(mv)).count();
            Tally {
                name: name.into(),
                mistakes: count(|mv| mv.mistake),
                blunders: count(|mv| mv.blunder),
                missed_wins: count(|mv| mv.missed_win.is_some()),
                helpful_captures: count(|mv| mv.helpful_capture.is_some()),
            }
        };
        let (first, second) = (tally(&record.first, Side::First), tally(&record.second, Side::Second));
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
        for (side, tally) in [(Side::First, &self.first), (Side::Second, &self.second)] {
            let Tally { name, mistakes, blunders, missed_wins, helpful_captures } = tally;
            let name = if name.is_empty() { String::new() } else { format!(" ({})", printable(name)) };
            write!(f, "  {side}{name}: mistakes {mistakes} (blunders {blunders}), missed wins {missed_wins}, ")?;
            writeln!(f, "captures that helped the opponent {helpful_captures}")?;
        }
        Ok(())
    }
}

impl Display for MoveAnalysis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark = ["", "?", "??"][usize::from(self.mistake) + usize::from(self.blunder)];
        let played = self.played.notation(self.is_capture) + mark;
        let for_first = if self.side == Side::First { self.score } else { -self.score };
        let percent = 100.0 * for_first.expected_points();
        write!(f, "{:>4}  {:<6}  {played:<7}  {:>10}  {percent:>4.0}%  ", self.ply + 1, self.side, shown(self.score))?;
        f.write_str(&self.remarks().join("; "))
    }
}

/// A player that counts no distance to its wins gives them the largest estimate.
fn shown(score: Score) -> String {
    let is_decided = i32::from(score.0).abs() == Score::MAX_ESTIMATE;
    if is_decided { ["loss", "win"][usize::from(score.0 > 0)].into() } else { score.to_string() }
}

impl MoveAnalysis {
    fn remarks(&self) -> Vec<String> {
        let (best, best_score) = (self.best, shown(self.best_score));
        let verdict = match self.missed_win {
            _ if self.is_given => Some("opening".into()),
            Some(plies) => Some(format!("missed a win in {plies} with {best}")),
            None if self.blunder => Some(format!("blunder: {best} was better ({best_score})")),
            None if self.mistake => Some(format!("mistake: {best} was better ({best_score})")),
            None => None,
        };
        let capture = self.helpful_capture.map(|HelpfulCapture { groups_before, groups_after }| match groups_after {
            1 => "the capture connected the opponent".into(),
            _ => format!("the capture helped the opponent: {groups_before} groups became {groups_after}"),
        });
        verdict.into_iter().chain(capture).collect()
    }
}
