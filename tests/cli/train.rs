use crate::sandbox::Sandbox;

fn with_games() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("selfplay --player classic,depth=1 --games 200 --seed 1 --out games");
    sandbox
}

#[test]
fn both_models_learn_from_results_alone_and_can_play() {
    let sandbox = Sandbox::new();
    sandbox.run("selfplay --player classic,depth=1 --games 4000 --seed 1 --out games");
    for (model, out) in [("linear", "linear.toml"), ("net --width 32 --batch 512 --samples 150k", "net.safetensors")] {
        let report = sandbox.json(&format!("train games --model {model} --out {out}"));
        let loss = report["validation_loss"].as_f64().unwrap();
        assert!(loss < report["curve"][0]["validation_loss"].as_f64().unwrap(), "{report}");
        assert!((report["quantised_validation_loss"].as_f64().unwrap() - loss).abs() < 0.002, "{report}");
        assert!(report["positions_per_second"].as_f64().unwrap() > 0.0);
        let metrics = sandbox.read(&format!("{out}.metrics.csv"));
        assert!(metrics.starts_with(b"samples,learning_rate,training_loss,validation_loss\n0,,,0."));
        assert_eq!(sandbox.json(&format!("selfplay --player {out},depth=1 --games 2 --out {out}-games"))["games"], 2);
    }
}

#[test]
fn seed_alone_decides_the_bytes() {
    let sandbox = with_games();
    let bytes = |flags: &str, out: &str| {
        sandbox.run(&format!("train games --batch 256 --samples 5000 {flags} --out {out}"));
        sandbox.read(out)
    };
    let first = bytes("--seed 1 --threads 1", "a");
    assert!(first == bytes("--seed 1 --threads 2", "elsewhere/b") && first != bytes("--seed 2", "c"));
}

#[test]
fn same_command_resumes_and_any_other_is_refused_by_name() {
    let sandbox = with_games();
    let command = "train games --samples 5000 --out net";
    assert_eq!(sandbox.json(&format!("{command} --minutes 1e-9"))["finished"], false);
    sandbox.refuses(&format!("{command} --seed 2"), 1, &["seed = 1, not 2", "net.checkpoint", "--force"]);
    let report = sandbox.json(command);
    assert_eq!((&report["finished"], &sandbox.json(command)), (&true.into(), &report));
    sandbox.refuses(&format!("{command} --skip-captures"), 1, &["skip-captures", "replace net:"]);
    std::fs::remove_file(sandbox.path("net")).unwrap();
    assert_eq!(sandbox.json(&format!("{command} --seed 2"))["finished"], true);
}

#[test]
fn inputs_and_other_files_are_never_overwritten() {
    let sandbox = with_games();
    sandbox.run("convert games --out games.csv");
    sandbox.run("train games --model linear --out linear.toml");
    sandbox.write("notes", "mine");
    let files = || ["games.csv", "linear.toml", "notes"].map(|name| sandbox.read(name));
    let before = files();
    sandbox.refuses("train games.csv --out ./games.csv", 1, &["games.csv", "input"]);
    sandbox.refuses("train games --model linear --init linear.toml --out linear.toml", 1, &["input"]);
    sandbox.refuses("train games --out notes", 1, &["notes: it exists already"]);
    assert!(files() == before);
    sandbox.write("linear.toml", "[weights]\nedge_us = -5");
    sandbox.refuses("train games --model linear --out linear.toml", 1, &["it has changed"]);
}

#[test]
fn bad_settings_and_inputs_name_the_cause() {
    let sandbox = with_games();
    sandbox.write("linear.toml", "[weights]\nedge_us = -5");
    sandbox.write("mine.csv", "a,result\n1,0\n");
    sandbox.run("train games --samples 1 --width 32 --out narrow");
    for (flags, code, phrase) in [
        ("games --width 48", 2, "multiple of 32"),
        ("games --batch 0", 2, "--batch"),
        ("games --batch 99999999", 2, "--batch times --width"),
        ("games --samples lots", 2, "20M"),
        ("games --result-share 2", 2, "--result-share"),
        ("games --mix 1,2", 2, "one weight for each"),
        ("games --mix 0", 2, "above 0"),
        ("games --drop edge_us", 2, "--model linear"),
        ("games --model linear --drop egde_us", 2, "the nearest is `edge_us`"),
        ("games --model linear --freeze edge_us", 2, "needs a weight"),
        ("games --init linear.toml", 1, "linear.toml: --model net cannot start"),
        ("games --init narrow --inputs lines", 2, "cannot become"),
        ("games --init mine.csv", 1, "mine.csv"),
        ("games --skip-plies 999", 1, "games: no position is left"),
        ("mine.csv", 1, "--target COLUMN"),
        ("absent", 1, "absent"),
    ] {
        sandbox.refuses(&format!("train {flags} --out out"), code, &[phrase]);
        assert!(!sandbox.path("out").exists());
    }
}

#[test]
fn init_names_the_shipped_weights_as_other_commands_do() {
    let sandbox = Sandbox::new();
    sandbox.run("selfplay --player net,nodes=20 --games 60 --seed 1 --out games");
    sandbox.write("net", "a file that happens to have the name");
    let start = |line: &str| sandbox.json(line)["curve"][0]["validation_loss"].as_f64().unwrap();
    let from_nothing = start("train games --samples 1k --out blank.safetensors");
    assert!(start("train games --init net --samples 1k --out mine.safetensors") < 0.7 * from_nothing);
    sandbox.run("train games --model linear --init linear --freeze quads_us --out mine.toml");
}

#[test]
fn a_runs_match_games_are_left_out() {
    let sandbox = Sandbox::new();
    sandbox.run("run --generations 1 --games 200 --width 32 --pairs 8 --out r");
    let positions =
        |data: &str| sandbox.json(&format!("train {data} --model linear --out {data}.toml"))["positions"].take();
    assert_eq!(positions("r"), positions("r/games"));
}
