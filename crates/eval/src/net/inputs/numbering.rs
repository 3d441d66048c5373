//! Numbers the inputs of some input sets, and finds those of a position.

use fearless_simd::{Simd, prelude::*, u16x32};
use loa_rules::{BitBoard, Square};

use super::{Factor, InputSet, InputSets, Occupant};
use crate::net::fold::Transfer;

/// The most squares that a region may have.
pub const MAX_REGION: usize = 8;
/// Room for the regions of one set. The last lane is never used, so it always gives input 0, whose row is zero.
pub const LANES: usize = 64;

/// The state of each region of a set: its pattern as a number in base 3, with the first square as the lowest digit.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub struct States(pub [[u16; LANES / 2]; 2]);

impl States {
    /// Those of the empty board.
    pub const EMPTY: Self = Self([[0; LANES / 2]; 2]);

    /// The state of one region.
    #[inline(always)]
    pub fn get(&self, lane: usize) -> usize {
        self.0.as_flattened()[lane % LANES].into()
    }
}

/// One region of the board.
#[derive(Debug)]
pub struct Region {
    /// From the lowest digit of its state to the highest.
    pub squares: Vec<Square>,
    /// Its input when it is empty. Its state is added to that.
    pub first_input: usize,
    /// The same for its row of the policy's votes, which all the regions of one set and size share.
    pub first_vote_row: usize,
    /// The set that it is one of.
    pub set: &'static InputSet,
}

impl Region {
    /// How many patterns it has.
    pub fn states(&self) -> usize {
        3usize.pow(self.squares.len() as u32)
    }

    /// What stands on each of its squares in this state.
    pub fn pattern(&self, mut state: usize) -> impl Iterator<Item = Occupant> {
        self.squares.iter().map(move |_| {
            let digit = state % 3;
            state /= 3;
            [Occupant::Empty, Occupant::Own, Occupant::Opposing][digit]
        })
    }

    /// What this state has in common with other patterns. The empty one has nothing, since its row is zero.
    pub fn factors(&self, state: usize) -> Vec<Factor> {
        if state == 0 {
            Vec::new()
        } else {
            (self.set.factors)(&self.squares, &self.pattern(state).collect::<Vec<_>>())
        }
    }
}

/// A region that votes, in the policy, on one of its squares.
#[derive(Clone, Copy, Debug)]
pub struct Voter {
    lane: u32,
    /// Where its vote is when it is empty.
    first_vote: u32,
}

impl Voter {
    /// One whose vote is in the same place whatever the position.
    pub(crate) fn with_fixed_vote(vote: usize) -> Self {
        Self { lane: LANES as u32 - 1, first_vote: vote as u32 }
    }

    /// Where its vote is among the policy's votes.
    #[inline(always)]
    pub fn vote(self, states: &States) -> usize {
        self.first_vote as usize + states.get(self.lane as usize) * MAX_REGION
    }
}

/// The regions of one input set, in the form that inner loops need.
#[derive(Debug)]
pub struct RegionSet {
    first_inputs: [u32; LANES],
    /// For each square, what its digit is worth in the state of each region.
    powers: [States; 64],
    /// For each square, the lanes of the regions that hold it.
    lanes: [u64; 64],
    voters: [Vec<Voter>; 64],
    live_lanes: Option<fn(BitBoard) -> u64>,
}

impl RegionSet {
    /// The states that the owner of `own` sees, and the lanes that hold a piece.
    #[inline(always)]
    pub fn states<S: Simd>(&self, simd: S, [own, opposing]: [BitBoard; 2]) -> (States, u64) {
        let mut low = u16x32::splat(simd, 0);
        let mut high = u16x32::splat(simd, 0);
        let mut occupied = 0;
        // An opposing piece's digit is 2, so their sum is doubled before the own pieces are added.
        for pieces in [opposing, own] {
            low += low;
            high += high;
            for square in pieces {
                let powers = &self.powers[square.index()].0;
                low += u16x32::load_array_ref(simd, &powers[0]);
                high += u16x32::load_array_ref(simd, &powers[1]);
                occupied |= self.lanes[square.index()];
            }
        }
        (States([low.to_array(), high.to_array()]), occupied)
    }

    /// The states of `after`, from those of `before`, and the lanes that differ.
    #[inline(always)]
    pub fn update<S: Simd>(
        &self,
        simd: S,
        states: &States,
        before: [BitBoard; 2],
        after: [BitBoard; 2],
    ) -> (States, u64) {
        let mut low = u16x32::load_array_ref(simd, &states.0[0]);
        let mut high = u16x32::load_array_ref(simd, &states.0[1]);
        let mut changed = 0;
        for square in before[0] ^ after[0] | before[1] ^ after[1] {
            let digit = |pieces: [BitBoard; 2]| u16::from(pieces[0].has(square)) + 2 * u16::from(pieces[1].has(square));
            let change = digit(after).wrapping_sub(digit(before));
            let powers = &self.powers[square.index()].0;
            low += u16x32::load_array_ref(simd, &powers[0]) * change;
            high += u16x32::load_array_ref(simd, &powers[1]) * change;
            changed |= self.lanes[square.index()];
        }
        (States([low.to_array(), high.to_array()]), changed)
    }

    /// Those of `lanes` whose folded row may differ from zero.
    #[inline(always)]
    pub fn live(&self, lanes: u64, occupied: BitBoard) -> u64 {
        self.live_lanes.map_or(lanes, |live_lanes| lanes & live_lanes(occupied))
    }

    /// The input of the region in `lane`.
    #[inline(always)]
    pub fn input(&self, lane: usize, states: &States) -> usize {
        self.first_inputs[lane % LANES] as usize + states.get(lane)
    }

    /// The regions that hold `square`.
    #[inline(always)]
    pub fn voters(&self, square: Square) -> &[Voter] {
        &self.voters[square.index()]
    }

    fn add(&mut self, lane: usize, region: &Region) {
        self.first_inputs[lane] = region.first_input as u32;
        for (place, square) in region.squares.iter().map(|square| square.index()).enumerate() {
            self.powers[square].0.as_flattened_mut()[lane] = 3u16.pow(place as u32);
            self.lanes[square] |= 1 << lane;
            let first_vote = (region.first_vote_row * MAX_REGION + place) as u32;
            self.voters[square].push(Voter { lane: lane as u32, first_vote });
        }
    }
}

/// The inputs of a net: set by set, region by region and state by state.
#[derive(Debug, Default)]
pub struct Inputs {
    /// How many inputs there are.
    pub count: usize,
    /// How many rows of [`MAX_REGION`] votes a policy has.
    pub vote_rows: usize,
    /// The regions of all the sets.
    pub regions: Vec<Region>,
    /// The same regions, set by set.
    pub sets: Vec<RegionSet>,
    /// The steps that fold the rows.
    pub transfers: Vec<Transfer>,
}

impl Inputs {
    pub(super) fn new(sets: InputSets) -> Self {
        let mut inputs = Self::default();
        sets.iter().for_each(|set| inputs.add(set));
        inputs
    }

    fn add(&mut self, set: &'static InputSet) {
        if let Some(folding) = &set.folding {
            let first_input = self.count as u32;
            self.transfers.extend((folding.transfers)().iter().map(|transfer| transfer.map(|row| first_input + row)));
        }
        let squares_by_lane: Vec<_> = (0..LANES - 1).map(set.squares).collect();
        let mut first_vote_rows = [0; MAX_REGION + 1];
        for size in (1..=MAX_REGION).filter(|&size| squares_by_lane.iter().any(|squares| squares.len() == size)) {
            first_vote_rows[size] = self.vote_rows;
            self.vote_rows += 3usize.pow(size as u32);
        }
        let mut regions = RegionSet {
            first_inputs: [0; LANES],
            powers: [States::EMPTY; 64],
            lanes: [0; 64],
            voters: [const { Vec::new() }; 64],
            live_lanes: set.folding.as_ref().map(|folding| folding.live_lanes),
        };
        for (lane, squares) in squares_by_lane.into_iter().enumerate().filter(|(_, squares)| !squares.is_empty()) {
            let first_vote_row = first_vote_rows[squares.len()];
            let region = Region { squares, first_input: self.count, first_vote_row, set };
            self.count += region.states();
            regions.add(lane, &region);
            self.regions.push(region);
        }
        self.sets.push(regions);
    }

    /// The region and the state of an input.
    pub fn locate(&self, input: usize) -> (&Region, usize) {
        let region = &self.regions[self.regions.partition_point(|region| region.first_input <= input) - 1];
        (region, input - region.first_input)
    }
}
