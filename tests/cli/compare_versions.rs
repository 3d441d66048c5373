//! The steps of docs/guides/compare.md.

use crate::sandbox::{LOA, Sandbox};

/// Weights from a version whose only feature was the distance.
const OLD_WEIGHTS: &str = "[weights]\ndistance_us = -400\ndistance_them = 400\n";

#[test]
fn refit_with_new_features_gets_a_verdict_against_the_old_version() {
    let sandbox = Sandbox::new();
    sandbox.write("old.toml", OLD_WEIGHTS);
    sandbox.run("selfplay --player old.toml,soft_nodes=100 --games 1000 --seed 1 --out games");
    sandbox.run("train games --model linear --init old.toml --out new.toml");

    let old = format!("\"ugi:'{}' ugi --player old.toml\"", LOA.replace('\\', "/"));
    let test = sandbox.json(&format!("arena new.toml {old} --nodes 300 --sprt 0,30 --pairs 1000 --out test"));
    assert_eq!((&test["verdict"], &test["finish"]), (&"H1".into(), &"verdict".into()), "{test}");
    let reverse = sandbox.json(&format!("arena {old} new.toml --nodes 300 --sprt 0,30 --pairs 1000"));
    assert_eq!(reverse["verdict"], "H0");
}
