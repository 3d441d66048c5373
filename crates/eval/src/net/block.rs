//! The pieces that the engine keeps a net's weights in.

use std::num::Wrapping;

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Simd, i16x32, prelude::*};

use super::layout::{Image, Layout, View};
use super::{CHUNK, NetParts, Rows};

/// One cache line: a chunk of hidden units in the first player's view, and the same chunk in the second player's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Block(pub [i16; 2 * CHUNK]);

impl Block {
    /// The blocks of two rows of equal length, one for each player's view.
    pub fn of_views<'a>([first, second]: [&'a [i16]; 2]) -> impl Iterator<Item = Self> + 'a {
        let pairs = first.as_chunks::<CHUNK>().0.iter().zip(second.as_chunks::<CHUNK>().0);
        pairs.map(|(&first, &second)| Self(bytemuck::cast([first, second])))
    }

    /// The blocks of a row for the mover's view and then one for the other side's, when the side numbered `mover` moves.
    pub fn of_mover(both: &[i16], mover: usize) -> impl Iterator<Item = Self> {
        let (movers, others) = both.split_at(both.len() / 2);
        Self::of_views(if mover == 0 { [movers, others] } else { [others, movers] })
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> i16x32<S> {
        i16x32::load_array_ref(simd, &self.0)
    }
}

/// One unit of every row. Its sums wrap round, which does no harm because the whole sum of a position is in range.
struct Unit<'a> {
    from_first: &'a mut [i16],
    units: usize,
}

impl Rows for Unit<'_> {
    type Row = Wrapping<i16>;

    fn zero(&self) -> Wrapping<i16> {
        Wrapping(0)
    }

    fn get(&self, input: u32) -> Wrapping<i16> {
        Wrapping(self.from_first[input as usize * self.units])
    }

    fn set(&mut self, input: u32, Wrapping(value): Wrapping<i16>) {
        self.from_first[input as usize * self.units] = value;
    }
}

/// The net's rows, folded, slot by slot.
pub(super) fn table(parts: &NetParts, layout: &Layout) -> Vec<Block> {
    let inputs = parts.architecture.inputs();
    let units = parts.architecture.units();
    let mut folded = parts.rows.clone();
    for unit in 0..units {
        Unit { from_first: &mut folded[unit..], units }.fold(&inputs.transfers);
    }
    let mut swapped = Vec::with_capacity(inputs.count);
    for region in &inputs.regions {
        let image = Image::new(inputs, region, View::OTHER_SIDE);
        swapped.extend((0..region.states()).map(|state| region.first_input + image.state(region, state)));
    }
    let mut table = Vec::with_capacity(layout.inputs().len() * units / CHUNK);
    for &input in layout.inputs() {
        let rows = [input as usize, swapped[input as usize]].map(|input| &folded[input * units..][..units]);
        table.extend(Block::of_views(rows));
    }
    table
}
