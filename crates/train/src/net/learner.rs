//! What takes a training's steps: burn on any device, or the fused step on the processor.

use burn::module::{Module, Param};
use burn::tensor::{Device, Tensor, TensorData};

use super::batch_tensors::{BatchTensors, WiringTensors};
use super::model::Model;
use super::optimizer::{Update, WithMoments};
use super::parameters::{Floats, Parameters, shapes};
use super::wiring::Wiring;
use crate::samples::Sample;
use crate::{DeviceChoice, TrainError};

/// A net's weights and its optimiser's state, with the means to train them.
pub(super) trait Learner {
    /// Trains on one batch. It need not wait for the device.
    fn step(&mut self, batch: &[Sample], updates: Parameters<Update>);

    /// The sum of the batches' mean squared errors since it was last taken, added in order to `earlier`.
    fn take_loss(&mut self, earlier: f32) -> Result<f32, TrainError>;

    /// The sum of the squared errors of these samples.
    fn squared_errors(&mut self, samples: &[Sample]) -> Result<f64, TrainError>;

    fn weights(&self) -> Result<Floats, TrainError>;

    /// The weights and their moments.
    fn state(&self) -> Result<WithMoments<Floats>, TrainError>;
}

/// A graphics card.
pub(super) struct Adapter {
    pub device: Device,
    pub name: String,
}

/// The card to train on, or `None` for the processor.
pub(super) fn open(choice: DeviceChoice) -> Result<Option<&'static Adapter>, TrainError> {
    match choice {
        DeviceChoice::Cpu => Ok(None),
        #[cfg(feature = "gpu")]
        DeviceChoice::Gpu => super::adapter::get().map(Some),
        #[cfg(not(feature = "gpu"))]
        DeviceChoice::Gpu => Err(TrainError::Device(
            "this build cannot train on a GPU; build loa with `--features gpu`, or use --device cpu".into(),
        )),
    }
}

/// Refuses a device that is missing, for callers that have other work to do before they train.
pub fn check_device(choice: DeviceChoice) -> Result<(), TrainError> {
    open(choice).map(drop)
}

/// Trains the [`Model`] with burn's autodiff and optimiser.
pub(super) struct BurnLearner<'a> {
    wiring: &'a Wiring,
    wiring_tensors: WiringTensors,
    /// With autodiff.
    device: Device,
    model: Model,
    means: Parameters<Tensor<2>>,
    squares: Parameters<Tensor<2>>,
    losses: Vec<Tensor<1>>,
}

impl<'a> BurnLearner<'a> {
    pub fn new(wiring: &'a Wiring, state: &WithMoments<Floats>, device: &Device) -> Self {
        let tracking = device.clone().autodiff();
        Self {
            wiring,
            wiring_tensors: WiringTensors::new(wiring, &tracking),
            model: model(wiring, &state.value, &tracking),
            device: tracking,
            means: tensors(wiring, &state.mean, device),
            squares: tensors(wiring, &state.square, device),
            losses: Vec::new(),
        }
    }
}

/// The model with these weights, on a device that has autodiff.
pub(super) fn model(wiring: &Wiring, weights: &Floats, device: &Device) -> Model {
    tensors(wiring, weights, device).map_each(Param::from_tensor)
}

fn tensors(wiring: &Wiring, floats: &Floats, device: &Device) -> Parameters<Tensor<2>> {
    floats
        .copied()
        .zip(shapes(wiring))
        .map_each(|(values, shape)| Tensor::from_data(TensorData::new(values, shape), device))
}

impl Learner for BurnLearner<'_> {
    fn step(&mut self, batch: &[Sample], updates: Parameters<Update>) {
        let losses = self.model.losses(&self.wiring_tensors, BatchTensors::new(self.wiring, batch, &self.device));
        self.losses.push(losses.squared_errors.clone().inner().mean());
        let mut gradients = losses.total().backward();
        let moments = self.means.each_mut().zip(self.squares.each_mut());
        for ((parameter, (mean, square)), update) in self.model.each_mut().zip(moments).zip(updates).into_array() {
            let Some(gradient) = parameter.grad_remove(&mut gradients) else { continue };
            let old = WithMoments { value: parameter.val().inner(), mean: mean.clone(), square: square.clone() };
            let new = update.apply(old, gradient);
            *parameter = Param::from_tensor(new.value.autodiff());
            *mean = new.mean;
            *square = new.square;
        }
    }

    fn take_loss(&mut self, earlier: f32) -> Result<f32, TrainError> {
        if self.losses.is_empty() {
            return Ok(earlier);
        }
        let losses = read(Tensor::cat(std::mem::take(&mut self.losses), 0))?;
        Ok(losses.into_iter().fold(earlier, |sum, loss| sum + loss))
    }

    fn squared_errors(&mut self, samples: &[Sample]) -> Result<f64, TrainError> {
        const AT_ONCE: usize = 32_768;
        let model = self.model.clone().no_grad();
        let mut sum = 0.0;
        for samples in samples.chunks(AT_ONCE) {
            let batch = BatchTensors::without_moves(samples, &self.device);
            // A card adds in no fixed order, and this sum chooses the weights that are kept.
            let errors = read(model.losses(&self.wiring_tensors, batch).squared_errors)?;
            sum += errors.into_iter().map(f64::from).sum::<f64>();
        }
        Ok(sum)
    }

    fn weights(&self) -> Result<Floats, TrainError> {
        read_all(self.model.each_ref().map_each(Param::val))
    }

    fn state(&self) -> Result<WithMoments<Floats>, TrainError> {
        Ok(WithMoments {
            value: self.weights()?,
            mean: read_all(self.means.each_ref().map_each(Tensor::clone))?,
            square: read_all(self.squares.each_ref().map_each(Tensor::clone))?,
        })
    }
}

fn read_all(tensors: Parameters<Tensor<2>>) -> Result<Floats, TrainError> {
    let values: Vec<_> = tensors.into_array().into_iter().map(read).collect::<Result<_, _>>()?;
    Ok(Parameters::from_array(values.try_into().expect("there is one for each parameter")))
}

/// Waits for a tensor's values.
fn read<const D: usize>(tensor: Tensor<D>) -> Result<Vec<f32>, TrainError> {
    let data = tensor.try_into_data().map_err(|error| {
        TrainError::Device(format!("the device failed: {error}\nhint: if its memory ran out, lower --batch"))
    })?;
    Ok(data.try_to_vec().expect("the model's tensors are of f32"))
}

#[cfg(all(test, not(feature = "gpu")))]
#[test]
fn build_without_the_gpu_feature_says_how_to_get_it() {
    let error = check_device(DeviceChoice::Gpu).expect_err("nothing falls back to the processor").to_string();
    assert!(error.contains("--features gpu"), "{error}");
}
