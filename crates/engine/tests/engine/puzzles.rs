use std::collections::HashSet;

use loa_engine::Puzzle;
use loa_engine::api::{PuzzleAttempt, PuzzleStep};
use loa_rules::{Game, Position, Rules};

use crate::search::{forces_win, played_game};

fn shipped() -> Vec<(Puzzle, serde_json::Value)> {
    let text = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../data/puzzles.json")).unwrap();
    let read = |row: serde_json::Value| {
        let solution = row["solution"].as_array().unwrap().iter().map(|mv| mv.as_str().unwrap().parse().unwrap());
        let position = row["fen"].as_str().unwrap().parse().unwrap();
        (Puzzle { position, rules: row["rules"].as_str().unwrap().parse().unwrap(), solution: solution.collect() }, row)
    };
    serde_json::from_str::<Vec<_>>(&text).unwrap().into_iter().map(read).collect()
}

fn attempt_at(puzzle: &Puzzle) -> PuzzleAttempt {
    let solution: Vec<_> = puzzle.solution.iter().map(ToString::to_string).collect();
    PuzzleAttempt::new(&puzzle.position.to_string(), &solution, puzzle.rules.name()).unwrap()
}

/// Checks by a plain exhaustive search each turn from which at most `most_plies` are left.
fn check_plainly(puzzle: &Puzzle, most_plies: i16) {
    for (position, played) in puzzle.turns().zip((0..).step_by(2)) {
        let left = (puzzle.solution.len() - played) as i16;
        if left <= most_plies {
            let mut winners = position.legal_moves();
            winners.retain(|&mut mv| forces_win(&position.play(mv), puzzle.rules, false, left - 1));
            assert_eq!(winners[..], [puzzle.solution[played]], "{position}");
            assert!(!forces_win(&position, puzzle.rules, true, left - 1), "{position} has a faster win");
        }
    }
}

#[test]
fn the_puzzles_of_games_have_one_solution_by_a_plain_search() {
    let games = (0..12).map(|seed| played_game(seed, Rules::ALL[seed as usize % 2]));
    let puzzles: Vec<_> = games.flat_map(|game| Puzzle::all_in(&game, 5, &false.into()).unwrap()).collect();
    puzzles.iter().for_each(|puzzle| check_plainly(puzzle, 5));
    assert!([3, 5].iter().all(|&plies| puzzles.iter().any(|puzzle| puzzle.solution.len() == plies)));
}

#[test]
fn the_shipped_puzzles_hold_and_none_repeats() {
    let puzzles = shipped();
    let mut seen = HashSet::new();
    for (place, (puzzle, row)) in puzzles.iter().enumerate() {
        assert!(row["plies"] == puzzle.solution.len() && row["difficulty"] == puzzle.difficulty(), "{row}");
        assert!(puzzle.turns().all(|position| seen.insert(position.canonical_key())), "{row} repeats");
        check_plainly(puzzle, 3);
        // The finder, which the test above checks, proves the longer lines again. The longest are only sampled.
        if puzzle.solution.len() < 9 && !cfg!(debug_assertions) || place % 50 == 0 {
            let mut game = Game::new(puzzle.position.try_into().unwrap(), puzzle.rules);
            game.play_all(&puzzle.solution).unwrap();
            assert_eq!(Puzzle::all_in(&game, puzzle.solution.len() as u32, &false.into()).unwrap()[0], *puzzle);
        }
    }
    assert!(puzzles.len() >= 300);
}

#[test]
fn an_attempt_takes_only_the_solution_until_the_last_turn_and_then_any_win() {
    let mut other_wins = 0;
    for (puzzle, _) in shipped().iter().take(40) {
        let mut attempt = attempt_at(puzzle);
        assert!(attempt.play("a1a1").is_err());
        for pair in puzzle.solution.chunks(2) {
            let position: Position = attempt.game().fen().parse().unwrap();
            for mv in position.legal_moves().into_iter().filter(|&mv| mv != pair[0]) {
                let wins = position.is_winning_move(mv, puzzle.rules);
                let mut other = attempt.clone();
                let expected = if wins { PuzzleStep::Solved } else { PuzzleStep::Wrong };
                assert_eq!((other.play(&mv.to_string()).unwrap(), other == attempt), (expected, !wins));
                other_wins += usize::from(wins);
            }
            let step = attempt.play(&attempt.hint().unwrap()).unwrap();
            assert_eq!(step, pair.get(1).map_or(PuzzleStep::Solved, |&defence| PuzzleStep::Right(defence)));
        }
        assert!(attempt.is_solved() && attempt.hint().is_none());
    }
    assert!(other_wins > 0);
}
