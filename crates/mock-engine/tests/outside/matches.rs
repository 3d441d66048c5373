//! Whole matches against an engine that misbehaves.

use loa_arena::{Error, MatchEnd, Tuner};
use loa_fixtures::arena::settings;
use loa_jobs::Context;
use loa_rules::Ending;

use crate::fixtures::{arena, entrant, play_match, resume};

/// Checks that the engine loses all four games for this cause. It can only do so if it is restarted each time.
fn loses_every_game(engine: &str, flags: &str, cause: Ending) {
    let (summary, games) = play_match(&[&format!("{engine},name=faulty"), "random"], &format!("--pairs 2 {flags}"));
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
fn an_engine_that_declares_itself_untimed_never_loses_on_time() {
    let games = play_match(&["mock untimed", "random"], "--pairs 1 --tc 0.01+0 --time-margin 150 --max-plies 8").1;
    assert!(games.iter().all(|game| game.ending == Ending::PlyLimit), "{games:?}");
}

#[test]
fn forfeits_that_decide_a_match_stop_it_and_name_the_clock_and_the_cure() {
    let players = ["mock hang,name=slow", "classic,depth=1"];
    let flags = "--tc 0.01+0 --time-margin 1 --pairs 7";
    let mut games = Vec::new();
    // The second time, the saved games are enough to refuse.
    for _ in 0..2 {
        let mut arena = arena(&players, flags).unwrap();
        arena.recall(&games).unwrap();
        let message = arena.play(&mut games, &Context::silent(2)).unwrap_err().to_string();
        assert!(message.contains("`slow` forfeited 10 of 10 games on time under tc=0.01+0"), "{message}");
        assert!(message.contains(",untimed") && games.len() == 10, "{message}");
    }
    let summary = resume(&players, &format!("{flags} --allow-forfeits"), games).0;
    assert_eq!((summary.games(), summary.finish), (14, Some(MatchEnd::Complete)));
}

#[test]
fn occasional_forfeits_do_not_stop_a_match() {
    let (summary, games) = play_match(&["mock exit 100", "random"], "--nodes 1 --max-plies 16 --pairs 200");
    assert!(games.iter().filter(|game| game.ending == Ending::Crash).count() > 10);
    assert_eq!(summary.finish, Some(MatchEnd::Complete));
}

#[test]
fn forfeits_stop_tuning_too() {
    let mut tuner = Tuner::new(&entrant("mock exit"), None, &settings("--nodes 1")).unwrap();
    let message = tuner.play(&mut Vec::new(), &Context::silent(2)).unwrap_err().to_string();
    assert!(message.contains("forfeited 10 of 10 games by crash"), "{message}");
}

#[test]
fn flood_loses() {
    loses_every_game("mock flood", "--nodes 10", Ending::Flood);
    loses_every_game("mock endless-line", "--nodes 10", Ending::Flood);
}

#[test]
fn noise_changes_nothing() {
    let games = |engine| play_match(&[engine, "random"], "--pairs 1 --nodes 10 --max-plies 30").1;
    assert_eq!(games("mock noisy,name=engine"), games("mock sound,name=engine"));
}

#[test]
fn engine_that_cannot_play_stops_the_match_before_the_first_game() {
    for (engine, cause) in [("mock mute", "cannot find my weights"), ("mock sound,option.Nonsense=1", "Nonsense")] {
        let Err(Error::Player(error)) = arena(&["random", "classic", engine], "") else { panic!("{engine} started") };
        assert!(error.cause.contains(cause), "{error}");
    }
}

#[test]
fn an_untimed_player_gets_no_clock_unless_it_is_given_its_own() {
    let clock = |player, flags| arena(&[player, "classic"], flags).unwrap().identity()["players"][0]["tc"].clone();
    for player in ["mock untimed", "mock sound,untimed"] {
        assert!(clock(player, "").is_null() && clock(player, "--tc 5+0").is_null(), "{player}");
    }
    assert_eq!(clock("mock untimed,tc=2+0", ""), "2+0");
    assert_eq!(clock("mock untimed,untimed=false", ""), "1+0.01");
}
