//! The order that a run leaves for its tasks, and what a task does with it.

use std::path::{Path, PathBuf};

use loa_arena::MatchEnd;
use loa_jobs::{Context, Shard, read_text, write_whole};
use loa_records::Format;
use serde::{Deserialize, Serialize};

use crate::work::{Ready, Work};
use crate::{Error, play_itself, play_match};

const NAME: &str = "order.json";
const FORMAT: u32 = 1;
const MAX_BYTES: u64 = 1 << 20;

#[derive(Serialize, Deserialize)]
pub struct Order {
    format: u32,
    pub tasks: u32,
    pub work: Work,
}

impl Order {
    /// Leaves an order in `folder`, unless there is one: work that has begun stays split as it was.
    pub fn place(tasks: u32, work: Work, folder: &Path) -> Result<Self, Error> {
        if !folder.join(NAME).exists() {
            write_whole(
                &folder.join(NAME),
                format!("{:#}\n", serde_json::json!(Self { format: FORMAT, tasks, work })),
            )?;
        }
        Self::read(folder)
    }

    fn read(folder: &Path) -> Result<Self, Error> {
        let order = serde_json::from_str::<Self>(&read_text(&folder.join(NAME), MAX_BYTES)?).ok();
        order.filter(|order| order.format == FORMAT).ok_or_else(|| Error::Folder {
            path: folder.into(),
            cause: format!("{NAME} is damaged or another version's; remove the folder to play its games again"),
        })
    }
}

/// Where the tasks that work in `folder` put their games.
pub fn shards(folder: &Path) -> PathBuf {
    folder.join("shards")
}

/// Plays one task's share of the order in `folder`, and says whether it finished.
pub fn run_task(folder: &Path, task: u32, context: &Context) -> Result<bool, Error> {
    let Order { tasks, work, .. } = Order::read(folder)?;
    let shard = format!("{task}/{tasks}").parse::<Shard>().map_err(Error::Usage)?;
    let (run, out) = (folder.join("../.."), shards(folder));
    Ok(match work.prepare(&run, shard)? {
        Ready::Selfplay(player, settings) => play_itself(&player, &settings, &out, Format::Parquet, context)?.finished,
        Ready::Match(arena) => play_match(*arena, &out, Format::Parquet, context)?.finish != Some(MatchEnd::Stopped),
    })
}
