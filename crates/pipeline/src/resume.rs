//! Playing into a dataset's folder, going on from the games that are there.

use std::path::Path;

use loa_arena::Arena;
use loa_jobs::{Context, Shard, Sink};
use loa_records::{
    DatasetWriter, Distinct, Format, GameBatch, Reading, amend_settings, fingerprint, games_in_shard, stored_settings,
};
use loa_referee::Entrant;
use loa_rules::GameRecord;
use loa_selfplay::{SelfplaySettings, SelfplaySummary};
use loa_wording::{excerpt, grouped, listed};

use crate::Error;

/// Plays the self-play games that `folder` lacks. The summary's positions and duplicates are those of all its games.
pub fn play_itself(
    player: &Entrant,
    settings: &SelfplaySettings,
    folder: &Path,
    format: Format,
    context: &Context,
) -> Result<SelfplaySummary, Error> {
    let identity = loa_selfplay::identity(player, settings);
    let mut games = DatasetWriter::open_over(folder, identity, format, Some(settings.share()), &context.overwrite)?;
    if games.stored() > settings.share().size() {
        return Err(Error::Shrunk { path: folder.into(), games: games.stored() });
    }
    let summary = loa_selfplay::generate(player, settings, &mut games, context)?;
    let Census { positions, duplicate_games } = Census::of(&games, context)?;
    if 2 * duplicate_games >= summary.games.max(1) {
        context.progress.note(&format!(
            "warning: {} of the {} games are copies of an earlier one; raise --opening-plies for more variety",
            grouped(duplicate_games),
            grouped(summary.games)
        ));
    }
    Ok(SelfplaySummary { positions, duplicate_games: Some(duplicate_games), ..summary })
}

/// Plays the games of a match that `folder` lacks, among which are all those of a player who is new to a tournament.
pub fn play_match(
    mut arena: Arena,
    folder: &Path,
    format: Format,
    context: &Context,
) -> Result<loa_arena::MatchSummary, Error> {
    admit_newcomers(&mut arena, folder, format, context)?;
    let mut games =
        DatasetWriter::open_over(folder, arena.identity(), format, Some(arena.share()), &context.overwrite)?;
    recall(&games, arena.share().size(), context, |earlier| arena.recall(earlier))?;
    Ok(arena.play(&mut games, context)?)
}

/// Adds the new players of `arena` to the tournament in `folder`, if nothing else has changed.
fn admit_newcomers(arena: &mut Arena, folder: &Path, format: Format, context: &Context) -> Result<(), Error> {
    if games_in_shard(folder, Shard::WHOLE)? == 0 {
        return Ok(());
    }
    let Some(saved) = stored_settings(folder)? else { return Ok(()) };
    let newcomers = match arena.join(&saved) {
        Ok(newcomers) => newcomers,
        // The games are another job's, which opening the dataset will remove.
        Err(_) if context.overwrite.is_forced() => return Ok(()),
        Err(changed) => return Err(loa_records::Error::Changed { path: folder.into(), changed }.into()),
    };
    if !newcomers.is_empty() {
        amend_settings(folder, format, &saved, arena.identity())?;
        let names = newcomers.iter().map(|name| format!("`{}`", excerpt(name)));
        context.progress.note(&format!("New to the tournament: {}.", listed(names, newcomers.len())));
    }
    Ok(())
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

/// Counts the positions that earlier runs searched.
pub fn searched_positions(games: &DatasetWriter, context: &Context) -> Result<u64, Error> {
    Ok(Census::of(games, context)?.positions)
}

/// Counts over all the games of a dataset.
struct Census {
    /// The positions that were searched.
    positions: u64,
    duplicate_games: u64,
}

impl Census {
    /// It takes a moment, and goes on even if the time is up.
    fn of(games: &DatasetWriter, context: &Context) -> Result<Census, Error> {
        let dataset = games.dataset()?;
        let reading = Reading { scores: false, ..Reading::default() };
        let mut positions = 0;
        let mut distinct = Distinct::default();
        let count = |batch: GameBatch| {
            let fingerprints: Vec<_> = batch.games.iter().map(fingerprint).collect();
            (batch.games.iter().map(SelfplaySummary::searched_positions).sum::<u64>(), fingerprints)
        };
        dataset.scan(reading, &Context::silent(context.threads), count, |(searched, fingerprints)| {
            positions += searched;
            distinct.extend(&fingerprints);
            Ok::<_, Error>(())
        })?;
        let (distinct_games, _) = distinct.count();
        Ok(Census { positions, duplicate_games: dataset.games().saturating_sub(distinct_games) })
    }
}
