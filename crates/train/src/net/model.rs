//! The net as burn tensors, with its loss and its training step.

use burn::tensor::activation::sigmoid;
use burn::tensor::{Tensor, TensorData};
use loa_eval::net::{INPUTS, WIDTH_STEP};

use super::floats::{Floats, LIMITS};
use super::optimizer::{Parameter, Update};
use super::processor::Processor;
use crate::TrainError;
use crate::samples::Sample;

/// Hidden units are stored in groups of this many, each group's weights together.
pub(crate) const GROUP: usize = WIDTH_STEP;
/// One for each input, then the bias.
pub(crate) const HIDDEN_ROWS: usize = INPUTS + 1;

/// The shapes of the hidden weights, of the output weights (the mover's view, then the other) and of the offset.
pub(crate) fn shapes(width: usize) -> [[usize; 3]; 3] {
    [[width / GROUP, HIDDEN_ROWS, GROUP], [width / GROUP, 2, GROUP], [1, 1, 1]]
}

/// The weights and the optimiser's state, on a processor.
pub(super) struct Model<'a> {
    processor: &'a dyn Processor,
    parameters: [Parameter; 3],
}

impl<'a> Model<'a> {
    /// Takes the weights and their two moments, as [`state`](Self::state) gives them.
    pub fn new(processor: &'a dyn Processor, state: &[Floats; 3]) -> Self {
        let parameters = std::array::from_fn(|index| {
            Parameter::from_tensors(state.each_ref().map(|floats| {
                let data = TensorData::new(floats.0[index].clone(), shapes(floats.width())[index]);
                Tensor::from_data(data, &processor.device())
            }))
        });
        Self { processor, parameters }
    }

    pub fn weights(&self) -> Result<Floats, TrainError> {
        self.read(|parameter| &parameter.value)
    }

    pub fn state(&self) -> Result<[Floats; 3], TrainError> {
        Ok([self.weights()?, self.read(|parameter| &parameter.mean)?, self.read(|parameter| &parameter.square)?])
    }

    fn read(&self, part: impl Fn(&Parameter) -> &Tensor<3>) -> Result<Floats, TrainError> {
        let [hidden, output, offset] = self.parameters.each_ref().map(|parameter| read(part(parameter).clone()));
        Ok(Floats([hidden?, output?, offset?]))
    }

    /// Trains on one batch. Its mean loss stays on the device, which need not have computed it yet.
    pub fn step(self, batch: &[Sample], step: u64, learning_rate: f32, weight_decay: f32) -> (Self, Tensor<1>) {
        let tracked = self.parameters.each_ref().map(|parameter| parameter.value.clone().autodiff().require_grad());
        let loss = self.losses(tracked.clone(), batch).sum() / batch.len() as f32;
        let mut all = loss.backward();
        // This drops the last other handles on the weights, so that they are updated in place.
        let gradients =
            tracked.map(|tensor| tensor.grad_remove(&mut all).expect("the loss depends on every parameter"));
        let mut gradients = gradients.into_iter().zip(LIMITS);
        let parameters = self.parameters.map(|parameter| {
            let (gradient, limit) = gradients.next().expect("there is one for each parameter");
            self.processor.update(parameter, gradient, &Update { step, learning_rate, weight_decay, limit })
        });
        (Self { parameters, ..self }, loss.inner())
    }

    /// The sum of the squared errors, taken `batch` samples at a time.
    pub fn squared_errors(&self, samples: &[Sample], batch: usize) -> Result<f64, TrainError> {
        let weights = self.parameters.each_ref().map(|parameter| parameter.value.clone().autodiff());
        let losses: Vec<_> = samples.chunks(batch).map(|batch| self.losses(weights.clone(), batch).inner()).collect();
        // They are added up here because a GPU adds in no fixed order, and this sum chooses the weights that are kept.
        losses.into_iter().map(|losses| Ok(read(losses)?.into_iter().map(f64::from).sum::<f64>())).sum()
    }

    /// The squared errors of the expected points.
    fn losses(&self, weights: [Tensor<3>; 3], batch: &[Sample]) -> Tensor<1> {
        let targets = TensorData::new(batch.iter().map(|sample| sample.target).collect(), [batch.len()]);
        let targets = Tensor::from_data(targets, &self.processor.device().autodiff());
        (sigmoid(self.processor.layers(weights, batch)) - targets).square()
    }
}

/// Waits for a tensor's values.
pub(super) fn read<const D: usize>(tensor: Tensor<D>) -> Result<Vec<f32>, TrainError> {
    let data = tensor.try_into_data().map_err(|error| TrainError::Device(format!("the device failed: {error}")))?;
    Ok(data.try_to_vec().expect("the model's tensors are of f32"))
}
