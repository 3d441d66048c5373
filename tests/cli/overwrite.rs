//! A command replaces only what the same job wrote, or what `--force` allows, and never an input.

use crate::sandbox::{LOA, Sandbox};
use crate::selfplay::games;

const MINE: &[u8] = b"my notes\n";
const TRAIN: &str = "train games --model linear --out fit";
const TUNE: &str = "tune linear --weights --depth 1 --pairs 2 --match-pairs 0 --out tuning";

fn with_games() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("selfplay --player linear,nodes=10 --games 60 --seed 1 --out games");
    sandbox
}

#[test]
fn a_file_that_records_no_job_needs_force() {
    for (line, file) in [
        ("convert games --out games.pgn", "games.pgn"),
        ("openings --count 2 --out book.txt", "book.txt"),
        (TRAIN, "fit"),
        (TRAIN, "fit.checkpoint"),
        (TRAIN, "fit.metrics.csv"),
        (TRAIN, "fit.unfinished.safetensors"),
        (TUNE, "tuning/tuned.player"),
        (TUNE, "tuning/tuned.toml"),
        (TUNE, "tuning/trajectories.svg"),
        ("export linear --out app", "app/levels.json"),
        ("export linear --out app", "app/vectors.json"),
        ("export linear --out app", "app/weights.safetensors"),
        ("export linear --out app --level weak=-300 --tolerance 400", "app/.calibration.json"),
        ("arena random random --pairs 1 --out match --log notes", "notes"),
    ] {
        let sandbox = with_games();
        sandbox.write(file, MINE);
        // The first try must leave nothing that makes the file look like the second's own.
        for _ in 0..2 {
            sandbox.refuses(line, 1, &[file, "--force"]);
        }
        assert_eq!(sandbox.read(file), MINE, "{line}");
        sandbox.run(&format!("{line} --force"));
        assert_ne!(std::fs::read(sandbox.path(file)).unwrap_or_default(), MINE, "{line}");
    }
}

#[test]
fn a_job_replaces_its_own_file_unless_that_was_edited() {
    let sandbox = with_games();
    for (line, file) in [
        ("openings --count 2 --out book.txt", "book.txt"),
        (TRAIN, "fit"),
        (TUNE, "tuning/tuned.toml"),
        ("export linear --out app", "app/weights.toml"),
    ] {
        sandbox.run(line);
        sandbox.run(line);
        let edited = [&sandbox.read(file), &b"# Checked by hand.\n"[..]].concat();
        sandbox.write(file, &edited);
        sandbox.refuses(line, 1, &[file, "--force"]);
        assert_eq!(sandbox.read(file), edited);
    }
}

#[test]
fn a_book_may_grow_but_not_shrink_or_change() {
    let sandbox = Sandbox::new();
    sandbox.run("openings --count 2 --out book.txt");
    sandbox.run("openings --count 3 --out book.txt");
    sandbox.refuses("openings --count 2 --out book.txt", 1, &["--force"]);
    sandbox.refuses("openings --count 3 --seed 2 --out book.txt", 1, &["--force"]);
}

#[test]
fn not_even_force_replaces_an_input() {
    let sandbox = with_games();
    sandbox.run("export linear --out app");
    sandbox.write("judge.toml", sandbox.read("app/weights.toml"));
    sandbox.write("judge.player", "judge.toml,nodes=10");
    sandbox.write("config.csv", "threads = 1");
    sandbox.write("engine.sh", "");
    let before = sandbox.files("");
    for line in [
        "openings --judge judge.player --out judge.toml",
        "openings --judge judge.player --out ./judge.player",
        "openings --judge app,nodes=10 --out app/levels.json",
        "openings --config config.csv --out config.csv",
        "convert games --config config.csv --out config.csv",
        "convert games --out games/games-000000.parquet",
        "train games --config config.csv --out config.csv",
        "train games --out games/manifest.json",
        "relabel games/games-000000.parquet --out games",
        "export app/weights.toml --out app",
        "export net --out app --level twin=app,level=easy",
        "arena judge.player random --log judge.toml",
        &format!("arena \"ugi:'{LOA}' engine.sh\" random --log engine.sh"),
    ] {
        sandbox.refuses(&format!("{line} --force"), 1, &["it is an input"]);
    }
    sandbox.refuses("openings --out games/manifest.json --force", 1, &["belongs to the dataset"]);
    sandbox.refuses("arena random random --out games --log games/manifest.json --force", 2, &["a dataset's files"]);
    assert!(sandbox.files("") == before);
}

#[test]
fn force_replaces_the_work_of_another_job_and_resumes_its_own() {
    let sandbox = with_games();
    sandbox.run(TRAIN);
    let first = sandbox.read("fit");
    sandbox.run(&format!("{TRAIN} --skip-captures --force"));
    assert_ne!(sandbox.read("fit"), first);
    assert!(sandbox.finish(&format!("{TRAIN} --skip-captures --force"), 0).1.contains("already trained"));

    let other = "selfplay --player random --games 3 --format csv --out games";
    sandbox.write("games/notes.md", MINE);
    sandbox.refuses(other, 1, &["cannot resume"]);
    sandbox.refuses(&format!("{other} --shard 0/2 --force"), 1, &["cannot resume"]);
    assert_eq!(games(&sandbox, "games").len(), 60);
    sandbox.run(&format!("{other} --force"));
    assert_eq!(
        sandbox.files("games").into_keys().collect::<Vec<_>>(),
        ["games-000000.csv", "manifest.json", "notes.md"]
    );
    assert_eq!(sandbox.json(&format!("{other} --force"))["new_games"], 0);
}

#[test]
fn a_log_may_go_into_the_new_folder_and_grows_when_the_match_does() {
    let sandbox = Sandbox::new();
    let line = format!("arena \"ugi:'{LOA}' ugi\" random --nodes 5 --out match --log match/ugi.log --pairs");
    sandbox.run(&format!("{line} 1"));
    let first = sandbox.read("match/ugi.log");
    sandbox.run(&format!("{line} 2"));
    let second = sandbox.read("match/ugi.log");
    assert!(!first.is_empty() && second.len() > first.len() && second.starts_with(&first));
}

#[test]
fn an_output_that_cannot_be_written_is_refused_before_the_work() {
    let sandbox = Sandbox::new();
    sandbox.write("file", MINE);
    // The work would fail with another message: random gives no scores, and no level is as weak.
    sandbox.refuses("openings --judge random,depth=1 --out file/book.txt", 1, &["cannot write file/book.txt"]);
    sandbox.refuses("export net --level baby=random --out file/app", 1, &["cannot write to file/app"]);
}
