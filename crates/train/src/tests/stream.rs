use std::collections::{HashMap, HashSet};

use loa_jobs::Context;
use loa_records::is_validation;
use loa_rules::{Ending, GameRecord, GameResult, Position, Score, Start, Symmetry};
use tempfile::tempdir;

use super::{games, settings, source};
use crate::Source;
use crate::samples::{Mix, Sample, Samples, UniqueChunk};

fn stream(sources: &[Source], flags: &str, pooled: usize) -> Samples {
    Mix::open(sources).unwrap().read(&settings(flags), pooled, &Context::silent(1)).unwrap()
}

fn draw(stream: &mut Samples, range: std::ops::Range<u64>) -> Vec<Sample> {
    let mut batch = Vec::new();
    stream.draw(range, &mut batch).unwrap();
    batch
}

fn keys(samples: impl IntoIterator<Item = Sample>) -> HashSet<u64> {
    samples.into_iter().map(|sample| sample.position().canonical_key()).collect()
}

/// The canonical key of the position before each move that `is_wanted` accepts.
fn keys_of(games: &[GameRecord], is_wanted: impl Fn(&GameRecord, usize, &Position) -> bool) -> HashSet<u64> {
    let of_game = |game: &GameRecord| -> Vec<u64> {
        let played = game.replay().unwrap();
        let wanted =
            played.positions()[..game.moves.len()].iter().enumerate().filter(|(ply, at)| is_wanted(game, *ply, at));
        wanted.map(|(_, position)| position.canonical_key()).collect()
    };
    games.iter().flat_map(of_game).collect()
}

#[test]
fn no_validation_position_is_trained_on_in_any_symmetry() {
    let mut games = games(1, 120);
    let mirror = Symmetry::ALL[2];
    let twins = games.iter().filter(|game| is_validation(game));
    let twins: Vec<_> = twins
        .map(|game| GameRecord { moves: game.moves.iter().map(|&mv| mirror.of_move(mv)).collect(), ..game.clone() })
        .collect();
    assert!(twins.iter().any(|twin| twin.start == Start::STANDARD && !is_validation(twin)));
    games.extend(twins);
    let folder = tempdir().unwrap();
    let sources = [source(folder.path(), &games, 10)];

    for pooled in [1_000_000, 4000] {
        let mut stream = stream(&sources, "", pooled);
        let (held_out, trained) = (keys(stream.validation.samples()), keys(draw(&mut stream, 0..40_000)));
        assert!(held_out.len() > 50 && held_out.is_subset(&keys_of(&games, |game, _, _| is_validation(game))));
        assert_eq!(trained, &keys_of(&games, |game, _, _| !is_validation(game)) - &held_out, "pool of {pooled}");
    }
}

#[test]
fn eight_rounds_show_every_position_once_in_each_symmetry() {
    let folder = tempdir().unwrap();
    let mut stream = stream(&[source(folder.path(), &games(2, 30), 30)], "--skip-plies 6", 1_000_000);
    let (positions, mut images) = (stream.positions(), HashMap::<u64, HashSet<u64>>::new());
    for position in draw(&mut stream, 0..8 * positions).into_iter().map(Sample::position) {
        images.entry(position.canonical_key()).or_default().insert(position.key());
    }
    assert!(images.len() > 1000 && images.values().all(|images| images.len() == 8));
}

#[test]
fn sources_share_the_samples_by_weight_whatever_their_size() {
    let with_result = |games: Vec<GameRecord>, score| -> Vec<_> {
        games
            .into_iter()
            .map(|game| GameRecord { scores: vec![Some(Score(score)); game.moves.len()], ..game })
            .collect()
    };
    let folder = tempdir().unwrap();
    let small = Source { weight: 3.0, ..source(&folder.path().join("a"), &with_result(games(3, 10), 500), 10) };
    let large = source(&folder.path().join("b"), &with_result(games(4, 60), -500), 10);
    let mut stream = stream(&[small, large], "--result-share 0 --td-lambda 0", 6000);
    for batch in 0..20 {
        let batch = draw(&mut stream, batch * 1000..(batch + 1) * 1000);
        assert_eq!((batch.len(), batch.iter().filter(|sample| sample.target > 0.5).count()), (1000, 750));
    }
}

#[test]
fn filters_leave_out_what_they_name_and_nothing_else() {
    let mut games = games(5, 40);
    for game in &mut games {
        game.opening_plies = 4;
        game.scores[9] = Some(Score::win_in(7));
        game.scores[10] = None;
    }
    let folder = tempdir().unwrap();
    let sources = [source(folder.path(), &games, 40)];
    type Rule = fn(&GameRecord, usize, &Position) -> bool;
    let rules: [(&str, Rule); 5] = [
        ("", |_, _, _| true),
        ("--skip-plies 12", |_, ply, _| ply >= 12),
        ("--skip-decided", |_, ply, _| ply != 9),
        ("--max-score 300", |game, ply, _| game.scores[ply].is_none_or(|score| score.0.abs() <= 300)),
        ("--skip-captures", |game, ply, position| !position.is_capture(game.moves[ply])),
    ];
    for (flags, rule) in rules {
        let mut stream = stream(&sources, flags, 1_000_000);
        let seen = &keys(draw(&mut stream, 0..4000)) | &keys(stream.validation.samples());
        assert_eq!(seen, keys_of(&games, |game, ply, position| ply >= 4 && rule(game, ply, position)), "{flags}");
    }
}

#[test]
fn target_blends_result_and_score_and_uses_whichever_there_is() {
    let won = Some(GameResult::FirstWins);
    let blend = |points: f32| 0.25 * points + 0.75 * Score(400).expected_points();
    for (score, result, ending, expected) in [
        (Some(Score(400)), won, Ending::Resignation, [blend(1.0), blend(0.0)]),
        (None, won, Ending::Resignation, [1.0, 0.0]),
        (Some(Score(400)), None, Ending::Unfinished, [Score(400).expected_points(); 2]),
        (Some(Score(0)), won, Ending::Time, [0.5; 2]),
    ] {
        let shortened = |game: GameRecord| GameRecord {
            moves: game.moves[..8].to_vec(),
            scores: vec![score; 8],
            best_moves: vec![None; 8],
            result,
            ending,
            ..game
        };
        let games: Vec<_> = games(6, 20).into_iter().map(shortened).collect();
        let by_first = keys_of(&games, |_, ply, _| ply % 2 == 0);
        let folder = tempdir().unwrap();
        for sample in
            draw(&mut stream(&[source(folder.path(), &games, 20)], "--result-share 0.25 --td-lambda 0", 1000), 0..100)
        {
            let expected = expected[usize::from(!by_first.contains(&sample.position().canonical_key()))];
            assert!((sample.target - expected).abs() < 1e-6, "{ending}: {sample:?}");
        }
    }
}

#[test]
fn later_scores_are_blended_in_only_along_the_best_moves() {
    let points = |score| Score(score).expected_points();
    let shortened = |game: GameRecord| {
        let other = game.positions().nth(8).unwrap().legal_moves().into_iter().find(|&mv| mv != game.moves[8]);
        let mut best_moves = vec![None; 10];
        best_moves[8] = other;
        let scores = [0, 0, 0, 0, 0, 0, 400, 800, -200, 1000].map(|score| Some(Score(score))).to_vec();
        let moves = game.moves[..10].to_vec();
        GameRecord { moves, scores, best_moves, opening_plies: 6, result: None, ending: Ending::Unfinished, ..game }
    };
    let games: Vec<_> = games(7, 20).into_iter().map(shortened).collect();
    let at_ply_7 = 0.5 * points(800) + 0.5 * (1.0 - points(-200));
    let expected = [0.5 * points(400) + 0.5 * (1.0 - at_ply_7), at_ply_7, points(-200), points(1000)];
    let folder = tempdir().unwrap();
    let samples = draw(&mut stream(&[source(folder.path(), &games, 20)], "--td-lambda 0.5", 1000), 0..100);
    for (wanted_ply, expected) in (6..).zip(expected) {
        let keys = keys_of(&games, |_, ply, _| ply == wanted_ply);
        let at_ply: Vec<_> =
            samples.iter().filter(|sample| keys.contains(&sample.position().canonical_key())).collect();
        assert!(
            !at_ply.is_empty() && at_ply.iter().all(|sample| (sample.target - expected).abs() < 1e-6),
            "{wanted_ply}"
        );
    }
    assert!(samples.iter().all(|sample| sample.position().allows(sample.best_move())));
}

#[test]
fn copied_games_are_used_once_and_mentioned() {
    let games = games(8, 60);
    let folder = tempdir().unwrap();
    let once = stream(&[source(&folder.path().join("once"), &games, 25)], "", 1_000_000);
    let thrice = source(&folder.path().join("thrice"), &[&games[..], &games, &games].concat(), 25);
    let with_copies = stream(std::slice::from_ref(&thrice), "", 1_000_000);
    assert_eq!(
        (with_copies.positions(), with_copies.validation.positions()),
        (once.positions(), once.validation.positions())
    );
    assert!(once.warnings.is_empty() && with_copies.warnings[0].starts_with("120 of 180 games repeat"));

    let dataset = loa_records::Dataset::open(&thrice.paths).unwrap();
    let through_files = UniqueChunk::in_buckets_of(7, dataset.chunks()).unwrap();
    let kept: Vec<_> = through_files.iter().flat_map(|chunk| chunk.read().unwrap()).map(|game| game.moves).collect();
    assert_eq!(kept, games.into_iter().map(|game| game.moves).collect::<Vec<_>>());
}
