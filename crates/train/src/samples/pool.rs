//! The positions of one source that are in memory.
//!
//! A *round* draws each of them once, in a random order. A source that fits its pool is read once. A larger one is
//! refilled for every round, from its chunks in a random order, so that a pool mixes games from all over it.

use std::ops::Range;

use bytemuck::Zeroable;
use loa_records::is_validation;
use loa_rules::Symmetry;
use loa_rules::simd::{self, dispatch};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::copies::UniqueChunk;
use super::held_out::HeldOut;
use super::sample::{Labeller, Sample};
use super::shuffle::{Shuffle, scramble};
use crate::TrainError;

/// Bounds the memory that decoding takes, however many threads there are.
const MAX_CHUNKS_AT_ONCE: usize = 16;
/// Samples that one thread draws at a time.
const DRAWN_AT_ONCE: usize = 512;

/// The start of a round: all that a checkpoint needs to find it again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct RoundStart {
    round: u64,
    /// Samples drawn before it.
    drawn: u64,
    /// Chunks read before it.
    chunks: u64,
}

/// What reading turns up besides the training samples.
#[derive(Default)]
pub(super) struct Found {
    pub validation: Vec<Sample>,
    /// The samples of the last training game that had any.
    pub last_game: Vec<Sample>,
}

pub(super) struct Pool {
    chunks: Vec<UniqueChunk>,
    labeller: Labeller,
    capacity: usize,
    key: u64,
    samples: Vec<Sample>,
    place: RoundStart,
    /// Chunks read for this round.
    filled_from: u64,
    /// All the source's games over those of the first round.
    scale: f64,
    positions: u64,
}

impl Pool {
    pub fn new(chunks: Vec<UniqueChunk>, labeller: Labeller, capacity: usize, key: u64) -> Self {
        let (samples, place) = (Vec::new(), RoundStart::default());
        Self { chunks, labeller, capacity, key, samples, place, filled_from: 0, scale: 1.0, positions: 0 }
    }

    /// Reads the first round, which is the same for every seed so that the validation set is too.
    pub fn fill_first(&mut self) -> Result<Found, TrainError> {
        let found = self.fill(None)?;
        let games = |chunks: u64| (0..chunks).map(|index| self.chunk(index).games() as f64).sum::<f64>();
        self.scale = games(self.chunks.len() as u64) / games(self.filled_from);
        self.positions = self.samples.len() as u64;
        Ok(found)
    }

    /// Finishes the first round, once every source has given its part of the validation set.
    pub fn leave_out(&mut self, held_out: &HeldOut) {
        held_out.remove_from(&mut self.samples);
        self.positions = (self.samples.len() as f64 * self.scale) as u64;
    }

    pub fn positions(&self) -> u64 {
        self.positions
    }

    pub fn place(&self) -> RoundStart {
        self.place
    }

    pub fn go_to(&mut self, place: RoundStart, held_out: &HeldOut) -> Result<(), TrainError> {
        let is_read = self.scale == 1.0 || place == self.place;
        self.place = place;
        if !is_read {
            self.fill(Some(held_out))?;
        }
        Ok(())
    }

    /// Appends these samples of the source's stream.
    pub fn draw(&mut self, range: Range<u64>, held_out: &HeldOut, batch: &mut Vec<Sample>) -> Result<(), TrainError> {
        let mut next = range.start;
        while next < range.end {
            let RoundStart { round, drawn, chunks } = self.place;
            let round_end = drawn + self.samples.len() as u64;
            if next >= round_end {
                self.go_to(
                    RoundStart { round: round + 1, drawn: round_end, chunks: chunks + self.filled_from },
                    held_out,
                )?;
                continue;
            }
            let end = range.end.min(round_end);
            let start = batch.len();
            batch.resize(start + (end - next) as usize, Sample::zeroed());
            batch[start..].par_chunks_mut(DRAWN_AT_ONCE).enumerate().for_each(|(task, samples)| {
                let first = next - drawn + (task * DRAWN_AT_ONCE) as u64;
                dispatch!(simd::level(), _ => self.draw_from_round(first, samples));
            });
            next = end;
        }
        Ok(())
    }

    /// Three loops, so that the cache misses of the second overlap.
    #[inline(always)]
    fn draw_from_round(&self, first: u64, samples: &mut [Sample]) {
        let round = self.place.round;
        let shuffle = Shuffle::new(self.samples.len(), self.key.wrapping_add(round));
        let mut indices = [0; DRAWN_AT_ONCE];
        for (index, place) in indices[..samples.len()].iter_mut().zip(first..) {
            *index = shuffle.at(place);
        }
        for (sample, &index) in samples.iter_mut().zip(&indices) {
            *sample = self.samples[index];
        }
        for (sample, &index) in samples.iter_mut().zip(&indices) {
            // A position that stays in the pool takes all eight symmetries in turn.
            let symmetry = scramble(self.key ^ index as u64).wrapping_add(round);
            *sample = sample.transformed(Symmetry::from_index(symmetry as usize));
        }
    }

    /// The chunk at this place in the endless sequence of passes over the source.
    fn chunk(&self, index: u64) -> &UniqueChunk {
        let (pass, index) = (index / self.chunks.len() as u64, index % self.chunks.len() as u64);
        let key = if pass == 0 { 0 } else { !self.key.wrapping_add(pass) };
        &self.chunks[Shuffle::new(self.chunks.len(), key).at(index)]
    }

    /// Reads the chunks of the current round. What it keeps does not depend on the number of threads.
    fn fill(&mut self, held_out: Option<&HeldOut>) -> Result<Found, TrainError> {
        let at_once = (2 * rayon::current_num_threads() - 1).min(MAX_CHUNKS_AT_ONCE) as u64;
        let (all, mut found) = (self.chunks.len() as u64, Found::default());
        self.samples.clear();
        self.filled_from = 0;
        while self.filled_from < all {
            let indices: Vec<_> = (self.filled_from..all.min(self.filled_from + at_once)).collect();
            let read = |index| self.read(self.chunk(self.place.chunks + index), held_out);
            for chunk in indices.into_par_iter().map(read).collect::<Vec<_>>() {
                let (samples, more) = chunk?;
                self.samples.extend_from_slice(&samples);
                self.filled_from += 1;
                found.validation.extend(more.validation);
                if !more.last_game.is_empty() {
                    found.last_game = more.last_game;
                }
                if self.samples.len() > self.capacity {
                    return Ok(found);
                }
            }
        }
        Ok(found)
    }

    /// Without `held_out`, this is the first round and the validation games are wanted too.
    fn read(&self, chunk: &UniqueChunk, held_out: Option<&HeldOut>) -> Result<(Vec<Sample>, Found), TrainError> {
        let games = chunk.read()?;
        let mut samples = Vec::with_capacity(games.iter().map(|game| game.moves.len()).sum());
        let (mut validation, mut last_game) = (Vec::new(), 0);
        for game in &games {
            if !is_validation(game) {
                let start = samples.len();
                self.labeller.label(game, &mut samples);
                last_game = if samples.len() > start { start } else { last_game };
            } else if held_out.is_none() {
                self.labeller.label(game, &mut validation);
            }
        }
        let last_game = samples[last_game..].to_vec();
        if let Some(held_out) = held_out {
            held_out.remove_from(&mut samples);
        }
        Ok((samples, Found { validation, last_game }))
    }
}
