//! A model of your own: a small convolutional net in ordinary burn layers, trained on loa's samples and played by
//! loa's search. docs/guides/own-model.md walks through it.
//!
//!     conv_net train GAMES MODEL [SAMPLES]
//!     conv_net ugi MODEL

use std::io;
use std::path::Path;
use std::sync::Mutex;

use anyhow::{Context as _, bail};
use burn::module::Module;
use burn::nn::conv::{Conv2d, Conv2dConfig};
use burn::nn::{Linear, LinearConfig, PaddingConfig2d};
use burn::optim::{AdamWConfig, GradientsParams};
use burn::tensor::activation::{relu, sigmoid};
use burn::tensor::{Device, Tensor, TensorData};
use loa_eval::CustomEvaluator;
use loa_jobs::Context;
use loa_rules::{BitBoard, Position, Score};
use loa_train::{Sample, Samples, Source, TrainSettings};

/// The mover's pieces, the other side's, and ones, by which the net tells the board from its padding.
const PLANES: usize = 3;
const CHANNELS: usize = 12;
const HIDDEN: usize = 32;
const BATCH: u64 = 128;
const LEARNING_RATE: f64 = 0.003;
const USUAL_SAMPLES: u64 = 300_000;

#[derive(Module, Debug)]
struct ConvNet {
    first: Conv2d,
    second: Conv2d,
    hidden: Linear,
    output: Linear,
}

impl ConvNet {
    fn new(device: &Device) -> Self {
        Self {
            first: Conv2dConfig::new([PLANES, CHANNELS], [3, 3]).with_padding(PaddingConfig2d::Same).init(device),
            second: Conv2dConfig::new([CHANNELS, CHANNELS], [2, 2]).with_stride([2, 2]).init(device),
            hidden: LinearConfig::new(CHANNELS * 4 * 4, HIDDEN).init(device),
            output: LinearConfig::new(HIDDEN, 1).init(device),
        }
    }

    /// The mover's log-odds of winning, for each position.
    fn forward(&self, positions: &[Position], device: &Device) -> Tensor<1> {
        let features = relu(self.first.forward(planes(positions, device)));
        let features = relu(self.second.forward(features)).flatten::<2>(1, 3);
        self.output.forward(relu(self.hidden.forward(features))).flatten(0, 1)
    }

    /// The mean squared error of the expected points, which is the loss that `loa train` reports too.
    fn loss(&self, samples: &[Sample], device: &Device) -> Tensor<1> {
        let positions: Vec<_> = samples.iter().map(|sample| sample.position()).collect();
        let targets = TensorData::new(samples.iter().map(|sample| sample.target).collect(), [samples.len()]);
        (sigmoid(self.forward(&positions, device)) - Tensor::from_data(targets, device)).square().mean()
    }
}

fn planes(positions: &[Position], device: &Device) -> Tensor<4> {
    let sets = positions.iter().flat_map(|position| [position.us(), position.them(), BitBoard::FULL]);
    let values = sets.flat_map(|set| BitBoard::FULL.into_iter().map(move |square| f32::from(set.has(square))));
    Tensor::from_data(TensorData::new(values.collect(), [positions.len(), PLANES, 8, 8]), device)
}

fn train(games: &Path, out: &Path, total: u64) -> anyhow::Result<()> {
    const VALIDATION_POSITIONS: usize = 4096;
    if out.exists() {
        bail!("{} exists already", out.display());
    }
    let sources = [Source { paths: vec![games.into()], weight: 1.0 }];
    let mut samples = Samples::open(&sources, &TrainSettings::default(), &Context::silent(1))?;
    let validation: Vec<_> = samples.held_out().take(VALIDATION_POSITIONS).collect();

    let device = Device::flex().autodiff();
    device.seed(1);
    let mut model = ConvNet::new(&device);
    let mut optimizer = AdamWConfig::new().with_epsilon(1e-8).init();
    let mut batch = Vec::new();
    let steps = total.div_ceil(BATCH);
    for step in 0..steps {
        samples.draw(step * BATCH..(step + 1) * BATCH, &mut batch)?;
        let gradients = GradientsParams::from_grads(model.loss(&batch, &device).backward(), &model);
        let learning_rate = LEARNING_RATE * (steps - step) as f64 / steps as f64;
        model = optimizer.step(learning_rate, model, gradients);
        if (steps - 1 - step).is_multiple_of(steps.div_ceil(10)) {
            let loss: f32 = model.valid().loss(&validation, &Device::flex()).into_scalar();
            println!("{} samples: validation loss {loss:.5}", (step + 1) * BATCH);
        }
    }
    Ok(model.valid().save_file(out)?)
}

/// Speaks UGI on standard input and output, with loa's search and this net's scores.
fn play(path: &Path) -> anyhow::Result<()> {
    let device = Device::flex();
    let model = ConvNet::new(&device).try_load_file(path).with_context(|| format!("cannot load {}", path.display()))?;
    let model = Mutex::new(model);
    let evaluator = CustomEvaluator::new(move |position| {
        let logit: f32 = model.lock().expect("no search panics").forward(&[*position], &device).into_scalar();
        Score((logit * Score::PER_LOGIT as f32) as i16)
    });
    Ok(loa_referee::serve_evaluator("conv_net", evaluator, io::stdin().lock(), io::stdout())?)
}

fn main() -> anyhow::Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["train", games, model] => train(games.as_ref(), model.as_ref(), USUAL_SAMPLES),
        ["train", games, model, samples] => train(games.as_ref(), model.as_ref(), samples.parse()?),
        ["ugi", model] => play(model.as_ref()),
        _ => bail!("usage: conv_net train GAMES MODEL [SAMPLES], or conv_net ugi MODEL"),
    }
}
