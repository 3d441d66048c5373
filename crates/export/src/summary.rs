use std::fmt;

use loa_engine::{Level, LevelEvaluator};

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
            let facts = [
                level.depth.map(|depth| format!("depth {depth}")),
                level.movetime.map(|ms| format!("{ms} ms a move")),
                Some(format!("noise {}", level.noise)),
                (level.evaluator == LevelEvaluator::Distance).then(|| "on the classic distance".into()),
            ];
            write!(f, "  {:width$}  {}", level.name, facts.into_iter().flatten().collect::<Vec<_>>().join(", "))?;
            writeln!(f, "{}", level.calibration.as_ref().map_or(String::new(), |measured| format!(": {measured}")))?;
        }
        Ok(())
    }
}
