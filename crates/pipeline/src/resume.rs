//! What a resumed dataset already holds.

use loa_jobs::Context;
use loa_records::{Batch, DatasetWriter, Error, Reading};
use loa_selfplay::Summary;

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
