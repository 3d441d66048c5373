use std::collections::HashSet;

use loa_fixtures::selfplay::{games_of, named, settings};
use loa_referee::{GameSettings, Openings};
use loa_rules::{GameRecord, Start};
use loa_selfplay::{OpeningRotation, SelfplaySettings, identity};

const BOOK: &str = "b1b3 a2c2\nc1c3\nscrambled\n";

fn from_book(text: &str, games: u64) -> SelfplaySettings {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let book = OpeningRotation::new(Openings::read(file.path(), &GameSettings::default(), 1, None).unwrap());
    SelfplaySettings { book, ..settings(games) }
}

fn opening(game: &GameRecord, plies: u16) -> (Start, Vec<String>) {
    (game.start, game.moves[..plies.into()].iter().map(ToString::to_string).collect())
}

#[test]
fn each_opening_is_played_as_it_stands_and_then_again_with_random_plies() {
    let games = games_of(&named("classic,depth=1"), &from_book(BOOK, 12));
    let first_pass: HashSet<_> = games[..3].iter().map(|game| opening(game, game.opening_plies)).collect();
    let line = |moves: &[&str]| (Start::STANDARD, moves.iter().map(ToString::to_string).collect());
    assert_eq!(first_pass, [line(&["b1b3", "a2c2"]), line(&["c1c3"]), (Start::SCRAMBLED, Vec::new())].into());
    for (later, first) in games[3..].iter().zip(games[..3].iter().cycle()) {
        assert_eq!(opening(later, first.opening_plies), opening(first, first.opening_plies));
        assert_eq!(later.opening_plies, first.opening_plies + 2);
    }
    assert_eq!(games.iter().map(|game| &game.moves).collect::<HashSet<_>>().len(), 12);
}

#[test]
fn given_random_plies_follow_every_opening() {
    let settings = SelfplaySettings { opening_plies: "3".parse().ok(), ..from_book("c1c3", 2) };
    for game in games_of(&named("random"), &settings) {
        assert_eq!((game.moves[0].to_string(), game.opening_plies), ("c1c3".into(), 4));
    }
}

#[test]
fn identity_has_the_openings_and_not_their_spelling() {
    let of = |settings| identity(&named("classic"), &settings);
    assert_eq!(of(from_book("b1b3", 1)), of(from_book("# A comment\r\n1. b1-b3\r\n", 9)));
    assert_ne!(of(from_book("b1b3", 1)), of(from_book("c1c3", 1)));
    assert_eq!(of(settings(1)), of(SelfplaySettings { opening_plies: "5-12".parse().ok(), ..settings(1) }));
}
