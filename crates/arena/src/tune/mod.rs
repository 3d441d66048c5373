//! Tuning a player's numbers by playing it against itself.

mod parameters;
mod result;
mod spsa;

use std::ops::ControlFlow;

use clap::value_parser;
use loa_jobs::{Context, Finish, Sink, run_in_order, tell_if_nothing_to_play};
use loa_referee::{Entrant, Played};
use loa_rules::{GameRecord, Side};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use self::parameters::Variation;
use self::spsa::Spsa;
use crate::arena::MAX_PAIRS;
use crate::book::OpeningCycle;
use crate::forfeits::FaultNotes;
use crate::pool::PlayerPool;
use crate::{Arena, ArenaSettings, Conditions, Error, Forfeits};

pub use parameters::{Parameter, ParameterChoice};
pub use result::{TuneSummary, TunedValue};

/// Tuning needs many games more than it needs good ones.
const DEFAULT_CLOCK: &str = "0.2+0.002";
/// The names of a pair's two players in the saved games.
const TRIAL_NAMES: [&str; 2] = ["plus", "minus"];

/// What is tuned, and for how long.
#[derive(Clone, Debug, Serialize, Deserialize, clap::Args)]
pub struct TuneSettings {
    /// Tune this search parameter, linear weight or engine option. Repeat the flag for more
    /// [default: every search parameter, or every numeric option that the player does not set]
    #[arg(long, value_name = "NAME[=MIN..MAX][:STEP]", value_delimiter = ',')]
    pub param: Vec<ParameterChoice>,
    /// Tune every linear weight
    #[arg(long)]
    pub weights: bool,
    /// How many pairs of games to tune on
    #[arg(long, value_name = "N", default_value_t = 4000, value_parser = value_parser!(u64).range(1..=MAX_PAIRS))]
    pub pairs: u64,
    /// How many pairs the tuned values play against the starting ones at the end. 0 skips that match
    #[arg(long, value_name = "N", default_value_t = 500, value_parser = value_parser!(u64).range(..=MAX_PAIRS))]
    pub match_pairs: u64,
    /// How many pairs are played between updates of the values. Use at least twice the number of threads
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = value_parser!(u64).range(1..=1 << 16))]
    pub batch: u64,
    /// How far one won game moves a value at first, as a share of its step
    #[arg(long, value_name = "SHARE", default_value_t = 0.02, value_parser = rate)]
    pub rate: f64,
    /// Limits, openings and rules.
    #[command(flatten)]
    #[serde(flatten)]
    pub conditions: Conditions,
}

fn rate(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&rate| rate > 0.0 && rate <= 1.0).ok_or("expected a number above 0 and at most 1")
}

/// A tuning run. Its games are its whole state: the values follow from their results and the seed.
pub struct Tuner {
    settings: TuneSettings,
    /// The player as it was given, without the run's limits.
    original: Entrant,
    pool: PlayerPool,
    tuning_book: OpeningCycle,
    closing_book: OpeningCycle,
    course: Course,
}

struct Course {
    spsa: Spsa,
    games: u64,
    /// The first trial player's wins minus its losses in the pair that is being played.
    lead: i8,
    forfeits: Forfeits,
}

impl Tuner {
    /// Finds what is to be tuned and starts the player once. The `judge` is as for [`Arena::new`].
    pub fn new(player: &Entrant, judge: Option<&Entrant>, settings: &TuneSettings) -> Result<Self, Error> {
        let [tuning_book, closing_book] = OpeningCycle::halves(settings.conditions.openings(judge)?)?;
        let limited = settings.conditions.limited(player, DEFAULT_CLOCK)?;
        let parameters = parameters::choose(&limited, settings)?;
        let pool = PlayerPool::new(&limited)?;
        let forfeits = Forfeits::new(&pool.entrant, &settings.conditions.game);
        let spsa = Spsa::new(parameters, settings.conditions.seed, settings.rate, settings.batch);
        Ok(Self {
            settings: settings.clone(),
            original: player.clone(),
            pool,
            tuning_book,
            closing_book,
            course: Course { spsa, games: 0, lead: 0, forfeits },
        })
    }

    /// Everything that must stay the same for saved games to be resumed. The numbers of pairs are not part of it.
    pub fn identity(&self) -> Value {
        let mut identity = self.settings.conditions.identity(&self.tuning_book.openings);
        identity["command"] = json!("tune");
        identity["player"] = self.pool.entrant.identity();
        identity["param"] = json!(self.course.spsa.parameters);
        identity["batch"] = json!(self.settings.batch);
        identity["rate"] = json!(self.settings.rate);
        identity
    }

    /// Learns from the next games that an earlier run saved.
    pub fn recall(&mut self, games: &[GameRecord]) {
        games.iter().for_each(|game| self.course.count(game));
    }

    /// Plays the remaining games into `sink`, whose earlier games must have been [recalled](Self::recall).
    pub fn play(&mut self, sink: &mut dyn Sink<GameRecord>, context: &Context) -> Result<(), Error> {
        Error::check_recalled(self.course.games, sink.stored())?;
        tell_if_nothing_to_play("tuning", self.course.games, 2 * self.settings.pairs, &*context.progress);
        context.progress.begin("tune", "games", self.course.games, 2 * self.settings.pairs);
        let played = self.play_batches(sink, &PlayerPool::sharing_cores(std::slice::from_ref(&self.pool), context));
        context.progress.end();
        played.and(sink.flush().map_err(Error::Sink))
    }

    /// Whether all the pairs have been played.
    pub fn is_finished(&self) -> bool {
        self.course.games >= 2 * self.settings.pairs
    }

    fn play_batches(&mut self, sink: &mut dyn Sink<GameRecord>, context: &Context) -> Result<(), Error> {
        let batch_games = 2 * self.settings.batch;
        let mut notes = FaultNotes::default();
        while !self.is_finished() {
            self.settings.conditions.check_forfeits(&self.course.forfeits)?;
            let first = self.course.games;
            let end = (first + 1).next_multiple_of(batch_games).min(2 * self.settings.pairs);
            let trials: Vec<_> = (first / 2..end / 2).map(|pair| self.trial(pair)).collect();
            let Self { settings, pool, tuning_book, course, .. } = self;
            let play = |(): &mut (), game: u64| {
                let seats = if game.is_multiple_of(2) { [0, 1] } else { [1, 0] };
                let trial = &trials[(game / 2 - first / 2) as usize];
                let prepare = |seat: usize, player: &mut Box<_>| trial[seats[seat]].apply_to_player(player);
                let opening = tuning_book.get(game / 2)?;
                let mut played = PlayerPool::play([pool; 2], prepare, opening, game, &settings.conditions, context)?;
                if let Some(Played { record, .. }) = &mut played {
                    [record.first, record.second] = seats.map(|player| TRIAL_NAMES[player].to_owned());
                }
                Ok(played)
            };
            let deliver = |_, played: Played| {
                notes.tell(&played, &*context.progress);
                course.count(&played.record);
                context.progress.advance(1);
                sink.push(played.record).map_err(Error::Sink)?;
                settings.conditions.check_forfeits(&course.forfeits).map(ControlFlow::Continue)
            };
            if run_in_order(first..end, context, || Ok(()), play, deliver)? == Finish::Stopped {
                break;
            }
            context.progress.status(&self.live_line());
        }
        Ok(())
    }

    fn trial(&self, pair: u64) -> [Variation; 2] {
        self.course.spsa.trial(pair).map(|values| self.variation(&values))
    }

    fn variation(&self, values: &[i64]) -> Variation {
        Variation::new(&self.original, &self.course.spsa.parameters, values)
    }

    /// The match of the tuned values against the starting ones, on openings that tuning never sees.
    ///
    /// There is none if tuning is unfinished or no pairs were asked for.
    pub fn closing_match(self) -> Result<Option<Arena>, Error> {
        if !self.is_finished() || self.settings.match_pairs == 0 {
            return Ok(None);
        }
        let mut start = self.pool.entrant.clone();
        let mut tuned = self.variation(&self.course.spsa.result()).applied_to(&start)?;
        tuned.set("name", "tuned")?;
        start.set("name", "start")?;
        drop(self.pool);
        let pairs = Some(self.settings.match_pairs);
        let conditions = self.settings.conditions;
        let settings = ArenaSettings { pairs, conditions, ..ArenaSettings::default() };
        Arena::with_book(&[tuned, start], &settings, self.closing_book).map(Some)
    }
}

impl Course {
    fn count(&mut self, game: &GameRecord) {
        let opens_pair = self.games.is_multiple_of(2);
        let side = if opens_pair { Side::First } else { Side::Second };
        self.lead += game.result.map_or(0, |result| result.sign_for(side));
        self.forfeits.count(game, &[Side::First, Side::Second]);
        self.games += 1;
        if !opens_pair {
            self.spsa.learn(std::mem::take(&mut self.lead));
        }
    }
}
