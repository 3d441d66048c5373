//! The part of a rating list that lays training runs over each other.

use loa_chart::Chart;
use loa_train::ModelKind;
use loa_wording::{counted, grouped, listed};
use maud::{Markup, html};

use super::{elo_cell, figure, rating_point};
use crate::RatingList;
use crate::ledger::Candidate;
use crate::rating_list::RatedRun;

/// The name of the run's folder, or its whole path if another run's folder has the same name.
pub(super) fn name_of(list: &RatingList, run: &RatedRun) -> String {
    let path = &run.saved.path;
    let namesakes = list.runs.iter().filter(|other| other.saved.path.file_name() == path.file_name()).count();
    path.file_name().filter(|_| namesakes == 1).unwrap_or(path.as_os_str()).to_string_lossy().into()
}

pub(super) fn sections(list: &RatingList) -> Markup {
    let (timed, untimed): (Vec<_>, Vec<_>) = list.runs.iter().partition(|run| run.saved.ledger.has_cpu_times());
    let is_timed = !timed.is_empty();
    let by = if is_timed { "CPU time" } else { "generation" };
    let place = |net: &Candidate| if is_timed { net.cpu_seconds / 60.0 } else { net.generation.into() };
    let chart = |y_label| {
        if is_timed {
            Chart::new("", "CPU-minutes (logarithmic)", y_label).logarithmic()
        } else {
            Chart::new("", "Generation", y_label)
        }
    };
    let mut strength = chart("Elo");
    let mut losses = chart("Validation loss");
    for run in if is_timed { &timed } else { &untimed } {
        let ledger = &run.saved.ledger;
        let nets = || ledger.of_model(ModelKind::Net).filter(|net| net.training.is_some());
        let elo = |net: &Candidate| rating_point(place(net), list.rating_in(run, &net.name())?);
        let loss = |net: &Candidate| Some((place(net), net.training.as_ref()?.validation_loss));
        let comparable = nets().filter(|net| net.generation >= ledger.first_comparable_generation());
        strength = strength.series(&name_of(list, run), nets().filter_map(elo));
        losses = losses.series(&name_of(list, run), comparable.filter_map(loss));
    }
    html! {
        h2 { "Runs" }
        table.runs {
            tr { th { "Run" } th { "Best net" } th.number { "Elo" small { "95% interval" } } }
            @for run in &list.runs { (run_row(list, run)) }
        }
        h2 { "Elo by " (by) }
        (figure(&strength))
        p.note {
            "Each point is one generation's net. Its rating is from the list below, and may differ a little from that \
            in its run's own report. Only classic ties the runs together, so a match between two runs measures their \
            gap far better. Time spent on a cluster or a graphics card is not counted."
            @if is_timed && !untimed.is_empty() {
                " The charts leave out " (listed(untimed.iter().map(|run| name_of(list, run)), untimed.len()))
                ", since version 0.1 did not count CPU time."
            }
        }
        h2 { "Loss by " (by) }
        (figure(&losses))
        p.note {
            "Each point is a net's mean squared error on its own run's latest games, so a lower loss does not always \
            mean a stronger net."
        }
    }
}

fn run_row(list: &RatingList, run: &RatedRun) -> Markup {
    let ledger = &run.saved.ledger;
    let best = ledger.best(ModelKind::Net).map(Candidate::name);
    html! {
        tr {
            td {
                (name_of(list, run))
                small { (counted(ledger.generations.len() as u64, "generation")) }
                @if ledger.has_cpu_times() { small { (format!("{:.1}", ledger.cpu_seconds / 60.0)) " CPU-minutes" } }
                @if run.saved.is_unfinished { small { "generation " (ledger.generations.len() + 1) " is unfinished" } }
            }
            td {
                (best.as_deref().unwrap_or("none yet"))
                @if let Some(nodes) = run.saved.match_nodes { small { (grouped(nodes)) " nodes a move" } }
            }
            @match best.and_then(|name| list.rating_in(run, &name)) {
                Some(rating) => (elo_cell(rating)),
                None => td {},
            }
        }
    }
}
