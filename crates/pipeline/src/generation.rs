//! One generation: self-play, training and matches.
//!
//! Each stage resumes from its own files and returns at once if it is done, so an interrupted generation is simply
//! run again.

use std::time::Instant;

use loa_arena::{Arena, ArenaSettings, MatchEnd, Pairing};
use loa_eval::Weights;
use loa_jobs::Context;
use loa_records::{DatasetWriter, Format};
use loa_referee::{Entrant, GameSettings, Shipped};
use loa_train::{ModelKind, Source};

use crate::folder::Folder;
use crate::ledger::{ANCHOR, Candidate, Generation, Ledger, Stage};
use crate::{Error, Recipe, searched_positions};

/// The first generation's player. It is shallow because only its games' results are used.
const FIRST_PLAYER: &str = "classic,depth=2";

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

/// A generation under way.
pub struct Step<'a> {
    pub recipe: &'a Recipe,
    pub folder: &'a Folder,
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
        let (started, result) = (Instant::now(), work(self));
        *self.ledger.seconds.entry(stage).or_default() += started.elapsed().as_secs_f64();
        result
    }

    fn play_itself(&self, leader: Option<&Candidate>) -> Result<Generation, Halt> {
        let player = match leader {
            Some(leader) => self.entrant(leader, "soft_nodes", self.recipe.selfplay_nodes(self.number))?,
            None => builtin(FIRST_PLAYER)?,
        };
        let settings = self.recipe.selfplay(self.number);
        let identity = loa_selfplay::identity(&player, &settings);
        let mut games = DatasetWriter::open(self.folder.games(self.number), identity, Format::Parquet)?;
        let earlier = searched_positions(&games, self.context)?;
        let summary = loa_selfplay::generate(&player, &settings, &mut games, self.context)?;
        finished(summary.finished)?;
        Ok(Generation { player: player.name().into(), games: summary.games, positions: earlier + summary.positions })
    }

    /// A net goes on from the latest one, promoted or not, so that no training is thrown away.
    fn train(&self, model: ModelKind) -> Result<Candidate, Halt> {
        let new_positions = self.ledger.generations.last().map_or(0, |generation| generation.positions);
        let mut settings = self.recipe.training(model, self.number, new_positions);
        settings.init =
            self.ledger.latest(model).filter(|_| model == ModelKind::Net).map(|latest| self.folder.weights(latest));
        let mut candidate = Candidate { model, generation: self.number, promoted: false, training: None };
        let trained = loa_train::train(&[self.window()], &settings, &self.folder.weights(&candidate), self.context)?;
        finished(trained.report.finished)?;
        candidate.training = Some(trained.report);
        Ok(candidate)
    }

    /// The latest generations' games. The window opens gradually, since early players are soon far outgrown.
    fn window(&self) -> Source {
        let length = self.recipe.window.min((2 * self.number).div_ceil(3)).min(self.number - 1).max(1);
        Source {
            paths: (self.number + 1 - length..=self.number).map(|number| self.folder.games(number)).collect(),
            weight: 1.0,
        }
    }

    /// Plays the gate, then a near opponent to tie the ladder together, and lastly the anchor if it was promoted.
    fn test(&mut self, mut candidate: Candidate) -> Result<(), Halt> {
        let (name, best) = (candidate.name(), self.ledger.best(candidate.model).cloned());
        let (long, short) = (self.recipe.pairs, self.recipe.pairs.div_ceil(4));
        let won = self.play(&candidate, best.as_ref(), long)?;
        candidate.promoted = won || best.is_none();
        if let Some(neighbour) = self.ledger.nearest_stranger(&name)?.cloned() {
            self.play(&candidate, Some(&neighbour), short)?;
        }
        if candidate.promoted && self.ledger.tally(&name, ANCHOR).is_none() {
            self.play(&candidate, None, short)?;
        }
        self.ledger.candidates.push(candidate);
        Ok(())
    }

    /// Rates weights that the run was given.
    pub fn admit(&mut self, given: Candidate) -> Result<(), Halt> {
        self.timed(Stage::Matches, |step| step.test(given))
    }

    /// Says whether `candidate` took more than half the points from `opponent`, or else from the anchor.
    fn play(&mut self, candidate: &Candidate, opponent: Option<&Candidate>, pairs: u64) -> Result<bool, Halt> {
        let entrant = |candidate| self.entrant(candidate, "nodes", self.recipe.match_nodes);
        let players = [entrant(candidate)?, opponent.map_or_else(|| builtin(ANCHOR), entrant)?];
        let [name, opponent] = [players[0].name(), players[1].name()];
        let mut settings = ArenaSettings { pairs: Some(pairs), ..loa_jobs::defaults() };
        settings.conditions.seed = self.recipe.seed_of(&format!("{name} against {opponent}"), self.number);
        settings.conditions.game = GameSettings { adjudicate: None, ..self.recipe.game.clone() };

        let mut arena = Arena::new(&players, None, &settings)?;
        let mut games =
            DatasetWriter::open(self.folder.match_games(name, opponent), arena.identity(), Format::Parquet)?;
        arena.recall(&games.dataset()?.read_all()?)?;
        let summary = arena.play(&mut games, self.context)?;
        finished(summary.finish != Some(MatchEnd::Stopped))?;
        let duel = summary.duel.expect("two players make a duel");
        let won = duel.estimate.score > Some(0.5);
        self.ledger.matches.push(Pairing::new(name, opponent, duel.tally));
        Ok(won)
    }

    fn entrant(&self, candidate: &Candidate, limit: &str, nodes: u64) -> Result<Entrant, Error> {
        let mut entrant = Entrant::from_weights(&candidate.name(), Weights::load(&self.folder.weights(candidate))?);
        entrant.set(limit, &nodes.to_string())?;
        Ok(entrant)
    }
}

fn builtin(spec: &str) -> Result<Entrant, Error> {
    Ok(Entrant::resolve(&spec.parse()?, &Shipped::default())?)
}
