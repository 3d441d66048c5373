//! UGI for a player that an app writes as one function, from a game to a move.

use loa_rules::{Move, Score};
use loa_wording::excerpt;

use super::Game;
use crate::ugi::{DeclaredOption, OptionKind, PLY_LIMIT_OPTION, RULES_OPTION, Request, Session, UNTIMED_OPTION};

/// The options that every such player has.
const RESERVED_OPTIONS: [&str; 3] = [RULES_OPTION, PLY_LIMIT_OPTION, UNTIMED_OPTION];

/// What an app does after a line of input.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct UgiStep {
    /// The text to write.
    pub output: String,
    /// The game to choose a move in, if one is wanted. The app then writes its [answer](UgiAdapter::answer).
    pub game: Option<Game>,
    /// Whether to exit.
    pub quit: bool,
}

/// An option that cannot be declared.
#[derive(Debug, thiserror::Error)]
#[error("cannot declare the option `{name}`: {cause}")]
pub struct UgiOptionError {
    name: String,
    cause: &'static str,
}

/// A [`Session`] for a player that ignores limits, and so declares itself untimed.
///
/// ```
/// use loa_engine::api::UgiAdapter;
///
/// let mut adapter = UgiAdapter::new("mine".into());
/// adapter.declare("Centre", "spin default 10 min 0 max 50")?;
/// adapter.receive("setoption name centre value 25");
/// assert_eq!(adapter.values(), ["25"]);
/// assert_eq!(UgiAdapter::answer("b1b3", Some(41.7)), "info score cp 42\nbestmove b1b3\n");
/// # Ok::<(), loa_engine::api::UgiOptionError>(())
/// ```
pub struct UgiAdapter {
    name: String,
    session: Session,
    /// The player's own options, and the present value of each.
    options: Vec<DeclaredOption>,
    values: Vec<String>,
}

impl UgiAdapter {
    /// The handshake gives this `name`.
    pub fn new(name: String) -> Self {
        Self { name, session: Session::default(), options: Vec::new(), values: Vec::new() }
    }

    /// Gives the player an option. `kind` is what follows the word `type` in UGI: a `spin`, a `check` or a `combo`.
    pub fn declare(&mut self, name: &str, kind: &str) -> Result<(), UgiOptionError> {
        let refuse = |cause| UgiOptionError { name: excerpt(name), cause };
        let is_word = !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c));
        let option = DeclaredOption::read(&format!("name {name} type {kind}"))
            .filter(|option| is_word && option.name == name)
            .ok_or_else(|| refuse("a name is one word of letters, digits and the signs _-. and is not `type`"))?;
        if names_of(&self.options).any(|taken| taken.eq_ignore_ascii_case(name)) {
            return Err(refuse("the engine already has an option of that name"));
        }
        self.values.push(default_of(&option.kind).map_err(refuse)?);
        self.options.push(option);
        Ok(())
    }

    /// The present value of each option, in the order in which they were declared.
    pub fn values(&self) -> &[String] {
        &self.values
    }

    /// The lines that give the player's move, and its score for the mover if it has one. The score is rounded to a
    /// whole number and kept within [`Score::MAX_ESTIMATE`].
    pub fn answer(best: &str, score: Option<f64>) -> String {
        let most = f64::from(Score::MAX_ESTIMATE);
        let info = score.map(|score| format!("info score cp {}\n", score.clamp(-most, most).round() as i32));
        format!("{}bestmove {best}\n", info.unwrap_or_default())
    }

    /// Takes in one line of input. A forced pass is answered here, and the player is not asked.
    pub fn receive(&mut self, line: &str) -> UgiStep {
        let output = match self.session.receive(line) {
            Request::Quit => return UgiStep { quit: true, ..UgiStep::default() },
            Request::Search(game, _) if game.legal_moves()[..] == [Move::PASS] => format!("bestmove {}\n", Move::PASS),
            Request::Search(game, _) => return UgiStep { game: Some(game.clone().into()), ..UgiStep::default() },
            Request::Write(text) | Request::NoSearch(text) => text,
            Request::Handshake => {
                let untimed = DeclaredOption { name: UNTIMED_OPTION.into(), kind: OptionKind::Check { default: true } };
                self.session.handshake(&self.name, None, &[&self.options[..], &[untimed]].concat())
            }
            Request::SetOption(name, value) if !name.eq_ignore_ascii_case(UNTIMED_OPTION) => {
                set(&self.options, &mut self.values, name, value).err().map(Session::refusal).unwrap_or_default()
            }
            Request::SetOption(..) | Request::NewGame | Request::Stop => String::new(),
        };
        UgiStep { output, ..UgiStep::default() }
    }
}

/// The names of all the engine's options, given the player's own.
fn names_of(options: &[DeclaredOption]) -> impl Iterator<Item = &str> {
    options.iter().map(|option| option.name.as_str()).chain(RESERVED_OPTIONS)
}

fn default_of(kind: &OptionKind) -> Result<String, &'static str> {
    match kind {
        OptionKind::Spin { default, min, max } if (min..=max).contains(&default) => Ok(default.to_string()),
        OptionKind::Spin { .. } => Err("its default must lie between its min and its max"),
        OptionKind::Combo { default, choices } if !default.is_empty() && choices.contains(default) => {
            Ok(default.clone())
        }
        OptionKind::Combo { .. } => Err("its default must be one of its choices"),
        OptionKind::Check { default } => Ok(default.to_string()),
        OptionKind::Other => {
            Err("a number needs a default, a min and a max, all whole, so count in hundredths if need be")
        }
    }
}

fn set(options: &[DeclaredOption], values: &mut [String], name: &str, value: &str) -> Result<(), String> {
    let Some(index) = options.iter().position(|option| option.name.eq_ignore_ascii_case(name)) else {
        let names: Vec<_> = names_of(options).collect();
        return Err(format!("there is no option `{}`; the options are {}", excerpt(name), names.join(", ")));
    };
    values[index] = options[index].checked(value)?;
    Ok(())
}
