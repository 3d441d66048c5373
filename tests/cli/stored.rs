//! Files as earlier versions wrote them. `tests/samples/README.md` says how each was made.

use crate::sandbox::Sandbox;
use crate::selfplay::games;

fn samples() -> Sandbox {
    samples_of("v1")
}

fn samples_of(version: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, bytes) in sandbox.files(format!("{}/tests/samples/{version}", env!("CARGO_MANIFEST_DIR"))) {
        sandbox.write(&name, bytes);
    }
    sandbox
}

#[test]
fn games_open_whole_from_every_format() {
    let sandbox = samples();
    let expected = games(&sandbox, "games.pgn");
    assert!(expected.len() == 4 && expected.iter().all(|game| game.scores.last().unwrap().is_some()));
    for stored in ["parquet-dataset", "csv-dataset", "shards", "games.parquet", "games.sgf"] {
        let mut read = games(&sandbox, stored);
        read.sort_by_key(|game| game.game);
        for game in &mut read {
            // Only manifests held the identities.
            assert_eq!(game.first_identity.is_empty(), stored.starts_with("games."), "{stored}");
            game.first_identity.clear();
            game.second_identity.clear();
        }
        assert_eq!(read, expected, "{stored}");
    }
}

#[test]
fn games_of_version_2_open_with_their_best_moves_and_identities() {
    let sandbox = samples_of("v2");
    let expected = games(&sandbox, "games.pgn");
    assert_eq!(expected.len(), 4);
    assert_eq!(expected[0].first_identity, "nodes=50,weights=520dab08bbbd1258");
    assert!(expected.iter().all(|game| game.best_moves.last().unwrap().is_some()));
    for stored in ["parquet-dataset", "csv-dataset", "games.parquet", "games.sgf"] {
        assert_eq!(games(&sandbox, stored), expected, "{stored}");
    }
}

#[test]
fn a_dataset_of_version_1_is_upgraded_when_it_is_extended() {
    let sandbox = samples();
    let before = games(&sandbox, "selfplay-dataset");
    let stored = sandbox.files("selfplay-dataset");
    let line = "selfplay --player random --max-plies 3 --opening-plies 1 --out selfplay-dataset --games";
    sandbox.run(&format!("{line} 4096"));
    assert_eq!(sandbox.files("selfplay-dataset"), stored);
    sandbox.run(&format!("{line} 4100"));
    assert_eq!(games(&sandbox, "selfplay-dataset")[..4096], before);
    sandbox.run(&format!("{} 4100 --seed 1", line.replace("selfplay-dataset", "at-once")));
    assert_eq!(sandbox.files("selfplay-dataset"), sandbox.files("at-once"));
}

#[test]
fn weights_give_the_scores_that_they_were_exported_with() {
    for (version, file, vectors) in [
        ("v1", "run/best.safetensors", "net-vectors.json"),
        ("v1", "run/linear.toml", "export/vectors.json"),
        ("v1", "export/weights.json", "export/vectors.json"),
        ("v2", "run/best.safetensors", "net-vectors.json"),
    ] {
        let sandbox = samples_of(version);
        let weights = loa_eval::Weights::load(&sandbox.path(file)).unwrap();
        let vectors: serde_json::Value = serde_json::from_slice(&sandbox.read(vectors)).unwrap();
        let positions = vectors["positions"].as_array().unwrap();
        assert!(positions.len() >= 10);
        for vector in positions {
            let position = vector["fen"].as_str().unwrap().parse().unwrap();
            assert_eq!(vector["evaluation"], weights.evaluate(&position).0, "{file}: {position}");
            if weights.has_policy() {
                let texts = vector["legal_moves"].as_array().unwrap();
                let moves: Vec<_> = texts.iter().map(|text| text.as_str().unwrap().parse().unwrap()).collect();
                assert_eq!(vector["logits"], serde_json::json!(weights.logits(&position, &moves)), "{position}");
            }
        }
    }
}

#[test]
fn a_run_reopens_with_its_ratings_and_goes_on() {
    // A run of version 1 finds the sizes that it was started with even without its config.
    for (version, config) in [("v1", "run.toml"), ("v1", "--ramp 1"), ("v2", "run.toml")] {
        let sandbox = samples_of(version);
        let line = format!("run {config} --out run --generations");
        let before = sandbox.read("run/ratings.csv");
        assert_eq!(sandbox.json(&format!("{line} 1"))["games"], 40);
        assert_eq!(sandbox.read("run/ratings.csv"), before);
        assert_eq!(sandbox.json(&format!("{line} 2"))["games"], 80);
        assert_eq!(sandbox.json(&format!("{line} 3"))["games"], 120);
    }
}

#[test]
fn a_training_that_version_1_left_halfway_goes_on() {
    let sandbox = samples();
    let line =
        "train run/games/001 --width 32 --batch 64 --samples 1M --learning-rate 0.0001 --out halfway.safetensors";
    // The second call reads the checkpoint that the first one wrote.
    for _ in 0..2 {
        let report = sandbox.json(&format!("{line} --minutes 1e-9"));
        assert_eq!(report["samples"], 56_448);
        assert!((report["quantised_validation_loss"].as_f64().unwrap() - 0.139_612).abs() < 1e-6, "{report}");
    }
    let report = sandbox.json(line);
    let next = &report["curve"][6];
    assert!(next["samples"] == 60_288 && next["training_loss"].as_f64().unwrap() < 0.17, "{report}");
    assert_eq!(report["finished"], true);
}

#[test]
fn a_tuned_player_of_the_shipped_net_opens() {
    let sandbox = Sandbox::new();
    sandbox.write("tuned.player", include_str!("../samples/v1/tuned-net.player"));
    assert_eq!(sandbox.json("arena tuned.player classic --nodes 30 --pairs 1")["games"], 2);
}

#[test]
fn checkpoints_fits_levels_books_and_players_open() {
    let sandbox = samples();
    let note = sandbox.finish("train run/games/001 --model linear --out fitted.toml", 0).1;
    assert!(note.contains("already trained"), "{note}");
    let frozen = sandbox.json("train table.csv --model linear --target result --init table.toml --freeze x");
    assert_eq!(frozen["weights"][0]["integer"].to_string(), weight_of_x(&sandbox));
    assert_eq!(
        sandbox.json("arena export,level=club tuned.player --nodes 30 --pairs 3 --openings book.txt")["games"],
        6
    );
}

fn weight_of_x(sandbox: &Sandbox) -> String {
    let table = String::from_utf8(sandbox.read("table.toml")).unwrap();
    table.lines().find_map(|line| line.strip_prefix("x = ")).unwrap().into()
}

#[test]
fn a_later_version_is_refused_by_name() {
    let sandbox = samples();
    for (file, key, line) in [
        ("csv-dataset/manifest.json", "\"version\": ", "inspect csv-dataset"),
        ("run/run.json", "\"format\": ", "run run.toml --out run"),
        ("fitted.toml", "format = ", "inspect fitted.toml"),
        ("table.toml", "format = ", "train table.csv --model linear --target result --init table.toml"),
        ("export/weights.json", "\"format\": ", "selfplay --player export"),
        ("export/levels.json", "\"format\": ", "selfplay --player export"),
    ] {
        let stored = String::from_utf8(sandbox.read(file)).unwrap();
        sandbox.write(file, stored.replacen(&format!("{key}1"), &format!("{key}99"), 1));
        sandbox.refuses(line, 1, &["version 99"]);
        sandbox.write(file, stored);
    }
}

#[test]
fn a_level_of_version_1_is_recalibrated_to_the_strength_that_it_states() {
    let sandbox = samples();
    let levels = sandbox.json("export linear --out export --tolerance 400")["levels"].take();
    assert_eq!(levels[4]["name"], "club");
    assert_eq!(levels[4]["basis"]["target"], "36");
}

#[test]
fn a_level_of_version_1_is_outdated_once_the_search_is_not_that_of_the_release() {
    let sandbox = samples();
    let weights = loa_eval::Weights::load(&sandbox.path("export/weights.json")).unwrap();
    let searches_as_released = loa_referee::level_signature(&weights).starts_with("0.1-");
    let notes = sandbox.finish("arena export,level=club random --pairs 1", 0).1;
    assert_eq!(notes.contains("under another search"), !searches_as_released, "{notes}");
}

#[test]
fn levels_of_version_2_open_with_what_they_were_calibrated_for() {
    let levels = String::from_utf8(samples_of("v2").read("levels.json")).unwrap();
    let levels = loa_engine::Levels::from_json(&levels).unwrap();
    let basis = levels.get("club").unwrap().basis.as_ref().unwrap();
    assert_eq!(basis.target, "0");
    assert_eq!(basis.flags, ["--tolerance=400"]);
}
