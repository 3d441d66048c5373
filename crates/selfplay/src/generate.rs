//! Self-play.

use std::hash::{BuildHasher, RandomState};
use std::ops::ControlFlow;
use std::time::Instant;

use loa_jobs::{Context, Rng, Shard, Share, Sink, Stop, run_in_order};
use loa_referee::{Entrant, GameSettings, Played, Player, PlayerLimits, Reserve, Seats, Steering, play_steered_game};
use loa_rules::{Game, GameRecord};
use rand::RngExt;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{Error, Exploration, OpeningRotation, PlyRange, SelfplaySummary};

/// Raise this when a change gives other games for the same settings, so that old datasets are not resumed with them.
const VERSION: u32 = 1;
/// The seed of shards that are given none, since they cannot agree on a drawn one.
const SHARED_SEED: u64 = 1;
/// The limit of a player that has none. Many cheap games teach more than few deep ones.
const USUAL_SOFT_NODES: u64 = 400;
/// The random plies that a game opens with, unless it has a book.
const USUAL_OPENING_PLIES: PlyRange = PlyRange { min: 5, max: 12 };
/// How many openings are tried for one game.
const MAX_ATTEMPTS: u32 = 10_000;
/// After this many attempts the opening gets a ply longer: with very few random plies, all may lead into the reserve.
const ATTEMPTS_TO_LENGTHEN: u32 = 100;

/// What decides the games, and how many there are.
#[derive(Clone, Debug, PartialEq, clap::Args, Serialize, Deserialize)]
pub struct SelfplaySettings {
    /// How many games the dataset should hold. Raise this to extend a dataset
    #[arg(long, value_name = "N", default_value_t = Self::default().games, value_parser = clap::value_parser!(u64).range(1..1 << 48))]
    pub games: u64,
    /// The seed of the openings.
    #[arg(skip = SHARED_SEED)]
    pub seed: u64,
    /// How many random plies each game opens with: a number, or a range to draw from [default: 5-12; with --openings, 0 on the first pass through the book and a few after that]
    #[arg(long, value_name = "MIN-MAX")]
    pub opening_plies: Option<PlyRange>,
    /// The openings that the random plies follow, if the games do not all begin at the start.
    #[arg(skip)]
    #[serde(skip)]
    pub book: Option<OpeningRotation>,
    /// The chance that a side which is well ahead plays a random move, which keeps games open for longer
    #[arg(long, value_name = "CHANCE", default_value_t)]
    #[serde(default, skip_serializing_if = "Exploration::is_off")]
    pub explore: Exploration,
    /// Play only every Nth game, starting with number I. All N shards share one --out
    #[arg(long, value_name = "I/N")]
    #[serde(skip)]
    pub shard: Option<Shard>,
    /// Where games start and how they end.
    #[command(flatten)]
    #[serde(flatten)]
    pub game: GameSettings,
}

impl SelfplaySettings {
    /// Takes the seed that was `given`. Without one, a shard keeps the shared seed, a dataset that has been started keeps
    /// the one in its `stored` [`identity`], and a new dataset draws its own.
    pub fn choose_seed(&mut self, given: Option<u64>, stored: Option<&Value>) {
        // Short enough to type again, and for JavaScript and spreadsheets to hold exactly.
        let drawn = || RandomState::new().hash_one(()) >> 32;
        let shared = self.shard.map(|_| SHARED_SEED);
        self.seed = given.or(shared).or_else(|| stored?["seed"].as_u64()).unwrap_or_else(drawn);
    }

    /// The games that fall to this shard.
    pub fn share(&self) -> Share {
        Share { shard: self.shard.unwrap_or(Shard::WHOLE), total: self.games, in_pairs: false }
    }

    /// The random plies of game `index`.
    fn random_plies(&self, index: u64) -> PlyRange {
        let usual = || self.book.as_ref().map_or(USUAL_OPENING_PLIES, |book| book.usual_random_plies(index));
        self.opening_plies.unwrap_or_else(usual)
    }
}

impl Default for SelfplaySettings {
    fn default() -> Self {
        Self {
            games: 10_000,
            seed: SHARED_SEED,
            opening_plies: None,
            book: None,
            explore: Exploration::default(),
            shard: None,
            game: GameSettings::default(),
        }
    }
}

/// All that decides game *i*, which a dataset must share to be resumed. How many games there are is no part of it.
pub fn identity(entrant: &Entrant, settings: &SelfplaySettings) -> Value {
    let mut identity = json!({ "selfplay": VERSION, "player": with_limits(entrant).identity() });
    if let (Some(all), Value::Object(settings)) = (identity.as_object_mut(), json!(settings)) {
        all.extend(settings.into_iter().filter(|(key, _)| key != "games"));
    }
    match &settings.book {
        Some(book) => identity["openings"] = book.identity(),
        None => identity["opening_plies"] = json!(settings.random_plies(0)),
    }
    identity
}

/// Plays the games that `sink` still lacks, on the context's threads, and stores them in order.
///
/// ```
/// use loa_referee::{Entrant, Shipped};
/// use loa_selfplay::{SelfplaySettings, generate};
///
/// let player = Entrant::resolve(&"classic,depth=1".parse()?, &Shipped::default())?;
/// let mut games = Vec::new();
/// generate(&player, &SelfplaySettings { games: 10, ..Default::default() }, &mut games, &loa_jobs::Context::silent(2))?;
/// assert_eq!(games.len(), 10);
/// # Ok::<(), loa_selfplay::Error>(())
/// ```
pub fn generate(
    entrant: &Entrant,
    settings: &SelfplaySettings,
    sink: &mut dyn Sink<GameRecord>,
    context: &Context,
) -> Result<SelfplaySummary, Error> {
    let entrant = with_limits(entrant).with_timeout(&settings.game);
    let started = Instant::now();
    let mut summary = SelfplaySummary { seed: Some(settings.seed), ..SelfplaySummary::default() };
    let share = settings.share();
    context.progress.begin("selfplay", "games", sink.stored(), share.size());
    let finish = run_in_order(
        sink.stored()..share.size(),
        context,
        || Ok(entrant.build()?),
        |player, nth| play(&mut **player, settings, share.item(nth), &context.stop),
        |nth, Played { record, effort, .. }| {
            summary.count(&record, effort[0].nodes.saturating_add(effort[1].nodes));
            context.progress.advance(1);
            sink.push(GameRecord { game: share.item(nth), ..record }).map(ControlFlow::Continue).map_err(Error::Storage)
        },
    );
    context.progress.end();
    finish.and(sink.flush().map_err(Error::Storage))?;
    Ok(summary.close(sink.stored(), share.size(), started.elapsed()))
}

fn with_limits(entrant: &Entrant) -> Entrant {
    entrant.with_limits_if_needed(&PlayerLimits { soft_nodes: Some(USUAL_SOFT_NODES), ..Default::default() })
}

/// Plays game `index`. One that reaches a position kept for matches is dropped there, and drawn again, unless the
/// user's book leads there.
fn play(
    player: &mut dyn Player,
    settings: &SelfplaySettings,
    index: u64,
    stop: &Stop,
) -> Result<Option<Played>, Error> {
    let mut rng = loa_jobs::rng(settings.seed, "selfplay", index);
    let reserve = Reserve::new(settings.game.start);
    let is_for_training = |game: &Game| settings.book.is_some() || !reserve.holds(game.position());
    let start = || settings.book.as_ref().map_or_else(|| settings.game.new_game(), |book| book.opening(index));
    for attempt in 0..MAX_ATTEMPTS {
        let PlyRange { min, max } = settings.random_plies(index);
        let plies = rng.random_range(u32::from(min)..=max.into()) + attempt / ATTEMPTS_TO_LENGTHEN;
        let Some(opening) = random_opening(start(), plies, &mut rng, is_for_training) else {
            continue;
        };
        let seed = rng.random();
        let mut deviate = |game: &Game, score| settings.explore.deviation(game, score, &mut rng);
        let steering = Steering { is_wanted: &is_for_training, deviate: &mut deviate };
        let played = play_steered_game(opening, Seats::One(player), &settings.game, seed, stop, steering)?;
        if played.is_some() || stop.is_due() {
            return Ok(played);
        }
    }
    Err(Error::NoOpening { plies: settings.random_plies(index) })
}

fn random_opening(mut game: Game, plies: u32, rng: &mut Rng, is_allowed: impl Fn(&Game) -> bool) -> Option<Game> {
    for _ in 0..plies {
        game.play(*game.legal_moves().choose(rng)?);
        if game.outcome().is_some() || !is_allowed(&game) {
            return None;
        }
    }
    Some(game)
}
