//! The summary of a dataset.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use loa_jobs::Context;
use loa_rules::{Ending, GameRecord, Rules};
use loa_wording::{counted, excerpt, grouped};
use serde::Serialize;
use serde_json::Value;

use super::calibration::ScoreAccuracy;
use super::tally::{GameCounts, Results};
use crate::left_out::LeftOut;
use crate::{Dataset, Distinct, Error, GameBatch, Reading, Result, Roster, fingerprint};

const PLAYERS_SHOWN: usize = 12;
const LINE_WIDTH: usize = 100;

/// What a dataset holds.
#[derive(Debug, Serialize)]
pub struct DatasetSummary {
    games: u64,
    positions: u64,
    scored_positions: u64,
    files: usize,
    bytes: u64,
    results: Sides,
    endings: BTreeMap<Ending, u64>,
    rules: BTreeMap<Rules, u64>,
    starts: BTreeMap<&'static str, u64>,
    plies: Option<Lengths>,
    duplicate_games: Duplicates,
    duplicate_positions: Duplicates,
    /// Those with the most games.
    players: Vec<Player>,
    #[serde(skip)]
    other_players: usize,
    calibration: Option<ScoreAccuracy>,
    /// What the games were made with, if they are one dataset.
    settings: Option<Value>,
    /// What could not be read, and is in none of the figures.
    #[serde(flatten)]
    pub left_out: LeftOut,
}

#[derive(Debug, Serialize)]
struct Sides {
    first_wins: u64,
    draws: u64,
    second_wins: u64,
    unfinished: u64,
}

#[derive(Debug, Serialize)]
struct Lengths {
    min: usize,
    p10: usize,
    median: usize,
    p90: usize,
    max: usize,
    mean: f64,
}

#[derive(Debug, Serialize)]
struct Duplicates {
    count: u64,
    exact: bool,
}

#[derive(Debug, Serialize)]
struct Player {
    name: String,
    #[serde(flatten)]
    results: Results,
}

impl DatasetSummary {
    pub(super) fn of(dataset: &Dataset, faults: Vec<Error>, context: &Context) -> Result<DatasetSummary> {
        let mut tally = GameCounts::default();
        let mut left_out = LeftOut::default();
        let mut distinct_games = Distinct::default();
        let mut distinct_positions = Distinct::default();
        left_out.add(faults.into_iter().map(|fault| (fault, 0)));
        let count = |batch: GameBatch| {
            let mut tally = GameCounts::default();
            batch.games.iter().for_each(|game| tally.add(game));
            let games: Vec<_> = batch.games.iter().map(fingerprint).collect();
            let positions: Vec<_> =
                batch.games.iter().flat_map(GameRecord::positions).map(|position| position.canonical_key()).collect();
            (tally, games, positions, batch.skipped)
        };
        context.progress.begin("inspect", "games", 0, dataset.games());
        let reading = Reading { skip_invalid: true, ..Reading::default() };
        let scanned = dataset.scan(reading, context, count, |(counts, games, positions, skipped)| {
            tally.merge(counts);
            distinct_games.extend(&games);
            distinct_positions.extend(&positions);
            context.progress.advance(games.len() as u64 + left_out.add(skipped));
            Ok::<_, Error>(())
        });
        context.progress.end();
        scanned?;
        if tally.results.games() == 0 {
            return Err(Error::NothingValid(left_out));
        }

        let Results { wins, draws, losses: second_wins, unfinished } = tally.results;
        let games = tally.results.games();
        let positions = tally.lengths.iter().map(|(&plies, games)| plies as u64 * games).sum();
        let mut files: Vec<_> = dataset.chunks().iter().map(|chunk| chunk.path()).collect();
        files.dedup();
        let mut players = Player::labelled(&tally.players);
        players.sort_by_key(|player| Reverse(player.results.games()));
        let other_players = players.drain(PLAYERS_SHOWN.min(players.len())..).len();
        Ok(DatasetSummary {
            games,
            positions,
            scored_positions: tally.scored,
            files: files.len(),
            bytes: files.iter().filter_map(|file| Some(file.metadata().ok()?.len())).sum(),
            results: Sides { first_wins: wins, draws, second_wins, unfinished },
            endings: tally.endings,
            rules: tally.rules,
            starts: tally.starts,
            plies: Lengths::of(&tally.lengths, games, positions),
            duplicate_games: Duplicates::among(games, distinct_games),
            duplicate_positions: Duplicates::among(positions, distinct_positions),
            players,
            other_players,
            calibration: tally.scores.calibration(),
            settings: if let [(_, settings)] = dataset.settings() { Some(settings.clone()) } else { None },
            left_out,
        })
    }

    fn write_shares<K: fmt::Display>(
        &self,
        f: &mut fmt::Formatter<'_>,
        title: &str,
        counts: impl IntoIterator<Item = (K, u64)>,
    ) -> fmt::Result {
        writeln!(f, "\n{title}")?;
        counts.into_iter().filter(|&(_, count)| count > 0).try_for_each(|(name, count)| {
            writeln!(f, "  {name:<20}{:>13}{:>9.1}%", grouped(count), percent(count, self.games))
        })
    }
}

impl Player {
    /// One for each player, given the results by name and identity.
    fn labelled(results: &BTreeMap<[String; 2], Results>) -> Vec<Player> {
        let mut roster = Roster::default();
        for [name, identity] in results.keys() {
            roster.add(name, identity);
        }
        let labels = roster.labels();
        let mut by_label = BTreeMap::<&str, Results>::new();
        for ([name, identity], &results) in results {
            by_label.entry(labels.of(name, identity)).or_default().add(results);
        }
        by_label.into_iter().map(|(label, results)| Player { name: label.into(), results }).collect()
    }
}

impl Lengths {
    fn of(lengths: &BTreeMap<usize, u64>, games: u64, positions: u64) -> Option<Lengths> {
        let percentile = |percent: u64| {
            let mut shorter = 0;
            let reaches = |&(_, count): &(&usize, &u64)| {
                shorter += count;
                100 * shorter >= percent * games
            };
            lengths.iter().find(reaches).map(|(&plies, _)| plies)
        };
        let [min, p10, median, p90, max] = [0, 10, 50, 90, 100].map(percentile);
        Some(Lengths {
            min: min?,
            p10: p10?,
            median: median?,
            p90: p90?,
            max: max?,
            mean: positions as f64 / games as f64,
        })
    }
}

impl Duplicates {
    fn among(total: u64, distinct: Distinct) -> Duplicates {
        let (distinct, exact) = distinct.count();
        Duplicates { count: total.saturating_sub(distinct), exact }
    }

    fn describe(&self, total: u64, noun: &str) -> String {
        let share = percent(self.count, total);
        if self.exact {
            format!("{} ({share:.1}%)", counted(self.count, noun))
        } else {
            format!("about {share:.1}% of {noun}s")
        }
    }
}

fn percent(part: u64, whole: u64) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

/// Writes each object of settings as a paragraph of `key=value`, and then the objects within it.
fn write_settings(f: &mut fmt::Formatter<'_>, name: &str, settings: &Value) -> fmt::Result {
    let is_group =
        |value: &Value| value.is_object() || value.as_array().is_some_and(|items| items.iter().any(Value::is_object));
    let fields: Vec<(String, &Value)> = match settings {
        Value::Object(fields) => fields.iter().map(|(key, value)| (key.clone(), value)).collect(),
        Value::Array(items) => (1..).map(|number| format!("{number}")).zip(items).collect(),
        _ => Vec::new(),
    };
    let (groups, values): (Vec<_>, Vec<_>) = fields.iter().partition(|(_, value)| is_group(value));
    let mut line = if name.is_empty() { " ".into() } else { format!("  {}:", excerpt(name)) };
    for (key, value) in values.iter().filter(|(_, value)| !value.is_null()) {
        let setting = excerpt(&format!(" {key}={value}"));
        if line.len() + setting.len() > LINE_WIDTH {
            writeln!(f, "{}", std::mem::replace(&mut line, "   ".into()))?;
        }
        line += &setting;
    }
    if !values.is_empty() {
        writeln!(f, "{line}")?;
    }
    groups.iter().try_for_each(|(key, group)| write_settings(f, format!("{name} {key}").trim_start(), group))
}

impl fmt::Display for DatasetSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let games = counted(self.games, "game");
        let positions = counted(self.positions, "position");
        let files = counted(self.files as u64, "file");
        let per_ply = self.bytes as f64 / self.positions.max(1) as f64;
        writeln!(f, "{games} with {positions}, {} of them scored.", grouped(self.scored_positions))?;
        writeln!(f, "{files} of {} bytes, {per_ply:.1} a ply.", grouped(self.bytes))?;
        if let Some(Lengths { min, p10, median, p90, max, mean }) = self.plies {
            writeln!(
                f,
                "Games last {min} to {max} plies: mean {mean:.1}, median {median}, four in five from {p10} to {p90}."
            )?;
        }
        let repeats = [
            self.duplicate_games.describe(self.games, "game"),
            self.duplicate_positions.describe(self.positions, "position"),
        ];
        writeln!(f, "Duplicates: {}, and {} counting symmetries.", repeats[0], repeats[1])?;

        let Sides { first_wins, draws, second_wins, unfinished } = self.results;
        let results = [
            ("first player wins", first_wins),
            ("draws", draws),
            ("second player wins", second_wins),
            ("unfinished", unfinished),
        ];
        self.write_shares(f, "Results", results)?;
        self.write_shares(f, "Endings", self.endings.clone())?;
        self.write_shares(f, "Rules", self.rules.clone())?;
        self.write_shares(f, "Starts", self.starts.clone())?;
        if let [player] = &self.players[..] {
            writeln!(f, "\nPlayed by {}.", excerpt(&player.name))?;
        } else if !self.players.is_empty() {
            let width = self.players.iter().map(|player| excerpt(&player.name).chars().count()).fold(24, usize::max);
            writeln!(f, "\n{:<width$}   {:>8} {:>9} {:>9}", "Players", "wins", "draws", "losses")?;
            for Player { name, results } in &self.players {
                let [wins, draws, losses] = [results.wins, results.draws, results.losses].map(grouped);
                writeln!(f, "  {:<width$} {wins:>8} {draws:>9} {losses:>9}", excerpt(name))?;
            }
            if self.other_players > 0 {
                writeln!(f, "  and {} with fewer games", counted(self.other_players as u64, "other"))?;
            }
        }
        if let Some(calibration) = &self.calibration {
            write!(f, "\n{calibration}")?;
        }
        if let Some(settings) = &self.settings {
            writeln!(f, "\nMade with")?;
            write_settings(f, "", settings)?;
        }
        write!(f, "\n{}", self.left_out)
    }
}
