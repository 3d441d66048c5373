//! The text of UGI's messages, each written and read in one place.

use std::fmt::{self, Display};
use std::time::Duration;

use loa_engine::{Clock, Limits, SearchResult};
use loa_rules::{Game, Position, Rules, Score, Side, Start};
use loa_wording::excerpt;

use crate::limits::{MAX_DEPTH, MAX_SECONDS};

/// Appends the `position` line of a game.
pub(crate) fn write_position(game: &Game, text: &mut String) {
    match game.start() {
        Start::STANDARD => text.push_str("position startpos"),
        start => text.push_str(&format!("position fen {}", start.position())),
    }
    if !game.moves().is_empty() {
        text.push_str(" moves");
    }
    for mv in game.moves() {
        text.push(' ');
        text.extend(mv.text().map(char::from));
    }
    text.push('\n');
}

/// What a `position` line describes.
#[derive(Clone)]
pub(crate) enum Setup {
    Game(Game),
    /// A FEN in which a side is connected. No game starts there, but a runner may still ask who won.
    Finished(Position),
}

/// Reads what follows the word `position`.
pub(crate) fn read_position(text: &str, rules: Rules, ply_limit: usize) -> Result<Setup, String> {
    let (start, moves) = text.split_once("moves").unwrap_or((text, ""));
    let position = match first_word(start) {
        ("startpos", "") => Position::STANDARD,
        ("fen", fen) => fen.parse::<Position>().map_err(|error| error.to_string())?,
        _ => return Err("write `position startpos` or `position fen FEN`, then `moves` and any moves".into()),
    };
    match Start::try_from(position) {
        Ok(start) => {
            let mut game = Game::new(start, rules).with_ply_limit(ply_limit);
            game.play_text(moves).map_err(|error| error.to_string())?;
            Ok(Setup::Game(game))
        }
        Err(_) if moves.trim().is_empty() => Ok(Setup::Finished(position)),
        Err(error) => Err(error.to_string()),
    }
}

/// The first word of a line, and the rest.
pub(crate) fn first_word(line: &str) -> (&str, &str) {
    let line = line.trim();
    line.split_once(char::is_whitespace).map_or((line, ""), |(word, rest)| (word, rest.trim_start()))
}

/// A `go` line.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Go {
    pub depth: Option<u8>,
    pub nodes: Option<u64>,
    pub movetime: Option<Duration>,
    pub times: [Option<Duration>; 2],
    pub increments: [Option<Duration>; 2],
    pub infinite: bool,
}

impl Go {
    /// Reads what follows the word `go`. Words that it does not know are skipped, as UGI asks.
    pub fn read(text: &str) -> Result<Self, String> {
        let (mut go, mut words) = (Self::default(), text.split_whitespace());
        while let Some(key) = words.next() {
            // A runner whose clock has run out may send a negative time.
            let mut number = || match words.next().unwrap_or_default().parse::<i128>() {
                Ok(number) => Ok(number.clamp(0, u64::MAX.into()) as u64),
                Err(_) => Err(format!("`{key}` must be followed by a whole number")),
            };
            let time = |milliseconds: u64| Some(Duration::from_millis(milliseconds.min(MAX_SECONDS as u64 * 1000)));
            match key {
                "depth" => go.depth = Some(number()?.clamp(1, MAX_DEPTH.into()) as u8),
                "nodes" => go.nodes = Some(number()?.max(1)),
                "movetime" => go.movetime = time(number()?),
                "p1time" => go.times[0] = time(number()?),
                "p2time" => go.times[1] = time(number()?),
                "p1inc" => go.increments[0] = time(number()?),
                "p2inc" => go.increments[1] = time(number()?),
                "infinite" => go.infinite = true,
                _ => {}
            }
        }
        Ok(go)
    }

    /// The limits that it puts on `side`, if it puts any.
    pub fn limits(&self, side: Side) -> Option<Limits> {
        let increment = self.increments[side.index()].unwrap_or_default();
        let clock = self.times[side.index()].map(|remaining| Clock { remaining, increment });
        let limits = Limits {
            depth: self.depth.map(u32::from),
            nodes: self.nodes,
            soft_nodes: None,
            movetime: self.movetime,
            clock,
        };
        match self.infinite {
            // With no limit at all the classic player would stop at its usual depth.
            true => Some(Limits { nodes: self.nodes.or(Some(u64::MAX)), ..limits }),
            false => (limits != Limits::default()).then_some(limits),
        }
    }
}

impl Display for Go {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Some engines take a time of 0 to mean that there is no limit.
        let time = |time: Option<Duration>| time.map(|time| (time.as_millis() as u64).max(1));
        let increment = |time: Option<Duration>| time.map(|time| time.as_millis() as u64);
        let fields = [
            ("p1time", time(self.times[0])),
            ("p2time", time(self.times[1])),
            ("p1inc", increment(self.increments[0])),
            ("p2inc", increment(self.increments[1])),
            ("movetime", time(self.movetime)),
            ("depth", self.depth.map(u64::from)),
            ("nodes", self.nodes),
        ];
        f.write_str(if self.infinite { "go infinite" } else { "go" })?;
        fields.into_iter().try_for_each(|(key, value)| value.map_or(Ok(()), |value| write!(f, " {key} {value}")))
    }
}

/// The `info` line of a search's result so far.
pub(super) struct InfoLine<'a>(pub &'a SearchResult);

impl Display for InfoLine<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let SearchResult { depth, score, nodes, elapsed, pv, .. } = self.0;
        write!(f, "info depth {depth}")?;
        match score.map(|score| (score, score.plies_to_win())) {
            // UGI counts the winner's moves, not plies.
            Some((_, Some(plies))) => write!(f, " score mate {}", (plies + plies.signum()) / 2)?,
            Some((score, None)) => write!(f, " score cp {}", score.0)?,
            None => {}
        }
        let speed = u128::from(*nodes) * 1_000_000 / elapsed.as_micros().max(1);
        write!(f, " nodes {nodes} time {} nps {speed} pv", elapsed.as_millis())?;
        pv.iter().try_for_each(|mv| write!(f, " {mv}"))
    }
}

/// What the referee keeps of an engine's `info` lines.
#[derive(Clone, Copy, Default)]
pub(super) struct Info {
    pub nodes: u64,
    pub score: Option<Score>,
}

impl Info {
    /// Takes in what follows the word `info`, skipping whatever it cannot read.
    pub fn update(&mut self, text: &str) {
        let mut words = text.split_ascii_whitespace();
        while let Some(key) = words.next() {
            let mut number = || words.next()?.parse::<i64>().ok();
            match key {
                "nodes" => self.nodes = number().map_or(self.nodes, |nodes| nodes.max(0) as u64),
                "cp" => self.score = number().map(estimate).or(self.score),
                "mate" => self.score = number().map(proven).or(self.score),
                "multipv" if number() != Some(1) => return,
                "string" | "pv" => return,
                _ => {}
            }
        }
    }
}

fn estimate(score: i64) -> Score {
    Score(score.clamp((-Score::MAX_ESTIMATE).into(), Score::MAX_ESTIMATE.into()) as i16)
}

fn proven(moves: i64) -> Score {
    let plies = 2 * moves.unsigned_abs().clamp(1, u64::from(u8::MAX / 2)) as u8;
    if moves > 0 { Score::win_in(plies - 1) } else { -Score::win_in(plies) }
}

/// An option that an engine says it has.
pub(super) struct DeclaredOption {
    pub name: String,
    pub kind: OptionKind,
}

pub(super) enum OptionKind {
    Spin {
        default: i64,
        min: i64,
        max: i64,
    },
    Combo {
        default: String,
        choices: Vec<String>,
    },
    Check {
        default: bool,
    },
    /// Text, a button, or a declaration that could not be read.
    Other,
}

impl DeclaredOption {
    /// Reads what follows the word `option`.
    pub fn read(text: &str) -> Option<Self> {
        const KEYWORDS: [&str; 5] = ["type", "default", "min", "max", "var"];
        let words: Vec<_> = text.split_whitespace().collect();
        let (name, rest) = words.split_at(words.iter().position(|word| *word == "type").unwrap_or(words.len()));
        let fields: Vec<_> = rest.chunk_by(|_, next| !KEYWORDS.contains(next)).collect();
        let all = |key| fields.iter().filter(move |field| field[0] == key).map(|field| field[1..].join(" "));
        let number = |key| all(key).next()?.parse::<i64>().ok();
        let kind = match (all("type").next().as_deref(), number("default"), number("min"), number("max")) {
            (Some("spin"), Some(default), Some(min), Some(max)) => OptionKind::Spin { default, min, max },
            (Some("combo"), ..) => {
                OptionKind::Combo { default: all("default").collect(), choices: all("var").collect() }
            }
            (Some("check"), ..) => {
                OptionKind::Check { default: all("default").any(|value| value.eq_ignore_ascii_case("true")) }
            }
            _ => OptionKind::Other,
        };
        Some(Self { name: name.strip_prefix(&["name"])?.join(" "), kind })
    }

    /// The `setoption` line that gives it this value, if the value is one that it takes.
    pub fn set(&self, value: &str) -> Result<String, String> {
        let refuse = |wanted| format!("its option {} must be {wanted}, not `{}`", excerpt(&self.name), excerpt(value));
        let one_of = |choices: &[String]| {
            let choice = choices.iter().find(|choice| choice.eq_ignore_ascii_case(value));
            choice.cloned().ok_or_else(|| refuse(excerpt(&choices.join(" or "))))
        };
        let value = match &self.kind {
            OptionKind::Spin { min, max, .. } if !value.parse().is_ok_and(|number| (*min..=*max).contains(&number)) => {
                return Err(refuse(format!("a whole number from {min} to {max}")));
            }
            OptionKind::Combo { choices, .. } if !choices.is_empty() => one_of(choices)?,
            OptionKind::Check { .. } => one_of(&["true".into(), "false".into()])?,
            _ => value.into(),
        };
        Ok(format!("setoption name {}{}{value}\n", self.name, if value.is_empty() { "" } else { " value " }))
    }
}

impl Display for DeclaredOption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "option name {} type ", self.name)?;
        match &self.kind {
            OptionKind::Spin { default, min, max } => write!(f, "spin default {default} min {min} max {max}"),
            OptionKind::Combo { default, choices } => {
                write!(f, "combo default {default} var {}", choices.join(" var "))
            }
            OptionKind::Check { default } => write!(f, "check default {default}"),
            OptionKind::Other => f.write_str("string default <empty>"),
        }
    }
}

/// Reads what follows the word `setoption`, as a name and a value.
pub(crate) fn read_setoption(text: &str) -> Option<(&str, &str)> {
    let ("name", rest) = first_word(text) else { return None };
    let (name, value) = rest.split_once(" value").unwrap_or((rest, ""));
    Some((name.trim(), value.trim()))
}
