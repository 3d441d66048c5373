//! Playing into a dataset's folder, going on from the games that are there.

use std::path::Path;

use loa_arena::Arena;
use loa_jobs::{Context, Sink};
use loa_records::{Batch, DatasetWriter, Format, Reading};
use loa_referee::Entrant;
use loa_rules::GameRecord;
use loa_selfplay::{SelfplaySettings, Summary};

use crate::Error;

/// Plays the self-play games that `folder` lacks. The summary's positions are those of all its games.
pub fn play_itself(
    player: &Entrant,
    settings: &SelfplaySettings,
    folder: &Path,
    format: Format,
    context: &Context,
) -> Result<Summary, Error> {
    let mut games =
        DatasetWriter::open_share(folder, loa_selfplay::identity(player, settings), format, settings.share())?;
    if games.stored() > settings.share().size() {
        return Err(Error::Shrunk { path: folder.into(), games: games.stored() });
    }
    let earlier = searched_positions(&games, context)?;
    let summary = loa_selfplay::generate(player, settings, &mut games, context)?;
    Ok(Summary { positions: earlier + summary.positions, ..summary })
}

/// Plays the games of a match that `folder` lacks.
pub fn play_match(
    mut arena: Arena,
    folder: &Path,
    format: Format,
    context: &Context,
) -> Result<loa_arena::Summary, Error> {
    let mut games = DatasetWriter::open_share(folder, arena.identity(), format, arena.share())?;
    recall(&games, arena.share().size(), context, |earlier| arena.recall(earlier))?;
    Ok(arena.play(&mut games, context)?)
}

/// Hands over, a chunk at a time, the games that an earlier run saved of the `wanted` ones.
pub fn recall(
    games: &DatasetWriter,
    wanted: u64,
    context: &Context,
    mut take: impl FnMut(&[GameRecord]) -> Result<(), loa_arena::Error>,
) -> Result<(), Error> {
    if (1..wanted).contains(&games.stored()) {
        context.progress.note(&format!("Going on from {} saved games.", games.stored()));
    }
    games.dataset()?.chunks().iter().try_for_each(|chunk| Ok(take(&chunk.read()?)?))
}

/// Counts the positions that earlier runs searched. It takes a moment, and goes on even if the time is up.
pub fn searched_positions(games: &DatasetWriter, context: &Context) -> Result<u64, Error> {
    let (reading, mut total) = (Reading { scores: false, ..Reading::default() }, 0);
    let count = |batch: Batch| batch.games.iter().map(Summary::searched_positions).sum::<u64>();
    games.dataset()?.scan(reading, &Context::silent(context.threads), count, |positions| {
        total += positions;
        Ok::<_, Error>(())
    })?;
    Ok(total)
}
