//! The page of a rating list.

use loa_arena::{Duel, LeftOut, PRIOR, PlayerSummary, SprtVerdict, signed};
use loa_chart::IntervalAxis;
use loa_wording::counted;
use maud::{Markup, PreEscaped, html};

use super::{elo_cell, folded_table, percent, runs};
use crate::RatingList;

const PLAYERS_SHOWN: usize = 15;
const TESTS_SHOWN: usize = 10;

pub fn page(list: &RatingList) -> String {
    let summary = &list.summary;
    let body = html! {
        p.note {
            (counted(summary.players.len() as u64, "player")) " and " (counted(summary.games(), "game")) "."
            @if summary.left_out != LeftOut::default() { " Not counted: " (summary.left_out) "." }
        }
        @if !list.runs.is_empty() { (runs::sections(list)) }
        (ranking(list))
        (tests(list))
        h2 { "The first player's advantage" }
        p { (list.first_player) }
        p.note {
            "The Elo allows for the players' ratings, and has its 95% interval. It is the advantage on the openings \
            that were played, and a match's openings are chosen to be balanced."
        }
    };
    super::page("Lines of Action rating list", body)
}

fn ranking(list: &RatingList) -> Markup {
    let players = &list.summary.players;
    let figures = players.iter().flat_map(|player| [player.rating.elo, player.rating.elo_low, player.rating.elo_high]);
    let axis = IntervalAxis::new(figures.flatten());
    let rows: Vec<_> = (1..).zip(players).map(|(rank, player)| player_row(list, &axis, rank, player)).collect();
    let heading = html! {
        tr {
            th { "#" }
            th { "Player" }
            th.number { "Elo" small { "95% interval" } }
            th.number { "Score" }
            th.plot { (PreEscaped(axis.ticks_to_svg())) }
        }
    };
    html! {
        h2 { "Ratings" }
        (folded_table("ranking", heading, &rows, PLAYERS_SHOWN, "weaker players"))
        p.note {
            "All players are rated together. An anchor's rating is given, and the others' intervals take it to be \
            exact, so neighbours are often closer than their intervals suggest. A dashed line shows that the games \
            set no limit on that side. The prior is " (PRIOR) "."
            @if list.summary.unconnected().next().is_some() {
                " A player is not connected if no chain of games leads from it to an anchor."
            }
        }
    }
}

fn player_row(list: &RatingList, axis: &IntervalAxis, rank: usize, player: &PlayerSummary) -> Markup {
    let rating = &player.rating;
    let is_anchor = list.summary.is_anchor(&rating.name);
    let mut runs = list.runs.iter().filter(|run| run.labels.values().any(|label| *label == rating.name));
    let only_run = runs.next().filter(|_| runs.next().is_none() && list.runs.len() > 1);
    // What tells a player from its namesakes can be long.
    let (name, difference) = rating.name.split_at(rating.name.find(" [").unwrap_or(rating.name.len()));
    let forfeits: u64 = player.faults.values().sum();
    html! {
        tr {
            td.note { @if rating.elo.is_some() { (rank) } }
            td {
                (name)
                @if !difference.is_empty() { small { (difference) } }
                @if let Some(run) = only_run { small { (runs::name_of(list, run)) } }
                @if forfeits > 0 { small { (counted(forfeits, "forfeit")) } }
            }
            @match rating.elo {
                Some(elo) if is_anchor => td.number { (signed(elo, 0)) small { "anchor" } },
                _ => (elo_cell(rating)),
            }
            td.number {
                @if rating.games > 0 { (percent(rating.points / rating.games as f64)) }
                small { (counted(rating.games, "game")) }
            }
            td.plot {
                @if let Some(elo) = rating.elo { (PreEscaped(axis.interval_to_svg(elo, rating.elo_low, rating.elo_high))) }
            }
        }
    }
}

fn tests(list: &RatingList) -> Markup {
    let asked = list.summary.duel.iter().map(|duel| test_row(duel, "all the games"));
    let saved = list.sprts.iter().map(|test| test_row(&test.duel, &test.folder.to_string_lossy()));
    let rows: Vec<_> = asked.chain(saved).flatten().collect();
    let heading = html! { tr { th { "Match" } th { "State" } } };
    html! {
        @if !rows.is_empty() {
            h2 { "Sequential tests (SPRT)" }
            (folded_table("tests", heading, &rows, TESTS_SHOWN, "more tests"))
            p.note {
                "Each test is judged by its own match alone. It ends when the log-likelihood ratio (LLR) reaches one \
                of the two limits in brackets. The same command with the same folder goes on with an undecided one."
            }
        }
    }
}

fn test_row(duel: &Duel, place: &str) -> Option<Markup> {
    let [player, opponent] = duel.names.as_ref()?;
    let (sprt, state) = duel.sprt?;
    Some(html! {
        tr {
            td {
                (player) " against " (opponent)
                small { (place) }
                small { (counted(duel.tally.games(), "game")) ", Elo " (duel.estimate) }
            }
            td {
                span.good[state.verdict == Some(SprtVerdict::H1)].bad[state.verdict == Some(SprtVerdict::H0)] {
                    (sprt.verdict_text(state))
                }
                small { (sprt.progress_text(state)) }
            }
        }
    })
}
