//! The signature of the search, with weights that version 0.1 stored.

use std::path::Path;

use loa_engine::{Params, search_signature};
use loa_eval::{Linear, Weights};

fn stored_weights() -> [Weights; 2] {
    let run = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/samples/v1/run");
    ["linear.toml", "best.safetensors"].map(|name| Weights::load(&run.join(name)).unwrap())
}

/// A deliberate change to the search fails this test. Games without a signature then no longer resume, so say that in
/// the changelog and turn the test round. The hashes in `signature.rs` stay as they are.
#[test]
fn the_search_is_that_of_the_version_which_stored_no_signature() {
    for weights in stored_weights() {
        assert!(search_signature(&weights, &Params::default()).starts_with("0.1-"));
    }
}

#[test]
fn a_signature_repeats_and_follows_the_weights() {
    let signature = |weights: &Weights| search_signature(weights, &Params::default());
    let [linear, net] = stored_weights();
    assert_eq!(signature(&net), signature(&net));
    assert_ne!(signature(&linear), signature(&Linear::classic_distance().into()));
}

/// Each rule has a parameter, so moving one stands for an edit to its rule.
#[test]
fn every_rule_of_the_search_takes_part() {
    let [linear, _] = stored_weights();
    for (weights, prefix) in [(linear, ""), (crate::search::net_with_policy(), "policy_")] {
        let usual = search_signature(&weights, &Params::default());
        for param in Params::of(&weights).filter(|param| param.name.starts_with(prefix)) {
            let changes_it = |value| {
                let mut params = Params::default();
                params.set(param.name, value).unwrap();
                search_signature(&weights, &params) != usual
            };
            assert!(changes_it(param.min) || changes_it(param.max), "{}", param.name);
        }
    }
}
