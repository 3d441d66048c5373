//! What an analysis says of one move, as data and as text.

use std::fmt::Display;

use loa_rules::{Move, Score, Side};
use serde::{Serialize, Serializer};

/// One move, analysed. Its scores are for its mover.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct MoveAnalysis {
    /// How many moves came before it.
    pub ply: usize,
    /// The number that it is written with: that of its turn, unless its file numbers moves otherwise.
    pub number: usize,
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
    /// The best move, and what is expected to follow it.
    #[serde(rename = "pv", serialize_with = "as_texts")]
    pub line: Vec<Move>,
    /// The expected points that it gave up, from 0 to 1.
    pub loss: f32,
    /// Whether that is enough to call it a mistake, or it is a forced loss.
    pub mistake: bool,
    /// Whether it gave up twice as much as a mistake.
    pub blunder: bool,
    /// The plies in which the best move wins by force, if this one is slower or does not win.
    pub missed_win: Option<i16>,
    /// The plies in which it loses by force, if the game was still open before it.
    pub forced_loss: Option<i16>,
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

pub(super) fn as_text<S: Serializer>(value: &impl Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}

pub(super) fn as_texts<S: Serializer>(moves: &[Move], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(moves.iter().map(Move::to_string))
}

pub(super) fn as_number<S: Serializer>(score: &Score, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_i16(score.0)
}

/// A player that counts no distance to its wins gives them the largest estimate.
fn shown(score: Score) -> String {
    let is_decided = i32::from(score.0).abs() == Score::MAX_ESTIMATE;
    if is_decided { ["loss", "win"][usize::from(score.0 > 0)].into() } else { score.to_string() }
}

impl MoveAnalysis {
    /// `?` for a mistake, `??` for a blunder, and otherwise nothing.
    pub fn mark(&self) -> &'static str {
        ["", "?", "??"][usize::from(self.mistake) + usize::from(self.blunder)]
    }

    /// The move as people write it, with its mark.
    pub fn marked_move(&self) -> String {
        self.played.notation(self.is_capture) + self.mark()
    }

    /// Its score, as in `+156` or `loss in 2`.
    pub fn score_text(&self) -> String {
        shown(self.score)
    }

    /// The points that the first player can expect after it, from 0 to 1.
    pub fn first_chance(&self) -> f32 {
        if self.side == Side::First { self.score } else { -self.score }.expected_points()
    }

    /// What there is to say of it, which is often nothing.
    pub fn remarks(&self) -> String {
        let best = self.best;
        let name = if self.blunder { "blunder" } else { "mistake" };
        let effect = if self.forced_loss.is_some() { "it loses by force, and " } else { "" };
        let verdict = match self.missed_win {
            _ if self.is_given => Some("opening".into()),
            Some(plies) => Some(format!("missed a win in {plies} with {best}")),
            None if self.mistake => Some(format!("{name}: {effect}{best} was better ({})", shown(self.best_score))),
            None => None,
        };
        let capture = self.helpful_capture.map(|HelpfulCapture { groups_before, groups_after }| match groups_after {
            1 => "the capture connected the opponent".into(),
            _ => format!("the capture helped the opponent: {groups_before} groups became {groups_after}"),
        });
        verdict.into_iter().chain(capture).collect::<Vec<_>>().join("; ")
    }
}
