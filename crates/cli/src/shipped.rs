//! The weights that are built into the binary.

use loa_referee::Shipped;

pub const WEIGHTS: Shipped = Shipped {
    linear: include_bytes!("../../../data/linear.toml"),
    net: include_bytes!("../../../data/net.safetensors"),
};
