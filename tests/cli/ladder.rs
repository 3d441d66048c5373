use loa_engine::Levels;
use loa_eval::{Linear, Weights};
use serde_json::Value;

use crate::sandbox::Sandbox;

/// Few and short games.
const QUICK: &str = "--out app --tolerance 400 --max-plies 80";
const STANDARD: [&str; 4] = ["easy", "medium", "hard", "expert"];

fn names(levels: &Value) -> Vec<&str> {
    levels.as_array().unwrap().iter().map(|level| level["name"].as_str().unwrap()).collect()
}

#[test]
fn the_shipped_ladder_is_calibrated_for_the_shipped_net_and_this_search() {
    let levels = Levels::from_json(include_str!("../../data/levels.json")).unwrap();
    let net = Weights::from_bytes(include_bytes!("../../data/net.safetensors")).unwrap();
    let is_current = loa_referee::outdated_levels(&levels, &net).is_empty();
    assert!(is_current, "the net or the search has changed: run scripts/ship-ladder.sh");
    assert!(levels.iter().take(STANDARD.len()).eq(Levels::default().iter()), "run scripts/ship-ladder.sh");
}

#[test]
fn the_shipped_net_is_exported_with_its_ladder_and_plays_it_by_name() {
    let sandbox = Sandbox::new();
    let levels = sandbox.json("export net --out app")["levels"].take();
    assert_eq!(names(&levels), [&STANDARD[..], &["1", "2", "3", "4", "5", "6", "7", "8", "9", "10"]].concat());
    assert!(["depth", "noise", "haste"].iter().all(|key| levels[13][key] == levels[2][key]), "10 is hard");
    assert!(!sandbox.path("app/.calibration.json").exists(), "no games were played");

    let wins = |players: &str| sandbox.json(&format!("arena {players} --pairs 20"))["wins"].as_u64().unwrap();
    assert!(wins("net,level=3 net,level=1") >= 30);
    assert_eq!(wins("app,level=2 net,level=1"), wins("net,level=2 app,level=1"));

    assert_eq!(names(&sandbox.json("export net --out app --ladder 0")["levels"]), STANDARD);
    assert_eq!(names(&sandbox.json("export net --out app")["levels"]), STANDARD);
    assert_eq!(names(&sandbox.json("export linear --out other")["levels"]), STANDARD);
}

#[test]
fn a_ladder_replaces_the_earlier_one_and_follows_new_weights_under_its_users_names() {
    let sandbox = Sandbox::new();
    sandbox.run("export net --out app");
    let first = sandbox.json(&format!("export linear {QUICK} --ladder 3 --level club=0"))["levels"].take();
    assert_eq!(names(&first)[4..], ["1", "2", "3", "club"]);
    assert!(first[4]["haste"] == 1000 && first[7]["noise"] == 20, "{first}");

    let mut file: Value = serde_json::from_slice(&sandbox.read("app/levels.json")).unwrap();
    file["levels"][5]["name"] = "Fox".into();
    file["levels"].as_array_mut().unwrap().remove(6);
    sandbox.write("app/levels.json", file.to_string());
    sandbox.write("distance.toml", Weights::from(Linear::classic_distance()).to_bytes());
    let second = sandbox.json("export distance.toml --out app")["levels"].take();
    assert_eq!(names(&second)[4..], ["1", "Fox", "club"]);
    assert_eq!(second[5]["basis"]["target"], "rung 2 of 3");
    assert_ne!(second[5]["calibration"], first[5]["calibration"]);
}

#[test]
fn a_ladder_that_cannot_be_made_is_refused() {
    let sandbox = Sandbox::new();
    for rungs in ["1", "21", "ten"] {
        sandbox.refuses(&format!("export net --out app --ladder {rungs}"), 2, &["from 2 to 20 levels"]);
    }
    sandbox.refuses("export net --out app --ladder 10 --level 3=100", 2, &["both make a level `3`"]);
    assert!(!sandbox.path("app").exists());
}
