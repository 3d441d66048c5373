use std::sync::atomic::AtomicBool;

use loa_engine::{Limits, Solution};
use loa_rules::{BitBoard, Game, Move, Position, Rules, Side, Square, Start};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::search::{nodes, played_game, searcher};

fn solve(game: &Game, plies: u32, limits: Limits) -> Solution {
    searcher().solve(game, plies, None, &limits, &AtomicBool::new(false), &mut |_| {})
}

/// Whether `winner` can force a win within `plies`. It tries every move, and the game alone judges every ending.
fn plainly_wins(game: &mut Game, winner: Side, plies: u32) -> bool {
    if let Some(outcome) = game.outcome() {
        return outcome.result.sign_for(winner) > 0;
    }
    let is_winners_turn = game.position().side() == winner;
    let moves = if plies > 0 { game.legal_moves() } else { return false };
    let wins = |&mv: &Move| {
        game.play(mv);
        let wins = plainly_wins(game, winner, plies - 1);
        game.undo();
        wins
    };
    if is_winners_turn { moves.iter().any(wins) } else { moves.iter().all(wins) }
}

/// Checks the solver's answer and its line against the plain solver, and gives the length of the win.
fn checked_length(game: &Game, most: u32) -> Option<u32> {
    let winner = game.position().side();
    let shortest = (1..=most).find(|&plies| plainly_wins(&mut game.clone(), winner, plies));
    let solution = solve(game, most, Limits::default());
    let Some(plies) = shortest else {
        assert_eq!(solution, Solution::NoWin(most), "{game:?}");
        return None;
    };
    assert!(solution.is_shortest() && solution.plies() == plies, "{solution:?}, not {plies}, in {game:?}");
    let mut end = game.clone();
    end.play_all(solution.line()).unwrap();
    assert!(solution.line().len() == plies as usize && plainly_wins(&mut end, winner, 0), "{solution:?} in {game:?}");
    shortest
}

fn game_of(start: &str, rules: Rules, moves: &str) -> Game {
    let mut game = Game::new(start.parse().unwrap(), rules);
    game.play_text(moves).unwrap();
    game
}

#[test]
fn it_agrees_with_a_plain_solver_at_the_ends_of_games() {
    let mut lengths = Vec::new();
    for seed in 0..if cfg!(debug_assertions) { 3 } else { 9 } {
        let mut game = played_game(seed, Rules::ALL[seed as usize % 3]);
        for _ in 0..6 {
            game.undo();
            lengths.push(checked_length(&game, 5));
        }
    }
    assert!([None, Some(1), Some(3), Some(5)].iter().all(|length| lengths.contains(length)), "{lengths:?}");
}

/// A few pieces crowded into a corner often block each other, and often connect the opponent or both sides.
#[test]
fn it_agrees_with_a_plain_solver_in_crowded_corners() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut pieces = |most| -> BitBoard {
        (0..most).filter_map(|_| Square::new(rng.random_range(0..4), rng.random_range(0..4))).collect()
    };
    let mut lengths = Vec::new();
    for round in 0..if cfg!(debug_assertions) { 1000 } else { 3000 } {
        let them = pieces(2 + round % 2);
        let start = Position::new(pieces(5) & !them, them, Side::First).and_then(|position| position.try_into().ok());
        let Some(start): Option<Start> = start else { continue };
        let game = Game::new(start, Rules::ALL[round % 3]).with_ply_limit([2, 300, 300, 300, 300][round % 5]);
        lengths.push(checked_length(&game, 4));
    }
    assert!([None, Some(1), Some(3)].iter().all(|length| lengths.contains(length)));
}

#[test]
fn a_double_connection_wins_only_under_the_standard_rules() {
    let both = "8/8/8/8/3L4/L1l5/6ll/8 w";
    assert!(solve(&game_of(both, Rules::Standard, ""), 1, Limits::default()).is_shortest());
    assert_eq!(solve(&game_of(both, Rules::Olympiad, ""), 1, Limits::default()), Solution::NoWin(1));
}

#[test]
fn a_win_may_pass_through_a_pass_or_end_with_a_forced_capture() {
    let blocked = game_of("lL6/LL6/L7/L1L5/8/8/LL6/lL6 w", Rules::Standard, "");
    assert_eq!(checked_length(&blocked, 4), Some(3));
    assert_eq!(solve(&blocked, 3, Limits::default()).line()[1], Move::PASS);
    assert_eq!(checked_length(&game_of("8/8/8/8/8/2L1L3/L5LL/lLLL1LLl w", Rules::Standard, ""), 4), Some(2));
}

#[test]
fn a_win_through_a_position_that_would_draw_by_repetition_is_no_win() {
    // The only winning move, h6e6, would bring the start about for the third time.
    let start = "3l4/8/l1L1L3/2L2l2/2lLLl2/2lL4/2ll3l/2l1l3 b";
    let twice = "c1a1 e6h6 a1c1 h6e6 c1a1 e6h6 a1c1";
    assert_eq!(checked_length(&game_of(start, Rules::PlayStrategy, twice), 3), Some(3));
    assert_eq!(checked_length(&game_of(start, Rules::Standard, twice), 3), None);
}

#[test]
fn neither_too_few_nodes_nor_the_searchs_wins_give_a_false_answer() {
    const CHECKED: u32 = if cfg!(debug_assertions) { 7 } else { 9 };
    let never = AtomicBool::new(false);
    let mut game = played_game(2, Rules::Standard);
    let mut answers = Vec::new();
    for _ in 0..14 {
        game.undo();
        let truth = solve(&game, CHECKED, Limits::default());
        let shortest = truth.is_shortest().then(|| truth.plies());
        let mut searcher = searcher();
        let searched = searcher.search(&game, &nodes(30_000), &never, &mut |_| {});
        for (budget, earlier) in [0, 1, 50, 3000, 200_000].into_iter().flat_map(|n| [(n, None), (n, Some(&searched))]) {
            let solution = searcher.solve(&game, 21, earlier, &nodes(budget), &never, &mut |_| {});
            match solution {
                Solution::Win { plies, is_shortest: true, .. } => {
                    assert_eq!(shortest, (plies <= CHECKED).then_some(plies));
                }
                Solution::Win { plies, .. } => assert!(shortest.unwrap_or(CHECKED + 1) <= plies),
                Solution::NoWin(plies) | Solution::Unknown(plies) => assert!(shortest.is_none_or(|win| plies < win)),
            }
            answers.push((solution.answer(), solution.is_shortest()));
        }
    }
    assert!([("win", true), ("win", false), ("unknown", false)].iter().all(|answer| answers.contains(answer)));
}
