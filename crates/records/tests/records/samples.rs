//! Games to store, and a folder to store them in.

use std::path::PathBuf;

use loa_jobs::{Context, Sink};
use loa_records::{ConvertSettings, Converted, Dataset, DatasetWriter, Format, Result};
use loa_rules::{Ending, Game, GameRecord, GameResult, Rules, Score, Start};
use rand::RngExt;

/// The shortest game there is. The first player wins.
pub const SHORT: &str = "d1b3 h5g4 b1b4 g4g1 b4e7 a3c1 b3e6 h3f1 e1e5";
/// The first player can only pass.
pub const BLOCKED: &str = "6lL/6ll/8/8/8/8/ll6/Ll6 w";

const NAMES: [&str; 9] =
    ["net", "=1+1", "<script>", "'=A1", "-5", "net,depth=3", "say \"hi\" [a\\b]", "Müller 中", "NA"];

/// A random legal game of at most `plies`, with every field in use.
pub fn game(index: u64, plies: usize) -> GameRecord {
    let mut rng = loa_jobs::rng(1, "games", index);
    let starts = ["standard", "scrambled", BLOCKED, "L6l/8/3l4/8/2L5/8/8/l6L b"];
    let start: Start = starts[index as usize % starts.len()].parse().unwrap();
    let mut game = Game::new(start, Rules::ALL[rng.random_range(0..2)]);
    for _ in 0..rng.random_range(0..=plies) {
        let moves = game.legal_moves();
        if !moves.is_empty() {
            game.play(moves[rng.random_range(0..moves.len())]);
        }
    }
    let mut record = GameRecord { game: index, pair: (index % 8 < 6).then_some(index / 2), ..GameRecord::of(&game) };
    record.first = NAMES[rng.random_range(0..NAMES.len())].into();
    record.second = NAMES[rng.random_range(0..NAMES.len())].into();
    record.opening_plies = record.moves.len().min(2) as u16;
    for score in record.scores.iter_mut().skip(2) {
        *score = Some(Score(if rng.random_bool(0.1) { 29_995 } else { rng.random_range(-900..900) }));
    }
    for (ply, position) in game.positions()[..record.moves.len()].iter().enumerate().skip(2) {
        let other = position.legal_moves()[0];
        record.best_moves[ply] = [None, Some(other), Some(record.moves[ply])][(index as usize + ply) % 3];
    }
    if index.is_multiple_of(3) {
        record.first_identity = "nodes=50,weights=520dab08bbbd1258".into();
        record.second_identity = "command=node \"a]i\\.js\",option.Depth=3".into();
    }
    if record.result.is_none() && rng.random_bool(0.8) {
        record.result = GameResult::from_sign(rng.random_range(-1..=1));
        record.ending =
            [Ending::Adjudication, Ending::Resignation, Ending::Time, Ending::Crash][index as usize / 4 % 4];
    }
    record
}

pub fn games(count: u64, plies: usize) -> Vec<GameRecord> {
    (0..count).map(|index| game(index, plies)).collect()
}

pub fn moves(game: &GameRecord) -> String {
    game.moves.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        std::fs::write(self.path(name), bytes).unwrap();
        self.path(name)
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn writer(&self, name: &str, format: Format) -> Result<DatasetWriter> {
        DatasetWriter::open(self.path(name), serde_json::json!({ "seed": 1 }), format)
    }

    /// Adds games to a dataset.
    pub fn store(&self, name: &str, format: Format, games: &[GameRecord]) {
        let mut writer = self.writer(name, format).unwrap();
        games.iter().for_each(|game| writer.push(game.clone()).unwrap());
        writer.flush().unwrap();
    }

    pub fn read(&self, name: &str) -> Result<Vec<GameRecord>> {
        Dataset::open(&[self.path(name)])?.read_all()
    }

    pub fn settings(&self, inputs: &[&str], out: &str) -> ConvertSettings {
        ConvertSettings {
            games: inputs.iter().map(|input| self.path(input)).collect(),
            out: self.path(out),
            positions: false,
            legal_moves: false,
            skip_invalid: false,
            start: Start::STANDARD,
            rules: Rules::Standard,
        }
    }

    pub fn convert(&self, inputs: &[&str], out: &str) -> Converted {
        loa_records::convert(&self.settings(inputs, out), &Context::silent(2)).unwrap()
    }
}

/// The games of a file with these contents.
pub fn parse(name: &str, bytes: impl AsRef<[u8]>) -> Result<Vec<GameRecord>> {
    let folder = Folder::new();
    folder.write(name, bytes);
    folder.read(name)
}

#[track_caller]
pub fn assert_fails<T>(outcome: Result<T>, phrases: &[&str]) {
    let message = outcome.err().unwrap_or_else(|| panic!("no error, where one should say {phrases:?}")).to_string();
    for phrase in phrases {
        assert!(message.contains(phrase), "`{phrase}` is not in: {message}");
    }
}

pub fn utf16(text: &str) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
}
