use std::fmt;

use loa_engine::Level;

/// What an export wrote.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Exported {
    /// The folder.
    pub out: String,
    /// The names of its files.
    pub files: Vec<&'static str>,
    /// Its levels.
    pub levels: Vec<Level>,
}

impl fmt::Display for Exported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Wrote {} to {}", self.files.join(", "), self.out)?;
        let width = self.levels.iter().map(|level| level.name.chars().count()).max().unwrap_or_default();
        for level in &self.levels {
            write!(f, "  {:width$}  {level}", level.name)?;
            writeln!(f, "{}", level.calibration.as_ref().map_or(String::new(), |measured| format!(": {measured}")))?;
        }
        Ok(())
    }
}
