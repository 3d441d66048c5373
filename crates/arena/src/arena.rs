//! Matches and tournaments: playing the schedule, and taking in new players.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use clap::value_parser;
use loa_jobs::{Changed, Context, Finish, Shard, Share, Sink, check_identity, run_in_order, tell_if_nothing_to_play};
use loa_referee::{Effort, Entrant, Played};
use loa_rules::GameRecord;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::book::OpeningCycle;
use crate::forfeits::FaultNotes;
use crate::pool::PlayerPool;
use crate::schedule::{Fixture, Schedule};
use crate::standings::Standings;
use crate::{AnchorSettings, Conditions, Error, Forfeits, MatchEnd, MatchSummary, Scoreboard, Speed, SprtSettings};

/// The most pairs that two players can be asked to play.
pub(crate) const MAX_PAIRS: u64 = 100_000_000;
const DEFAULT_PAIRS: u64 = 100;
const DEFAULT_SPRT_PAIRS: u64 = 100_000;
/// A clock, so that a slow feature pays for its cost.
const DEFAULT_CLOCK: &str = "1+0.01";
/// The key of a tournament's identity that says how many players it began with. It is there once another has joined.
const FOUNDERS_KEY: &str = "founders";
const STATUS_INTERVAL: Duration = Duration::from_millis(200);

/// How a match or a tournament is played.
#[derive(Clone, Debug, Default, Serialize, Deserialize, clap::Args)]
pub struct ArenaSettings {
    /// How many pairs of games each two players play [default: 100, or at most 100000 with --sprt]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=MAX_PAIRS))]
    pub pairs: Option<u64>,
    /// Have the first player meet each of the others, who do not meet each other
    #[arg(long)]
    pub gauntlet: bool,
    /// The ratings that are given.
    #[command(flatten)]
    #[serde(skip)]
    pub anchors: AnchorSettings,
    /// Play only every Nth pair, starting with number I. All N shards share one --out, which `loa elo` rates
    #[arg(long, value_name = "I/N")]
    #[serde(skip)]
    pub shard: Option<Shard>,
    /// The test that ends the match.
    #[command(flatten)]
    #[serde(flatten)]
    pub sprt: SprtSettings,
    /// Limits, openings and rules.
    #[command(flatten)]
    #[serde(flatten)]
    pub conditions: Conditions,
}

/// A match between two players, or a tournament between more.
///
/// Games are counted in the order of the schedule, whichever ends first. So short games cannot bias a test, and an
/// interrupted match goes on as if it had never stopped.
pub struct Arena {
    field: Field,
    standings: Standings,
}

/// The players, and all that decides their games. Game number `n` is half of pair `n / 2`.
struct Field {
    settings: ArenaSettings,
    pools: Vec<PlayerPool>,
    schedule: Schedule,
    book: OpeningCycle,
}

impl Arena {
    /// Checks the settings and starts each player once. Players who share a name are told apart by a number.
    ///
    /// The `judge` picks balanced openings when they are generated; without one, rules of thumb do.
    pub fn new(entrants: &[Entrant], judge: Option<&Entrant>, settings: &ArenaSettings) -> Result<Self, Error> {
        Self::with_book(entrants, settings, OpeningCycle::whole(settings.conditions.openings(judge)?))
    }

    pub(crate) fn with_book(entrants: &[Entrant], settings: &ArenaSettings, book: OpeningCycle) -> Result<Self, Error> {
        if entrants.len() < 2 {
            return Err(Error::TooFewPlayers);
        }
        let mut scoreboard = Scoreboard::default();
        let mut named = Vec::new();
        for entrant in entrants {
            let mut limited = settings.conditions.limited(entrant, DEFAULT_CLOCK)?;
            let mut copies = 1;
            while scoreboard.enter(limited.name())? < named.len() {
                copies += 1;
                limited.set("name", &format!("{} #{copies}", entrant.name()))?;
            }
            named.push(limited);
        }
        let sprt = settings.sprt.test();
        if sprt.is_some() && settings.shard.is_some() {
            return Err(Error::ShardedSprt);
        }
        // A wrong anchor or test should fail now, and not after the games.
        scoreboard.summary_so_far(&settings.anchors.anchor, sprt)?;

        let pools: Vec<PlayerPool> = named.iter().map(PlayerPool::new).collect::<Result<_, _>>()?;
        let schedule = Schedule::new(pools.len(), pools.len(), settings.gauntlet);
        let standings = Standings::new(&pools, schedule.meeting_count(), settings)?;
        Ok(Self { field: Field { settings: settings.clone(), pools, schedule, book }, standings })
    }

    /// Everything that must stay the same for saved games to be resumed. The number of pairs is not part of it.
    pub fn identity(&self) -> Value {
        let Field { settings, pools, book, schedule } = &self.field;
        let mut identity = settings.conditions.identity(&book.openings);
        identity["command"] = json!("arena");
        identity["players"] = pools.iter().map(|pool| pool.entrant.identity()).collect();
        identity["gauntlet"] = json!(settings.gauntlet);
        identity["sprt"] = json!(self.standings.sprt);
        if let Some(founders) = schedule.founders() {
            identity[FOUNDERS_KEY] = json!(founders);
        }
        identity
    }

    /// Continues the tournament whose identity is `saved`, if all its players are among these, in any order.
    /// It gives the names of the others, who join it. The saved identity must then be replaced with the new
    /// [`identity`](Self::identity). This comes before any game is [recalled](Self::recall).
    ///
    /// It fails, and changes nothing, if a saved player or a setting has changed.
    pub fn join(&mut self, saved: &Value) -> Result<Vec<String>, Changed> {
        let Some(places) = self.field.places_of(saved) else { return Ok(Vec::new()) };
        let mut before = self.identity();
        before["players"] = places.iter().map(|&place| before["players"][place].clone()).collect();
        before[FOUNDERS_KEY] = saved[FOUNDERS_KEY].clone();
        check_identity(saved, &before)?;

        let Field { settings, pools, schedule, .. } = &mut self.field;
        let saved_names: Vec<String> = places.iter().map(|&place| pools[place].entrant.name().into()).collect();
        let saved_place = |pool: &PlayerPool| saved_names.iter().position(|name| name == pool.entrant.name());
        pools.sort_by_key(|pool| saved_place(pool).unwrap_or(usize::MAX));
        let founders = saved[FOUNDERS_KEY].as_u64().map_or(places.len(), |count| count as usize).clamp(2, places.len());
        *schedule = Schedule::new(pools.len(), founders, settings.gauntlet);
        self.standings = Standings::new(pools, schedule.meeting_count(), settings).expect("these players were entered");
        Ok(pools[places.len()..].iter().map(|pool| pool.entrant.name().into()).collect())
    }

    /// An empty count of one player's forfeits, which knows the limits that it really plays under.
    pub(crate) fn forfeits_of(&self, player: usize) -> Forfeits {
        Forfeits::new(&self.field.pools[player].entrant, &self.field.settings.conditions.game)
    }

    /// The games that fall to this shard.
    pub fn share(&self) -> Share {
        let shard = self.field.settings.shard.unwrap_or(Shard::WHOLE);
        Share { shard, total: self.field.games(), in_pairs: true }
    }

    /// Counts the next games that an earlier run of the same match saved.
    pub fn recall(&mut self, games: &[GameRecord]) -> Result<(), Error> {
        let mut meetings = Vec::new();
        for game in games {
            if self.standings.games.is_multiple_of(2) {
                let scoreboard = &mut self.standings.scoreboard;
                meetings.push([scoreboard.enter(&game.first)?, scoreboard.enter(&game.second)?]);
            }
            self.standings.count(game)?;
        }
        self.field.schedule.recall(meetings);
        Ok(())
    }

    /// Plays the remaining games into `sink`, whose earlier games must have been [recalled](Self::recall).
    pub fn play(self, sink: &mut dyn Sink<GameRecord>, context: &Context) -> Result<MatchSummary, Error> {
        let share = self.share();
        let Self { field, mut standings } = self;
        Error::check_recalled(standings.games, sink.stored())?;
        let progress = &*context.progress;
        let anchors = &field.settings.anchors.anchor;
        let total = if standings.end.is_some() { standings.games } else { share.size() };
        let mut efforts = vec![Effort::default(); field.pools.len()];
        let mut notes = FaultNotes::default();
        let mut shown = Instant::now();

        let conditions = &field.settings.conditions;
        standings.check_forfeits(total, conditions)?;
        tell_if_nothing_to_play("the match", standings.games, total, progress);
        field.book.openings.tell_duplicates(progress);
        progress.begin("arena", "games", standings.games, total);
        let finish = run_in_order(
            standings.games..total,
            &PlayerPool::sharing_cores(&field.pools, context),
            || Ok(()),
            |(), nth| field.play(share.item(nth), context),
            |nth, played| {
                notes.tell(&played, progress);
                for (player, effort) in field.seating(share.item(nth)).into_iter().zip(played.effort) {
                    efforts[player] += effort;
                }
                standings.count(&played.record)?;
                sink.push(played.record).map_err(Error::Sink)?;
                progress.advance(1);
                standings.check_forfeits(total, conditions)?;
                if shown.elapsed() >= STATUS_INTERVAL {
                    standings.show(anchors, total, progress)?;
                    shown = Instant::now();
                }
                Ok(if standings.end.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
            },
        );
        progress.end();
        let flushed = sink.flush().map_err(Error::Sink);
        let finish = finish.and_then(|finish| flushed.map(|()| finish))?;
        for forfeits in standings.forfeits.iter().filter(|forfeits| forfeits.are_decisive()) {
            progress.note(&format!("warning: {forfeits}"));
        }

        let mut summary = standings.scoreboard.summary_so_far(anchors, standings.sprt)?;
        summary.finish = standings.end.or(Some(match finish {
            Finish::Stopped => MatchEnd::Stopped,
            _ => MatchEnd::Complete,
        }));
        for player in &mut summary.players {
            player.speed = speed(&efforts[standings.scoreboard.enter(&player.rating.name)?]);
        }
        Ok(summary)
    }
}

impl Field {
    fn games(&self) -> u64 {
        let default = if self.settings.sprt.sprt.is_some() { DEFAULT_SPRT_PAIRS } else { DEFAULT_PAIRS };
        2 * self.schedule.pairs(self.settings.pairs.unwrap_or(default))
    }

    /// The index here of each player of a `saved` identity, if this is a tournament that has them all. It is `None` for
    /// a match of two, whose order sets the side of its result; for a gauntlet with another first player; and for a
    /// shard, since the shards could not agree on when the new player joined.
    fn places_of(&self, saved: &Value) -> Option<Vec<usize>> {
        let place = |player: &Value| self.pools.iter().position(|pool| player["name"] == pool.entrant.name());
        let places: Vec<usize> = saved["players"].as_array()?.iter().map(place).collect::<Option<_>>()?;
        let is_whole = self.settings.shard.is_none_or(|shard| shard == Shard::WHOLE);
        let keeps_its_host = !self.settings.gauntlet || places.first() == Some(&0);
        let has_room = self.pools.len() > 2 && (2..=self.pools.len()).contains(&places.len());
        (has_room && is_whole && keeps_its_host).then_some(places)
    }

    /// Who moves first and second in a game.
    fn seating(&self, game: u64) -> [usize; 2] {
        let [a, b] = self.schedule.fixture(game / 2).meeting;
        if game.is_multiple_of(2) { [a, b] } else { [b, a] }
    }

    /// Generated openings never run out, so each pair has a new one.
    fn opening(&self, pair: u64) -> u64 {
        let Fixture { meeting, round } = self.schedule.fixture(pair);
        self.book.count().map_or(pair, |count| self.schedule.place_in_book(meeting, count) + round)
    }

    fn play(&self, game: u64, context: &Context) -> Result<Option<Played>, Error> {
        let pools = self.seating(game).map(|player| &self.pools[player]);
        let opening = self.book.get(self.opening(game / 2))?;
        PlayerPool::play(pools, |_, _| Ok(()), opening, game, &self.settings.conditions, context)
    }
}

fn speed(effort: &Effort) -> Option<Speed> {
    let moves = effort.moves as f64;
    let seconds = effort.time.as_secs_f64();
    let nodes = (effort.nodes > 0).then_some(effort.nodes as f64);
    (effort.moves > 0).then(|| Speed {
        nodes_per_second: nodes.filter(|_| seconds > 0.0).map(|nodes| nodes / seconds),
        nodes_per_move: nodes.map(|nodes| nodes / moves),
        seconds_per_move: seconds / moves,
    })
}
