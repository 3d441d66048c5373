//! Adds factors into rows, and takes them out again.
//!
//! A weights file holds only the sums. Training decays a pattern's own row quickly, since few samples vouch for it,
//! so a net that is trained further must first get its factors back.

use super::parameters::Floats;
use super::wiring::Wiring;

/// Enough to leave little in the rows that the factors could hold.
const ITERATIONS: usize = 16;

impl Wiring {
    /// For each slot, the sum of its factors' rows.
    pub fn sum_factors(&self, factors: &[f32]) -> Vec<f32> {
        let units = self.architecture.units();
        let mut sums = vec![0.0; self.slots() * units];
        for (slot, sum) in sums.chunks_exact_mut(units).enumerate() {
            self.factors(slot).iter().for_each(|&factor| add(sum, 1.0, &factors[factor as usize * units..]));
        }
        sums
    }

    /// For each factor, the sum of the rows of the slots that have it.
    fn sum_rows(&self, rows: &[f32]) -> Vec<f32> {
        let units = self.architecture.units();
        let mut sums = vec![0.0; self.factor_count * units];
        for (slot, row) in rows.chunks_exact(units).enumerate() {
            self.factors(slot).iter().for_each(|&factor| add(&mut sums[factor as usize * units..], 1.0, row));
        }
        sums
    }
}

impl Floats {
    /// Moves as much of the rows into the factors as those can hold, which changes no sum. It is a least-squares fit,
    /// by conjugate gradients with each factor scaled by how many patterns have it.
    pub fn separate_factors(&mut self, wiring: &Wiring) {
        let counts = wiring.sum_rows(&vec![1.0; self.rows.len()]);
        let mut direction = vec![0.0; counts.len()];
        let mut last_size = f64::INFINITY;
        for _ in 0..ITERATIONS {
            let slope = wiring.sum_rows(&self.rows);
            let mut scaled: Vec<f32> = slope.iter().zip(&counts).map(|(slope, count)| slope / count).collect();
            let size = dot(&slope, &scaled);
            if size == 0.0 {
                break;
            }
            add(&mut scaled, (size / last_size) as f32, &direction);
            direction = scaled;
            last_size = size;

            let effect = wiring.sum_factors(&direction);
            let step = (size / dot(&effect, &effect)) as f32;
            add(&mut self.factors, step, &direction);
            add(&mut self.rows, -step, &effect);
        }
    }
}

/// Adds `scale` times `terms` to `totals`, as far as the shorter goes.
#[inline]
pub(super) fn add(totals: &mut [f32], scale: f32, terms: &[f32]) {
    totals.iter_mut().zip(terms).for_each(|(total, term)| *total += scale * term);
}

fn dot(a: &[f32], b: &[f32]) -> f64 {
    a.iter().zip(b).map(|(a, b)| f64::from(a * b)).sum()
}
