//! The tags of a PGN game: our own, PlayStrategy's, cutegames' and those of chess tools.

use loa_rules::{Ending, Game, GameRecord, GameResult, Move, Rules, Start};

use crate::fields::{parsed, scrambled_eggs, variant, whole_number};
use crate::text::quoted;
use crate::words::result;

/// What the tags say beyond the record's own fields.
#[derive(Default)]
pub(super) struct Tags {
    variant: Option<Start>,
    pub fen: Option<Start>,
    rules: Option<Rules>,
    /// `P1` and `P2` are PlayStrategy's names for the players.
    is_playstrategy: bool,
    /// How many players a cutegames file has named. Its user chooses those tags, and the first player's comes first.
    cutegames_players: Option<usize>,
    white: Option<String>,
    black: Option<String>,
}

impl Tags {
    pub fn read(&mut self, name: &[u8], value: &str, record: &mut GameRecord) -> Result<(), String> {
        const LONGEST_NAME: usize = 16;
        let mut buffer = [0; LONGEST_NAME];
        let key = &mut buffer[..name.len().min(LONGEST_NAME)];
        key.copy_from_slice(&name[..key.len()]);
        key.make_ascii_lowercase();
        let player = || if value == "?" { String::new() } else { value.to_owned() };
        match &*key {
            b"site" if value.eq_ignore_ascii_case("cutegames") => self.cutegames_players = Some(0),
            b"event" | b"date" | b"round" => {}
            _ if self.cutegames_players == Some(0) => {
                record.first = player();
                self.cutegames_players = Some(1);
            }
            _ if self.cutegames_players == Some(1) => {
                record.second = player();
                self.cutegames_players = Some(2);
            }
            b"p1" => {
                record.first = player();
                self.is_playstrategy = true;
            }
            b"p2" => {
                record.second = player();
                self.is_playstrategy = true;
            }
            b"white" => self.white = Some(player()),
            b"black" => self.black = Some(player()),
            _ if ["", "?"].contains(&value.trim()) => {}
            b"result" => {
                let unknown = || format!("the result {} is not 1-0, 0-1, 1/2-1/2 or *", quoted(value.as_bytes()));
                state_result(record, result(value.trim().as_bytes()).ok_or_else(unknown)?)?;
            }
            b"p1identity" => record.first_identity = value.into(),
            b"p2identity" => record.second_identity = value.into(),
            b"variant" => self.variant = variant(value)?,
            b"fen" if value.trim().eq_ignore_ascii_case("startpos") => {}
            b"fen" => self.fen = Some(parsed(value)?),
            b"rules" => self.rules = Some(parsed(value)?),
            b"termination" | b"adjudicated" => record.ending = ending(value),
            b"gameindex" => record.game = whole_number(name, value)?,
            b"pair" => record.pair = Some(whole_number(name, value)?),
            b"openingplies" => record.opening_plies = whole_number(name, value)?,
            _ => {}
        }
        Ok(())
    }

    pub fn start(&self, first_move: Option<Move>) -> Option<Start> {
        self.fen.or(match (self.variant, first_move) {
            (Some(Start::SCRAMBLED), Some(first_move)) => Some(scrambled_eggs(first_move)),
            (variant, _) => variant,
        })
    }

    pub fn rules(&self) -> Option<Rules> {
        self.rules.or(self.is_playstrategy.then_some(Rules::PlayStrategy))
    }

    /// Names the players of a game that has only `White` and `Black`, and whose moves lead to `board`.
    ///
    /// In PGN `1-0` is White's win. White moves first in chess tools but second in Lines of Action, so only a win on
    /// the board can show which way a file means it. A result without moves says the same either way.
    pub fn seat_colours(self, record: &mut GameRecord, board: &Game) -> Result<(), String> {
        if self.is_playstrategy || (self.white.is_none() && self.black.is_none()) {
            return Ok(());
        }
        let white_is_first = match (record.result, board.outcome().map(|outcome| outcome.result)) {
            _ if board.moves().is_empty() => true,
            (None | Some(GameResult::Draw), _) | (_, Some(GameResult::Draw)) => false,
            (stated, Some(result)) => {
                record.result = Some(result);
                stated == Some(result)
            }
            (_, None) => {
                let cause = "it does not show whether White or Black moved first: name the players in P1 and P2 tags";
                return Err(cause.into());
            }
        };
        record.first = self.black.unwrap_or_default();
        record.second = self.white.unwrap_or_default();
        if white_is_first {
            std::mem::swap(&mut record.first, &mut record.second);
        }
        Ok(())
    }
}

pub(super) fn state_result(record: &mut GameRecord, result: Option<GameResult>) -> Result<(), String> {
    if record.result.zip(result).is_some_and(|(stated, result)| stated != result) {
        return Err("it states two different results".into());
    }
    record.result = record.result.or(result);
    Ok(())
}

/// The ending under our own name, or in the words of the PGN standard, PlayStrategy or cutegames.
fn ending(termination: &str) -> Ending {
    const HINTS: [(&str, Ending); 7] = [
        ("time", Ending::Time),
        ("resign", Ending::Resignation),
        ("agree", Ending::Agreement),
        ("infraction", Ending::IllegalMove),
        ("illegal", Ending::IllegalMove),
        ("crash", Ending::Crash),
        ("game length", Ending::PlyLimit),
    ];
    let termination = termination.trim().to_ascii_lowercase();
    let name = termination.replace([' ', '-'], "_");
    let named = Ending::ALL.iter().copied().find(|ending| ending.name() == name);
    let hinted = || HINTS.into_iter().find(|(hint, _)| termination.contains(hint)).map(|(_, ending)| ending);
    named.or_else(hinted).unwrap_or(Ending::Unknown)
}
