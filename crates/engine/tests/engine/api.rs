use std::assert_matches;
use std::sync::atomic::AtomicBool;

use loa_engine::Levels;
use loa_engine::api::{Engine, Error, Game, Reason, Verdict};
use loa_eval::{Linear, Weights};
use loa_rules::Side;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

fn engine() -> Engine {
    Engine::new(Linear::classic_distance().with_divisor(7).unwrap().into(), Levels::default())
}

#[test]
fn the_result_says_who_won_and_why() {
    let both = "8/8/8/8/2L5/L1l5/6ll/8 w";
    for (start, rules, moves, winner, reason) in [
        ("standard", "standard", "d1b3 h5g4 b1b4 g4g1 b4e7 a3c1 b3e6 h3f1 e1e5", Some(Side::First), Reason::Connected),
        ("7L/8/8/8/8/2l5/6ll/L1L5 w", "standard", "c1c3", Some(Side::Second), Reason::OpponentConnected),
        (both, "standard", "a3c3", Some(Side::First), Reason::BothConnected),
        (both, "olympiad", "a3c3", None, Reason::BothConnected),
        ("L6l/8/8/8/8/8/8/l6L w", "standard", &"a8a6 h8h6 a6a8 h6h8 ".repeat(2), None, Reason::Repetition),
    ] {
        let mut game = Game::new(start, rules).unwrap();
        moves.split_whitespace().for_each(|mv| game.play(mv).unwrap());
        assert_eq!(game.result(), Some(Verdict { winner, reason }));
        assert!(game.legal_moves().is_empty());
        assert_matches!(engine().best_move(&game, "easy", 0, &false.into()), Err(Error::GameOver));
        assert!(game.undo().is_some() && game.result().is_none());
    }
}

#[test]
fn bad_input_is_an_error_and_changes_nothing() {
    let mut game = Game::default();
    for mv in ["b1b2", "b1b9", "", "pass"] {
        assert!(game.play(mv).is_err(), "{mv}");
    }
    assert_eq!((game.undo(), &game), (None, &Game::default()));
    assert!(Game::new("8/8", "standard").is_err() && Game::new("standard", "chess").is_err());
    let unknown = engine().best_move(&game, "brutal", 0, &false.into()).unwrap_err();
    assert!(unknown.to_string().contains("easy, medium, hard, expert"), "{unknown}");
    let toml = Engine::load(&engine().weights().to_bytes(), None).err().unwrap();
    assert!(toml.to_string().contains("weights.json"), "{toml}");
}

#[test]
fn a_cancelled_search_gives_no_move() {
    let cancelled = engine().best_move(&Game::default(), "expert", 0, &AtomicBool::new(true));
    assert_matches!(cancelled, Err(Error::Cancelled));
}

#[test]
fn an_app_can_analyse_a_game_and_cancel_that() {
    let mut game = Game::default();
    "d1b3 h5g4 b1b4 g4g1 b4e7 a3c1 b3e6 h3f1 b8b7".split(' ').for_each(|mv| game.play(mv).unwrap());
    let moves = engine().analyze(&game, 2000, &false.into(), &mut |_| {}).unwrap();
    assert_eq!((moves.len(), moves[8].missed_win, moves[8].best.to_string()), (9, Some(1), "e1e5".into()));
    assert_eq!(moves[7].score.plies_to_win(), Some(-2));
    assert_matches!(engine().analyze(&game, 2000, &true.into(), &mut |_| {}), Err(Error::Cancelled));
    assert_eq!(engine().analyze(&Game::default(), 0, &false.into(), &mut |_| {}).unwrap(), []);
}

#[test]
fn an_export_loads_as_the_engine_that_made_it() {
    let (mut engine, folder) = (engine(), tempfile::tempdir().unwrap());
    let files = engine.export();
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    let mut loaded = Engine::open(folder.path()).unwrap();
    assert_eq!((loaded.weights(), loaded.levels()), (engine.weights(), engine.levels()));
    assert_eq!(&Weights::load(&folder.path().join("weights.json")).unwrap(), engine.weights());
    assert!(loaded.export() == files);
}

#[test]
fn mutated_files_are_refused_or_play() {
    let files = engine().export();
    let file = |name| files.iter().find(|(known, _)| *known == name).unwrap().1.clone();
    let (mut rng, mut loaded) = (Xoshiro256PlusPlus::seed_from_u64(1), 0);
    for round in 0..3000 {
        let mut pair = [file("weights.json"), file("levels.json")];
        let bytes = &mut pair[round % 2];
        let (at, letters) = (rng.random_range(0..bytes.len()), b"0199-e.\"{}[],: \xff");
        bytes.splice(at..at + rng.random_range(0..2), [letters[rng.random_range(0..letters.len())]]);
        if let Ok(mut engine) = Engine::load(&pair[0], Some(&String::from_utf8_lossy(&pair[1]))) {
            let level = engine.levels().iter().next().unwrap().name.clone();
            assert_matches!(engine.best_move(&Game::default(), &level, 0, &true.into()), Err(Error::Cancelled));
            loaded += 1;
        }
    }
    assert!((100..2900).contains(&loaded), "{loaded}");
}
