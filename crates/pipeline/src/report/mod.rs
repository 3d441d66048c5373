//! Pages that need no other file, and read well on a phone: a run's report, and the rating list.

pub mod ratings;
pub mod run;
mod runs;

use loa_arena::{EloInterval, Rating, signed};
use loa_chart::{Chart, Point};
use maud::{Markup, PreEscaped, html};

fn page(title: &str, body: Markup) -> String {
    loa_chart::page(title, include_str!("page.css"), body)
}

fn figure(chart: &Chart) -> Markup {
    PreEscaped(chart.to_html())
}

/// A table that shows its first rows, and the others on request. `rest` names those, as in "older candidates".
fn folded_table(class: &str, heading: Markup, rows: &[Markup], shown: usize, rest: &str) -> Markup {
    // Folding away a row or two would save no room.
    let (first, others) = rows.split_at(if rows.len() > shown + 2 { shown } else { rows.len() });
    html! {
        table.(class) { (heading) @for row in first { (row) } }
        @if !others.is_empty() {
            details {
                summary { "Show " (others.len()) " " (rest) }
                table.(class) { @for row in others { (row) } }
            }
        }
    }
}

/// A rating, with its interval on a second line.
fn elo_cell(rating: &Rating) -> Markup {
    html! {
        td.number {
            @if let Some(elo) = rating.elo {
                (signed(elo, 0))
                small { (EloInterval { elo: None, ..rating.interval() }) }
            } @else {
                "–" small { "not connected" }
            }
        }
    }
}

fn rating_point(x: f64, rating: &Rating) -> Option<Point> {
    Some(Point { x, y: rating.elo?, interval: rating.elo_low.zip(rating.elo_high) })
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}
