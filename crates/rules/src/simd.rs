//! Which vector instructions to use. Every level computes the same results.

use std::sync::OnceLock;

pub use fearless_simd::{Level as SimdLevel, Simd, dispatch};

use crate::UnknownName;

static CHOSEN: OnceLock<(&str, SimdLevel)> = OnceLock::new();

/// The levels that this processor has, by name, fastest first.
pub fn available() -> Vec<(&'static str, SimdLevel)> {
    let best = SimdLevel::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        let levels = [
            ("avx512", best.as_avx512().map(Simd::level)),
            ("avx2", best.as_avx2().map(Simd::level)),
            ("sse4.2", best.as_sse4_2().map(Simd::level)),
            ("sse2", best.as_sse2().map(Simd::level)),
        ];
        if best.as_sse2().is_some() {
            return levels.into_iter().filter_map(|(name, level)| Some((name, level?))).collect();
        }
    }
    let name = if cfg!(target_arch = "aarch64") { "neon" } else { "simd128" };
    vec![(if best.is_fallback() { "scalar" } else { name }, best)]
}

/// Makes this process use the named level. It has no effect once [`level`] has been called.
pub fn choose(name: &str) -> Result<(), UnknownName> {
    let level = UnknownName::find("vector instruction set on this processor", name, &available())?;
    CHOSEN.get_or_init(|| level);
    Ok(())
}

/// The level in use: the fastest, unless [`choose`] named another.
#[inline]
pub fn level() -> SimdLevel {
    chosen().1
}

/// The name of the level in use.
pub fn level_name() -> &'static str {
    chosen().0
}

#[inline]
fn chosen() -> &'static (&'static str, SimdLevel) {
    CHOSEN.get_or_init(|| available()[0])
}
