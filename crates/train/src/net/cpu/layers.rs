//! Both of the net's layers as one autodiff operation.
//!
//! Threads take whole groups of hidden units, so they share nothing and each one's table fits its cache. Only when
//! there are more threads than groups is the batch split into parts too.

use std::sync::Arc;

use burn::backend::Flex;
use burn::backend::autodiff::checkpoint::base::Checkpointer;
use burn::backend::autodiff::grads::Gradients;
use burn::backend::autodiff::ops::{Backward, Ops};
use burn::backend::tensor::FloatTensor;
use burn::tensor::TensorData;
use fearless_simd::{Level, dispatch};
use loa_eval::net::Rows;
use rayon::prelude::*;

use super::kernels::{self, Lookups};
use super::row::{Folding, Row, Spares, Table};
use crate::net::model::{GROUP, HIDDEN_ROWS, shapes};
use crate::samples::Sample;

type Primitive = FloatTensor<Flex>;

/// Samples whose lookups one thread lists at a time.
const RUN: usize = 256;
/// A part with fewer runs than this would spend longer folding its table than using it.
const MIN_RUNS_IN_PART: usize = 4;

/// What lasts from step to step.
#[derive(Debug)]
pub(super) struct Workspace {
    pub level: Level,
    tables: Spares,
    activations: Spares,
}

impl Workspace {
    pub fn new(level: Level) -> Self {
        Self { level, tables: Spares::default(), activations: Spares::default() }
    }
}

/// A forward pass, with what its backward pass needs.
#[derive(Debug)]
pub(super) struct Pass {
    workspace: Arc<Workspace>,
    runs: Vec<Lookups>,
    runs_in_part: usize,
    output: Vec<[Row; 2]>,
    /// By group, then by part.
    activations: Vec<Vec<Vec<Row>>>,
}

impl Pass {
    pub fn forward(workspace: &Arc<Workspace>, weights: [&Primitive; 3], samples: &[Sample]) -> (Self, Primitive) {
        let [hidden, output, offset] = weights.map(Primitive::to_contiguous);
        let output: Vec<[Row; 2]> =
            output.bytes().chunks(size_of::<[Row; 2]>()).map(bytemuck::pod_read_unaligned).collect();
        let runs: Vec<_> =
            samples.par_chunks(RUN).map(|run| dispatch!(workspace.level, _ => Lookups::new(run))).collect();
        let parts = (rayon::current_num_threads() / output.len()).min(runs.len() / MIN_RUNS_IN_PART).max(1);
        let runs_in_part = runs.len().div_ceil(parts);

        let groups = hidden.storage::<f32>().par_chunks(HIDDEN_ROWS * GROUP).zip(&output);
        let (activations, shares): (Vec<Vec<_>>, Vec<Vec<_>>) = groups
            .map(|(hidden, output)| {
                runs.par_chunks(runs_in_part).map(|part| forward_part(workspace, hidden, output, part)).unzip()
            })
            .unzip();

        let mut logits = vec![offset.storage::<f32>()[0]; samples.len()];
        shares.iter().for_each(|parts| add(&mut logits, &parts.concat()));
        let pass = Self { workspace: workspace.clone(), runs, runs_in_part, output, activations };
        (pass, Primitive::from_data(TensorData::new(logits, [samples.len()])))
    }

    /// The gradients of the three tensors of weights.
    fn backward(&self, logit_gradients: &[f32]) -> [Primitive; 3] {
        let shapes = shapes(self.output.len() * GROUP);
        let [mut hidden, mut output, mut offset] = shapes.map(|shape| vec![0f32; shape.iter().product()]);
        let groups = hidden.par_chunks_mut(HIDDEN_ROWS * GROUP).zip(output.par_chunks_mut(2 * GROUP));
        groups.enumerate().for_each(|(group, (hidden, output))| {
            let parts = (0..self.activations[group].len()).into_par_iter();
            // They are added in order, so that the rounding never depends on which thread finished first.
            for (mut table, rows) in
                parts.map(|part| self.backward_part(group, part, logit_gradients)).collect::<Vec<_>>()
            {
                add(hidden, Table::new(&mut table).values());
                add(output, bytemuck::cast_slice(&rows));
                self.workspace.tables.give_back(table);
            }
        });
        offset[0] = logit_gradients.iter().sum();
        [(hidden, shapes[0]), (output, shapes[1]), (offset, shapes[2])]
            .map(|(values, shape)| Primitive::from_data(TensorData::new(values, shape)))
    }

    fn backward_part(&self, group: usize, part: usize, logit_gradients: &[f32]) -> (Vec<Row>, [Row; 2]) {
        let runs = self.runs.chunks(self.runs_in_part).nth(part).expect("the forward pass made this part");
        let activations = self.activations[group][part].as_chunks().0;
        let upstream = &logit_gradients[part * self.runs_in_part * RUN..];
        let mut buffer = self.workspace.tables.take(Table::CAPACITY);
        let mut gradient = Table::new(&mut buffer);
        gradient.values().fill(0.0);
        let output_gradient = dispatch!(self.workspace.level, simd => {
            let output = kernels::backward(simd, (&mut gradient, &self.output[group]), runs, activations, upstream);
            Folding(simd, &mut gradient).unfold();
            output
        });
        (buffer, output_gradient)
    }
}

impl Drop for Pass {
    fn drop(&mut self) {
        self.activations.drain(..).flatten().for_each(|buffer| self.workspace.activations.give_back(buffer));
    }
}

/// The activations of one group over one part of the batch, and its share of each logit.
fn forward_part(workspace: &Workspace, hidden: &[f32], output: &[Row; 2], runs: &[Lookups]) -> (Vec<Row>, Vec<f32>) {
    let samples = runs.iter().map(Lookups::samples).sum();
    let mut activations = workspace.activations.take(2 * samples);
    let mut logits = vec![0.0; samples];
    let mut buffer = workspace.tables.take(Table::CAPACITY);
    let mut table = Table::new(&mut buffer);
    table.values().copy_from_slice(hidden);
    dispatch!(workspace.level, simd => {
        Folding(simd, &mut table).fold();
        kernels::forward(simd, (&table, output), runs, activations.as_chunks_mut().0, &mut logits);
    });
    workspace.tables.give_back(buffer);
    (activations, logits)
}

fn add(total: &mut [f32], term: &[f32]) {
    total.iter_mut().zip(term).for_each(|(total, term)| *total += term);
}

/// The operation's entry in burn's graph. Its parents are the three tensors of weights.
#[derive(Debug)]
pub(super) struct LayersBackward;

impl Backward<Flex, 3> for LayersBackward {
    type State = Arc<Pass>;

    fn backward(self, ops: Ops<Self::State, 3>, gradients: &mut Gradients, _: &mut Checkpointer) {
        let upstream = gradients.consume::<Flex>(&ops.node).to_contiguous();
        for (parent, gradient) in ops.parents.into_iter().zip(ops.state.backward(upstream.storage())) {
            if let Some(parent) = parent {
                gradients.register::<Flex>(parent.id, gradient);
            }
        }
    }
}
