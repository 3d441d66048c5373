//! Game files and tables, read and written.
//!
//! A [`DatasetWriter`] adds games to a folder of Parquet or CSV files. A [`Dataset`] reads such folders, and PGN, SGF
//! and lists of moves, in chunks. A [`NumberTable`] reads a user's own columns of numbers. [`games_data_frame`] and
//! [`positions_data_frame`] hand games to polars.

mod book;
mod convert;
mod data_frame;
mod dataset;
mod distinct;
mod encode;
mod error;
mod fen_list;
mod format;
mod frame;
mod games;
mod inspect;
mod left_out;
mod parquet;
mod partition;
mod players;
mod positions;
mod puzzles;
mod rows;
mod sheet;
mod split;
mod table;
mod text;

pub use book::temporary_book;
pub use convert::{ConvertSettings, Converted, convert};
pub use data_frame::{games_data_frame, positions_data_frame};
pub use dataset::Place;
pub use dataset::{
    Chunk, Dataset, DatasetWriter, GAMES_PER_FILE, GameBatch, amend_settings, check_outside_datasets, games_in_shard,
    is_named_like_a_dataset_file, stored_settings,
};
pub use distinct::Distinct;
pub use error::{Error, Result};
pub use fen_list::{is_fen_list, read_fen_list};
pub use format::Format;
pub use games::Reading;
pub use inspect::{Boards, Continuations, DatasetSummary, InspectSettings, Inspection, inspect};
pub use left_out::LeftOut;
pub use loa_notation::table::guarded;
pub use players::{Labels, Roster};
pub use polars;
pub use puzzles::{PuzzleFormat, PuzzleRow};
pub use rows::{rows_to_csv, write_rows};
pub use split::{fingerprint, is_validation};
pub use table::{NumberBlock, NumberTable};

/// The version of the games format, in manifests and in our Parquet files. Version 1 has no best moves and no
/// identities.
const VERSION: u32 = 2;
