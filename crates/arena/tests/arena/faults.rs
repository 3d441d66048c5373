//! Whole matches against an engine that misbehaves.

use loa_arena::Error;
use loa_rules::Ending;

use crate::{arena, play};

/// Checks that the engine loses all four games for this cause. It can only do so if it is restarted each time.
fn loses_every_game(engine: &str, flags: &str, cause: Ending) {
    let (summary, games) = play(&[&format!("{engine},name=faulty"), "random"], &format!("--pairs 2 {flags}"));
    assert!(games.iter().all(|game| game.ending == cause), "{games:?}");
    assert_eq!(summary.duel.as_ref().unwrap().tally.results(), [4, 0, 0]);
    let faults: Vec<_> = summary.players.iter().map(|player| player.faults.clone()).collect();
    assert_eq!(faults, [[].into(), [(cause, 4)].into()]);
    assert!(summary.to_string().contains(&format!("4 {cause}")), "{summary}");
}

#[test]
fn illegal_move_loses() {
    loses_every_game("mock illegal 2", "--nodes 10", Ending::IllegalMove);
}

#[test]
fn exit_loses() {
    loses_every_game("mock exit 2", "--nodes 10", Ending::Crash);
}

#[test]
fn hang_loses_when_untimed() {
    loses_every_game("mock hang", "--nodes 10 --timeout 0.1", Ending::Hang);
}

#[test]
fn overrunning_the_clock_loses() {
    loses_every_game("mock slow,tc=0.05+0", "--time-margin 20", Ending::Time);
}

#[test]
fn flood_loses() {
    loses_every_game("mock flood", "--nodes 10", Ending::Flood);
    loses_every_game("mock endless-line", "--nodes 10", Ending::Flood);
}

#[test]
fn noise_changes_nothing() {
    let games = |engine| play(&[engine, "random"], "--pairs 1 --nodes 10 --max-plies 30").1;
    assert_eq!(games("mock noisy,name=engine"), games("mock sound,name=engine"));
}

#[test]
fn engine_that_cannot_play_stops_the_match_before_the_first_game() {
    for (engine, cause) in [("mock mute", "cannot find my weights"), ("mock sound,option.Nonsense=1", "Nonsense")] {
        let Err(Error::Player(error)) = arena(&["random", "classic", engine], "") else { panic!("{engine} started") };
        assert!(error.cause.contains(cause), "{error}");
    }
}
