//! The training loop: steps, validation, checkpoints and the check for divergence.

use std::time::{Duration, Instant};

use loa_eval::{Architecture, Net, Weights};
use loa_jobs::Context;

use super::batches::{self, Batch, Batches};
use super::fused::FusedLearner;
use super::learner::{self, Adapter, BurnLearner, Learner};
use super::parameters::Floats;
use super::plan::Plan;
use super::state::{State, TrainingProgress};
use super::wiring::Wiring;
use crate::identity::provenance;
use crate::job::{Checkpoint, Job};
use crate::samples::{Samples, Validation};
use crate::training::Fitted;
use crate::{Metrics, TrainError, TrainSettings};

const MIN_CHECKPOINT_INTERVAL: Duration = Duration::from_secs(5);
/// Training goes on for at least this many times as long as the last checkpoint took.
const CHECKPOINT_PATIENCE: u32 = 100;
/// Enough for a card to train on while the next games are read: 100 MB.
const SAMPLES_AHEAD_OF_CARD: u64 = 4_000_000;
/// How much worse than always guessing a draw counts as blown up. A net stuck at certainty is worse by 0.25.
const BLOWN_UP: f64 = 0.05;
/// A net has collapsed if it loses this much ground and is back to this share of the loss of guessing.
const COLLAPSED: (f64, f64) = (0.02, 0.98);

pub(crate) struct Trainer<'a> {
    settings: &'a TrainSettings,
    init: Option<&'a Net>,
    job: &'a Job,
    context: &'a Context,
    wiring: &'static Wiring,
    adapter: Option<&'static Adapter>,
}

/// A training under way.
struct Session<'a> {
    trainer: &'a Trainer<'a>,
    plan: &'a Plan,
    validation: &'a Validation,
    learner: Box<dyn Learner>,
    state: &'a mut State,
}

impl<'a> Trainer<'a> {
    /// Does all that can fail before the games are read.
    pub fn new(
        settings: &'a TrainSettings,
        architecture: Architecture,
        init: Option<&'a Net>,
        job: &'a Job,
        context: &'a Context,
    ) -> Result<Self, TrainError> {
        let adapter = learner::open(settings.net.device)?;
        Ok(Self { settings, init, job, context, wiring: Wiring::of(architecture), adapter })
    }

    pub fn run(&self, stream: &mut Samples, checkpoint: Option<Checkpoint>) -> Result<Fitted, TrainError> {
        let Self { settings, wiring, .. } = *self;
        let mut state = match (checkpoint, self.init) {
            (Some(saved), _) => State::from_checkpoint(saved, wiring).ok_or_else(|| self.job.damaged())?,
            (None, Some(net)) => State::at_start(wiring, Floats::from_net(net, wiring, settings.seed)),
            (None, None) => State::at_start(wiring, Floats::random(wiring, settings.seed)),
        };
        let validation = stream.validation.clone();
        let plan = Plan::new(settings, wiring, state.progress.batch, stream.positions(), validation.positions());
        state.progress.batch = Some(plan.batch);
        stream.resume(&state.progress.places)?;
        let resumed_at = plan.samples_after(state.progress.step);

        self.context.progress.begin("training", "samples", resumed_at, plan.samples);
        let ranges =
            (state.progress.step..plan.steps).map(|step| plan.samples_after(step)..plan.samples_after(step + 1));
        // On the processor, threads that drew ahead would be taken from the training.
        let ahead = self.adapter.map_or(0, |_| SAMPLES_AHEAD_OF_CARD.div_ceil(plan.batch) as usize);
        let learner: Box<dyn Learner> = match self.adapter {
            Some(adapter) => Box::new(BurnLearner::new(wiring, &state.model, &adapter.device)),
            None => Box::new(FusedLearner::new(wiring, &state.model, loa_rules::simd::level())),
        };
        let mut session = Session { trainer: self, plan: &plan, validation: &validation, learner, state: &mut state };
        let trained = batches::draw(stream, ranges, ahead, self.context, |batches| session.run(batches));
        drop(session);
        self.context.progress.end();
        trained?;

        let finished = state.progress.step == plan.steps;
        Ok(Fitted {
            weights: self.best_weights(&state, &plan),
            finished,
            device: self.adapter.map_or("cpu", |adapter| &adapter.name).into(),
            samples: resumed_at..plan.samples_after(state.progress.step),
            best: state.progress.curve[state.progress.best],
            warnings: advice(&state.progress).filter(|_| finished).into_iter().collect(),
            curve: state.progress.curve,
        })
    }

    fn best_weights(&self, state: &State, plan: &Plan) -> Weights {
        let best = &state.progress.curve[state.progress.best];
        let mut provenance = provenance(self.job.identity(), best);
        provenance.extend(plan.facts());
        state.best_weights.quantise(self.wiring, provenance).into()
    }
}

impl Session<'_> {
    /// Trains to the end or until told to stop, with a checkpoint from time to time.
    fn run(&mut self, batches: Batches) -> Result<(), TrainError> {
        let Trainer { job, context, .. } = self.trainer;
        if self.state.progress.curve.is_empty() {
            let loss = self.validation_loss()?;
            self.state.progress.curve.push(Metrics::at_start(loss));
        }
        let mut interval = MIN_CHECKPOINT_INTERVAL;
        loop {
            let pause = Instant::now() + interval;
            while self.state.progress.step < self.plan.steps && !context.stop.is_due() && Instant::now() < pause {
                self.step(batches.next().expect("there is a batch for every step")?)?;
            }
            if self.state.progress.step == self.plan.steps {
                return Ok(());
            }
            let started = Instant::now();
            self.state.progress.loss_sum = self.learner.take_loss(self.state.progress.loss_sum)?;
            self.state.model = self.learner.state()?;
            job.save_checkpoint(self.state.to_checkpoint())?;
            job.save_metrics(&self.state.progress.curve)?;
            if context.stop.is_due() {
                return Ok(());
            }
            interval = MIN_CHECKPOINT_INTERVAL.max(CHECKPOINT_PATIENCE * started.elapsed());
        }
    }

    fn step(&mut self, Batch { samples, places }: Batch) -> Result<(), TrainError> {
        let plan = self.plan;
        let progress = &mut self.state.progress;
        progress.step += 1;
        progress.places = places;
        let step = progress.step;
        self.learner.step(&samples, plan.updates(self.trainer.wiring, step));
        self.trainer.context.progress.advance(samples.len() as u64);
        if !step.is_multiple_of(plan.steps_per_validation) && step != plan.steps {
            return Ok(());
        }
        let loss_sum = self.learner.take_loss(std::mem::take(&mut progress.loss_sum))?;
        let row = Metrics {
            samples: plan.samples_after(step),
            learning_rate: Some(plan.learning_rate(step)),
            training_loss: Some(f64::from(loss_sum) / ((step - 1) % plan.steps_per_validation + 1) as f64),
            validation_loss: self.validation_loss()?,
        };
        self.record(row)
    }

    fn validation_loss(&mut self) -> Result<f64, TrainError> {
        self.validation.loss(|samples| self.learner.squared_errors(samples))
    }

    /// Adds a row to the curve, keeps the weights if they are the best yet, and fails if they have blown up.
    fn record(&mut self, row: Metrics) -> Result<(), TrainError> {
        let Trainer { job, context, .. } = self.trainer;
        let progress = &mut self.state.progress;
        if row.validation_loss < progress.curve[progress.best].validation_loss {
            progress.best = progress.curve.len();
            self.state.best_weights = self.learner.weights()?;
        }
        progress.curve.push(row);
        context.progress.status(&format!("validation loss {:.5}", row.validation_loss));

        let lowest = progress.curve[progress.best].validation_loss;
        if !has_diverged(&row, progress.curve[0].validation_loss, lowest, self.validation.loss_of_guessing_draws()) {
            return Ok(());
        }
        job.save_metrics(&progress.curve)?;
        job.discard_checkpoint()?;
        let best = (progress.best > 0)
            .then(|| job.save_unfinished(&self.trainer.best_weights(self.state, self.plan).to_bytes()));
        Err(TrainError::Diverged { samples: row.samples, lowest, loss: row.validation_loss, best: best.transpose()? })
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
fn advice(progress: &TrainingProgress) -> Option<String> {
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
