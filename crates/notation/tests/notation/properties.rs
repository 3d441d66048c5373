use loa_notation::{MoveReader, Notation, Options};
use loa_rules::{Game, Move, Position, Start};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::samples::{one, parse};

fn random_game(choices: &[usize]) -> Game {
    let mut game = Game::default();
    for choice in choices {
        let moves = game.legal_moves();
        if !moves.is_empty() {
            game.play(moves[choice % moves.len()]);
        }
    }
    game
}

/// A move in chess style, with as little of its first square as tells it from the other legal moves.
fn san(position: &Position, mv: Move) -> String {
    let legal = position.legal_moves();
    let rivals: Vec<_> =
        legal.iter().filter(|other| other.to() == mv.to() && **other != mv).map(|other| other.from()).collect();
    let from = mv.from().to_string();
    let origin = match () {
        () if rivals.is_empty() => "",
        () if rivals.iter().all(|rival| rival.file() != mv.from().file()) => &from[..1],
        () if rivals.iter().all(|rival| rival.rank() != mv.from().rank()) => &from[1..],
        () => &from,
    };
    format!("L{origin}{}{}", if position.is_capture(mv) { "x" } else { "" }, mv.to())
}

fn numbered_lines(game: &Game) -> Vec<String> {
    let line = |(turn, moves): (usize, &[Move])| {
        format!("{}. {}", turn + 1, moves.iter().map(|mv| format!("{mv} ")).collect::<String>())
    };
    game.moves().chunks(2).enumerate().map(line).collect()
}

const SLIPS: &str = "(\\{|\\}|\\(|\\)|;|#|%|\\*|,|\\.|\\.\\.\\.|\\[|1\\.|1-0|7|\n|\n\nWhat a move!\n\n|\nGame 2\n| )";

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_game_reads_back_from_chess_style(choices in prop::collection::vec(0..1000usize, 1..120)) {
        let game = random_game(&choices);
        let words: Vec<_> = game.positions().iter().zip(game.moves()).map(|(position, &mv)| san(position, mv)).collect();
        prop_assert_eq!(one("a.pgn", words.join(" ")).moves, game.moves());
        let mut reader = MoveReader::new(Start::STANDARD, 0);
        words.iter().for_each(|word| reader.push(word.as_bytes()).unwrap());
        prop_assert_eq!(reader.finish(), game.moves());
    }

    #[test]
    fn a_slip_inside_a_numbered_game_changes_nothing_or_is_refused(
        choices in prop::collection::vec(0..1000usize, 12..30),
        slip in SLIPS,
        place: prop::sample::Index,
        name in "a\\.(txt|pgn)",
    ) {
        let game = random_game(&choices);
        let lines = numbered_lines(&game);
        let mut text = lines.join("\n") + "\n";
        // A slip in the last line can spell another game that is just as valid.
        let at = 3 + place.index(text.len() - lines[lines.len() - 1].len() - 4);
        text.insert_str(at, &slip);
        if let Ok(games) = parse(&name, &text) {
            prop_assert_eq!(games.iter().map(|game| &game.moves[..]).collect::<Vec<_>>(), [game.moves()], "{}", text);
        }
    }

    #[test]
    fn a_text_may_be_cut_at_any_start(
        text in "(1\\. |2\\. |1\\.\\.\\. |b1b3 |a2c2 |1-0 |\\* |\n|\n|Game 2\n|so it goes |Result: 1-0\n|resigns |\\[A \"b\"\\]|\\{x\\}|12 |; ){0,24}",
    ) {
        let moves_of = |text: &str| -> Vec<_> {
            Notation::List.games(text.as_bytes(), 0, &Options::default()).map(|parsed| parsed.game.ok().map(|game| game.moves)).collect()
        };
        let whole = moves_of(&text);
        for (index, start) in Notation::List.starts(text.as_bytes()).into_iter().enumerate() {
            prop_assert_eq!(moves_of(&text[start..]).len(), whole.len() - index, "{:?} from {}", text, start);
            prop_assert_eq!(moves_of(&text[..start]).len(), index, "{:?} up to {}", text, start);
        }
    }
}
