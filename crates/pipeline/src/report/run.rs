//! A run's report.html.

use loa_arena::{PRIOR, Rating, Ratings};
use loa_chart::Chart;
use loa_eval::linear::FEATURES;
use loa_eval::{Linear, Weights};
use loa_train::{Metrics, ModelKind};
use loa_wording::counted;
use maud::{Markup, html};
use serde_json::json;

use super::{elo_cell, figure, folded_table, percent, rating_point};
use crate::ledger::{Candidate, Ledger, Stage};
use crate::{Error, Recipe, RunSummary};

const ROWS_SHOWN: usize = 8;

pub fn page(recipe: &Recipe, ledger: &Ledger, summary: &RunSummary, linear: Option<&Weights>) -> Result<String, Error> {
    let body = html! {
        (headline(summary))
        @if let Some(ratings) = &ledger.ratings()? {
            (strength(recipe, ledger, ratings))
            (losses(ledger))
            (candidates(ledger, ratings))
        }
        @if let Some(Weights::Linear(linear)) = linear { (linear_weights(linear)) }
        @if !ledger.seconds.is_empty() { (time(ledger, summary.seconds)) }
        (settings(recipe))
    };
    Ok(super::page("Lines of Action training run", body))
}

fn headline(summary: &RunSummary) -> Markup {
    html! {
        p.note {
            (counted(summary.generations as u64, "generation")) ", " (counted(summary.games, "self-play game")) " and "
            (counted(summary.positions, "position")) " in " (duration(summary.seconds)) "."
        }
        @if !summary.finished {
            p.notice {
                strong { "This run is unfinished." }
                " It is still at work on generation " (summary.generations + 1) ", or it was stopped there. "
                "The same command goes on with it."
            }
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

fn duration(seconds: f64) -> String {
    match seconds {
        ..100.0 => format!("{seconds:.1} s"),
        ..6000.0 => format!("{:.1} min", seconds / 60.0),
        _ => format!("{:.1} h", seconds / 3600.0),
    }
}

fn strength(recipe: &Recipe, ledger: &Ledger, ratings: &Ratings) -> Markup {
    let is_timed = ledger.has_cpu_times();
    let place = |it: &Candidate| if is_timed { it.cpu_seconds / 60.0 } else { it.generation.into() };
    let mut chart =
        Chart::new("", if is_timed { "CPU-minutes" } else { "Generation" }, "Elo (classic = 0)").reference(0.0);
    for model in [ModelKind::Net, ModelKind::Linear] {
        let point = |candidate: &Candidate| rating_point(place(candidate), ratings.get(&candidate.name())?);
        chart = chart.series(&model.to_string(), ledger.of_model(model).filter_map(point));
    }
    html! {
        h2 { @if is_timed { "Elo by CPU time" } @else { "Elo by generation" } }
        (figure(&chart))
        p.note {
            "Each point is one generation's weights. "
            @if is_timed { "Time spent on a cluster or a graphics card is not counted. " }
            "Trained players search " (recipe.match_nodes) " nodes a move; classic searches 3 plies. All are rated \
            together, over matches between near opponents on openings that training never sees. Bars are 95% \
            intervals for the distance to classic, so neighbours are closer than the bars suggest. The prior is "
            (PRIOR) "."
        }
    }
}

fn losses(ledger: &Ledger) -> Markup {
    let first_shown = ledger.first_comparable_generation();
    let mut validation = Vec::new();
    let mut training = Vec::new();
    for candidate in ledger.of_model(ModelKind::Net).filter(|candidate| candidate.generation >= first_shown) {
        let Some(report) = &candidate.training else { continue };
        for &Metrics { samples, training_loss, validation_loss, .. } in &report.curve {
            let Some(training_loss) = training_loss else { continue };
            // The band ends a little after its last point, so that the point is seen to belong to it.
            let place = f64::from(candidate.generation) - 0.5 + 0.95 * samples as f64 / report.samples.max(1) as f64;
            validation.push((place, validation_loss));
            training.push((place, training_loss));
        }
    }
    let chart = Chart::new("", "Generation", "Mean squared error of the net").banded();
    html! {
        h2 { "Loss" }
        (figure(&chart.series("validation", validation).series("training", training)))
        p.note {
            "Each band, white or grey, is one generation's training, from generation " (first_shown) " on. Each brings \
            new games, for validation too, so compare losses within a generation and Elo between them."
        }
    }
}

fn candidates(ledger: &Ledger, ratings: &Ratings) -> Markup {
    let row = |candidate: &Candidate| Some(candidate_row(ledger, candidate, ratings.get(&candidate.name())?));
    let rows: Vec<_> = ledger.candidates.iter().rev().filter_map(row).collect();
    let heading = html! {
        tr {
            th { "Weights" }
            th.number { "Elo" small { "95% interval" } }
            th.number { "Gate" small { "opponent" } }
            th.number { "Loss" small { "quantised" } }
        }
    };
    html! {
        h2 { "Candidates" }
        (folded_table("candidates", heading, &rows, ROWS_SHOWN, "older candidates"))
        dl.note {
            dt { "Gate" }
            dd {
                "The match that new weights play against the best of their kind so far. The figure is their share of \
                the points. They are promoted to be the best unless the match shows that they are weaker."
            }
            dt { "Loss" }
            dd { "The mean squared error on validation positions, which are kept out of training." }
            dt { "Quantised" }
            dd {
                "The same loss after the weights are rounded to the integers that the engine plays with. If the two \
                are close, the rounding cost nothing."
            }
        }
    }
}

fn candidate_row(ledger: &Ledger, candidate: &Candidate, rating: &Rating) -> Markup {
    html! {
        tr.rejected[!candidate.promoted] {
            td {
                (rating.name)
                small { @if candidate.promoted { (counted(rating.games, "game")) } @else { "not promoted" } }
            }
            (elo_cell(rating))
            td.number {
                @if let Some(gate) = ledger.gate(&rating.name) {
                    (percent(gate.tally.estimate().score.unwrap_or_default())) small { (gate.opponent) }
                }
            }
            td.number {
                @if let Some(training) = &candidate.training {
                    (format!("{:.5}", training.validation_loss))
                    small { (format!("{:.5}", training.quantised_validation_loss)) }
                }
            }
        }
    }
}

fn linear_weights(linear: &Linear) -> Markup {
    let mut weighted: Vec<_> = FEATURES.iter().zip(linear.points()).collect();
    weighted.sort_by(|(_, a), (_, b)| b.abs().total_cmp(&a.abs()));
    let rows = weighted.into_iter().map(|(feature, points)| {
        html! {
            tr {
                td { code { (feature.name) } small { (feature.about) } }
                td.number.(if points < 0.0 { "bad" } else { "good" }) { (format!("{points:+.2}")) }
            }
        }
    });
    let heading = html! { tr { th { "Feature" } th.number { "Points" } } };
    html! {
        h2 { "Linear weights" }
        p.note {
            "Points of score for one unit of each feature, the largest first; 400 points are odds of e to 1. Features \
            overlap, so read them together."
        }
        (folded_table("features", heading, &rows.collect::<Vec<_>>(), ROWS_SHOWN, "smaller weights"))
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
                    td.stage { (label(stage)) }
                    td.number { (duration(*seconds)) }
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
