//! What a training can be told.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use loa_eval::net::InputSets;
use loa_eval::{Architecture, LoadError, Weights};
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DeviceChoice {
    /// The processor
    #[default]
    Cpu,
    /// A graphics card
    Gpu,
}

/// The settings of a training.
#[derive(Clone, Debug, PartialEq, clap::Args, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct TrainSettings {
    /// What to fit
    #[arg(long, value_enum, default_value_t = TrainSettings::default().model)]
    pub model: ModelKind,
    /// Start from these weights: a file, net or linear
    #[arg(long, value_name = "WEIGHTS")]
    pub init: Option<PathBuf>,
    /// The bytes of those weights, if they are built in and not a file.
    #[arg(skip)]
    #[serde(skip)]
    pub shipped_init: Option<&'static [u8]>,
    /// Samples to train on, such as 20M [default: 6 for each position, or 16 for an untied net; linear: each position once, up to 2M]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    pub samples: Option<u64>,
    /// The game result's share of the target; the search scores have the rest [default: 0.05]
    #[arg(long, value_name = "SHARE")]
    pub result_share: Option<f64>,
    /// The share of a position's score that is taken from the next position's, as in TD(λ) [default: 0.6]
    #[arg(long, value_name = "SHARE")]
    pub td_lambda: Option<f64>,
    /// A factor below 1 slows both learning and forgetting, for a net that has already seen many more games than these.
    #[arg(skip)]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub settling: Option<f64>,
    /// Fixes the starting weights and the order of the samples
    #[arg(long, default_value_t = TrainSettings::default().seed)]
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
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::Args, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct NetSettings {
    /// What the net sees: lines, windows, or both with a comma between [default: lines]
    #[arg(long, value_name = "SETS")]
    pub inputs: Option<InputSets>,
    /// Hidden units for each side's view: a multiple of 128, or of 32 for an untied net [default: 128]
    #[arg(long, value_name = "H")]
    pub width: Option<usize>,
    /// Whether the board's eight symmetries share their weights [default: true]
    #[arg(long, value_name = "BOOL")]
    pub tied: Option<bool>,
    /// Whether the net also learns which moves are best, which guides the search [default: true]
    #[arg(long, value_name = "BOOL")]
    pub policy: Option<bool>,
    /// Samples in each step [default: chosen for the device and the length of the training]
    #[arg(long, value_name = "B")]
    pub batch: Option<usize>,
    /// AdamW's peak learning rate [default: chosen for the net and the length of the training]
    #[arg(long, value_name = "RATE")]
    pub learning_rate: Option<f64>,
    /// AdamW's weight decay [default: chosen for the net and the number of positions]
    #[arg(long, value_name = "DECAY")]
    pub weight_decay: Option<f64>,
    /// Where to train
    #[arg(long, value_enum, default_value_t)]
    pub device: DeviceChoice,
}

impl NetSettings {
    /// The net to train. What is not set follows `init`, which may only be widened or given a policy.
    ///
    /// With no `init` it follows the usual net. A width that cannot be tied gives the small net of windows instead.
    pub fn architecture(&self, init: Option<Architecture>) -> Result<Architecture, TrainError> {
        const USUAL: Architecture = Architecture { inputs: InputSets::LINES, width: 128, tied: true, policy: true };
        let width = self.width.or(init.map(|init| init.width)).unwrap_or(USUAL.width);
        let base = init.unwrap_or(if width.is_multiple_of(USUAL.width) { USUAL } else { Architecture::windows(width) });
        let wanted = Architecture {
            inputs: self.inputs.unwrap_or(base.inputs),
            width,
            tied: self.tied.unwrap_or(base.tied),
            policy: self.policy.unwrap_or(base.policy),
        };
        wanted.check().map_err(|error| TrainError::Usage(format!("--width: {error}")))?;
        if let Some(init) =
            init.filter(|init| init.inputs != wanted.inputs || init.tied != wanted.tied || init.width > width)
        {
            return Err(TrainError::Usage(format!(
                "the net of --init ({init}) cannot become the one asked for ({wanted})\n\
                 hint: a net can only be widened, or gain or lose its policy; leave out --init to start another kind"
            )));
        }
        if self.batch.is_some_and(|batch| batch.saturating_mul(width) > MAX_ACTIVATIONS) {
            return Err(TrainError::Usage("--batch times --width must be at most 67,108,864".into()));
        }
        Ok(wanted)
    }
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

impl Default for TrainSettings {
    fn default() -> Self {
        Self {
            model: ModelKind::Net,
            init: None,
            shipped_init: None,
            samples: None,
            result_share: None,
            td_lambda: None,
            settling: None,
            seed: 1,
            filter: Filter::default(),
            net: NetSettings::default(),
            linear: LinearSettings::default(),
        }
    }
}

impl TrainSettings {
    pub(crate) fn result_share(&self) -> f64 {
        self.result_share.unwrap_or(0.05)
    }

    pub(crate) fn td_lambda(&self) -> f64 {
        self.td_lambda.unwrap_or(0.6)
    }

    /// The weights of `--init`.
    pub(crate) fn init_weights(&self) -> Result<Option<Weights>, TrainError> {
        let Some(path) = &self.init else { return Ok(None) };
        let shipped = |bytes| Weights::from_bytes(bytes).map_err(|cause| LoadError { path: path.clone(), cause });
        Ok(Some(self.shipped_init.map_or_else(|| Weights::load(path), shipped)?))
    }

    /// Refuses settings that are out of range or contradict each other.
    pub fn check(&self) -> Result<(), TrainError> {
        let (net, linear) = (&self.net, &self.linear);
        let is_net = self.model == ModelKind::Net;
        let is_table = linear.target.is_some();
        let is_share = |share: Option<f64>| share.is_none_or(|share| (0.0..=1.0).contains(&share));
        let rules = [
            (is_share(self.result_share), "--result-share must be from 0 to 1"),
            (is_share(self.td_lambda), "--td-lambda must be from 0 to 1"),
            (self.samples != Some(0), "--samples must be at least 1"),
            (net.batch != Some(0), "--batch must be at least 1"),
            (net.learning_rate.is_none_or(|rate| rate > 0.0 && rate.is_finite()), "--learning-rate must be above 0"),
            (
                net.weight_decay.is_none_or(|decay| decay >= 0.0 && decay.is_finite()),
                "--weight-decay must be 0 or more",
            ),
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
