//! What went wrong in a game, move by move.

mod report;

use std::ops::Range;
use std::sync::atomic::AtomicBool;

use loa_jobs::{Context, Finish};
use loa_referee::{Entrant, Judge, Opinion, PlayerError, PlayerLimits};
use loa_rules::{Game, GameRecord, Move, Position, Score};
use serde::{Deserialize, Serialize};

pub use self::report::{Analysis, GameAnalysis, HelpfulCapture, MoveAnalysis, Tally};
use crate::source::judge_each;
use crate::{Error, GameSource, scale};

/// The limit of a player that has none.
const USUAL_NODES: u64 = 100_000;

/// How games are analysed.
#[derive(Clone, Debug, PartialEq, clap::Args, Serialize, Deserialize)]
pub struct AnalysisSettings {
    /// Call a move a mistake when it gives up this share of a point; twice as much is a blunder
    #[arg(long, value_name = "POINTS", default_value_t = Self::default().mistake, value_parser = share)]
    pub mistake: f32,
    /// Multiply the player's scores by this, to make them 400 times the log-odds of winning
    #[arg(long, value_name = "FACTOR", default_value_t = Self::default().scale, value_parser = scale::parse)]
    pub scale: f64,
}

impl Default for AnalysisSettings {
    fn default() -> Self {
        Self { mistake: 0.15, scale: 1.0 }
    }
}

fn share(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|&share| share > 0.0 && share <= 1.0).ok_or("write a number above 0 and at most 1")
}

/// Analyses the games of `source` in `indices`, one a thread. If it is stopped, it gives those that are done.
pub fn analyze(
    entrant: &Entrant,
    settings: &AnalysisSettings,
    source: &dyn GameSource,
    indices: Range<u64>,
    context: &Context,
) -> Result<Analysis, Error> {
    let entrant = entrant.with_limits_if_needed(&PlayerLimits { nodes: Some(USUAL_NODES), ..Default::default() });
    let mut games = Vec::new();
    context.progress.begin("analyze", "games", 0, indices.end.saturating_sub(indices.start));
    let work = |judge: &mut Judge, record: &GameRecord, game| {
        let moves =
            Analyst { judge, settings, interrupt: context.stop.flag() }.moves(game, record.opening_plies.into())?;
        Ok(moves.map(|moves| GameAnalysis::new(record, moves)))
    };
    let finish = judge_each(source, indices, &entrant, context, work, |index, game| {
        games.push(GameAnalysis { game: index, ..game });
        Ok(())
    });
    context.progress.end();
    let (player, limits) = (entrant.name().into(), entrant.limits().to_string());
    Ok(Analysis { player, limits, finished: finish? == Finish::Complete, games })
}

/// Each of its steps gives `None` if it is interrupted.
struct Analyst<'a> {
    judge: &'a mut Judge,
    settings: &'a AnalysisSettings,
    interrupt: &'a AtomicBool,
}

impl Analyst<'_> {
    /// Works from the last move back, so that each search finds the transposition table full of what came of the game.
    fn moves(&mut self, mut game: Game, opening_plies: usize) -> Result<Option<Vec<MoveAnalysis>>, PlayerError> {
        let mut moves = Vec::with_capacity(game.moves().len());
        let Some(mut after) = self.value_of_last_move(&game)? else { return Ok(None) };
        while let Some(played) = game.undo() {
            let Some(opinion) = self.opinion(&game)? else { return Ok(None) };
            let is_given = game.moves().len() < opening_plies;
            let Some(analysis) = self.weigh(&mut game, played, after, opinion, is_given)? else { return Ok(None) };
            after = one_ply_earlier(analysis.best_score);
            moves.push(analysis);
        }
        moves.reverse();
        Ok(Some(moves))
    }

    /// Compares the move that was `played`, which is worth `score`, with the judge's choice.
    fn weigh(
        &mut self,
        game: &mut Game,
        played: Move,
        score: Score,
        opinion: Opinion,
        is_given: bool,
    ) -> Result<Option<MoveAnalysis>, PlayerError> {
        let points_lost = |best: Score| best.expected_points() - score.expected_points();
        let mut best_score = if opinion.best == played { score } else { opinion.score };
        // The played move was searched a ply deeper than its rival. Before blaming it, give the rival the same.
        if points_lost(best_score) >= self.settings.mistake && best_score.plies_to_win().is_none() {
            game.play(opinion.best);
            let Some(deeper) = self.value_of_last_move(game)? else { return Ok(None) };
            game.undo();
            best_score = deeper;
        }
        let (best, best_score) = if best_score > score { (opinion.best, best_score) } else { (played, score) };
        let (position, loss) = (game.position(), points_lost(best_score));
        Ok(Some(MoveAnalysis {
            ply: game.moves().len(),
            side: position.side(),
            played,
            is_capture: position.is_capture(played),
            is_given,
            score,
            best,
            best_score,
            loss,
            mistake: !is_given && loss >= self.settings.mistake,
            blunder: !is_given && loss >= 2.0 * self.settings.mistake,
            missed_win: best_score.plies_to_win().filter(|&plies| !is_given && best != played && plies > 0),
            helpful_capture: helpful_capture(position, played)
                .filter(|capture| !is_given && (best != played || capture.groups_after == 1)),
        }))
    }

    /// What the game's last move is worth to the side that played it.
    fn value_of_last_move(&mut self, game: &Game) -> Result<Option<Score>, PlayerError> {
        Ok(match game.outcome() {
            Some(outcome) => {
                Some(Score(Score::win_in(1).0 * i16::from(outcome.result.sign_for(!game.position().side()))))
            }
            None => self.opinion(game)?.map(|opinion| one_ply_earlier(opinion.score)),
        })
    }

    fn opinion(&mut self, game: &Game) -> Result<Option<Opinion>, PlayerError> {
        let opinion = self.judge.score(game, self.interrupt)?;
        Ok(opinion.map(|opinion| Opinion { score: scale::apply(opinion.score, self.settings.scale), ..opinion }))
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
