//! Finding what went wrong in a game, move by move.

mod findings;

use loa_rules::{Game, Move, Position, Score};

pub use self::findings::{HelpfulCapture, MoveAnalysis};

/// A move that gives up this share of a point is a mistake, unless another share is asked for.
pub const USUAL_MISTAKE: f32 = 0.15;

/// What a player makes of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Opinion {
    /// The move that it would play.
    pub best: Move,
    /// The score for the mover.
    pub score: Score,
    /// The nodes that it searched.
    pub nodes: u64,
}

/// Analyses games by the opinions of any player.
pub struct Analyst<'a, E> {
    /// Searches the last position of an unfinished game. An error from it ends the analysis.
    pub judge: &'a mut dyn FnMut(&Game) -> Result<Opinion, E>,
    /// The share of a point that a mistake gives up. A blunder gives up twice as much.
    pub mistake: f32,
}

impl<E> Analyst<'_, E> {
    /// Analyses every move. Nobody is blamed for the first `opening_plies`.
    ///
    /// It works from the last move back, so that each search finds what followed in the transposition table.
    pub fn analyze(&mut self, mut game: Game, opening_plies: usize) -> Result<Vec<MoveAnalysis>, E> {
        let mut moves = Vec::with_capacity(game.moves().len());
        let mut score = self.value_of_last_move(&game)?;
        while let Some(played) = game.undo() {
            let is_given = game.moves().len() < opening_plies;
            let analysis = self.weigh(&mut game, played, score, is_given)?;
            score = one_ply_earlier(analysis.best_score);
            moves.push(analysis);
        }
        moves.reverse();
        Ok(moves)
    }

    /// Compares the move that was `played`, which is worth `score`, with the judge's choice.
    fn weigh(&mut self, game: &mut Game, played: Move, score: Score, is_given: bool) -> Result<MoveAnalysis, E> {
        let opinion = (self.judge)(game)?;
        let points_lost = |best: Score| best.expected_points() - score.expected_points();
        let mut best_score = if opinion.best == played { score } else { opinion.score };
        // The played move was searched a ply deeper than its rival. Before blaming it, give the rival the same.
        if points_lost(best_score) >= self.mistake && best_score.plies_to_win().is_none() {
            game.play(opinion.best);
            best_score = self.value_of_last_move(game)?;
            game.undo();
        }
        let best = if best_score > score { opinion.best } else { played };
        let best_score = best_score.max(score);
        let loss = points_lost(best_score);
        let position = game.position();
        Ok(MoveAnalysis {
            ply: game.moves().len(),
            side: position.side(),
            played,
            is_capture: position.is_capture(played),
            is_given,
            score,
            best,
            best_score,
            loss,
            mistake: !is_given && loss >= self.mistake,
            blunder: !is_given && loss >= 2.0 * self.mistake,
            missed_win: best_score.plies_to_win().filter(|&plies| !is_given && best != played && plies > 0),
            helpful_capture: helpful_capture(position, played)
                .filter(|capture| !is_given && (best != played || capture.groups_after == 1)),
        })
    }

    /// What the game's last move is worth to the side that played it.
    fn value_of_last_move(&mut self, game: &Game) -> Result<Score, E> {
        Ok(match game.outcome() {
            Some(outcome) => Score(Score::win_in(1).0 * i16::from(outcome.result.sign_for(!game.position().side()))),
            None => one_ply_earlier((self.judge)(game)?.score),
        })
    }
}

/// A position's score as the side that moved into it sees it.
fn one_ply_earlier(score: Score) -> Score {
    let further = if score.plies_to_win().is_some() { score.0.signum() } else { 0 };
    Score(further - score.0)
}

/// A capture helps the other side when it takes a piece that stood alone, which then no longer has to join the rest.
/// That may be a price worth paying, so it is held against a move only if there was a better one.
fn helpful_capture(position: &Position, played: Move) -> Option<HelpfulCapture> {
    let [groups_before, groups_after] =
        [position.them(), position.play_unchecked(played).us()].map(|pieces| pieces.groups().count());
    (groups_after < groups_before).then_some(HelpfulCapture { groups_before, groups_after })
}
