use crate::simd::{self, dispatch};
use crate::{
    Ending, GameResult, IllegalMove, Move, MoveList, MoveTextError, Outcome, Position, Rules, Start, legality,
};

/// A move of a list that could not be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GameError {
    /// It is not a move.
    #[error("move {number}: {cause}")]
    Unreadable {
        /// Its place in the game, counting both sides' moves from 1.
        number: usize,
        /// What is wrong with the text.
        cause: MoveTextError,
    },
    /// It breaks a rule.
    #[error("move {number}: {cause}")]
    Illegal {
        /// Its place in the game, counting both sides' moves from 1.
        number: usize,
        /// The rule that it breaks.
        cause: IllegalMove,
    },
}

/// A start, a rule set and the moves so far. The only judge of how a game ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    start: Start,
    rules: Rules,
    ply_limit: usize,
    moves: Vec<Move>,
    /// The start, then the position after each move.
    positions: Vec<Position>,
    outcome: Option<Outcome>,
}

impl Game {
    /// The ply limit of self-play and matches.
    pub const USUAL_PLY_LIMIT: usize = 300;
    /// The ply limit of a game that is given no lower one.
    pub const MAX_PLIES: usize = 10_000;

    /// A game with no moves yet.
    pub fn new(start: Start, rules: Rules) -> Self {
        const USUAL_LENGTH: usize = 80;
        let moves = Vec::with_capacity(USUAL_LENGTH);
        let mut positions = Vec::with_capacity(USUAL_LENGTH);
        positions.push(start.position());
        Self { start, rules, ply_limit: Self::MAX_PLIES, moves, positions, outcome: None }
    }

    /// Makes the game a draw once it has `plies` moves, unless the last of them wins.
    #[must_use]
    pub fn with_ply_limit(mut self, plies: usize) -> Self {
        self.ply_limit = plies.min(Self::MAX_PLIES);
        self.outcome = self.judge();
        self
    }

    /// Clears the moves and starts again, keeping the ply limit and the memory.
    pub fn restart(&mut self, start: Start, rules: Rules) {
        self.start = start;
        self.rules = rules;
        self.moves.clear();
        self.positions.clear();
        self.positions.push(start.position());
        self.outcome = self.judge();
    }

    /// Where the game began.
    #[inline]
    pub fn start(&self) -> Start {
        self.start
    }

    /// The rule set.
    #[inline]
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The number of plies at which the game is drawn.
    #[inline]
    pub fn ply_limit(&self) -> usize {
        self.ply_limit
    }

    /// The moves so far.
    #[inline]
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The start and then the position after each move, so that move *i* was played in position *i*.
    #[inline]
    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    /// The present position.
    #[inline(always)]
    pub fn position(&self) -> &Position {
        &self.positions[self.moves.len()]
    }

    /// How the game ended, if it has.
    #[inline]
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// The legal moves: none once the game has ended.
    pub fn legal_moves(&self) -> MoveList {
        if self.outcome.is_some() { MoveList::new() } else { self.position().legal_moves() }
    }

    /// Plays `mv`, or says why it cannot be played and changes nothing.
    #[inline(always)]
    pub fn try_play(&mut self, mv: Move) -> Result<(), IllegalMove> {
        if self.outcome.is_some() {
            return Err(IllegalMove::after_the_end(mv));
        }
        legality::check(self.position(), mv)?;
        self.positions.push(self.position().play_unchecked(mv));
        self.moves.push(mv);
        self.outcome = self.judge();
        Ok(())
    }

    /// Plays `mv`.
    ///
    /// # Panics
    /// If `mv` is illegal.
    pub fn play(&mut self, mv: Move) {
        self.try_play(mv).unwrap_or_else(|error| panic!("{error}, in {}", self.position()));
    }

    /// Plays `moves` up to the first illegal one. This is the fast way to replay a game.
    pub fn play_all(&mut self, moves: &[Move]) -> Result<(), GameError> {
        // For the processor's own population count, which the legality and connection tests lean on.
        dispatch!(simd::level(), _ => {
            for &mv in moves {
                self.try_play(mv).map_err(|cause| GameError::Illegal { number: self.moves.len() + 1, cause })?;
            }
            Ok(())
        })
    }

    /// Plays moves in any spelling, parted by spaces, commas or semicolons. Move numbers such as `3.` are skipped.
    pub fn play_text(&mut self, text: &str) -> Result<(), GameError> {
        for word in text.split(|c: char| c.is_whitespace() || c == ',' || c == ';') {
            let word = match word.split_once(['.', ')']) {
                Some((number, rest)) if number.bytes().all(|b| b.is_ascii_digit()) => rest.trim_start_matches('.'),
                _ => word,
            };
            if !word.is_empty() {
                let mv = word.parse().map_err(|cause| GameError::Unreadable { number: self.moves.len() + 1, cause })?;
                self.play_all(&[mv])?;
            }
        }
        Ok(())
    }

    /// Takes back the last move, if there is one.
    pub fn undo(&mut self) -> Option<Move> {
        let mv = self.moves.pop()?;
        self.positions.pop();
        self.outcome = self.judge();
        Some(mv)
    }

    /// The positions that would draw the game if they stood once more.
    pub fn drawing_positions(&self) -> Vec<Position> {
        let pieces = self.position().occupied().len();
        let recent = &self.positions[self.positions.partition_point(|earlier| earlier.occupied().len() > pieces)..];
        let occurrences_from = |ply: usize| recent[ply..].iter().filter(|&&later| later == recent[ply]).count() as u32;
        (0..recent.len())
            .filter(|&ply| occurrences_from(ply) + 1 == self.drawing_occurrences())
            .map(|ply| recent[ply])
            .collect()
    }

    #[inline(always)]
    fn drawing_occurrences(&self) -> u32 {
        if self.rules == Rules::PlayStrategy { 5 } else { 3 }
    }

    #[inline(always)]
    fn judge(&self) -> Option<Outcome> {
        let draw = |ending| Some(Outcome { result: GameResult::Draw, ending });
        match self.position().connection(self.rules) {
            Some(result) => Some(Outcome { result, ending: Ending::Connection }),
            None if self.is_drawn_by_repetition() => draw(Ending::Repetition),
            None if self.moves.len() >= self.ply_limit => draw(Ending::PlyLimit),
            None => None,
        }
    }

    #[inline(always)]
    fn is_drawn_by_repetition(&self) -> bool {
        let now = self.position();
        let mut ply = self.moves.len();
        let mut occurrences = 1;
        // Nothing from before a capture can come back.
        while ply >= 2 && self.positions[ply - 2].occupied().len() == now.occupied().len() {
            ply -= 2;
            occurrences += u32::from(self.positions[ply] == *now);
        }
        occurrences >= self.drawing_occurrences()
    }
}

impl Default for Game {
    fn default() -> Self {
        Self::new(Start::STANDARD, Rules::Standard)
    }
}
