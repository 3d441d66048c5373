//! The two loops that take most of a step: summing a sample's rows, and adding its slopes to their gradient.

use fearless_simd::{Simd, f32x16, prelude::*};
use loa_eval::net::Layout;

use super::block::{Block, in_registers};

/// Works on one stripe of the table, which holds the same chunk of every slot.
///
/// A pattern is another one in each view, and all of those lie in its orbit. So a pattern adds its whole orbit to a
/// sample's views, in an order that depends on its place in the orbit.
#[derive(Debug)]
pub(super) struct RowSum {
    /// For each place and each view, the place of the pattern that the view sees.
    places: Vec<u32>,
    views: usize,
}

impl RowSum {
    pub fn new(layout: &Layout) -> Self {
        Self { places: layout.offsets(1), views: layout.views() }
    }

    /// Writes into `sums`, for each view, its `bias` plus the rows that it sees for `slots`.
    #[inline(always)]
    pub fn gather<S: Simd>(&self, simd: S, stripe: &[Block], slots: &[u32], bias: &Block, sums: &mut [Block]) {
        in_registers!(S, self.views, 16, |start, N| {
            let mut held = [bias.load(simd); N];
            for &slot in slots {
                let (first, places) = self.locate::<N>(slot, start);
                let orbit = &stripe[first..first + self.views];
                for (held, &place) in held.iter_mut().zip(places) {
                    // SAFETY: every place lies within an orbit.
                    *held += unsafe { orbit.get_unchecked(place as usize) }.load(simd);
                }
            }
            sums[start..start + N].iter_mut().zip(held).for_each(|(sum, held)| sum.store(held));
        });
    }

    /// The backward pass of [`gather`](Self::gather): adds each view's slopes to the rows that it saw.
    #[inline(always)]
    pub fn scatter<S: Simd>(&self, simd: S, slopes: &[Block], slots: &[u32], stripe: &mut [Block]) {
        in_registers!(S, self.views, 16, |start, N| {
            let mut held = [f32x16::splat(simd, 0.0); N];
            for (held, slope) in held.iter_mut().zip(&slopes[start..start + N]) {
                *held = slope.load(simd);
            }
            for &slot in slots {
                let (first, places) = self.locate::<N>(slot, start);
                let orbit = &mut stripe[first..first + self.views];
                for (&held, &place) in held.iter().zip(places) {
                    // SAFETY: every place lies within an orbit.
                    unsafe { orbit.get_unchecked_mut(place as usize) }.add(held);
                }
            }
        });
    }

    /// The first slot of the orbit of `slot`, and the places in it that `N` views see, from `start` on.
    #[inline(always)]
    fn locate<const N: usize>(&self, slot: u32, start: usize) -> (usize, &[u32]) {
        let place = slot as usize & (self.views - 1);
        (slot as usize - place, &self.places[place * self.views + start..][..N])
    }
}
