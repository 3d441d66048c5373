//! The `go` command.

use std::fmt::Write;
use std::num::IntErrorKind;
use std::time::Duration;

use loa_rules::{Move, Side};

use super::Dialect;
use crate::{Clock, Limits};

/// Longer times are cut to this, which is over a hundred days, so that sums of times cannot overflow.
const MAX_MILLISECONDS: u64 = 10_000_000_000;

/// The limits that a `go` command gives.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Go {
    /// The depth, in plies.
    pub depth: Option<u32>,
    /// The most nodes to search.
    pub nodes: Option<u64>,
    /// The time for this move.
    pub movetime: Option<Duration>,
    /// The time left on the first and the second player's clocks.
    pub times: [Option<Duration>; 2],
    /// What each move adds to those clocks.
    pub increments: [Option<Duration>; 2],
    /// How many moves the mover must make before its clock is refilled.
    pub moves_to_go: Option<u32>,
    /// Whether the search goes on until `stop`.
    pub infinite: bool,
    /// The only moves to choose from, or empty for all. They are parsed from a `go` command, but never written into one.
    pub search_moves: Vec<Move>,
}

impl Go {
    /// Reads what follows the word `go`, in either dialect. Unknown words are skipped, as both protocols ask.
    pub fn read(text: &str) -> Result<Self, String> {
        let mut go = Self::default();
        let mut words = text.split_ascii_whitespace().peekable();
        while let Some(key) = words.next() {
            let mut number =
                || words.next().and_then(clamped).ok_or_else(|| format!("`{key}` must be followed by a whole number"));
            let time = |milliseconds: u64| Some(Duration::from_millis(milliseconds.min(MAX_MILLISECONDS)));
            match key {
                "depth" => go.depth = Some(number()?.clamp(1, Limits::MAX_DEPTH.into()) as u32),
                "nodes" => go.nodes = Some(number()?.max(1)),
                "movetime" => go.movetime = time(number()?),
                "p1time" | "wtime" => go.times[0] = time(number()?),
                "p2time" | "btime" => go.times[1] = time(number()?),
                "p1inc" | "winc" => go.increments[0] = time(number()?),
                "p2inc" | "binc" => go.increments[1] = time(number()?),
                "movestogo" => go.moves_to_go = number()?.try_into().ok().filter(|&moves| moves > 0),
                "infinite" => go.infinite = true,
                "searchmoves" => {
                    while let Some(mv) = words.peek().and_then(|word| word.parse().ok()) {
                        go.search_moves.push(mv);
                        words.next();
                    }
                    if go.search_moves.is_empty() || words.peek().is_some_and(|word| !is_keyword(word)) {
                        return Err("`searchmoves` must be followed by moves, as in b1b3 c1a3".into());
                    }
                }
                _ => {}
            }
        }
        Ok(go)
    }

    /// Appends the whole line to `text`.
    pub fn write(&self, dialect: Dialect, text: &mut String) {
        let [first, second] = match dialect {
            Dialect::Ugi => ["p1", "p2"],
            Dialect::Uci => ["w", "b"],
        };
        // Some engines take a time of 0 to mean that there is no limit.
        let time = |time: Option<Duration>| time.map(|time| (time.as_millis() as u64).max(1));
        let increment = |time: Option<Duration>| time.map(|time| time.as_millis() as u64);
        let fields = [
            (first, "time", time(self.times[0])),
            (second, "time", time(self.times[1])),
            (first, "inc", increment(self.increments[0])),
            (second, "inc", increment(self.increments[1])),
            ("", "movestogo", self.moves_to_go.map(u64::from)),
            ("", "movetime", time(self.movetime)),
            ("", "depth", self.depth.map(u64::from)),
            ("", "nodes", self.nodes),
        ];
        text.push_str(if self.infinite { "go infinite" } else { "go" });
        for (side, key, value) in fields {
            if let Some(value) = value {
                write!(text, " {side}{key} {value}").expect("a string takes any text");
            }
        }
        text.push('\n');
    }

    /// The limits that it puts on `side`, if it puts any.
    pub fn limits(&self, side: Side) -> Option<Limits> {
        let increment = self.increments[side.index()].unwrap_or_default();
        let clock =
            self.times[side.index()].map(|remaining| Clock { remaining, increment, moves_to_go: self.moves_to_go });
        let limits = Limits { depth: self.depth, nodes: self.nodes, soft_nodes: None, movetime: self.movetime, clock };
        if self.infinite {
            // With no limit at all, the classic player would stop at its usual depth.
            return Some(Limits { nodes: self.nodes.or(Some(u64::MAX)), ..limits });
        }
        (limits != Limits::default()).then_some(limits)
    }
}

/// Whether a word could name a limit. A mistyped move could not, and skipping one would narrow the search in silence.
fn is_keyword(word: &str) -> bool {
    word.trim_start_matches("p1").trim_start_matches("p2").bytes().all(|byte| byte.is_ascii_alphabetic())
}

/// Reads a whole number of any size. A negative one counts as 0, since a runner may send a clock that has run out.
fn clamped(word: &str) -> Option<u64> {
    match word.parse::<i64>() {
        Ok(number) => Some(number.max(0).cast_unsigned()),
        Err(error) if *error.kind() == IntErrorKind::PosOverflow => Some(u64::MAX),
        Err(error) => (*error.kind() == IntErrorKind::NegOverflow).then_some(0),
    }
}
