//! What an analysis says of one move, as data and as text.

use std::fmt::{self, Display};

use loa_rules::{Move, Score, Side};
use serde::{Serialize, Serializer};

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
    /// The other side's groups after the capture.
    pub groups_after: usize,
}

fn as_text<S: Serializer>(value: &impl Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}

fn as_number<S: Serializer>(score: &Score, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_i16(score.0)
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
        let best = self.best;
        let best_score = shown(self.best_score);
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
