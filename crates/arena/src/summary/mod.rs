//! What a match or a set of games showed, as data, as JSON and as text.

mod table;
mod text;

use std::collections::BTreeMap;

use loa_rules::Ending;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::{Anchor, Estimate, PRIOR, Pairing, Pentanomial, Rating, Sprt, SprtState, Tally};

pub(crate) use table::{Align, TextTable};

/// The result between two players, from the side of the first.
#[derive(Clone, Debug, PartialEq)]
pub struct Duel {
    /// The two players, unless only counts were given.
    pub names: Option<[String; 2]>,
    /// The games that count.
    pub tally: Tally,
    /// The first player's lead.
    pub estimate: Estimate,
    /// The test, if one was asked for, and where it stands.
    pub sprt: Option<(Sprt, SprtState)>,
}

impl Duel {
    pub(crate) fn new(names: Option<[String; 2]>, tally: Tally, sprt: Option<Sprt>) -> Self {
        Self { names, tally, estimate: tally.estimate(), sprt: sprt.map(|sprt| (sprt, sprt.judge(&tally))) }
    }

    /// Losses, draws and wins. Counts of pairs do not tell two draws from a win and a loss, so they have none.
    fn results(&self) -> Option<[u64; 3]> {
        self.names.is_some().then(|| self.tally.results())
    }
}

/// How hard a player searched, in the games that this run played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Speed {
    /// `None` for a player that reports no nodes.
    pub nodes_per_second: Option<f64>,
    /// `None` for a player that reports no nodes.
    pub nodes_per_move: Option<f64>,
    /// As the referee measured it.
    pub seconds_per_move: f64,
}

/// One player's part in the result.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PlayerSummary {
    /// Its name, points and rating.
    #[serde(flatten)]
    pub rating: Rating,
    /// The games that it lost by a fault, by cause.
    pub faults: BTreeMap<Ending, u64>,
    /// `None` if this run played none of its games.
    #[serde(flatten)]
    pub speed: Option<Speed>,
}

/// The games that are not evidence, by reason.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct LeftOut {
    /// Move for move the same as an earlier game of the same players, or paired with such a game.
    pub repeats: u64,
    /// The other game of the pair is missing.
    pub half_pairs: u64,
    /// There is no result.
    pub unfinished: u64,
    /// Both sides have the same name.
    pub same_player: u64,
}

/// Why a match ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum MatchEnd {
    /// Every pair was played.
    Complete,
    /// The test reached a verdict.
    Verdict,
    /// The openings ran out, and the players only repeated their games.
    Repeating,
    /// It was interrupted or ran out of time, and can be resumed.
    Stopped,
}

/// What a match or a set of games showed. It prints as a report and serialises as one flat object.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MatchSummary {
    /// Present when there are exactly two players.
    pub duel: Option<Duel>,
    /// Strongest first.
    pub players: Vec<PlayerSummary>,
    /// The players whose ratings are given and not fitted.
    pub anchors: Vec<Anchor>,
    /// The games between each two players who met.
    pub pairings: Vec<Pairing>,
    /// The games that do not count.
    pub left_out: LeftOut,
    /// `None` for saved games.
    pub finish: Option<MatchEnd>,
}

impl MatchSummary {
    /// The summary of a match of which only the five counts are known.
    pub fn of_counts(counts: Pentanomial, sprt: Option<Sprt>) -> Self {
        Self { duel: Some(Duel::new(None, counts.into(), sprt)), ..Self::default() }
    }

    /// How many games count.
    pub fn games(&self) -> u64 {
        let in_pairings = || self.pairings.iter().map(|pairing| pairing.tally.games()).sum();
        self.duel.as_ref().map_or_else(in_pairings, |duel| duel.tally.games())
    }

    /// Whether this player's rating is given.
    pub fn is_anchor(&self, name: &str) -> bool {
        self.anchors.iter().any(|anchor| anchor.name == name)
    }

    /// The players whom no chain of games connects to an anchor.
    pub fn unconnected(&self) -> impl Iterator<Item = &str> {
        self.players.iter().filter(|player| player.rating.elo.is_none()).map(|player| player.rating.name.as_str())
    }
}

impl Serialize for MatchSummary {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let pairings = self.pairings.iter().map(|Pairing { player, opponent, tally }| {
            duel_json(Some(&Duel::new(Some([player.clone(), opponent.clone()]), *tally, None)))
        });
        let sprt = self.duel.as_ref().and_then(|duel| duel.sprt);
        let whole = json!({
            "games": self.games(),
            "llr": sprt.map(|(_, state)| state.llr),
            "verdict": sprt.and_then(|(_, state)| state.verdict),
            "llr_limits": sprt.map(|(test, _)| test.llr_limits()),
            "sprt": sprt.map(|(test, _)| test),
            "players": self.players,
            "anchor": self.anchors.first().map(|anchor| &anchor.name),
            "anchors": self.anchors,
            "prior": self.anchors.first().map(|_| PRIOR),
            "unconnected": self.unconnected().collect::<Vec<_>>(),
            "pairings": pairings.collect::<Vec<_>>(),
            "left_out": self.left_out,
            "finish": self.finish,
        });
        joined([duel_json(self.duel.as_ref()), whole]).serialize(serializer)
    }
}

/// The keys are always present, and their values are null if there is no duel.
fn duel_json(duel: Option<&Duel>) -> Value {
    let name = |seat: usize| duel.and_then(|duel| duel.names.as_ref()).map(|names| &names[seat]);
    let results = |kind: usize| duel.and_then(Duel::results).map(|results| results[kind]);
    let counts = json!({
        "player": name(0),
        "opponent": name(1),
        "wins": results(2),
        "draws": results(1),
        "losses": results(0),
        "pairs": duel.filter(|duel| duel.tally.is_paired()).map(|duel| duel.tally.pairs),
    });
    joined([counts, json!(duel.map(|duel| duel.estimate).unwrap_or_default())])
}

fn joined(objects: [Value; 2]) -> Value {
    objects.iter().filter_map(Value::as_object).flatten().map(|(key, value)| (key.clone(), value.clone())).collect()
}
