use loa_eval::Linear;
use loa_records::Dataset;
use loa_rules::GameRecord;
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const MATCH: &str = "arena linear,nodes=200 linear,nodes=100";

fn games(sandbox: &Sandbox, folder: &str) -> Vec<GameRecord> {
    Dataset::open(&[sandbox.path(folder)]).unwrap().read_all().unwrap()
}

/// The figures that do not depend on how fast the games were played.
pub fn figures(summary: &Value) -> Vec<&Value> {
    let keys = ["wins", "draws", "losses", "pairs", "elo", "elo_low", "elo_high", "elo_error95", "los", "nelo", "llr"];
    keys.into_iter().chain(["verdict"]).map(|key| summary.get(key).unwrap_or_else(|| panic!("no {key}"))).collect()
}

#[test]
fn match_is_told_for_the_first_player_and_saved() {
    let sandbox = Sandbox::new();
    let summary = sandbox.json("arena linear random --nodes 300 --pairs 5");
    assert_eq!(figures(&summary)[..5], [&json!(10), &json!(0), &json!(0), &json!([0, 0, 0, 0, 5]), &Value::Null]);
    assert!(summary["elo_low"].as_f64().unwrap() > 100.0);
    assert!((1.0..=300.0).contains(&summary["players"][0]["nodes_per_move"].as_f64().unwrap()), "{summary}");
    assert_eq!(games(&sandbox, "runs/arena-1").len(), 10);

    let text = sandbox.run("arena linear random --nodes 300 --pairs 5");
    assert!(text.contains("10 won, 0 drawn, 0 lost") && text.contains("Nodes/s"), "{text}");
    assert_eq!(games(&sandbox, "runs/arena-2").len(), 10);
}

#[test]
fn more_pairs_extend_a_match_as_if_it_had_never_stopped() {
    let sandbox = Sandbox::new();
    let whole = sandbox.json(&format!("{MATCH} --pairs 12 --out whole"));
    sandbox.run(&format!("{MATCH} --pairs 5 --out parts --threads 1"));
    assert_eq!(figures(&sandbox.json(&format!("{MATCH} --pairs 12 --out parts"))), figures(&whole));
    assert_eq!(games(&sandbox, "parts"), games(&sandbox, "whole"));
}

#[test]
fn a_new_player_joins_the_games_in_a_folder() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{MATCH} --pairs 2 --out all"));
    let before = games(&sandbox, "all");
    let grown = format!("{MATCH} random --pairs 2 --out all");
    sandbox.refuses(&format!("{grown} --seed 2"), 1, &["seed = 1, not 2"]);
    sandbox.refuses(&format!("{grown} --format csv"), 1, &["format"]);
    assert!(sandbox.finish(&format!("{MATCH} --pairs 2 --out all"), 0).1.contains("Nothing was played"));
    assert!(sandbox.finish(&grown, 0).1.contains("New to the tournament: `random`"));
    let after = games(&sandbox, "all");
    assert_eq!((&after[..4], after.len()), (&before[..], 12));
    assert!(sandbox.finish(&grown, 0).1.contains("Nothing was played"));
    assert_eq!(sandbox.json("elo all")["games"], 12);
}

#[test]
fn changed_weights_or_settings_are_not_resumed() {
    let (sandbox, mut weights) = (Sandbox::new(), Linear::classic_distance());
    let command = "arena mine.toml random --nodes 50 --pairs 1 --out match";
    sandbox.write("mine.toml", weights.to_toml());
    sandbox.run(command);
    sandbox.refuses(&command.replace("50", "60"), 1, &["nodes = 50, not 60"]);
    weights.set("edge_us", -100).unwrap();
    sandbox.write("mine.toml", weights.to_toml());
    sandbox.refuses(command, 1, &["players.1.weights"]);
    assert_eq!(games(&sandbox, "match").len(), 2);
}

#[test]
fn a_result_from_saved_games_alone_says_that_nothing_was_played() {
    let sandbox = Sandbox::new();
    let is_said = |line: &str| sandbox.finish(line, 0).1.contains("Nothing was played");
    let pairs = |pairs| format!("{MATCH} --pairs {pairs} --out match");
    assert_eq!([1, 1, 2].map(|count| is_said(&pairs(count))), [false, true, false]);
    let tune = "tune linear --nodes 20 --pairs 2 --match-pairs 0 --out tuning";
    assert_eq!([tune; 2].map(is_said), [false, true]);
}

/// A build whose search was edited stores another signature, which is all that a later build sees of it.
#[test]
fn games_of_another_search_are_not_resumed() {
    let sandbox = Sandbox::new();
    for command in
        [format!("{MATCH} --out games --pairs"), "selfplay --seed 1 --player linear --out games --games".into()]
    {
        sandbox.run(&format!("{command} 1"));
        let manifest = String::from_utf8(sandbox.read("games/manifest.json")).unwrap();
        sandbox.write("games/manifest.json", manifest.replace(r#""search": ""#, r#""search": "edited-"#));
        sandbox.refuses(&format!("{command} 2"), 1, &["a build that searches differently"]);
        std::fs::remove_dir_all(sandbox.path("games")).unwrap();
    }
}

#[test]
fn games_with_no_signature_resume_while_the_search_is_the_released_one() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.toml", Linear::classic_distance().to_toml());
    let command = "arena mine.toml classic --nodes 50 --out match --pairs";
    sandbox.run(&format!("{command} 1"));
    let mut manifest: Value = serde_json::from_slice(&sandbox.read("match/manifest.json")).unwrap();
    assert!(manifest["settings"]["players"][0].as_object_mut().unwrap().remove("search").is_some());
    sandbox.write("match/manifest.json", manifest.to_string());
    assert_eq!(sandbox.json(&format!("{command} 2"))["games"], 4);
}

#[test]
fn minutes_stop_a_game_that_would_never_end() {
    assert_eq!(Sandbox::new().json("arena linear linear --depth 60 --minutes 0.002")["finish"], "stopped");
}

#[test]
fn bad_usage_is_refused_before_anything_is_written() {
    let sandbox = Sandbox::new();
    sandbox.refuses("arena random", 2, &["PLAYER"]);
    sandbox.refuses("arena random classic --nodes 5 --depth 2", 2, &["--nodes", "--depth"]);
    sandbox.refuses("arena random classic --sprt 5,0", 2, &["first bound"]);
    sandbox.refuses("arena random classic linear --sprt 0,5", 2, &["two players"]);
    sandbox.refuses("arena random classic --anchor clasic", 2, &["`clasic`", "`classic`"]);
    sandbox.refuses("arena random classic --openings none.txt", 1, &["none.txt"]);
    sandbox.refuses("arena random ugi:./none", 1, &["./none"]);
    sandbox.write("book.txt", "b1b3");
    sandbox.refuses("arena random classic --openings book.txt --log book.txt", 1, &["book.txt: it is an input"]);
    assert!(!sandbox.path("runs").exists());
}

#[test]
fn config_can_hold_a_whole_match() {
    let sandbox = Sandbox::new();
    let players = "players = [{ who = 'linear', name = 'a, b' }, 'random']";
    sandbox.write("match.toml", format!("{players}\nnodes = 100\npairs = 2\nsprt = [-5, 5]\n"));
    let summary = sandbox.json("arena --config match.toml");
    assert_eq!(
        [&summary["player"], &summary["games"], &summary["sprt"]["elo0"]],
        [&json!("a, b"), &json!(4), &json!(-5.0)]
    );
}

#[test]
fn our_own_engine_plays_the_same_over_ugi() {
    let sandbox = Sandbox::new();
    let outside = format!("\"ugi:'{}' ugi --player linear\"", crate::sandbox::LOA.replace('\\', "/"));
    let inside = sandbox.json("arena linear classic,depth=2 --nodes 200 --pairs 4");
    let over_ugi = sandbox.json(&format!("arena {outside} classic,depth=2 --nodes 200 --pairs 4 --log talk.txt"));
    assert_eq!(figures(&over_ugi), figures(&inside));
    assert!(String::from_utf8(sandbox.read("talk.txt")).unwrap().contains("go nodes 200"));
}

#[cfg(unix)]
mod unix {
    use std::process::{Command, Stdio};
    use std::time::Duration;

    use super::*;

    /// An engine that shakes hands, and does `on_go` when asked for a move.
    fn write_engine(sandbox: &Sandbox, on_go: &str) {
        let answers = format!("ugi) echo ugiok;; isready) echo readyok;; go*) {on_go};; quit) exit;;");
        sandbox.write("engine.sh", format!("while read -r line; do case $line in {answers} esac; done\n"));
    }

    #[test]
    fn faults_lose_and_are_told_counted_and_saved() {
        let faults =
            [("echo bestmove a1a1", "illegal_move"), ("exit", "crash"), ("sleep 60", "time"), ("yes info", "flood")];
        for (on_go, cause) in faults {
            let sandbox = Sandbox::new();
            write_engine(&sandbox, on_go);
            let limit = if cause == "time" { "--movetime 10 --time-margin 20" } else { "--nodes 1" };
            let (json, notes) = sandbox.finish(&format!("arena 'ugi:sh engine.sh' random {limit} --pairs 2 --json"), 0);
            let summary: Value = serde_json::from_str(&json).unwrap();
            assert_eq!((&summary["losses"], &summary["players"][1]["faults"]), (&json!(4), &json!({ cause: 4 })));
            assert!(notes.contains(&format!("game 3: `ugi:sh engine.sh` loses by {cause}")), "{notes}");
            assert!(notes.contains("forfeited 4 of 4 games"), "{notes}");
            assert!(games(&sandbox, "runs/arena-1").iter().all(|game| game.ending.name() == cause));
        }
    }

    #[test]
    fn changed_engine_is_not_resumed() {
        let (sandbox, command) = (Sandbox::new(), "arena 'ugi:sh engine.sh' random --nodes 1 --pairs 1 --out match");
        write_engine(&sandbox, "exit");
        sandbox.run(command);
        write_engine(&sandbox, "exit 1");
        sandbox.refuses(command, 1, &["players.1."]);
    }

    #[test]
    fn an_edited_import_is_not_resumed_but_a_growing_log_is() {
        let sandbox = Sandbox::new();
        let command = "arena 'ugi:sh engine.sh' random --nodes 1 --out match --pairs";
        write_engine(&sandbox, "echo asked >> engine.log; . ./think.sh");
        sandbox.write("think.sh", "echo bestmove a1a1");
        sandbox.run(&format!("{command} 1"));
        sandbox.run(&format!("{command} 2"));
        sandbox.write("think.sh", "echo bestmove a2a2");
        sandbox.refuses(&format!("{command} 2"), 1, &["another version of think.sh"]);
    }

    /// The first time that it is asked, the engine suspends the referee for longer than its whole clock.
    #[test]
    fn time_spent_suspended_decides_no_game() {
        let sandbox = Sandbox::new();
        let suspend = "kill -STOP $PPID; sleep 2.5; kill -CONT $PPID; sleep 0.1";
        write_engine(&sandbox, &format!("mkdir asked && {{ {suspend}; }}; echo bestmove b1b3"));
        sandbox.run("selfplay --player 'ugi:sh engine.sh,tc=2' --games 1 --opening-plies 0 --max-plies 1 --out games");
        assert_eq!(games(&sandbox, "games")[0].ending.name(), "ply_limit");
    }

    #[test]
    fn interrupted_match_prints_its_result_and_resumes_exactly() {
        let sandbox = Sandbox::new();
        let command = format!("{MATCH} --pairs 1000000 --out cut --json");
        let running = sandbox.command(&command).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        while Dataset::open(&[sandbox.path("cut")]).is_err() {
            std::thread::sleep(Duration::from_millis(20));
        }
        assert!(Command::new("kill").args(["-INT", &running.id().to_string()]).status().unwrap().success());
        let output = running.wait_with_output().unwrap();
        let so_far: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert!(so_far["finish"] == "stopped" && String::from_utf8_lossy(&output.stderr).contains("resumes"));

        let pairs = so_far["games"].as_u64().unwrap() / 2 + 3;
        let [resumed, whole] =
            ["cut", "whole"].map(|out| sandbox.json(&format!("{MATCH} --pairs {pairs} --out {out}")));
        assert_eq!(figures(&resumed), figures(&whole));
        assert_eq!(games(&sandbox, "cut"), games(&sandbox, "whole"));
    }
}
