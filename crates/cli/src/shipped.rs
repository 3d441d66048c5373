//! The weights that are built into the binary.

use std::path::Path;

use loa_referee::Shipped;

pub const WEIGHTS: Shipped = Shipped {
    linear: include_bytes!("../../../data/linear.toml"),
    net: include_bytes!("../../../data/net.safetensors"),
};

/// The shipped weights that `path` names, if it is `net` or `linear`.
pub fn named(path: &Path) -> Option<&'static [u8]> {
    let names = [("linear", WEIGHTS.linear), ("net", WEIGHTS.net)];
    names.into_iter().find(|(name, _)| path.as_os_str().eq_ignore_ascii_case(name)).map(|(_, bytes)| bytes)
}
