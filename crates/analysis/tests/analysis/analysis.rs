use loa_analysis::{AnalysisSettings, GameAnalysis, analyze};
use loa_engine::analysis::HelpfulCapture;
use loa_jobs::Context;
use loa_referee::Entrant;
use loa_rules::{Game, GameRecord, Rules, Score};

use crate::fixtures::{games_of, named, searcher, settings};

/// The first player can then win with e1e5.
const WIN_IN_ONE: &str = "d1b3 h5g4 b1b4 g4g1 b4e7 a3c1 b3e6 h3f1";

fn analyse_record(player: &Entrant, record: GameRecord) -> GameAnalysis {
    analyze(player, &AnalysisSettings::default(), &vec![record], 0..1, &Context::silent(1)).unwrap().games.remove(0)
}

fn analyse(player: &Entrant, start: &str, moves: &str) -> GameAnalysis {
    let mut game = Game::new(start.parse().unwrap(), Rules::Standard);
    game.play_text(moves).unwrap();
    analyse_record(player, GameRecord::of(&game))
}

#[test]
fn the_move_that_allows_a_win_is_a_blunder_and_the_win_is_not() {
    let analysis = analyse(&searcher("depth", 4), "standard", &format!("{WIN_IN_ONE} e1e5"));
    let [.., allowed, won] = &analysis.moves[..] else { panic!("it has nine moves") };
    assert_eq!((allowed.score, won.score), (-Score::win_in(2), Score::win_in(1)));
    assert!(allowed.mistake && allowed.best != allowed.played && allowed.best_score > allowed.score);
    assert_eq!((won.mistake, won.missed_win, won.best), (false, None, won.played));
}

#[test]
fn a_missed_win_comes_with_the_winning_move_from_any_judge() {
    for player in [searcher("depth", 3), named("classic,depth=2")] {
        let analysis = analyse(&player, "standard", &format!("{WIN_IN_ONE} b8b7"));
        assert_eq!((analysis.moves[8].missed_win, analysis.first.missed_wins), (Some(1), 1));
        assert!(analysis.to_string().contains("missed a win in 1 with e1e5"), "{analysis}");
    }
}

#[test]
fn taking_a_straggler_helps_the_opponent_and_taking_the_last_one_loses() {
    let capture = |start| analyse(&searcher("depth", 2), start, "a1c1").moves.remove(0);
    let helped = capture("ll5l/8/8/7L/8/8/8/L1l5 w");
    assert_eq!(helped.helpful_capture, Some(HelpfulCapture { groups_before: 3, groups_after: 2 }));
    let lost = capture("ll6/8/8/7L/8/8/8/L1l5 w");
    assert_eq!((lost.score, lost.helpful_capture.unwrap().groups_after), (-Score::win_in(1), 1));
    assert_eq!(capture("ll6/8/8/7L/8/8/2l5/L1l5 w").helpful_capture, None);
}

#[test]
fn nobody_is_blamed_for_a_given_opening() {
    let mut record = games_of(&named("random"), &settings(1)).remove(0);
    let blamed = |record| analyse_record(&searcher("depth", 2), record).moves.iter().filter(|mv| mv.mistake).count();
    assert!(blamed(record.clone()) > 0);
    record.opening_plies = record.moves.len() as u16;
    assert_eq!(blamed(record), 0);
}
