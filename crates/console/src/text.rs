//! What the console shows.

use loa_engine::api::{Reason, Verdict};
use loa_rules::{Game, Move, Position, Rules, Side, Square};

pub const BANNER: &str = "\
Lines of Action, a game by Claude Soucie.
This console and its classic player follow Stephen Ness's program `lines`, of 1972.";

pub const HELP: &str = "\
A square is its row, counted from the top, and then its column: 12 is b8.
  m1234   Move from 12 to 34 and get a reply; b8d6 does the same
  M1234   Move with no reply, for two people
  m       Let the computer move; Ctrl-C stops its search
  d3      Set the search depth
  w25     Set the search width of the classic player
  e       Evaluate the position by the classic distances
  l       List the game; lFILE saves the list
  xFILE   Play the moves of a list
  v       Report each search, or stop doing so
  i       Start a new game
  u       Take back one move
  p       Print the board
  r       Show the rules
  h       Show this help
  q       Quit";

pub fn rules(rules: Rules) -> String {
    let both = if rules != Rules::Standard { "draws" } else { "wins for the mover" };
    format!(
        "Bring all your pieces together, so that they form one group that touches by sides or corners. X starts.\n\
         A piece moves along a row, column or diagonal, exactly as many squares as that whole line holds pieces.\n\
         It may jump your pieces but not land on one. It may capture an enemy piece by landing, but not jump one.\n\
         One piece counts as a group, and a capture can connect the other side, who then wins.\n\
         A move that connects both sides {both}.\n\
         A side with no move passes. The third occurrence of a position is a draw."
    )
}

pub fn board(position: &Position) -> String {
    let rule = "+---".repeat(8) + "+\n";
    let mut text = rule.clone();
    for row in 1..=8 {
        let squares = (0..8).filter_map(|file| Square::new(file, 8 - row));
        text.extend(squares.map(|square| format!("| {} ", position.owner(square).map_or(' ', Side::letter))));
        text += &format!("| {row}0\n{rule}");
    }
    text + "  1   2   3   4   5   6   7   8"
}

/// A move in rows and columns, with `*` for a capture.
pub fn digits(position: &Position, mv: Move) -> String {
    let square = |square: Square| format!("{}{}", 8 - square.rank(), square.file() + 1);
    let sign = if position.is_capture(mv) { '*' } else { '-' };
    if mv.is_pass() { "pass".into() } else { format!("{}{sign}{}", square(mv.from()), square(mv.to())) }
}

pub fn evaluation(position: &Position) -> String {
    let [x, o] = [Side::First, Side::Second].map(|side| loa_eval::classic_distance(position.pieces(side)));
    format!("board(X)={x} board(O)={o} value={}", o - x)
}

/// Who won and why, once the game is over.
pub fn ending(game: &Game) -> Option<String> {
    let Verdict { winner, reason } = Verdict::of(game)?;
    let mover = (!game.position().side()).letter();
    let why = match reason {
        Reason::Connected => "Its pieces are connected".into(),
        Reason::OpponentConnected => format!("{mover}'s capture connected its pieces"),
        Reason::BothConnected => format!("{mover}'s move connected both sides"),
        Reason::Repetition => "This position has stood three times".into(),
        Reason::PlyLimit => format!("The game has reached {} moves", game.ply_limit()),
    };
    Some(winner.map_or_else(|| format!("The game is a draw. {why}."), |side| format!("{} wins. {why}.", side.letter())))
}
