//! The values of PGN's tags and SGF's properties.

use std::borrow::Cow;
use std::str::FromStr;

use loa_rules::{Move, Position, Side, Start};

use crate::text::quoted;

/// The start of a variant, by any name that sites give it. It is `None` where the game sets up its own pieces.
pub(crate) fn variant(name: &str) -> Result<Option<Start>, String> {
    let letters: String = name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect();
    let cause = match letters.as_str() {
        "linesofaction" | "loa" | "standard" => return Ok(Some(Start::STANDARD)),
        "scrambledeggs" | "scrambled" | "reversedscrambled" => return Ok(Some(Start::SCRAMBLED)),
        "reversed" => return Ok(Some(recoloured(Start::STANDARD))),
        "" | "custom" | "fromposition" => return Ok(None),
        "loarandom" => "starts from a random position that the file does not state",
        _ => "is a different game: loa plays Lines of Action and Scrambled Eggs",
    };
    Err(format!("{} {cause}", quoted(name.as_bytes())))
}

/// The same start with each piece given to the other player.
pub(crate) fn recoloured(start: Start) -> Start {
    let position = start.position();
    let swapped = Position::new(position.them(), position.us(), position.side());
    swapped.and_then(|position| position.try_into().ok()).expect("swapping colours keeps a start valid")
}

/// The colouring of Scrambled Eggs in which the first player can open with `first_move`. Boardspace and AbstractPlay
/// give each player the pieces that PlayStrategy gives the other, and all three use the same name.
pub(crate) fn scrambled_eggs(first_move: Move) -> Start {
    match Position::SCRAMBLED.owner(first_move.from()) {
        Some(Side::Second) => recoloured(Start::SCRAMBLED),
        _ => Start::SCRAMBLED,
    }
}

pub(crate) fn whole_number<T: FromStr>(name: &[u8], value: &str) -> Result<T, String> {
    value.trim().parse().map_err(|_| format!("{} holds {}, not a whole number", quoted(name), quoted(value.as_bytes())))
}

pub(crate) fn parsed<T: FromStr<Err: ToString>>(value: &str) -> Result<T, String> {
    value.parse().map_err(|error: T::Err| error.to_string())
}

/// A value without its backslashes. Both standards make Latin-1 the default.
pub(crate) fn unescaped(value: &[u8]) -> Cow<'_, str> {
    if let Some(text) = str::from_utf8(value).ok().filter(|text| !text.contains('\\')) {
        return text.into();
    }
    let mut bytes = Vec::with_capacity(value.len());
    let mut rest = value.iter();
    while let Some(&byte) = rest.next() {
        bytes.push(if byte == b'\\' { rest.next().copied().unwrap_or(byte) } else { byte });
    }
    String::from_utf8(bytes).unwrap_or_else(|latin| latin.as_bytes().iter().copied().map(char::from).collect()).into()
}

/// Text on one line, with a backslash before each backslash and `closer`.
pub(crate) fn escaped(text: &str, closer: char) -> String {
    loa_wording::printable(text).replace('\\', "\\\\").replace(closer, &format!("\\{closer}"))
}
