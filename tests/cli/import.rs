//! Nets of floats, as another trainer would save them.

use std::collections::{BTreeMap, HashMap};

use loa_eval::net::{InputSets, PolicyParts};
use loa_eval::{Architecture, Net, NetParts, Weights};
use loa_rules::Position;
use rand::RngExt;
use safetensors::Dtype;
use safetensors::tensor::TensorView;

use crate::sandbox::Sandbox;

const UNITS: usize = 16;
const IMPORT: &str = "convert floats.safetensors --out net.safetensors";

/// By name, a tensor's shape and values.
type Tensors = BTreeMap<&'static str, (Vec<usize>, Vec<f32>)>;

fn random_net() -> NetParts {
    let architecture = Architecture { inputs: InputSets::WINDOWS, width: 8 * UNITS, tied: true, policy: true };
    let mut rng = loa_jobs::rng(1, "net", 0);
    let mut random = |count: usize, size: i16| (0..count).map(|_| rng.random_range(-size..=size)).collect::<Vec<_>>();
    let mut rows = random(3969 * UNITS, 30);
    rows.chunks_mut(81 * UNITS).for_each(|window| window[..UNITS].fill(0));
    let policy = PolicyParts { squares: random(384 * UNITS, 40), votes: random(81 * 8, 99), moves: random(4096, 99) };
    let [bias, output] = [random(UNITS, 99), random(2 * UNITS, 20)];
    NetParts { rows, bias, output, output_bias: 1 << 20, policy, ..NetParts::zeros(architecture) }
}

/// The floats that the integers stand for, by the scales in docs/weights.md.
fn floats_of(net: &NetParts) -> Tensors {
    let tensor = |shape: &[usize], values: &[i16], scale: f32| {
        (shape.to_vec(), values.iter().map(|&value| f32::from(value) / scale).collect())
    };
    Tensors::from([
        ("rows", tensor(&[3969, UNITS], &net.rows, 255.0)),
        ("bias", tensor(&[UNITS], &net.bias, 255.0)),
        ("output", tensor(&[2, UNITS], &net.output, 128.0)),
        ("output_bias", (vec![1], vec![net.output_bias as f32 / (255.0 * 255.0 * 128.0)])),
        ("policy_squares", tensor(&[64, 3, 2, UNITS], &net.policy.squares, 256.0 * 256.0 / 255.0)),
        ("policy_votes", tensor(&[81, 8], &net.policy.votes, 256.0)),
        ("policy_moves", tensor(&[64, 64], &net.policy.moves, 256.0)),
    ])
}

fn probed_position() -> Position {
    Position::STANDARD.play("c1a3".parse().unwrap())
}

/// The same floats, with what the engine makes of one position as their probe.
fn probed(net: &NetParts) -> Tensors {
    let weights = Weights::from(Net::new(net.clone()).unwrap());
    let moves = probed_position().legal_moves();
    let mut logits = vec![f32::NEG_INFINITY; 4096];
    for (mv, logit) in moves.iter().zip(weights.logits(&probed_position(), &moves)) {
        logits[64 * mv.from().index() + mv.to().index()] = logit as f32 / 256.0;
    }
    let mut tensors = floats_of(net);
    tensors.insert("probe_values", (vec![1], vec![f32::from(weights.evaluate(&probed_position()).0) / 400.0]));
    tensors.insert("probe_logits", (vec![1, 64, 64], logits));
    tensors
}

fn saved(tensors: &Tensors, tied: Option<&str>) -> Sandbox {
    let bytes = |values: &[f32]| values.iter().flat_map(|value| value.to_le_bytes()).collect();
    let mut all: Vec<(_, _, _, Vec<u8>)> =
        tensors.iter().map(|(name, (shape, values))| (*name, Dtype::F32, shape.clone(), bytes(values))).collect();
    if tensors.contains_key("probe_values") {
        let boards = [probed_position().us(), probed_position().them()].map(|pieces| pieces.0.to_le_bytes());
        all.push(("probe_positions", Dtype::I64, vec![1, 2], boards.concat()));
    }
    let views =
        all.iter().map(|(name, dtype, shape, data)| (name, TensorView::new(*dtype, shape.clone(), data).unwrap()));
    let metadata = tied.map(|tied| HashMap::from([("tied".into(), tied.into())]));
    let sandbox = Sandbox::new();
    sandbox.write("floats.safetensors", safetensors::serialize(views, metadata).unwrap());
    sandbox
}

#[test]
fn floats_become_the_integers_that_they_stand_for() {
    let net = random_net();
    let sandbox = saved(&probed(&net), None);
    sandbox.refuses("inspect floats.safetensors", 1, &["`loa convert` imports"]);
    let report = sandbox.json(IMPORT);
    assert!(report["probes"] == 1 && report["max_error"].as_f64().unwrap() < 1.1, "{report}");
    let imported = Weights::load(&sandbox.path("net.safetensors")).unwrap();
    assert!(NetParts { provenance: Default::default(), ..imported.net().unwrap().parts().clone() } == net);
    sandbox.refuses(IMPORT, 1, &["--force"]);
    sandbox.refuses("convert net.safetensors --out again.safetensors", 1, &["quantised already"]);
}

#[test]
fn a_value_beyond_its_limit_is_clipped_and_named() {
    let mut tensors = floats_of(&random_net());
    tensors.get_mut("rows").unwrap().1[80 * UNITS] = 9.0;
    assert!(saved(&tensors, Some("true")).run(IMPORT).contains("Clipped 1 value of `rows` beyond ±2.510"));
}

#[test]
fn floats_that_would_not_play_as_they_were_trained_are_refused() {
    type Damage = fn(&mut Vec<usize>, &mut Vec<f32>);
    let net = random_net();
    let refuses = |mut tensors: Tensors, name, damage: Damage, phrase| {
        let (shape, values) = tensors.entry(name).or_insert((vec![0], Vec::new()));
        damage(shape, values);
        let sandbox = saved(&tensors, None);
        sandbox.refuses(IMPORT, 1, &["floats.safetensors", phrase]);
        assert!(!sandbox.path("net.safetensors").exists());
    };
    refuses(probed(&net), "output", |_, values| values.rotate_left(UNITS), "states the value");
    refuses(probed(&net), "policy_moves", |_, values| values.reverse(), "states the logit");
    refuses(floats_of(&net), "output", |shape, _| shape.reverse(), "must have [2, 16]");
    refuses(floats_of(&net), "output", |_, values| values[..2].copy_from_slice(&[3.0, -3.0]), "clamp the weights");
    refuses(floats_of(&net), "bias", |_, values| values[3] = f32::NAN, "value 3 of `bias` is NaN");
    refuses(floats_of(&net), "rows", |_, values| values[81 * UNITS] = 0.1, "row 81 of `rows`");
    refuses(floats_of(&net), "hidden2.weight", |_, _| {}, "`hidden2.weight` is no part of a net");
    saved(&floats_of(&net), Some("false")).refuses(IMPORT, 1, &["multiple of 32"]);
}
