//! Pieces of messages: counts, lists, quoted text, hints for mistyped names and the refusal of a newer format.

mod version;

use std::fmt::Display;

pub use version::{FormatVersion, UnknownVersion};

/// Text from outside, without the control characters that steer a terminal, end a line or break XML.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// The start of text from outside, short and safe enough to quote in a message.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 100;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => printable(&text[..end]) + "...",
        None => printable(text),
    }
}

/// `a, b, c and 4 more`, naming at most `most`.
pub fn listed(items: impl IntoIterator<Item = impl Display>, most: usize) -> String {
    let mut items = items.into_iter().fuse();
    let named = items.by_ref().take(most).map(|item| item.to_string()).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => named,
        more => format!("{named} and {more} more"),
    }
}

/// `1,234`.
pub fn grouped(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}

/// `1 game`, `1,234 games`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// The one of `names` that a mistyped `text` most likely meant, if any is near it.
///
/// A name is near if at most one letter in three is wrong, or if one of the two is a good part of the other.
///
/// ```
/// use loa_wording::nearest_name;
///
/// let names = ["depth", "nodes", "futility_margin"];
/// assert_eq!(nearest_name("Dpeth", names), Some("depth"));
/// assert_eq!(nearest_name("futility", names), Some("futility_margin"));
/// assert_eq!(nearest_name("banana", names), None);
/// assert_eq!(nearest_name("de", names), None);
/// ```
pub fn nearest_name<N: AsRef<str>>(text: &str, names: impl IntoIterator<Item = N>) -> Option<N> {
    const SHORTEST_PART: usize = 4;
    let text = excerpt(text).to_ascii_lowercase();
    let edits_if_near = |name: &str| {
        let name = excerpt(name).to_ascii_lowercase();
        let edits = strsim::osa_distance(&text, &name);
        let (short, long) = if text.len() <= name.len() { (&text, &name) } else { (&name, &text) };
        let is_part = short.len() >= SHORTEST_PART && long.contains(short);
        (3 * edits <= long.chars().count() || is_part).then_some(edits)
    };
    let near = names.into_iter().filter_map(|name| Some((edits_if_near(name.as_ref())?, name)));
    near.min_by_key(|(edits, _)| *edits).map(|(_, name)| name)
}
