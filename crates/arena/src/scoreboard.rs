//! Turns games into evidence: joins them into pairs, and counts no game twice.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use loa_rules::{Ending, GameRecord, GameResult, Rules, Side};

use crate::ratings::{SeatResults, best_anchor};
use crate::summary::{Duel, LeftOut, MatchSummary, PlayerSummary};
use crate::{Anchor, Error, FirstPlayerAdvantage, MAX_PLAYERS, Pairing, Ratings, Sprt, Tally};

/// The player that ratings are anchored at, when it takes part and no other is chosen.
const USUAL_ANCHOR: &str = "classic";

/// What became of a game that was added.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Addition {
    /// It counts, with its partner if it has one.
    Counted,
    /// It waits for the other game of its pair.
    Waiting,
    /// It or its partner was seen before, so neither counts.
    Repeat,
    /// It has no result, or the same player on both sides.
    Unratable,
}

/// What the statistics need of one game.
#[derive(Clone, Copy)]
struct RatedGame {
    players: [usize; 2],
    result: GameResult,
    ending: Ending,
    /// Equal for games with the same players, moves and result. A result without moves has none, as nothing could show
    /// it to be a repeat.
    fingerprint: Option<u64>,
}

impl RatedGame {
    fn half_points(&self, player: usize) -> usize {
        let side = if self.players[0] == player { Side::First } else { Side::Second };
        (self.result.sign_for(side) + 1) as usize
    }
}

/// What a game shares with its partner, given the players' seats. Pair numbers alone recur from match to match.
#[derive(PartialEq, Eq, Hash)]
struct Seating {
    pair: u64,
    opening: u64,
    players: [usize; 2],
}

/// The evidence in a stream of games, which may come from several matches and in any order.
#[derive(Default)]
pub struct Scoreboard {
    names: Vec<String>,
    numbers: HashMap<String, usize>,
    faults: Vec<BTreeMap<Ending, u64>>,
    /// From the side of the lower-numbered player.
    tallies: BTreeMap<[usize; 2], Tally>,
    /// The same games, from the side of whoever moved first.
    seat_results: BTreeMap<[usize; 2], SeatResults>,
    waiting: HashMap<Seating, Vec<RatedGame>>,
    seen: HashSet<u64>,
    rules: Option<Rules>,
    left_out: LeftOut,
}

impl Scoreboard {
    /// Puts a player on the board, and gives its number. A match of two is told from the side of number 0.
    pub fn enter(&mut self, name: &str) -> Result<usize, Error> {
        if let Some(&number) = self.numbers.get(name) {
            return Ok(number);
        }
        if self.names.len() == MAX_PLAYERS {
            return Err(Error::TooManyPlayers);
        }
        self.numbers.insert(name.to_owned(), self.names.len());
        self.names.push(name.to_owned());
        self.faults.push(BTreeMap::new());
        Ok(self.names.len() - 1)
    }

    /// Adds a game, entering its players if they are new.
    pub fn add(&mut self, game: &GameRecord) -> Result<Addition, Error> {
        let Some(result) = game.result else {
            self.left_out.unfinished += 1;
            return Ok(Addition::Unratable);
        };
        if game.first == game.second {
            self.left_out.same_player += 1;
            return Ok(Addition::Unratable);
        }
        let earlier = *self.rules.get_or_insert(game.rules);
        if earlier != game.rules {
            return Err(Error::MixedRules { game: game.game, rules: game.rules, earlier });
        }
        let players = [self.enter(&game.first)?, self.enter(&game.second)?];
        let fingerprint = (!game.moves.is_empty()).then(|| hash((players, game.start, &game.moves, result)));
        let outcome = RatedGame { players, result, ending: game.ending, fingerprint };
        let Some(pair) = game.pair else { return Ok(self.count(&[outcome])) };

        let opening = hash((game.start, game.moves.get(..usize::from(game.opening_plies))));
        if let Some(partner) = self.take_waiting(&Seating { pair, opening, players: [players[1], players[0]] }) {
            return Ok(self.count(&[partner, outcome]));
        }
        self.waiting.entry(Seating { pair, opening, players }).or_default().push(outcome);
        self.left_out.half_pairs += 1;
        Ok(Addition::Waiting)
    }

    /// Counts games of self-play as left out, so that they need not be read.
    pub fn pass_over_selfplay(&mut self, games: u64) {
        self.left_out.same_player += games;
    }

    fn take_waiting(&mut self, seating: &Seating) -> Option<RatedGame> {
        let (seating, mut games) = self.waiting.remove_entry(seating)?;
        let partner = games.pop();
        if !games.is_empty() {
            self.waiting.insert(seating, games);
        }
        self.left_out.half_pairs -= 1;
        partner
    }

    /// Counts a single game or a pair.
    fn count(&mut self, games: &[RatedGame]) -> Addition {
        if games.iter().filter_map(|game| game.fingerprint).any(|fingerprint| self.seen.contains(&fingerprint)) {
            self.left_out.repeats += games.len() as u64;
            return Addition::Repeat;
        }
        let [a, b] = games[0].players;
        let players = [a.min(b), a.max(b)];
        let tally = self.tallies.entry(players).or_default();
        let seat_results = self.seat_results.entry(players).or_default();
        let won_by_first: usize = games.iter().map(|game| game.half_points(game.players[0])).sum();
        if let [one, other] = games {
            tally.add_pair([one, other].map(|game| game.half_points(players[0])));
            seat_results.pairs[won_by_first] += 1;
        } else {
            tally.singles[games[0].half_points(players[0])] += 1;
            seat_results.singles[usize::from(a > b)][won_by_first] += 1;
        }
        for game in games {
            self.seen.extend(game.fingerprint);
            for loser in players.into_iter().filter(|&player| game.ending.is_fault() && game.half_points(player) == 0) {
                *self.faults[loser].entry(game.ending).or_default() += 1;
            }
        }
        Addition::Counted
    }

    /// What player 0 scored against player 1.
    pub(crate) fn duel_tally(&self) -> Tally {
        self.tallies.get(&[0, 1]).copied().unwrap_or_default()
    }

    /// What moving first is worth, given the players' ratings in a [`summary`](Self::summary).
    pub fn first_player_advantage(&self, summary: &MatchSummary) -> FirstPlayerAdvantage {
        let elos: HashMap<_, _> =
            summary.players.iter().map(|player| (&player.rating.name, player.rating.elo)).collect();
        let elo = |player: usize| *elos.get(&self.names[player])?;
        let lead = |[a, b]: [usize; 2]| Some(elo(a)? - elo(b)?);
        FirstPlayerAdvantage::fit(self.seat_results.iter().map(|(&players, results)| (results, lead(players))))
    }

    /// Rates the players against the `anchors`, each written `NAME` or `NAME=ELO`. Without any, `classic` is rated 0, or
    /// else the last of the best connected. A test needs two players.
    ///
    /// It fails if no game counts, or if a player who was entered by name is in none of the games.
    pub fn summary(&self, anchors: &[String], sprt: Option<Sprt>) -> Result<MatchSummary, Error> {
        if self.tallies.is_empty() {
            return Err(Error::NothingToRate(self.left_out));
        }
        let waiting = self.waiting.keys().map(|seating| &seating.players);
        let seated: HashSet<usize> = self.tallies.keys().chain(waiting).flatten().copied().collect();
        let (present, absent): (Vec<usize>, _) = (0..self.names.len()).partition(|player| seated.contains(player));
        match absent.first() {
            Some(&absent) => Err(Error::unknown_player(&self.names[absent], present.iter().map(|&n| &*self.names[n]))),
            None => self.summary_so_far(anchors, sprt),
        }
    }

    /// As [`summary`](Self::summary), for players who may not have played yet.
    pub(crate) fn summary_so_far(&self, anchors: &[String], sprt: Option<Sprt>) -> Result<MatchSummary, Error> {
        if sprt.is_some() && self.names.len() != 2 {
            return Err(Error::SprtNeedsTwo(self.names.len()));
        }
        let met = |(&[a, b], &tally): (&[usize; 2], &Tally)| Pairing::new(&self.names[a], &self.names[b], tally);
        let pairings: Vec<Pairing> = self.tallies.iter().map(met).collect();
        let entered = self.names.iter().map(|name| Pairing::new(name, name, Tally::default()));
        let everyone: Vec<Pairing> = entered.chain(pairings.iter().cloned()).collect();
        let mut anchors = anchors.iter().map(|text| Anchor::read(text, &self.names)).collect::<Result<Vec<_>, _>>()?;
        if anchors.is_empty() {
            let usual = self.numbers.contains_key(USUAL_ANCHOR).then_some(USUAL_ANCHOR);
            anchors.push(Anchor::at_zero(usual.or_else(|| best_anchor(&everyone)).ok_or(Error::TooFewPlayers)?));
        }
        let ratings = Ratings::fit_to(&everyone, &anchors)?;
        let players = ratings.players.into_iter().map(|rating| {
            let faults = self.faults[self.numbers[&rating.name]].clone();
            PlayerSummary { rating, faults, speed: None }
        });
        let duel = <[String; 2]>::try_from(self.names.clone()).ok();
        Ok(MatchSummary {
            duel: duel.map(|names| Duel::new(Some(names), self.duel_tally(), sprt)),
            players: players.collect(),
            anchors,
            pairings,
            left_out: self.left_out,
            finish: None,
        })
    }
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
