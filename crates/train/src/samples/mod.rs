//! Games as an endless, shuffled stream of samples, in bounded memory.
//!
//! Sample *i* of the stream depends on the games, the settings and *i* alone, which makes training repeat exactly.

mod copies;
mod held_out;
mod pool;
mod sample;
mod shuffle;

use std::ops::Range;
use std::sync::Arc;

use loa_jobs::Context;
use loa_records::Dataset;
use rand::Rng;

pub(crate) use self::copies::UniqueChunk;
use self::held_out::HeldOut;
pub(crate) use self::held_out::Validation;
use self::pool::Pool;
pub(crate) use self::pool::RoundStart;
use self::sample::Labeller;
pub use self::sample::Sample;
pub(crate) use self::sample::square_row;
pub(crate) use self::shuffle::scramble;
use crate::training::on_threads;
use crate::{Source, TrainError, TrainSettings};

/// The positions held in memory at once, over all sources: 192 MB.
pub(crate) const MAX_POOLED: usize = 8_000_000;
/// Each may exceed its share of the pool by a chunk of games.
const MAX_SOURCES: usize = 64;
const MAX_VALIDATION: usize = 200_000;
/// Copies are mentioned when they are at least one game in this many.
const NOTABLE_COPIES: u64 = 20;

/// The sources, opened but not yet read.
pub(crate) struct Mix<'a> {
    sources: Vec<(&'a Source, Dataset)>,
}

impl<'a> Mix<'a> {
    pub fn open(sources: &'a [Source]) -> Result<Self, TrainError> {
        let total: f64 = sources.iter().map(|source| source.weight).sum();
        if sources.is_empty() || !total.is_finite() || sources.iter().any(|source| source.weight <= 0.0) {
            return Err(TrainError::Usage("training needs some games, and every --mix weight must be above 0".into()));
        }
        if sources.len() > MAX_SOURCES {
            return Err(TrainError::Usage(format!(
                "--mix takes at most {MAX_SOURCES} weights; gather files into folders"
            )));
        }
        let opened = sources.iter().map(|source| Ok((source, Dataset::open_for_training(&source.paths)?)));
        Ok(Self { sources: opened.collect::<Result<_, TrainError>>()? })
    }

    pub fn files(&self) -> Vec<std::path::PathBuf> {
        self.sources.iter().flat_map(|(_, dataset)| dataset.files()).cloned().collect()
    }

    /// Each source's contents and weight, but not its place.
    pub fn identity(&self) -> Result<serde_json::Value, TrainError> {
        let of = |(source, dataset): &(&Source, Dataset)| {
            let hash = dataset.identity()?;
            Ok(serde_json::json!({ "games": dataset.games(), "hash": hash, "mix": source.weight }))
        };
        self.sources.iter().map(of).collect()
    }

    /// Reads up to `pooled` positions, and takes the validation set from them.
    pub fn read(self, settings: &TrainSettings, pooled: usize, context: &Context) -> Result<Samples, TrainError> {
        let labeller = Labeller::new(settings);
        let total: f64 = self.sources.iter().map(|(source, _)| source.weight).sum();
        let (mut pools, mut found, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
        context.progress.begin("reading", "datasets", 0, self.sources.len() as u64);
        for (index, (source, dataset)) in self.sources.iter().enumerate() {
            let share = source.weight / total;
            let key = loa_jobs::rng(settings.seed, "shuffle", index as u64).next_u64();
            dataset.tell_notes(context);
            let chunks = UniqueChunk::all(dataset.chunks())?;
            let copies = chunks.iter().map(UniqueChunk::copies).sum::<usize>() as u64;
            if copies * NOTABLE_COPIES >= dataset.games().max(1) {
                let games = dataset.games();
                warnings.push(format!("{copies} of {games} games repeat another of them, and each game is used once"));
            }
            let mut pool = Pool::new(chunks, labeller, (pooled as f64 * share) as usize, key);
            found.push((share, pool.fill_first()?));
            pools.push((share, pool));
            context.progress.advance(1);
        }
        context.progress.end();

        let read =
            pools.iter().zip(&found).map(|((_, pool), (_, found))| pool.positions() + found.validation.len() as u64);
        let positions_read = read.sum();
        let is_split = found.iter().any(|(_, found)| !found.validation.is_empty());
        if !is_split {
            warnings
                .push("there are so few games that the validation set is a single one; its loss means little".into());
        }
        let parts =
            found.into_iter().map(|(share, found)| (share, if is_split { found.validation } else { found.last_game }));
        let validation = Arc::new(Validation::new(parts.collect(), MAX_VALIDATION));
        let held_out = HeldOut::new(&validation);
        for ((_, pool), (source, dataset)) in pools.iter_mut().zip(&self.sources) {
            let was_empty = pool.positions() == 0;
            pool.leave_out(&held_out);
            if pool.positions() == 0 {
                return Err(TrainError::input(&source.paths, why_empty(dataset.games(), was_empty && !is_split)));
            }
        }
        Ok(Samples { pools, held_out, validation, positions_read, warnings })
    }
}

fn why_empty(games: u64, none_usable: bool) -> String {
    if none_usable {
        "no position is left to train on: each needs a result or a score, must come after the opening \
                 and must pass the filters"
            .into()
    } else {
        format!("{games} game(s) are too few: no position is left to train on once some are held out")
    }
}

/// The stream of training samples, and the validation set that it avoids.
pub struct Samples {
    /// Each with its share of the stream.
    pools: Vec<(f64, Pool)>,
    held_out: HeldOut,
    pub(crate) validation: Arc<Validation>,
    /// Before the first step.
    pub(crate) positions_read: u64,
    /// What deserves a look, such as too few games.
    pub warnings: Vec<String>,
}

impl Samples {
    /// The samples that `loa train` would draw with these settings, for training a model of your own.
    pub fn open(sources: &[Source], settings: &TrainSettings, context: &Context) -> Result<Self, TrainError> {
        on_threads(context, || Mix::open(sources)?.read(settings, MAX_POOLED, context))
    }

    /// The validation set, whose positions are never drawn.
    pub fn held_out(&self) -> impl Iterator<Item = Sample> {
        self.validation.samples()
    }

    /// The positions to train on, estimated for a source that is too large to hold.
    pub fn positions(&self) -> u64 {
        self.pools.iter().map(|(_, pool)| pool.positions()).sum()
    }

    /// Replaces `batch` with these samples of the stream, each in one of the eight symmetries.
    /// Ranges must come in order.
    pub fn draw(&mut self, range: Range<u64>, batch: &mut Vec<Sample>) -> Result<(), TrainError> {
        batch.clear();
        let mut rest = range;
        for index in 0..self.pools.len() {
            let share = self.pools[index].0 / self.pools[index..].iter().map(|(share, _)| share).sum::<f64>();
            let [start, end] = [rest.start, rest.end].map(|count| (count as f64 * share) as u64);
            self.pools[index].1.draw(start..end, &self.held_out, batch)?;
            rest = rest.start - start..rest.end - end;
        }
        Ok(())
    }

    pub(crate) fn places(&self) -> Vec<RoundStart> {
        self.pools.iter().map(|(_, pool)| pool.place()).collect()
    }

    /// Goes to where [`places`](Self::places) was called, without reading what came before.
    pub(crate) fn resume(&mut self, places: &[RoundStart]) -> Result<(), TrainError> {
        self.pools.iter_mut().zip(places).try_for_each(|((_, pool), &place)| pool.go_to(place, &self.held_out))
    }
}
