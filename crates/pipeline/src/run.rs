use std::path::Path;

use loa_eval::Weights;
use loa_jobs::{Context, FileError, hash_bytes, write_whole};
use loa_records::write_rows;
use loa_train::ModelKind;

use crate::folder::{LOSSES, RATINGS, REPORT, RunFolder};
use crate::generation::{Halt, Step};
use crate::ledger::{Candidate, Ledger};
use crate::{Error, Recipe, RunSummary, SlurmSettings, report, summary, tables};

/// How far a run goes and where its games are played, neither of which changes a generation.
#[derive(Clone, Copy, Debug)]
pub struct Extent<'a> {
    /// The run ends once it holds this many.
    pub generations: u32,
    /// The cluster to play on, if not this machine.
    pub slurm: Option<&'a SlurmSettings>,
}

/// Runs in `out` until it has the extent's generations or the context stops, going on from whatever is there.
///
/// It starts from the classic player's games, or from `init` if that is given.
pub fn run(
    recipe: &Recipe,
    init: Option<&Weights>,
    Extent { generations, slurm }: Extent,
    out: &Path,
    context: &Context,
) -> Result<RunSummary, Error> {
    recipe.check(init)?;
    loa_train::check_device(recipe.net.device)?;
    let init_hash = init.map(|weights| hash_bytes(&weights.to_bytes()));
    let (folder, recipe, mut ledger) = RunFolder::open(out, recipe, init_hash, &context.overwrite)?;
    let recipe = &recipe;
    let mut summary = publish(recipe, &folder, &ledger, generations)?;
    while ledger.generations.len() < generations as usize {
        let number = ledger.generations.len() as u32 + 1;
        let mut step = Step { recipe, folder: &folder, slurm, context, number, ledger: ledger.clone() };
        let given = init.filter(|_| number == 1).map(|weights| store_given(weights, &folder)).transpose()?;
        let ending = given.map_or(Ok(()), |given| step.admit(given)).and_then(|()| step.run());
        match ending {
            Ok(()) => ledger = step.ledger,
            Err(Halt::Stopped) => {
                ledger.seconds = step.ledger.seconds;
                ledger.cpu_seconds = step.ledger.cpu_seconds;
            }
            Err(Halt::Failed(error)) => return Err(error),
        }
        folder.save(&ledger)?;
        summary = publish(recipe, &folder, &ledger, generations)?;
        if ledger.generations.len() < number as usize {
            break;
        }
        context.progress.note(&summary::of_last_generation(&ledger)?);
    }
    Ok(summary)
}

fn store_given(weights: &Weights, folder: &RunFolder) -> Result<Candidate, Error> {
    let model = if let Weights::Net(_) = weights { ModelKind::Net } else { ModelKind::Linear };
    let given = Candidate { model, generation: 0, promoted: true, training: None, cpu_seconds: 0.0 };
    write_whole(&folder.weights(&given), weights.to_bytes())?;
    Ok(given)
}

/// Brings the files that users read up to date with the ledger.
fn publish(recipe: &Recipe, folder: &RunFolder, ledger: &Ledger, wanted_generations: u32) -> Result<RunSummary, Error> {
    for model in [ModelKind::Linear, ModelKind::Net] {
        keep_edits(folder, ledger, model)?;
        if let Some(best) = ledger.best(model) {
            write_whole(&folder.best(model), Weights::load(&folder.weights(best))?.to_bytes())?;
        }
    }
    let ratings = tables::ratings(ledger)?;
    let summary = RunSummary::of(recipe, folder, ledger, wanted_generations)?;
    let linear = ledger.best(ModelKind::Linear).map(|best| Weights::load(&folder.weights(best))).transpose()?;
    write_rows(&folder.file(RATINGS), &ratings)?;
    write_rows(&folder.file(LOSSES), &tables::losses(ledger))?;
    write_whole(&folder.file(REPORT), report::run::page(recipe, ledger, &summary, linear.as_ref())?)?;
    Ok(summary)
}

/// Linear weights invite editing. A best file that is no candidate's is moved aside, not overwritten.
fn keep_edits(folder: &RunFolder, ledger: &Ledger, model: ModelKind) -> Result<(), Error> {
    let path = folder.best(model);
    let Ok(bytes) = std::fs::read(&path) else { return Ok(()) };
    let mut candidates =
        ledger.candidates.iter().rev().filter(|candidate| candidate.model == model && candidate.promoted);
    if !candidates.any(|candidate| std::fs::read(folder.weights(candidate)).is_ok_and(|written| written == bytes)) {
        let aside =
            folder.file(&format!("edited-{}-{}", hash_bytes(&bytes), path.file_name().unwrap_or_default().display()));
        std::fs::rename(&path, aside).map_err(FileError::on("move", &path))?;
    }
    Ok(())
}
