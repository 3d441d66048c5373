use crate::arena::figures;
use crate::sandbox::Sandbox;

const MATCH: &str = "arena linear,nodes=200,name=new linear,nodes=100,name=old --pairs 10";

#[test]
fn five_counts_give_fishtests_figures_and_name_the_model() {
    let sandbox = Sandbox::new();
    let summary = sandbox.json("elo --counts 1,0,27,0,32 --sprt -5,0 --sprt-model logistic");
    for (key, expected) in [("elo", 198.6492), ("elo_error95", 65.1553), ("nelo", 238.5687), ("llr", 0.81796)] {
        assert!((summary[key].as_f64().unwrap() - expected).abs() < 1e-4, "{key} in {summary}");
    }
    assert!(summary["sprt"]["model"] == "logistic" && summary["verdict"].is_null() && summary["wins"].is_null());
    let text = sandbox.run("elo --counts 391,18,976,31,584 --sprt 0,5");
    assert!(text.contains("+34.8 ± 10.7") && text.contains("normalized Elo 0 (H0)") && text.contains("H1 accepted"));
    assert!(sandbox.run("elo --counts 0,0,0,0,1000").contains("above +1086.4"));
    sandbox.refuses("elo --counts 1,2,3", 2, &["five"]);
}

#[test]
fn saved_games_give_the_figures_of_their_match_however_often_they_are_named() {
    let sandbox = Sandbox::new();
    let played = sandbox.json(&format!("{MATCH} --sprt 0,5 --out match"));
    sandbox.run("convert match --out copy.csv");
    for games in ["match", "copy.csv", "match match", "match copy.csv"] {
        assert_eq!(figures(&sandbox.json(&format!("elo {games} --sprt 0,5"))), figures(&played), "{games}");
    }
    assert!(sandbox.run("elo match copy.csv").contains("20 games that only repeated"));
    assert_eq!(sandbox.json("elo match --player old")["wins"], played["losses"]);
    sandbox.refuses("elo match --player older", 2, &["`older`", "`old`"]);
}

#[test]
fn several_matches_are_rated_together() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{MATCH} --out one"));
    sandbox.run("arena classic,depth=1,name=classic random --pairs 5 --out apart");
    assert_eq!(sandbox.json("elo one apart")["unconnected"], serde_json::json!(["new", "old"]));

    sandbox.run("arena linear,nodes=100,name=old classic,depth=1,name=classic --pairs 5 --out bridge");
    let ratings = sandbox.json("elo one apart bridge");
    assert!(ratings["unconnected"].as_array().unwrap().is_empty() && ratings["elo"].is_null());
    assert_eq!((&ratings["players"][2]["name"], &ratings["players"][2]["elo"]), (&"classic".into(), &0.0.into()));
}

#[test]
fn games_that_cannot_be_rated_are_refused_with_the_reason() {
    let sandbox = Sandbox::new();
    sandbox.run("arena random classic,depth=1 --pairs 1 --out standard");
    sandbox.run("arena random classic,depth=1 --pairs 1 --out other --rules olympiad");
    sandbox.refuses("elo standard other", 1, &["other", "game 0", "olympiad"]);
    sandbox.run("selfplay --player random --games 3 --out alone");
    sandbox.refuses("elo alone", 1, &["same name on both sides"]);
}

/// The names in a summary, in the order of the alphabet.
fn names(summary: &serde_json::Value) -> Vec<&str> {
    let mut names: Vec<_> =
        summary["players"].as_array().unwrap().iter().map(|p| p["name"].as_str().unwrap()).collect();
    names.sort_unstable();
    names
}

#[test]
fn players_of_one_name_are_rated_apart_also_after_merging() {
    let sandbox = Sandbox::new();
    for (out, nodes) in [("strong", 400), ("weak", 2)] {
        sandbox.run(&format!("arena linear,nodes={nodes},name=new linear,nodes=40,name=old --pairs 10 --out {out}"));
    }
    let together = sandbox.json("elo strong weak --anchor old");
    assert_eq!(names(&together), ["new [nodes=2]", "new [nodes=400]", "old"]);
    assert_eq!(together["players"][0]["points"], sandbox.json("elo strong")["players"][0]["points"]);
    sandbox.refuses("elo strong weak", 0, &["new [nodes=2] plays in weak"]);
    sandbox.refuses("elo strong weak --anchor new", 2, &["`new [nodes=400]`"]);
    for format in ["parquet", "csv", "pgn", "sgf"] {
        sandbox.run(&format!("convert strong weak --out all.{format}"));
        assert_eq!(sandbox.json(&format!("elo all.{format} --anchor old")), together, "{format}");
    }
    sandbox.run("relabel all.pgn --player linear,depth=1 --out relabelled");
    assert_eq!(sandbox.json("elo relabelled --anchor old"), together);
    assert_eq!(names(&sandbox.json("inspect all.sgf")), names(&together));
}

#[test]
fn results_without_moves_all_count() {
    let sandbox = Sandbox::new();
    let results = |row: fn(&str) -> String| row("1-0").repeat(50) + &row("0-1").repeat(10);
    sandbox.write("seats.pgn", results(|result| format!("[P1 \"a\"]\n[P2 \"b\"]\n\n{result}\n\n")));
    sandbox.write("colours.pgn", results(|result| format!("[White \"a\"]\n[Black \"b\"]\n\n{result}\n\n")));
    sandbox.write("table.csv", format!("first,second,result\n{}", results(|result| format!("a,b,{result}\n"))));
    for file in ["seats.pgn", "colours.pgn", "table.csv"] {
        let summary = sandbox.json(&format!("elo {file} --player a"));
        assert_eq!(summary["games"], 60, "{file}");
        assert!((summary["elo"].as_f64().unwrap() - 400.0 * 5f64.log10()).abs() < 1e-6, "{summary}");
    }
}

fn text(sandbox: &Sandbox, name: &str) -> String {
    String::from_utf8(sandbox.read(name)).unwrap()
}

#[test]
fn a_rating_list_has_every_player_and_test_and_is_kept_up_to_date() {
    let sandbox = Sandbox::new();
    let old = "linear,nodes=20,name=old";
    let played = sandbox.json(&format!("arena 'linear,nodes=60,name=<b>' {old} --pairs 6 --sprt 0,5 --out all/1"));
    sandbox.run("elo all --out all/list.csv");
    sandbox.run(&format!("arena 'classic,depth=1,name=@c' {old} --pairs 6 --out all/2"));
    let list = sandbox.json("elo all --anchor old=1500 --anchor @c=1400 --out all/list.csv");
    assert_eq!([&list["sprts"][0]["llr"], &list["sprts"][0]["player"]], [&played["llr"], &played["player"]]);
    assert_eq!((list["sprts"].as_array().unwrap().len(), &list["first_player"]["games"]), (1, &24.into()));
    let table = text(&sandbox, "all/list.csv");
    assert!(table.contains("\nold,1500.0,1500.0,1500.0,24,") && table.contains("\n'@c,1400.0,"), "{table}");
    assert!(table.contains("undecided against old"), "{table}");

    sandbox.run("elo all --out list.html");
    let page = text(&sandbox, "list.html");
    assert!(page.contains("&lt;b&gt; against old") && page.contains("no verdict yet") && !page.contains("<b>"));
    sandbox.write("list.html", page + "A remark");
    sandbox.refuses("elo all --out list.html", 1, &["has changed since", "--force"]);
    sandbox.run("convert all/1 --out games.csv");
    sandbox.refuses("elo games.csv --out games.csv --force", 1, &["it is an input"]);
    sandbox.refuses("elo all --out list.pdf", 2, &[".html or .csv"]);
}

#[test]
fn runs_share_one_page_and_play_by_their_folders() {
    let sandbox = Sandbox::new();
    let run = "run --games 40 --reuse 1 --width 32 --pairs 2 --match-nodes 20 --generations";
    sandbox.run(&format!("{run} 1 --out one"));
    sandbox.run(&format!("{run} 1 --seed 2 --out two"));
    assert_eq!(sandbox.json("elo one two --out runs.html")["left_out"]["same_player"], 40);
    let page = text(&sandbox, "runs.html");
    assert!(page.contains("Elo by CPU time") && page.contains("Loss by CPU time"));
    assert!(["\none\n", "\ntwo\n"].iter().all(|legend| page.matches(legend).count() == 4));

    let by = |player| sandbox.json(&format!("selfplay --player {player},nodes=20 --games 2 --seed 1 --force"));
    assert_eq!(by("one")["nodes"], by("one/best.safetensors")["nodes"]);

    assert!(!text(&sandbox, "one/report.html").contains("unfinished"));
    sandbox.run(&format!("{run} 2 --out one --minutes 0.00000001"));
    assert!(text(&sandbox, "one/report.html").contains("This run is unfinished"));
    sandbox.run(&format!("{run} 1 --out none --minutes 0.00000001"));
    sandbox.refuses("arena none classic", 1, &["no net yet"]);
}
