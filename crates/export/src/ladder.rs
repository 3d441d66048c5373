//! An export's ladder: as `--ladder` asks for it, as its levels record it, and as it is shipped.

use std::ops::RangeInclusive;
use std::str::FromStr;

use loa_arena::CalibrationSettings;
use loa_engine::{Basis, Level, Levels};

use crate::calibration_context::CalibrationContext;
use crate::request::settings_of;
use crate::{Error, ExportRequest};

/// With more, a step would be hardly larger than the error of its measurement.
const RUNGS: RangeInclusive<u8> = 2..=20;

/// How many levels a ladder has. With 0 there is no ladder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rungs(u8);

impl FromStr for Rungs {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let count = text.parse().ok().filter(|count| *count == 0 || RUNGS.contains(count));
        count
            .map(Self)
            .ok_or_else(|| format!("a ladder has from {} to {} levels, or 0 for none", RUNGS.start(), RUNGS.end()))
    }
}

/// The place in a ladder that a level records as its target, written `rung 3 of 10`.
#[derive(Clone, Copy)]
struct LadderPlace {
    number: u8,
    of: u8,
}

impl LadderPlace {
    fn recorded(level: &Level) -> Option<Self> {
        let (number, of) = level.basis.as_ref()?.target.strip_prefix("rung ")?.split_once(" of ")?;
        let rung = Self { number: number.parse().ok()?, of: of.parse().ok()? };
        (RUNGS.contains(&rung.of) && (1..=rung.of).contains(&rung.number)).then_some(rung)
    }

    fn target(self) -> String {
        format!("rung {} of {}", self.number, self.of)
    }
}

/// A ladder to calibrate.
pub struct LadderRequest {
    rungs: u8,
    settings: CalibrationSettings,
}

/// An earlier ladder whose levels are out of date. Its user may have renamed or removed some.
pub struct RepeatedLadder {
    ladder: LadderRequest,
    flags: Vec<String>,
    outdated: Vec<(LadderPlace, Level)>,
}

impl LadderRequest {
    pub fn requested(wishes: &ExportRequest) -> Result<Option<Self>, Error> {
        let Some(Rungs(rungs)) = wishes.ladder else { return Ok(None) };
        let ladder = Self { rungs, settings: wishes.settings.clone() };
        match wishes.levels.iter().find(|request| ladder.makes(&request.name)) {
            Some(request) => Err(Error::Clash(request.name.clone())),
            None => Ok(Some(ladder)),
        }
    }

    /// Takes the rungs out of the `outdated` levels, and gives the ladders that they belong to.
    pub fn take_repeated(outdated: &mut Vec<&Level>) -> Result<Vec<RepeatedLadder>, Error> {
        let mut ladders: Vec<RepeatedLadder> = Vec::new();
        for &level in outdated.iter() {
            let (Some(rung), Some(Basis { flags, .. })) = (LadderPlace::recorded(level), &level.basis) else {
                continue;
            };
            let member = (rung, level.clone());
            if let Some(known) = ladders.iter_mut().find(|known| known.ladder.rungs == rung.of && known.flags == *flags)
            {
                known.outdated.push(member);
                continue;
            }
            let settings = settings_of(flags).map_err(|cause| Error::unrepeatable(level, &cause))?;
            let ladder = Self { rungs: rung.of, settings };
            ladders.push(RepeatedLadder { ladder, flags: flags.clone(), outdated: vec![member] });
        }
        outdated.retain(|level| LadderPlace::recorded(level).is_none());
        Ok(ladders)
    }

    fn makes(&self, name: &str) -> bool {
        (1..=self.rungs).any(|number| number.to_string() == name)
    }

    /// Whether an earlier level gives way to this ladder. A rung that has been renamed is its user's, and stays.
    pub fn replaces(&self, level: &Level) -> bool {
        self.makes(&level.name)
            || LadderPlace::recorded(level).is_some_and(|rung| rung.number.to_string() == level.name)
    }

    /// The levels with this ladder in the place of the earlier one, or else at the end.
    pub fn put_into(&self, levels: &Levels, shared: &CalibrationContext) -> Result<Levels, Error> {
        let mut kept: Vec<Level> = levels.iter().filter(|level| !self.replaces(level)).cloned().collect();
        let place = levels.iter().position(|level| self.replaces(level)).unwrap_or(kept.len());
        kept.splice(place..place, self.levels(shared)?);
        Ok(Levels::new(kept)?)
    }

    /// Its levels, weakest first. No games are played if they were shipped.
    fn levels(&self, shared: &CalibrationContext) -> Result<Vec<Level>, Error> {
        let basis = |number| Some(shared.basis(LadderPlace { number, of: self.rungs }.target(), &self.settings));
        let bases: Vec<_> = (1..=self.rungs).map(basis).collect();
        let shipped = |basis: &Option<Basis>| shipped_rungs(shared).find(|level| level.basis == *basis).cloned();
        if let Some(levels) = bases.iter().map(shipped).collect() {
            return Ok(levels);
        }
        let levels = shared.calibrator(&self.settings)?.ladder(self.rungs).map_err(Error::Ladder)?;
        Ok(levels.into_iter().zip(bases).map(|(level, basis)| Level { basis, ..level }).collect())
    }
}

impl RepeatedLadder {
    /// Each level keeps its name, and a move time if it was given one by hand.
    pub fn update(&self, levels: &mut Levels, shared: &CalibrationContext) -> Result<(), Error> {
        shared.context.progress.note(&format!(
            "The weights or the search changed. Recalibrating the ladder of {} levels, which --ladder 0 would drop",
            self.ladder.rungs
        ));
        let fresh = self.ladder.levels(shared)?;
        for (rung, earlier) in &self.outdated {
            let level = fresh[usize::from(rung.number) - 1].clone();
            levels.insert(Level { name: earlier.name.clone(), movetime: earlier.movetime, ..level })?;
        }
        Ok(())
    }
}

fn shipped_rungs<'a>(shared: &CalibrationContext<'a>) -> impl Iterator<Item = &'a Level> + use<'a> {
    shared.host.shipped.iter().flat_map(Levels::iter).filter(|level| LadderPlace::recorded(level).is_some())
}

/// Adds the ladder that was shipped with the weights, if there is one.
pub fn add_shipped(levels: &mut Levels, shared: &CalibrationContext) -> Result<(), Error> {
    if shipped_rungs(shared).flat_map(|level| &level.basis).any(|basis| basis.search != shared.signature()) {
        shared.context.progress.note(
            "warning: the shipped ladder was calibrated under another search, so its steps may be uneven\n\
             hint: --ladder 10 calibrates it for this build",
        );
    }
    shipped_rungs(shared).try_for_each(|level| Ok(levels.insert(level.clone())?))
}
