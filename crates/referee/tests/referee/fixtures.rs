//! Players and games for the tests.

use loa_eval::Linear;
use loa_jobs::Stop;
use loa_referee::{Entrant, GameSettings, Played, Player, PlayerError, PlayerSpec, Seats, Shipped, play_game};
use proptest::test_runner::{Config, RngSeed};

/// The first player wins with e1e5.
pub const WIN_IN_ONE: &str = "d1b3 h5g4 b1b4 g4g1 b4e7 a3c1 b3e6 h3f1";

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn resolve(spec: &str) -> Result<Entrant, PlayerError> {
    Entrant::resolve(&spec.parse()?, &Shipped::default())
}

/// The modern search of the classic distance, with these keys.
pub fn searcher(keys: &str) -> Entrant {
    let mut entrant = Entrant::from_weights("distance", Linear::classic_distance().into());
    let spec: PlayerSpec = format!("net,{keys}").parse().unwrap();
    spec.keys().for_each(|(key, value)| entrant.set(key, value).unwrap());
    entrant
}

pub fn play(first: &mut dyn Player, second: &mut dyn Player, settings: &GameSettings) -> Played {
    play_game(settings.new_game(), Seats::Two(first, second), settings, 1, &Stop::default()).unwrap().unwrap()
}

pub fn duel(first: &Entrant, second: &Entrant, settings: &GameSettings) -> Played {
    play(&mut *first.build().unwrap(), &mut *second.build().unwrap(), settings)
}
