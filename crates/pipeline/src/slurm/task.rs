//! The order that a run leaves for its tasks, and what a task does with it.

use std::path::{Path, PathBuf};

use loa_jobs::{Context, Shard, read_text, write_whole};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::work::Work;

const NAME: &str = "order.json";
/// Version 1 wrote the players in another form.
const FORMAT: u32 = 2;
const MAX_BYTES: u64 = 1 << 20;

#[derive(Serialize, Deserialize)]
struct Order<W> {
    format: u32,
    tasks: u32,
    work: W,
}

/// Leaves an order in `folder`, and gives its number of tasks. Work that has begun stays split as it was.
pub fn place_order(tasks: u32, work: &Work, folder: &Path) -> Result<u32, Error> {
    let path = folder.join(NAME);
    let earlier = path.exists().then(|| read_order::<IgnoredAny>(folder)).transpose()?;
    let tasks = earlier.as_ref().map_or(tasks, |order| order.tasks);
    if earlier.is_none_or(|order| order.format < FORMAT) {
        write_whole(&path, format!("{:#}\n", serde_json::json!(Order { format: FORMAT, tasks, work })))?;
    }
    Ok(tasks)
}

fn read_order<W: DeserializeOwned>(folder: &Path) -> Result<Order<W>, Error> {
    let order = serde_json::from_str::<Order<W>>(&read_text(&folder.join(NAME), MAX_BYTES)?).ok();
    order.filter(|order| order.format <= FORMAT).ok_or_else(|| Error::Folder {
        path: folder.into(),
        cause: format!("{NAME} is damaged or another version's; remove the folder to play its games again"),
    })
}

/// Where the tasks that work in `folder` put their games.
pub fn shards(folder: &Path) -> PathBuf {
    folder.join("shards")
}

/// Plays one task's share of the order in `folder`, and says whether it finished.
pub fn run_task(folder: &Path, task: u32, context: &Context) -> Result<bool, Error> {
    let Order { tasks, work, .. } = read_order::<Work>(folder)?;
    let shard = format!("{task}/{tasks}").parse::<Shard>().map_err(Error::Usage)?;
    Ok(work.prepare(&folder.join("../.."), shard)?.play(&shards(folder), context)?.finished)
}
