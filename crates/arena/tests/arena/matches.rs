use std::collections::HashSet;

use loa_arena::{Error, MatchEnd, MatchSummary, Scoreboard, Sprt, SprtModel, SprtVerdict};
use loa_jobs::{Context, check_identity};
use loa_rules::GameRecord;

use crate::{arena, play, resume};

const NEAR: [&str; 2] = ["linear,nodes=300", "linear,nodes=100"];

fn opening(game: &GameRecord) -> &[loa_rules::Move] {
    &game.moves[..game.opening_plies.into()]
}

fn without_speeds(mut summary: MatchSummary) -> MatchSummary {
    summary.players.iter_mut().for_each(|player| player.speed = None);
    summary
}

#[test]
fn each_opening_is_played_once_from_each_side() {
    let (summary, games) = play(&NEAR, "--pairs 10");
    for (number, pair) in (0..).zip(games.chunks(2)) {
        assert_eq!([&pair[0].first, &pair[0].second], NEAR);
        assert_eq!([&pair[1].second, &pair[1].first], NEAR);
        assert_eq!((pair[0].pair, pair[1].pair, pair[1].game), (Some(number), Some(number), 2 * number + 1));
        assert_eq!(opening(&pair[0]), opening(&pair[1]));
    }
    assert_eq!(games.iter().map(opening).collect::<HashSet<_>>().len(), 10);
    assert_eq!((summary.games(), summary.finish), (20, Some(MatchEnd::Complete)));
}

#[test]
fn player_against_itself_splits_every_pair() {
    let duel = play(&["linear", "linear"], "--nodes 100 --pairs 10").0.duel.unwrap();
    assert_eq!((duel.tally.pairs.0, duel.names.unwrap()), ([0, 0, 10, 0, 0], ["linear".into(), "linear #2".into()]));
}

#[test]
fn resuming_after_any_game_on_any_threads_ends_the_same() {
    let players = ["linear,nodes=100", "random"];
    let (summary, games) = play(&players, "--pairs 4");
    for kept in 0..=games.len() {
        let resumed = resume(&players, "--pairs 4", games[..kept].to_vec(), 1 + kept % 3);
        assert_eq!((without_speeds(resumed.0), &resumed.1), (without_speeds(summary.clone()), &games));
    }
}

#[test]
fn more_pairs_extend_a_match() {
    let short = play(&NEAR, "--pairs 3").1;
    assert_eq!(resume(&NEAR, "--pairs 6", short, 2).1, play(&NEAR, "--pairs 6").1);
}

#[test]
fn identity_holds_everything_but_the_extent() {
    let identity = |players: &[&str], flags| arena(players, flags).unwrap().identity();
    let usual = identity(&NEAR, "--pairs 3");
    assert_eq!(usual, identity(&NEAR, "--pairs 30 --anchor linear,nodes=300"));
    let changed = |players: &[&str], flags| check_identity(&usual, &identity(players, flags)).unwrap_err().setting;
    assert_eq!(changed(&NEAR, "--seed 2"), "seed");
    assert_eq!(changed(&NEAR, "--rules olympiad"), "rules");
    assert_eq!(changed(&NEAR, "--sprt 0,5"), "sprt");
    assert!(changed(&[NEAR[0], "classic"], "").starts_with("players.2"));
}

#[test]
fn sprt_stops_at_the_first_scheduled_pair_that_reaches_a_limit() {
    let (summary, games) = resume(&NEAR, "--sprt 0,60", Vec::new(), 4);
    assert_eq!(summary.finish, Some(MatchEnd::Verdict));
    let mut scoreboard = Scoreboard::default();
    let verdicts = games.chunks(2).map(|pair| {
        pair.iter().for_each(|game| _ = scoreboard.add(game).unwrap());
        let summary = scoreboard.summary(&[], Some(Sprt::new(0.0, 60.0, SprtModel::Normalized))).unwrap();
        summary.duel.unwrap().sprt.unwrap().1.verdict
    });
    let verdicts: Vec<_> = verdicts.collect();
    assert_eq!(verdicts.iter().position(Option::is_some), Some(verdicts.len() - 1));
    assert_eq!(verdicts.last(), Some(&Some(SprtVerdict::H1)));
    assert_eq!(resume(&NEAR, "--sprt 0,60", Vec::new(), 1).1, games);
    assert_eq!(resume(&NEAR, "--sprt 0,60", games.clone(), 2).1, games, "a decided test plays no more");
}

#[test]
fn repeated_games_of_a_wrapped_book_are_no_evidence() {
    let book = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&book, "b1b3\nc1c3\nd1d3\n").unwrap();
    let flags = format!("--openings {} --pairs 1000", book.path().display());
    let (summary, games) = play(&NEAR, &flags);
    assert_eq!((summary.games(), summary.finish), (6, Some(MatchEnd::Repeating)));
    assert_eq!(summary.left_out.repeats, games.len() as u64 - 6);
    assert!(games.len() < 30);

    let varied = play(&["random", "linear,nodes=50"], &flags.replace("1000", "12")).0;
    assert_eq!((varied.games(), varied.finish), (24, Some(MatchEnd::Complete)));
}

#[test]
fn round_robin_has_everyone_meet_and_a_gauntlet_only_the_first() {
    let players = ["linear,nodes=300", "classic,depth=1", "random"];
    let (round_robin, games) = play(&players, "--pairs 6 --anchor random");
    assert!(round_robin.pairings.len() == 3 && round_robin.pairings.iter().all(|met| met.tally.games() == 12));
    assert_eq!(round_robin.players.iter().map(|player| &player.rating.name).collect::<Vec<_>>(), players);
    assert_eq!(games.iter().map(opening).collect::<HashSet<_>>().len(), 18);
    let gauntlet = play(&players, "--pairs 2 --gauntlet").0;
    assert!(gauntlet.pairings.len() == 2 && gauntlet.pairings.iter().all(|met| met.player == players[0]));
}

#[test]
fn players_without_limits_get_a_clock_but_classic_keeps_its_depth() {
    let identity = arena(&["linear", "linear,depth=2", "classic"], "").unwrap().identity();
    let clocks: Vec<_> = identity["players"].as_array().unwrap().iter().map(|player| player["tc"].as_str()).collect();
    assert_eq!(clocks, [Some("1+0.01"), None, None]);
}

#[test]
fn no_flag_changes_how_bare_classic_plays() {
    let games = |flag| play(&["classic", "linear,nodes=50"], &format!("--pairs 1 {flag}")).1;
    for flag in ["--nodes 100", "--depth 1", "--tc 1+0.01", "--movetime 1"] {
        assert_eq!(games(flag), games(""), "{flag}");
    }
}

#[test]
fn an_untimed_search_needs_another_limit() {
    assert!(matches!(arena(&["linear,untimed", "classic"], ""), Err(Error::Unlimited(_))));
}

#[test]
fn stopped_match_reports_what_it_has() {
    let (mut games, context) = (play(&NEAR, "--pairs 2").1, Context::silent(2));
    games.pop();
    let mut arena = arena(&NEAR, "--pairs 9").unwrap();
    arena.recall(&games).unwrap();
    context.stop.request();
    let summary = arena.play(&mut games, &context).unwrap();
    assert_eq!((summary.games(), summary.left_out.half_pairs, summary.finish), (2, 1, Some(MatchEnd::Stopped)));
}

#[test]
fn impossible_requests_fail_before_any_game() {
    assert!(matches!(arena(&["random"], ""), Err(Error::TooFewPlayers)));
    assert!(matches!(arena(&["random"; 3], "--sprt 0,5"), Err(Error::SprtNeedsTwo(3))));
    assert!(matches!(arena(&NEAR, "--anchor nobody"), Err(Error::UnknownPlayer { .. })));
}
