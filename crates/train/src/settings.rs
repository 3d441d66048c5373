//! What a training can be told.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::TrainError;

/// A batch is held in memory with all its activations, at eight bytes a sample and hidden unit.
const MAX_ACTIVATIONS: usize = 1 << 26;

/// Games that are sampled together: each of their positions is as likely as any other.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    /// Folders and files of games.
    pub paths: Vec<PathBuf>,
    /// This source's share of the samples, relative to the other sources' and whatever its size.
    pub weight: f64,
}

impl Source {
    /// One source for all the paths or, with a weight for each path, one source each.
    pub fn mix(paths: &[PathBuf], weights: &[f64]) -> Result<Vec<Self>, TrainError> {
        if weights.is_empty() {
            return Ok(vec![Self { paths: paths.to_vec(), weight: 1.0 }]);
        }
        if weights.len() != paths.len() {
            let (weights, paths) = (weights.len(), paths.len());
            return Err(TrainError::Usage(format!("--mix needs one weight for each of {paths} paths, not {weights}")));
        }
        Ok(paths.iter().zip(weights).map(|(path, &weight)| Self { paths: vec![path.clone()], weight }).collect())
    }
}

/// The kind of evaluator to fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ModelKind {
    /// One weight for each named feature
    Linear,
    /// The quantised neural net
    Net,
}

/// Where a net trains.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DeviceChoice {
    /// The processor
    Cpu,
    /// A graphics card
    Gpu,
}

/// The settings of a training. `loa_jobs::defaults()` gives the default ones.
#[derive(Clone, Debug, PartialEq, clap::Args, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct TrainSettings {
    /// What to fit
    #[arg(long, value_enum, default_value = "net")]
    pub model: ModelKind,
    /// Start from this weights file
    #[arg(long, value_name = "FILE")]
    pub init: Option<PathBuf>,
    /// Samples to train on, such as 20M [default: 16 for each position; linear: each position once, up to 2M]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    pub samples: Option<u64>,
    /// The game result's share of the target; the search score has the rest
    #[arg(long, value_name = "SHARE", default_value_t = 0.3)]
    pub result_share: f64,
    /// Fixes the starting weights and the order of the samples
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    #[allow(missing_docs)]
    #[command(flatten, next_help_heading = "Positions to leave out")]
    #[serde(flatten)]
    pub filter: Filter,
    #[allow(missing_docs)]
    #[command(flatten, next_help_heading = "Net")]
    #[serde(flatten)]
    pub net: NetSettings,
    #[allow(missing_docs)]
    #[command(flatten, next_help_heading = "Linear")]
    #[serde(flatten)]
    pub linear: LinearSettings,
}

/// Which positions to leave out, besides those of the openings that the players were given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::Args, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Filter {
    /// The first plies of every game; the plies that the players were given are always left out
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub skip_plies: u16,
    /// Positions that the search proved won or lost
    #[arg(long)]
    pub skip_decided: bool,
    /// Positions whose score is further than this from 0
    #[arg(long, value_name = "SCORE")]
    pub max_score: Option<u16>,
    /// Positions where the move played was a capture
    #[arg(long)]
    pub skip_captures: bool,
}

/// The settings that only a net has.
#[derive(Clone, Copy, Debug, PartialEq, clap::Args, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct NetSettings {
    /// Hidden units for each side's view: a multiple of 32, up to 1024 [default: 64, or that of --init]
    #[arg(long, value_name = "H")]
    pub width: Option<usize>,
    /// Samples in each step
    #[arg(long, value_name = "B", default_value_t = 4096)]
    pub batch: usize,
    /// AdamW's peak learning rate
    #[arg(long, value_name = "RATE", default_value_t = 0.002)]
    pub learning_rate: f64,
    /// AdamW's weight decay
    #[arg(long, value_name = "DECAY", default_value_t = 0.3)]
    pub weight_decay: f64,
    /// Where to train
    #[arg(long, value_enum, default_value = "cpu")]
    pub device: DeviceChoice,
}

/// The settings that only a linear fit has.
#[derive(Clone, Debug, Default, PartialEq, clap::Args, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct LinearSettings {
    /// Hold these features at their weight in --init, or at the one given
    #[arg(long, value_name = "NAME[=WEIGHT]", value_delimiter = ',')]
    pub freeze: Vec<Frozen>,
    /// Leave these features out
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub drop: Vec<String>,
    /// Fit the columns of your own table to the outcome in this one
    #[arg(long, value_name = "COLUMN")]
    pub target: Option<String>,
    /// With --target: the integer that stands for one natural log of the odds [default: 400]
    #[arg(long)]
    pub scale: Option<f64>,
}

/// A feature that is not fitted, written `NAME` or `NAME=WEIGHT`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Frozen {
    /// The feature.
    pub name: String,
    /// On the scale of the integer weights; `None` keeps the starting one.
    pub weight: Option<f64>,
}

impl FromStr for Frozen {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let Some((name, weight)) = text.rsplit_once('=') else { return Ok(Self { name: text.into(), weight: None }) };
        match weight.trim().parse::<f64>() {
            Ok(weight) if weight.is_finite() => Ok(Self { name: name.into(), weight: Some(weight) }),
            _ => Err(format!("the weight `{weight}` is not a number")),
        }
    }
}

impl fmt::Display for Frozen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        self.weight.map_or(Ok(()), |weight| write!(f, "={weight}"))
    }
}

loa_rules::stored_as_text!(Frozen);

impl fmt::Display for ModelKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Linear => "linear",
            Self::Net => "net",
        })
    }
}

impl TrainSettings {
    /// Refuses settings that are out of range or contradict each other.
    pub fn check(&self) -> Result<(), TrainError> {
        let (net, linear) = (&self.net, &self.linear);
        let is_net = self.model == ModelKind::Net;
        let is_table = linear.target.is_some();
        let width = net.width.unwrap_or(crate::net::DEFAULT_WIDTH);
        loa_eval::Net::check_width(width).map_err(|error| TrainError::Usage(format!("--width: {error}")))?;
        let rules = [
            ((0.0..=1.0).contains(&self.result_share), "--result-share must be from 0 to 1"),
            (self.samples != Some(0), "--samples must be at least 1"),
            (net.batch > 0, "--batch must be at least 1"),
            (net.batch.saturating_mul(width) <= MAX_ACTIVATIONS, "--batch times --width must be at most 67,108,864"),
            (net.learning_rate > 0.0 && net.learning_rate.is_finite(), "--learning-rate must be above 0"),
            (net.weight_decay >= 0.0 && net.weight_decay.is_finite(), "--weight-decay must be 0 or more"),
            (!is_net || !is_table, "--target needs --model linear: a net learns from games, not from a table"),
            (!is_net || linear.freeze.len() + linear.drop.len() == 0, "--freeze and --drop need --model linear"),
            (
                is_net || net.device == DeviceChoice::Cpu,
                "--device gpu needs --model net: a linear fit takes seconds on the processor",
            ),
            (is_table || linear.scale.is_none(), "--scale needs --target: the built-in features have a fixed scale"),
            (linear.scale.is_none_or(|scale| scale > 0.0 && scale <= 1e12), "--scale must be above 0 and at most 1e12"),
            (
                !is_table || (self.filter == Filter::default() && self.samples.is_none()),
                "--target fits every row of the table, so --samples and the filters of positions do not apply",
            ),
        ];
        rules.iter().find(|(holds, _)| !holds).map_or(Ok(()), |&(_, rule)| Err(TrainError::Usage(rule.into())))
    }
}

/// Reads `20000000`, `20_000_000`, `2e7` or `20M`.
fn parse_count(text: &str) -> Result<u64, String> {
    let plain = text.replace('_', "").to_ascii_lowercase();
    let units = [("k", 1e3), ("m", 1e6), ("g", 1e9), ("b", 1e9), ("", 1.0)];
    let count =
        units.into_iter().find_map(|(suffix, unit)| Some(plain.strip_suffix(suffix)?.parse::<f64>().ok()? * unit));
    match count {
        Some(count) if (1.0..=1e15).contains(&count) => Ok(count.round() as u64),
        _ => Err("use a count from 1 to 1e15, such as 500000, 500k or 20M".into()),
    }
}
