use loa_engine::api::Engine;
use loa_engine::{Level, Levels};
use loa_eval::Linear;
use loa_referee::{Entrant, GameSettings, Shipped};
use loa_rules::Game;

use crate::fixtures::{duel, resolve};

fn engine() -> Engine {
    let mut levels = Levels::default();
    levels.insert(Level { haste: 600, breadth: 200, ..Level::at_depth("club", 1, 50) }).unwrap();
    Engine::new(Linear::classic_distance().with_divisor(70).unwrap().into(), levels)
}

#[test]
fn an_app_plays_each_move_that_the_arena_played() {
    let (mut engine, folder) = (engine(), tempfile::tempdir().unwrap());
    engine.export().iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    let shipped = Shipped { net: engine.weights().to_bytes().leak(), ..Shipped::default() };
    let club = resolve(&format!("{},level=Club", folder.path().display())).unwrap();
    for level in ["easy", "medium", "hard"] {
        let standard = Entrant::resolve(&level.parse().unwrap(), &shipped).unwrap();
        let mut game = Game::default();
        for (mv, level) in duel(&standard, &club, &GameSettings::default())
            .record
            .moves
            .into_iter()
            .zip([level, "club"].iter().cycle())
        {
            assert_eq!(engine.best_move(&game.clone().into(), level, 1, &false.into()).unwrap().best, mv);
            game.play(mv);
        }
        assert!(game.outcome().is_some());
    }
}

#[test]
fn a_level_that_is_not_there_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let weights = folder.path().join("weights.toml");
    std::fs::write(&weights, engine().weights().to_bytes()).unwrap();
    for (spec, phrase) in [
        (format!("{},level=club", weights.display()), "the levels are easy, medium, hard, expert"),
        (folder.path().display().to_string(), "levels.json"),
        ("classic,level=easy".into(), "only weights and exports have levels"),
    ] {
        let error = resolve(&spec).unwrap_err().to_string();
        assert!(error.contains(phrase), "{spec}: {error}");
    }
}
