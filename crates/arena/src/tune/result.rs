//! What a tuning run leaves: a player, a plot and a summary.

use std::fmt;
use std::path::{Path, PathBuf};

use loa_chart::Chart;
use loa_jobs::{FileError, Origin, Overwrite, Receipt};
use loa_referee::PlayerSpec;
use loa_wording::printable;
use serde::Serialize;

use super::parameters::options_set;
use super::{Parameter, Tuner};
use crate::summary::Align::{Left, Right};
use crate::summary::TextTable;
use crate::{Error, MatchSummary};

const COMMAND: &str = "tune";
const PLAYER_FILE: &str = "tuned.player";
const WEIGHTS_FILE: &str = "tuned.toml";
const PLOT_FILE: &str = "trajectories.svg";
const PLOT_COLUMNS: usize = 4;
const PLOT_POINTS: usize = 300;

/// A parameter and where tuning took it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TunedValue {
    /// Its name, start, range and step.
    #[serde(flatten)]
    pub parameter: Parameter,
    /// Its value after tuning.
    pub tuned: i64,
    /// Whether that is within half a step of an end of its range, so that a better value may lie beyond.
    pub at_limit: bool,
}

impl TunedValue {
    fn new(parameter: Parameter, tuned: i64) -> Self {
        let room = (tuned - parameter.min).min(parameter.max - tuned);
        Self { at_limit: (room as f64) < parameter.step / 2.0, parameter, tuned }
    }

    fn steps_moved(&self) -> f64 {
        (self.tuned - self.parameter.start) as f64 / self.parameter.step
    }
}

/// The result of tuning, finished or not.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TuneSummary {
    /// The pairs that were tuned on.
    pub pairs: u64,
    /// Whether those are all that were asked for.
    pub finished: bool,
    /// How many of their games were lost by a fault.
    pub faults: u64,
    /// The values.
    pub values: Vec<TunedValue>,
    /// The engine's options that the player sets and that were not tuned, each as `key=value`.
    pub fixed: Vec<String>,
    /// A file that names the tuned player, and can be given wherever a player is.
    pub player: PathBuf,
    /// The tuned linear weights, if any were tuned.
    pub weights: Option<PathBuf>,
    /// The plot of each value's course.
    pub plot: PathBuf,
    /// The closing match, once it has been played.
    #[serde(rename = "match")]
    pub closing_match: Option<MatchSummary>,
}

impl Tuner {
    fn values(&self) -> Vec<TunedValue> {
        let spsa = &self.course.spsa;
        spsa.parameters
            .iter()
            .cloned()
            .zip(spsa.result())
            .map(|(parameter, tuned)| TunedValue::new(parameter, tuned))
            .collect()
    }

    /// The value that has moved furthest.
    pub(super) fn live_line(&self) -> String {
        let values = self.values();
        let furthest = values.iter().max_by(|a, b| a.steps_moved().abs().total_cmp(&b.steps_moved().abs()));
        let line = |value: &TunedValue| format!("{} {} → {}", value.parameter.name, value.parameter.start, value.tuned);
        printable(&furthest.map(line).unwrap_or_default())
    }

    /// Writes the values so far into `folder`: `tuned.player`, `trajectories.svg`, and `tuned.toml` for weights.
    pub fn save(&self, folder: &Path) -> Result<TuneSummary, Error> {
        let pairs = self.course.games / 2;
        let values = self.values();
        let variation = self.variation(&self.course.spsa.result());
        let story =
            format!("SPSA over {pairs} pairs from {}, seed {}", self.original.name(), self.settings.conditions.seed);
        let [player, weights, plot] = [PLAYER_FILE, WEIGHTS_FILE, PLOT_FILE].map(|name| folder.join(name));

        let mut files = Vec::new();
        let mut spec = self.original.spec().without_keys();
        if let Some(mut linear) = variation.linear.clone() {
            linear.provenance.insert("tuned".into(), story.clone());
            files.push((WEIGHTS_FILE, linear.to_toml()));
        }
        if let Some(path) = variation.linear.as_ref().map(|_| &*weights).or(spec.path()) {
            spec = PlayerSpec::of_file(&std::path::absolute(path).map_err(FileError::on("find", path))?);
        }
        self.original.spec().keys().filter(|(key, _)| *key != "name").for_each(|(key, value)| spec.set(key, value));
        variation.keys.iter().for_each(|(key, value)| spec.set(key, value));
        files.push((PLAYER_FILE, format!("# {}\n{spec}\n", printable(&story))));
        files.push((PLOT_FILE, self.plot(&values)));
        Receipt::open(folder, COMMAND)?.write(&files)?;

        let is_tuned = |key: &str| values.iter().any(|value| value.parameter.name.eq_ignore_ascii_case(key));
        let fixed = options_set(&self.original).filter(|(key, _)| !is_tuned(key));
        Ok(TuneSummary {
            pairs,
            finished: self.is_finished(),
            faults: self.course.forfeits.total(),
            fixed: fixed.map(|(key, value)| format!("{key}={value}")).collect(),
            values,
            player,
            weights: variation.linear.map(|_| weights),
            plot,
            closing_match: None,
        })
    }

    /// Checks that [`save`](Self::save) may write into `folder`. Its files are an earlier run's only if that run's games
    /// are there too, so that this one `is_resumed`.
    pub fn check_folder(&self, folder: &Path, is_resumed: bool, overwrite: &Overwrite) -> Result<(), Error> {
        let receipt = Receipt::open(folder, COMMAND)?;
        let weights = self.variation(&self.course.spsa.result()).linear.map(|_| WEIGHTS_FILE);
        for name in weights.into_iter().chain([PLAYER_FILE, PLOT_FILE]) {
            let origin = || if is_resumed { receipt.origin(name).unwrap_or(Origin::ThisJob) } else { Origin::Unknown };
            overwrite.check(&folder.join(name), origin)?;
        }
        Ok(())
    }

    fn plot(&self, values: &[TunedValue]) -> String {
        let spsa = &self.course.spsa;
        let chart = |(index, value): (usize, &TunedValue)| {
            let TunedValue { parameter: Parameter { name, start, step, .. }, tuned, .. } = value;
            let course = spsa.course(index).step_by(spsa.path.len().div_ceil(PLOT_POINTS));
            Chart::new(&format!("{name}: {start} → {tuned}"), "pairs", "")
                .series("", course)
                .reference(*tuned as f64)
                // A value that hardly moved should look flat, not be magnified until its noise fills the panel.
                .spanning(value.parameter.clamp(*start as f64 - step), value.parameter.clamp(*start as f64 + step))
        };
        Chart::grid_to_svg(&values.iter().enumerate().map(chart).collect::<Vec<_>>(), PLOT_COLUMNS)
    }
}

impl fmt::Display for TuneSummary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let cells = |cell: fn(&TunedValue) -> String| self.values.iter().map(cell);
        let table = TextTable::default()
            .column("Parameter", Left, cells(|value| value.parameter.name.clone()))
            .column("Start", Right, cells(|value| value.parameter.start.to_string()))
            .column("Tuned", Right, cells(|value| value.tuned.to_string()))
            .column("Step", Right, cells(|value| value.parameter.step.to_string()))
            .column(
                "Steps moved",
                Right,
                cells(|value| format!("{:+.1}", (10.0 * value.steps_moved()).round() / 10.0 + 0.0)),
            );
        writeln!(f, "Tuned on {} pairs{}\n{table}\n", self.pairs, if self.finished { "" } else { " so far" })?;
        for TunedValue { parameter, .. } in self.values.iter().filter(|value| value.at_limit) {
            let Parameter { name, min, max, .. } = parameter;
            writeln!(f, "Limit    {} ended at the limit of its range, {min}..{max}", printable(name))?;
        }
        if !self.fixed.is_empty() {
            writeln!(f, "Fixed    {} (--param tunes an option that is set)", self.fixed.join(", "))?;
        }
        if self.faults > 0 {
            writeln!(f, "Faults   {} games were lost by one", self.faults)?;
        }
        writeln!(f, "Player   {}", self.player.display())?;
        self.weights.iter().try_for_each(|weights| writeln!(f, "Weights  {}", weights.display()))?;
        write!(f, "Plot     {}", self.plot.display())?;
        self.closing_match.iter().try_for_each(|summary| write!(f, "\n\nClosing match, on other openings: {summary}"))
    }
}
