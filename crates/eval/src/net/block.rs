//! The pieces that the engine keeps a net's rows in.

use std::ops::{Add, Sub};

use bytemuck::{Pod, Zeroable};

use super::{INPUTS, Rows, WIDTH_STEP};

/// One cache line of a row. Its sums wrap round, which does no harm where the whole sum of a position is in range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Block(pub [i16; WIDTH_STEP]);

impl Add for Block {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(std::array::from_fn(|lane| self.0[lane].wrapping_add(other.0[lane])))
    }
}

impl Sub for Block {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(std::array::from_fn(|lane| self.0[lane].wrapping_sub(other.0[lane])))
    }
}

/// The same block of every row.
struct Column<'a> {
    from_first: &'a mut [Block],
    blocks: usize,
}

impl Rows for Column<'_> {
    type Row = Block;

    fn zero(&self) -> Block {
        Block::zeroed()
    }

    fn get(&self, input: u16) -> Block {
        self.from_first[usize::from(input) * self.blocks]
    }

    fn set(&mut self, input: u16, row: Block) {
        self.from_first[usize::from(input) * self.blocks] = row;
    }
}

/// A [folded](Rows::fold) copy of a net's rows.
pub(super) fn folded(rows: &[Block]) -> Vec<Block> {
    let (mut folded, blocks) = (rows.to_vec(), rows.len() / INPUTS);
    (0..blocks).for_each(|block| Column { from_first: &mut folded[block..], blocks }.fold());
    folded
}
