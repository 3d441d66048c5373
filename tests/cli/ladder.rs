use loa_engine::Levels;
use loa_engine::api::{Engine, Game};
use loa_eval::Weights;
use serde_json::{Value, json};

use crate::export::edit_levels;
use crate::sandbox::Sandbox;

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
fn a_ladder_is_calibrated_in_the_place_of_the_earlier_one() {
    let sandbox = Sandbox::new();
    sandbox.run("export net --out app");
    edit_levels(&sandbox, |levels| levels.as_array_mut().unwrap().push(json!({ "name": "mine", "depth": 2 })));
    let levels = sandbox.json("export linear --out app --ladder 4 --tolerance 400 --max-plies 80")["levels"].take();
    assert_eq!(names(&levels)[4..], ["1", "2", "3", "4", "mine"]);
    let rating = |level: &Value| level["calibration"].as_str().unwrap().split(' ').next().unwrap().parse().unwrap();
    let ratings: Vec<i32> = levels.as_array().unwrap()[4..8].iter().map(rating).collect();
    assert!(ratings.is_sorted() && (-500..-100).contains(&ratings[0]), "{ratings:?}");
    assert_eq!(levels[5]["basis"]["target"], "rung 2 of 4");
}

#[test]
fn an_outdated_ladder_is_brought_up_to_date_under_its_users_names() {
    let sandbox = Sandbox::new();
    let mut expected = sandbox.json("export net --out app")["levels"].take();
    let customise = |levels: &mut Value| {
        levels[5]["name"] = "Fox".into();
        levels.as_array_mut().unwrap().remove(6);
    };
    customise(&mut expected);
    edit_levels(&sandbox, |levels| {
        customise(levels);
        for level in &mut levels.as_array_mut().unwrap()[4..] {
            level["basis"]["search"] = "0123456789abcdef".into();
            level["depth"] = 9.into();
        }
    });
    assert_eq!(sandbox.json("export net --out app")["levels"], expected);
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

/// Level 1 plays by instinct alone, so no change to the search may change its moves.
#[test]
fn a_stored_ladder_opens_and_plays_as_it_did() {
    let levels = include_str!("../samples/v3/levels.json");
    let mut engine = Engine::load(include_bytes!("../samples/v1/export/weights.json"), Some(levels)).unwrap();
    assert_eq!(engine.levels().get("7").unwrap().to_string(), "depth 3, noise 20, haste 67");
    let mut game = Game::default();
    for _ in 0..8 {
        let result = engine.best_move(&game, "1", 7, &false.into()).unwrap();
        game.play(&result.best.to_string()).unwrap();
    }
    assert_eq!(game.moves().join(" "), "g8g6 h7f7 d8d6 h4g5 g1a1 a2c2 e8a8 h6e3");
}
