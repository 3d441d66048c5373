//! Analysing many games.

use std::ops::Range;

use loa_engine::analysis::{Analyst, Opinion, USUAL_MISTAKE};
use loa_jobs::{Context, Finish};
use loa_referee::{Entrant, Judge, PlayerLimits};
use loa_rules::{Game, GameRecord};
use serde::{Deserialize, Serialize};

use crate::source::judge_each;
use crate::{Analysis, Error, GameAnalysis, GameSource, scale};

/// The limit of a player that has none.
const USUAL_NODES: u64 = 100_000;

/// How games are analysed.
#[derive(Clone, Debug, PartialEq, clap::Args, Serialize, Deserialize)]
pub struct AnalysisSettings {
    /// Call a move a mistake when it gives up this share of a point, and a blunder when it gives up twice as much
    #[arg(long, value_name = "POINTS", default_value_t = Self::default().mistake, value_parser = share)]
    pub mistake: f32,
    /// Multiply the player's scores by this, to make them 400 times the log-odds of winning
    #[arg(long, value_name = "FACTOR", default_value_t = Self::default().scale, value_parser = scale::parse)]
    pub scale: f64,
}

impl Default for AnalysisSettings {
    fn default() -> Self {
        Self { mistake: USUAL_MISTAKE, scale: 1.0 }
    }
}

fn share(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|&share| share > 0.0 && share <= 1.0).ok_or("write a number above 0 and at most 1")
}

/// Analyses the games of `source` in `indices`, one on each thread. If it is stopped, it gives those that are done.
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
        // The error is `None` for an interruption.
        let mut judge = |game: &Game| {
            let opinion = judge.score(game, context.stop.flag()).map_err(Some)?.ok_or(None)?;
            Ok(Opinion { score: scale::apply(opinion.score, settings.scale), ..opinion })
        };
        let mut analyst = Analyst { judge: &mut judge, mistake: settings.mistake };
        match analyst.analyze(game, record.opening_plies.into(), &mut |_| {}) {
            Ok(moves) => Ok(Some(GameAnalysis::new(record, moves))),
            Err(None) => Ok(None),
            Err(Some(error)) => Err(Error::Player(error)),
        }
    };
    let finish = judge_each(source, indices, &entrant, context, work, |index, game| {
        games.push(GameAnalysis { game: index, ..game });
        Ok(())
    });
    context.progress.end();
    let finished = finish? == Finish::Complete;
    Ok(Analysis { player: entrant.name().into(), limits: entrant.limits().to_string(), finished, games })
}
