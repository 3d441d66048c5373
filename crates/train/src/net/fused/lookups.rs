//! Which rows the samples of a batch use, listed both by sample and by orbit.

use fearless_simd::Simd;
use loa_eval::net::States;
use loa_rules::BitBoard;

use crate::net::wiring::Wiring;
use crate::samples::Sample;

/// Lists of numbers, end to end.
#[derive(Debug, Default)]
pub(super) struct Lists {
    entries: Vec<u32>,
    /// Where each list starts, and where the last one ends.
    starts: Vec<u32>,
}

impl Lists {
    #[inline(always)]
    pub fn get(&self, list: usize) -> &[u32] {
        &self.entries[self.starts[list] as usize..self.starts[list + 1] as usize]
    }
}

/// The entries of both lists are those that [`RowSum`](super::block::RowSum) takes.
#[derive(Debug, Default)]
pub(super) struct Lookups {
    pub by_sample: Lists,
    pub by_orbit: Lists,
    /// For each sample and input set, kept only for a policy.
    pub states: Vec<States>,
}

impl Lookups {
    #[inline(always)]
    pub fn find<S: Simd>(&mut self, simd: S, wiring: &Wiring, samples: &[Sample]) {
        let Lists { entries, starts } = &mut self.by_sample;
        entries.resize(samples.len() * wiring.inputs.regions.len(), 0);
        starts.clear();
        starts.push(0);
        self.states.clear();
        let mut count = 0;
        for sample in samples {
            for set in &wiring.inputs.sets {
                let pieces = sample.pieces();
                let (states, occupied_lanes) = set.states(simd, pieces);
                for lane in BitBoard(set.live(occupied_lanes, pieces[0] | pieces[1])) {
                    entries[count] = wiring.layout.slot(set.input(lane.index(), &states)) as u32;
                    count += 1;
                }
                if wiring.architecture.policy {
                    self.states.push(states);
                }
            }
            starts.push(count as u32);
        }
        entries.truncate(count);
        self.sort_by_orbit(wiring, samples.len());
    }

    /// A counting sort.
    #[inline(always)]
    fn sort_by_orbit(&mut self, wiring: &Wiring, samples: usize) {
        let layout = &wiring.layout;
        let Lists { entries, starts } = &mut self.by_orbit;
        // Each list's start is kept one place late, and moves on to be the next one's as the list fills.
        starts.clear();
        starts.resize(wiring.slots() / layout.views() + 2, 0);
        for &slot in &self.by_sample.entries {
            starts[layout.split(slot as usize).0 + 2] += 1;
        }
        let mut total = 0;
        for start in starts.iter_mut() {
            total += *start;
            *start = total;
        }
        entries.resize(self.by_sample.entries.len(), 0);
        for sample in 0..samples {
            for &slot in self.by_sample.get(sample) {
                let (orbit, place) = layout.split(slot as usize);
                entries[starts[orbit + 1] as usize] = (sample * layout.views() + place) as u32;
                starts[orbit + 1] += 1;
            }
        }
    }
}
