use loa_jobs::Stop;
use loa_referee::{GameSettings, Seats, play_game};
use loa_rules::{Ending, GameResult, Score};

use crate::fixtures::{WIN_IN_ONE, duel, play, resolve, searcher};

#[test]
fn only_scores_on_our_scale_are_recorded() {
    let played = duel(&searcher("depth=2"), &resolve("classic,depth=1").unwrap(), &GameSettings::default());
    let record = played.record;
    assert_eq!(record.replay().unwrap().outcome().map(|outcome| outcome.ending), Some(record.ending));
    assert_eq!((record.first.as_str(), record.second.as_str()), ("distance", "classic,depth=1"));
    assert!(record.scores.iter().enumerate().all(|(ply, score)| score.is_some() == (ply % 2 == 0)));
    let scored_moves = record.moves.iter().zip(&record.scores).map(|(&mv, score)| score.map(|_| mv));
    assert_eq!(record.best_moves, scored_moves.collect::<Vec<_>>());
    assert_eq!(played.effort[0].moves + played.effort[1].moves, record.moves.len() as u64);
}

#[test]
fn a_win_on_the_last_allowed_ply_is_a_win_and_the_opening_counts_towards_it() {
    let settings = GameSettings { max_plies: 9, ..Default::default() };
    let mut opening = settings.new_game();
    opening.play_text(WIN_IN_ONE).unwrap();
    let mut player = searcher("depth=1").build().unwrap();
    let record = play_game(opening, Seats::One(&mut *player), &settings, 0, &Stop::default()).unwrap().unwrap().record;
    assert_eq!((record.result, record.opening_plies), (Some(GameResult::FirstWins), 8));
    assert_eq!(record.scores[7..], [None, Some(Score::win_in(1))]);
    assert_eq!(record.best_moves[7..], [None, "e1e5".parse().ok()]);

    let record = duel(&searcher("depth=1"), &searcher("depth=1"), &settings).record;
    assert_eq!((record.ending, record.result, record.moves.len()), (Ending::PlyLimit, Some(GameResult::Draw), 9));
}

#[test]
fn a_player_forgets_its_last_game() {
    let [mut first, mut second] =
        [searcher("nodes=300"), searcher("soft_nodes=200")].map(|entrant| entrant.build().unwrap());
    let [once, again] = [(); 2].map(|()| play(&mut *first, &mut *second, &GameSettings::default()));
    assert_eq!(once.record, again.record);
    assert!(once.effort[0].nodes <= 300 * once.effort[0].moves);
}

#[test]
fn adjudication_cuts_a_lopsided_game_short_for_the_side_that_leads() {
    for (first, second, result) in [(7, 1, GameResult::FirstWins), (1, 7, GameResult::SecondWins)] {
        let [first, second] = [first, second].map(|depth| searcher(&format!("depth={depth}")));
        let whole = duel(&first, &second, &GameSettings::default()).record;
        let settings = GameSettings { adjudicate: Some(1000), adjudicate_plies: 2, ..Default::default() };
        let cut = duel(&first, &second, &settings).record;
        assert_eq!((cut.ending, cut.result), (Ending::Adjudication, Some(result)));
        assert!(cut.moves.len() < whole.moves.len() && whole.moves.starts_with(&cut.moves));
    }
}

#[test]
fn a_stopped_game_leaves_no_record() {
    let (settings, stop, mut player) =
        (GameSettings::default(), Stop::default(), searcher("depth=60").build().unwrap());
    std::thread::scope(|scope| {
        let game = scope.spawn(|| play_game(settings.new_game(), Seats::One(&mut *player), &settings, 0, &stop));
        std::thread::sleep(std::time::Duration::from_millis(20));
        stop.request();
        assert_eq!(game.join().unwrap(), Ok(None));
    });
}

#[test]
fn a_deadline_ends_a_search_that_would_never_end() {
    let settings = GameSettings::default();
    let stop = Stop::default().after(std::time::Duration::from_millis(50));
    let mut player = searcher("depth=60").build().unwrap();
    assert_eq!(play_game(settings.new_game(), Seats::One(&mut *player), &settings, 0, &stop), Ok(None));
    assert!(!stop.is_requested());
}

#[test]
fn the_random_player_follows_the_seed() {
    let (settings, mut player) = (GameSettings::default(), resolve("random").unwrap().build().unwrap());
    let mut game = |seed| {
        play_game(settings.new_game(), Seats::One(&mut *player), &settings, seed, &Stop::default())
            .unwrap()
            .unwrap()
            .record
    };
    assert_eq!(game(1), game(1));
    assert_ne!(game(1), game(2));
}
