//! The training loop: steps, validation, checkpoints and the check for divergence.

use std::sync::Arc;
use std::time::{Duration, Instant};

use burn::tensor::Tensor;
use loa_eval::Weights;
use loa_jobs::Context;

use super::DEFAULT_WIDTH;
use super::batches::{self, Batch, Batches};
use super::floats::Floats;
use super::model::{Model, read};
use super::optimizer::schedule;
use super::processor::{self, Processor};
use super::state::{Progress, State};
use crate::job::{Checkpoint, Job};
use crate::samples::{Samples, Validation};
use crate::training::{Fitted, provenance};
use crate::{Metrics, NetSettings, TrainError, TrainSettings};

/// Shows each position twice in each symmetry.
const DEFAULT_SAMPLES_A_POSITION: u64 = 16;
const MIN_DEFAULT_STEPS: u64 = 100;
const MAX_VALIDATIONS: u64 = 100;
/// Samples trained on between validations, for each position validated. It keeps validation near 2% of the time.
const SAMPLES_A_VALIDATION_POSITION: u64 = 16;
const MIN_STEPS_A_VALIDATION: u64 = 20;
const MIN_VALIDATION_BATCH: usize = 4096;
const MIN_CHECKPOINT_INTERVAL: Duration = Duration::from_secs(5);
/// Training goes on for at least this many times as long as the last checkpoint took.
const CHECKPOINT_PATIENCE: u32 = 100;
/// How much worse than always guessing a draw counts as blown up. A net stuck at certainty is worse by 0.25.
const BLOWN_UP: f64 = 0.05;
/// A net has collapsed if it loses this much ground and is back to this share of the loss of guessing.
const COLLAPSED: (f64, f64) = (0.02, 0.98);

pub(crate) struct Trainer<'a> {
    settings: &'a TrainSettings,
    job: &'a Job,
    context: &'a Context,
    processor: Box<dyn Processor>,
    start: Floats,
}

/// How long a training is, and what it is judged on.
struct Plan {
    samples: u64,
    batch: u64,
    steps: u64,
    steps_a_validation: u64,
    validation: Arc<Validation>,
}

impl Plan {
    fn new(settings: &TrainSettings, stream: &Samples) -> Self {
        let batch = settings.net.batch as u64;
        let default = (DEFAULT_SAMPLES_A_POSITION * stream.positions()).max(MIN_DEFAULT_STEPS * batch);
        let samples = settings.samples.unwrap_or(default);
        let steps = samples.div_ceil(batch);
        let affordable = SAMPLES_A_VALIDATION_POSITION * stream.validation.positions() / batch;
        let steps_a_validation = steps.div_ceil(MAX_VALIDATIONS).max(affordable).max(MIN_STEPS_A_VALIDATION);
        Self { samples, batch, steps, steps_a_validation, validation: stream.validation.clone() }
    }

    fn samples_after(&self, step: u64) -> u64 {
        self.samples.min(step * self.batch)
    }
}

/// Refuses a device that is missing or too small, for callers that have other work to do before they train.
pub fn check_device(settings: &NetSettings) -> Result<(), TrainError> {
    processor::open(settings.device, settings.width.unwrap_or(DEFAULT_WIDTH), largest_batch(settings)).map(drop)
}

fn largest_batch(settings: &NetSettings) -> usize {
    settings.batch.max(MIN_VALIDATION_BATCH)
}

impl<'a> Trainer<'a> {
    /// Does all that can fail before the games are read.
    pub fn new(
        settings: &'a TrainSettings,
        init: Option<&Weights>,
        job: &'a Job,
        context: &'a Context,
    ) -> Result<Self, TrainError> {
        let start = match init {
            Some(Weights::Net(net)) => Floats::from_net(net),
            _ => Floats::random(settings.net.width.unwrap_or(DEFAULT_WIDTH), settings.seed),
        };
        if let Some(width) = settings.net.width.filter(|&width| width != start.width()) {
            let cause = format!("its width is {}, not {width}; leave out --width or --init", start.width());
            return Err(TrainError::input(settings.init.as_slice(), cause));
        }
        TrainSettings { net: NetSettings { width: Some(start.width()), ..settings.net }, ..settings.clone() }
            .check()?;
        let processor = processor::open(settings.net.device, start.width(), largest_batch(&settings.net))?;
        Ok(Self { settings, job, context, processor, start })
    }

    pub fn run(&self, stream: &mut Samples, checkpoint: Option<Checkpoint>) -> Result<Fitted, TrainError> {
        let plan = Plan::new(self.settings, stream);
        let mut state = match checkpoint {
            Some(saved) => State::from_checkpoint(saved, self.start.width()).ok_or_else(|| self.job.damaged())?,
            None => State::at_start(self.start.clone()),
        };
        stream.resume(&state.progress.places)?;
        let resumed_at = plan.samples_after(state.progress.step);

        self.context.progress.begin("training", "samples", resumed_at, plan.samples);
        let ranges =
            (state.progress.step..plan.steps).map(|step| plan.samples_after(step)..plan.samples_after(step + 1));
        let ahead = self.processor.samples_ahead().div_ceil(self.settings.net.batch);
        let train = |batches: Batches| self.train_with_checkpoints(&plan, batches, &mut state);
        let trained = batches::draw(stream, ranges, ahead, self.context, train);
        self.context.progress.end();
        trained?;

        let (finished, best) = (state.progress.step == plan.steps, state.progress.curve[state.progress.best]);
        Ok(Fitted {
            weights: self.best_weights(&state),
            finished,
            device: self.processor.name(),
            samples: resumed_at..plan.samples_after(state.progress.step),
            best,
            warnings: advice(&state.progress).filter(|_| finished).into_iter().collect(),
            curve: state.progress.curve,
        })
    }

    fn train_with_checkpoints(&self, plan: &Plan, batches: Batches, state: &mut State) -> Result<(), TrainError> {
        let mut model = Model::new(&*self.processor, &state.model);
        if state.progress.curve.is_empty() {
            state.progress.curve.push(Metrics::at_start(self.validation_loss(&model, plan)?));
        }
        let mut interval = MIN_CHECKPOINT_INTERVAL;
        loop {
            model = self.train_until(Instant::now() + interval, model, plan, batches, state)?;
            if state.progress.step == plan.steps {
                return Ok(());
            }
            let started = Instant::now();
            state.model = model.state()?;
            self.job.save_checkpoint(state.to_checkpoint())?;
            self.job.save_metrics(&state.progress.curve)?;
            if self.context.stop.is_due() {
                return Ok(());
            }
            interval = MIN_CHECKPOINT_INTERVAL.max(CHECKPOINT_PATIENCE * started.elapsed());
        }
    }

    fn train_until<'m>(
        &self,
        pause: Instant,
        mut model: Model<'m>,
        plan: &Plan,
        batches: Batches,
        state: &mut State,
    ) -> Result<Model<'m>, TrainError> {
        let device = self.processor.device();
        let mut loss_sum = Tensor::<1>::from_floats([state.progress.loss_sum], &device);
        while state.progress.step < plan.steps && !self.context.stop.is_due() && Instant::now() < pause {
            let step = state.progress.step + 1;
            let Batch { samples, places } = batches.next().expect("there is a batch for every step")?;
            let learning_rate = self.settings.net.learning_rate * schedule(step, plan.steps);
            let loss;
            (model, loss) = model.step(&samples, step, learning_rate as f32, self.settings.net.weight_decay as f32);
            loss_sum = loss_sum + loss;
            (state.progress.step, state.progress.places) = (step, places);
            self.context.progress.advance(samples.len() as u64);

            if step.is_multiple_of(plan.steps_a_validation) || step == plan.steps {
                let sum = read(std::mem::replace(&mut loss_sum, Tensor::zeros([1], &device)))?[0];
                let row = Metrics {
                    samples: plan.samples_after(step),
                    learning_rate: Some(learning_rate),
                    training_loss: Some(f64::from(sum) / ((step - 1) % plan.steps_a_validation + 1) as f64),
                    validation_loss: self.validation_loss(&model, plan)?,
                };
                self.record(row, &model, plan, state)?;
            }
        }
        state.progress.loss_sum = read(loss_sum)?[0];
        Ok(model)
    }

    fn validation_loss(&self, model: &Model, plan: &Plan) -> Result<f64, TrainError> {
        plan.validation.loss(|samples| model.squared_errors(samples, largest_batch(&self.settings.net)))
    }

    /// Adds a row to the curve, keeps the weights if they are the best yet, and fails if they have blown up.
    fn record(&self, row: Metrics, model: &Model, plan: &Plan, state: &mut State) -> Result<(), TrainError> {
        let curve = &mut state.progress.curve;
        if row.validation_loss < curve[state.progress.best].validation_loss {
            (state.progress.best, state.best_weights) = (curve.len(), model.weights()?);
        }
        curve.push(row);
        self.context.progress.status(&format!("validation loss {:.5}", row.validation_loss));

        let (start, lowest) = (curve[0].validation_loss, curve[state.progress.best].validation_loss);
        if !has_diverged(&row, start, lowest, plan.validation.loss_of_guessing_draws()) {
            return Ok(());
        }
        self.job.save_metrics(curve)?;
        self.job.discard_checkpoint()?;
        let best = (state.progress.best > 0).then(|| self.job.save_unfinished(&self.best_weights(state).to_bytes()));
        Err(TrainError::Diverged { samples: row.samples, lowest, loss: row.validation_loss, best: best.transpose()? })
    }

    fn best_weights(&self, state: &State) -> Weights {
        let best = &state.progress.curve[state.progress.best];
        state.best_weights.quantise(provenance(self.job.identity(), best)).into()
    }
}

/// Overfitting raises the validation loss alone, so both losses must be bad.
fn has_diverged(row: &Metrics, start: f64, lowest: f64, guessing: f64) -> bool {
    let losses = [row.training_loss.unwrap_or_default(), row.validation_loss];
    let is_bad =
        |loss: f64| loss > start.max(guessing + BLOWN_UP) || loss > (lowest + COLLAPSED.0).max(COLLAPSED.1 * guessing);
    losses.iter().any(|loss| !loss.is_finite()) || losses.into_iter().all(is_bad)
}

/// What to change next time, if the last weights were not the best by far.
fn advice(progress: &Progress) -> Option<String> {
    const OVERFITTED: f64 = 1.05;
    let (best, last) = (progress.curve[progress.best], progress.curve.last()?);
    if progress.best == 0 {
        return Some(
            "training never lowered the validation loss, so these are the starting weights: \
             use more games or a lower --learning-rate"
                .into(),
        );
    }
    (last.validation_loss > OVERFITTED * best.validation_loss)
        .then(|| format!("the net overfitted after {} samples: use more games or fewer --samples", best.samples))
}
