//! An analysis as annotated PGN.

use loa_engine::analysis::MoveAnalysis;
use loa_notation::{Annotation, write_annotated};

use crate::Analysis;
use crate::report::{better_line, with_limits};

impl Analysis {
    /// The games as PGN. Each move has its score in a comment, and each error has the better line as a variation.
    pub fn to_pgn(&self) -> String {
        let annotator = format!("loa {}", with_limits(&self.player, &self.limits));
        let mut text = String::new();
        for game in &self.games {
            let source = game.source();
            let mut tags = vec![("Annotator", annotator.as_str())];
            tags.extend(source.as_deref().map(|source| ("Source", source)));
            write_annotated(&mut text, &game.record, game.numbers, &tags, game.moves.iter().map(annotation));
        }
        text
    }
}

fn annotation(mv: &MoveAnalysis) -> Annotation<'_> {
    let figures = format!("{}, first {:.0}%", mv.score_text(), 100.0 * mv.first_chance());
    let remarks = mv.remarks();
    let comment = if remarks.is_empty() { figures } else { format!("{figures}; {remarks}") };
    Annotation { mark: mv.mark(), comment, variation: better_line(mv) }
}
