use std::collections::HashSet;
use std::sync::atomic::AtomicBool;

use loa_referee::{GameSettings, Judge, OpeningError, Openings, Reserve};
use loa_rules::{Game, Rules, Symmetry};
use rand::seq::IndexedRandom;

use crate::fixtures::{resolve, searcher};

fn from(start: &str) -> GameSettings {
    GameSettings { start: start.parse().unwrap(), ..Default::default() }
}

fn lean(judge: &mut Judge, game: &Game) -> i32 {
    let never = AtomicBool::new(false);
    judge.new_game(game, &never).unwrap();
    i32::from(judge.score(game, &never).unwrap().unwrap().score.0).abs()
}

#[test]
fn generated_openings_are_distinct_and_reserved_in_every_symmetry() {
    for settings in [from("standard"), GameSettings { rules: Rules::Olympiad, ..from("scrambled") }] {
        let (openings, reserve) = (Openings::generated(&settings, 1, None).unwrap(), Reserve::new(settings.start));
        let mut seen = HashSet::new();
        for game in (0..200).map(|index| openings.get(index).unwrap()) {
            assert_eq!((game.start(), game.rules(), game.outcome()), (settings.start, settings.rules, None));
            assert!(Symmetry::ALL.iter().all(|&symmetry| reserve.holds(&game.position().transformed(symmetry))));
            assert!(seen.insert(game.position().canonical_key()));
        }
    }
}

#[test]
fn an_opening_depends_on_its_seed_and_index_alone() {
    let openings = |seed| Openings::generated(&GameSettings::default(), seed, None).unwrap();
    let (forward, backward) = (openings(1), openings(1));
    let mut games: Vec<_> = (0..20).rev().map(|index| backward.get(index).unwrap()).collect();
    games.reverse();
    assert_eq!(games, (0..20).map(|index| forward.get(index).unwrap()).collect::<Vec<_>>());
    assert_ne!(games[0], openings(2).get(0).unwrap());
}

#[test]
fn a_deeper_judge_finds_them_more_level_than_random_openings() {
    let (openings, mut rng) =
        (Openings::generated(&GameSettings::default(), 1, Some(&searcher(""))).unwrap(), loa_jobs::rng(1, "test", 0));
    let mut judge = Judge::new(&searcher("depth=4")).unwrap();
    let (mut generated, mut random) = (0, 0);
    for index in 0..100 {
        let mut game = Game::default();
        (0..6).for_each(|_| game.play(*game.legal_moves().choose(&mut rng).unwrap()));
        random += lean(&mut judge, &game);
        generated += lean(&mut judge, &openings.get(index).unwrap());
    }
    assert!(3 * generated < 2 * random, "{generated} against {random}");
}

#[test]
fn near_an_end_openings_are_undecided_and_run_out_without_a_repeat() {
    let settings = GameSettings { max_plies: 4, ..from("L6l/8/8/8/8/8/8/l2L3L w") };
    let openings = Openings::generated(&settings, 1, None).unwrap();
    let Err(OpeningError::Exhausted { available }) = openings.get(u64::MAX) else { panic!("they cannot be endless") };
    assert!(available > 0 && openings.get(available).is_err());
    let keys: HashSet<_> =
        (0..available).map(|index| openings.get(index).unwrap().position().canonical_key()).collect();
    assert_eq!(keys.len() as u64, available);

    let openings = Openings::generated(&from("8/1L2l3/8/3L4/1l6/4L3/2l5/8 w"), 1, None).unwrap();
    let mut judge = Judge::new(&searcher("depth=3")).unwrap();
    assert!((0..15).all(|index| lean(&mut judge, &openings.get(index).unwrap()) < loa_rules::Score::PROVEN));
}

#[test]
fn a_judge_that_would_not_repeat_or_gives_no_scores_is_refused() {
    let first = |judge| Openings::generated(&GameSettings::default(), 1, Some(&judge))?.get(0);
    assert!(first(searcher("movetime=1")).unwrap_err().to_string().contains("must repeat itself"));
    assert!(first(resolve("random").unwrap()).unwrap_err().to_string().contains("gives no scores"));
}
