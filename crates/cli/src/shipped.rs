//! The weights and levels that are built into the binary.

use std::path::Path;

use loa_engine::Levels;
use loa_eval::Weights;
use loa_referee::{Entrant, PlayerError, Shipped};

pub const WEIGHTS: Shipped = Shipped {
    linear: include_bytes!("../../../data/linear.toml"),
    net: include_bytes!("../../../data/net.safetensors"),
    net_levels: Some(include_str!("../../../data/levels.json")),
};

/// The shipped weights that `path` names, if it is `net` or `linear`.
pub fn named(path: &Path) -> Option<&'static [u8]> {
    let names = [("linear", WEIGHTS.linear), ("net", WEIGHTS.net)];
    names.into_iter().find(|(name, _)| path.as_os_str().eq_ignore_ascii_case(name)).map(|(_, bytes)| bytes)
}

/// The shipped levels, if these weights are the shipped net.
pub fn levels_of(weights: &Weights) -> anyhow::Result<Option<Levels>> {
    let is_shipped = *weights == Weights::from_bytes(WEIGHTS.net)?;
    Ok(WEIGHTS.net_levels.filter(|_| is_shipped).map(Levels::from_json).transpose()?)
}

/// The net that picks balanced openings. It stays the same when `net` is replaced, and so do a seed's openings.
pub fn judge() -> Result<Entrant, PlayerError> {
    let weights = Shipped { net: include_bytes!("../../../data/judge.safetensors"), ..WEIGHTS };
    Entrant::resolve(&"net".parse()?, &weights)
}
