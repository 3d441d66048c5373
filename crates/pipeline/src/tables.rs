//! A run's ratings and losses as flat tables, for notebooks.

use loa_train::ModelKind;
use serde::Serialize;

use crate::Error;
use crate::ledger::Ledger;

/// One candidate, rated with all the others.
#[derive(Clone, Debug, Serialize)]
pub struct RatingRow {
    pub player: String,
    pub model: ModelKind,
    pub generation: u32,
    pub promoted: bool,
    pub elo: Option<f64>,
    pub elo_low: Option<f64>,
    pub elo_high: Option<f64>,
    pub games: u64,
}

/// One validation of one candidate's training.
#[derive(Clone, Debug, Serialize)]
pub struct LossRow {
    pub model: ModelKind,
    pub generation: u32,
    /// Counted through all generations of the model.
    pub samples: u64,
    pub training_loss: Option<f64>,
    pub validation_loss: f64,
}

/// An Elo as a table holds it. Pages and messages round the exact figure, and never this one again.
pub fn tenths(elo: Option<f64>) -> Option<f64> {
    elo.map(|elo| (elo * 10.0).round() / 10.0 + 0.0)
}

pub fn ratings(ledger: &Ledger) -> Result<Vec<RatingRow>, Error> {
    let Some(ratings) = ledger.ratings()? else { return Ok(Vec::new()) };
    let rows = ledger.candidates.iter().filter_map(|candidate| {
        let rating = ratings.get(&candidate.name())?;
        Some(RatingRow {
            player: rating.name.clone(),
            model: candidate.model,
            generation: candidate.generation,
            promoted: candidate.promoted,
            elo: tenths(rating.elo),
            elo_low: tenths(rating.elo_low),
            elo_high: tenths(rating.elo_high),
            games: rating.games,
        })
    });
    Ok(rows.collect())
}

pub fn losses(ledger: &Ledger) -> Vec<LossRow> {
    let mut rows = Vec::new();
    for model in [ModelKind::Net, ModelKind::Linear] {
        let mut earlier = 0;
        for candidate in ledger.of_model(model) {
            let Some(training) = &candidate.training else { continue };
            rows.extend(training.curve.iter().map(|metrics| LossRow {
                model,
                generation: candidate.generation,
                samples: earlier + metrics.samples,
                training_loss: metrics.training_loss,
                validation_loss: metrics.validation_loss,
            }));
            earlier += training.samples;
        }
    }
    rows
}
