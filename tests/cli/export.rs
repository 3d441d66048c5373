use loa_eval::{Linear, Weights};
use serde_json::Value;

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
    sandbox.refuses("export net --out game", 1, &["levels.json exists"]);
    sandbox.run("export distance.toml --out app");
    sandbox.refuses("export app/weights.toml --out app", 1, &["its own export"]);
    sandbox.run("export net --out app");
    assert!(sandbox.path("app/weights.safetensors").exists() && !sandbox.path("app/weights.json").exists());
}
