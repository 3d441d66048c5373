//! New scores and best moves for games that exist already, or for a list of positions.

use std::time::Instant;

use loa_jobs::{Context, Finish, Sink, SinkError, Stop, hash_bytes};
use loa_referee::{Entrant, Judge, PlayerLimits};
use loa_rules::{Game, GameRecord, Rules, Score, Start};
use loa_selfplay::SelfplaySummary;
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
) -> Result<SelfplaySummary, Error> {
    let entrant = with_limits(entrant);
    let mut scale = settings.scale;
    if scale.is_none() && !entrant.scores_on_our_scale() && sink.stored() < source.count() {
        scale = fit_scale(&entrant, source, context)?;
    }
    Labelling { entrant, scale, label: rescore, units: "games" }.run(source, sink, context)
}

/// Stores each of the `positions` that `sink` still lacks as a game of one move, which is the player's best, with the
/// position's score.
pub fn label_positions(
    entrant: &Entrant,
    settings: &RelabelSettings,
    positions: &Positions,
    sink: &mut dyn Sink<GameRecord>,
    context: &Context,
) -> Result<SelfplaySummary, Error> {
    if settings.scale.is_none() && !entrant.scores_on_our_scale() {
        // A player that gives no scores at all should be told so first.
        Judge::new(&with_limits(entrant))?;
        let cause = "a list of positions has no results to fit it to";
        return Err(Error::UnknownScale { player: entrant.name().into(), cause });
    }
    let job =
        Labelling { entrant: with_limits(entrant), scale: settings.scale, label: play_best_move, units: "positions" };
    job.run(positions, sink, context)
}

/// Positions that belong to no game. As a [`GameSource`], each is a game with no moves.
#[derive(Clone, Debug)]
pub struct Positions {
    /// In the order of their labels.
    pub starts: Vec<Start>,
    /// The rules that they are searched under.
    pub rules: Rules,
}

impl Positions {
    /// A hash of the positions and not of their file, so that saving that in another form changes nothing.
    pub fn hash(&self) -> String {
        let mut bytes = self.rules.to_string().into_bytes();
        for position in self.starts.iter().map(|start| start.position()) {
            bytes.extend(position.key().to_le_bytes());
            bytes.push(position.side().index() as u8);
        }
        hash_bytes(&bytes)
    }
}

impl GameSource for Positions {
    fn count(&self) -> u64 {
        self.starts.len() as u64
    }

    fn games_from(&self, index: u64) -> Box<dyn Iterator<Item = Result<GameRecord, SinkError>> + '_> {
        let record = |&start: &Start| Ok(GameRecord::of(&Game::new(start, self.rules)));
        Box::new(self.starts.iter().skip(index as usize).map(record))
    }
}

/// A record with its labels and the nodes that they took, or `None` if the work was stopped.
type Labelled = Result<Option<(GameRecord, u64)>, Error>;

/// A player, and what it does to each record.
struct Labelling {
    entrant: Entrant,
    scale: Option<f64>,
    label: fn(&mut Judge, &GameRecord, f64, &Stop) -> Labelled,
    /// What the records are to the user.
    units: &'static str,
}

impl Labelling {
    fn run(
        &self,
        source: &dyn GameSource,
        sink: &mut dyn Sink<GameRecord>,
        context: &Context,
    ) -> Result<SelfplaySummary, Error> {
        let started = Instant::now();
        let remaining = sink.stored()..source.count();
        let mut summary = SelfplaySummary { scale: self.scale, ..SelfplaySummary::default() };
        context.progress.begin("relabel", self.units, remaining.start, remaining.end);
        let finish = judge_each(
            source,
            remaining,
            &self.entrant,
            context,
            |judge, record, _| (self.label)(judge, record, self.scale.unwrap_or(1.0), &context.stop),
            |index, (record, nodes)| {
                summary.count(&record, nodes);
                sink.push(GameRecord { game: index, ..record }).map_err(Error::Storage)
            },
        );
        context.progress.end();
        finish.and(sink.flush().map_err(Error::Storage))?;
        Ok(summary.close(sink.stored(), source.count(), started.elapsed()))
    }
}

fn with_limits(entrant: &Entrant) -> Entrant {
    entrant.with_limits_if_needed(&PlayerLimits { soft_nodes: Some(USUAL_SOFT_NODES), ..Default::default() })
}

/// Gives a record with no moves the best one, and its score.
fn play_best_move(judge: &mut Judge, record: &GameRecord, scale: f64, stop: &Stop) -> Labelled {
    let mut game = Game::new(record.start, record.rules);
    let Some(opinion) = judge.score(&game, stop.flag())?.filter(|_| !stop.is_due()) else { return Ok(None) };
    game.play(opinion.best);
    let scores = vec![Some(scale::apply(opinion.score, scale))];
    Ok(Some((GameRecord { scores, best_moves: vec![Some(opinion.best)], ..GameRecord::of(&game) }, opinion.nodes)))
}

/// Gives a record new scores and best moves.
fn rescore(judge: &mut Judge, record: &GameRecord, scale: f64, stop: &Stop) -> Labelled {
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
