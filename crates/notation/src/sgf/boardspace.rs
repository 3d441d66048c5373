//! What Boardspace adds to SGF: entries that are not moves, and players who sit apart from their colours.

use loa_rules::{GameRecord, Side};

use crate::text::quoted;
use crate::words::is_resignation;

/// The value of a property `B`, `W`, `P0` or `P1`.
pub(super) enum MoveProperty<'a> {
    /// A move, a pass or a mistake.
    Move(&'a [u8]),
    /// The side of the entry resigns or forfeits.
    Resignation,
    /// The side of the entry wins on time.
    WinOnTime,
    /// A piece is picked up, or let go.
    Selection {
        is_empty: bool,
    },
    Undo,
    Name(&'a [u8]),
    /// A clock, a rank or a change of mode, none of which changes the board.
    Bookkeeping,
}

impl<'a> MoveProperty<'a> {
    #[inline]
    pub fn of(value: &'a [u8]) -> MoveProperty<'a> {
        if let [_, b'1'..=b'8', b'-' | b':', _, _] = value {
            return MoveProperty::Move(value);
        }
        let (mut word, mut rest) = first_word(value);
        let is_index = word.iter().all(|byte| byte.is_ascii_digit() || *byte == b'-');
        if is_index && !rest.is_empty() {
            (word, rest) = first_word(rest);
        }
        let is_any = |names: &[&str]| names.iter().any(|name| word.eq_ignore_ascii_case(name.as_bytes()));
        match word {
            [] => MoveProperty::Move(b"pass"),
            [_, b'1'..=b'8', ..] => MoveProperty::Move(word),
            _ if is_resignation(word) || is_any(&["forfeit"]) => MoveProperty::Resignation,
            _ if is_any(&["winontime"]) => MoveProperty::WinOnTime,
            _ if is_any(&["select"]) => MoveProperty::Selection { is_empty: rest.eq_ignore_ascii_case(b"null") },
            _ if is_any(&["undo", "reset"]) => MoveProperty::Undo,
            _ if is_any(&["id"]) => MoveProperty::Name(rest),
            _ if is_any(&["start", "edit", "done", "time", "ranking"]) => MoveProperty::Bookkeeping,
            _ => MoveProperty::Move(word),
        }
    }
}

/// The first word of a text, and what follows it.
fn first_word(text: &[u8]) -> (&[u8], &[u8]) {
    let text = text.trim_ascii();
    let (word, rest) = text.split_at(text.iter().position(u8::is_ascii_whitespace).unwrap_or(text.len()));
    (word, rest.trim_ascii_start())
}

/// The players `P0` and `P1`. `P0` moves first unless the colour map swaps them.
#[derive(Default)]
pub(super) struct Seats {
    pub names: [Option<String>; 2],
    are_swapped: bool,
}

impl Seats {
    pub fn read_colour_map(&mut self, value: &str) -> Result<(), String> {
        let colours: Vec<_> = value.split([',', ' ']).filter(|colour| !colour.is_empty()).collect();
        self.are_swapped = match colours[..] {
            [] | ["0", "1"] => false,
            ["1", "0"] => true,
            _ => return Err(format!("the colour map {} is neither 0,1 nor 1,0", quoted(value.as_bytes()))),
        };
        Ok(())
    }

    pub fn side(&self, seat: usize) -> Side {
        if (seat == 0) != self.are_swapped { Side::First } else { Side::Second }
    }

    pub fn name_players(&self, record: &mut GameRecord) {
        for (seat, name) in self.names.iter().enumerate() {
            let Some(name) = name else { continue };
            match self.side(seat) {
                Side::First => record.first.clone_from(name),
                Side::Second => record.second.clone_from(name),
            }
        }
    }
}
