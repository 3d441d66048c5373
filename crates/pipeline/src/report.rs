//! report.html: one page that needs no other file.

use loa_arena::{EloInterval, PRIOR};
use loa_chart::{Chart, Point};
use loa_eval::Weights;
use loa_eval::linear::FEATURES;
use loa_train::ModelKind;
use loa_wording::grouped;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde_json::json;

use crate::ledger::{Candidate, Ledger, Stage};
use crate::tables::{self, RatingRow};
use crate::{Recipe, Summary};

pub fn page(
    recipe: &Recipe,
    ledger: &Ledger,
    summary: &Summary,
    ratings: &[RatingRow],
    linear: Option<&Weights>,
) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "Lines of Action training run" }
                style { (PreEscaped(include_str!("report.css"))) }
            }
            body {
                h1 { "Lines of Action training run" }
                (headline(summary))
                @if !ratings.is_empty() {
                    (strength(recipe, ledger, ratings))
                    (losses(ledger))
                    (candidates(ledger, ratings))
                }
                @if let Some(Weights::Linear(linear)) = linear { (linear_weights(linear)) }
                (time(ledger, summary.seconds))
                (settings(recipe))
            }
        }
    };
    page.into_string()
}

fn headline(summary: &Summary) -> Markup {
    html! {
        p.note {
            (summary.generations) " generations, " (grouped(summary.games)) " self-play games and "
            (grouped(summary.positions)) " positions in " (grouped(summary.seconds.round() as u64)) " seconds."
        }
        div.cards {
            @for best in [&summary.net, &summary.linear].into_iter().flatten() {
                div.card {
                    div.note { (best.path.file_name().unwrap_or_default().display()) " is " (best.rating.name) }
                    div.figure { "Elo " (best.rating.interval()) }
                    div { (best.record_text()) }
                }
            }
        }
    }
}

fn strength(recipe: &Recipe, ledger: &Ledger, ratings: &[RatingRow]) -> Markup {
    let mut chart = Chart::new("", "CPU-minutes", "Elo (classic = 0)").reference(0.0);
    for model in [ModelKind::Net, ModelKind::Linear] {
        let point = |(row, candidate): (&RatingRow, &Candidate)| {
            Some(Point { x: candidate.cpu_seconds / 60.0, y: row.elo?, interval: row.elo_low.zip(row.elo_high) })
        };
        let rows = ratings.iter().zip(&ledger.candidates).filter(|(row, _)| row.model == model);
        chart = chart.series(&model.to_string(), rows.filter_map(point));
    }
    html! {
        h2 { "Elo by CPU time" }
        (PreEscaped(chart.to_svg()))
        p.note {
            "Each point is one generation's weights. Time spent on a cluster or a graphics card is not counted. \
            Trained players search " (recipe.match_nodes) " nodes a move; classic searches 3 plies. All are rated \
            together, over matches between near opponents on openings that training never sees. Bars are 95% \
            intervals for the distance to classic, so neighbours are closer than the bars suggest. The prior is "
            (PRIOR) "."
        }
    }
}

fn losses(ledger: &Ledger) -> Markup {
    let rows = tables::losses(ledger);
    // The first generation learns from results alone, so its losses are on another scale.
    let first_shown = if ledger.generations.len() > 1 { 2 } else { 1 };
    let shown = |model| {
        rows.iter()
            .filter(move |row| row.model == model && row.generation >= first_shown && row.training_loss.is_some())
    };
    let millions = |samples: u64| samples as f64 / 1e6;
    let chart = Chart::new("", "Samples (millions)", "Mean squared error of the net")
        .series("validation", shown(ModelKind::Net).map(|row| (millions(row.samples), row.validation_loss)))
        .series("training", shown(ModelKind::Net).filter_map(|row| Some((millions(row.samples), row.training_loss?))));
    html! {
        h2 { "Loss" }
        (PreEscaped(chart.to_svg()))
        p.note {
            "From generation " (first_shown) " on. Each generation brings new games, for validation too, so compare \
            losses within a generation and Elo between them."
        }
    }
}

fn candidates(ledger: &Ledger, ratings: &[RatingRow]) -> Markup {
    html! {
        h2 { "Candidates" }
        div.wide { table {
            tr { th { "Weights" } th { "Elo (95%)" } th.number { "Games" } th { "Gate" } th.number { "Validation loss" } th.number { "Quantised" } }
            @for (row, candidate) in ratings.iter().zip(&ledger.candidates) {
                tr.rejected[!row.promoted] {
                    td { (row.player) }
                    td { (EloInterval { elo: row.elo, low: row.elo_low, high: row.elo_high }) }
                    td.number { (row.games) }
                    td {
                        @if let Some(gate) = ledger.gate(&row.player) {
                            (format!("{:.1}%", 100.0 * gate.tally.estimate().score.unwrap_or_default())) " against " (gate.opponent)
                        }
                        @if !row.promoted { ", not promoted" }
                    }
                    @if let Some(training) = &candidate.training {
                        td.number { (format!("{:.5}", training.validation_loss)) }
                        td.number { (format!("{:.5}", training.quantised_validation_loss)) }
                    }
                }
            }
        } }
    }
}

fn linear_weights(linear: &loa_eval::Linear) -> Markup {
    html! {
        h2 { "Linear weights" }
        p.note { "Points of score for one unit of each feature; 400 points are odds of e to 1. Features overlap, so read them together." }
        div.wide { table {
            tr { th { "Feature" } th.number { "Points" } th { "What it counts" } }
            @for (feature, points) in FEATURES.iter().zip(linear.points()) {
                tr { td { code { (feature.name) } } td.number.(if points < 0.0 { "bad" } else { "good" }) { (format!("{points:+.2}")) } td { (feature.about) } }
            }
        } }
    }
}

fn time(ledger: &Ledger, total: f64) -> Markup {
    let label = |stage: &Stage| match stage {
        Stage::Selfplay => "Self-play",
        Stage::NetTraining => "Net training",
        Stage::LinearFit => "Linear fits",
        Stage::Matches => "Matches",
    };
    html! {
        h2 { "Where the time went" }
        table {
            @for (stage, seconds) in &ledger.seconds {
                @let percent = format!("{:.0}%", 100.0 * seconds / total.max(f64::MIN_POSITIVE));
                tr {
                    td { (label(stage)) }
                    td.number { (format!("{seconds:.1} s")) }
                    td.number { (percent) }
                    td.track { div.bar style={ "width:" (percent) } {} }
                }
            }
        }
    }
}

fn settings(recipe: &Recipe) -> Markup {
    html! {
        h2 { "Recipe" }
        pre {
            @for (key, value) in json!(recipe).as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()) {
                (key.replace('_', "-")) " = " (value) "\n"
            }
        }
    }
}
