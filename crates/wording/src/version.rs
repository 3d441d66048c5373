//! Refusing a file whose format is newer than this build.

use serde::Deserialize;

/// The `format` key of a stored file. Read it before the rest, which a later format may have changed.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct FormatVersion {
    /// The version, counted from 1.
    pub format: u32,
}

impl FormatVersion {
    /// Checks that a build which reads the versions up to `newest` can read this one.
    pub fn check(self, newest: u32) -> Result<(), UnknownVersion> {
        if (1..=newest).contains(&self.format) { Ok(()) } else { Err(UnknownVersion { found: self.format, newest }) }
    }
}

/// A format version that this build does not know.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("format version {found}, and this loa reads up to {newest}\nhint: use a newer loa")]
pub struct UnknownVersion {
    found: u32,
    newest: u32,
}
