//! A user's table as rows to fit: its outcomes, and which rows are held out.

use std::collections::HashSet;

use loa_records::{Table, TableBlock};

use super::pass::{BLOCK_ROWS, Block, Rows};
use crate::TrainError;
use crate::samples::scramble;

/// One game in this many is held out, or one stretch of rows.
pub(super) const HELD_OUT_EVERY: u64 = 10;
/// Without a game column, neighbouring rows are held out together, since they are likely to share a game.
const STRETCHES: u64 = 100;
/// Fewer games than this cannot give standard errors by game.
const MIN_GAMES: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Selection {
    All,
    Training,
    HeldOut,
}

#[derive(Clone, Copy)]
pub(super) struct TableRows<'a> {
    pub table: &'a Table,
    /// The features' columns, then the outcome's.
    columns: &'a [usize],
    /// Whether a constant 1 follows the features.
    has_intercept: bool,
    /// The column that says which game a row is from, if there is one with enough games.
    pub game: Option<usize>,
    /// Whether a loss is -1 and a draw 0.
    pub is_signed: bool,
    selection: Selection,
}

impl<'a> TableRows<'a> {
    /// Reads the outcomes once, to check them and to learn how they are written.
    pub fn new(
        table: &'a Table,
        columns: &'a [usize],
        has_intercept: bool,
        game: Option<usize>,
    ) -> Result<Self, TrainError> {
        let target = &columns[columns.len() - 1..];
        let name = &table.names()[target[0]];
        let (mut seen, mut games, mut held_out_games) = (Vec::<f64>::new(), HashSet::new(), HashSet::new());
        let mut last_place = String::new();
        for index in 0..table.block_count() {
            let block = table.read_block(index, target, game)?;
            for (row, &outcome) in block.columns[0].iter().enumerate() {
                if seen.contains(&outcome) {
                    continue;
                }
                seen.push(outcome);
                last_place = block.place(row);
                if ![[0.0, 0.5, 1.0], [-1.0, 0.0, 1.0]].iter().any(|way| seen.iter().all(|seen| way.contains(seen))) {
                    let cause = format!(
                        "column `{name}` holds {outcome}: loss, draw and win must be 0, 0.5 and 1 throughout, or -1, 0 and 1"
                    );
                    return Err(TrainError::Input { place: last_place, cause });
                }
            }
            for &game in block.groups.iter().flatten() {
                let kind = if is_held_out(game) { &mut held_out_games } else { &mut games };
                if kind.len() < MIN_GAMES {
                    kind.insert(game);
                }
            }
        }
        if let [only] = seen[..] {
            let cause = format!("column `{name}` is {only} here and in every later row, so there is nothing to learn");
            return Err(TrainError::Input { place: last_place, cause });
        }
        let game = game.filter(|_| games.len() >= MIN_GAMES && !held_out_games.is_empty());
        Ok(Self { table, columns, has_intercept, game, is_signed: seen.contains(&-1.0), selection: Selection::All })
    }

    pub fn only(self, selection: Selection) -> Self {
        Self { selection, ..self }
    }

    pub fn read(&self, index: usize) -> Result<TableBlock, TrainError> {
        Ok(self.table.read_block(index, self.columns, self.game)?)
    }

    /// The selected rows of a block of the table.
    pub fn blocks(&self, read: &TableBlock) -> Vec<Block> {
        let (outcomes, features) = read.columns.split_last().expect("the outcome's column is always read");
        let is_selected = |&row: &usize| match self.selection {
            Selection::All => true,
            selection => self.is_held_out(read, row) == (selection == Selection::HeldOut),
        };
        let block = |rows: &[usize]| {
            let mut values = Vec::with_capacity(rows.len() * self.columns.len());
            features.iter().for_each(|column| values.extend(rows.iter().map(|&row| column[row])));
            values.resize(rows.len() * (features.len() + usize::from(self.has_intercept)), 1.0);
            let points = |&row: &usize| if self.is_signed { (outcomes[row] + 1.0) / 2.0 } else { outcomes[row] };
            Block { features: values, targets: rows.iter().map(points).collect() }
        };
        (0..read.rows()).filter(is_selected).collect::<Vec<_>>().chunks(BLOCK_ROWS).map(block).collect()
    }

    fn is_held_out(&self, read: &TableBlock, row: usize) -> bool {
        if let Some(games) = &read.groups {
            return is_held_out(games[row]);
        }
        let rows = self.table.rows() as u64;
        let stretch = (read.first_row + row) as u64 * STRETCHES.min(rows) / rows;
        stretch % HELD_OUT_EVERY == HELD_OUT_EVERY / 2
    }
}

fn is_held_out(game: u64) -> bool {
    scramble(game).is_multiple_of(HELD_OUT_EVERY)
}

impl Rows for TableRows<'_> {
    fn parts(&self) -> usize {
        self.table.block_count()
    }

    fn part(&self, index: usize) -> Result<Vec<Block>, TrainError> {
        Ok(self.blocks(&self.read(index)?))
    }
}
