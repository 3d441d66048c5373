//! What a run asks of Slurm. None of it changes the run's results.

use clap::builder::ArgPredicate;
use clap::value_parser;

/// Slurm's usual `MaxArraySize` allows this many.
const MAX_TASKS: i64 = 1000;
const OTHERS: [&str; 6] = ["tasks", "cpus", "partition", "time", "args", "retries"];

/// The `[slurm]` section of a config.
#[derive(Clone, Debug, clap::Args)]
pub struct SlurmSettings {
    /// Submit self-play and matches to Slurm as job arrays. A [slurm] section or any flag below implies this
    #[arg(long = "slurm", default_value_ifs = OTHERS.map(|id| (id, ArgPredicate::IsPresent, "true")))]
    pub is_used: bool,
    /// How many tasks each job array has
    #[arg(long = "slurm-tasks", value_name = "N", default_value_t = 8, value_parser = value_parser!(u32).range(1..=MAX_TASKS))]
    pub tasks: u32,
    /// How many CPUs each task gets
    #[arg(long = "slurm-cpus", value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=4096))]
    pub cpus: u16,
    /// The partition to submit to [default: the cluster's]
    #[arg(long = "slurm-partition", value_name = "NAME")]
    pub partition: Option<String>,
    /// Each task's time limit, as sbatch reads it: 30, 1:30:00 or 1-12 [default: the partition's]
    #[arg(long = "slurm-time", value_name = "TIME")]
    pub time: Option<String>,
    /// Pass an argument such as --account=games to sbatch. Repeat the flag for each argument
    #[arg(long = "slurm-args", value_name = "ARG", allow_hyphen_values = true, value_parser = one_argument)]
    pub args: Vec<String>,
    /// How many times a task that fails or is pre-empted is submitted again
    #[arg(long = "slurm-retries", value_name = "N", default_value_t = 3, value_parser = value_parser!(u32).range(..=100))]
    pub retries: u32,
}

/// No shell splits it, so sbatch would take a second option for part of the first one's value.
fn one_argument(text: &str) -> Result<String, &'static str> {
    let is_several =
        text.contains(" --") || text.split('=').next().is_some_and(|name| name.starts_with('-') && name.contains(' '));
    if is_several {
        Err("make each argument an item of its own, as in [\"--account=games\", \"--mem=1G\"]")
    } else {
        Ok(text.into())
    }
}
