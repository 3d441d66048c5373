//! An analysis as one HTML page, which needs no other file.

use loa_chart::Chart;
use loa_engine::analysis::MoveAnalysis;
use loa_rules::{Position, Side};
use loa_wording::counted;
use maud::{Markup, PreEscaped, html};

use crate::report::{better_line, notation, with_limits};
use crate::{Analysis, ErrorCounts, GameAnalysis};

const COLOURS: [&str; 2] = ["Black", "White"];
/// The buttons under the board: the script's name for each, its name for a screen reader, and its face.
const STEPS: [(&str, &str, &str); 4] =
    [("first", "Start", "|←"), ("back", "Back", "←"), ("on", "Forward", "→"), ("last", "End", "→|")];

impl Analysis {
    /// The most games that one page may have. Each takes some 20 KB.
    pub const MAX_PAGE_GAMES: u64 = 200;

    /// A page with a board, a graph of the winning chances and the moves of each game.
    pub fn to_html(&self) -> String {
        let body = html! {
            p.note {
                "Judged by " (with_limits(&self.player, &self.limits)) ". "
                "A mistake is marked ? and a blunder ??. A score is for the side that moved."
                @if !self.finished { " The analysis was stopped before the last game." }
            }
            @if self.games.len() > 1 { (contents(&self.games)) }
            @for game in &self.games { (section(game)) }
            script { (PreEscaped(include_str!("page.js"))) }
        };
        loa_chart::page("Game analysis", include_str!("page.css"), body)
    }
}

fn title(game: &GameAnalysis) -> String {
    game.source().unwrap_or_else(|| format!("Game {}", game.game))
}

fn contents(games: &[GameAnalysis]) -> Markup {
    html! {
        details {
            summary { (counted(games.len() as u64, "game")) }
            ol {
                @for game in games {
                    li { a href={ "#game-" (game.game) } { (title(game)) } " " span.note { (game.outcome(COLOURS)) } }
                }
            }
        }
    }
}

fn section(game: &GameAnalysis) -> Markup {
    let pieces = |side| game.record.start.position().pieces(side).into_iter();
    let squares = |side| pieces(side).map(|square| square.to_string()).collect::<Vec<_>>().join(" ");
    html! {
        section id={ "game-" (game.game) } data-black=(squares(Side::First)) data-white=(squares(Side::Second)) {
            h2 { (title(game)) }
            p.note { "Result: " (game.outcome(COLOURS)) }
            .panels {
                div {
                    svg.board viewBox="-0.45 0 8.45 8.45" role="img" aria-label="The board" {}
                    .steps {
                        @for (step, name, sign) in STEPS {
                            button data-step=(step) aria-label=(name) { (sign) }
                        }
                        button data-step="error" { "Next error" }
                    }
                    p.verdict aria-live="polite" {}
                }
                div {
                    .graph { (PreEscaped(graph(game))) }
                    .moves {
                        @for (mv, position) in game.moves.iter().zip(game.record.positions()) {
                            (entry(game, mv, position))
                        }
                    }
                    (errors(game))
                }
            }
        }
    }
}

fn graph(game: &GameAnalysis) -> String {
    let point = |mv: &MoveAnalysis| {
        let part = if game.numbers.begins_number(mv.ply) { 0.0 } else { 0.5 };
        (mv.number as f64 + part, 100.0 * f64::from(mv.first_chance()))
    };
    let chart = Chart::new("Black's winning chance, %", "Move", "").series("", game.moves.iter().map(point));
    // The small size keeps the labels legible on a phone.
    Chart::grid_to_svg(&[chart.reference(50.0).spanning(0.0, 100.0)], 1)
}

/// A move, and after it the better line if there is one.
fn entry(game: &GameAnalysis, mv: &MoveAnalysis, position: Position) -> Markup {
    let label = |ply| game.numbers.label(ply);
    let better = better_line(mv);
    let verdict = format!(
        "{} {} ({}, Black {:.0}%) {}",
        label(mv.ply),
        mv.marked_move(),
        mv.score_text(),
        100.0 * mv.first_chance(),
        mv.remarks()
    );
    html! {
        button.played.mistake[mv.mistake].blunder[mv.blunder] data-move=(mv.played) data-verdict=(verdict) {
            @if game.numbers.begins_number(mv.ply) || mv.ply == 0 { span.note { (label(mv.ply)) } " " }
            (mv.marked_move())
        }
        @if !better.is_empty() {
            .variation {
                "Better: "
                @for ((ply, step), text) in (mv.ply..).zip(better).zip(notation(position, better)) {
                    button data-move=(step) {
                        @if game.numbers.begins_number(ply) || ply == mv.ply { span.note { (label(ply)) } " " }
                        (text)
                    }
                }
            }
        }
    }
}

fn errors(game: &GameAnalysis) -> Markup {
    let row = |colour: &str, counts: &ErrorCounts| {
        html! {
            tr {
                th { (colour) @if !counts.name.is_empty() { ": " (counts.name) } }
                td { (counts.mistakes - counts.blunders) } td { (counts.blunders) } td { (counts.missed_wins) }
            }
        }
    };
    html! {
        table {
            tr { td {} th { "Mistakes" } th { "Blunders" } th { "Missed wins" } }
            (row(COLOURS[0], &game.first))
            (row(COLOURS[1], &game.second))
        }
    }
}
