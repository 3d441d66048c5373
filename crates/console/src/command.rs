//! What a line typed at the prompt asks for.

use std::path::PathBuf;

use loa_rules::Move;
use loa_wording::excerpt;

/// A command of the console.
#[derive(Debug, PartialEq, Eq)]
pub enum Command {
    /// An empty line.
    Nothing,
    /// Plays a move.
    Move {
        /// The move.
        mv: Move,
        /// Whether the computer answers it.
        wants_reply: bool,
    },
    /// Lets the computer move.
    ComputerMove,
    /// Sets the search depth, or shows it if no value is given.
    Depth(Option<String>),
    /// Sets the classic player's width, or shows it if no value is given.
    Width(Option<String>),
    /// Shows the classic distances.
    Evaluate,
    /// Lists the game, on the screen or into a file.
    List(Option<PathBuf>),
    /// Plays the moves of a file.
    Execute(PathBuf),
    /// Turns the reports on searches on or off.
    Verbose,
    /// Starts a new game.
    NewGame,
    /// Takes back one move.
    Undo,
    /// Shows the board.
    Board,
    /// Shows the rules.
    Rules,
    /// Lists the commands.
    Help,
    /// Ends the session.
    Quit,
}

/// Words that people type for a command. Without these, `list` would write a file named `ist`.
const WORDS: [(&str, &str); 11] = [
    ("help", "h"),
    ("?", "h"),
    ("quit", "q"),
    ("exit", "q"),
    ("undo", "u"),
    ("list", "l"),
    ("rules", "r"),
    ("print", "p"),
    ("board", "p"),
    ("new", "i"),
    ("move", "m"),
];

impl Command {
    /// Reads a line. The error is a message for the person who typed the line.
    pub fn read(line: &str) -> Result<Self, String> {
        let line = line.trim();
        // Before the letters, as `d1d3` is a move and `d1` is a depth.
        if let Some(mv) = read_move(line) {
            return Ok(Self::Move { mv, wants_reply: true });
        }
        let (word, after_word) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let (letter, rest) = match WORDS.iter().find(|(known, _)| known.eq_ignore_ascii_case(word)) {
            Some((_, letter)) => (*letter, after_word),
            None => line.split_at(line.chars().next().map_or(0, char::len_utf8)),
        };
        let argument = Some(rest.trim()).filter(|text| !text.is_empty());
        Ok(match (letter.to_ascii_lowercase().as_str(), argument) {
            ("", _) => Self::Nothing,
            ("m", None) => Self::ComputerMove,
            ("m", Some(text)) => {
                Self::Move { mv: read_move(text).ok_or_else(|| not_a_move(text))?, wants_reply: letter == "m" }
            }
            ("l", file) => Self::List(file.map(PathBuf::from)),
            ("x", Some(file)) => Self::Execute(file.into()),
            ("x", None) => return Err("Name the file to play, as in xgame.txt.".into()),
            ("!", _) => return Err("Only the COHERENT and MS-DOS versions had !, so nothing was run.".into()),
            _ if looks_like_a_move(line) => return Err(not_a_move(line)),
            ("d", value) => Self::Depth(value.map(String::from)),
            ("w", value) => Self::Width(value.map(String::from)),
            ("e", None) => Self::Evaluate,
            ("v", None) => Self::Verbose,
            ("i", None) => Self::NewGame,
            ("u", None) => Self::Undo,
            ("p", None) => Self::Board,
            ("r", None) => Self::Rules,
            ("h", None) => Self::Help,
            ("q", None) => Self::Quit,
            _ => return Err(format!("`{}` is not a command. Type h for help.", excerpt(line))),
        })
    }
}

fn read_move(text: &str) -> Option<Move> {
    Move::from_text(text.replace(char::is_whitespace, "").as_bytes())
}

fn looks_like_a_move(line: &str) -> bool {
    let bytes = line.as_bytes();
    matches!(bytes, [b'0'..=b'9', ..])
        || matches!(bytes, [_, b'0'..=b'9', .., file, b'0'..=b'9'] if file.is_ascii_alphabetic())
}

fn not_a_move(text: &str) -> String {
    format!(
        "`{}` does not name two different squares. Rows and columns go from 1 to 8, as in m1234, which is b8d6.",
        excerpt(text)
    )
}
