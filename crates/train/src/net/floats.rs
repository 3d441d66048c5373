//! A net's weights as plain floats: where they start, and how they become the engine's integers.

use loa_eval::net::{HIDDEN_SCALE, INPUTS, MAX_HIDDEN, MAX_OUTPUT, OUTPUT_BIAS_SCALE, OUTPUT_SCALE, STATES};
use loa_eval::{Net, NetParts, Provenance};
use rand::RngExt;

use super::model::{GROUP, HIDDEN_ROWS, shapes};

const SCALES: [f64; 3] = [HIDDEN_SCALE as f64, OUTPUT_SCALE as f64, OUTPUT_BIAS_SCALE as f64];
/// The largest weights that can be quantised.
pub(super) const LIMITS: [f32; 3] = [
    MAX_HIDDEN as f32 / HIDDEN_SCALE as f32,
    MAX_OUTPUT as f32 / OUTPUT_SCALE as f32,
    (i32::MAX / OUTPUT_BIAS_SCALE) as f32,
];

const INITIAL_ROW: f32 = 0.01;
/// Puts every unit inside the range where it has a gradient.
const INITIAL_BIAS: f32 = 0.2;
const INITIAL_OUTPUT: f32 = 0.1;

/// The values of the model's three tensors, laid out as there.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Floats(pub [Vec<f32>; 3]);

impl Floats {
    pub fn zeros(width: usize) -> Self {
        Self(shapes(width).map(|shape| vec![0.0; shape.iter().product()]))
    }

    pub fn random(width: usize, seed: u64) -> Self {
        let mut rng = loa_jobs::rng(seed, "initial weights", 0);
        let [mut hidden, mut output, offset] = Self::zeros(width).0;
        for (index, value) in hidden.iter_mut().enumerate() {
            *value = match index / GROUP % HIDDEN_ROWS {
                INPUTS => INITIAL_BIAS,
                input if input % STATES == 0 => 0.0,
                _ => rng.random_range(-INITIAL_ROW..INITIAL_ROW),
            };
        }
        output.fill_with(|| rng.random_range(-INITIAL_OUTPUT..INITIAL_OUTPUT));
        Self([hidden, output, offset])
    }

    pub fn width(&self) -> usize {
        self.0[1].len() / 2
    }

    pub fn from_net(net: &Net) -> Self {
        let NetParts { width, rows, bias, output, output_bias, .. } = net.parts();
        let grouped = |by_row: Vec<i16>, scale: f64| {
            let mut grouped = vec![0.0; by_row.len()];
            for (place, value) in grouped_places(by_row.len() / width, width).zip(by_row) {
                grouped[place] = (f64::from(value) / scale) as f32;
            }
            grouped
        };
        let offset = (f64::from(output_bias) / SCALES[2]) as f32;
        Self([grouped([rows, bias].concat(), SCALES[0]), grouped(output, SCALES[1]), vec![offset]])
    }

    pub fn quantise(&self, provenance: Provenance) -> Net {
        let ([hidden, output, offset], width) = (&self.0, self.width());
        let by_row = |grouped: &[f32], scale: f64| -> Vec<i16> {
            let places = grouped_places(grouped.len() / width, width);
            places.map(|place| (f64::from(grouped[place]) * scale).round() as i16).collect()
        };
        let mut rows = by_row(hidden, SCALES[0]);
        let bias = rows.split_off(INPUTS * width);
        let output_bias = (f64::from(offset[0]) * SCALES[2]).round() as i32;
        Net::new(NetParts { width, rows, bias, output: by_row(output, SCALES[1]), output_bias, provenance })
            .expect("the optimiser keeps weights within the limits, and empty windows have no gradient")
    }
}

/// For each value of a matrix in row order, its place when the columns are stored group after group.
fn grouped_places(rows: usize, width: usize) -> impl Iterator<Item = usize> {
    (0..rows).flat_map(move |row| (0..width).map(move |unit| (unit / GROUP * rows + row) * GROUP + unit % GROUP))
}
