use crate::sandbox::Sandbox;

#[test]
fn the_signature_is_the_same_for_every_instruction_set_and_player() {
    let sandbox = Sandbox::new();
    let (slowest, _) = loa_rules::simd::available().pop().unwrap();
    let nodes = sandbox.json("bench --signature")["nodes"].as_u64().unwrap();
    assert!(nodes > 10_000);
    assert_eq!(sandbox.run(&format!("bench --signature --simd {slowest} --player linear")), format!("{nodes} nodes\n"));
}

#[test]
fn every_hot_path_gets_a_speed_and_nothing_is_left_behind() {
    let sandbox = Sandbox::new();
    let figures = sandbox.json("bench --player linear");
    let speeds: Vec<_> =
        figures.as_object().unwrap().iter().filter(|(name, _)| name.ends_with("_per_second")).collect();
    assert_eq!(speeds.len(), 7, "{figures}");
    assert!(speeds.iter().all(|(_, speed)| speed.as_f64() > Some(0.0)), "{figures}");
    assert!(sandbox.files("").is_empty());
}

#[test]
fn a_player_without_weights_is_refused() {
    Sandbox::new().refuses("bench --player classic", 2, &["net, linear or a weights file"]);
}
