//! Tuning an outside engine's options.

use loa_arena::TuneSummary;
use loa_fixtures::arena::{load, refusal, tuned};

use crate::fixtures::entrant;

#[test]
fn outside_engines_options_are_tuned_from_the_given_value() {
    let (folder, player) = (tempfile::tempdir().unwrap(), entrant("mock sound,option.Style=40,nodes=1"));
    let mut games = Vec::new();
    let summary =
        tuned(&player, "--pairs 8 --batch 2 --param style=30..50:3", &mut games, 2).save(folder.path()).unwrap();
    let parameter = &summary.values[0].parameter;
    assert_eq!((&*parameter.name, parameter.start, parameter.max, parameter.step), ("option.Style", 40, 50, 3.0));
    assert!(games.chunks(2).all(|pair| pair[0].moves != pair[1].moves), "the two sides had different options");
    assert!(std::fs::read_to_string(&summary.plot).unwrap().contains("option.Style: 40"));
}

#[test]
fn an_option_that_is_set_stays_fixed_unless_it_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let player = entrant("mock sound,option.depth=1,nodes=1");
    let tune = |flags: &str| {
        let flags = format!("--pairs 2 --max-plies 20 {flags}");
        tuned(&player, &flags, &mut Vec::new(), 1).save(folder.path()).unwrap()
    };
    let names = |summary: &TuneSummary| summary.values.iter().map(|v| v.parameter.name.clone()).collect::<Vec<_>>();
    let summary = tune("");
    assert_eq!(names(&summary), ["option.Style"]);
    assert_eq!(load(&summary).spec().get("option.depth"), Some("1"));
    assert!(summary.to_string().contains("Fixed    option.depth=1"), "{summary}");

    let summary = tune("--param Depth");
    assert!(names(&summary) == ["option.Depth"] && summary.fixed.is_empty(), "{summary}");
    assert!(refusal(&entrant("mock sound,option.Depth=1,option.Style=5"), "").contains("--param 'option.Style'"));
}

#[test]
fn a_range_beyond_the_declared_one_is_refused() {
    assert!(refusal(&entrant("mock sound"), "--param Style=0..500").contains("from 0 to 100"));
}
