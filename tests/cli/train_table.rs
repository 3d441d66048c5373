use serde_json::Value;

use crate::sandbox::Sandbox;

const FIT: &str = "train t.csv --model linear --target result";

/// With `lead` 0 there are 30 wins in 100 rows, and with `lead` 1 there are 80, so the answers have closed forms.
/// `row` makes the line from a row's number, its `lead` and whether it won.
fn table(header: &str, row: impl Fn(usize, usize, bool) -> String) -> Sandbox {
    let rows = (0..200).map(|index| row(index, index % 2, index / 2 * 37 % 100 < [30, 80][index % 2]) + "\n");
    let sandbox = Sandbox::new();
    sandbox.write("t.csv", format!("{header}\n{}", rows.collect::<String>()));
    sandbox
}

fn plain() -> Sandbox {
    table("lead,result", |_, lead, won| format!("{lead},{}", u8::from(won)))
}

fn number(fit: &Value, name: &str, key: &str) -> f64 {
    let weights = fit["weights"].as_array().unwrap();
    weights.iter().find(|weight| weight["name"] == name).unwrap()[key].as_f64().unwrap_or(f64::NAN)
}

fn assert_near(actual: f64, expected: f64) {
    assert!((actual - expected).abs() < 1e-4, "{actual} is not {expected}");
}

fn lead_weight() -> f64 {
    (80f64 / 20.0).ln() - (30f64 / 70.0).ln()
}

/// Woolf's formula for the log of an odds ratio.
fn lead_error() -> f64 {
    [30f64, 70.0, 80.0, 20.0].map(f64::recip).iter().sum::<f64>().sqrt()
}

#[test]
fn weights_and_standard_errors_match_the_closed_forms() {
    let sandbox = plain();
    let fit = sandbox.json(&format!("{FIT} --scale 1000 --out w.toml"));
    assert_near(number(&fit, "lead", "weight"), lead_weight());
    assert_near(number(&fit, "intercept", "weight"), (30f64 / 70.0).ln());
    assert_near(number(&fit, "lead", "standard_error"), lead_error());
    assert!((0.4..0.69).contains(&fit["validation_loss"].as_f64().unwrap()), "{fit}");
    assert!(String::from_utf8(sandbox.read("w.toml")).unwrap().contains("[weights]\nlead = 2234\nintercept = -847\n"));
}

#[test]
fn every_way_to_write_outcomes_gives_the_same_fit() {
    let outcome = |index: usize, won| if index.is_multiple_of(7) { 1 } else { 2 * usize::from(won) };
    let [points, signs] = [["0", "0.5", "1"], ["-1", "0", "1"]].map(|names| {
        table("lead,result", |index, lead, won| format!("{lead},{}", names[outcome(index, won)])).json(FIT)["weights"].clone()
    });
    assert_eq!(points, signs);
}

#[test]
fn rows_of_one_game_count_as_one_piece_of_evidence() {
    let sandbox =
        table("game,lead,result", |index, lead, won| vec![format!("g{index},{lead},{}", u8::from(won)); 9].join("\n"));
    assert_near(number(&sandbox.json(FIT), "lead", "standard_error"), lead_error() * (200f64 / 199.0).sqrt());
    assert_near(number(&sandbox.json(&format!("{FIT} --drop game")), "lead", "standard_error"), lead_error() / 3.0);
}

#[test]
fn split_column_decides_what_is_held_out() {
    let split = |won| if won { "validation" } else { "train" };
    let sandbox = table("lead,split,result", |index, lead, won| {
        format!("{lead},{},{}", split(won && lead == 1 && index < 100), u8::from(won))
    });
    let held_out = (0..50).filter(|index| index * 37 % 100 < 80).count() as f64;
    assert_near(sandbox.json(FIT)["validation_loss"].as_f64().unwrap(), ((100.0 - held_out) / (80.0 - held_out)).ln());
}

#[test]
fn identifiers_are_not_features_and_any_name_for_the_game_groups_its_rows() {
    for game in ["game_id", "GameNo", "Game #"] {
        let sandbox = table(&format!("index,{game},playerID,grid,result"), |index, lead, won| {
            format!("{index},{index},{},{lead},{}", index % 7, u8::from(won))
        });
        let fit = sandbox.json(FIT);
        assert_eq!(fit["ignored"], serde_json::json!(["index", game, "playerID"]));
        assert_eq!(fit["by_game"], true);
        assert_near(number(&fit, "grid", "weight"), lead_weight());
    }
}

#[test]
fn split_column_is_understood_in_the_usual_words_or_else_remarked_on() {
    let fit = |held_out: &str, other: &str| {
        let split = |index| if index < 30 { held_out } else { other };
        table("lead,split,result", |index, lead, won| format!("{lead},{},{}", split(index), u8::from(won))).json(FIT)
    };
    let usual = fit("validation", "train");
    assert_eq!(usual["warnings"], serde_json::json!([]));
    for word in ["val", "Test", "DEV"] {
        assert_eq!(fit(word, "train")["validation_loss"], usual["validation_loss"], "{word}");
    }
    for unclear in [fit("a", "b"), fit("1", "0"), fit("test", "test")] {
        assert!(unclear["warnings"].to_string().contains("`split` did not choose the held-out rows"), "{unclear}");
    }
}

#[test]
fn fit_that_ends_worse_than_its_init_says_so() {
    let sandbox = plain();
    sandbox.run(&format!("{FIT} --out good.toml"));
    assert_eq!(sandbox.json(&format!("{FIT} --init good.toml"))["warnings"], serde_json::json!([]));
    sandbox.refuses(&format!("{FIT} --init good.toml --freeze lead=-2000"), 0, &["worse than --init"]);
}

#[test]
fn redundant_columns_are_named_and_change_nothing() {
    let sandbox =
        table("lead,lag,five,name,result", |_, lead, won| format!("{lead},{},5,x,{}", 1 - lead, u8::from(won)));
    sandbox.refuses(
        FIT,
        0,
        &["`lag` is redundant: it follows from `intercept`, `lead`", "`five` is redundant: it never"],
    );
    let fit = sandbox.json(FIT);
    assert_near(number(&fit, "lead", "weight"), lead_weight());
    assert_eq!((number(&fit, "lag", "weight"), &fit["ignored"]), (0.0, &serde_json::json!(["name"])));
}

#[test]
fn large_table_notices_a_column_that_few_rows_use() {
    let sandbox = table("lead,rare,result", |index, lead, won| {
        let rare = usize::from(index == 199);
        vec![format!("{lead},0,{}", u8::from(won)); 600].join("\n") + &"\n0,1,1\n0,1,0".repeat(rare)
    });
    let fit = sandbox.json(FIT);
    assert_eq!(fit["warnings"], serde_json::json!([]));
    assert_near(number(&fit, "lead", "weight"), lead_weight());
    assert_near(number(&fit, "rare", "weight"), -(30f64 / 70.0).ln());
}

#[test]
fn column_that_gives_outcomes_away_gets_a_finite_weight_and_a_warning() {
    let sandbox = table("lead,mate,result", |index, lead, won| {
        format!("{lead},0,{}{}", u8::from(won), if index % 10 == 0 { "\n0,1,1" } else { "" })
    });
    sandbox.refuses(FIT, 0, &["separation: `mate` can"]);
    let fit = sandbox.json(FIT);
    assert!((3.0..8.0).contains(&number(&fit, "mate", "weight")) && number(&fit, "mate", "standard_error").is_nan());
    assert!((number(&fit, "lead", "weight") - lead_weight()).abs() < 0.1, "{fit}");

    let complete = table("x,result", |index, _, _| format!("{index},{}", u8::from(index >= 120)));
    complete.refuses(FIT, 0, &["separation"]);
    let fit = complete.json(FIT);
    assert!((-number(&fit, "intercept", "weight") / number(&fit, "x", "weight") - 120.0).abs() < 2.0, "{fit}");
}

#[test]
fn frozen_weights_stay_and_the_rest_adapt() {
    let sandbox = plain();
    sandbox.write("old.toml", "\u{feff}scale = 100\r\n[weights]\r\nIntercept = -50\r\ngone = 3\r\n");
    for flags in ["--freeze intercept=-200", "--init old.toml --freeze intercept"] {
        let fit = sandbox.json(&format!("{FIT} {flags}"));
        assert_eq!(number(&fit, "intercept", "integer"), -200.0);
        assert_near(number(&fit, "lead", "weight"), 4f64.ln() + 0.5);
    }
    assert_near(number(&sandbox.json(&format!("{FIT} --drop intercept")), "lead", "weight"), 4f64.ln());
}

#[test]
fn converted_positions_fit_without_the_columns_that_give_the_outcome_away() {
    let sandbox = Sandbox::new();
    sandbox.run("selfplay --player classic,depth=1 --games 100 --seed 1 --out games");
    sandbox.run("convert games --positions --out p.parquet");
    let fit = sandbox.json("train p.parquet --model linear --target outcome");
    let names: Vec<_> =
        fit["weights"].as_array().unwrap().iter().map(|weight| weight["name"].as_str().unwrap()).collect();
    assert_eq!(names, loa_eval::linear::feature_names());
    assert_eq!(fit["by_game"], true);
}

#[test]
fn bad_tables_name_the_place_and_the_cause() {
    let sandbox = plain();
    sandbox.refuses(&format!("{FIT} --out t.csv"), 1, &["t.csv: it is an input"]);
    sandbox.refuses(&format!("{FIT} --freeze laed=1"), 2, &["the nearest is `lead`"]);
    sandbox.refuses("train t.csv --target result", 2, &["--model linear"]);
    sandbox.refuses("train t.csv --model linear --target outcome", 1, &["t.csv", "outcome"]);
    let rows = |rows: &str| format!("a,result\n{}", rows.repeat(10));
    for (text, phrase) in [
        (rows("1,1\n2,2\n"), "t.csv, line 3: column `result` holds 2"),
        (rows("1,0.5\n2,-1\n"), "t.csv, line 3: column `result` holds -1"),
        (rows("1,1\n2,1\n"), "nothing to learn"),
        (rows("1,1\n,0\n"), "t.csv, line 3: column `a` is empty"),
        (rows("x,1\ny,0\n"), "no column of numbers"),
        (rows("1e300,1\n-1e300,0\n"), "too large"),
        ("a,result\n1,1\n2,0\n".into(), "2 rows are too few"),
    ] {
        sandbox.write("t.csv", text);
        sandbox.refuses(FIT, 1, &[phrase]);
    }
}
