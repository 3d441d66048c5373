use crate::arena::figures;
use crate::sandbox::Sandbox;

#[test]
fn tuning_leaves_a_player_a_plot_and_a_match_and_can_be_extended() {
    let sandbox = Sandbox::new();
    let tune = |more| sandbox.json(&format!("tune linear --nodes 100 --batch 4 --rate 0.5 --match-pairs 5 {more}"));
    let whole = tune("--pairs 16 --out whole");
    assert_eq!(whole["match"]["player"], "tuned");
    assert!(sandbox.read("whole/trajectories.svg").starts_with(b"<svg"));
    assert_eq!(sandbox.json("arena whole/tuned.player random --nodes 100 --pairs 1")["wins"], 2);

    tune("--pairs 6 --out parts --threads 1");
    let extended = tune("--pairs 16 --out parts");
    assert_eq!((&extended["values"], figures(&extended["match"])), (&whole["values"], figures(&whole["match"])));
    sandbox.refuses("tune linear --nodes 100 --batch 4 --out parts", 1, &["rate = 0.5, not 0.02"]);
}

#[test]
fn tuned_weights_are_a_weights_file() {
    let sandbox = Sandbox::new();
    let summary = sandbox.json("tune linear --weights --depth 1 --pairs 32 --rate 0.5 --match-pairs 0");
    let tuned =
        loa_eval::Linear::from_toml(&String::from_utf8(sandbox.read("runs/tune-1/tuned.toml")).unwrap()).unwrap();
    let values: Vec<_> = summary["values"].as_array().unwrap().iter().map(|value| value["tuned"].clone()).collect();
    assert_eq!(values, tuned.weights());
    sandbox.refuses("tune runs/tune-1/tuned.toml --weights --out runs/tune-1", 1, &["tuned.toml: it is an input"]);
    sandbox.refuses("tune net --weights", 2, &["no linear weights"]);
}
