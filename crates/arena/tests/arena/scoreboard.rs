use loa_arena::{Addition, Error, LeftOut, MatchSummary, Pentanomial, Scoreboard};
use loa_rules::GameResult::{Draw, FirstWins, SecondWins};
use loa_rules::{Ending, Game, GameRecord, GameResult, Rules};

/// A game of two plies: the `opening`th legal move, and then the `reply`th.
fn game([first, second]: [&str; 2], opening: usize, reply: usize, result: GameResult) -> GameRecord {
    let mut game = Game::default();
    for choice in [opening, reply] {
        game.play(game.legal_moves()[choice]);
    }
    GameRecord {
        pair: Some(opening as u64),
        first: first.into(),
        second: second.into(),
        opening_plies: 1,
        result: Some(result),
        ending: Ending::Resignation,
        ..GameRecord::of(&game)
    }
}

/// Three pairs, in which `a` wins 2, 1½ and 1 points.
fn three_pairs([a, b]: [&str; 2], reply: usize) -> Vec<GameRecord> {
    let results = [[FirstWins, SecondWins], [Draw, SecondWins], [FirstWins, FirstWins]].into_iter().enumerate();
    results.flat_map(|(n, [one, other])| [game([a, b], n, reply, one), game([b, a], n, reply, other)]).collect()
}

fn summarise(games: &[GameRecord]) -> Result<MatchSummary, Error> {
    let mut scoreboard = Scoreboard::default();
    games.iter().try_for_each(|game| scoreboard.add(game).map(drop))?;
    scoreboard.summary(&[], None)
}

fn pairs(games: &[GameRecord]) -> Pentanomial {
    summarise(games).unwrap().duel.unwrap().tally.pairs
}

#[test]
fn pairs_are_joined_in_any_order() {
    let games = three_pairs(["a", "b"], 0);
    assert_eq!(pairs(&games), Pentanomial([0, 0, 1, 1, 1]));
    assert_eq!(pairs(&[4, 0, 3, 1, 2, 5].map(|n| games[n].clone())), Pentanomial([0, 0, 1, 1, 1]));
}

#[test]
fn same_games_twice_are_no_more_evidence() {
    let once = three_pairs(["a", "b"], 0);
    let twice = summarise(&[once.clone(), once.clone()].concat()).unwrap();
    assert_eq!(twice.duel, summarise(&once).unwrap().duel);
    assert_eq!(twice.left_out, LeftOut { repeats: 6, ..LeftOut::default() });
}

#[test]
fn other_games_under_the_same_pair_numbers_count_even_when_shuffled_together() {
    let mut games = [three_pairs(["a", "b"], 0), three_pairs(["a", "b"], 1)].concat();
    games.sort_by_key(|game| game.first.clone());
    assert_eq!(pairs(&games), Pentanomial([0, 0, 2, 2, 2]));
}

#[test]
fn pair_with_one_repeated_game_does_not_count() {
    let mut scoreboard = Scoreboard::default();
    let games = [(["a", "b"], 0), (["b", "a"], 0), (["a", "b"], 1), (["b", "a"], 0)];
    let entries = games.map(|(names, reply)| scoreboard.add(&game(names, 0, reply, FirstWins)).unwrap());
    assert_eq!(entries, [Addition::Waiting, Addition::Counted, Addition::Waiting, Addition::Repeat]);
}

#[test]
fn games_that_are_no_evidence_are_counted_by_reason() {
    let mut games = three_pairs(["a", "b"], 0);
    games[5].result = None;
    games.push(game(["a", "a"], 9, 0, Draw));
    let summary = summarise(&games).unwrap();
    assert_eq!(summary.left_out, LeftOut { repeats: 0, half_pairs: 1, unfinished: 1, same_player: 1 });
    assert_eq!(summary.games(), 4);
    let message = summarise(&games[6..]).unwrap_err().to_string();
    assert!(message.contains("1 game with the same name on both sides"), "{message}");
}

#[test]
fn games_without_pairs_count_singly() {
    let games: Vec<_> = three_pairs(["a", "b"], 0).into_iter().map(|game| GameRecord { pair: None, ..game }).collect();
    let json = serde_json::json!(summarise(&games).unwrap());
    assert_eq!([&json["wins"], &json["draws"], &json["losses"]], [4, 1, 1]);
    assert!(json["pairs"].is_null() && json["elo"].as_f64().unwrap() > 100.0, "{json}");
}

#[test]
fn rule_sets_may_not_be_mixed() {
    let mut games = three_pairs(["a", "b"], 0);
    games[3].rules = Rules::Olympiad;
    assert!(matches!(summarise(&games), Err(Error::MixedRules { rules: Rules::Olympiad, .. })));
}

#[test]
fn fault_is_charged_to_the_loser() {
    let mut games = three_pairs(["a", "b"], 0);
    games[1].ending = Ending::Crash;
    let players = summarise(&games).unwrap().players;
    let faults: Vec<_> = players.iter().map(|p| (&*p.rating.name, p.faults.get(&Ending::Crash).copied())).collect();
    assert_eq!(faults, [("a", None), ("b", Some(1))]);
}

#[test]
fn tournament_shows_a_cross_table_and_names_the_unconnected() {
    let meetings = [["net", "classic"], ["classic", "random"], ["x\u{1b}[2J", "y"]];
    let summary = summarise(&meetings.map(|names| three_pairs(names, 0)).concat()).unwrap();
    assert_eq!(summary.anchors[0].name, "classic");
    assert_eq!(summary.unconnected().count(), 2);
    let text = summary.to_string();
    let row = |name| text.lines().find(|line| line.contains(name)).unwrap().split_whitespace().collect::<Vec<_>>();
    assert_eq!(row("classic"), ["2", "classic", "+0", "anchor", "12", "50.0%", "25.0%", "-", "75.0%", "-", "-"]);
    assert!(text.contains("not connected") && text.contains("Prior") && !text.contains('\u{1b}'), "{text}");
}

#[test]
fn player_who_lost_every_game_is_not_chosen_as_the_anchor() {
    let swept = [game(["b", "weak"], 0, 0, FirstWins), game(["weak", "b"], 0, 0, SecondWins)];
    assert_eq!(summarise(&[&three_pairs(["a", "b"], 0)[..], &swept].concat()).unwrap().anchors[0].name, "b");
    assert_eq!(summarise(&swept).unwrap().anchors[0].name, "weak");
}

#[test]
fn results_without_moves_are_never_repeats() {
    let result = GameRecord {
        first: "a".into(),
        second: "b".into(),
        result: Some(FirstWins),
        ..GameRecord::of(&Game::default())
    };
    assert_eq!(summarise(&vec![result; 5]).unwrap().games(), 5);
}

#[test]
fn an_anchor_is_a_whole_name_before_it_is_a_name_and_a_rating() {
    let mut scoreboard = Scoreboard::default();
    three_pairs(["net,nodes=300", "b"], 0).iter().for_each(|game| _ = scoreboard.add(game).unwrap());
    let anchors = |texts: &[&str]| {
        let summary = scoreboard.summary(&texts.iter().map(ToString::to_string).collect::<Vec<_>>(), None);
        summary.map(|summary| summary.anchors.iter().map(|anchor| anchor.elo).collect::<Vec<_>>())
    };
    assert_eq!(anchors(&["net,nodes=300"]).unwrap(), [0.0]);
    assert_eq!(anchors(&["net,nodes=300=+1500", "b=-20.5"]).unwrap(), [1500.0, -20.5]);
    for wrong in [&["b=strong"][..], &["b=NaN"], &["b=1", "b=2"]] {
        assert!(matches!(anchors(wrong), Err(Error::Anchor(_))), "{wrong:?}");
    }
}

#[test]
fn games_that_one_player_always_opened_do_not_show_the_first_players_advantage() {
    let mut scoreboard = Scoreboard::default();
    for (opening, result) in [FirstWins, FirstWins, SecondWins, FirstWins].into_iter().enumerate() {
        scoreboard.add(&GameRecord { pair: None, ..game(["a", "b"], opening, 0, result) }).unwrap();
    }
    let advantage = scoreboard.first_player_advantage(&scoreboard.summary(&[], None).unwrap());
    assert_eq!((advantage.games, advantage.score, advantage.elo), (4, 0.75, None));
}
