use loa_rules::{Ending, Game, Move, Position, Start};
use proptest::prelude::*;

use crate::properties::{positions, seeded};

#[test]
fn named_starts_have_their_fens() {
    for (name, fen) in [
        ("Standard", "1LLLLLL1/l6l/l6l/l6l/l6l/l6l/l6l/1LLLLLL1 w - - 0 1"),
        ("scrambled", "1lLlLlL1/L6l/l6L/L6l/l6L/L6l/l6L/1LlLlLl1 w - - 0 1"),
    ] {
        assert_eq!(name.parse::<Start>().unwrap().position().to_string(), fen);
    }
}

#[test]
fn bad_starts_name_the_cause() {
    for (text, cause) in [
        ("8/8/8/8/8/8/8/8 w", "the first player has 0 pieces"),
        ("L6L/8/8/8/8/8/llllllll/llllllll w", "the second player has 16 pieces"),
        ("LL6/8/8/8/8/8/8/l6l w", "already connected"),
        ("L6L/8/8/8/8/8/l6l w", "8 ranks"),
        ("L7L/8/8/8/8/8/8/l6l w", "rank 8 does not have 8 squares"),
        ("L6P/8/8/8/8/8/8/l6l w", "`P` is not L"),
        ("L6L/8/8/8/8/8/8/l6l", "followed by w"),
        ("L6L/8/8/8/8/8/8/l6l w b1b3", "may follow the side"),
        ("parachute", "standard, scrambled or a FEN"),
    ] {
        let message = text.parse::<Start>().unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn illegal_moves_name_the_rule() {
    for (moves, cause) in [
        ("c1c5", "move 1: c1c5 is illegal: file c holds 2 pieces, so c1 moves 2 squares"),
        ("a2c2", "the first player is to move, and has no piece on a2"),
        ("b1c3", "share no rank, file or diagonal"),
        ("b1b3 a3d3", "an enemy piece stands between a3 and d3"),
        ("pass", "only a side with no move may pass"),
        ("b1b3 b9b7", "move 2: `b9b7` is not a move"),
        ("a1a1", "is not a move"),
    ] {
        let message = Game::default().play_text(moves).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn move_lists_read_in_every_spelling() {
    let mut game = Game::default();
    game.play_text("1. 12-34 A7-C5\r\n2.c1xa3, 2... h2:f2").unwrap();
    assert_eq!(format!("{:?}", game.moves()), "[b8d6, a7c5, c1a3, h2f2]");
}

#[test]
fn endings_read_with_spaces_and_capitals() {
    assert_eq!("Ply Limit".parse(), Ok(Ending::PlyLimit));
}

proptest! {
    #![proptest_config(seeded(5000))]

    #[test]
    fn damaged_fen_is_refused_or_round_trips(position in positions(), at in 0..30usize, junk in "[0-9Llwb/ é-]{0,3}") {
        let mut text = position.to_string();
        text.replace_range(at.min(20)..at.min(20) + at % 2, &junk);
        if let Ok(read) = text.parse::<Position>() {
            prop_assert_eq!(read.to_string().parse::<Position>().unwrap(), read);
        }
    }

    #[test]
    fn any_text_is_refused_or_round_trips_as_a_move(text in "[a-i0-9xX:*é. -]{0,6}") {
        if let Ok(mv) = text.parse::<Move>() {
            prop_assert_eq!(mv.to_string().parse::<Move>().unwrap(), mv);
        }
        let mut game = Game::default();
        prop_assert!(game.play_text(&text).is_err() || game.moves().len() <= 1);
    }
}
