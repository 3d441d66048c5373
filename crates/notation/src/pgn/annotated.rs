//! Writing PGN with marks, comments and variations.

use loa_rules::{GameRecord, Move};

use super::MoveNumbers;
use super::write::{MoveText, write_tag, write_tags};

/// What is said of one move.
#[derive(Clone, Debug, Default)]
pub struct Annotation<'a> {
    /// Such as `?`, or nothing.
    pub mark: &'a str,
    /// Words with no braces.
    pub comment: String,
    /// A line to play in its place, or nothing.
    pub variation: &'a [Move],
}

/// Adds a game to `text`, with more `tags` and an annotation for each move. The game's own scores are left out.
pub fn write_annotated<'a>(
    text: &mut String,
    game: &GameRecord,
    numbers: MoveNumbers,
    tags: &[(&str, &str)],
    annotations: impl IntoIterator<Item = Annotation<'a>>,
) {
    write_tags(text, game);
    tags.iter().for_each(|(name, value)| write_tag(text, name, value));
    let mut moves = MoveText::start(text);
    for ((ply, mv), Annotation { mark, comment, variation }) in game.moves.iter().enumerate().zip(annotations) {
        moves.push(&format!("{} {mv}{mark}", numbers.label(ply)));
        format!("{{{comment}}}").split(' ').for_each(|word| moves.push(word));
        for (step, mv) in variation.iter().enumerate() {
            let label = numbers.label(ply + step);
            let end = if step + 1 == variation.len() { ")" } else { "" };
            moves.push(&match step {
                0 => format!("({label} {mv}{end}"),
                _ if numbers.begins_number(ply + step) => format!("{label} {mv}{end}"),
                _ => format!("{mv}{end}"),
            });
        }
    }
    moves.finish(game.result);
}
