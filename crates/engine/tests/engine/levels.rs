use std::collections::HashSet;
use std::sync::atomic::AtomicBool;

use loa_engine::api::Engine;
use loa_engine::{Handicap, Level, Levels, Limits, SearchResult, SearchSettings, Searcher};
use loa_eval::{Linear, Weights};
use loa_rules::{Game, GameResult, Move, Position};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

/// The standard levels without a clock, and the three most careless that there can be.
fn engine() -> (Engine, [&'static str; 6]) {
    let mut levels = Levels::default();
    levels.insert(Level::at_depth("wild", 1, Level::MAX_NOISE)).unwrap();
    levels.insert(Level { depth: None, movetime: Some(1), ..Level::at_depth("hasty", 1, Level::MAX_NOISE) }).unwrap();
    levels.insert(Level { haste: 1000, breadth: 1000, ..Level::at_depth("aimless", 1, 0) }).unwrap();
    (Engine::new(Linear::classic_distance().into(), levels), ["easy", "medium", "hard", "wild", "hasty", "aimless"])
}

fn choice(engine: &mut Engine, game: &Game, level: &str, seed: u64) -> Move {
    engine.best_move(&game.clone().into(), level, seed, &AtomicBool::new(false)).unwrap().best
}

/// The unfinished positions of random games, which have few pieces and many threats near the end.
fn random_positions() -> impl Iterator<Item = Position> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(5);
    let games = std::iter::repeat_with(move || {
        let mut game = Game::default();
        while let Some(&mv) = game.legal_moves().choose(&mut rng) {
            game.play(mv);
        }
        game.positions().to_vec()
    });
    games.take(300).flatten().filter(|position| !position.is_finished())
}

fn wins(position: &Position, mv: Move) -> bool {
    position.play(mv).connection(Default::default()) == Some(GameResult::win_for(position.side()))
}

fn hands_over(position: &Position, mv: Move) -> bool {
    position.play(mv).is_finished() && !wins(position, mv)
}

fn is_safe(position: &Position, mv: Move) -> bool {
    let after = position.play(mv);
    !hands_over(position, mv) && !after.legal_moves().iter().any(|&reply| wins(&after, reply))
}

/// Checks that every level plays a `good` move, in positions that have one and that are `of_interest`.
fn check_every_level(of_interest: fn(&Position, Move) -> bool, good: fn(&Position, Move) -> bool) {
    const POSITIONS: usize = 40;
    let (mut engine, levels) = engine();
    let has = |position: &Position, test: fn(&Position, Move) -> bool| {
        position.legal_moves().iter().any(|&mv| test(position, mv))
    };
    let positions: Vec<_> =
        random_positions().filter(|p| has(p, of_interest) && has(p, good)).take(POSITIONS).collect();
    assert_eq!(positions.len(), POSITIONS);
    for (position, seed) in positions.into_iter().zip(0..) {
        let game = Game::new(position.try_into().unwrap(), Default::default());
        for level in levels {
            let mv = choice(&mut engine, &game, level, seed);
            assert!(good(&position, mv), "{level} played {mv} in {position}");
        }
    }
}

#[test]
fn every_level_takes_a_win_in_one() {
    check_every_level(wins, wins);
}

#[test]
fn every_level_stops_a_connection_that_is_one_move_away() {
    check_every_level(|position, mv| !is_safe(position, mv) && !hands_over(position, mv), is_safe);
}

#[test]
fn no_level_connects_the_opponent_when_it_has_a_safe_move() {
    check_every_level(hands_over, is_safe);
}

#[test]
fn a_seed_fixes_the_game_and_other_seeds_vary_it() {
    let (mut engine, _) = engine();
    for level in ["easy", "medium", "hard", "aimless"] {
        let mut opening = |seed| {
            let mut game = Game::default();
            (0..6).for_each(|_| game.play(choice(&mut engine, &game, level, seed)));
            game.moves().to_vec()
        };
        let openings: Vec<_> = (0..10).map(&mut opening).collect();
        assert_eq!(opening(3), openings[3], "{level} remembers earlier searches");
        assert!(openings.iter().collect::<HashSet<_>>().len() >= 8, "{level} hardly varies");
    }
}

/// A level's search of each of 200 positions, with a seed for each.
fn searches(weights: &Weights, handicap: Handicap, depth: u32) -> Vec<(Position, SearchResult)> {
    let mut searcher = Searcher::new(weights.clone(), SearchSettings::default());
    let search = |(position, seed): (Position, u64)| {
        let game = Game::new(position.try_into().unwrap(), Default::default());
        let handicap = Handicap { seed, ..handicap };
        let limits = Limits::depth(depth);
        (position, searcher.search_as_level(&game, weights, handicap, &limits, &false.into(), &mut |_| {}))
    };
    let is_quiet =
        |position: &Position| position.legal_moves().iter().all(|&mv| is_safe(position, mv) && !wins(position, mv));
    random_positions().filter(is_quiet).take(200).zip(0..).map(search).collect()
}

#[test]
fn noise_never_costs_more_than_its_size() {
    const SIZE: u16 = 30;
    let weights = Linear::classic_distance().into();
    let [quiet, noisy] = [0, SIZE].map(|noise| searches(&weights, Handicap { noise, ..Handicap::default() }, 1));
    let losses: Vec<_> =
        quiet.iter().zip(noisy).map(|((_, quiet), (_, noisy))| quiet.raw_value - noisy.raw_value).collect();
    assert!(losses.iter().all(|loss| (0..=i32::from(SIZE)).contains(loss)), "{losses:?}");
    assert!(losses.iter().any(|&loss| loss > i32::from(SIZE) / 2), "{losses:?}");
}

#[test]
fn haste_is_the_share_of_moves_that_are_searched_one_ply_less() {
    let handicap = Handicap { haste: 250, ..Handicap::default() };
    let mut results = searches(&Linear::classic_distance().into(), handicap, 3);
    results.retain(|(_, result)| result.score.unwrap().plies_to_win().is_none());
    let count = |depth| results.iter().filter(|(_, result)| result.depth == depth).count();
    assert!((30..70).contains(&count(2)) && count(2) + count(3) == results.len(), "{}", count(2));
}

/// Checks that instinct spreads its picks over the best quarter of the moves by their `appeals`, and no further.
fn check_instinct(weights: &Weights, appeals: impl Fn(&Position, &[Move]) -> Vec<i32>) {
    let handicap = Handicap { haste: 1000, breadth: 250, ..Handicap::default() };
    let mut ranks = HashSet::new();
    for (position, result) in searches(weights, handicap, 1) {
        let moves = position.legal_moves();
        let played = appeals(&position, &[result.best])[0];
        let rank = appeals(&position, &moves).into_iter().filter(|&appeal| appeal > played).count();
        assert!(4 * rank < moves.len() && result.score.is_some(), "{} in {position}", result.best);
        ranks.insert(rank);
    }
    assert!((0..6).all(|rank| ranks.contains(&rank)), "{ranks:?}");
}

#[test]
fn instinct_picks_among_the_moves_that_the_policy_likes_best() {
    let net = Weights::from_bytes(include_bytes!("../../../../tests/samples/v2/run/best.safetensors")).unwrap();
    assert!(net.has_policy());
    check_instinct(&net, |position, moves| net.logits(position, moves));
}

#[test]
fn without_a_policy_instinct_goes_by_the_static_score() {
    let weights = Weights::from(Linear::classic_distance());
    let score = |position: &Position, mv| -i32::from(weights.evaluate(&position.play(mv)).0);
    check_instinct(&weights, |position, moves| moves.iter().map(|&mv| score(position, mv)).collect());
}

#[test]
fn levels_are_written_in_the_oldest_format_that_holds_them() {
    let written = |level: Level| {
        let levels = Levels::new(vec![level]).unwrap();
        let (_, bytes) = Engine::new(Linear::classic_distance().into(), levels.clone()).export().swap_remove(0);
        let text = String::from_utf8(bytes).unwrap();
        assert_eq!(Levels::from_json(&text).unwrap(), levels);
        text
    };
    let plain = written(Level::at_depth("a", 1, 0));
    assert!(plain.contains(r#""format": 1"#) && !plain.contains("haste") && !plain.contains("breadth"));
    assert!(written(Level { haste: 1, ..Level::at_depth("a", 1, 0) }).contains(r#""format": 3"#));
}

#[test]
fn wrong_levels_are_refused_with_their_cause() {
    let file = |levels: &str| format!(r#"{{"format": 1, "weights": "weights.json", "levels": [{levels}]}}"#);
    for (text, cause) in [
        (file(""), "from 1 to 100 levels"),
        (file(r#"{"name": "a"}"#), "a depth or a movetime"),
        (file(r#"{"name": "a", "depth": 0}"#), "depth must be from 1 to 30"),
        (file(r#"{"name": "a", "depth": 1, "noise": 10001}"#), "noise must be from 0 to 10000"),
        (file(r#"{"name": "a", "depth": 1, "haste": 1001}"#), "haste must be from 0 to 1000"),
        (file(r#"{"name": "a", "depth": 1, "breadth": 1001}"#), "breadth must be from 0 to 1000"),
        (file(r#"{"name": "<b>", "depth": 1}"#), "a name has"),
        (file(r#"{"name": "a", "depth": 1}, {"name": "A", "depth": 2}"#), "two levels"),
        (file("\n{\"name\": \"a\", \"deep\": 1}"), "line 2: unknown field `deep`"),
        (r#"{"format": 4, "anything": []}"#.into(), "format version 4"),
        ("[".repeat(100_000), "levels.json"),
    ] {
        let error = Levels::from_json(&text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
