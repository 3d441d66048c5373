//! One file of games in any format: how it is cut into pieces, and how a piece is read.

use std::fs::File;
use std::io::{Cursor, Read, Seek};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use loa_jobs::FileError;
use loa_notation::table::{ColumnLayout, Constant, Gatherer, Header, Table};
use loa_notation::text::TextBlock;
use loa_notation::{MoveNumbers, Notation};
use tempfile::NamedTempFile;

use super::manifest::ListedFile;
use super::reader::{Games, Reader};
use crate::format::FileFormat;
use crate::parquet::ParquetFile;
use crate::players::Identities;
use crate::text::TextFile;
use crate::{Error, Reading, Result, partition};

/// The most games decoded at once from another tool's row group, which may hold a million.
const MAX_SLICE_GAMES: usize = 16_384;
/// How many rows are decoded at once where each holds one move.
const MAX_SLICE_MOVES: usize = 1 << 16;
/// How a file from `loa openings` starts.
const BOOK_HEADER: &[u8] = b"# Lines of Action openings";

#[derive(Debug)]
pub(crate) struct GameFile(FileKind);

#[derive(Debug)]
enum FileKind {
    /// One of a dataset's own files. It is small, and not opened until it is read. In version 1, only the manifest
    /// has the identities of its players.
    Listed(PathBuf, ListedFile, Arc<Identities>),
    Parquet(Box<ParquetFile>, ColumnLayout),
    Csv(TextFile, Table),
    Notation(TextFile, Notation),
}

/// Games of a file that can be read by themselves.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub games: usize,
    /// How many of the file's games come before it.
    pub before: u64,
    /// Bytes of a text file, or rows of a row group.
    range: Range<u64>,
    /// The line that the bytes start on, or the index of the row group.
    within: u64,
}

impl GameFile {
    pub(super) fn listed(path: PathBuf, entry: ListedFile, identities: &Arc<Identities>) -> GameFile {
        GameFile(FileKind::Listed(path, entry, Arc::clone(identities)))
    }

    /// Reads as little as shows that the file holds games. A file of unknown extension is taken as a list.
    pub fn open(path: &Path) -> Result<GameFile> {
        if FileFormat::of(path) == Some(FileFormat::Parquet) {
            let (file, layout) = open_parquet(path, &mut File::open(path).map_err(Error::io(path))?)?;
            return Ok(GameFile(FileKind::Parquet(Box::new(file), layout)));
        }
        let file = TextFile::open(path)?;
        let head = file.head()?;
        if head.starts_with(BOOK_HEADER) {
            return Err(Error::Book(path.into()));
        }
        Ok(GameFile(match Table::of(path, &head, constants(path)).map_err(Error::header(path))? {
            Some(table) => FileKind::Csv(file, table),
            None => FileKind::Notation(file, Notation::of(path, &head)),
        }))
    }

    /// Where its columns are, if it is a Parquet or CSV file that no manifest lists.
    pub fn layout(&self) -> Option<&ColumnLayout> {
        match &self.0 {
            FileKind::Parquet(_, layout) | FileKind::Csv(_, Table { layout, .. }) => Some(layout),
            FileKind::Listed(..) | FileKind::Notation(..) => None,
        }
    }

    /// Whether the names of its folders give some of its columns.
    pub(super) fn is_partitioned(&self) -> bool {
        self.layout().is_some_and(|layout| !layout.constants.is_empty())
    }

    /// Whether it is named as Spark names the parts of a table, some of which may be empty.
    pub(super) fn is_part_of_a_table(&self) -> bool {
        self.layout().is_some()
            && self.path().file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"part-"))
    }

    pub(super) fn path(&self) -> &Path {
        match &self.0 {
            FileKind::Listed(path, ..) => path,
            FileKind::Parquet(file, _) => file.path(),
            FileKind::Csv(file, ..) | FileKind::Notation(file, _) => file.path(),
        }
    }

    pub(super) fn hash(&self) -> Result<String> {
        match &self.0 {
            FileKind::Listed(_, entry, _) => Ok(entry.hash.clone()),
            _ => {
                let from_folders = self.layout().map(|layout| layout.constants.join("/")).unwrap_or_default();
                Ok(loa_jobs::hash_file(self.path())? + &from_folders)
            }
        }
    }

    /// Replaces a table that has a row for each move with a temporary one that has a row for each game.
    fn gather_moves(&mut self) -> Result<()> {
        let Some(layout) = self.layout().filter(|layout| layout.has_a_row_per_move()) else { return Ok(()) };
        let temporary_folder = std::env::temp_dir();
        let cannot_write = |cause| Error::from(FileError::on("write to", &temporary_folder)(cause));
        let mut gatherer = Gatherer::new(NamedTempFile::new().map_err(cannot_write)?);
        match &self.0 {
            FileKind::Parquet(file, _) => {
                let mut source = File::open(file.path()).map_err(Error::io(file.path()))?;
                let mut row = 0;
                for (group, rows) in file.slices(MAX_SLICE_MOVES) {
                    file.for_each_row(&mut source, group, rows, &layout.selection_with_ply(), |cells| {
                        row += 1;
                        gatherer.add_row(cells, row).map_err(cannot_write)
                    })?;
                }
            }
            FileKind::Csv(file, table) => {
                file.for_each_block(table.sheet.body, |_, block| {
                    gatherer.add_block(table, block).map_err(cannot_write)
                })?;
            }
            FileKind::Listed(..) | FileKind::Notation(..) => {}
        }
        let (gathered, table) = gatherer.finish(layout).map_err(cannot_write)?;
        self.0 = FileKind::Csv(TextFile::standing_in_for(self.path(), gathered.into_temp_path()), table);
        Ok(())
    }

    pub(super) fn pieces(&mut self) -> Result<Vec<Piece>> {
        self.gather_moves()?;
        let mut pieces: Vec<Piece> = Vec::new();
        let mut add = |games: usize, range: Range<u64>, within: u64| {
            let before = pieces.last().map_or(0, |last| last.before + last.games as u64);
            pieces.extend((games > 0).then_some(Piece { games, before, range, within }));
        };
        match &self.0 {
            FileKind::Listed(_, entry, _) => add(entry.games, 0..entry.games as u64, 0),
            FileKind::Parquet(file, _) => {
                for (group, rows) in file.slices(MAX_SLICE_GAMES) {
                    add(rows.len(), rows.start as u64..rows.end as u64, group as u64);
                }
            }
            FileKind::Csv(file, table) => file.for_each_block(table.sheet.body, |offset, block| {
                let (games, length) = table.sheet.count_rows(block);
                add(games, offset..offset + length as u64, block.line);
                Ok(length)
            })?,
            FileKind::Notation(file, notation) => file.for_each_block((0, 1), |offset, block| {
                let (games, length) = whole_games(block, *notation);
                add(games, offset..offset + length as u64, block.line);
                Ok(length)
            })?,
        }
        Ok(pieces)
    }

    /// How each game of a piece numbers its moves. It is empty for a table, which has no move numbers.
    pub(super) fn move_numbers(&self, piece: &Piece) -> Result<Vec<Option<MoveNumbers>>> {
        let FileKind::Notation(file, notation) = &self.0 else { return Ok(Vec::new()) };
        let text = file.read(piece.range.clone())?;
        Ok(notation.games(&text, 0, &Reading::default().options()).map(|parsed| parsed.numbers).collect())
    }

    /// Reads a piece. Games without a number get theirs from `first` on.
    pub(super) fn read(&self, piece: &Piece, first: u64, reading: &Reading) -> Result<Games> {
        let path = self.path();
        let mut reader = Reader::new(path, piece.before, first, reading);
        match &self.0 {
            FileKind::Listed(_, entry, identities) => {
                let bytes = entry.read(path)?;
                reader.trust();
                if FileFormat::of(path) == Some(FileFormat::Parquet) {
                    let (file, layout) = open_parquet(path, &mut Cursor::new(&bytes))?;
                    for (group, rows) in file.slices(usize::MAX >> 1) {
                        reader.parquet(&file, &layout, &mut Cursor::new(&bytes), group, rows)?;
                    }
                } else {
                    let table = Table::of_csv(&bytes, constants(path)).map_err(Error::header(path))?;
                    reader.csv(&table, table.sheet.body_of(&bytes));
                }
                if reader.games.len() < entry.games {
                    return Err(Error::damaged(path, "it has fewer games than its manifest says"));
                }
                reader.games.truncate(entry.games);
                reader.games.iter_mut().flatten().for_each(|game| identities.fill_in(game));
            }
            FileKind::Parquet(file, layout) => {
                if file.is_sealed() {
                    reader.trust();
                }
                let mut source = File::open(path).map_err(Error::io(path))?;
                let rows = piece.range.start as usize..piece.range.end as usize;
                reader.parquet(file, layout, &mut source, piece.within as usize, rows)?;
            }
            FileKind::Csv(file, table) => {
                reader.csv(table, TextBlock::whole(&file.read(piece.range.clone())?, piece.within));
            }
            FileKind::Notation(file, notation) => {
                reader.notation(*notation, TextBlock::whole(&file.read(piece.range.clone())?, piece.within));
            }
        }
        if reader.games.len() != piece.games {
            let cause =
                format!("its games after the first {} are not those that it held when it was opened", piece.before);
            return Err(Error::file(path, cause));
        }
        Ok(reader.games)
    }
}

fn open_parquet(path: &Path, source: &mut (impl Read + Seek)) -> Result<(ParquetFile, ColumnLayout)> {
    let file = ParquetFile::open(path, source)?;
    let layout =
        ColumnLayout::find(&Header::new(file.names()).with_constants(constants(path))).map_err(Error::header(path))?;
    Ok((file, layout))
}

/// The columns that the names of a file's folders give, wherever the working folder is.
fn constants(path: &Path) -> Vec<Constant> {
    partition::constants(&std::path::absolute(path).unwrap_or_else(|_| path.into()))
}

/// How many games of a block are known to be whole, and the bytes that they take.
fn whole_games(block: TextBlock, notation: Notation) -> (usize, usize) {
    let starts = notation.starts(block.bytes);
    // The last game may go on, and a word cut short may only seem to start it.
    let whole = starts.len().saturating_sub(2);
    if block.is_whole { (starts.len(), block.bytes.len()) } else { (whole, starts.get(whole).copied().unwrap_or(0)) }
}
