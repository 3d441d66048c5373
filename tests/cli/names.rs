//! Names and other text from users stay text.

use crate::sandbox::Sandbox;
use crate::selfplay::games;

const NAMES: [&str; 2] = ["=1+1", "<script>\"]\\"];

fn text(sandbox: &Sandbox, name: &str) -> String {
    String::from_utf8(sandbox.read(name)).unwrap()
}

#[test]
fn names_come_back_from_every_format_and_start_no_formula() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "match.toml",
        format!("players = [{{ who = 'net', name = '{}' }}, {{ who = 'linear', name = '{}' }}]", NAMES[0], NAMES[1]),
    );
    sandbox.run("arena --config match.toml --nodes 20 --pairs 1 --format csv --out match");
    for format in ["csv", "pgn", "sgf", "parquet"] {
        sandbox.run(&format!("convert match --out copy.{format}"));
        let first = games(&sandbox, &format!("copy.{format}")).remove(0);
        assert_eq!([first.first, first.second], NAMES, "{format}");
    }
    for file in ["match/games-000000.csv", "copy.csv"] {
        assert!(text(&sandbox, file).contains(",'=1+1,") && !text(&sandbox, file).contains(",=1+1"), "{file}");
    }
}

#[test]
fn text_in_given_weights_reaches_no_report_as_markup() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "<script>.toml",
        "[provenance]\nsource = '<script>'\n[weights]\ndistance_us = -400\ndistance_them = 400",
    );
    sandbox
        .run("run --init '<script>.toml' --games 40 --reuse 1 --width 32 --pairs 2 --generations 1 --out '<script>'");
    sandbox.run("tune 'linear,name=<script>' --nodes 20 --pairs 2 --match-pairs 1 --out tuned");
    for file in ["<script>/report.html", "tuned/trajectories.svg"] {
        assert!(!text(&sandbox, file).contains("<script"), "{file}");
    }
}

#[test]
fn a_player_named_in_games_or_weights_is_never_run() {
    let (sandbox, command) = (Sandbox::new(), "ugi:touch ran");
    sandbox.run(&format!("arena 'net,name={command}' linear --nodes 20 --pairs 20 --out match"));
    sandbox.write("weights.toml", format!("[provenance]\nplayer = '{command}'\n[weights]\nquads_us = 9"));
    sandbox.write("command.toml", command);
    sandbox.run("convert match --out games.pgn");
    for line in [
        "inspect match",
        "inspect weights.toml",
        "elo games.pgn",
        "analyze games.pgn --player net,nodes=100",
        "relabel match --player weights.toml,nodes=100 --out relabelled",
        "train match --model linear --init weights.toml --out fitted.toml",
        "export weights.toml --out export",
    ] {
        sandbox.run(line);
    }
    sandbox.refuses("selfplay --player command.toml", 1, &["cannot load weights"]);
    sandbox.write("export/levels.json", text(&sandbox, "export/levels.json").replace("weights.json", command));
    sandbox.refuses("selfplay --player export", 1, &[]);
    assert!(!sandbox.path("ran").exists());
    // On the command line the same words do run, so the check above can fail.
    sandbox.refuses(&format!("selfplay --player '{command}'"), 1, &[]);
    assert_eq!(sandbox.path("ran").exists(), cfg!(unix));
}
