//! Finds the games that a source holds more than once, so that each is trained on once.

use std::io::{self, BufWriter, Read, Seek, Write};

use loa_jobs::FileError;
use loa_records::{Chunk, fingerprint};
use loa_rules::GameRecord;
use rayon::prelude::*;

use super::scramble;
use crate::TrainError;

/// The games whose hashes are sorted in memory at once: 32 MB of them. The rest wait in temporary files.
const GAMES_IN_BUCKET: usize = 1 << 21;

/// A game's hash, then the number of its chunk above its number in that.
type Entry = [u64; 2];

/// Some of a source's games, with a bit for each that says whether an earlier game is the same.
#[derive(Clone)]
pub(crate) struct UniqueChunk {
    chunk: Chunk,
    is_copy: Vec<u64>,
}

impl UniqueChunk {
    pub fn all(chunks: &[Chunk]) -> Result<Vec<Self>, TrainError> {
        Self::in_buckets_of(GAMES_IN_BUCKET, chunks)
    }

    pub fn in_buckets_of(games_in_bucket: usize, chunks: &[Chunk]) -> Result<Vec<Self>, TrainError> {
        let temporary = std::env::temp_dir();
        let failed = FileError::on("write a temporary file in", &temporary);
        let count = chunks.iter().map(Chunk::games).sum::<usize>().div_ceil(games_in_bucket);
        let mut buckets: Vec<_> = (0..count).map(|_| Bucket::new(count == 1, games_in_bucket)).collect();
        let mut number = 0;
        for some in chunks.chunks(rayon::current_num_threads()) {
            let hash_all = |chunk: &Chunk| Ok(chunk.read()?.iter().map(hash).collect::<Vec<_>>());
            for hashes in some.par_iter().map(hash_all).collect::<Result<Vec<_>, TrainError>>()? {
                for (index, hash) in (0..).zip(hashes) {
                    buckets[(hash % count as u64) as usize].push([hash, number << 32 | index]).map_err(&failed)?;
                }
                number += 1;
            }
        }

        let unmarked = |chunk: &Chunk| Self { chunk: chunk.clone(), is_copy: vec![0; chunk.games().div_ceil(64)] };
        let mut unique: Vec<_> = chunks.iter().map(unmarked).collect();
        for bucket in buckets {
            let entries = bucket.into_sorted().map_err(&failed)?;
            for &[_, [_, place]] in entries.array_windows().filter(|[[earlier, _], [later, _]]| earlier == later) {
                let chunk = (place >> 32) as usize;
                let game = place as u32 as usize;
                unique[chunk].is_copy[game / 64] |= 1 << (game % 64);
            }
        }
        Ok(unique)
    }

    /// How many of its games are copies.
    pub fn copies(&self) -> usize {
        self.is_copy.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// How many are not.
    pub fn games(&self) -> usize {
        self.chunk.games() - self.copies()
    }

    /// The games that are not copies.
    pub fn read(&self) -> Result<Vec<GameRecord>, TrainError> {
        let games = self.chunk.read()?.into_iter().enumerate();
        Ok(games.filter(|(index, _)| self.is_copy[index / 64] >> (index % 64) & 1 == 0).map(|(_, game)| game).collect())
    }
}

/// The same moves with other scores are a second opinion, not a copy.
fn hash(game: &GameRecord) -> u64 {
    let scores = game.scores.iter().map(|score| score.map_or(u64::MAX, |score| u64::from(score.0 as u16)));
    scramble(
        scores.fold(fingerprint(game), |hash, score| (hash.rotate_left(5) ^ score).wrapping_mul(0x9e37_79b9_7f4a_7c15)),
    )
}

/// The entries whose hashes have one remainder.
struct Bucket(BufWriter<tempfile::SpooledTempFile>);

impl Bucket {
    fn new(fits_memory: bool, games: usize) -> Self {
        Self(BufWriter::new(tempfile::spooled_tempfile(if fits_memory { games * size_of::<Entry>() } else { 0 })))
    }

    fn push(&mut self, entry: Entry) -> io::Result<()> {
        self.0.write_all(bytemuck::bytes_of(&entry))
    }

    fn into_sorted(self) -> io::Result<Vec<Entry>> {
        let mut file = self.0.into_inner()?;
        let mut entries = vec![Entry::default(); file.stream_position()? as usize / size_of::<Entry>()];
        file.rewind()?;
        file.read_exact(bytemuck::cast_slice_mut(&mut entries))?;
        entries.sort_unstable();
        Ok(entries)
    }
}
