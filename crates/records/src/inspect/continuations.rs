//! What was played in one position, however the games came to it.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use loa_jobs::Context;
use loa_rules::{GameRecord, Move, Position, Symmetry};
use loa_wording::{counted, grouped};
use serde::{Serialize, Serializer};

use super::tally::Results;
use crate::{Dataset, Error, GameBatch, LeftOut, Reading, Result};

/// The moves that some games played in one position. Results are from the side of the player to move.
#[derive(Debug, Serialize)]
pub struct Continuations {
    #[serde(rename = "fen", serialize_with = "as_text")]
    position: Position,
    searched_games: u64,
    /// The games that reached the position.
    #[serde(flatten)]
    reached: Figures,
    /// Those of them that stopped there.
    ended: u64,
    /// Those whose next move was part of an opening that the players were given.
    in_opening: u64,
    /// The most played first.
    moves: Vec<Continuation>,
    /// What could not be read, and is in none of the figures.
    #[serde(flatten)]
    pub left_out: LeftOut,
}

#[derive(Debug, Serialize)]
struct Continuation {
    #[serde(rename = "move")]
    name: String,
    /// The moves that are the same as this one, because the position is symmetric.
    symmetric: Vec<String>,
    #[serde(flatten)]
    figures: Figures,
}

#[derive(Debug, Serialize)]
struct Figures {
    games: u64,
    #[serde(flatten)]
    results: Results,
    score: Option<f64>,
}

impl From<Results> for Figures {
    fn from(results: Results) -> Figures {
        Figures { games: results.games(), results, score: results.score() }
    }
}

fn as_text<S: Serializer>(position: &Position, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(position)
}

/// The position that is looked for, in each of its symmetries. Colour changes nothing in play, so it is not compared.
struct SoughtPosition {
    position: Position,
    images: [Position; Symmetry::ALL.len()],
}

/// One game's first visit to the target.
struct Visit {
    /// As it would be played on the target's own board.
    next: Option<Move>,
    is_in_opening: bool,
    results: Results,
}

impl SoughtPosition {
    fn new(position: Position) -> SoughtPosition {
        SoughtPosition { position, images: Symmetry::ALL.map(|symmetry| position.transformed(symmetry)) }
    }

    /// The symmetries that turn `seen` into the target.
    fn symmetries_from(&self, seen: Position) -> impl Iterator<Item = Symmetry> {
        Symmetry::ALL.into_iter().filter(move |&symmetry| has_same_pieces(&seen.transformed(symmetry), &self.position))
    }

    fn first_visit(&self, game: &GameRecord) -> Option<Visit> {
        let pieces = self.position.occupied().len();
        let mut position = game.start.position();
        let mut ply = 0;
        while !self.images.iter().any(|image| has_same_pieces(image, &position)) {
            // A captured piece never comes back.
            if position.occupied().len() < pieces {
                return None;
            }
            position = position.play_unchecked(*game.moves.get(ply)?);
            ply += 1;
        }
        let turned = |&mv: &Move| self.symmetries_from(position).map(|symmetry| symmetry.of_move(mv)).min_by_key(text);
        Some(Visit {
            next: game.moves.get(ply).and_then(turned),
            is_in_opening: ply < game.opening_plies.into(),
            results: Results::of(game.result, position.side()),
        })
    }

    fn continuation(&self, mv: Move, results: Results) -> Continuation {
        let images = self.symmetries_from(self.position).map(|symmetry| symmetry.of_move(mv));
        let mut symmetric: Vec<String> = images.filter(|&image| image != mv).map(|image| image.to_string()).collect();
        symmetric.sort();
        symmetric.dedup();
        Continuation { name: mv.to_string(), symmetric, figures: results.into() }
    }
}

fn has_same_pieces(one: &Position, other: &Position) -> bool {
    one.us() == other.us() && one.them() == other.them()
}

/// Of several moves that are the same, the first in the alphabet stands for all.
fn text(mv: &Move) -> [u8; 4] {
    mv.text()
}

impl Continuations {
    pub(super) fn of(position: Position, dataset: &Dataset, faults: Vec<Error>, context: &Context) -> Result<Self> {
        let target = SoughtPosition::new(position);
        let mut left_out = LeftOut::default();
        left_out.add(faults.into_iter().map(|fault| (fault, 0)));
        let mut by_move = BTreeMap::<Option<Move>, Results>::new();
        let mut reached = Results::default();
        let mut searched_games = 0;
        let mut in_opening = 0;
        let search = |batch: GameBatch| {
            let visits: Vec<_> = batch.games.iter().filter_map(|game| target.first_visit(game)).collect();
            (visits, batch.games.len() as u64, batch.skipped)
        };
        context.progress.begin("inspect", "games", 0, dataset.games());
        let reading = Reading { scores: false, skip_invalid: true, ..Reading::default() };
        let scanned = dataset.scan(reading, context, search, |(visits, games, skipped)| {
            for visit in visits {
                by_move.entry(visit.next).or_default().add(visit.results);
                reached.add(visit.results);
                in_opening += u64::from(visit.is_in_opening);
            }
            searched_games += games;
            context.progress.advance(games + left_out.add(skipped));
            Ok::<_, Error>(())
        });
        context.progress.end();
        scanned?;
        if searched_games == 0 {
            return Err(Error::NothingValid(left_out));
        }
        let ended = by_move.get(&None).map_or(0, Results::games);
        let mut moves: Vec<_> =
            by_move.into_iter().filter_map(|(mv, results)| Some(target.continuation(mv?, results))).collect();
        moves.sort_by_key(|next| (Reverse(next.figures.games), next.name.clone()));
        Ok(Self { position, searched_games, reached: reached.into(), ended, in_opening, moves, left_out })
    }

    fn write_row(&self, f: &mut fmt::Formatter<'_>, name: &str, figures: &Figures, remark: &str) -> fmt::Result {
        let Figures { games, results, score } = *figures;
        let percent = |share: Option<f64>| share.map_or("-".into(), |share| format!("{:.1}%", 100.0 * share));
        let [games_text, wins, draws, losses] = [games, results.wins, results.draws, results.losses].map(grouped);
        let share = percent(Some(games as f64 / self.reached.games as f64));
        write_cells(f, [name, &games_text, &share, &wins, &draws, &losses, &percent(score), remark])
    }

    fn write_table(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_symmetric = self.moves.iter().any(|next| !next.symmetric.is_empty());
        let last_heading = if is_symmetric { "Same by symmetry" } else { "" };
        writeln!(f)?;
        write_cells(f, ["Move", "Games", "Share", "Won", "Drawn", "Lost", "Score", last_heading])?;
        for next in &self.moves {
            self.write_row(f, &next.name, &next.figures, &next.symmetric.join(" "))?;
        }
        self.write_row(f, "all", &self.reached, "")?;
        writeln!(f, "\nResults are for the player to move.")?;
        let remarks = [
            (self.reached.results.unfinished, "Games with no result"),
            (self.ended, "Games that stop here"),
            (self.in_opening, "Games in which the move came from a random or given opening, and no player chose it"),
        ];
        let mut remarks = remarks.into_iter().filter(|&(games, _)| games > 0);
        remarks.try_for_each(|(games, remark)| writeln!(f, "{remark}: {}.", grouped(games)))
    }
}

fn write_cells(f: &mut fmt::Formatter<'_>, cells: [&str; 8]) -> fmt::Result {
    let [name, games, share, wins, draws, losses, score, remark] = cells;
    let line = format!("{name:<4} {games:>10} {share:>7} {wins:>10} {draws:>8} {losses:>10} {score:>7}  {remark}");
    writeln!(f, "{}", line.trim_end())
}

impl fmt::Display for Continuations {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = self.position.side();
        writeln!(f, "{}\n{}", self.position.diagram().trim_end(), self.position)?;
        writeln!(
            f,
            "\nThe {side} player ({}) is to move. {} of {} reached this position, by any moves and in any symmetry.",
            side.letter(),
            grouped(self.reached.games),
            counted(self.searched_games, "game")
        )?;
        if self.reached.games > 0 {
            self.write_table(f)?;
        }
        write!(f, "\n{}", self.left_out)
    }
}
