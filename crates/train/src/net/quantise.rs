//! From the trainer's floats to the engine's integers, and back.

use loa_eval::net::PolicyParts;
use loa_eval::{Net, NetParts, Provenance};

use super::factors::add;
use super::parameters::{Floats, scales};
use super::wiring::Wiring;

impl Floats {
    /// The engine's net. Each pattern's factors are added into its row, so they cost nothing in a search.
    pub fn quantise(&self, wiring: &Wiring, provenance: Provenance) -> Net {
        let architecture = wiring.architecture;
        let units = architecture.units();
        let scales = scales(wiring);
        let integers = |values: &[f32], scale: f64| -> Vec<i16> {
            values.iter().map(|&value| (f64::from(value) * scale).round() as i16).collect()
        };

        let mut table = wiring.sum_factors(&self.factors);
        add(&mut table, 1.0, &self.rows);
        let row = |input| &table[wiring.layout.slot(input) * units..][..units];
        let mut rows = integers(&(0..wiring.inputs.count).map(row).collect::<Vec<_>>().concat(), scales.rows);
        let limit = architecture.max_hidden();
        rows.iter_mut().for_each(|value| *value = (*value).clamp(-limit, limit));

        let policy = || PolicyParts {
            squares: integers(&self.policy_squares, scales.policy_squares),
            votes: integers(&self.policy_votes, scales.policy_votes),
            moves: integers(&self.policy_moves, scales.policy_moves),
        };
        let parts = NetParts {
            architecture,
            rows,
            bias: integers(&self.bias, scales.bias),
            output: integers(&self.output, scales.output),
            output_bias: (f64::from(self.output_bias[0]) * scales.output_bias).round() as i32,
            policy: architecture.policy.then(policy).unwrap_or_default(),
            provenance,
        };
        Net::new(parts).expect("the optimiser keeps weights within the limits, and empty regions have no gradient")
    }

    /// Weights that score as `net` does. The wiring may be wider or add a policy: the new units start at random, and
    /// count for nothing until they are trained.
    pub fn from_net(net: &Net, wiring: &Wiring, seed: u64) -> Self {
        let parts = net.parts();
        let old_units = parts.architecture.units();
        let units = wiring.architecture.units();
        let scales = scales(wiring);
        let copy = |to: &mut [f32], from: &[i16], scale: f64| {
            to.iter_mut().zip(from).for_each(|(to, &from)| *to = (f64::from(from) / scale) as f32);
        };
        let copy_rows = |to: &mut [f32], from: &[i16], scale: f64| {
            to.chunks_mut(units).zip(from.chunks(old_units)).for_each(|(to, from)| copy(to, from, scale));
        };

        let mut floats = Self::random(wiring, seed);
        for (row, &input) in floats.rows.chunks_mut(units).zip(wiring.layout.inputs()) {
            copy(row, &parts.rows[input as usize * old_units..][..old_units], scales.rows);
        }
        floats.factors.chunks_mut(units).for_each(|row| row[..old_units].fill(0.0));
        floats.separate_factors(wiring);
        copy_rows(&mut floats.bias, &parts.bias, scales.bias);
        floats.output.fill(0.0);
        copy_rows(&mut floats.output, &parts.output, scales.output);
        floats.output_bias[0] = (f64::from(parts.output_bias) / scales.output_bias) as f32;
        if wiring.architecture.policy {
            copy_rows(&mut floats.policy_squares, &parts.policy.squares, scales.policy_squares);
            copy(&mut floats.policy_votes, &parts.policy.votes, scales.policy_votes);
            copy(&mut floats.policy_moves, &parts.policy.moves, scales.policy_moves);
        }
        floats
    }
}
