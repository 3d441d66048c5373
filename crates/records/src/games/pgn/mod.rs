//! PGN with PlayStrategy's tags, and numbered lists.

mod tokens;
mod write;

use loa_rules::{Ending, Game, GameRecord, GameResult, Rules, Side, Start};

use self::tokens::{Games, Token};
pub(crate) use self::write::{write, write_list};
use super::{Reading, best_move, push_move, score_of, set_label, settle, unescaped, variant, whole_number};
use crate::sheet::plain_number;
use crate::text::quoted;

/// The offset of each game in `text`.
pub(crate) fn starts(text: &[u8], is_pgn: bool) -> Vec<usize> {
    let (mut games, mut tokens) = (Games::new(text, is_pgn), Vec::new());
    std::iter::from_fn(|| games.next_game(&mut tokens)).collect()
}

/// Each game in `text`, numbered from `first` unless it has a number, or why it is unreadable.
pub(crate) fn parse(text: &[u8], is_pgn: bool, first: u64, reading: &Reading) -> Vec<Result<GameRecord, String>> {
    let (mut games, mut tokens) = (Games::new(text, is_pgn), Vec::new());
    (first..).map_while(|number| games.next_game(&mut tokens).map(|_| game(&tokens, number, reading))).collect()
}

/// What a word says of the result, if it is one.
pub(super) fn result(word: &[u8]) -> Option<Option<GameResult>> {
    const HALVES: &[u8] = "\u{bd}-\u{bd}".as_bytes();
    match word {
        b"1-0" => Some(Some(GameResult::FirstWins)),
        b"0-1" => Some(Some(GameResult::SecondWins)),
        b"1/2-1/2" | b"1/2" | HALVES => Some(Some(GameResult::Draw)),
        b"*" => Some(None),
        _ => None,
    }
}

pub(super) fn is_resignation(word: &[u8]) -> bool {
    let word = word.strip_suffix(b".").unwrap_or(word);
    ["resign", "resigns", "resigned"].iter().any(|form| word.eq_ignore_ascii_case(form.as_bytes()))
}

/// What the tags say beyond the record's own fields.
#[derive(Default)]
struct Tags {
    fen: Option<Start>,
    rules: Option<Rules>,
    is_playstrategy: bool,
    /// `White` and `Black`, where a file has them in place of `P1` and `P2`.
    colours: [Option<String>; 2],
}

fn game(tokens: &[Token], number: u64, reading: &Reading) -> Result<GameRecord, String> {
    let (mut record, mut tags) = (reading.blank(number), Tags::default());
    let (mut named_side, mut resigner) = (None, None);
    for (index, &token) in tokens.iter().enumerate() {
        match token {
            Token::Tag(name, value) => read_tag(name, &unescaped(value), &mut record, &mut tags)?,
            Token::Word(word) if word.len() == 4 && resigner.is_none() => push_move(&mut record.moves, word)?,
            Token::Word(word) => match (result(word), side(word), tokens.get(index + 1)) {
                (Some(result), ..) => state_result(&mut record, result)?,
                (_, Some(side), Some(Token::Word(next))) if is_resignation(next) => named_side = Some(side),
                _ if is_resignation(word) => resigner = Some(named_side),
                _ if resigner.is_some() => return Err(format!("{} follows a resignation", quoted(word))),
                _ => push_move(&mut record.moves, word)?,
            },
            Token::Comment(comment) if reading.scores && !record.moves.is_empty() => read_labels(comment, &mut record)?,
            Token::Broken(cause) => return Err(cause.into()),
            Token::Comment(_) | Token::Heading | Token::Cut => {}
        }
    }
    record.scores.resize(record.moves.len(), None);
    record.best_moves.resize(record.moves.len(), None);
    record.start = tags.fen.unwrap_or(record.start);
    record.rules = tags.rules.unwrap_or(if tags.is_playstrategy { Rules::Olympiad } else { record.rules });
    if let Some(named) = resigner {
        resign(&mut record, named)?;
    } else if matches!(tokens.last(), Some(Token::Cut)) && played(&record)?.outcome().is_none() {
        return Err("the file ends before the result or * that closes the game: it looks truncated".into());
    }
    if !tags.is_playstrategy && tags.colours.iter().any(Option::is_some) {
        seat_colours(&mut record, tags.colours.map(Option::unwrap_or_default))?;
    }
    Ok(record)
}

fn side(word: &[u8]) -> Option<Side> {
    let names = [("black", Side::First), ("white", Side::Second)];
    names.into_iter().find(|(name, _)| word.eq_ignore_ascii_case(name.as_bytes())).map(|(_, side)| side)
}

/// Takes the score and the best move from a comment on the latest move.
fn read_labels(comment: &[u8], record: &mut GameRecord) -> Result<(), String> {
    let ply = record.moves.len() - 1;
    if let Some(score) = command(comment, b"[%score").and_then(plain_number) {
        set_label(&mut record.scores, ply, Some(score_of(score)?));
    }
    if let Some(best) = command(comment, b"[%best") {
        set_label(&mut record.best_moves, ply, best_move(best)?);
    }
    Ok(())
}

/// The operand of the command in a comment that starts with `opener`. A line may end between the two.
fn command<'a>(comment: &'a [u8], opener: &[u8]) -> Option<&'a [u8]> {
    let rest = &comment[comment.windows(opener.len()).position(|window| window == opener)? + opener.len()..];
    let operand = rest.split(|&byte| byte == b']').next()?;
    operand.first()?.is_ascii_whitespace().then(|| operand.trim_ascii())
}

fn state_result(record: &mut GameRecord, result: Option<GameResult>) -> Result<(), String> {
    match (record.result, result) {
        (Some(stated), Some(result)) if stated != result => Err("it states two different results".into()),
        _ => {
            record.result = record.result.or(result);
            Ok(())
        }
    }
}

fn read_tag(name: &[u8], value: &str, record: &mut GameRecord, tags: &mut Tags) -> Result<(), String> {
    let player = || if value == "?" { String::new() } else { value.to_owned() };
    match &name.to_ascii_lowercase()[..] {
        b"p1" => (record.first, tags.is_playstrategy) = (player(), true),
        b"p2" => (record.second, tags.is_playstrategy) = (player(), true),
        b"white" => tags.colours[0] = Some(player()),
        b"black" => tags.colours[1] = Some(player()),
        _ if ["", "?"].contains(&value.trim()) => {}
        b"result" => {
            let unknown = || format!("the result {} is not 1-0, 0-1, 1/2-1/2 or *", quoted(value.as_bytes()));
            state_result(record, result(value.trim().as_bytes()).ok_or_else(unknown)?)?;
        }
        b"p1identity" => record.first_identity = value.into(),
        b"p2identity" => record.second_identity = value.into(),
        b"variant" => record.start = variant(value)?.unwrap_or(record.start),
        b"fen" => tags.fen = Some(value.parse::<Start>().map_err(|error| error.to_string())?),
        b"rules" => tags.rules = Some(value.parse::<Rules>().map_err(|error| error.to_string())?),
        b"termination" => record.ending = ending(value),
        b"gameindex" => record.game = whole_number(name, value)?,
        b"pair" => record.pair = Some(whole_number(name, value)?),
        b"openingplies" => record.opening_plies = whole_number(name, value)?,
        _ => {}
    }
    Ok(())
}

/// Our own names, or the words of the PGN standard and of sites.
fn ending(termination: &str) -> Ending {
    let hints = [
        ("time", Ending::Time),
        ("resign", Ending::Resignation),
        ("agree", Ending::Agreement),
        ("infraction", Ending::IllegalMove),
    ];
    let hinted = || hints.into_iter().find(|(hint, _)| termination.to_lowercase().contains(hint));
    termination.parse().ok().or_else(|| Some(hinted()?.1)).unwrap_or(Ending::Unknown)
}

/// The game as its moves alone leave it.
fn played(record: &GameRecord) -> Result<Game, String> {
    let (mut board, mut bare) =
        (Game::default(), GameRecord { result: None, ending: Ending::Unfinished, ..record.clone() });
    settle(&mut bare, &mut board).map(|()| board)
}

/// A stated result says who resigned. Otherwise it is the side named, or else the side to move.
fn resign(record: &mut GameRecord, named: Option<Side>) -> Result<(), String> {
    record.ending = Ending::Resignation;
    let board = played(record)?;
    let mover = (record.result.is_none() && board.outcome().is_none()).then(|| board.position().side());
    state_result(record, named.or(mover).map(|loser| GameResult::win_for(!loser)))
}

/// In PGN `1-0` is White's win. White moves first in chess tools but second in Lines of Action, so only a win on
/// the board can show which way a file means it. A result without moves says the same either way.
fn seat_colours(record: &mut GameRecord, [white, black]: [String; 2]) -> Result<(), String> {
    let on_board = played(record)?.outcome().map(|outcome| outcome.result);
    let white_is_first = match (record.result, on_board) {
        _ if record.moves.is_empty() => true,
        (None | Some(GameResult::Draw), _) | (_, Some(GameResult::Draw)) => false,
        (stated, Some(result)) => {
            record.result = Some(result);
            stated == Some(result)
        }
        (_, None) => {
            return Err(
                "it does not show whether White or Black moved first: name the players in P1 and P2 tags".into()
            );
        }
    };
    (record.first, record.second) = if white_is_first { (white, black) } else { (black, white) };
    Ok(())
}
