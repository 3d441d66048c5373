//! A hash of how the search behaves, so that games from before and after an edit to it are never taken for one player's.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use loa_eval::linear::feature_names;
use loa_eval::{Architecture, Linear, Net, NetParts, Weights};
use loa_rules::Game;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use crate::{Clock, Handicap, Limits, Params, SearchResult, SearchSettings, Searcher};

/// The game whose positions are searched.
const GAME: &str = "b1h1 a6c8 e8g6 h3f1 d8b6 h2h8 g8g5 f1e2 g1g4 h8g7 b8c7 c8b7 h1f3 a5d5 d1d3 d5g5 c1c3 a4d4 g4d4 \
                    g7d4 e1g3 a3c5 g3e5 b7d5 f3d5 a2c4 c3e3 h6e3 g6e6 h4e4 f8d6 h5f3 d3a3 a7b8 a3d3 b8a7 b6b7 h7d7 \
                    e6c6 g5f6";
/// The plies at which it is searched, and the nodes for each. The first search is long enough for the rules that
/// apply only at depth, and the later ones meet threats and proven results.
const PROBES: [(usize, u64); 3] = [(30, 9000), (37, 3000), (40, 500)];
/// A level chooses its move by rules of its own, which one more search covers.
const LEVEL_PROBE: Handicap = Handicap { noise: 300, haste: 0, breadth: 0, seed: 1 };

/// How a signature starts while the search is that of version 0.1.
pub(crate) const RELEASE_PREFIX: &str = "0.1-";
/// What the search of version 0.1, which stored no signatures, gives with each of the reference weights.
const RELEASE_LINEAR: u64 = 0xcc1a_3a4b_e896_0fd4;
const RELEASE_NET: u64 = 0x6637_8d78_0378_9d26;

/// A short text that changes when the search of these weights does. It hashes the moves, scores and nodes of a few
/// small searches, so it takes some milliseconds and is the same on every platform.
///
/// It starts with `0.1-` while this build searches weights of this kind as version 0.1 did. That is how work which
/// was stored without a signature is matched.
///
/// ```
/// use loa_engine::{Params, search_signature};
/// use loa_eval::Linear;
///
/// let weights = Linear::classic_distance().into();
/// let mut changed = Params::default();
/// changed.set("late_base", 2)?;
/// assert_ne!(search_signature(&weights, &changed), search_signature(&weights, &Params::default()));
/// # Ok::<(), loa_engine::ParamError>(())
/// ```
pub fn search_signature(weights: &Weights, params: &Params) -> String {
    let version = if searches_as_released(weights) { RELEASE_PREFIX } else { "" };
    format!("{version}{:016x}", hash_of_probes(weights.clone(), params))
}

fn searches_as_released(weights: &Weights) -> bool {
    static LINEAR: OnceLock<u64> = OnceLock::new();
    static NET: OnceLock<u64> = OnceLock::new();
    let hash = |reference| hash_of_probes(reference, &Params::default());
    match weights {
        Weights::Linear(_) => *LINEAR.get_or_init(|| hash(reference_linear().into())) == RELEASE_LINEAR,
        Weights::Net(_) if weights.has_policy() => false,
        Weights::Net(_) => *NET.get_or_init(|| hash(reference_net().into())) == RELEASE_NET,
    }
}

fn hash_of_probes(weights: Weights, params: &Params) -> u64 {
    let mut searcher = Searcher::new(weights.clone(), SearchSettings { params: *params, ..SearchSettings::default() });
    let mut hasher = Xxh3Default::new();
    let mut note = |result: &SearchResult| {
        let SearchResult { best, raw_value, depth, nodes, .. } = result;
        hasher.update(format!("{best} {raw_value} {depth} {nodes};").as_bytes());
    };
    let never = AtomicBool::new(false);
    let within = |nodes| Limits { nodes: Some(nodes), ..Limits::default() };
    for (ply, nodes) in PROBES {
        searcher.search(&game_at(ply), &within(nodes), &never, &mut note);
    }
    let shallow = Limits { depth: Some(2), ..within(500) };
    note(&searcher.search_as_level(&game_at(8), &weights, LEVEL_PROBE, &shallow, &never, &mut |_| {}));

    // No search under a node limit shows how a clock is shared out.
    for milliseconds in [20, 1000, 60_000] {
        let remaining = Duration::from_millis(milliseconds);
        let (soft, hard) = Clock::new(remaining, remaining / 100).time_bounds();
        hasher.update(format!("{} {};", soft.as_micros(), hard.as_micros()).as_bytes());
    }
    hasher.digest()
}

fn game_at(ply: usize) -> Game {
    let moves: Vec<&str> = GAME.split(' ').take(ply).collect();
    let mut game = Game::default();
    game.play_text(&moves.join(" ")).expect("the game is legal");
    game
}

/// Gives a weight to each feature that version 0.1 had, and none to any that is added later.
fn reference_linear() -> Linear {
    const WEIGHTS: [(&str, i32); 18] = [
        ("distance", -340),
        ("pieces", 17000),
        ("groups", 5400),
        ("stragglers", -3900),
        ("concentration", 3100),
        ("spread", 670),
        ("outlier", -2900),
        ("centralisation", 1300),
        ("edge", -2600),
        ("centre_of_mass", 1100),
        ("quads", -1500),
        ("mobility", 500),
        ("captures", 3100),
        ("homing", 440),
        ("walls", 3800),
        ("blockers", 1600),
        ("connectedness", 1500),
        ("uniformity", -850),
    ];
    let weight = |name: &str| {
        let (feature, side) = name.rsplit_once('_')?;
        let (_, weight) = WEIGHTS.iter().find(|(known, _)| *known == feature)?;
        Some(if side == "us" { *weight } else { -weight })
    };
    Linear::new(feature_names().map(|name| weight(name).unwrap_or(0)), Default::default())
}

/// The narrowest net, with small arbitrary numbers. The two views count against each other, as in a trained net.
fn reference_net() -> Net {
    const WIDTH: usize = 32;
    const WINDOW_STATES: usize = 81;
    let zeros = NetParts::zeros(Architecture::windows(WIDTH));
    let number = |index: usize| (xxh3_64(&(index as u64).to_le_bytes()) % 33) as i16 - 16;
    let is_empty_window = |index: usize| (index / WIDTH).is_multiple_of(WINDOW_STATES);
    let movers_view = (0..WIDTH).map(|index| 7 * number(index));
    let parts = NetParts {
        rows: (0..zeros.rows.len()).map(|index| if is_empty_window(index) { 0 } else { number(index) }).collect(),
        bias: vec![100; WIDTH],
        output: movers_view.clone().chain(movers_view.map(|weight| -weight)).collect(),
        ..zeros
    };
    Net::new(parts).expect("its numbers are within a net's limits")
}
