use std::sync::atomic::AtomicBool;

use loa_engine::{Classic, Limits};
use loa_eval::classic_distance;
use loa_rules::{Game, Move, Rules, Side};

static GO_ON: AtomicBool = AtomicBool::new(false);

#[test]
fn classic_player_matches_the_original_to_the_node() {
    for row in include_str!("classic.csv").lines().skip(1) {
        let [moves, depth, width, expected] = row.splitn(4, ',').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let mut game = Game::default();
        game.play_text(moves).unwrap();
        let (classic, limits) = (Classic { width: width.parse().unwrap() }, Limits::depth(depth.parse().unwrap()));
        let (result, counts) = classic.search_and_count(&game, &limits, &GO_ON, &mut |_| {});
        let [first, second] = [Side::First, Side::Second].map(|side| classic_distance(game.position().pieces(side)));
        let found = format!(
            "{first},{second},{},{},{},{},{}",
            result.best, counts.generated, counts.positions, counts.evaluated, counts.maximum_width
        );
        assert_eq!(found, expected, "after {moves}");
    }
}

#[test]
fn classic_player_deepens_within_a_node_limit() {
    let game = Game::default();
    let search = |limits| Classic::default().search(&game, &limits, &GO_ON, &mut |_| {});
    let result = search(Limits { nodes: Some(20_000), ..Limits::default() });
    assert_eq!(result.nodes, 20_000);
    assert_eq!(result.best, search(Limits::depth(result.depth)).best);
}

#[test]
fn blocked_classic_player_passes() {
    let game = Game::new("6lL/6ll/8/8/8/8/ll6/Ll6 w".parse().unwrap(), Rules::Standard);
    let result = Classic::default().search(&game, &Limits::default(), &GO_ON, &mut |_| {});
    assert_eq!((result.best, result.depth), (Move::PASS, 3));
}
