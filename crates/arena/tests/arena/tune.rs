use std::collections::HashSet;

use loa_eval::{Linear, Weights};
use loa_fixtures::arena::{entrant, load, refusal, tuned};
use loa_jobs::Context;
use loa_referee::Entrant;
use loa_rules::GameRecord;

#[test]
fn recovers_from_a_weight_of_the_wrong_sign() {
    let (folder, mut linear) = (tempfile::tempdir().unwrap(), Linear::classic_distance());
    linear.set("distance_us", 400).unwrap();
    let flags = "--param distance_us:150 --depth 1 --pairs 800 --rate 0.1 --match-pairs 100";
    let mut games = Vec::new();
    let tuner = tuned(&Entrant::from_weights("bad", linear.into()), flags, &mut games, 2);
    let summary = tuner.save(folder.path()).unwrap();
    assert!(summary.values[0].tuned < 0, "{summary}");

    let saved = Weights::load(summary.weights.as_deref().unwrap()).unwrap();
    assert_eq!(load(&summary).weights(), Some(&saved));

    let mut closing = Vec::new();
    let verdict = tuner.closing_match().unwrap().unwrap().play(&mut closing, &Context::silent(2)).unwrap();
    assert!(verdict.duel.as_ref().unwrap().estimate.elo_low.unwrap() > 50.0, "{verdict}");
    let openings = |games: &[GameRecord]| -> HashSet<_> {
        games.iter().map(|game| game.moves[..game.opening_plies.into()].to_vec()).collect()
    };
    assert!(openings(&games).is_disjoint(&openings(&closing)));
}

#[test]
fn resuming_or_extending_on_any_threads_gives_the_same_values() {
    let (folder, player) = (tempfile::tempdir().unwrap(), entrant("linear,nodes=100"));
    let flags = |pairs| format!("--pairs {pairs} --batch 4 --rate 1");
    let mut whole = Vec::new();
    let expected = tuned(&player, &flags(12), &mut whole, 1).save(folder.path()).unwrap();
    assert!(expected.values.iter().any(|value| value.tuned != value.parameter.start), "{expected}");

    let mut shorter = Vec::new();
    tuned(&player, &flags(6), &mut shorter, 2);
    for mut games in [shorter, whole[..7].to_vec(), whole[..8].to_vec(), whole.clone()] {
        assert_eq!(tuned(&player, &flags(12), &mut games, 3).save(folder.path()).unwrap(), expected);
        assert_eq!(games, whole);
    }
    let loaded = load(&expected);
    assert!(expected.values.iter().all(|v| loaded.spec().get(&v.parameter.name) == Some(&v.tuned.to_string())));
}

#[test]
fn a_value_that_ends_at_the_limit_of_its_range_is_pointed_out() {
    let folder = tempfile::tempdir().unwrap();
    let flags = "--param distance_us=-400..400:150,distance_them=0..4000:1 --depth 1 --pairs 32";
    let summary = tuned(&entrant("linear"), flags, &mut Vec::new(), 2).save(folder.path()).unwrap();
    assert_eq!(summary.values.iter().map(|value| value.at_limit).collect::<Vec<_>>(), [true, false]);
    assert!(summary.to_string().contains("distance_us ended at the limit of its range, -400..400"), "{summary}");
}

#[test]
fn what_cannot_be_tuned_is_refused_by_name() {
    assert!(refusal(&entrant("random"), "").contains("no search parameters"));
    assert!(refusal(&entrant("classic"), "--weights").contains("no linear weights"));
    assert!(refusal(&entrant("linear"), "--param distanse_us").contains("the nearest is `distance_us`"));
    assert!(!refusal(&entrant("linear"), "--param banana").contains("nearest"));
    assert!(refusal(&entrant("linear"), "--param distance_us=0..10").contains("starts at -400, outside 0..10"));
}
