use loa_analysis::{Error, RelabelSettings, relabel};
use loa_jobs::Context;
use loa_referee::Entrant;
use loa_rules::GameRecord;
use loa_selfplay::SelfplaySummary;

use crate::fixtures::{games_of, named, searcher, settings};

fn run(
    player: &Entrant,
    scale: Option<f64>,
    source: &[GameRecord],
    done: &mut Vec<GameRecord>,
) -> Result<SelfplaySummary, Error> {
    relabel(player, &RelabelSettings { scale }, &source.to_vec(), done, &Context::silent(2))
}

#[test]
fn the_player_that_made_the_games_restores_their_labels_also_when_resumed() {
    let player = searcher("nodes", 200);
    let games = games_of(&player, &settings(8));
    let stripped: Vec<_> = games
        .iter()
        .map(|game| GameRecord {
            game: 77,
            scores: vec![None; game.moves.len()],
            best_moves: vec![None; game.moves.len()],
            ..game.clone()
        })
        .collect();
    let mut done = games[..3].to_vec();
    let summary = run(&player, None, &stripped, &mut done).unwrap();
    assert_eq!(done, games);
    assert_eq!((summary.games, summary.new_games, summary.scale), (8, 5, None));
}

#[test]
fn the_classic_players_scores_are_scaled_to_predict_the_results() {
    let classic = named("classic,depth=1");
    let games = games_of(&classic, &settings(100));
    let loss = |scale| {
        let mut done = Vec::new();
        let scale = run(&classic, scale, &games, &mut done).unwrap().scale.unwrap();
        let mut loss = 0.0;
        for record in done {
            for (position, score) in record.replay().unwrap().positions().iter().zip(record.scores) {
                let points = record.result.unwrap().points_for(position.side());
                loss += score.map_or(0.0, |score| (score.expected_points() - points).powi(2));
            }
        }
        (scale, loss)
    };
    let (scale, fitted) = loss(None);
    assert!(fitted < loss(Some(scale / 3.0)).1 && fitted < loss(Some(scale * 3.0)).1);
}

#[test]
fn a_scale_is_not_guessed_from_a_few_games_and_random_gives_no_scores() {
    let games = games_of(&named("classic,depth=1"), &settings(2));
    let error = |spec| run(&named(spec), None, &games, &mut Vec::new()).unwrap_err().to_string();
    assert!(error("classic,depth=1").contains("give --scale"));
    assert!(error("random").contains("gives no scores"));
}
