//! Numbered work, run in parallel, delivered in order and resumed after any interruption.
//!
//! A job maps an index to a result. Its *identity* (seed, settings, hashes of weights) fixes every result, and is
//! checked on resuming. Its *extent* (how many, on how many threads, for how long) is free to change.

mod context;
mod files;
mod identity;
mod lock;
mod ordered;
mod overwrite;
mod receipt;
mod seeds;
mod shard;
mod sink;

pub use context::{Context, Progress, Silent, Stop, parse_minutes, tell_if_nothing_to_play};
pub use files::{
    FileError, WholeFile, expand_home, hash_bytes, hash_file, is_same_file, open_text, read_text, remove_file,
    write_whole,
};
pub use identity::{Changed, IMPORTS_KEY, SEARCH_KEY, check_identity, fill_unset};
pub use lock::Lock;
pub use ordered::{Finish, run_in_order, run_in_order_within};
pub use overwrite::{Origin, Overwrite};
pub use receipt::Receipt;
pub use seeds::{Rng, rng};
pub use shard::{Shard, Share};
pub use sink::{Sink, SinkError};
