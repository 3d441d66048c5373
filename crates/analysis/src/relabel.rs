//! New scores and best moves for games that exist already.

use std::time::Instant;

use loa_jobs::{Context, Finish, Sink, Stop};
use loa_referee::{Entrant, Judge, PlayerLimits};
use loa_rules::{Game, GameRecord, Score};
use loa_selfplay::Summary;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::source::judge_each;
use crate::{Error, GameSource, scale};

/// Raise this when a change gives other scores for the same settings.
const VERSION: u32 = 1;
/// The limit of a player that has none.
const USUAL_SOFT_NODES: u64 = 5000;
/// How many games a scale is fitted on, at most.
const SCALE_GAMES: u64 = 500;
/// How many of those must have a result.
const LEAST_SCALE_GAMES: usize = 10;

/// How games are relabelled.
#[derive(Clone, Debug, Default, PartialEq, clap::Args, Serialize, Deserialize)]
pub struct RelabelSettings {
    /// Multiply the player's scores by this [default: fitted to the results for classic and outside engines, and otherwise 1]
    #[arg(long, value_name = "FACTOR", value_parser = scale::parse)]
    pub scale: Option<f64>,
}

/// All that decides the new scores, given a hash of the games.
pub fn relabel_identity(entrant: &Entrant, settings: &RelabelSettings, games_hash: &str) -> Value {
    json!({ "relabel": VERSION, "player": with_limits(entrant).identity(), "scale": settings.scale, "input": games_hash })
}

/// Stores the games of `source` that `sink` still lacks, numbered in order, with the player's score and best
/// move for every position after the opening. Their moves, names and results stay as they are.
pub fn relabel(
    entrant: &Entrant,
    settings: &RelabelSettings,
    source: &dyn GameSource,
    sink: &mut dyn Sink<GameRecord>,
    context: &Context,
) -> Result<Summary, Error> {
    let entrant = with_limits(entrant);
    let started = Instant::now();
    let remaining = sink.stored()..source.count();
    let mut summary = Summary { scale: settings.scale, ..Summary::default() };
    if summary.scale.is_none() && !entrant.scores_on_our_scale() && !remaining.is_empty() {
        summary.scale = fit_scale(&entrant, source, context)?;
    }
    let scale = summary.scale.unwrap_or(1.0);
    context.progress.begin("relabel", "games", remaining.start, remaining.end);
    let finish = judge_each(
        source,
        remaining,
        &entrant,
        context,
        |judge, record, _| rescore(judge, record, scale, &context.stop),
        |index, (record, nodes)| {
            summary.count(&record, nodes);
            sink.push(GameRecord { game: index, ..record }).map_err(Error::Storage)
        },
    );
    context.progress.end();
    finish.and(sink.flush().map_err(Error::Storage))?;
    Ok(summary.close(sink.stored(), source.count(), started.elapsed()))
}

fn with_limits(entrant: &Entrant) -> Entrant {
    entrant.with_limits_if_needed(&PlayerLimits { soft_nodes: Some(USUAL_SOFT_NODES), ..Default::default() })
}

/// The record with new scores and best moves, and the nodes that they took.
fn rescore(
    judge: &mut Judge,
    record: &GameRecord,
    scale: f64,
    stop: &Stop,
) -> Result<Option<(GameRecord, u64)>, Error> {
    let mut game = Game::new(record.start, record.rules);
    let mut scores = vec![None; record.moves.len()];
    let mut best_moves = vec![None; record.moves.len()];
    let mut nodes = 0u64;
    for (ply, &mv) in record.moves.iter().enumerate() {
        if ply >= record.opening_plies.into() {
            let Some(opinion) = judge.score(&game, stop.flag())?.filter(|_| !stop.is_due()) else { return Ok(None) };
            scores[ply] = Some(scale::apply(opinion.score, scale));
            best_moves[ply] = Some(opinion.best);
            nodes = nodes.saturating_add(opinion.nodes);
        }
        game.play(mv);
    }
    Ok(Some((GameRecord { scores, best_moves, ..record.clone() }, nodes)))
}

/// Fits the scale on the first games. It gives `None` only if the context's stop came first.
fn fit_scale(entrant: &Entrant, source: &dyn GameSource, context: &Context) -> Result<Option<f64>, Error> {
    let count = source.count().min(SCALE_GAMES);
    let mut games = Vec::new();
    context.progress.begin("fit the scale", "games", 0, count);
    let work = |judge: &mut Judge, record: &GameRecord, _| rescore(judge, record, 1.0, &context.stop);
    let finish = judge_each(source, 0..count, entrant, context, work, |_, (record, _)| {
        games.extend(scores_and_points(&record));
        Ok(())
    });
    context.progress.end();
    let unknown = |cause| Error::UnknownScale { player: entrant.name().into(), cause };
    match finish? {
        Finish::Stopped => Ok(None),
        _ if games.len() < LEAST_SCALE_GAMES => Err(unknown("too few of the games have a result to fit it to")),
        _ => scale::fit(&games.concat()).map(Some).ok_or_else(|| unknown("no factor fits them to these results")),
    }
}

/// Each score with the points that its mover went on to get, if the game was decided on the board.
fn scores_and_points(record: &GameRecord) -> Option<Vec<(Score, f32)>> {
    let result = record.result.filter(|_| !record.ending.is_fault())?;
    let scored = record.scores.iter().zip(record.positions());
    Some(scored.filter_map(|(score, position)| Some(((*score)?, result.points_for(position.side())))).collect())
}
