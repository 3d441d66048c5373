//! The fit of a user's table: as a value, as text and as a file.

use std::fmt;
use std::path::Path;

use loa_rules::Score;
use serde::{Deserialize, Serialize};

use crate::TrainError;

pub(super) const DEFAULT_SCALE: f64 = Score::PER_LOGIT as f64;
const FORMAT: i64 = 1;
const MAX_FILE_BYTES: u64 = 1 << 20;

/// The weights that best predict a table's outcomes. Every loss is the mean log loss.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TableFit {
    /// One for each column, then the intercept. They are fitted to all the rows.
    pub weights: Vec<FittedWeight>,
    /// The integer that stands for one natural log of the odds.
    pub scale: f64,
    /// How many rows the table has.
    pub rows: u64,
    /// Whether the outcomes are -1, 0 and 1, and not from 0 to 1.
    pub signed_outcomes: bool,
    /// Whether a game column shaped the standard errors.
    pub by_game: bool,
    /// Columns that are not features: text, and those that only identify a position.
    pub ignored: Vec<String>,
    /// On the held-out rows, of weights fitted to the others.
    pub validation_loss: f64,
    /// The same, after rounding those weights to integers.
    pub quantised_validation_loss: f64,
    /// Rows a second, from opening the file to the end of the fit.
    pub positions_per_second: f64,
    /// What deserves a look, such as redundant columns or coarse rounding.
    pub warnings: Vec<String>,
}

/// One column's weight.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FittedWeight {
    /// The column, or `intercept`.
    pub name: String,
    /// Natural logs of the odds of winning, for each unit of the column.
    pub weight: f64,
    /// `None` for a frozen, redundant or separating column.
    pub standard_error: Option<f64>,
    /// The weight times the scale, rounded.
    pub integer: i64,
}

impl TableFit {
    pub(super) fn to_toml(&self) -> String {
        let section = |value: &dyn Fn(&FittedWeight) -> Option<toml::Value>| -> toml::Table {
            self.weights.iter().filter_map(|weight| Some((weight.name.clone(), value(weight)?))).collect()
        };
        format!(
            "# The natural log of the odds of winning is the sum of weight x column, over the scale.\n\
             format = {FORMAT}\nscale = {:?}\nrows = {}\nvalidation_loss = {:.6}\n\n[weights]\n{}\n\
             # The weights before scaling and rounding, and their standard errors.\n[log_odds]\n{}\n[standard_errors]\n{}",
            self.scale,
            self.rows,
            self.validation_loss,
            section(&|weight| Some(weight.integer.into())),
            section(&|weight| Some(weight.weight.into())),
            section(&|weight| weight.standard_error.map(Into::into)),
        )
    }
}

/// The named weights of such a file, in natural logs of the odds. One without a scale is taken to be at `scale`.
pub(super) fn read_weights(path: &Path, shipped: Option<&[u8]>, scale: f64) -> Result<Vec<(String, f64)>, TrainError> {
    #[derive(Deserialize)]
    struct FitFile {
        format: Option<i64>,
        scale: Option<f64>,
        /// As in the built-in evaluator's files.
        divisor: Option<f64>,
        weights: std::collections::BTreeMap<String, f64>,
    }
    let text = match shipped {
        Some(bytes) => String::from_utf8_lossy(bytes).into_owned(),
        None => loa_jobs::read_text(path, MAX_FILE_BYTES)?,
    };
    let file: FitFile = toml::from_str(&text).map_err(|error: toml::de::Error| {
        let line = error.span().map_or(1, |span| text[..span.start].matches('\n').count() + 1);
        let cause = loa_wording::excerpt(error.message());
        TrainError::Input {
            place: format!("{}, line {line}", path.display()),
            cause: format!("{cause}; --init needs TOML with `name = number` lines under [weights]"),
        }
    })?;
    if let Some(format) = file.format.filter(|&format| format != FORMAT) {
        return Err(TrainError::input(&[path], format!("it has format version {format}; use a newer loa")));
    }
    let scale = file.scale.or(file.divisor.map(|divisor| divisor * DEFAULT_SCALE)).unwrap_or(scale);
    if !(scale > 0.0 && file.weights.values().all(|weight| (weight / scale).is_finite())) {
        return Err(TrainError::input(&[path], "its weights must be finite and its scale above 0"));
    }
    Ok(file.weights.into_iter().map(|(name, weight)| (name, weight / scale)).collect())
}

/// Six significant digits, so that the weight of a column of large numbers does not show as 0.
fn digits(number: f64) -> String {
    let decimals = if number == 0.0 { 0.0 } else { (5.0 - number.abs().log10().floor()).clamp(0.0, 20.0) };
    format!("{number:.*}", decimals as usize)
}

impl fmt::Display for TableFit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.weights.iter().map(|weight| weight.name.chars().count()).fold("feature".len(), usize::max);
        let scaled = format!("x {}", self.scale);
        writeln!(f, "{:width$}  {:>14}  {:>14}  {scaled:>10}", "feature", "weight", "standard error")?;
        for FittedWeight { name, weight, standard_error, integer } in &self.weights {
            let (weight, error) = (digits(*weight), standard_error.map_or("-".into(), digits));
            writeln!(f, "{name:width$}  {weight:>14}  {error:>14}  {integer:>10}")?;
        }
        let outcomes = if self.signed_outcomes { "-1 loses, 0 draws, 1 wins" } else { "0 loses, 0.5 draws, 1 wins" };
        writeln!(f, "\nrows             {} ({outcomes})", self.rows)?;
        if !self.ignored.is_empty() {
            writeln!(f, "not features     {}", self.ignored.join(", "))?;
        }
        let (loss, rounded, even) = (self.validation_loss, self.quantised_validation_loss, std::f64::consts::LN_2);
        writeln!(f, "held-out loss    {loss:.6}, as integers {rounded:.6} (log loss; even odds give {even:.6})")?;
        f.write_str(if self.by_game {
            "standard errors  allow for rows that share a game"
        } else {
            "standard errors  assume independent rows; a `game` column allows for rows that share a game"
        })
    }
}
