use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use loa_jobs::{Context, Progress, Stop};
use tempfile::tempdir;

use super::{games, settings, source};
use crate::training::train_pooling;
use crate::{Source, TrainError, Trained, train};

const QUICK: &str = "--width 32 --batch 256 --samples 25000 --result-share 0 --learning-rate 0.004";

fn run(source: &Source, flags: &str, out: &Path, threads: usize) -> Result<Trained, TrainError> {
    train(std::slice::from_ref(source), &settings(flags), out, &Context::silent(threads))
}

/// Asks for a stop after so many samples.
struct StopAfter(Stop, u64, AtomicU64);

impl Progress for StopAfter {
    fn begin(&self, _: &str, _: &str, _: u64, _: u64) {}
    fn advance(&self, units: u64) {
        if self.2.fetch_add(units, Ordering::Relaxed) >= self.1 {
            self.0.request();
        }
    }
    fn status(&self, _: &str) {}
    fn note(&self, _: &str) {}
    fn expect(&self, _: u64) {}
    fn end(&self) {}
}

pub(super) fn stopping_after(samples: u64, threads: usize) -> Context {
    let stop = Stop::default();
    Context { stop: stop.clone(), progress: Arc::new(StopAfter(stop, samples, 0.into())), ..Context::silent(threads) }
}

#[test]
fn net_learns_and_fine_tuning_starts_where_it_ended() {
    let folder = tempdir().unwrap();
    let (source, first) = (source(folder.path(), &games(1, 300), 300), folder.path().join("first"));
    let report = run(&source, QUICK, &first, 1).unwrap().report;
    assert!(report.validation_loss < 0.7 * report.curve[0].validation_loss, "{report}");
    assert!((report.quantised_validation_loss / report.validation_loss - 1.0).abs() < 0.05, "{report}");

    let flags = format!("--samples 1000 --result-share 0 --learning-rate 0.0001 --init {}", first.display());
    let tuned = run(&source, &flags, &folder.path().join("second"), 1).unwrap().report;
    assert!((tuned.curve[0].validation_loss / report.quantised_validation_loss - 1.0).abs() < 0.01, "{tuned}");
}

#[test]
fn interrupted_training_ends_as_an_uninterrupted_one_on_any_threads() {
    let folder = tempdir().unwrap();
    let sources = [source(folder.path(), &games(1, 240), 20)];
    let settings = settings("--batch 256 --samples 20000 --result-share 0");
    for pooled in [1_000_000, 6000] {
        let [whole, pieces] = ["whole", "pieces"].map(|name| folder.path().join(format!("{name}{pooled}")));
        let expected = train_pooling(pooled, &sources, &settings, &whole, &Context::silent(1)).unwrap();
        let mut calls = 0;
        while !train_pooling(pooled, &sources, &settings, &pieces, &stopping_after(4000, 1 + calls % 2))
            .unwrap()
            .report
            .finished
        {
            assert!(!pieces.exists() && crate::unfinished_path(&pieces).exists());
            calls += 1;
        }
        assert!(calls >= 3 && !crate::unfinished_path(&pieces).exists());
        assert!(expected.report.best_samples > 0, "the weights must have moved: {}", expected.report);
        for extension in ["", "metrics.csv"] {
            let [whole, pieces] = [&whole, &pieces].map(|out| fs::read(out.with_extension(extension)).unwrap());
            assert!(whole == pieces, "`{extension}` differs with a pool of {pooled}");
        }
    }
}

#[test]
fn overfitted_training_keeps_its_best_weights_and_says_so() {
    let folder = tempdir().unwrap();
    let source = source(folder.path(), &games(3, 60), 60);
    let flags = "--width 32 --batch 256 --samples 200000 --result-share 1 --weight-decay 0 --learning-rate 0.0004";
    let report = run(&source, flags, &folder.path().join("net"), 1).unwrap().report;
    let losses: Vec<_> = report.curve.iter().map(|row| row.validation_loss).collect();
    assert_eq!(report.validation_loss, losses.iter().copied().fold(1.0, f64::min));
    assert!(report.best_samples < report.samples && report.warnings.concat().contains("overfitted"), "{losses:?}");
    assert!(
        (report.quantised_validation_loss - report.validation_loss).abs()
            < (losses[losses.len() - 1] - report.validation_loss) / 2.0
    );
}

#[test]
fn divergence_stops_with_a_reason_and_leaves_the_output_free() {
    let folder = tempdir().unwrap();
    let (source, out) = (source(folder.path(), &games(4, 60), 60), folder.path().join("net"));
    for rate in ["100", "1e38"] {
        let error = run(&source, &format!("--batch 256 --samples 25000 --learning-rate {rate}"), &out, 1).unwrap_err();
        assert!(matches!(error, TrainError::Diverged { .. }) && !out.exists(), "{error}");
    }
    assert!(run(&source, "--samples 1000", &out, 1).unwrap().report.finished);
}

#[test]
fn damaged_checkpoint_is_refused_by_name() {
    let folder = tempdir().unwrap();
    let (sources, out) = ([source(folder.path(), &games(5, 20), 20)], folder.path().join("net"));
    train(&sources, &settings(QUICK), &out, &stopping_after(500, 1)).unwrap();
    let path = out.with_extension("checkpoint");
    let whole = fs::read(&path).unwrap();
    for place in (0..40).map(|index| index * index * index * 31 % whole.len()) {
        let mut flipped = whole.clone();
        flipped[place] ^= 4;
        for bytes in [&flipped[..], &whole[..place]] {
            fs::write(&path, bytes).unwrap();
            let error = run(&sources[0], QUICK, &out, 1).unwrap_err().to_string();
            assert!(error.contains("net.checkpoint: it is damaged"), "byte {place}: {error}");
        }
    }
}

#[test]
fn two_games_train_with_a_warning_and_one_is_refused() {
    let folder = tempdir().unwrap();
    let games: Vec<_> = games(6, 9).into_iter().filter(|game| !loa_records::is_validation(game)).collect();
    let with = |count: usize| {
        let folder = folder.path().join(count.to_string());
        run(&source(&folder, &games[..count], 9), "--samples 500", &folder.join("net"), 1)
    };
    assert!(with(2).unwrap().report.warnings[0].contains("so few games"));
    assert!(with(1).unwrap_err().to_string().contains("too few"));
}
