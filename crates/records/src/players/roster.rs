//! Labelling players of one name by what differs between them.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use loa_jobs::SEARCH_KEY;
use loa_rules::GameRecord;

use super::identity::{Keys, WEIGHTS, keys, may_be};

/// A label shows this many of the keys that differ, and more only if it takes more to tell the players apart.
const USUAL_KEYS: usize = 3;
const HASH_DIGITS: usize = 16;
const SHOWN_HASH_DIGITS: usize = 8;

/// Every player of some games.
///
/// ```
/// let mut roster = loa_records::Roster::default();
/// roster.add("new", "nodes=100,weights=a1");
/// roster.add("new", "nodes=400,weights=a1");
/// roster.add("old", "nodes=100,weights=b2");
/// let labels = roster.labels();
/// assert_eq!(labels.of("new", "nodes=400,weights=a1"), "new [nodes=400]");
/// assert_eq!(labels.of("old", "nodes=100,weights=b2"), "old");
/// ```
#[derive(Debug, Default)]
pub struct Roster {
    /// The identities that each name has had.
    identities: BTreeMap<String, BTreeSet<String>>,
}

/// What to call each player of a [`Roster`].
#[derive(Debug)]
pub struct Labels {
    /// By name and then identity, for the names that several players share.
    shared: BTreeMap<String, BTreeMap<String, String>>,
}

impl Roster {
    /// Adds a player, and says whether it is new. Its identity is empty if that is not recorded.
    pub fn add(&mut self, name: &str, identity: &str) -> bool {
        let is_known = self.identities.get(name).is_some_and(|identities| identities.contains(identity));
        !is_known && self.identities.entry(name.into()).or_default().insert(identity.into())
    }

    /// A name that stands for only one player is its own label.
    pub fn labels(&self) -> Labels {
        let shared =
            self.identities.iter().filter_map(|(name, identities)| Some((name.clone(), namesakes(name, identities)?)));
        Labels { shared: shared.collect() }
    }
}

impl Labels {
    /// The name, and after it whatever tells the player from others of that name.
    pub fn of<'a>(&'a self, name: &'a str, identity: &str) -> &'a str {
        self.shared.get(name).and_then(|labels| labels.get(identity)).map_or(name, String::as_str)
    }

    /// Whether several players have this name.
    pub fn is_shared(&self, name: &str) -> bool {
        self.shared.contains_key(name)
    }

    /// Replaces the names in a game with their labels.
    pub fn rename(&self, game: &mut GameRecord) {
        game.first = self.of(&game.first, &game.first_identity).into();
        game.second = self.of(&game.second, &game.second_identity).into();
    }
}

/// The label of each identity of a name, if they are not all one player.
fn namesakes(name: &str, identities: &BTreeSet<String>) -> Option<BTreeMap<String, String>> {
    let recorded: BTreeSet<Keys> = identities.iter().map(|text| keys(text)).filter(|keys| !keys.is_empty()).collect();
    let players: BTreeSet<Keys> = recorded.iter().map(|keys| fullest(keys, &recorded).clone()).collect();
    if players.len() < 2 {
        return None;
    }
    let labels = label_each(name, &players);
    let label = |identity: &str| match labels.get(fullest(&keys(identity), &recorded)) {
        Some(label) => label.clone(),
        None => format!("{name} [unrecorded]"),
    };
    Some(identities.iter().map(|identity| (identity.clone(), label(identity))).collect())
}

/// The one later identity that this may be, or else itself.
fn fullest<'r, 'a>(identity: &'r Keys<'a>, recorded: &'r BTreeSet<Keys<'a>>) -> &'r Keys<'a> {
    let mut later = recorded.iter().filter(|later| may_be(identity, later));
    match (later.next(), later.next()) {
        (Some(only), None) => only,
        _ => identity,
    }
}

fn label_each<'a>(name: &str, players: &BTreeSet<Keys<'a>>) -> BTreeMap<Keys<'a>, String> {
    let shown = telling_keys(players);
    let label = |player: &Keys, shorten: bool| {
        let pairs = shown.iter().filter_map(|&key| match *player.get(key)? {
            "" => Some(key.to_owned()),
            hash if shorten && is_hash(hash) => Some(format!("{key}={}", &hash[..SHOWN_HASH_DIGITS])),
            value => Some(format!("{key}={value}")),
        });
        let pairs: Vec<_> = pairs.collect();
        if pairs.is_empty() { name.to_owned() } else { format!("{name} [{}]", pairs.join(",")) }
    };
    let shorten = players.iter().map(|player| label(player, true)).collect::<HashSet<_>>().len() == players.len();
    players.iter().map(|player| (player.clone(), label(player, shorten))).collect()
}

/// The keys to show. The search's signature changes with nearly every other key, so it is the last resort.
fn telling_keys<'a>(players: &BTreeSet<Keys<'a>>) -> Vec<&'a str> {
    let kinds = |keys: &[&str]| {
        let values = |player: &Keys<'a>| keys.iter().map(|&key| player.get(key).copied()).collect::<Vec<_>>();
        players.iter().map(values).collect::<HashSet<_>>().len()
    };
    let all: BTreeSet<&str> = players.iter().flat_map(|player| player.keys().copied()).collect();
    let mut differing: Vec<&str> = all.into_iter().filter(|&key| kinds(&[key]) > 1).collect();
    differing.sort_by_key(|&key| (key == SEARCH_KEY, key != WEIGHTS));
    let mut shown = Vec::new();
    for key in differing {
        let before = kinds(&shown);
        shown.push(key);
        let is_usual = shown.len() <= USUAL_KEYS && key != SEARCH_KEY;
        if !is_usual && kinds(&shown) == before {
            shown.pop();
        }
    }
    shown
}

fn is_hash(value: &str) -> bool {
    value.len() == HASH_DIGITS && value.bytes().all(|byte| byte.is_ascii_hexdigit())
}
