//! The engine's side of a conversation.

use std::fmt::{Display, Write};

use loa_rules::{Game, GameResult, Move, Rules, Side, Start};
use loa_wording::{excerpt, printable};

use super::option::read_setoption;
use super::position::{Setup, read_position};
use super::{DeclaredOption, Dialect, Go, OptionKind, PLY_LIMIT_OPTION, RULES_OPTION, first_word};

/// What a command asks of the program that hosts a [`Session`].
#[derive(Debug, PartialEq, Eq)]
pub enum Request<'a> {
    /// Write these whole lines, of which there may be none.
    Write(String),
    /// Write the [handshake](Session::handshake).
    Handshake,
    /// Forget earlier games.
    NewGame,
    /// Set the engine's own option of this name to this value, or else write a [refusal](Session::refusal).
    SetOption(&'a str, &'a str),
    /// Search this unfinished game, and write `bestmove MOVE`.
    Search(&'a Game, Go),
    /// Write these lines in place of a search's, once every earlier search has given its move.
    NoSearch(String),
    /// End the search under way.
    Stop,
    /// End the search under way, and exit.
    Quit,
}

/// The protocol's state: its dialect, the rules and the position. It reads commands, and leaves all I/O and searching
/// to its host. A bad command is answered with `info string error: ...`.
///
/// ```
/// use loa_engine::ugi::{Request, Session};
///
/// let mut session = Session::default();
/// session.receive("position startpos moves b1b3");
/// assert_eq!(session.receive("query p1turn"), Request::Write("response false\n".into()));
/// assert!(matches!(session.receive("go depth 5"), Request::Search(_, go) if go.depth == Some(5)));
/// ```
pub struct Session {
    dialect: Dialect,
    rules: Rules,
    ply_limit: usize,
    setup: Setup,
    /// Whether the last `position` was refused. A move for the position before it would mislead the runner.
    is_position_refused: bool,
    obeys_search_moves: bool,
}

impl Default for Session {
    fn default() -> Self {
        Self {
            dialect: Dialect::default(),
            rules: Rules::default(),
            ply_limit: Game::MAX_PLIES,
            setup: Setup::Game(Game::default()),
            is_position_refused: false,
            obeys_search_moves: false,
        }
    }
}

impl Session {
    /// The longest command that is obeyed. A game of the greatest length takes a twentieth of it.
    pub const MAX_COMMAND_BYTES: usize = 1 << 20;

    /// A session whose host keeps to [`Go::search_moves`]. Any other refuses `searchmoves`.
    pub fn with_search_moves() -> Self {
        Self { obeys_search_moves: true, ..Self::default() }
    }

    /// Takes in one line of input.
    pub fn receive<'a>(&'a mut self, line: &'a str) -> Request<'a> {
        let (command, rest) = first_word(line);
        self.is_position_refused |= command == "position";
        let request = match command {
            "stop" => Ok(Request::Stop),
            "quit" => Ok(Request::Quit),
            _ if line.len() > Self::MAX_COMMAND_BYTES => {
                Err(format!("the command is longer than {} bytes", Self::MAX_COMMAND_BYTES))
            }
            "" => Ok(Request::Write(String::new())),
            "ugi" | "uci" => {
                self.dialect = if command == "uci" { Dialect::Uci } else { Dialect::Ugi };
                Ok(Request::Handshake)
            }
            "isready" => Ok(Request::Write("readyok\n".into())),
            "uginewgame" | "ucinewgame" => {
                self.set_up(Setup::Game(Game::new(Start::STANDARD, self.rules).with_ply_limit(self.ply_limit)));
                Ok(Request::NewGame)
            }
            "position" => read_position(rest, self.rules, self.ply_limit).map(|setup| {
                self.set_up(setup);
                Request::Write(String::new())
            }),
            "setoption" => self.set_option(rest),
            "query" => self.query(rest).map(|answer| Request::Write(format!("response {answer}\n"))),
            "go" => self.go(rest),
            _ => Err(format!("`{}` is not a UGI command", excerpt(command))),
        };
        request.unwrap_or_else(|cause| match command {
            // The runner is waiting for a move, and would wait for ever.
            "go" => Request::NoSearch(format!("{}bestmove {}\n", Self::refusal(cause), Move::PASS)),
            _ => Request::Write(Self::refusal(cause)),
        })
    }

    /// The answer to `ugi` or `uci`. The engine's own `options` are declared after the session's.
    pub fn handshake(&self, name: &str, author: Option<&str>, options: &[DeclaredOption]) -> String {
        let choices = Rules::ALL.iter().map(|rules| rules.name().into()).collect();
        let rules = OptionKind::Combo { default: self.rules.name().into(), choices };
        let ply_limit = OptionKind::Spin { default: self.ply_limit as i64, min: 1, max: Game::MAX_PLIES as i64 };
        let conditions = [
            DeclaredOption { name: RULES_OPTION.into(), kind: rules },
            DeclaredOption { name: PLY_LIMIT_OPTION.into(), kind: ply_limit },
        ];
        let mut text = format!("id name {}\n", printable(name));
        text.extend(author.map(|author| format!("id author {author}\n")));
        for option in conditions.iter().chain(options) {
            writeln!(text, "{option}").expect("a string takes any text");
        }
        text + self.dialect.name() + "ok\n"
    }

    /// The line that says why a command was refused.
    pub fn refusal(cause: impl Display) -> String {
        format!("info string error: {}\n", printable(&cause.to_string()))
    }

    fn set_up(&mut self, setup: Setup) {
        self.setup = setup;
        self.is_position_refused = false;
    }

    fn set_option<'a>(&mut self, text: &'a str) -> Result<Request<'a>, String> {
        let (name, value) = read_setoption(text).ok_or("write `setoption name NAME value VALUE`")?;
        if name.eq_ignore_ascii_case(RULES_OPTION) {
            self.rules = value.parse::<Rules>().map_err(|error| error.to_string())?;
        } else if name.eq_ignore_ascii_case(PLY_LIMIT_OPTION) {
            let plies = value.parse().ok().filter(|plies| (1..=Game::MAX_PLIES).contains(plies));
            self.ply_limit = plies.ok_or(format!("{PLY_LIMIT_OPTION} must be from 1 to {}", Game::MAX_PLIES))?;
        } else {
            return Ok(Request::SetOption(name, value));
        }
        if let Setup::Game(old) = &self.setup {
            let mut game = Game::new(old.start(), self.rules);
            game.play_all(old.moves()).map_err(|error| error.to_string())?;
            self.setup = Setup::Game(game.with_ply_limit(self.ply_limit));
        }
        Ok(Request::Write(String::new()))
    }

    fn go(&self, text: &str) -> Result<Request<'_>, String> {
        let go = Go::read(text)?;
        match &self.setup {
            _ if self.is_position_refused => Err("the last position was refused, so there is nothing to search".into()),
            _ if !go.search_moves.is_empty() && !self.obeys_search_moves => {
                Err("this player cannot keep to `searchmoves`".into())
            }
            Setup::Game(game) if game.outcome().is_none() => {
                for &mv in &go.search_moves {
                    game.position().try_play(mv).map_err(|error| format!("`searchmoves`: {error}"))?;
                }
                Ok(Request::Search(game, go))
            }
            _ if self.dialect == Dialect::Uci => Ok(Request::NoSearch("bestmove (none)\n".into())),
            _ => Err("the game is over".into()),
        }
    }

    fn query(&self, question: &str) -> Result<&'static str, String> {
        let (position, result) = match &self.setup {
            Setup::Game(game) => (game.position(), game.outcome().map(|outcome| outcome.result)),
            Setup::Finished(position) => (position, position.connection(self.rules)),
        };
        let truth = |is_true| if is_true { "true" } else { "false" };
        Ok(match (question, result) {
            ("p1turn", _) => truth(position.side() == Side::First),
            ("gameover", _) => truth(result.is_some()),
            ("result", Some(GameResult::FirstWins)) => "p1win",
            ("result", Some(GameResult::SecondWins)) => "p2win",
            ("result", Some(GameResult::Draw)) => "draw",
            ("result", None) => "none",
            _ => return Err("write `query` and then p1turn, gameover or result".into()),
        })
    }
}
