use loa_eval::{Linear, Weights};
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

fn with_distance_weights() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("distance.toml", Weights::from(Linear::classic_distance()).to_bytes());
    sandbox
}

#[test]
fn linear_json_and_the_vectors_features_give_the_vectors_evaluations() {
    let sandbox = Sandbox::new();
    sandbox.run("export linear --out app");
    let [file, vectors] = ["app/weights.json", "app/vectors.json"]
        .map(|name| serde_json::from_slice::<Value>(&sandbox.read(name)).unwrap());
    let positions = vectors["positions"].as_array().unwrap();
    assert!(positions.len() > 300 && positions.iter().any(|vector| vector["legal_moves"][0] == "0000"));
    for vector in positions {
        let terms = file["weights"].as_object().unwrap().values().zip(vector["features"].as_array().unwrap());
        let sum: i64 = terms.map(|(weight, value)| weight.as_i64().unwrap() * value.as_i64().unwrap()).sum();
        assert_eq!(vector["evaluation"], (sum / file["divisor"].as_i64().unwrap()).clamp(-10_000, 10_000));
    }
}

#[test]
fn an_export_is_the_same_whatever_the_vector_instructions() {
    let sandbox = Sandbox::new();
    for (name, _) in loa_rules::simd::available() {
        sandbox.run(&format!("export net --out {name} --simd {name}"));
        for file in ["weights.safetensors", "vectors.json", "level-vectors.json"] {
            let first = loa_rules::simd::available()[0].0;
            assert!(
                sandbox.read(&format!("{name}/{file}")) == sandbox.read(&format!("{first}/{file}")),
                "{name}/{file}"
            );
        }
    }
}

#[test]
fn calibrated_levels_meet_their_targets_on_fresh_openings() {
    let sandbox = with_distance_weights();
    let export = "export distance.toml --out app --level novice=-150 --level twin=classic,depth=1 --tolerance 80";
    let levels = sandbox.json(export)["levels"].clone();
    for (level, opponent, wanted) in [("novice", "classic", -150.0), ("twin", "classic,depth=1", 0.0)] {
        let result = sandbox.json(&format!("arena app,level={level} {opponent} --pairs 200 --seed 99"));
        assert!((result["elo"].as_f64().unwrap() - wanted).abs() < 80.0, "{level}: {result}");
    }
    assert_eq!(sandbox.json(&format!("{export} --threads 1"))["levels"], levels);
}

#[test]
fn a_request_that_cannot_be_met_is_refused_and_writes_no_export() {
    let sandbox = with_distance_weights();
    let export = "export distance.toml --out app --level";
    sandbox.refuses(&format!("{export} baby=random"), 1, &["`baby`", "even the weakest level is stronger"]);
    sandbox.refuses(&format!("{export} club"), 2, &["NAME=ELO"]);
    sandbox.refuses(&format!("{export} club=nan"), 2, &["within 4000"]);
    sandbox.refuses(&format!("{export} club=1 --level Club=2"), 2, &["twice"]);
    sandbox.refuses(&format!("{export} club=clasic"), 1, &["a player is classic"]);
    assert!(!sandbox.path("app/levels.json").exists());
}

#[test]
fn an_export_replaces_an_earlier_one_and_no_other_file() {
    let sandbox = with_distance_weights();
    sandbox.write("game/levels.json", "[\"forest\", \"cave\"]");
    sandbox.refuses("export net --out game", 1, &["levels.json: its levels cannot be kept"]);
    sandbox.run("export distance.toml --out app");
    sandbox.refuses("export app/weights.toml --out app", 1, &["weights.toml: it is an input"]);
    sandbox.run("export net --out app");
    assert!(sandbox.path("app/weights.safetensors").exists() && !sandbox.path("app/weights.json").exists());
}

const QUICK: &str = "--out app --tolerance 400";

fn levels_of(sandbox: &Sandbox) -> Value {
    serde_json::from_slice::<Value>(&sandbox.read("app/levels.json")).unwrap()["levels"].take()
}

pub fn edit_levels(sandbox: &Sandbox, edit: impl FnOnce(&mut Value)) {
    let mut file: Value = serde_json::from_slice(&sandbox.read("app/levels.json")).unwrap();
    edit(&mut file["levels"]);
    sandbox.write("app/levels.json", file.to_string());
}

#[test]
fn adding_a_level_keeps_the_others_and_the_edits() {
    let sandbox = with_distance_weights();
    sandbox.run(&format!("export distance.toml {QUICK} --level novice=-200"));
    edit_levels(&sandbox, |levels| {
        levels[0]["name"] = "gentle".into();
        levels[4]["noise"] = 77.into();
    });
    let before = levels_of(&sandbox);
    sandbox.run(&format!("export distance.toml {QUICK} --level twin=classic,depth=1"));
    let after = levels_of(&sandbox);
    assert_eq!(after.as_array().unwrap()[..5], before.as_array().unwrap()[..]);
    assert_eq!(after[5]["name"], "twin");
}

#[test]
fn new_weights_are_calibrated_as_each_level_was_asked_for() {
    let sandbox = with_distance_weights();
    let levels = "--tolerance 400 --rules olympiad --max-plies 90 --level novice=-200 --level twin=classic,depth=1";
    sandbox.run(&format!("export distance.toml --out app {levels}"));
    let before = levels_of(&sandbox);
    edit_levels(&sandbox, |levels| levels[4]["movetime"] = 5000.into());
    assert!(sandbox.finish("export linear --out app", 0).1.contains("Recalibrating novice=-200"));
    let mut afresh = sandbox.json(&format!("export linear --out afresh {levels}"))["levels"].take();
    afresh[4]["movetime"] = 5000.into();
    assert_eq!(levels_of(&sandbox), afresh);
    assert_ne!(afresh[5], before[5]);
}

#[test]
fn a_level_of_another_search_is_pointed_out_and_recalibrated() {
    let sandbox = with_distance_weights();
    let warnings = || sandbox.finish("arena app,level=novice random --pairs 1", 0).1;
    sandbox.run(&format!("export distance.toml {QUICK} --level novice=-200"));
    let calibrated = levels_of(&sandbox);
    assert!(!warnings().contains("warning"));
    edit_levels(&sandbox, |levels| {
        levels[4]["basis"]["search"] = "0123456789abcdef".into();
        levels[4]["noise"] = 0.into();
    });
    assert!(warnings().contains("under another search") && warnings().contains("`novice`"));
    sandbox.run("export distance.toml --out app");
    assert_eq!(levels_of(&sandbox), calibrated);
}

#[test]
fn a_program_that_only_the_levels_name_is_never_run() {
    let sandbox = with_distance_weights();
    sandbox.run("export distance.toml --out app");
    sandbox.write("engine.player", "ugi:touch ran");
    for target in ["ugi:touch ran", "engine.player"] {
        edit_levels(&sandbox, |levels| {
            levels[1]["calibration"] = "even".into();
            levels[1]["basis"] = json!({ "target": target, "search": "" });
        });
        sandbox.refuses("export linear --out app", 1, &["cannot recalibrate `medium`", "--level 'medium=TARGET'"]);
    }
    assert!(!sandbox.path("ran").exists());
}
