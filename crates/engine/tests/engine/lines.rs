use std::sync::atomic::AtomicBool;

use loa_engine::{Limits, SearchResult};
use loa_rules::{Game, Move, Rules};

use crate::search::{forces_win, nodes, played_game, searcher};

fn lines(game: &Game, moves: &[Move], count: usize, limits: Limits) -> Vec<SearchResult> {
    searcher().search_lines(game, moves, count, &limits, &AtomicBool::new(false), &mut |_| {})
}

#[test]
fn lines_are_different_legal_and_in_order_whatever_the_limit() {
    let game = Game::default();
    for (count, limits) in [(3, nodes(0)), (3, nodes(20_000)), (99, Limits::depth(2))] {
        let lines = lines(&game, &game.legal_moves(), count, limits);
        assert_eq!(lines.len(), count.min(36));
        assert!(lines.is_sorted_by(|a, b| a.score >= b.score));
        for (place, line) in lines.iter().enumerate() {
            assert!(line.score.is_some() && line.pv[0] == line.best && game.clone().play_all(&line.pv).is_ok());
            assert!(lines[..place].iter().all(|earlier| earlier.best != line.best));
            assert!(limits.depth.is_none_or(|depth| line.depth == depth));
            assert!(limits.nodes != Some(20_000) || line.nodes == 20_000 && line.depth > 3);
        }
    }
}

#[test]
fn every_move_that_wins_in_three_is_found_with_its_whole_line() {
    let mut wins = 0;
    for seed in 0..8 {
        let mut game = played_game(seed, Rules::Standard);
        (0..3).for_each(|_| _ = game.undo());
        for line in lines(&game, &game.legal_moves(), 99, Limits::depth(5)) {
            let is_claimed = matches!(line.score.unwrap().plies_to_win(), Some(1..=3));
            assert_eq!(is_claimed, forces_win(&game.position().play(line.best), Rules::Standard, false, 2));
            let mut end = game.clone();
            end.play_all(&line.pv).unwrap();
            assert!(!is_claimed || end.outcome().is_some());
            wins += usize::from(is_claimed);
        }
    }
    assert!(wins > 8, "{wins}");
}
