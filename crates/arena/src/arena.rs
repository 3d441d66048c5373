//! Matches and tournaments: who meets whom on which opening, and when to stop.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use clap::value_parser;
use loa_jobs::{Context, Finish, Progress, Shard, Share, Sink, run_in_order, tell_if_nothing_to_play};
use loa_referee::{Effort, Entrant, Played};
use loa_rules::{GameRecord, Side};
use loa_wording::printable;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::book::OpeningCycle;
use crate::forfeits::FaultNotes;
use crate::pool::PlayerPool;
use crate::{Conditions, Duel, Entry, Error, Forfeits, MatchEnd, Scoreboard, Speed, Sprt, SprtSettings, Summary};

/// The most pairs that two players can be asked to play.
pub(crate) const MAX_PAIRS: u64 = 100_000_000;
const DEFAULT_PAIRS: u64 = 100;
const DEFAULT_SPRT_PAIRS: u64 = 100_000;
/// A clock, so that a slow feature pays for its cost.
const DEFAULT_CLOCK: &str = "1+0.01";
/// Players who have only repeated their games for this many rounds have nothing more to show.
const REPEATED_ROUNDS: u64 = 8;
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
    /// The name of the player who is rated 0 [default: classic, or else the last well-connected player]
    #[arg(long, value_name = "NAME")]
    pub anchor: Option<String>,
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
    schedule: Schedule,
    standings: Standings,
}

/// Game number `n` is half of pair `n / 2`, and each round has one pair for every meeting.
struct Schedule {
    settings: ArenaSettings,
    pools: Vec<PlayerPool>,
    meetings: Vec<[usize; 2]>,
    book: OpeningCycle,
}

struct Standings {
    scoreboard: Scoreboard,
    sprt: Option<Sprt>,
    games: u64,
    /// One for each player, in the order of the scoreboard.
    forfeits: Vec<Forfeits>,
    /// How many more repeated pairs in a row end the match.
    repeats_left: u64,
    max_repeats: u64,
    end: Option<MatchEnd>,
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
        scoreboard.summary_so_far(settings.anchor.as_deref(), sprt)?;

        let hosts = if settings.gauntlet { 1 } else { named.len() };
        let meetings: Vec<_> = (0..hosts).flat_map(|a| (a + 1..named.len()).map(move |b| [a, b])).collect();
        let pools: Vec<PlayerPool> = named.iter().map(PlayerPool::new).collect::<Result<_, _>>()?;
        let forfeits = pools.iter().map(|pool| Forfeits::new(&pool.entrant, &settings.conditions.game)).collect();
        // A shard cannot tell whether the others still find new games.
        let is_split = settings.shard.is_some_and(|shard| shard != Shard::WHOLE);
        let repeats_left = if is_split { u64::MAX } else { REPEATED_ROUNDS * meetings.len() as u64 };
        Ok(Self {
            schedule: Schedule { settings: settings.clone(), pools, meetings, book },
            standings: Standings {
                scoreboard,
                sprt,
                games: 0,
                forfeits,
                repeats_left,
                max_repeats: repeats_left,
                end: None,
            },
        })
    }

    /// Everything that must stay the same for saved games to be resumed. The number of pairs is not part of it.
    pub fn identity(&self) -> Value {
        let Schedule { settings, pools, book, .. } = &self.schedule;
        let mut identity = settings.conditions.identity(&book.openings);
        identity["command"] = json!("arena");
        identity["players"] = pools.iter().map(|pool| pool.entrant.identity()).collect();
        identity["gauntlet"] = json!(settings.gauntlet);
        identity["sprt"] = json!(self.standings.sprt);
        identity
    }

    /// An empty count of one player's forfeits, which knows the limits that it really plays under.
    pub(crate) fn forfeits_of(&self, player: usize) -> Forfeits {
        Forfeits::new(&self.schedule.pools[player].entrant, &self.schedule.settings.conditions.game)
    }

    /// The games that fall to this shard.
    pub fn share(&self) -> Share {
        let shard = self.schedule.settings.shard.unwrap_or(Shard::WHOLE);
        Share { shard, total: self.schedule.games(), in_pairs: true }
    }

    /// Counts the next games that an earlier run of the same match saved.
    pub fn recall(&mut self, games: &[GameRecord]) -> Result<(), Error> {
        games.iter().try_for_each(|game| self.standings.count(game))
    }

    /// Plays the remaining games into `sink`, whose earlier games must have been [recalled](Self::recall).
    pub fn play(self, sink: &mut dyn Sink<GameRecord>, context: &Context) -> Result<Summary, Error> {
        let share = self.share();
        let Self { schedule, mut standings } = self;
        Error::check_recalled(standings.games, sink.stored())?;
        let progress = &*context.progress;
        let anchor = schedule.settings.anchor.as_deref();
        let total = if standings.end.is_some() { standings.games } else { share.size() };
        let mut efforts = vec![Effort::default(); schedule.pools.len()];
        let mut notes = FaultNotes::default();
        let mut shown = Instant::now();

        let conditions = &schedule.settings.conditions;
        standings.check_forfeits(total, conditions)?;
        tell_if_nothing_to_play("the match", standings.games, total, progress);
        schedule.book.tell_duplicates(progress);
        progress.begin("arena", "games", standings.games, total);
        let finish = run_in_order(
            standings.games..total,
            &PlayerPool::sharing_cores(&schedule.pools, context),
            || Ok(()),
            |(), nth| schedule.play(share.item(nth), context),
            |nth, played| {
                notes.tell(&played, progress);
                for (player, effort) in schedule.seating(share.item(nth)).into_iter().zip(played.effort) {
                    efforts[player] += effort;
                }
                standings.count(&played.record)?;
                sink.push(played.record).map_err(Error::Sink)?;
                progress.advance(1);
                standings.check_forfeits(total, conditions)?;
                if shown.elapsed() >= STATUS_INTERVAL {
                    standings.show(anchor, total, progress)?;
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

        let mut summary = standings.scoreboard.summary_so_far(anchor, standings.sprt)?;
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

impl Schedule {
    fn games(&self) -> u64 {
        let default = if self.settings.sprt.sprt.is_some() { DEFAULT_SPRT_PAIRS } else { DEFAULT_PAIRS };
        2 * self.settings.pairs.unwrap_or(default) * self.meetings.len() as u64
    }

    /// Who moves first and second in a game.
    fn seating(&self, game: u64) -> [usize; 2] {
        let [a, b] = self.meetings[(game / 2 % self.meetings.len() as u64) as usize];
        if game.is_multiple_of(2) { [a, b] } else { [b, a] }
    }

    /// Meetings get different openings, since their results are taken to be independent. Each starts at its own
    /// place in a book of known length, so that it sees the whole book before any opening again.
    fn opening(&self, game: u64) -> u64 {
        let pair = game / 2;
        let meetings = self.meetings.len() as u64;
        self.book.count().map_or(pair, |count| pair / meetings + pair % meetings * (count / meetings).max(1))
    }

    fn play(&self, game: u64, context: &Context) -> Result<Option<Played>, Error> {
        let pools = self.seating(game).map(|player| &self.pools[player]);
        let opening = self.book.get(self.opening(game))?;
        PlayerPool::play(pools, |_, _| Ok(()), opening, game, &self.settings.conditions, context)
    }
}

impl Standings {
    fn count(&mut self, game: &GameRecord) -> Result<(), Error> {
        self.games += 1;
        for (name, side) in [(&game.first, Side::First), (&game.second, Side::Second)] {
            if let Some(forfeits) = self.forfeits.get_mut(self.scoreboard.enter(name)?) {
                forfeits.count(game, &[side]);
            }
        }
        match self.scoreboard.add(game)? {
            Entry::Counted => {
                self.repeats_left = self.max_repeats;
                let verdict = self.sprt.and_then(|sprt| sprt.judge(&self.scoreboard.duel_tally()).verdict);
                self.end = verdict.map(|_| MatchEnd::Verdict);
            }
            Entry::Repeat => {
                self.repeats_left = self.repeats_left.saturating_sub(1);
                self.end = (self.repeats_left == 0).then_some(MatchEnd::Repeating);
            }
            Entry::Waiting | Entry::Unratable => {}
        }
        Ok(())
    }

    /// Stops a match of `total` games that forfeits decide, unless it is over anyway.
    fn check_forfeits(&self, total: u64, conditions: &Conditions) -> Result<(), Error> {
        if self.games >= total || self.end.is_some() {
            return Ok(());
        }
        self.forfeits.iter().try_for_each(|forfeits| conditions.check_forfeits(forfeits))
    }

    /// Updates the live line, and the number of games that a test can expect to take.
    fn show(&self, anchor: Option<&str>, total: u64, progress: &dyn Progress) -> Result<(), Error> {
        let summary = self.scoreboard.summary_so_far(anchor, self.sprt)?;
        let leader = &summary.players[0].rating;
        let lead = || format!("{} leads, Elo {:+.0}", printable(&leader.name), leader.elo.unwrap_or_default());
        progress.status(&summary.duel.as_ref().map_or_else(lead, Duel::live_line));
        if let Some(sprt) = self.sprt {
            let pairs_left = sprt.expected_pairs_left(&self.scoreboard.duel_tally());
            progress.expect(total.min(self.games.saturating_add(pairs_left.saturating_mul(2))));
        }
        Ok(())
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
