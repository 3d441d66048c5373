//! The replay that every imported game must pass.

use loa_rules::{Ending, Game, GameError, GameRecord, GameResult, Move, Position, RecordError, Rules, Start};

use crate::words::{WrittenMove, written_move};

/// Collects the moves of a game in any spelling, for [`settle`] to check.
pub struct MoveReader {
    moves: Vec<Move>,
    /// The position after the first `played` moves. Only chess-style moves need it, so only they bring it up to date.
    position: Position,
    played: usize,
}

impl MoveReader {
    /// A reader with room for `capacity` moves.
    pub fn new(start: Start, capacity: usize) -> Self {
        MoveReader { moves: Vec::with_capacity(capacity), position: start.position(), played: 0 }
    }

    /// Adds a move.
    #[inline(always)]
    pub fn push(&mut self, word: &[u8]) -> Result<(), String> {
        let mv = match Move::from_text(word) {
            Some(mv) => mv,
            None => self.other_move(word)?,
        };
        self.moves.push(mv);
        Ok(())
    }

    fn other_move(&mut self, word: &[u8]) -> Result<Move, String> {
        let number = self.moves.len() + 1;
        let san = match written_move(word, number)? {
            WrittenMove::Whole(mv) => return Ok(mv),
            WrittenMove::San(san) => san,
        };
        for &mv in &self.moves[self.played..] {
            self.played += 1;
            let illegal = |cause| GameError::Illegal { number: self.played, cause }.to_string();
            self.position = self.position.try_play(mv).map_err(illegal)?;
        }
        san.resolve(&self.position).ok_or_else(|| san.fault(&self.position, word, number))
    }

    /// The moves.
    pub fn finish(self) -> Vec<Move> {
        self.moves
    }
}

/// Replays a game on `board`, and refuses it if it contradicts the rules. It fills in what the game's file left
/// unsaid: forced passes, and the result and ending that the board shows.
pub fn settle(record: &mut GameRecord, board: &mut Game) -> Result<(), String> {
    loop {
        let replayed = record.replay_into(board);
        let ply = board.moves().len();
        let labelled_plies = record.scores.len().min(record.best_moves.len());
        match replayed {
            Ok(()) | Err(RecordError::Result { .. }) => return conclude(record, board),
            Err(RecordError::Move(_)) if must_pass(board) && ply < labelled_plies => {
                record.moves.insert(ply, Move::PASS);
                record.scores.insert(ply, None);
                record.best_moves.insert(ply, None);
            }
            Err(error) => return Err(error.to_string()),
        }
    }
}

#[cold]
pub(crate) fn must_pass(board: &Game) -> bool {
    board.legal_moves()[..] == [Move::PASS]
}

/// Checks a record's result and ending against the board that its moves lead to, and fills in those that it lacks.
pub(crate) fn conclude(record: &mut GameRecord, board: &Game) -> Result<(), String> {
    if let Some(outcome) = board.outcome() {
        if *record.result.get_or_insert(outcome.result) != outcome.result {
            return Err(RecordError::Result { result: outcome.result, ending: outcome.ending }.to_string());
        }
        record.ending = outcome.ending;
        return Ok(());
    }
    record.ending = match (record.result, record.ending) {
        (Some(GameResult::Draw), Ending::Unfinished | Ending::Unknown | Ending::Repetition) if may_claim(board) => {
            Ending::Repetition
        }
        (_, Ending::Connection | Ending::Repetition) => {
            return Err(format!("it says that it ended by {}, but its moves stop short of that", record.ending));
        }
        (Some(_), Ending::Unfinished) => Ending::Unknown,
        (Some(_), ending) => ending,
        (None, Ending::Unfinished | Ending::Unknown) => Ending::Unfinished,
        (None, ending) => return Err(format!("it ended by {ending}, but has no result")),
    };
    Ok(())
}

/// On PlayStrategy a player may claim a draw by threefold repetition, or play on.
fn may_claim(board: &Game) -> bool {
    let occurrences = || board.positions().iter().filter(|&position| position == board.position()).count();
    board.rules() == Rules::PlayStrategy && occurrences() >= 3
}
