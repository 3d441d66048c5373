use std::collections::HashSet;

use loa_fixtures::selfplay::{games_of, named, searcher, settings};
use loa_jobs::{Context, Sink, SinkError, Stop};
use loa_referee::{GameSettings, Reserve};
use loa_rules::{GameRecord, Rules, Start};
use loa_selfplay::{Error, SelfplaySettings, generate, identity};

/// Asks for a stop when it has been given a few games.
struct Impatient(Vec<GameRecord>, Stop);

impl Sink<GameRecord> for Impatient {
    fn stored(&self) -> u64 {
        self.0.stored()
    }

    fn push(&mut self, game: GameRecord) -> Result<(), SinkError> {
        if game.game % 5 == 4 {
            self.1.request();
        }
        Sink::push(&mut self.0, game)
    }

    fn flush(&mut self) -> Result<(), SinkError> {
        Ok(())
    }
}

#[test]
fn games_do_not_depend_on_threads_or_interruptions() {
    let (player, settings, mut games) = (searcher("soft_nodes", 100), settings(30), Vec::new());
    for threads in [1, 3].into_iter().cycle() {
        let context = Context::silent(threads);
        let mut sink = Impatient(games, context.stop.clone());
        let summary = generate(&player, &settings, &mut sink, &context).unwrap();
        games = sink.0;
        assert_eq!(summary.games, games.len() as u64);
        if summary.finished {
            break;
        }
    }
    assert_eq!(games, games_of(&player, &settings));
    assert_ne!(games[..2], games_of(&player, &SelfplaySettings { seed: 2, games: 2, ..settings }));
}

#[test]
fn games_are_whole_varied_and_scored_after_their_openings() {
    let game = GameSettings { start: Start::SCRAMBLED, rules: Rules::Olympiad, ..Default::default() };
    let settings = SelfplaySettings { opening_plies: "4-6".parse().ok(), game, ..settings(30) };
    let mut games = Vec::new();
    let summary = generate(&searcher("nodes", 100), &settings, &mut games, &Context::silent(2)).unwrap();
    for (index, record) in (0..).zip(&games) {
        assert_eq!((record.game, record.start, record.rules), (index, Start::SCRAMBLED, Rules::Olympiad));
        assert_eq!(record.replay().unwrap().outcome().map(|outcome| outcome.ending), Some(record.ending));
        assert!((0..).zip(&record.scores).all(|(ply, score)| score.is_some() == (ply >= record.opening_plies)));
    }
    assert_eq!(games.iter().map(|record| record.opening_plies).collect::<HashSet<_>>(), [4, 5, 6].into());
    assert_eq!(games.iter().map(|record| &record.moves).collect::<HashSet<_>>().len(), 30);
    assert_eq!(summary.positions, games.iter().flat_map(|record| &record.scores).flatten().count() as u64);
    assert_eq!(summary.first_wins + summary.draws + summary.second_wins, 30);
    assert!((50.0..=100.0).contains(&summary.nodes_per_move));
}

/// Unchecked, about one game in fifteen would.
#[test]
fn no_game_reaches_a_position_that_is_kept_for_matches() {
    let reserve = Reserve::new(Start::STANDARD);
    for plies in ["0", "2", "5-12"] {
        let game = GameSettings { max_plies: 16, ..Default::default() };
        for record in
            games_of(&named("random"), &SelfplaySettings { opening_plies: plies.parse().ok(), game, ..settings(300) })
        {
            assert!(!record.replay().unwrap().positions().iter().any(|position| reserve.holds(position)));
        }
    }
}

#[test]
fn only_a_side_that_is_well_ahead_explores_and_its_best_move_is_kept() {
    let deviations = |explore: &str| {
        let settings = SelfplaySettings { explore: explore.parse().unwrap(), ..settings(30) };
        let mut scores = Vec::new();
        for game in games_of(&named("../../data/linear.toml,soft_nodes=100"), &settings) {
            let deviates = |&ply: &usize| game.best_moves[ply].is_some_and(|best| best != game.moves[ply]);
            scores.extend((0..game.moves.len()).filter(deviates).map(|ply| game.scores[ply].unwrap()));
        }
        scores
    };
    assert_eq!(deviations("0"), []);
    let scores = deviations("0.5");
    assert!(scores.len() >= 10 && scores.iter().all(|score| score.0 > 300 && score.plies_to_win().is_none()));
}

#[test]
fn identity_has_the_settings_but_not_the_number_of_games() {
    let player = named("classic");
    assert_eq!(identity(&player, &settings(1)), identity(&player, &settings(2)));
    let other = SelfplaySettings { game: GameSettings { rules: Rules::Olympiad, ..Default::default() }, ..settings(1) };
    let changed = loa_jobs::check_identity(&identity(&player, &settings(1)), &identity(&player, &other));
    assert_eq!(changed.unwrap_err().setting, "rules");
}

#[test]
fn an_opening_that_cannot_fit_is_an_error() {
    let settings = SelfplaySettings { game: GameSettings { max_plies: 3, ..Default::default() }, ..settings(1) };
    let result = generate(&named("random"), &settings, &mut Vec::new(), &Context::silent(1));
    assert!(matches!(result, Err(Error::NoOpening { .. })));
}
