use std::fs;

use crate::arena::figures;
use crate::sandbox::Sandbox;

const PLAY: &str = "selfplay --player linear,nodes=20 --threads 1";

fn at_once(sandbox: &Sandbox, line: &str, count: u32) {
    std::thread::scope(|scope| {
        for index in 0..count {
            scope.spawn(move || sandbox.run(&format!("{line} --shard {index}/{count}")));
        }
    });
}

fn as_csv(sandbox: &Sandbox, games: &str) -> String {
    sandbox.run(&format!("convert {games} --out all.csv --force"));
    String::from_utf8(sandbox.read("all.csv")).unwrap()
}

#[test]
fn shards_written_at_once_and_then_extended_are_the_one_machine_dataset() {
    let sandbox = Sandbox::new();
    // With two games one shard is empty, and with the most each has a second file.
    for (games, count) in [(2, 3), (50, 3), (8300, 2)] {
        sandbox.run(&format!("{PLAY} --games {games} --seed 1 --out whole"));
        at_once(&sandbox, &format!("{PLAY} --games {games} --out split-{count}"), count);
        assert!(as_csv(&sandbox, &format!("split-{count}")) == as_csv(&sandbox, "whole"), "{games} games");
    }
    assert_eq!(sandbox.json("inspect split-2")["settings"], sandbox.json("inspect whole")["settings"]);
    sandbox.run("train split-2 --model linear --samples 5000 --out fitted.toml");
}

#[test]
fn shards_of_a_match_or_tournament_keep_their_pairs_and_rate_as_the_whole() {
    let sandbox = Sandbox::new();
    sandbox.write("one-opening.txt", "b1b3 a2c2");
    for (name, players) in [("match", "linear net"), ("tournament", "linear net random")] {
        let line = format!("arena {players} --nodes 30 --pairs 7 --format csv");
        let whole = sandbox.json(&format!("{line} --out {name}"));
        at_once(&sandbox, &format!("{line} --out split-{name}"), 4);
        assert_eq!(as_csv(&sandbox, &format!("split-{name}")), as_csv(&sandbox, name));
        let rated = sandbox.json(&format!("elo split-{name}"));
        assert_eq!((figures(&rated), &rated["games"]), (figures(&whole), &whole["games"]));
    }
    at_once(&sandbox, "arena linear net --nodes 30 --pairs 30 --openings one-opening.txt --out repeats", 2);
    assert_eq!(sandbox.json("elo repeats")["games"], 2);
}

#[test]
fn readers_name_missing_and_unfinished_shards() {
    let sandbox = Sandbox::new();
    for shard in ["0/4", "2/4"] {
        sandbox.run(&format!("{PLAY} --games 20 --out games --shard {shard}"));
    }
    for reader in [
        "train games --out x",
        "elo games",
        "inspect games",
        "convert games --out x.csv",
        "relabel games --out x",
        "analyze games",
    ] {
        sandbox.refuses(reader, 1, &["missing shards 1/4, 3/4"]);
    }
    assert_eq!(sandbox.json("convert games --skip-invalid --out some.csv")["games"], 10);

    sandbox.run(&format!("{PLAY} --games 20 --out games --shard 1/4"));
    sandbox.run(&format!("{PLAY} --games 12 --out games --shard 3/4"));
    sandbox.refuses("convert games --out x.csv", 1, &["unfinished shard 3/4 (3 of 5 games)"]);
    sandbox.refuses(&format!("{PLAY} --games 4 --out games --shard 3/4"), 1, &["can only grow"]);
    sandbox.run(&format!("{PLAY} --games 20 --out games --shard 3/4"));
    assert_eq!(sandbox.json("convert games --out x.csv")["games"], 20);
}

#[test]
fn shards_may_be_gathered_from_several_folders_but_not_doubled_or_mismatched() {
    let sandbox = Sandbox::new();
    for (out, more) in [("a", "0/2"), ("b", "1/2"), ("again", "1/2"), ("other", "1/2 --seed 9"), ("whole", "0/1")] {
        sandbox.run(&format!("{PLAY} --games 9 --out {out} --shard {more}"));
    }
    assert_eq!(as_csv(&sandbox, "b a"), as_csv(&sandbox, "whole"));
    sandbox.refuses("convert a b again --out x.csv", 1, &["again: shard 1/2 is doubled: b holds it too"]);
    sandbox.refuses("convert a other --out x.csv", 1, &["mismatched shards: 1/2 has seed = 9, but 0/2 has 1"]);

    for (from, cause) in [("other", "seed = 9"), ("whole", "shards = 2")] {
        for (source, name) in
            ["a", from].into_iter().flat_map(|source| sandbox.files(source).into_keys().map(move |name| (source, name)))
        {
            sandbox.write(&format!("with-{from}/{name}"), sandbox.read(&format!("{source}/{name}")));
        }
        sandbox.refuses(&format!("elo with-{from}"), 1, &["mismatched shards", cause]);
    }
    fs::copy(
        sandbox.path("a/games-000000-shard-0-of-2.parquet"),
        sandbox.path("a/games-000000-shard-0-of-2 (1).parquet"),
    )
    .unwrap();
    assert_eq!(as_csv(&sandbox, "a b"), as_csv(&sandbox, "whole"));
    fs::copy(sandbox.path("a/manifest-shard-0-of-2.json"), sandbox.path("a/manifest-shard-1-of-2.json")).unwrap();
    sandbox.refuses("elo a", 1, &["manifest-shard-1-of-2.json", "that of shard 0/2"]);
}

#[test]
fn a_shard_that_does_not_fit_is_refused_before_it_plays() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{PLAY} --games 4 --out games --shard 0/2"));
    for (more, cause) in
        [("--shard 1/2 --seed 2", "seed = 1, not 2"), ("--shard 1/3", "shards = 2, not 3"), ("", "shards = 2, not 1")]
    {
        sandbox.refuses(&format!("{PLAY} --games 4 --out games {more}"), 1, &[cause]);
    }
    assert_eq!(sandbox.files("games").len(), 2);
    sandbox.refuses("selfplay --shard 2/2", 2, &["count from 0"]);
    sandbox.refuses("selfplay --shard 0/0", 2, &["from 1 to"]);
    sandbox.refuses("arena net linear --shard 0/2 --sprt 0,5 --out m", 2, &["--sprt cannot be used with --shard"]);
    sandbox.refuses("arena net linear --shard 0/2", 2, &["needs --out"]);
}

#[test]
fn a_live_shard_keeps_out_its_twin_and_the_whole_but_a_dead_one_nobody() {
    let (sandbox, line) = (Sandbox::new(), format!("{PLAY} --games 99999999 --out games"));
    let mut first = sandbox.command(&format!("{line} --shard 0/2")).spawn().unwrap();
    while !sandbox.path("games/manifest-shard-0-of-2.json").exists() {
        std::thread::yield_now();
    }
    let attempt = |shard| sandbox.command(&format!("{line} --minutes 0.0001 --shard {shard}")).output().unwrap();
    let attempts = ["0/2", "0/1", "1/2"].map(attempt);
    first.kill().and_then(|()| first.wait()).unwrap();
    let refused = attempts.map(|output| String::from_utf8_lossy(&output.stderr).contains("another loa is writing"));
    assert_eq!(refused, [true, true, false]);
    assert!(attempt("0/2").status.success());
}
