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
    let mut games = source.games_from(indices.start);
    for first in indices.clone().step_by(BATCH as usize) {
        let size = BATCH.min(indices.end - first) as usize;
        let batch: Vec<_> = games.by_ref().take(size).collect::<Result<_, _>>().map_err(Error::Storage)?;
        let finish = run_in_order(
            first..first + batch.len() as u64,
            context,
            || Ok(Judge::new(entrant)?),
            |judge, index| {
                let record = &batch[(index - first) as usize];
                let game = record.replay().map_err(|cause| Error::Game { index, cause })?;
                let Some(()) = judge.new_game(&game, context.stop.flag())? else { return Ok(None) };
                work(judge, record, game)
            },
            |index, result| {
                context.progress.advance(1);
                deliver(index, result).map(ControlFlow::Continue)
            },
        )?;
        if finish == Finish::Stopped {
            return Ok(finish);
        }
    }
    Ok(Finish::Complete)
}
