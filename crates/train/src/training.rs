//! One training on games, from opening them to writing the weights.

use std::path::Path;
use std::time::Instant;

use loa_eval::{Net, Weights};
use loa_jobs::Context;

use crate::identity::settle;
use crate::job::{Job, Opened};
use crate::samples::{MAX_POOLED, Mix, Samples};
use crate::{Metrics, ModelKind, Report, Source, TrainError, TrainSettings, Trained, linear, net};

/// What fitting either model gives.
pub(crate) struct Fitted {
    pub weights: Weights,
    pub finished: bool,
    pub device: String,
    /// The samples trained on by earlier calls, and in all.
    pub samples: std::ops::Range<u64>,
    pub best: Metrics,
    pub curve: Vec<Metrics>,
    pub warnings: Vec<String>,
}

/// Trains on the games of `sources` and writes the weights to `out`, with a checkpoint and the metrics beside it.
///
/// The same call again resumes a training that was stopped or killed, and returns at once for one that finished.
/// `out` appears only when the training is finished, and is never replaced by another training's weights.
pub fn train(
    sources: &[Source],
    settings: &TrainSettings,
    out: &Path,
    context: &Context,
) -> Result<Trained, TrainError> {
    train_pooling(MAX_POOLED, sources, settings, out, context)
}

pub(crate) fn train_pooling(
    pooled: usize,
    sources: &[Source],
    settings: &TrainSettings,
    out: &Path,
    context: &Context,
) -> Result<Trained, TrainError> {
    let started = Instant::now();
    settings.check()?;
    if settings.linear.target.is_some() {
        return Err(TrainError::Usage("--target is for a table of your own, not for games".into()));
    }
    let init = settings.init_weights()?;
    let mix = Mix::open(sources)?;
    let inputs: Vec<_> = mix.files().into_iter().chain(settings.init.clone()).collect();
    let init_hash = init.as_ref().map(|init| loa_jobs::hash_bytes(&init.to_bytes()));
    let (settings, identity) = settle(settings, out, mix.identity()?, init_hash);
    let settings = &settings;
    let (job, checkpoint) = match Job::open(out, identity, &inputs, context)? {
        Opened::Finished(report) => {
            context.progress.note(&format!("{} is already trained with these settings", out.display()));
            return Ok(Trained { weights: Weights::load(out)?, report });
        }
        Opened::ToDo(job, checkpoint) => (job, checkpoint),
    };

    on_threads(context, || {
        let read = || mix.read(settings, pooled, context);
        let (fitted, samples) = match (settings.model, init) {
            (ModelKind::Net, init @ (None | Some(Weights::Net(_)))) => {
                let init = init.as_ref().and_then(Weights::net);
                let architecture = settings.net.architecture(init.map(Net::architecture))?;
                let trainer = net::Trainer::new(settings, architecture, init, &job, context)?;
                let mut samples = read()?;
                (trainer.run(&mut samples, checkpoint)?, samples)
            }
            (ModelKind::Linear, init @ (None | Some(Weights::Linear(_)))) => {
                let start = linear::starting_weights(settings, init.as_ref())?;
                let mut samples = read()?;
                (linear::fit_games(&mut samples, &start, settings, job.identity(), context)?, samples)
            }
            (model, _) => {
                let cause = format!("--model {model} cannot start from the other model's weights; change --model");
                return Err(TrainError::input(settings.init.as_slice(), cause));
            }
        };
        conclude(*job, fitted, samples, settings.model, started)
    })
}

fn conclude(
    job: Job,
    fitted: Fitted,
    samples: Samples,
    model: ModelKind,
    started: Instant,
) -> Result<Trained, TrainError> {
    let quantised_validation_loss = samples.validation.quantised_loss(&fitted.weights);
    let report = Report {
        model,
        finished: fitted.finished,
        device: fitted.device,
        positions: samples.positions(),
        validation_positions: samples.validation.positions(),
        samples: fitted.samples.end,
        best_samples: fitted.best.samples,
        validation_loss: fitted.best.validation_loss,
        quantised_validation_loss,
        policy_accuracy: samples.validation.policy_accuracy(&fitted.weights),
        positions_per_second: (fitted.samples.end - fitted.samples.start) as f64 / started.elapsed().as_secs_f64(),
        curve: fitted.curve,
        warnings: [samples.warnings, fitted.warnings].concat(),
    };
    job.save_metrics(&report.curve)?;
    if report.finished {
        job.finish(&fitted.weights.to_bytes(), &report)?;
    } else {
        job.save_unfinished(&fitted.weights.to_bytes())?;
    }
    Ok(Trained { weights: fitted.weights, report })
}

/// Does all that a training does before its first step, and counts the positions read: up to 8 million. For timing.
pub fn read_samples(sources: &[Source], settings: &TrainSettings, context: &Context) -> Result<u64, TrainError> {
    Ok(Samples::open(sources, settings, context)?.positions_read)
}

pub(crate) fn on_threads<T: Send>(
    context: &Context,
    work: impl FnOnce() -> Result<T, TrainError> + Send,
) -> Result<T, TrainError> {
    rayon::ThreadPoolBuilder::new().num_threads(context.threads.max(1)).build()?.install(work)
}
