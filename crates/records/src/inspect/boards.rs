//! One game, board by board.

use std::fmt;

use loa_rules::{Ending, GameRecord, GameResult, Move, Position, Rules};
use loa_wording::excerpt;
use serde::{Serialize, Serializer};

const BOARDS_A_ROW: usize = 4;
const BOARD_WIDTH: usize = 22;

/// A game, shown as its start and the board after each move.
#[derive(Debug)]
pub struct Boards {
    game: GameRecord,
    /// The start, then the position after each move.
    positions: Vec<Position>,
}

impl Boards {
    pub(super) fn of(game: &GameRecord) -> Boards {
        let mut positions: Vec<_> = game.positions().collect();
        let last = positions.last().zip(game.moves.last()).map(|(position, &mv)| position.play_unchecked(mv));
        positions.push(last.unwrap_or(game.start.position()));
        Boards { game: game.clone(), positions }
    }

    /// The move that led to a board.
    fn caption(&self, board: usize) -> String {
        let Some(ply) = board.checked_sub(1) else { return "start".into() };
        let mv = self.game.moves[ply];
        let before = &self.positions[ply];
        let text = mv.notation(before.is_capture(mv));
        let note = if ply < self.game.opening_plies.into() { "opening" } else { "" };
        format!("{board}. {} {text} {note}", before.side().letter())
    }

    /// What the search made of a board: its score for the side to move, and its best move unless that was played.
    fn labels(&self, board: usize) -> String {
        let Some(&played) = self.game.moves.get(board) else { return String::new() };
        let position = &self.positions[board];
        let score = self.game.scores[board].map(|score| format!("{score} for {}\n", position.side().letter()));
        let best = self.game.best_moves[board].filter(|&best| best != played);
        let best = best.map(|best| format!("best is {}\n", best.notation(position.is_capture(best))));
        score.into_iter().chain(best).collect()
    }

    fn panel(&self, board: usize) -> String {
        format!("{}\n{}\n{}", self.caption(board), self.positions[board].diagram().trim_end(), self.labels(board))
    }
}

impl fmt::Display for Boards {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let game = &self.game;
        let player = |name: &str, side, mark| {
            if name.is_empty() { format!("the {side} player ({mark})") } else { format!("{} ({mark})", excerpt(name)) }
        };
        let first = player(&game.first, "first", 'X');
        let second = player(&game.second, "second", 'O');
        writeln!(f, "Game {}: {first} against {second}, {} rules.", game.game, game.rules)?;
        for row in (0..self.positions.len()).step_by(BOARDS_A_ROW) {
            let boards = row..self.positions.len().min(row + BOARDS_A_ROW);
            let boards: Vec<_> = boards.map(|board| self.panel(board)).collect();
            writeln!(f)?;
            for line in 0..boards.iter().map(|board| board.lines().count()).max().unwrap_or(0) {
                let pieces =
                    boards.iter().map(|board| format!("{:BOARD_WIDTH$} ", board.lines().nth(line).unwrap_or_default()));
                writeln!(f, "{}", pieces.collect::<String>().trim_end())?;
            }
        }
        let result = match game.result {
            Some(GameResult::FirstWins) => format!("Won by {first}"),
            Some(GameResult::SecondWins) => format!("Won by {second}"),
            Some(GameResult::Draw) => "Drawn".into(),
            None => "Unfinished".into(),
        };
        let how = game.result.filter(|_| game.ending != Ending::Unknown).map(|_| format!(": {}", game.ending));
        writeln!(f, "\n{result} after {} plies{}.", game.moves.len(), how.unwrap_or_default().replace('_', " "))?;
        writeln!(f, "{}", self.positions[game.moves.len()])
    }
}

impl Serialize for Boards {
    /// The columns of a games file, and the FEN of each board.
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct PlyRow<'a> {
            game: u64,
            pair: Option<u64>,
            start: String,
            rules: Rules,
            first: &'a str,
            second: &'a str,
            first_identity: &'a str,
            second_identity: &'a str,
            moves: Vec<String>,
            opening_plies: u16,
            scores: Vec<Option<i16>>,
            best_moves: Vec<Option<String>>,
            result: Option<i8>,
            ending: Ending,
            boards: Vec<String>,
        }
        let GameRecord { game, pair, start, rules, ref first, ref second, opening_plies, ending, .. } = self.game;
        let row = PlyRow {
            game,
            pair,
            start: start.position().to_string(),
            rules,
            first,
            second,
            first_identity: &self.game.first_identity,
            second_identity: &self.game.second_identity,
            moves: self.game.moves.iter().map(Move::to_string).collect(),
            opening_plies,
            scores: self.game.scores.iter().map(|score| score.map(|score| score.0)).collect(),
            best_moves: self.game.best_moves.iter().map(|best| best.as_ref().map(Move::to_string)).collect(),
            result: self.game.result.map(|result| result as i8),
            ending,
            boards: self.positions.iter().map(Position::to_string).collect(),
        };
        row.serialize(serializer)
    }
}
