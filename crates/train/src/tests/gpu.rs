//! Whole trainings on a graphics card. scripts/gpu-check.sh runs them.

use std::fs;
use std::path::Path;

use loa_jobs::Context;
use tempfile::tempdir;

use super::net::stopping_after;
use super::{games, settings, source};
use crate::training::train_pooling;
use crate::{Report, Source};

/// Small enough that the games are read again and again, well ahead of the step that a checkpoint records.
const POOLED: usize = 3000;

fn run(device: &str, source: &Source, out: &Path, context: &Context) -> Report {
    let flags = format!("--width 32 --batch 250 --samples 30100 --td-lambda 0 --learning-rate 0.004 --device {device}");
    train_pooling(POOLED, std::slice::from_ref(source), &settings(&flags), out, context).unwrap().report
}

#[test]
fn gpu_training_repeats_bit_for_bit_even_if_interrupted() {
    let folder = tempdir().unwrap();
    let source = source(folder.path(), &games(1, 200), 20);
    let [whole, pieces] = ["whole", "pieces"].map(|name| folder.path().join(name));
    let expected = run("gpu", &source, &whole, &Context::silent(1));
    assert!(!run("gpu", &source, &pieces, &stopping_after(6000, 2)).finished);
    let actual = run("gpu", &source, &pieces, &Context::silent(2));
    assert_eq!(actual.validation_loss, expected.validation_loss);
    assert!(fs::read(whole).unwrap() == fs::read(pieces).unwrap());
}

#[test]
fn checkpoint_resumes_on_the_other_device_and_reaches_the_cpus_loss() {
    let folder = tempdir().unwrap();
    let source = source(folder.path(), &games(1, 200), 20);
    let expected = run("cpu", &source, &folder.path().join("cpu"), &Context::silent(1));
    assert!(expected.validation_loss < 0.9 * expected.curve[0].validation_loss, "{expected}");
    for [first, second] in [["cpu", "gpu"], ["gpu", "cpu"], ["gpu", "gpu"]] {
        let out = folder.path().join(format!("{first}-{second}"));
        let stopped = run(first, &source, &out, &stopping_after(16_000, 1));
        // This would stop short again if it had started afresh.
        let resumed = run(second, &source, &out, &stopping_after(16_000, 1));
        assert!(!stopped.finished && resumed.finished);
        assert_eq!(
            [&stopped, &resumed].map(|report| report.device == "cpu"),
            [first, second].map(|name| name == "cpu")
        );
        assert!((resumed.validation_loss / expected.validation_loss - 1.0).abs() < 0.001, "{resumed}\n{expected}");
    }
}
