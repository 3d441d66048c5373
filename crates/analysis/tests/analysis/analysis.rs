use loa_analysis::{AnalysisSettings, GameAnalysis, analyze};
use loa_engine::analysis::{Analyst, HelpfulCapture, MoveAnalysis, Opinion};
use loa_jobs::Context;
use loa_referee::Entrant;
use loa_rules::{Game, GameRecord, Move, Position, Rules, Score};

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

#[test]
fn a_move_is_marked_whenever_it_is_the_first_to_be_proved_lost() {
    let records = games_of(&searcher("depth", 1), &settings(12));
    let lenient = AnalysisSettings { mistake: 1.0, ..AnalysisSettings::default() };
    let games = analyze(&searcher("depth", 3), &lenient, &records, 0..12, &Context::silent(1)).unwrap().games;
    let mut slight = 0;
    for (record, analysis) in records.iter().zip(games) {
        for mv in analysis.moves.iter().filter(|mv| !mv.is_given) {
            let loses_in = |score: Score| score.plies_to_win().filter(|&plies| plies < 0).map(|plies| -plies);
            assert_eq!(mv.forced_loss, loses_in(mv.score).filter(|_| loses_in(mv.best_score).is_none()));
            assert!(mv.forced_loss.is_none() || mv.mistake && mv.best != mv.played);
            slight += usize::from(mv.forced_loss.is_some() && mv.loss < lenient.mistake);

            let mut game = Game::new(record.start, record.rules);
            game.play_all(&[&record.moves[..mv.ply], &mv.line].concat()).unwrap();
            assert_eq!(mv.line[0], mv.best);
        }
    }
    assert!(slight > 0, "no forced loss gave up less than a mistake");
}

#[test]
fn a_position_is_not_called_lost_only_because_the_judges_choice_loses_too() {
    // This judge sees nothing but a win in one, and picks the move that was played.
    let mut game = Game::default();
    game.play_text(WIN_IN_ONE).unwrap();
    let played = game.moves().to_vec();
    let mut judge = |game: &Game| {
        let win = game.position().winning_move(game.rules());
        let best = win.or(played.get(game.moves().len()).copied()).unwrap_or(game.legal_moves()[0]);
        let score = if win.is_some() { Score::win_in(1) } else { Score(0) };
        Ok::<_, ()>(Opinion { best, score, nodes: 0, line: vec![best] })
    };
    let moves = Analyst { judge: &mut judge, mistake: 1.0 }.analyze(game, 0, &mut |_| {}).unwrap();
    assert_eq!((moves[7].forced_loss, moves[7].best_score, moves[6].score), (Some(2), Score(0), Score(0)));
}

fn allows_a_win(position: &Position, mv: Move) -> bool {
    let next = position.play_unchecked(mv);
    !next.is_finished() && next.winning_move(Rules::Standard).is_some()
}

/// The first move that loses at once, or else the first of all.
fn worst_move(position: &Position) -> Move {
    let moves = position.legal_moves();
    moves.iter().copied().find(|&mv| allows_a_win(position, mv)).unwrap_or(moves[0])
}

/// Analyses by a judge that calls every position even, and picks the worst move.
fn analyse_blindly(game: Game) -> Vec<MoveAnalysis> {
    let mut judge = |game: &Game| {
        let best = worst_move(game.position());
        Ok::<_, ()>(Opinion { best, score: Score(0), nodes: 0, line: vec![best] })
    };
    Analyst { judge: &mut judge, mistake: 1.0 }.analyze(game, 0, &mut |_| {}).unwrap()
}

#[test]
fn the_better_move_does_not_lose_as_fast_even_if_the_judge_cannot_see_that() {
    let mut game = Game::default();
    game.play_text(&format!("{WIN_IN_ONE} b8b7 h2f2 e1e5")).unwrap();
    let before = game.positions()[9];
    let last_defence = &analyse_blindly(game)[9];
    assert!(allows_a_win(&before, worst_move(&before)) && worst_move(&before) != last_defence.played);
    assert_eq!(last_defence.forced_loss, Some(2));
    assert!(!allows_a_win(&before, last_defence.best));
}

#[test]
fn the_blame_for_a_forced_loss_does_not_fall_on_a_move_in_a_lost_position() {
    // After c1b2, every move loses in two plies.
    let mut game = Game::new("8/4ll2/2l5/1LLL4/2Ll4/3Ll3/3l4/2Ll4 w".parse().unwrap(), Rules::Olympiad);
    game.play_text("c1b2 d2c3 b5b3").unwrap();
    let [key, defence, _] = &analyse_blindly(game)[..] else { panic!("it has three moves") };
    assert_eq!((defence.forced_loss, defence.mistake, defence.best_score), (None, false, -Score::win_in(2)));
    assert_eq!(key.score, Score::win_in(3));
}
