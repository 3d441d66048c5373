//! A dataset as the source of an analysis.

use std::path::PathBuf;

use loa_analysis::GameSource;
use loa_jobs::{Context, SinkError};
use loa_records::Dataset;
use loa_rules::GameRecord;

/// The games on the disk, read a chunk at a time.
pub struct StoredGames {
    pub dataset: Dataset,
}

impl StoredGames {
    pub fn open(paths: &[PathBuf], context: &Context) -> loa_records::Result<Self> {
        let dataset = Dataset::open(paths)?;
        dataset.tell_notes(context);
        Ok(Self { dataset })
    }
}

impl GameSource for StoredGames {
    fn count(&self) -> u64 {
        self.dataset.games()
    }

    fn games_from(&self, index: u64) -> Box<dyn Iterator<Item = Result<GameRecord, SinkError>> + '_> {
        let chunks = self.dataset.chunks();
        // Pairs are numbered within one match, so those of several would be confused in one dataset.
        let keeps_pairs = chunks.iter().all(|chunk| chunk.source() == chunks[0].source());
        Box::new(self.dataset.games_from(index).map(move |game| {
            let game = game?;
            Ok(GameRecord { pair: game.pair.filter(|_| keeps_pairs), ..game })
        }))
    }
}
