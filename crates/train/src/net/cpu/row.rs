//! Rows of one group of hidden units, in memory and in vector registers.

use std::ops::{Add, Mul, Sub};
use std::sync::Mutex;

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Simd, f32x16, prelude::*};
use loa_eval::net::Rows;

use crate::net::model::{GROUP, HIDDEN_ROWS};

/// Aligned so that no vector load spans two cache lines, which burn's own buffers do not promise.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Row([[f32; 16]; GROUP / 16]);

/// A row in registers.
#[derive(Clone, Copy)]
pub(super) struct Lanes<S: Simd>(f32x16<S>, f32x16<S>);

macro_rules! lanewise {
    ($($operator:ident $method:ident),*) => {$(
        impl<S: Simd> $operator for Lanes<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0), self.1.$method(other.1))
            }
        }
    )*};
}

lanewise!(Add add, Sub sub, Mul mul);

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    pub fn splat(simd: S, value: f32) -> Self {
        Self(f32x16::splat(simd, value), f32x16::splat(simd, value))
    }

    #[inline(always)]
    pub fn load(simd: S, row: &Row) -> Self {
        Self(f32x16::load_array_ref(simd, &row.0[0]), f32x16::load_array_ref(simd, &row.0[1]))
    }

    #[inline(always)]
    pub fn to_row(self) -> Row {
        Row([self.0.to_array(), self.1.to_array()])
    }

    /// Each lane held between 0 and 1.
    #[inline(always)]
    pub fn clipped(self) -> Self {
        Self(self.0.max(0.0).min(1.0), self.1.max(0.0).min(1.0))
    }

    /// Zero in the lanes that have reached 1, where clipping stops the gradient.
    #[inline(always)]
    pub fn unless_saturated(self) -> Self {
        let zero = f32x16::splat(self.0.simd, 0.0);
        Self(self.0.simd_lt(1.0).select(self.0, zero), self.1.simd_lt(1.0).select(self.1, zero))
    }

    #[inline(always)]
    pub fn total(self) -> f32 {
        (self.0 + self.1).reduce_sum()
    }
}

/// One group's hidden weights, or their gradient.
pub(super) struct Table<'a>(&'a mut [Row; Table::CAPACITY]);

impl<'a> Table<'a> {
    /// A power of two, so that a mask stands in for the bounds check.
    pub const CAPACITY: usize = HIDDEN_ROWS.next_power_of_two();

    pub fn new(rows: &'a mut [Row]) -> Self {
        Self(rows.try_into().expect("a table's buffer has the table's capacity"))
    }

    pub fn values(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.0[..HIDDEN_ROWS])
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, row: u16) -> Lanes<S> {
        Lanes::load(simd, &self.0[usize::from(row) % Table::CAPACITY])
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, row: u16, lanes: Lanes<S>) {
        self.0[usize::from(row) % Table::CAPACITY] = lanes.to_row();
    }
}

/// A table with the vector instructions to fold it.
pub(super) struct Folding<'t, 'a, S>(pub S, pub &'t mut Table<'a>);

impl<S: Simd> Rows for Folding<'_, '_, S> {
    type Row = Lanes<S>;

    #[inline(always)]
    fn zero(&self) -> Lanes<S> {
        Lanes::splat(self.0, 0.0)
    }

    #[inline(always)]
    fn get(&self, input: u16) -> Lanes<S> {
        self.1.load(self.0, input)
    }

    #[inline(always)]
    fn set(&mut self, input: u16, row: Lanes<S>) {
        self.1.store(input, row);
    }
}

/// Buffers kept from step to step: fresh ones this large cost page faults every time.
#[derive(Debug, Default)]
pub(super) struct Spares(Mutex<Vec<Vec<Row>>>);

impl Spares {
    /// A buffer of this many rows, holding whatever its last user left.
    pub fn take(&self, rows: usize) -> Vec<Row> {
        let mut buffer = self.0.lock().expect("no holder panics").pop().unwrap_or_default();
        buffer.resize(rows, Row::zeroed());
        buffer
    }

    pub fn give_back(&self, buffer: Vec<Row>) {
        self.0.lock().expect("no holder panics").push(buffer);
    }
}
