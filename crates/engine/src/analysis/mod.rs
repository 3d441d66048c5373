//! Finding what went wrong in a game, move by move.

mod findings;
mod line;

use loa_rules::{Game, Move, Position, Score};

pub use self::findings::{HelpfulCapture, MoveAnalysis};
pub use self::line::Line;
use crate::solver::holds_out;

/// A move that gives up this share of a point is a mistake, unless another share is asked for.
pub const USUAL_MISTAKE: f32 = 0.15;
/// The solver's effort on a move grows with the judge's, so that a quick analysis stays quick.
const PROOF_NODES_PER_NODE: u64 = 40;
const LEAST_PROOF_NODES: u64 = 1000;

/// What a player makes of a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Opinion {
    /// The move that it would play.
    pub best: Move,
    /// The score for the mover.
    pub score: Score,
    /// The nodes that it searched.
    pub nodes: u64,
    /// `best`, and what the player expects to follow it.
    pub line: Vec<Move>,
}

impl Opinion {
    /// How many plies of a line with this score are worth keeping: all of a proven one, and the start of any other.
    pub fn line_length(score: Score) -> usize {
        const USUAL_PLIES: usize = 6;
        score.plies_to_win().map_or(USUAL_PLIES, |plies| plies.unsigned_abs().into())
    }

    /// The opinion of the position a ply earlier, if `mv` is the only move there.
    #[must_use]
    pub fn before(self, mv: Move) -> Self {
        let Choice { score, line } = Choice::before(mv, self.score, &self.line);
        Self { best: mv, score, nodes: self.nodes, line }
    }
}

/// A move with its score for the mover, and the line that it starts.
#[derive(Clone)]
struct Choice {
    score: Score,
    line: Vec<Move>,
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
    /// It works from the last move back, so that each search finds what followed in the transposition table. `report`
    /// hears each verdict.
    pub fn analyze(
        &mut self,
        mut game: Game,
        opening_plies: usize,
        report: &mut dyn FnMut(&MoveAnalysis),
    ) -> Result<Vec<MoveAnalysis>, E> {
        let mut moves: Vec<MoveAnalysis> = Vec::with_capacity(game.moves().len());
        while let Some(mv) = game.undo() {
            let played = match moves.last() {
                Some(next) => Choice::before(mv, next.best_score, &next.line),
                None => self.try_move(&mut game, mv)?,
            };
            let is_given = game.moves().len() < opening_plies;
            let best = self.best_choice(&mut game, &played)?;
            let analysis = self.weigh(&game, &played, best, is_given);
            report(&analysis);
            moves.push(analysis);
        }
        moves.reverse();
        Ok(moves)
    }

    /// The better of the move that was `played` and the judge's choice.
    fn best_choice(&mut self, game: &mut Game, played: &Choice) -> Result<Choice, E> {
        let opinion = (self.judge)(game)?;
        let mut best = played.clone();
        if opinion.best != played.line[0] {
            let mut rival = Choice { score: opinion.score, line: opinion.line };
            // The played move was searched a ply deeper than its rival. Before blaming it, give the rival the same.
            if self.is_mistake(played.score, rival.score) && rival.score.plies_to_win().is_none() {
                rival = self.try_move(game, opinion.best)?;
            }
            best = best.or_better(rival);
        }
        // Two lost moves do not prove that the position is lost, so the others are searched too.
        if is_proven_loss(best.score) && !is_lost(opinion.score) {
            best = self.best_among(game, best, |_, mv| mv != played.line[0])?;
        }
        // The judge may have seen one loss and missed another as short, so the solver checks the move that it prefers.
        if let Some(plies) = forced_loss(played.score, best.score) {
            let nodes = opinion.nodes.saturating_mul(PROOF_NODES_PER_NODE).max(LEAST_PROOF_NODES);
            let is_defence = |game: &Game, mv| holds_out(game, mv, plies.unsigned_abs().into(), nodes);
            if !is_defence(game, best.line[0]) {
                best =
                    self.best_among(game, played.clone(), |game, mv| mv != played.line[0] && is_defence(game, mv))?;
            }
        }
        Ok(best)
    }

    /// The best of `best` and the legal moves that are candidates.
    fn best_among(
        &mut self,
        game: &mut Game,
        mut best: Choice,
        is_candidate: impl Fn(&Game, Move) -> bool,
    ) -> Result<Choice, E> {
        for mv in game.legal_moves() {
            if is_candidate(game, mv) {
                best = best.or_better(self.try_move(game, mv)?);
            }
        }
        Ok(best)
    }

    fn is_mistake(&self, score: Score, best_score: Score) -> bool {
        points_lost(score, best_score) >= self.mistake || forced_loss(score, best_score).is_some()
    }

    fn weigh(&self, game: &Game, played: &Choice, best: Choice, is_given: bool) -> MoveAnalysis {
        let position = game.position();
        let mv = played.line[0];
        let has_better = best.line[0] != mv;
        let loss = points_lost(played.score, best.score);
        MoveAnalysis {
            ply: game.moves().len(),
            number: (game.moves().len() + game.start().position().side().index()) / 2 + 1,
            side: position.side(),
            played: mv,
            is_capture: position.is_capture(mv),
            is_given,
            score: played.score,
            best: best.line[0],
            best_score: best.score,
            loss,
            mistake: !is_given && self.is_mistake(played.score, best.score),
            blunder: !is_given && loss >= 2.0 * self.mistake,
            missed_win: best.score.plies_to_win().filter(|&plies| !is_given && has_better && plies > 0),
            forced_loss: forced_loss(played.score, best.score).filter(|_| !is_given),
            helpful_capture: helpful_capture(position, mv)
                .filter(|capture| !is_given && (has_better || capture.groups_after == 1)),
            line: best.line,
        }
    }

    /// Judges the position after `mv`. Unless the judge fails, it leaves `game` as it was.
    fn try_move(&mut self, game: &mut Game, mv: Move) -> Result<Choice, E> {
        let mover = game.position().side();
        game.play(mv);
        let choice = match game.outcome() {
            Some(outcome) => {
                Choice { score: Score(Score::win_in(1).0 * i16::from(outcome.result.sign_for(mover))), line: vec![mv] }
            }
            None => (self.judge)(game).map(|opinion| Choice::before(mv, opinion.score, &opinion.line))?,
        };
        game.undo();
        Ok(choice)
    }
}

impl Choice {
    /// The move that leads to a position with this score and this line.
    fn before(mv: Move, score: Score, line: &[Move]) -> Self {
        let score = one_ply_earlier(score);
        Self { score, line: [mv].iter().chain(line).take(Opinion::line_length(score)).copied().collect() }
    }

    fn or_better(self, rival: Self) -> Self {
        if rival.score > self.score { rival } else { self }
    }
}

fn points_lost(score: Score, best_score: Score) -> f32 {
    best_score.expected_points() - score.expected_points()
}

fn is_proven_loss(score: Score) -> bool {
    score.plies_to_win().is_some_and(|plies| plies < 0)
}

/// Whether the score is a loss, proven or not. Some players give a loss as the lowest estimate, without its distance.
fn is_lost(score: Score) -> bool {
    i32::from(score.0) <= -Score::MAX_ESTIMATE
}

/// The plies in which a move is proved to lose, if the best move is not known to lose too.
fn forced_loss(score: Score, best_score: Score) -> Option<i16> {
    score.plies_to_win().filter(|&plies| plies < 0 && !is_lost(best_score)).map(|plies| -plies)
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
