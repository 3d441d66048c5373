//! The weights that are built into the binary.

use std::path::Path;

use loa_referee::{Entrant, PlayerError, Shipped};

pub const WEIGHTS: Shipped = Shipped {
    linear: include_bytes!("../../../data/linear.toml"),
    net: include_bytes!("../../../data/net.safetensors"),
};

/// The shipped weights that `path` names, if it is `net` or `linear`.
pub fn named(path: &Path) -> Option<&'static [u8]> {
    let names = [("linear", WEIGHTS.linear), ("net", WEIGHTS.net)];
    names.into_iter().find(|(name, _)| path.as_os_str().eq_ignore_ascii_case(name)).map(|(_, bytes)| bytes)
}

/// The net that picks balanced openings. It stays the same when `net` is replaced, and so do a seed's openings.
pub fn judge() -> Result<Entrant, PlayerError> {
    let weights = Shipped { net: include_bytes!("../../../data/judge.safetensors"), ..WEIGHTS };
    Entrant::resolve(&"net".parse()?, &weights)
}
