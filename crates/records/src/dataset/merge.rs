//! Putting the games of shards back in the order of their numbers.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use loa_jobs::{Sink, SinkError};
use loa_rules::GameRecord;
use serde_json::Value;
use tempfile::TempDir;

use super::manifest::shard_of_file;
use super::{Chunk, Dataset, DatasetWriter, games_of};
use crate::{Error, Format, Result};

impl Dataset {
    /// Adds to `sink` the games that it lacks, in the order of their numbers. It holds a file of each shard in memory.
    pub fn merge_into(&self, sink: &mut dyn Sink<GameRecord>) -> Result<(), SinkError> {
        let runs = self.chunks.chunk_by(|a, b| shard_of_file(a.path()) == shard_of_file(b.path()));
        let mut shards: Vec<_> = runs.map(|chunks| games_of(chunks).peekable()).collect();
        // An error goes first, so that it is met at once.
        let number = |next: &Result<GameRecord>| next.as_ref().ok().map(|game| game.game);
        let mut fronts: BinaryHeap<_> = shards
            .iter_mut()
            .zip(0..)
            .filter_map(|(games, shard)| Some(Reverse((number(games.peek()?), shard))))
            .collect();
        let mut to_skip = sink.stored();
        while let Some(Reverse((_, shard))) = fronts.pop() {
            let games = &mut shards[shard];
            match games.next().transpose()? {
                Some(game) if to_skip == 0 => sink.push(game)?,
                _ => to_skip = to_skip.saturating_sub(1),
            }
            fronts.extend(games.peek().map(|next| Reverse((number(next), shard))));
        }
        sink.flush()
    }

    /// The same games with each sharded job merged, in files that last as long as the folder.
    pub(crate) fn in_order(&self) -> Result<(Dataset, Option<TempDir>)> {
        if self.sharded.is_empty() {
            return Ok((self.clone(), None));
        }
        let scratch = tempfile::tempdir().map_err(Error::io(&std::env::temp_dir()))?;
        let mut sorted = self.chunks.clone();
        sorted.sort_by_key(Chunk::source);
        let mut ordered = Dataset { chunks: Vec::new(), sharded: Vec::new(), ..self.clone() };
        for chunks in sorted.chunk_by(|a, b| a.source == b.source) {
            let source = chunks[0].source;
            let mut part = Dataset { chunks: chunks.into(), ..Dataset::default() };
            if self.sharded.contains(&source) {
                let folder = scratch.path().join(source.to_string());
                let mut merged = DatasetWriter::open(&folder, Value::Null, Format::Parquet)?;
                part.merge_into(&mut merged).map_err(Error::Merge)?;
                part = merged.dataset()?;
            }
            for chunk in part.chunks {
                ordered.chunks.push(Chunk { source, first: ordered.games(), ..chunk });
            }
        }
        Ok((ordered, Some(scratch)))
    }
}
