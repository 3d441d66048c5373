//! One generation: self-play, training and matches.
//!
//! Each stage resumes from its own files and returns at once if it is done, so an interrupted generation is simply
//! run again.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use cpu_time::ProcessTime;
use loa_arena::{ArenaSettings, Pairing, Tally};
use loa_eval::Weights;
use loa_jobs::{Context, Shard, Silent};
use loa_referee::{GameSettings, PlayerSpec};
use loa_train::{ModelKind, Source};

use crate::folder::RunFolder;
use crate::ledger::{ANCHOR, Candidate, Generation, Ledger, Stage};
use crate::recipe::doubled_width;
use crate::work::{Work, WorkResult};
use crate::{Error, Recipe, SlurmSettings, slurm};

/// The first generation's player. It is shallow because only the results of its games are used.
const BEGINNER: &str = "classic,depth=2";

/// Why a generation ended early.
pub enum Halt {
    Stopped,
    Failed(Error),
}

impl<E: Into<Error>> From<E> for Halt {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

fn finished(is_finished: bool) -> Result<(), Halt> {
    if is_finished { Ok(()) } else { Err(Halt::Stopped) }
}

/// A candidate has learnt from more and better games than the best, and a gate is too short to show a small gain. So it
/// is turned down only if the gate shows that it is weaker: if its whole 95% interval is below zero.
fn passes_gate(gate: &Tally) -> bool {
    gate.estimate().elo_high.is_none_or(|highest| highest >= 0.0)
}

/// A generation under way.
pub struct Step<'a> {
    pub recipe: &'a Recipe,
    pub folder: &'a RunFolder,
    pub slurm: Option<&'a SlurmSettings>,
    pub context: &'a Context,
    pub number: u32,
    /// The run's ledger, with what this generation has done so far.
    pub ledger: Ledger,
}

impl Step<'_> {
    pub fn run(&mut self) -> Result<(), Halt> {
        let leader = self.ledger.leader()?.cloned();
        let generation = self.timed(Stage::Selfplay, |step| step.play_itself(leader.as_ref()))?;
        self.ledger.generations.push(generation);
        let net_leads = leader.is_some_and(|leader| leader.model == ModelKind::Net);
        if !net_leads
            || self.number.is_multiple_of(self.recipe.linear_every)
            || self.ledger.best(ModelKind::Linear).is_none()
        {
            let candidate = self.timed(Stage::LinearFit, |step| step.train(ModelKind::Linear))?;
            self.timed(Stage::Matches, |step| step.test(candidate))?;
        }
        let candidate = self.timed(Stage::NetTraining, |step| step.train(ModelKind::Net))?;
        self.timed(Stage::Matches, |step| step.test(candidate))
    }

    fn timed<T>(&mut self, stage: Stage, work: impl FnOnce(&mut Self) -> Result<T, Halt>) -> Result<T, Halt> {
        finished(!self.context.stop.is_due())?;
        let started = Instant::now();
        let cpu_started = ProcessTime::now();
        let result = work(self);
        self.ledger.cpu_seconds += cpu_started.elapsed().as_secs_f64();
        *self.ledger.seconds.entry(stage).or_default() += started.elapsed().as_secs_f64();
        result
    }

    fn play_itself(&self, leader: Option<&Candidate>) -> Result<Generation, Halt> {
        let name = leader.map_or(BEGINNER.into(), Candidate::name);
        let limit = leader.map(|_| format!(",soft_nodes={}", self.recipe.selfplay_nodes(self.number)));
        let player = format!("{name}{}", limit.unwrap_or_default()).parse::<PlayerSpec>()?;
        let settings = self.recipe.selfplay(self.number);
        let games = settings.games;
        let played = self.play(&Work::Selfplay(player, settings), &self.folder.games(self.number))?;
        Ok(Generation { player: name, games, positions: played.positions })
    }

    /// Plays the games into `out`. If a cluster plays them first, only the counting is left to do here.
    fn play(&self, work: &Work, out: &Path) -> Result<WorkResult, Halt> {
        let ready = work.prepare(&self.folder.path, Shard::WHOLE)?;
        let mut context = self.context.clone();
        if let Some(settings) = self.slurm {
            slurm::fill(settings, work, &ready, &self.folder.path, out, self.context)?;
            finished(!self.context.stop.is_due())?;
            // The arena would say that the cluster's games were left by an earlier command.
            if let Work::Match(..) = work {
                context.progress = Arc::new(Silent);
            }
        }
        let played = ready.play(out, &context)?;
        finished(played.finished)?;
        Ok(played)
    }

    /// A net goes on from the latest one, promoted or not, so that no training is thrown away.
    fn train(&self, model: ModelKind) -> Result<Candidate, Halt> {
        let new_positions = self.ledger.generations.last().map_or(0, |generation| generation.positions);
        let mut settings = self.recipe.training(model, self.number, new_positions);
        settings.init =
            self.ledger.latest(model).filter(|_| model == ModelKind::Net).map(|latest| self.folder.weights(latest));
        if let Some(latest) = settings.init.as_ref().filter(|_| self.recipe.widens_in(self.number)) {
            settings.net.width = Weights::load(latest)?.net().and_then(doubled_width);
        }
        let mut candidate =
            Candidate { model, generation: self.number, promoted: false, training: None, cpu_seconds: 0.0 };
        let trained = loa_train::train(&[self.window()], &settings, &self.folder.weights(&candidate), self.context)?;
        finished(trained.report.finished)?;
        candidate.training = Some(trained.report);
        Ok(candidate)
    }

    /// The latest generations' games.
    fn window(&self) -> Source {
        let length = self.recipe.window_length(self.number);
        Source {
            paths: (self.number + 1 - length..=self.number).map(|number| self.folder.games(number)).collect(),
            weight: 1.0,
        }
    }

    /// Plays the gate, then a near opponent to tie the ratings together, and lastly the anchor if it was promoted.
    fn test(&mut self, mut candidate: Candidate) -> Result<(), Halt> {
        candidate.cpu_seconds = self.ledger.cpu_seconds;
        let name = candidate.name();
        let best = self.ledger.best(candidate.model).cloned();
        let long = self.recipe.gate_pairs(self.number);
        let short = long.div_ceil(4);
        let gate = self.play_match(&candidate, best.as_ref(), long)?;
        candidate.promoted = best.is_none() || passes_gate(&gate);
        if let Some(neighbour) = self.ledger.nearest_unplayed_opponent(&name)?.cloned() {
            self.play_match(&candidate, Some(&neighbour), short)?;
        }
        if candidate.promoted && self.ledger.tally(&name, ANCHOR).is_none() {
            self.play_match(&candidate, None, short)?;
        }
        self.ledger.candidates.push(candidate);
        Ok(())
    }

    /// Rates weights that the run was given.
    pub fn admit(&mut self, given: Candidate) -> Result<(), Halt> {
        self.timed(Stage::Matches, |step| step.test(given))
    }

    /// The results of `candidate` against `opponent`, or else against the anchor.
    fn play_match(&mut self, candidate: &Candidate, opponent: Option<&Candidate>, pairs: u64) -> Result<Tally, Halt> {
        let limited = |candidate: &Candidate| format!("{},nodes={}", candidate.name(), self.recipe.match_nodes);
        let players = [limited(candidate).parse::<PlayerSpec>()?, opponent.map_or(ANCHOR.into(), limited).parse()?];
        let [name, opponent] = players.each_ref().map(|player| player.who().to_owned());
        let mut settings = ArenaSettings { pairs: Some(pairs), ..ArenaSettings::default() };
        settings.conditions.seed = self.recipe.seed_of(&format!("{name} against {opponent}"), self.number);
        settings.conditions.game = GameSettings { adjudicate: None, ..self.recipe.game.clone() };

        let WorkResult { tally, .. } =
            self.play(&Work::Match(players, settings.into()), &self.folder.match_games(&name, &opponent))?;
        self.ledger.matches.push(Pairing::new(name, opponent, tally));
        Ok(tally)
    }
}

#[test]
fn gate_keeps_small_gains_and_turns_down_clear_losses() {
    use rand::RngExt;
    let mut rng = loa_jobs::rng(1, "gates", 0);
    let mut passes_in_1000 = |elo: f64| {
        let chance = 1.0 / (1.0 + 10f64.powf(-elo / 400.0));
        let mut play_gate = || {
            let mut gate = Tally::default();
            (0..200).for_each(|_| gate.add_pair([(); 2].map(|()| 2 * usize::from(rng.random_bool(chance)))));
            passes_gate(&gate)
        };
        (0..1000).filter(|_| play_gate()).count()
    };
    assert!(passes_in_1000(28.0) >= 998 && passes_in_1000(10.0) >= 985 && passes_in_1000(-80.0) <= 15);
}
