use loa_eval::linear::feature_index;
use loa_eval::{Linear, Weights};
use loa_jobs::Context;
use loa_rules::Score;
use tempfile::tempdir;

use super::{games, settings, source};
use crate::{Trained, train};

/// Fits to games whose scores are those of the classic distance: 4 points a step.
fn fit(flags: &str, threads: usize) -> Trained {
    let teacher = Weights::from(Linear::classic_distance());
    let mut games = games(1, 250);
    for game in &mut games {
        let scores: Vec<Option<Score>> =
            game.replay().unwrap().positions().iter().map(|at| Some(teacher.evaluate(at))).collect();
        game.scores = scores[..game.moves.len()].to_vec();
    }
    let folder = tempdir().unwrap();
    let mut init = Linear::classic_distance();
    init.set("walls_us", 1234).unwrap();
    std::fs::write(folder.path().join("init"), init.to_toml()).unwrap();
    let flags = format!("--model linear --result-share 0 --td-lambda 0 {flags}")
        .replace("INIT", folder.path().join("init").to_str().unwrap());
    train(
        &[source(folder.path(), &games, 250)],
        &settings(&flags),
        &folder.path().join("out"),
        &Context::silent(threads),
    )
    .unwrap()
}

fn weights(trained: &Trained) -> &[i32] {
    let Weights::Linear(linear) = &trained.weights else { panic!("it is a net") };
    linear.weights()
}

#[test]
fn fit_recovers_the_weights_that_gave_the_scores_on_any_threads() {
    let trained = fit("", 1);
    assert_eq!(weights(&trained), Linear::classic_distance().weights());
    assert!(trained.report.quantised_validation_loss < 1e-12 && trained.report.curve[0].validation_loss > 0.001);
    assert_eq!(fit("", 3).report.validation_loss, trained.report.validation_loss);
}

#[test]
fn frozen_features_keep_their_weights_and_dropped_ones_have_none() {
    let trained = fit("--init INIT --freeze walls_us,EDGE_THEM=-77 --drop distance_us", 1);
    let weight = |name| weights(&trained)[feature_index(name).unwrap()];
    assert_eq!(["walls_us", "edge_them", "distance_us"].map(weight), [1234, -77, 0]);
    assert!(weight("spread_us") < -100, "other features stand in for the distance");
}

#[test]
fn only_a_fit_that_ends_worse_than_its_init_says_so() {
    let is_worse = |flags| fit(flags, 1).report.warnings.iter().any(|warning| warning.contains("worse than --init"));
    assert!(is_worse("--init INIT --freeze pieces_us=20000"));
    assert!(!is_worse("--init INIT"));
    assert!(!is_worse("--freeze pieces_us=20000"));
}
