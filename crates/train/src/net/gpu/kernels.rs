//! The net's forward and backward passes in CubeCL.
//!
//! Every sum has one owner and a fixed order: there are no atomics, so a step gives the same bits every time.
//! Work is laid out by group of hidden units, whose rows and activations then stay in the card's caches.

use cubecl::prelude::*;
use loa_eval::net::{INPUTS, STATES, WINDOWS};

use crate::net::model::{GROUP, HIDDEN_ROWS};

/// Four hidden units, loaded at once.
pub(super) type Quad = Vector<f32, Const<4>>;
pub(super) const QUADS_IN_GROUP: usize = GROUP / 4;
/// The ways to set a window's four bits of each side.
pub(super) const PATTERNS: usize = 256;
/// The samples whose loads the backward pass has in flight together.
pub(super) const BURST: usize = 8;

const WINDOWS_IN_RANK: usize = 7;
const WORDS_IN_SAMPLE: usize = size_of::<crate::samples::Sample>() / 4;
const BIAS_ROW: usize = INPUTS;

/// The lower left square of a window.
#[cube]
pub(super) fn corner_of(window: usize) -> usize {
    window + window / WINDOWS_IN_RANK
}

/// A window's four bits of the bitboard that starts at word `board`, the lower rank first.
#[cube]
fn window_bits(words: &[u32], board: usize, corner: usize) -> u32 {
    let above = corner + 8;
    let lower = words[board + corner / 32] >> (corner % 32) as u32;
    let upper = words[board + above / 32] >> (above % 32) as u32;
    (lower & 3) | ((upper & 3) << 2)
}

/// Fills `inputs[window][sample]` from `by_pattern[window][pattern]`. Each entry has the mover's input in its low half
/// and the opponent's in its high half, or is 0 for an empty window.
#[cube(launch_unchecked)]
pub(super) fn find_inputs(words: &[u32], by_pattern: &[u32], inputs: &mut [u32]) {
    let samples = words.len() / WORDS_IN_SAMPLE;
    let (sample, window) = (ABSOLUTE_POS_X as usize, CUBE_POS_Y as usize);
    if sample < samples {
        let us = window_bits(words, sample * WORDS_IN_SAMPLE, corner_of(window));
        let them = window_bits(words, sample * WORDS_IN_SAMPLE + 2, corner_of(window));
        inputs[window * samples + sample] = by_pattern[window * PATTERNS + (us | (them << 4)) as usize];
    }
}

#[cube]
fn input_in_view(both: u32, #[comptime] view: u32) -> usize {
    ((both >> (16 * view)) & 0xffff) as usize
}

#[cube]
fn clipped(sum: Quad) -> Quad {
    clamp(sum, Quad::new(0.0), Quad::new(1.0))
}

/// One unit for each quad of each sample. Writes the clipped sums to `activations[group][sample][view]`, and the
/// quad's share of the logit to `shares[quad][sample]`.
#[cube(launch_unchecked)]
pub(super) fn forward(
    inputs: &[u32],
    hidden: &[Quad],
    output: &[Quad],
    offset: &[f32],
    activations: &mut [Quad],
    shares: &mut [f32],
) {
    let samples = inputs.len() / WINDOWS;
    let (sample, quad) = (ABSOLUTE_POS_X as usize / QUADS_IN_GROUP, ABSOLUTE_POS_X as usize % QUADS_IN_GROUP);
    let group = CUBE_POS_Y as usize;
    if sample < samples {
        let table = group * HIDDEN_ROWS * QUADS_IN_GROUP + quad;
        let mut mover = hidden[table + BIAS_ROW * QUADS_IN_GROUP];
        let mut opponent = hidden[table + BIAS_ROW * QUADS_IN_GROUP];
        for window in 0..WINDOWS {
            let both = inputs[window * samples + sample];
            if both != 0 {
                mover += hidden[table + input_in_view(both, 0u32) * QUADS_IN_GROUP];
                opponent += hidden[table + input_in_view(both, 1u32) * QUADS_IN_GROUP];
            }
        }
        let (mover, opponent) = (clipped(mover), clipped(opponent));
        let views = (group * samples + sample) * 2 * QUADS_IN_GROUP + quad;
        activations[views] = mover;
        activations[views + QUADS_IN_GROUP] = opponent;

        let weights = group * 2 * QUADS_IN_GROUP + quad;
        let terms = mover * mover * output[weights] + opponent * opponent * output[weights + QUADS_IN_GROUP];
        let share = terms.extract(0usize) + terms.extract(1usize) + terms.extract(2usize) + terms.extract(3usize);
        shares[(group * QUADS_IN_GROUP + quad) * samples + sample] = share + select(group + quad == 0, offset[0], 0.0);
    }
}

/// The slope of a squared activation, which is flat where the activation was clipped.
#[cube]
fn slope(activation: f32) -> f32 {
    select(activation < 1.0, 2.0 * activation, 0.0)
}

/// The gradients over one part of the batch, as `hidden_parts[part]` and so on.
///
/// A cube takes one window of one group, with a unit for each hidden unit, and tallies the window's states in shared
/// memory. One more cube, after the windows, takes the bias, the output weights and the offset.
#[cube(launch_unchecked)]
pub(super) fn backward(
    inputs: &[u32],
    activations: &[f32],
    upstream: &[f32],
    output: &[f32],
    hidden_parts: &mut [f32],
    output_parts: &mut [f32],
    offset_parts: &mut [f32],
    bursts_in_part: usize,
) {
    let samples = upstream.len();
    let (window, part, group) = (CUBE_POS_X as usize, CUBE_POS_Y as usize, CUBE_POS_Z as usize);
    let unit = UNIT_POS_X as usize;
    let (mover_weight, opponent_weight) = (output[group * 2 * GROUP + unit], output[(group * 2 + 1) * GROUP + unit]);
    let first_input = window * STATES;

    let mut tallies = Shared::<[f32]>::new_slice(STATES * GROUP);
    for state in 0..STATES {
        tallies[state * GROUP + unit] = 0.0;
    }
    let mut bias = 0.0f32;
    let mut offset = 0.0f32;
    let mut mover_output = 0.0f32;
    let mut opponent_output = 0.0f32;

    let mut boths = Array::<u32>::new(BURST);
    let mut scales = Array::<f32>::new(BURST);
    let mut movers = Array::<f32>::new(BURST);
    let mut opponents = Array::<f32>::new(BURST);
    for burst in part * bursts_in_part..(part + 1) * bursts_in_part {
        #[unroll]
        for index in 0..BURST {
            // Past the end of the batch, the last sample stands in with no weight.
            let sample = clamp_max(burst * BURST + index, samples - 1);
            let views = (group * samples + sample) * 2 * GROUP + unit;
            boths[index] = inputs[window % WINDOWS * samples + sample];
            scales[index] = select(burst * BURST + index < samples, upstream[sample], 0.0);
            movers[index] = activations[views];
            opponents[index] = activations[views + GROUP];
        }
        #[unroll]
        for index in 0..BURST {
            let mover = scales[index] * mover_weight * slope(movers[index]);
            let opponent = scales[index] * opponent_weight * slope(opponents[index]);
            if window == WINDOWS {
                bias += mover + opponent;
                offset += scales[index];
                mover_output += scales[index] * movers[index] * movers[index];
                opponent_output += scales[index] * opponents[index] * opponents[index];
            } else if boths[index] != 0 {
                tallies[(input_in_view(boths[index], 0u32) - first_input) * GROUP + unit] += mover;
                tallies[(input_in_view(boths[index], 1u32) - first_input) * GROUP + unit] += opponent;
            }
        }
    }

    let slot = part * CUBE_COUNT_Z as usize + group;
    if window == WINDOWS {
        hidden_parts[(slot * HIDDEN_ROWS + BIAS_ROW) * GROUP + unit] = bias;
        output_parts[slot * 2 * GROUP + unit] = mover_output;
        output_parts[(slot * 2 + 1) * GROUP + unit] = opponent_output;
        if group + unit == 0 {
            offset_parts[part] = offset;
        }
    } else {
        for state in 0..STATES {
            hidden_parts[(slot * HIDDEN_ROWS + first_input + state) * GROUP + unit] = tallies[state * GROUP + unit];
        }
    }
}

/// Adds up `parts`, which holds several arrays of the length of `total`.
#[cube(launch_unchecked)]
pub(super) fn add_up(parts: &[f32], total: &mut [f32]) {
    if ABSOLUTE_POS < total.len() {
        let mut sum = 0.0f32;
        for part in 0..parts.len() / total.len() {
            sum += parts[part * total.len() + ABSOLUTE_POS];
        }
        total[ABSOLUTE_POS] = sum;
    }
}
