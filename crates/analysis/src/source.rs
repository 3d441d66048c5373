//! Games that exist already, and running a judge over them.

use std::ops::{ControlFlow, Range};

use loa_jobs::{Context, Finish, SinkError, run_in_order};
use loa_referee::{Entrant, Judge};
use loa_rules::{Game, GameRecord};

use crate::Error;

/// How many games are held in memory at once.
const BATCH: u64 = 4096;

/// Stored games, read in order from any index.
pub trait GameSource {
    /// How many there are.
    fn count(&self) -> u64;
    /// The games from `index` on.
    fn games_from(&self, index: u64) -> Box<dyn Iterator<Item = Result<GameRecord, SinkError>> + '_>;
}

impl GameSource for Vec<GameRecord> {
    fn count(&self) -> u64 {
        self.len() as u64
    }

    fn games_from(&self, index: u64) -> Box<dyn Iterator<Item = Result<GameRecord, SinkError>> + '_> {
        Box::new(self.iter().skip(index as usize).cloned().map(Ok))
    }
}

/// Gives each game in `indices` to `work`, with its replay and its thread's judge, and delivers the results in order.
pub(crate) fn judge_each<T: Send>(
    source: &dyn GameSource,
    indices: Range<u64>,
    entrant: &Entrant,
    context: &Context,
    work: impl Fn(&mut Judge, &GameRecord, Game) -> Result<Option<T>, Error> + Sync,
    mut deliver: impl FnMut(u64, T) -> Result<(), Error>,
) -> Result<Finish, Error> {
    let work = |judge: &mut Judge, record: &GameRecord, game| {
        let Some(()) = judge.new_game(&game, context.stop.flag())? else { return Ok(None) };
        work(judge, record, game)
    };
    let deliver = |index, result| deliver(index, result).map(ControlFlow::Continue);
    work_on_each(source, indices, context, || Ok(Judge::new(entrant)?), work, deliver)
}

/// As [`judge_each`], with any worker for each thread. `deliver` may break off.
pub(crate) fn work_on_each<W, T: Send>(
    source: &dyn GameSource,
    indices: Range<u64>,
    context: &Context,
    new_worker: impl Fn() -> Result<W, Error> + Sync,
    work: impl Fn(&mut W, &GameRecord, Game) -> Result<Option<T>, Error> + Sync,
    mut deliver: impl FnMut(u64, T) -> Result<ControlFlow<()>, Error>,
) -> Result<Finish, Error> {
    let mut games = source.games_from(indices.start);
    for first in indices.clone().step_by(BATCH as usize) {
        let size = BATCH.min(indices.end - first) as usize;
        let batch: Vec<_> = games.by_ref().take(size).collect::<Result<_, _>>().map_err(Error::Storage)?;
        let finish = run_in_order(
            first..first + batch.len() as u64,
            context,
            &new_worker,
            |worker, index| {
                let record = &batch[(index - first) as usize];
                work(worker, record, record.replay().map_err(|cause| Error::Game { index, cause })?)
            },
            |index, result| {
                context.progress.advance(1);
                deliver(index, result)
            },
        )?;
        if finish != Finish::Complete {
            return Ok(finish);
        }
    }
    Ok(Finish::Complete)
}
