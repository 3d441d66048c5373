use loa_records::Dataset;
use loa_rules::GameRecord;

use crate::sandbox::Sandbox;

/// A folder with `distance.toml`, which holds linear weights.
pub fn with_weights() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("distance.toml", loa_eval::Weights::from(loa_eval::Linear::classic_distance()).to_bytes());
    sandbox
}

pub fn games(sandbox: &Sandbox, folder: &str) -> Vec<GameRecord> {
    Dataset::open(&[sandbox.path(folder)]).unwrap().read_all().unwrap()
}

const PLAY: &str = "selfplay --player distance.toml,nodes=100 --seed 1";

#[test]
fn a_dataset_that_was_extended_equals_one_made_at_once_in_either_format() {
    let sandbox = with_weights();
    let whole = sandbox.json(&format!("{PLAY} --games 30 --out whole --threads 1"));
    sandbox.run(&format!("{PLAY} --games 12 --out parts --format csv"));
    let parts = sandbox.json(&format!("{PLAY} --games 30 --out parts --format csv --threads 3"));
    let games = [games(&sandbox, "whole"), games(&sandbox, "parts")];
    assert_eq!(games[0], games[1]);
    let scored = games[0].iter().flat_map(|game| &game.scores).flatten().count();
    for (summary, new_games) in [(whole, 30), (parts, 18)] {
        assert_eq!([&summary["games"], &summary["positions"], &summary["new_games"]], [30, scored, new_games]);
    }
}

#[test]
fn other_settings_or_weights_on_the_same_folder_are_refused_by_name() {
    let sandbox = with_weights();
    sandbox.run(&format!("{PLAY} --games 3 --out games"));
    sandbox.refuses(
        "selfplay --player distance.toml,nodes=100 --games 3 --out games --seed 2",
        1,
        &["seed = 1, not 2"],
    );
    sandbox.refuses(&format!("{PLAY} --games 3 --out games --start scrambled"), 1, &["start"]);
    sandbox.refuses(&format!("{PLAY} --games 2 --out games"), 1, &["--games can only grow"]);
    sandbox.write("distance.toml", String::from_utf8(sandbox.read("distance.toml")).unwrap().replace("400", "500"));
    sandbox.refuses(&format!("{PLAY} --games 3 --out games"), 1, &["player.weights"]);
    assert_eq!(games(&sandbox, "games").len(), 3);
}

#[test]
fn a_config_gives_the_player_as_a_table_and_the_opening_as_a_list() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "play.toml",
        "games = 4\nopening_plies = [2, 3]\nplayer = { who = 'classic', depth = 1, name = 'a,\"b\"' }",
    );
    sandbox.run("selfplay --config play.toml --out games");
    assert!(
        games(&sandbox, "games").iter().all(|game| game.first == "a,\"b\"" && (2..=3).contains(&game.opening_plies))
    );
}

#[test]
fn a_bad_player_is_refused_before_anything_is_written() {
    let sandbox = Sandbox::new();
    sandbox.refuses("selfplay --player classic,dept=2 --out games", 2, &["nearest is `depth`"]);
    sandbox.refuses("selfplay --player classic,2 --out games", 2, &["not key=value"]);
    sandbox.refuses("selfplay --player lost.toml --out games", 1, &["no file `lost.toml`"]);
    assert!(!sandbox.path("games").exists());
}

#[test]
fn each_dataset_draws_its_own_seed_and_resumes_with_it() {
    let sandbox = Sandbox::new();
    let play = |flags: &str| sandbox.json(&format!("selfplay --player random {flags}"))["seed"].clone();
    let seed = play("--games 2 --out a");
    assert_ne!(play("--games 2 --out b"), seed);
    assert_ne!(games(&sandbox, "a"), games(&sandbox, "b"));
    assert_eq!(play("--games 5 --out a"), seed);
    play(&format!("--games 5 --out again --seed {seed}"));
    assert_eq!(games(&sandbox, "again"), games(&sandbox, "a"));
    assert_eq!(play("--games 2 --out shards --shard 0/2"), 1);
}

#[test]
fn a_dataset_of_copies_is_remarked_on() {
    let sandbox = with_weights();
    for games in [10, 11] {
        let line = format!("{PLAY} --games {games} --opening-plies 0 --out copies");
        sandbox.refuses(&line, 0, &[&format!("{} of the {games} games are copies", games - 1)]);
    }
    let (summary, notes) = sandbox.finish(&format!("{PLAY} --games 10 --out varied --json"), 0);
    assert!(summary.contains("\"duplicate_games\":0") && !notes.contains("copies"), "{summary}{notes}");
}

#[test]
fn games_start_from_a_book_or_from_the_first_plies_of_other_games() {
    let sandbox = with_weights();
    sandbox.write("book.txt", "b1b3 a2c2\n");
    sandbox.run(&format!("{PLAY} --games 2 --openings book.txt --out first"));
    sandbox.run(&format!("{PLAY} --games 1 --openings first --book-plies 1 --out second"));
    assert_eq!(sandbox.json("inspect first second --moves b1b3")["games"], 3);
    assert_eq!(sandbox.json("inspect first --moves 'g8g6 h7f7'")["games"], 2);
    sandbox.refuses(&format!("{PLAY} --games 3 --out first"), 1, &["opening"]);
}
