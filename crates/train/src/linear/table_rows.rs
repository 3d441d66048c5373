//! A user's table as rows to fit: its outcomes, and which rows are held out.

use std::collections::HashSet;
use std::sync::{Arc, LazyLock};

use loa_records::{NumberBlock, NumberTable};
use rayon::prelude::*;

use super::columns::{Columns, HELD_OUT_EVERY};
use super::rows::{BLOCK_ROWS, Block, Rows};
use crate::TrainError;
use crate::samples::scramble;

/// Without a game column, neighbouring rows are held out together, since they are likely to share a game.
const STRETCHES: u64 = 100;
/// Fewer games than this cannot give standard errors by game.
const MIN_GAMES: usize = 30;
/// What a split column may call the held-out rows, in lower case, with a capital or in capitals.
const HELD_OUT_WORDS: [&str; 7] = ["validation", "valid", "val", "dev", "eval", "test", "holdout"];
/// Rows stay in memory until they take this much.
const MAX_KEPT_BYTES: usize = 300 << 20;
/// About how many cells are read before the memory is counted again.
const CELLS_AT_ONCE: usize = 1 << 23;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SelectedColumns {
    All,
    Training,
    HeldOut,
}

/// One of the table's blocks, divided into training rows and held-out ones.
pub(super) struct SplitBlock {
    pub blocks: Vec<Block>,
    /// How many of the blocks, which come first, are for training.
    training: usize,
    /// The game of each row, in the blocks' order.
    pub games: Vec<u64>,
}

#[derive(Clone)]
pub(super) struct TableRows<'a> {
    pub table: &'a NumberTable,
    columns: &'a Columns,
    /// The column that says which game a row is from, if there is one with enough games.
    pub game: Option<usize>,
    /// The column that says which rows to hold out, if there is one that names some but not all.
    split: Option<usize>,
    /// Whether a loss is -1 and a draw 0.
    pub is_signed: bool,
    selection: SelectedColumns,
    /// The first parts. The rest are read again for each pass.
    kept: Vec<Arc<SplitBlock>>,
}

impl<'a> TableRows<'a> {
    pub fn new(table: &'a NumberTable, columns: &'a Columns) -> Result<Self, TrainError> {
        let is_signed = has_signed_outcomes(table, columns.target())?;
        let game = usable(table, columns.game, is_held_out_game, MIN_GAMES)?;
        let split = usable(table, columns.split, is_validation, 1)?;
        let mut rows =
            Self { table, columns, game, split, is_signed, selection: SelectedColumns::All, kept: Vec::new() };
        let cells = table.rows() * columns.read.len();
        let (at_once, mut bytes) = ((CELLS_AT_ONCE * table.block_count() / cells).max(1), 0);
        while bytes < MAX_KEPT_BYTES && rows.kept.len() < table.block_count() {
            let next = rows.kept.len()..table.block_count().min(rows.kept.len() + at_once);
            for part in next.into_par_iter().map(|index| rows.part(index)).collect::<Result<Vec<_>, _>>()? {
                bytes += size_of_val(&part.games[..]) + part.blocks.iter().map(Block::bytes).sum::<usize>();
                rows.kept.push(part);
            }
        }
        Ok(rows)
    }

    /// A warning if the table has a split column that cannot say which rows to hold out.
    pub fn unused_split(&self) -> Option<String> {
        let name = &self.table.names()[self.columns.split.filter(|_| self.split.is_none())?];
        Some(format!(
            "column `{name}` did not choose the held-out rows: write `validation` in those and `train` in the others"
        ))
    }

    pub fn only(&self, selection: SelectedColumns) -> Self {
        Self { selection, ..self.clone() }
    }

    pub fn part(&self, index: usize) -> Result<Arc<SplitBlock>, TrainError> {
        if let Some(part) = self.kept.get(index) {
            return Ok(part.clone());
        }
        let read = self.table.read_block(index, &self.columns.read, self.game)?;
        let (outcomes, features) = read.columns.split_last().expect("the outcome's column is always read");
        let block = |rows: &[usize]| {
            let mut values = Vec::with_capacity(rows.len() * read.columns.len());
            features.iter().for_each(|column| values.extend(rows.iter().map(|&row| column[row])));
            values.resize(rows.len() * (features.len() + usize::from(self.columns.has_intercept)), 1.0);
            let points = |&row: &usize| if self.is_signed { (outcomes[row] + 1.0) / 2.0 } else { outcomes[row] };
            Block::new(values, rows.iter().map(points).collect())
        };
        let is_held_out = self.held_out(index, &read)?;
        let (held_out, training): (Vec<_>, Vec<_>) = (0..read.rows()).partition(|&row| is_held_out[row]);
        let games = |games: &Vec<u64>| training.iter().chain(&held_out).map(|&row| games[row]).collect();
        Ok(Arc::new(SplitBlock {
            blocks: training.chunks(BLOCK_ROWS).chain(held_out.chunks(BLOCK_ROWS)).map(block).collect(),
            training: training.len().div_ceil(BLOCK_ROWS),
            games: read.groups.as_ref().map(games).unwrap_or_default(),
        }))
    }

    fn held_out(&self, index: usize, read: &NumberBlock) -> Result<Vec<bool>, TrainError> {
        let rows = self.table.rows() as u64;
        let stretch = |row: usize| (read.first_row + row) as u64 * STRETCHES.min(rows) / rows;
        Ok(match (self.split, &read.groups) {
            (Some(split), _) => groups(self.table, index, split)?.into_iter().map(is_validation).collect(),
            (None, Some(games)) => games.iter().copied().map(is_held_out_game).collect(),
            (None, None) => (0..read.rows()).map(|row| stretch(row) % HELD_OUT_EVERY == HELD_OUT_EVERY / 2).collect(),
        })
    }
}

impl Rows for TableRows<'_> {
    fn blocks(&self) -> usize {
        self.table.rows() / BLOCK_ROWS
    }

    fn parts(&self) -> usize {
        self.table.block_count()
    }

    fn visit(&self, part: usize, visit: &mut dyn FnMut(&Block)) -> Result<(), TrainError> {
        let part = self.part(part)?;
        let blocks = match self.selection {
            SelectedColumns::All => &part.blocks[..],
            SelectedColumns::Training => &part.blocks[..part.training],
            SelectedColumns::HeldOut => &part.blocks[part.training..],
        };
        blocks.iter().for_each(visit);
        Ok(())
    }
}

/// Reads the outcomes once, to check them and to learn whether a loss is -1.
fn has_signed_outcomes(table: &NumberTable, target: usize) -> Result<bool, TrainError> {
    const WAYS: [[f64; 3]; 2] = [[0.0, 0.5, 1.0], [-1.0, 0.0, 1.0]];
    let name = &table.names()[target];
    let (mut seen, mut place) = (Vec::<f64>::new(), String::new());
    for index in 0..table.block_count() {
        let block = table.read_block(index, &[target], None)?;
        for (row, &outcome) in block.columns[0].iter().enumerate() {
            if seen.contains(&outcome) {
                continue;
            }
            seen.push(outcome);
            place = block.place(row);
            if !WAYS.iter().any(|way| seen.iter().all(|seen| way.contains(seen))) {
                let cure = "loss, draw and win must be 0, 0.5 and 1 throughout, or -1, 0 and 1";
                return Err(TrainError::Input { place, cause: format!("column `{name}` holds {outcome}: {cure}") });
            }
        }
    }
    if let [only] = seen[..] {
        let cause = format!("column `{name}` is {only} here and in every later row, so there is nothing to learn");
        return Err(TrainError::Input { place, cause });
    }
    Ok(seen.contains(&-1.0))
}

/// The column, if it has a value that is held out and `least` different ones that are not.
fn usable(
    table: &NumberTable,
    column: Option<usize>,
    is_held_out: fn(u64) -> bool,
    least: usize,
) -> Result<Option<usize>, TrainError> {
    let Some(column) = column else { return Ok(None) };
    let (mut kept, mut has_held_out) = (HashSet::new(), false);
    for index in 0..table.block_count() {
        let (held_out, others): (Vec<_>, Vec<_>) =
            groups(table, index, column)?.into_iter().partition(|&group| is_held_out(group));
        has_held_out |= !held_out.is_empty();
        if kept.len() < least {
            kept.extend(others);
        }
        if has_held_out && kept.len() >= least {
            return Ok(Some(column));
        }
    }
    Ok(None)
}

fn groups(table: &NumberTable, index: usize, column: usize) -> Result<Vec<u64>, TrainError> {
    Ok(table.read_block(index, &[], Some(column))?.groups.unwrap_or_default())
}

fn is_held_out_game(game: u64) -> bool {
    scramble(game).is_multiple_of(HELD_OUT_EVERY)
}

fn is_validation(split: u64) -> bool {
    static GROUPS: LazyLock<Vec<u64>> = LazyLock::new(|| {
        let spellings = |word: &str| [word.to_owned(), word[..1].to_uppercase() + &word[1..], word.to_uppercase()];
        HELD_OUT_WORDS.into_iter().flat_map(spellings).map(|spelling| NumberTable::group_of(&spelling)).collect()
    });
    GROUPS.contains(&split)
}
