use std::assert_matches;

use loa_rules::{Ending, Game, GameRecord, GameResult, Move, Outcome, RecordError, Rules, Start};

const SHORTEST: &str = "d1b3 h5g4 b1b4 g4g1 b4e7 a3c1 b3e6 h3f1 e1e5";

fn played(rules: Rules, moves: &str) -> Game {
    let mut game = Game::new(Start::STANDARD, rules);
    game.play_text(moves).unwrap();
    game
}

fn connection(result: GameResult) -> Option<Outcome> {
    Some(Outcome { result, ending: Ending::Connection })
}

#[test]
fn same_board_with_the_other_side_to_move_is_no_repetition() {
    let game = played(Rules::Standard, "b1b3 a3c5 b3d3 c5a3 d3b1");
    assert_eq!(game.position().occupied(), game.start().position().occupied());
    assert_eq!(game.outcome(), None);
}

#[test]
fn third_occurrence_draws_and_undo_reopens_the_game() {
    let mut game = played(Rules::Standard, "b1b3 h2f2 b3b1 f2h2 b1b3 h2f2 b3b1");
    assert_eq!(game.outcome(), None);
    game.play_text("f2h2").unwrap();
    assert_eq!(game.outcome(), Some(Outcome { result: GameResult::Draw, ending: Ending::Repetition }));
    assert!(game.legal_moves().is_empty());
    assert!(game.play_text("b1b3").unwrap_err().to_string().contains("move 9: b1b3 is illegal: the game is over"));
    game.undo();
    assert_eq!(game.outcome(), None);
}

#[test]
fn only_a_blocked_side_passes() {
    let mut blocked = Game::new("6lL/6ll/8/8/8/8/ll6/Ll6 w".parse().unwrap(), Rules::Standard);
    assert_eq!(blocked.legal_moves()[..], [Move::PASS]);
    blocked.try_play(Move::PASS).unwrap();
    assert!(blocked.try_play(Move::PASS).is_err());
}

#[test]
fn win_on_the_last_ply_is_a_win() {
    let mut game = Game::default().with_ply_limit(9);
    game.play_text(SHORTEST).unwrap();
    assert_eq!(game.outcome(), connection(GameResult::FirstWins));
    game.undo();
    game.play_text("g8g6").unwrap();
    assert_eq!(game.outcome().unwrap().ending, Ending::PlyLimit);
}

#[test]
fn capture_that_leaves_one_piece_loses() {
    let moves =
        "f8h6 a3c1 f1h3 a7c5 c8c5 a6b5 e8b5 a4c2 c5c2 h4f6 d8f6 h7e4 b1e4 a5b6 g1c1 h5f5 c2f5 a2c4 e4c4 h2g1 c1g1";
    assert_eq!(played(Rules::Standard, moves).outcome(), connection(GameResult::SecondWins));
}

#[test]
fn capture_that_connects_the_opponent_loses() {
    let moves = "f8h6 a3c1 f1h3 h2f2 c8a6 h4e1 d8b6 f2b6 d1d2 a5d2 g8g6 a2a6 e8h5 c1g1 b1e1 b6b8 h3h7 g1e1";
    assert_eq!(played(Rules::Standard, moves).outcome(), connection(GameResult::FirstWins));
}

#[test]
fn double_connection_wins_for_the_mover_or_draws_at_the_olympiad() {
    let moves = "f1h3 a6c8 f8h6 a3c1 b8b6 a2a6 g8c8 a6c8 d8a5 c8e8 g1d4 a4d4 a5a7 d4b4 b1b4 e8d7 a7d7 h2g2 d1f3 c1e1 \
                 f3h5 g2h1 d7f5 h7f5 h3f5 h1h5 f5h5 e1c3 b4c5 c3c5 h5g4 h4h6 g4f5 h6g5 f5c5";
    assert_eq!(played(Rules::Standard, moves).outcome(), connection(GameResult::FirstWins));
    let mut olympiad = played(Rules::Olympiad, moves);
    assert_eq!(olympiad.outcome(), connection(GameResult::Draw));
    let last = olympiad.undo();
    assert_ne!(olympiad.position().winning_move(Rules::Olympiad), last);
}

#[test]
fn record_that_contradicts_its_moves_is_refused() {
    let game = played(Rules::Standard, SHORTEST);
    let record = GameRecord::of(&game);
    assert_eq!(record.replay().unwrap(), game);
    let replayed = |change: fn(&mut GameRecord)| {
        let mut record = record.clone();
        change(&mut record);
        record.replay().unwrap_err()
    };
    assert_matches!(replayed(|r| r.result = Some(GameResult::Draw)), RecordError::Result { .. });
    assert_matches!(replayed(|r| r.scores.clear()), RecordError::Scores { .. });
    assert_matches!(replayed(|r| r.opening_plies = 10), RecordError::Opening { .. });
    assert_matches!(replayed(|r| r.moves.swap(0, 1)), RecordError::Move(_));
}
