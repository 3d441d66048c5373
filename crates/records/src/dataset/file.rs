//! One file of games in any format: how it is cut into pieces, and how a piece is read.

use std::fs::File;
use std::io::{Cursor, Read, Seek};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use loa_rules::{Game, GameRecord};

use super::manifest::Entry;
use crate::format::FileFormat;
use crate::games::cell::Cell;
use crate::games::columns::{Layout, RowParser, game_number};
use crate::games::{pgn, settle, sgf};
use crate::header::Header;
use crate::parquet::ParquetFile;
use crate::players::Identities;
use crate::sheet::Sheet;
use crate::text::{Block, TextFile};
use crate::{Error, Reading, Result};

/// The most games decoded at once from another tool's row group, which may hold a million.
const MAX_SLICE_GAMES: usize = 16_384;
/// How a file from `loa openings` starts.
const BOOK_HEADER: &[u8] = b"# Lines of Action openings";

#[derive(Debug)]
pub(crate) struct GameFile(Kind);

#[derive(Debug)]
enum Kind {
    /// One of a dataset's own files. It is small, and not opened until it is read. In version 1, only the manifest
    /// has the identities of its players.
    Listed(PathBuf, Entry, Arc<Identities>),
    Parquet(Box<ParquetFile>, Layout),
    Csv(TextFile, Sheet, Layout),
    Notation(TextFile, FileFormat),
}

/// Games of a file that can be read by themselves.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub games: usize,
    /// How many of the file's games come before it.
    before: u64,
    /// Bytes of a text file, or rows of a row group.
    range: Range<u64>,
    /// The line that the bytes start on, or the index of the row group.
    within: u64,
}

/// Each game of a piece, or what is wrong with it.
pub(super) type Games = Vec<Result<GameRecord>>;

impl GameFile {
    pub(super) fn listed(path: PathBuf, entry: Entry, identities: &Arc<Identities>) -> GameFile {
        GameFile(Kind::Listed(path, entry, Arc::clone(identities)))
    }

    /// Reads as little as shows that the file holds games. A file of unknown extension is taken as a list.
    pub fn open(path: &Path) -> Result<GameFile> {
        let format = FileFormat::of(path).unwrap_or(FileFormat::List);
        if format == FileFormat::Parquet {
            let (file, layout) = open_parquet(path, &mut File::open(path).map_err(Error::io(path))?)?;
            return Ok(GameFile(Kind::Parquet(Box::new(file), layout)));
        }
        let file = TextFile::open(path)?;
        let head = file.head()?;
        if head.starts_with(BOOK_HEADER) {
            return Err(Error::Book(path.into()));
        }
        Ok(GameFile(match format {
            FileFormat::Csv => open_csv(path, &head).map(|(sheet, layout)| Kind::Csv(file, sheet, layout))?,
            // Spreadsheets save tab-separated and UTF-16 text as .txt, and browsers add .txt to a download.
            FileFormat::List if head.trim_ascii_start().starts_with(b"(;") => Kind::Notation(file, FileFormat::Sgf),
            FileFormat::List if let Ok((sheet, layout)) = open_csv(path, &head) => Kind::Csv(file, sheet, layout),
            _ => Kind::Notation(file, format),
        }))
    }

    pub(super) fn path(&self) -> &Path {
        match &self.0 {
            Kind::Listed(path, ..) => path,
            Kind::Parquet(file, _) => file.path(),
            Kind::Csv(file, ..) | Kind::Notation(file, _) => file.path(),
        }
    }

    pub(super) fn hash(&self) -> Result<String> {
        match &self.0 {
            Kind::Listed(_, entry, _) => Ok(entry.hash.clone()),
            _ => Ok(loa_jobs::hash_file(self.path())?),
        }
    }

    pub(super) fn pieces(&self) -> Result<Vec<Piece>> {
        let mut pieces: Vec<Piece> = Vec::new();
        let mut add = |games: usize, range: Range<u64>, within: u64| {
            let before = pieces.last().map_or(0, |last| last.before + last.games as u64);
            pieces.extend((games > 0).then_some(Piece { games, before, range, within }));
        };
        match &self.0 {
            Kind::Listed(_, entry, _) => add(entry.games, 0..entry.games as u64, 0),
            Kind::Parquet(file, _) => {
                for (group, rows) in file.slices(MAX_SLICE_GAMES) {
                    add(rows.len(), rows.start as u64..rows.end as u64, group as u64);
                }
            }
            Kind::Csv(file, sheet, _) => file.for_each_block(sheet.body, |offset, block| {
                let mut games = 0;
                let length = sheet.for_each_row(block, |_| {
                    games += 1;
                    Ok(())
                })?;
                add(games, offset..offset + length as u64, block.line);
                Ok(length)
            })?,
            Kind::Notation(file, format) => file.for_each_block((0, 1), |offset, block| {
                let (games, length) = whole_games(block, *format);
                add(games, offset..offset + length as u64, block.line);
                Ok(length)
            })?,
        }
        Ok(pieces)
    }

    /// Reads a piece. Games without a number get theirs from `first` on.
    pub(super) fn read(&self, piece: &Piece, first: u64, reading: &Reading) -> Result<Games> {
        let path = self.path();
        let mut reader = Reader { path, piece, first, reading, board: Some(Game::default()), games: Vec::new() };
        match &self.0 {
            Kind::Listed(_, entry, identities) => {
                let bytes = entry.read(path)?;
                reader.board = None;
                if FileFormat::of(path) == Some(FileFormat::Parquet) {
                    let (file, layout) = open_parquet(path, &mut Cursor::new(&bytes))?;
                    for (group, rows) in file.slices(usize::MAX >> 1) {
                        reader.parquet(&file, &layout, &mut Cursor::new(&bytes), group, rows)?;
                    }
                } else {
                    let (sheet, layout) = open_csv(path, &bytes)?;
                    reader.csv(&sheet, &layout, Block::whole(&bytes[sheet.body.0 as usize..], sheet.body.1))?;
                }
                if reader.games.len() < entry.games {
                    return Err(Error::damaged(path, "it has fewer games than its manifest says"));
                }
                reader.games.truncate(entry.games);
                reader.games.iter_mut().flatten().for_each(|game| identities.fill_in(game));
            }
            Kind::Parquet(file, layout) => {
                reader.board.take_if(|_| file.is_sealed());
                let (mut source, rows) = (File::open(path).map_err(Error::io(path))?, &piece.range);
                reader.parquet(
                    file,
                    layout,
                    &mut source,
                    piece.within as usize,
                    rows.start as usize..rows.end as usize,
                )?;
            }
            Kind::Csv(file, sheet, layout) => {
                reader.csv(sheet, layout, Block::whole(&file.read(piece.range.clone())?, piece.within))?;
            }
            Kind::Notation(file, format) => reader.notation(&file.read(piece.range.clone())?, *format),
        }
        Ok(reader.games)
    }
}

fn open_parquet(path: &Path, source: &mut (impl Read + Seek)) -> Result<(ParquetFile, Layout)> {
    let file = ParquetFile::open(path, source)?;
    let layout = Layout::find(path, &Header::new(file.names()))?;
    Ok((file, layout))
}

fn open_csv(path: &Path, head: &[u8]) -> Result<(Sheet, Layout)> {
    let of_results = |error| Sheet::detect(path, head, "second").map_err(|_| error);
    let sheet = Sheet::detect(path, head, "moves").or_else(of_results)?;
    let layout = Layout::find(path, &sheet.header)?;
    Ok((sheet, layout))
}

/// How many games of a block are known to be whole, and the bytes that they take.
fn whole_games(block: Block, format: FileFormat) -> (usize, usize) {
    let starts = match format {
        FileFormat::Sgf => sgf::starts(block.bytes),
        _ => pgn::starts(block.bytes, format == FileFormat::Pgn),
    };
    // The last game may go on, and a word cut short may only seem to start it.
    let whole = starts.len().saturating_sub(2);
    if block.is_whole { (starts.len(), block.bytes.len()) } else { (whole, starts.get(whole).copied().unwrap_or(0)) }
}

/// Collects the games of one piece.
struct Reader<'a> {
    path: &'a Path,
    piece: &'a Piece,
    first: u64,
    reading: &'a Reading,
    /// Where games are replayed. Those that we wrote and that match their hash need not be.
    board: Option<Game>,
    games: Games,
}

impl Reader<'_> {
    fn next_number(&self) -> u64 {
        self.first + self.games.len() as u64
    }

    /// Takes a game. `place` is given its ordinal in the file.
    fn push(&mut self, mut game: Result<GameRecord, String>, place: impl FnOnce(u64) -> String) {
        if let (Ok(record), Some(board)) = (&mut game, &mut self.board)
            && let Err(cause) = settle(record, board)
        {
            game = Err(cause);
        }
        let ordinal = self.piece.before + self.games.len() as u64 + 1;
        self.games.push(
            game.map_err(|cause| Error::Game { place: format!("{}, {}", self.path.display(), place(ordinal)), cause }),
        );
    }

    fn parquet(
        &mut self,
        file: &ParquetFile,
        layout: &Layout,
        source: &mut (impl Read + Seek),
        group: usize,
        rows: Range<usize>,
    ) -> Result<()> {
        let wanted = layout.wanted(self.reading);
        let present: Vec<_> = wanted.into_iter().flatten().collect();
        let mut decoded = file.read(source, group, rows.clone(), &present)?.into_iter();
        let columns = wanted.map(|column| column.and_then(|_| decoded.next()));
        let mut parser = RowParser::new(self.reading);
        self.games.reserve(rows.len());
        for row in 0..rows.len() {
            let cells =
                std::array::from_fn(|i| columns[i].as_ref().map_or(Cell::EMPTY, |column| Cell::of(column, row)));
            self.push(parser.parse(&cells, self.next_number()), |ordinal| row_place("row", ordinal, &cells));
        }
        Ok(())
    }

    fn csv(&mut self, sheet: &Sheet, layout: &Layout, block: Block) -> Result<()> {
        let (wanted, mut parser) = (layout.wanted(self.reading), RowParser::new(self.reading));
        sheet.for_each_row(block, |row| {
            let cells = wanted.map(|column| column.map_or(Cell::EMPTY, |column| Cell::Text(row.cell(column))));
            let game = row.check_width().and_then(|()| parser.parse(&cells, self.next_number()));
            self.push(game, |_| row_place("line", row.line, &cells));
            Ok(())
        })?;
        Ok(())
    }

    fn notation(&mut self, text: &[u8], format: FileFormat) {
        let games = match format {
            FileFormat::Sgf => sgf::parse(text, self.first, self.reading),
            _ => pgn::parse(text, format == FileFormat::Pgn, self.first, self.reading),
        };
        for game in games {
            self.push(game, |ordinal| format!("game {ordinal}"));
        }
    }
}

fn row_place(unit: &str, number: u64, cells: &[Cell]) -> String {
    game_number(cells).map_or(format!("{unit} {number}"), |game| format!("{unit} {number}, game {game}"))
}
