use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use loa_rules::simd::{self, dispatch};
use loa_rules::{Board, Move, Position, Score};

use crate::{Evaluator, Linear, Net, NetEvaluator};

/// Where weights came from, as named facts. It holds no date, so the same training gives the same file.
pub type Provenance = BTreeMap<String, String>;

const LIST_OF_FEATURES: &str = "`loa inspect linear` lists the features";

/// Bytes or numbers that are not usable weights.
#[derive(Debug, thiserror::Error)]
pub enum WeightsError {
    /// The file could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// Neither safetensors nor TOML with a `[weights]` table.
    #[error(
        "line {line}: {cause}\nhint: weights are a net (.safetensors) or TOML with a [weights] table, as `loa train` writes"
    )]
    Foreign {
        /// Where reading it as TOML failed.
        line: usize,
        /// Why.
        cause: String,
    },
    /// A safetensors file that holds some other model.
    #[error("it is a safetensors file, but not a net that loa trained\nhint: `loa convert` imports a net of floats")]
    OtherModel,
    /// A net's file that was cut short or changed.
    #[error("it is damaged or cut short ({0})\nhint: copy or train it again")]
    Damaged(String),
    /// A format version that this build does not know.
    #[error("it has {0}")]
    Version(#[from] loa_wording::UnknownVersion),
    /// A name that is no feature's.
    #[error("`{name}` is not a feature\nhint: {}", nearest.map_or(LIST_OF_FEATURES.into(), |nearest| format!("the nearest is `{nearest}`")))]
    UnknownFeature {
        /// The name given.
        name: String,
        /// The feature that was most likely meant, if any is near.
        nearest: Option<&'static str>,
    },
    /// A size or a value that is out of range.
    #[error("{0}")]
    Invalid(String),
    /// Another error, on a known line.
    #[error("line {line}: {cause}")]
    OnLine {
        /// Counted from 1.
        line: usize,
        /// The error.
        cause: Box<WeightsError>,
    },
}

/// A weights file that could not be loaded.
#[derive(Debug, thiserror::Error)]
#[error("cannot load weights from {}: {cause}", path.display())]
pub struct LoadError {
    /// The file.
    pub path: PathBuf,
    /// What is wrong with it.
    pub cause: WeightsError,
}

/// The weights of either evaluator. Clones share them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Weights {
    /// Stored as TOML.
    Linear(Arc<Linear>),
    /// Stored as safetensors.
    Net(Arc<Net>),
}

impl Weights {
    /// The largest file that is read: twice the largest net.
    pub const MAX_BYTES: usize = 64 << 20;

    /// Reads either kind of file, whatever its name.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, WeightsError> {
        Self::from_exported(bytes).unwrap_or_else(|| {
            let text = encoding_rs::UTF_8.decode(bytes).0;
            Self::from_exported(text.as_bytes()).unwrap_or_else(|| Linear::from_toml(&text).map(Self::from))
        })
    }

    /// Reads a net or JSON, and gives `None` for anything else. Apps call this, which keeps TOML out of them.
    pub fn from_exported(bytes: &[u8]) -> Option<Result<Self, WeightsError>> {
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
        Some(match bytes {
            _ if bytes.len() > Self::MAX_BYTES => Err(WeightsError::Invalid(format!(
                "it is larger than any weights file ({} MiB)",
                Self::MAX_BYTES >> 20
            ))),
            // safetensors starts with the 64-bit length of its JSON header.
            [_, _, _, _, 0, 0, 0, 0, ..] => Net::from_safetensors(bytes).map(Self::from),
            _ if text.starts_with(b"{") => Linear::from_json(text).map(Self::from),
            _ => return None,
        })
    }

    /// Reads the file at `path`.
    pub fn load(path: &Path) -> Result<Self, LoadError> {
        let load = || {
            let mut bytes = Vec::new();
            File::open(path)?.take(Self::MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
            Self::from_bytes(&bytes)
        };
        load().map_err(|cause| LoadError { path: path.to_owned(), cause })
    }

    /// The bytes of their file.
    pub fn to_bytes(&self) -> Vec<u8> {
        match self {
            Self::Linear(linear) => linear.to_toml().into_bytes(),
            Self::Net(net) => net.to_safetensors(),
        }
    }

    /// Where they came from.
    pub fn provenance(&self) -> &Provenance {
        match self {
            Self::Linear(linear) => &linear.provenance,
            Self::Net(net) => net.provenance(),
        }
    }

    /// The net, if they are one.
    pub fn net(&self) -> Option<&Net> {
        if let Self::Net(net) = self { Some(net) } else { None }
    }

    /// Whether they also rate moves.
    pub fn has_policy(&self) -> bool {
        self.net().is_some_and(|net| net.architecture().policy)
    }

    /// The policy's logit for each of `moves`, in units of 1 / [`POLICY_SCALE`](crate::net::POLICY_SCALE).
    /// They are all 0 if there is no policy.
    pub fn logits(&self, position: &Position, moves: &[Move]) -> Vec<i32> {
        let Self::Net(net) = self else { return vec![0; moves.len()] };
        let mut evaluator = NetEvaluator::for_plies(Arc::clone(net), 1);
        dispatch!(simd::level(), simd => {
            evaluator.score(simd, position, 0);
            evaluator.rate_moves(simd, position, 0, moves);
        });
        moves.iter().map(|&mv| evaluator.logit(0, mv)).collect()
    }

    /// The mover's score in one position, with no search.
    pub fn evaluate(&self, position: &Position) -> Score {
        Score(dispatch!(simd::level(), simd => match self {
            Self::Linear(linear) => Arc::clone(linear).evaluate(simd, &Board::new(simd, *position), 0),
            Self::Net(net) => NetEvaluator::for_plies(Arc::clone(net), 1).score(simd, position, 0),
        }) as i16)
    }
}

impl From<Linear> for Weights {
    fn from(linear: Linear) -> Self {
        Self::Linear(Arc::new(linear))
    }
}

impl From<Net> for Weights {
    fn from(net: Net) -> Self {
        Self::Net(Arc::new(net))
    }
}
