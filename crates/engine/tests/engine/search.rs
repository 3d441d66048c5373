use std::sync::atomic::AtomicBool;

use loa_engine::{Limits, Params, SearchResult, SearchSettings, Searcher};
use loa_eval::net::InputSets;
use loa_eval::{Architecture, Linear, Net, NetParts, Weights};
use loa_rules::{Game, Position, Rules, Score, Start, simd};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

pub fn searcher() -> Searcher {
    Searcher::new(Linear::classic_distance().into(), SearchSettings::default())
}

fn think(searcher: &mut Searcher, game: &Game, limits: Limits) -> SearchResult {
    searcher.search(game, &limits, &AtomicBool::new(false), &mut |_| {})
}

pub fn nodes(nodes: u64) -> Limits {
    Limits { nodes: Some(nodes), ..Limits::default() }
}

pub fn played_game(seed: u64, rules: Rules) -> Game {
    let (mut game, mut rng) =
        (Game::new(Start::STANDARD, rules).with_ply_limit(200), Xoshiro256PlusPlus::seed_from_u64(seed));
    let mut searcher = searcher();
    while game.outcome().is_none() {
        let random = *game.legal_moves().choose(&mut rng).unwrap();
        game.play(if game.moves().len() < 6 { random } else { think(&mut searcher, &game, nodes(300)).best });
    }
    game
}

/// Whether the side that is `to_move`, or else the other, can force a win within `plies`, trying every move.
pub fn forces_win(position: &Position, rules: Rules, to_move: bool, plies: i16) -> bool {
    if let Some(result) = position.connection(rules) {
        return result.sign_for(position.side()) == if to_move { 1 } else { -1 };
    }
    let mut moves = position.legal_moves().into_iter();
    let wins = |mv| forces_win(&position.play_unchecked(mv), rules, !to_move, plies - 1);
    plies > 0 && if to_move { moves.any(wins) } else { moves.all(wins) }
}

/// Searches the last positions of a game, and counts the claims of a win within `longest` plies, which must all hold.
fn checked_claims(mut game: Game, searcher: &mut Searcher, longest: i16, limits: Limits) -> usize {
    let (rules, mut claims) = (game.rules(), 0);
    for _ in 0..=longest {
        game.undo();
        searcher.new_game();
        let result = think(searcher, &game, limits);
        let Some(plies) = result.score.unwrap().plies_to_win().filter(|plies| plies.abs() <= longest) else {
            assert!(!forces_win(game.position(), rules, true, 3), "missed a win in {}", game.position());
            continue;
        };
        let (position, wins) = (game.position(), plies > 0);
        assert!(forces_win(&position.play(result.best), rules, !wins, plies.abs() - 1), "false claim in {position}");
        assert!(!forces_win(position, rules, wins, plies.abs() - 1), "{position} ends before {plies}");
        claims += 1;
    }
    claims
}

#[test]
fn claimed_wins_and_their_distances_hold_in_an_exhaustive_search() {
    let (games, longest) = if cfg!(debug_assertions) { (10, 4) } else { (60, 5) };
    let claims_in = |seed| {
        checked_claims(played_game(seed, Rules::ALL[seed as usize % 2]), &mut searcher(), longest, Limits::depth(9))
    };
    let claims: usize = (0..games).map(claims_in).sum();
    assert!(claims > 2 * games as usize, "only {claims} claims were checked");
}

#[test]
#[ignore = "it needs other people's games: .ci/checks/other-games.sh gives them in GAMES, one a line, with WEIGHTS"]
fn claimed_wins_hold_near_the_end_of_real_games() {
    let weights = Weights::load(std::env::var("WEIGHTS").unwrap().as_ref()).unwrap();
    let (mut searcher, mut claims) = (Searcher::new(weights, SearchSettings::default()), 0);
    for moves in std::env::var("GAMES").unwrap().lines() {
        let mut game = Game::default();
        game.play_text(moves).unwrap();
        claims += checked_claims(game, &mut searcher, 7, nodes(200_000));
    }
    println!("{claims} claims hold");
    assert!(claims > 50);
}

#[test]
fn two_threads_find_the_same_forced_wins_as_one() {
    let settings = SearchSettings { threads: 2, ..SearchSettings::default() };
    let mut pair = Searcher::new(Linear::classic_distance().into(), settings);
    let mut wins = 0;
    for seed in 0..12 {
        let mut game = played_game(seed, Rules::Standard);
        for _ in 0..5 {
            game.undo();
            let alone = think(&mut searcher(), &game, Limits::depth(9)).score.unwrap();
            let Some(plies @ 1..=5) = alone.plies_to_win() else { continue };
            pair.new_game();
            let together = think(&mut pair, &game, Limits::depth(9));
            assert_eq!(together.score, Some(alone), "{}", game.position());
            assert!(forces_win(&game.position().play(together.best), game.rules(), false, plies - 1));
            wins += 1;
        }
    }
    assert!(wins >= 20, "only {wins} wins were compared");
}

#[test]
fn every_vector_level_searches_the_same_tree() {
    let untied = random_net(Architecture::windows(96));
    for weights in [untied, net_with_policy(), Linear::classic_distance().into()] {
        let search = |(_, level)| {
            let mut searcher = Searcher::new(weights.clone(), SearchSettings::default()).with_simd(level);
            let result = think(&mut searcher, &Game::default(), Limits::depth(7));
            (result.pv, result.score, result.nodes)
        };
        let results: Vec<_> = simd::available().into_iter().map(search).collect();
        assert!(results.iter().all(|result| *result == results[0]), "{results:?}");
    }
}

#[test]
fn node_limit_is_never_exceeded_and_still_gives_a_legal_move() {
    let game = Game::default();
    for threads in [1, 3] {
        let mut searcher =
            Searcher::new(Linear::classic_distance().into(), SearchSettings { threads, ..SearchSettings::default() });
        for limit in [0, 1, 2, 40, 5000] {
            let result = think(&mut searcher, &game, nodes(limit));
            assert!(result.nodes <= limit && game.legal_moves().contains(&result.best), "{result:?}");
        }
    }
}

#[test]
fn budget_that_ends_inside_the_first_move_still_gives_a_score() {
    let game = Game::new("8/8/1L1Ll3/3ll2L/2lLLLll/3l1l2/6ll/8 w".parse().unwrap(), Rules::Standard);
    for limit in 1..50 {
        assert!(think(&mut searcher(), &game, nodes(limit)).score.is_some(), "{limit} nodes");
    }
}

#[test]
fn new_game_forgets_the_last_one() {
    let (game, mut used) = (Game::default(), searcher());
    think(&mut used, &game, nodes(50_000));
    used.new_game();
    let (again, fresh) = (think(&mut used, &game, Limits::depth(6)), think(&mut searcher(), &game, Limits::depth(6)));
    assert_eq!((again.pv, again.score, again.nodes), (fresh.pv, fresh.score, fresh.nodes));
}

#[test]
fn move_that_repeats_a_position_scores_a_draw() {
    let mut game = Game::default();
    game.play_text("c8c6 a7c7 b1b3 h2f2 b3b1").unwrap();
    let score_of_going_back = |game: &Game| {
        let moves = ["f2h2".parse().unwrap()];
        searcher().search_among(game, &moves, &Limits::depth(4), &AtomicBool::new(false), &mut |_| {}).score
    };
    assert_eq!(score_of_going_back(&game), Some(Score(0)));
    let without_history = Game::new(Start::try_from(*game.position()).unwrap(), Rules::Standard);
    assert_ne!(score_of_going_back(&without_history), Some(Score(0)));
}

#[test]
fn win_beyond_the_ply_limit_is_a_draw() {
    let won_in_three = |game: &Game| think(&mut searcher(), game, Limits::depth(5)).score == Some(Score::win_in(3));
    let rewound = |seed| {
        let mut game = played_game(seed, Rules::Standard);
        (0..3).for_each(|_| _ = game.undo());
        game
    };
    let game = (0..20).map(rewound).find(won_in_three).unwrap();
    let limited = |plies| game.clone().with_ply_limit(game.moves().len() + plies);
    assert!(won_in_three(&limited(3)));
    assert_eq!(think(&mut searcher(), &limited(2), Limits::depth(5)).score, Some(Score(0)));
}

#[test]
fn search_survives_the_ends_of_every_range() {
    let mut game = played_game(3, Rules::Standard);
    (0..9).for_each(|_| _ = game.undo());
    for weights in [Linear::classic_distance().into(), net_with_policy()] {
        for param in Params::of(&weights) {
            for value in [param.min, param.max] {
                let mut settings = SearchSettings::default();
                settings.params.set(param.name, value).unwrap();
                let result = think(&mut Searcher::new(weights.clone(), settings), &game, nodes(5000));
                assert!(game.legal_moves().contains(&result.best), "{} = {value}", param.name);
            }
            assert!(Params::default().set(param.name, param.max + 1).is_err());
        }
    }
}

#[test]
fn first_move_searched_is_the_policys_favourite() {
    let game = Game::default();
    for favourite in ["b1b3", "g8a8", "e8c6"].map(|text| text.parse::<loa_rules::Move>().unwrap()) {
        let mut parts = NetParts::zeros(Architecture { policy: true, ..Architecture::windows(32) });
        parts.policy.moves[favourite.index()] = 500;
        let mut searcher = Searcher::new(Net::new(parts).unwrap().into(), SearchSettings::default());
        assert_eq!(think(&mut searcher, &game, Limits::depth(3)).best, favourite);
    }
}

/// A net of small random numbers.
fn random_net(architecture: Architecture) -> Weights {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut parts = NetParts::zeros(architecture);
    let policy = &mut parts.policy;
    for values in [&mut parts.rows, &mut parts.bias, &mut parts.output, &mut policy.squares, &mut policy.votes] {
        values.fill_with(|| rng.random_range(-40..=40));
    }
    for region in &architecture.inputs().regions {
        parts.rows[region.first_input * architecture.units()..][..architecture.units()].fill(0);
    }
    Net::new(parts).unwrap().into()
}

pub fn net_with_policy() -> Weights {
    random_net(Architecture { inputs: InputSets::LINES, width: 128, tied: true, policy: true })
}
