//! Copying games from any files into one file of any format.

use std::fmt;
use std::io::Write;
use std::path::PathBuf;

use loa_jobs::{Context, FileError, Origin, WholeFile};
use loa_rules::{GameRecord, Rules, Start};
use loa_wording::counted;
use serde::{Deserialize, Serialize};

use crate::encode::{Assembler, Encoded};
use crate::format::FileFormat;
use crate::games::columns;
use crate::left_out::LeftOut;
use crate::{Dataset, Error, GAMES_PER_FILE, GameBatch, Reading, Result, check_outside_datasets, positions};

/// About how many positions are encoded at once, however long the games are.
const POSITIONS_PER_PART: usize = 200_000;

/// What to convert, and to what.
#[derive(Clone, Debug, clap::Args, Serialize, Deserialize)]
pub struct ConvertSettings {
    /// Datasets, folders, or files of Parquet, CSV, PGN, SGF or lists of moves, which may be gzipped; or one net of floats (.safetensors)
    #[arg(required = true, value_name = "GAMES")]
    pub games: Vec<PathBuf>,
    /// The file to write: .parquet, .csv, .pgn, .sgf or .txt, or .safetensors for a net
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// Write a row for each position, with its features, to .parquet or .csv
    #[arg(long)]
    pub positions: bool,
    /// With --positions, add a column that lists each position's legal moves
    #[arg(long, requires = "positions")]
    #[serde(default)]
    pub legal_moves: bool,
    /// Leave out illegal games and damaged files, and count them
    #[arg(long)]
    pub skip_invalid: bool,
    /// The start of games whose file gives none: standard, scrambled or a FEN
    #[arg(long, default_value_t)]
    pub start: Start,
    /// The rules of games whose file gives none: standard, olympiad or playstrategy
    #[arg(long, default_value_t)]
    pub rules: Rules,
}

impl ConvertSettings {
    /// Checks that the name of the output picks a format that fits.
    pub fn check(&self) -> Result<()> {
        self.format().map(drop)
    }

    fn format(&self) -> Result<FileFormat> {
        let format = FileFormat::for_output(&self.out)?;
        if self.positions && !matches!(format, FileFormat::Parquet | FileFormat::Csv) {
            return Err(Error::file(&self.out, "--positions writes a table: end the name in .parquet or .csv"));
        }
        Ok(format)
    }
}

/// What [`convert`] wrote.
#[derive(Clone, Debug, Serialize)]
pub struct Converted {
    /// The file.
    pub out: String,
    /// How many games it holds, or holds the positions of.
    pub games: u64,
    /// How many moves those games have.
    pub positions: u64,
    /// Its size.
    pub bytes: u64,
    /// What was left out.
    #[serde(flatten)]
    pub left_out: LeftOut,
}

impl fmt::Display for Converted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let games = counted(self.games, "game");
        let positions = counted(self.positions, "position");
        writeln!(f, "Wrote {games} ({positions}) to {}.", self.out)?;
        write!(f, "{}", self.left_out)
    }
}

/// Writes the games to one file, which appears whole or not at all.
///
/// Shards give the same file as the dataset that was not split. Games from one source keep their numbers.
/// Those from several are numbered afresh, and their pairs kept apart.
pub fn convert(settings: &ConvertSettings, context: &Context) -> Result<Converted> {
    let out = settings.out.as_path();
    let format = settings.format()?;
    let mut summary =
        Converted { out: out.display().to_string(), games: 0, positions: 0, bytes: 0, left_out: LeftOut::default() };
    let (dataset, faults) = Dataset::open_leniently(&settings.games);
    let overwrite = context.overwrite.reading(dataset.files()).reading(&settings.games);
    overwrite.check(out, || Origin::Unknown)?;
    check_outside_datasets(out)?;
    check_faults(settings, &dataset, faults, &mut summary.left_out)?;
    let mut file = WholeFile::create(out)?;
    dataset.tell_notes(context);
    // Merging needs every game, so what is salvaged stays in the order of the shards.
    let (dataset, _scratch) = if settings.skip_invalid { (dataset, None) } else { dataset.in_order()? };
    let reading =
        Reading { scores: true, skip_invalid: settings.skip_invalid, start: settings.start, rules: settings.rules };
    let pair_offsets = pair_offsets(&dataset, reading, context)?;

    let mut write = |bytes: Vec<u8>| {
        summary.bytes += bytes.len() as u64;
        file.write_all(&bytes).map_err(FileError::on("write", out))
    };
    let model = if settings.positions { positions::frame(&[], settings.legal_moves) } else { columns::frame(&[]) };
    let (mut assembler, head) = Assembler::start(format, &model);
    write(head)?;
    let encode = |mut batch: GameBatch| {
        if let Some(offsets) = &pair_offsets {
            renumber(&mut batch, offsets);
        }
        let plies: usize = batch.games.iter().map(|game| game.moves.len()).sum();
        (parts(&batch.games, plies, format, settings), batch.games.len() as u64, plies as u64, batch.skipped)
    };
    context.progress.begin("convert", "games", 0, dataset.games());
    let scanned = dataset.scan(reading, context, encode, |(parts, games, plies, skipped)| {
        summary.games += games;
        summary.positions += plies;
        context.progress.advance(games + summary.left_out.add(skipped));
        parts.into_iter().try_for_each(|part| write(assembler.append(part))).map_err(Error::from)
    });
    context.progress.end();
    scanned?;
    write(assembler.finish())?;
    if summary.games == 0 {
        return Err(Error::NothingValid(summary.left_out));
    }
    file.commit()?;
    Ok(summary)
}

/// Fails at the first fault, or counts those that may be skipped among the `left_out`.
fn check_faults(
    settings: &ConvertSettings,
    dataset: &Dataset,
    faults: Vec<Error>,
    left_out: &mut LeftOut,
) -> Result<()> {
    for fault in faults {
        // A mistyped path is no damaged file, and skipping it would hide the mistake.
        if !settings.skip_invalid || matches!(fault, Error::Io(_)) {
            return Err(fault);
        }
        left_out.add([(fault, 0)]);
    }
    if left_out.is_empty() {
        dataset.check_not_empty(&settings.games)?;
    }
    Ok(())
}

/// What to add to the pair numbers of each source so that no two share one; `None` if there is only one source.
fn pair_offsets(dataset: &Dataset, reading: Reading, context: &Context) -> Result<Option<Vec<u64>>> {
    if dataset.chunks().array_windows().all(|[chunk, next]| chunk.source() == next.source()) {
        return Ok(None);
    }
    let mut pairs = vec![0u64; dataset.chunks().iter().map(|chunk| chunk.source() + 1).max().unwrap_or(0)];
    let paired = |batch: GameBatch| -> Vec<_> {
        batch.games.iter().zip(batch.sources).filter_map(|(game, source)| Some((source, game.pair?))).collect()
    };
    dataset.scan(Reading { scores: false, ..reading }, context, paired, |paired| {
        paired.into_iter().for_each(|(source, pair)| pairs[source] = pairs[source].max(pair.saturating_add(1)));
        Ok::<_, Error>(())
    })?;
    let offsets =
        pairs.into_iter().scan(0u64, |total, pairs| Some(std::mem::replace(total, total.saturating_add(pairs))));
    Ok(Some(offsets.collect()))
}

fn renumber(batch: &mut GameBatch, pair_offsets: &[u64]) {
    for ((game, &source), &index) in batch.games.iter_mut().zip(&batch.sources).zip(&batch.indices) {
        game.game = index;
        game.pair = game.pair.map(|pair| pair.saturating_add(pair_offsets[source]));
    }
}

fn parts(games: &[GameRecord], plies: usize, format: FileFormat, settings: &ConvertSettings) -> Vec<Encoded> {
    let as_positions = settings.positions;
    let count = if as_positions { plies.div_ceil(POSITIONS_PER_PART) } else { games.len().div_ceil(GAMES_PER_FILE) };
    if count == 0 {
        return Vec::new();
    }
    let encode = |games| {
        if as_positions {
            Encoded::of_frame(format, positions::frame(games, settings.legal_moves))
        } else {
            Encoded::of_games(format, games)
        }
    };
    games.chunks(games.len().div_ceil(count)).map(encode).collect()
}
