//! Runs the target that `FUZZ_TARGET` names under libFuzzer.

#![no_main]

use std::sync::LazyLock;

use loa_fuzz::{TARGETS, Target};

static TARGET: LazyLock<Target> = LazyLock::new(|| {
    let wanted = std::env::var("FUZZ_TARGET").unwrap_or_default();
    TARGETS.iter().find(|(name, _)| *name == wanted).expect("FUZZ_TARGET names a folder under seeds/").1
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(bytes));
