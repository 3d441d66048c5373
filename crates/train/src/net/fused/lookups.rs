//! Which rows the samples of a batch use.

use fearless_simd::Simd;
use loa_eval::net::States;
use loa_rules::BitBoard;

use crate::net::wiring::Wiring;
use crate::samples::Sample;

#[derive(Debug, Default)]
pub(super) struct Lookups {
    /// The slots of each sample in turn.
    slots: Vec<u32>,
    /// Where each sample's slots start, and where the last one's end.
    starts: Vec<u32>,
    /// For each sample and input set, kept only for a policy.
    pub states: Vec<States>,
    /// For each orbit, whether a step must visit it. Folding mixes the orbits of a set, so all of those are visited.
    pub is_needed: Vec<bool>,
}

impl Lookups {
    #[inline(always)]
    pub fn slots_of(&self, sample: usize) -> &[u32] {
        &self.slots[self.starts[sample] as usize..self.starts[sample + 1] as usize]
    }

    #[inline(always)]
    pub fn find<S: Simd>(&mut self, simd: S, wiring: &Wiring, is_folded: &[bool], samples: &[Sample]) {
        self.slots.resize(samples.len() * wiring.inputs.regions.len(), 0);
        self.starts.clear();
        self.starts.push(0);
        self.states.clear();
        let slots = &mut self.slots[..];
        let mut count = 0;
        for sample in samples {
            for set in &wiring.inputs.sets {
                let pieces = sample.pieces();
                let (states, occupied_lanes) = set.states(simd, pieces);
                for lane in BitBoard(set.live(occupied_lanes, pieces[0] | pieces[1])) {
                    slots[count] = wiring.layout.slot(set.input(lane.index(), &states)) as u32;
                    count += 1;
                }
                if wiring.architecture.policy {
                    self.states.push(states);
                }
            }
            self.starts.push(count as u32);
        }
        is_folded.clone_into(&mut self.is_needed);
        if is_folded.contains(&false) {
            for &slot in &slots[..count] {
                self.is_needed[wiring.layout.split(slot as usize).0] = true;
            }
        }
    }
}
