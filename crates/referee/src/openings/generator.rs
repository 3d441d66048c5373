//! Balanced random openings.
//!
//! One seeded stream lists distinct candidates, which is cheap and done under a lock. Opening *i* is the most balanced
//! of the *i*-th handful of them, which takes searches and is done by whichever thread asks.

use std::collections::HashSet;
use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, MutexGuard, PoisonError};

use loa_eval::Linear;
use loa_eval::linear::feature_names;
use loa_jobs::Rng;
use loa_rules::{Game, Move, Score};
use rand::seq::IndexedRandom;
use serde_json::{Value, json};

use super::reserve::MAX_PLIES;
use super::{OpeningError, Reserve};
use crate::{Entrant, GameSettings, Judge, PlayerError, PlayerLimits};

/// Raise this when a change gives other openings for the same seed, so that old matches are not resumed with them.
const VERSION: u32 = 1;
/// How many candidates compete for each opening.
const HANDFUL: usize = 6;
/// Openings have this many plies while that gives enough.
const USUAL_PLIES: usize = 6;
/// After this many walks in a row find nothing new, openings get a ply longer.
const MISSES_TO_LENGTHEN: u32 = 100;
/// After this many misses at the greatest length, there are taken to be no more openings.
const MISSES_TO_GIVE_UP: u32 = 5000;
/// How many candidates are searched to learn whether the start is so near an end that all must be.
const SAMPLE: usize = 32;
/// The nodes that a search for a forced win gets.
const PROOF_NODES: u64 = 3000;
/// The depth of a judge with no limits of its own. It is even, so that both sides have moved equally often.
const JUDGE_DEPTH: u8 = 2;

pub(super) struct Generator {
    empty: Game,
    seed: u64,
    judge: JudgePool,
    /// If the start is near the end of a game, this search keeps decided positions from becoming candidates.
    prover: Option<JudgePool>,
    candidates: Mutex<Candidates>,
}

impl Generator {
    pub fn new(settings: &GameSettings, seed: u64, judge: Option<&Entrant>) -> Result<Self, OpeningError> {
        let untrained = Entrant::from_weights("rules of thumb", rules_of_thumb().into());
        let limits = PlayerLimits { depth: Some(JUDGE_DEPTH), ..Default::default() };
        let judge = judge.unwrap_or(&untrained).with_limits_if_needed(&limits).with_timeout(settings);
        if !judge.is_repeatable() {
            let cause = "a judge of openings must repeat itself: limit it by depth or nodes, on one thread";
            return Err(PlayerError::new(judge.name(), cause).into());
        }
        let prover = untrained.with_default_limits(&PlayerLimits { nodes: Some(PROOF_NODES), ..Default::default() });
        let empty = settings.new_game();
        let prover = Some(JudgePool::new(prover));
        let candidates = Mutex::new(Candidates::new(&empty, seed));
        let mut generator = Self { empty, seed, judge: JudgePool::new(judge), prover, candidates };

        let mut sample = Candidates::new(&generator.empty, seed);
        let mut decided = 0;
        sample.extend_to(SAMPLE, &generator.empty, |game| {
            decided += usize::from(generator.is_decided(game)?);
            Ok(true)
        })?;
        generator.prover.take_if(|_| decided == 0);
        Ok(generator)
    }

    pub fn get(&self, index: u64) -> Result<Game, OpeningError> {
        let end = usize::try_from(index).unwrap_or(usize::MAX).saturating_add(1).saturating_mul(HANDFUL);
        let handful: Vec<Game> = {
            let mut candidates = lock(&self.candidates);
            candidates.extend_to(end, &self.empty, |game| Ok(!self.is_decided(game)?))?;
            let available = (candidates.found.len() / HANDFUL) as u64;
            let lines = candidates.found.get(end - HANDFUL..end).ok_or(OpeningError::Exhausted { available })?;
            lines.iter().map(|line| line.played_on(&self.empty)).collect()
        };
        let imbalances = handful.iter().map(|game| self.judge.imbalance(game)).collect::<Result<Vec<_>, _>>()?;
        let undecided = imbalances.into_iter().zip(handful).filter(|(imbalance, _)| *imbalance < Score::MAX_ESTIMATE);
        undecided
            .min_by_key(|(imbalance, _)| *imbalance)
            .map(|(_, game)| game)
            .ok_or(OpeningError::Exhausted { available: index })
    }

    pub fn identity(&self) -> Value {
        json!({ "generator": VERSION, "seed": self.seed, "judge": self.judge.entrant.identity() })
    }

    fn is_decided(&self, game: &Game) -> Result<bool, PlayerError> {
        let Some(prover) = &self.prover else { return Ok(false) };
        Ok(prover.imbalance(game)? >= Score::MAX_ESTIMATE || self.judge.imbalance(game)? >= Score::MAX_ESTIMATE)
    }
}

/// Round weights from the usual advice on the game, for judging openings before anything has been trained. The classic
/// distance will not do: this early it says next to nothing about who is ahead.
fn rules_of_thumb() -> Linear {
    const POINTS: [(&str, i32); 7] = [
        ("pieces", 100),
        ("centralisation", 20),
        ("spread", -15),
        ("connectedness", 15),
        ("quads", 30),
        ("walls", 30),
        ("mobility", 8),
    ];
    let weight = |name: &str| {
        let (feature, side) = name.rsplit_once('_')?;
        let (_, points) = POINTS.iter().find(|(known, _)| *known == feature)?;
        Some(if side == "us" { *points } else { -points } * Linear::DIVISOR)
    };
    Linear::new(feature_names().map(|name| weight(name).unwrap_or(0)), Default::default())
}

/// The moves of a candidate.
#[derive(Clone, Copy)]
struct Line {
    moves: [Move; MAX_PLIES],
    plies: u8,
}

impl Line {
    fn played_on(&self, empty: &Game) -> Game {
        let mut game = empty.clone();
        self.moves[..self.plies.into()].iter().for_each(|&mv| game.play(mv));
        game
    }
}

/// The stream of distinct, reserved positions.
struct Candidates {
    found: Vec<Line>,
    seen: HashSet<u64>,
    reserve: Reserve,
    rng: Rng,
    plies: usize,
    max_plies: usize,
    misses: u32,
}

impl Candidates {
    fn new(empty: &Game, seed: u64) -> Self {
        let max_plies = MAX_PLIES.min(empty.ply_limit().saturating_sub(1));
        let reserve = Reserve::new(empty.start());
        let rng = loa_jobs::rng(seed, "match openings", 0);
        let plies = USUAL_PLIES.min(max_plies);
        Self { found: Vec::new(), seen: HashSet::new(), reserve, rng, plies, max_plies, misses: 0 }
    }

    /// Finds candidates until there are `count`, or no more.
    fn extend_to(
        &mut self,
        count: usize,
        empty: &Game,
        mut is_fit: impl FnMut(&Game) -> Result<bool, PlayerError>,
    ) -> Result<(), PlayerError> {
        while self.found.len() < count && self.misses < MISSES_TO_GIVE_UP {
            match self.walk(empty) {
                Some(line) if is_fit(&line.played_on(empty))? => {
                    self.found.push(line);
                    self.misses = 0;
                }
                _ if self.misses >= MISSES_TO_LENGTHEN && self.plies < self.max_plies => {
                    self.plies += 1;
                    self.misses = 0;
                }
                _ => self.misses += 1,
            }
        }
        Ok(())
    }

    /// Plays random moves, and looks among all the last moves for one that reaches a new reserved position.
    fn walk(&mut self, empty: &Game) -> Option<Line> {
        let mut position = *empty.position();
        let mut moves = [Move::PASS; MAX_PLIES];
        let (last, before) = moves[..self.plies].split_last_mut()?;
        for mv in before {
            *mv = *position.legal_moves().choose(&mut self.rng)?;
            position = position.play_unchecked(*mv);
        }
        *last = position.legal_moves().into_iter().find(|&mv| {
            let next = position.play_unchecked(mv);
            self.reserve.holds(&next) && !next.is_finished() && self.seen.insert(next.canonical_key())
        })?;
        Some(Line { moves, plies: self.plies as u8 })
    }
}

/// Judges built from one entrant, as many as there are threads asking.
struct JudgePool {
    entrant: Entrant,
    idle: Mutex<Vec<Judge>>,
}

impl JudgePool {
    fn new(entrant: Entrant) -> Self {
        Self { entrant, idle: Mutex::default() }
    }

    /// How far the game's last position favours either side.
    fn imbalance(&self, game: &Game) -> Result<i32, PlayerError> {
        let idle = lock(&self.idle).pop();
        let mut judge = idle.map_or_else(|| Judge::new(&self.entrant), Ok)?;
        let never = AtomicBool::new(false);
        judge.new_game(game, &never)?;
        let opinion = judge.score(game, &never)?.expect("nothing interrupts it");
        lock(&self.idle).push(judge);
        Ok(i32::from(opinion.score.0).abs())
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
