//! Writing PGN and numbered lists.

use loa_rules::{GameRecord, GameResult, Move, Rules, Score, Side, Start};

use super::MoveNumbers;
use crate::fields::escaped;
use crate::labels::{MEANING_OF_LABELS, has_labels};

const LINE_WIDTH: usize = 80;

fn result_text(result: Option<GameResult>) -> &'static str {
    match result {
        Some(GameResult::FirstWins) => "1-0",
        Some(GameResult::SecondWins) => "0-1",
        Some(GameResult::Draw) => "1/2-1/2",
        None => "*",
    }
}

pub(super) fn write_tag(text: &mut String, name: &str, value: impl ToString) {
    text.extend(["[", name, " \"", &escaped(&value.to_string(), '"'), "\"]\n"]);
}

/// Writes the move number that stands before a ply, if one does.
fn write_number(text: &mut String, game: &GameRecord, ply: usize) {
    let numbers = MoveNumbers::usual(game.start.position().side());
    if numbers.begins_number(ply) || ply == 0 {
        text.extend([&numbers.label(ply), " "]);
    }
}

fn write_labels(text: &mut String, score: Option<Score>, best: Option<Move>) {
    if score.is_none() && best.is_none() {
        return;
    }
    text.push_str(" {");
    if let Some(score) = score {
        text.extend(["[%score ", itoa::Buffer::new().format(score.0), "]"]);
    }
    if let Some(best) = best {
        text.push_str(if score.is_some() { " [%best " } else { "[%best " });
        text.extend(best.text().map(char::from));
        text.push(']');
    }
    text.push('}');
}

/// Joins the pieces of a game's moves, with a line break wherever a line would grow too long.
pub(super) struct MoveText<'a> {
    text: &'a mut String,
    line_start: usize,
}

impl<'a> MoveText<'a> {
    /// Ends the tags.
    pub fn start(text: &'a mut String) -> Self {
        text.push('\n');
        Self { line_start: text.len(), text }
    }

    pub fn push(&mut self, piece: &str) {
        let length = self.text.len() - self.line_start;
        if length + piece.len() >= LINE_WIDTH {
            self.text.push('\n');
            self.line_start = self.text.len();
        } else if length > 0 {
            self.text.push(' ');
        }
        self.text.push_str(piece);
    }

    pub fn finish(mut self, result: Option<GameResult>) {
        self.push(result_text(result));
        self.text.push_str("\n\n");
    }
}

pub(super) fn write_tags(text: &mut String, game: &GameRecord) {
    write_tag(text, "Event", "Lines of Action");
    write_tag(text, "P1", if game.first.is_empty() { "?" } else { &game.first });
    write_tag(text, "P2", if game.second.is_empty() { "?" } else { &game.second });
    write_tag(text, "Result", result_text(game.result));
    write_tag(text, "Variant", if game.start == Start::SCRAMBLED { "Scrambled Eggs" } else { "Lines Of Action" });
    if game.start != Start::STANDARD {
        write_tag(text, "SetUp", 1);
        write_tag(text, "FEN", game.start.position());
    }
    write_tag(text, "Rules", game.rules);
    write_tag(text, "Termination", game.ending);
    write_tag(text, "GameIndex", game.game);
    if let Some(pair) = game.pair {
        write_tag(text, "Pair", pair);
    }
    if game.opening_plies > 0 {
        write_tag(text, "OpeningPlies", game.opening_plies);
    }
    for (name, identity) in [("P1Identity", &game.first_identity), ("P2Identity", &game.second_identity)] {
        if !identity.is_empty() {
            write_tag(text, name, identity);
        }
    }
}

/// Writes everything that a record holds.
pub(crate) fn write(text: &mut String, game: &GameRecord) {
    write_tags(text, game);
    if has_labels(game) {
        write_tag(text, "Labels", MEANING_OF_LABELS);
    }
    let mut moves = MoveText::start(text);
    let mut piece = String::new();
    for (ply, mv) in game.moves.iter().enumerate() {
        piece.clear();
        write_number(&mut piece, game, ply);
        piece.extend(mv.text().map(char::from));
        write_labels(&mut piece, game.scores[ply], game.best_moves[ply]);
        moves.push(&piece);
    }
    moves.finish(game.result);
}

/// Writes the moves and the result, with tags only for an unusual start or rule set.
pub(crate) fn write_list(text: &mut String, game: &GameRecord) {
    if game.start != Start::STANDARD {
        write_tag(text, "FEN", game.start.position());
    }
    if game.rules != Rules::Standard {
        write_tag(text, "Rules", game.rules);
    }
    for (ply, (position, &mv)) in game.positions().zip(&game.moves).enumerate() {
        write_number(text, game, ply);
        text.push_str(&mv.notation(position.is_capture(mv)));
        text.push(if position.side() == Side::First { ' ' } else { '\n' });
    }
    text.extend([result_text(game.result), "\n\n"]);
}
