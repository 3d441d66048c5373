//! One job array, through Slurm's own commands. Its name is all that is known of it, so any restart finds it again.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use loa_jobs::{FileError, hash_bytes, read_text, write_whole};

use super::SlurmSettings;
use crate::Error;

/// Everything that varies reaches it as an argument, so no path or name is ever read as shell. It opens its own log,
/// because Slurm would read a `%` or a backslash anywhere in the folder's path as a pattern.
const SCRIPT: &str = r#"#!/bin/sh
exec >>"$2/task-$SLURM_ARRAY_TASK_ID.log" 2>&1
exec "$1" run-task "$2" "$SLURM_ARRAY_TASK_ID" --threads "$3"
"#;

/// Where Slurm says that a task stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TaskState {
    /// It is waiting, running or ending.
    Live,
    /// It exited without an error.
    Completed,
    /// It failed, was cancelled, was pre-empted or ran out of time.
    Failed,
}

/// Why one of Slurm's commands failed.
#[derive(Debug)]
pub enum Failure {
    /// The controller did not answer. It may have carried out the request all the same.
    Unanswered(Error),
    /// Asking again would not help.
    Final(Error),
}

impl From<Failure> for Error {
    fn from((Failure::Unanswered(error) | Failure::Final(error)): Failure) -> Self {
        error
    }
}

/// What a run asks of a job array. The tests simulate one.
pub trait Queue {
    /// The tasks that Slurm knows of. It forgets a task some minutes after its end.
    fn states(&self) -> Result<BTreeMap<u32, TaskState>, Failure>;
    fn submit(&self, tasks: &[u32]) -> Result<(), Failure>;
    /// Says what is known of why a task ended early.
    fn explain(&self, task: u32) -> String;
}

pub struct Array<'a> {
    settings: &'a SlurmSettings,
    name: String,
    folder: PathBuf,
    /// `sbatch` shares this lock, so one that outlives a killed run is waited for, and its tasks are not missed.
    submitting: File,
}

impl<'a> Array<'a> {
    /// The array that works in `folder`, which is a real path.
    pub fn of(folder: &Path, settings: &'a SlurmSettings) -> Result<Self, Error> {
        let path = folder.join(".lock-sbatch");
        let lock = File::create(&path).and_then(|file| file.lock().map(|()| file));
        let name = format!("loa-{}", hash_bytes(folder.as_os_str().as_encoded_bytes()));
        write_whole(&folder.join("task.sh"), SCRIPT)?;
        Ok(Self { settings, name, folder: folder.into(), submitting: lock.map_err(FileError::on("lock", &path))? })
    }

    /// The name is enough to pick our jobs. `scancel` had no `--me` before Slurm 22.05.
    pub fn cancel(&self) -> Result<(), Failure> {
        output(command("scancel").args(["--name", &self.name]), |_| true).map(drop)
    }
}

impl Queue for Array<'_> {
    fn states(&self) -> Result<BTreeMap<u32, TaskState>, Failure> {
        let arguments = ["--me", "--all", "--noheader", "--array", "--states=all", "--format=%K %F %T"];
        Ok(read_states(&output(command("squeue").args(arguments).args(["--name", &self.name]), |_| true)?))
    }

    fn submit(&self, tasks: &[u32]) -> Result<(), Failure> {
        let settings = self.settings;
        let failed = |action, path| move |cause| Failure::Final(FileError::on(action, path)(cause).into());
        let program = std::env::current_exe().map_err(failed("find", Path::new("loa")))?;
        let lock = self.submitting.try_clone().map_err(failed("lock", &self.folder))?;
        let tasks: Vec<_> = tasks.iter().map(u32::to_string).collect();
        let mut sbatch = command("sbatch");
        // Ours come last, and so win.
        sbatch
            .args(&settings.args)
            .args(settings.partition.iter().map(|partition| format!("--partition={partition}")))
            .args(settings.time.iter().map(|time| format!("--time={time}")))
            .args([format!("--cpus-per-task={}", settings.cpus), format!("--array={}", tasks.join(","))])
            .args(["--job-name", &self.name, "--ntasks=1", "--no-requeue", "--output=/dev/null"])
            .args([&self.folder.join("task.sh"), &program, &self.folder])
            .arg(settings.cpus.to_string());
        output(sbatch.stdin(lock), is_passing).map(drop)
    }

    fn explain(&self, task: u32) -> String {
        const MAX_LOG_BYTES: u64 = 1 << 24;
        let log = self.folder.join(format!("task-{task}.log"));
        let said = match read_text(&log, MAX_LOG_BYTES) {
            Ok(text) => {
                let last_line = text.trim().lines().rfind(|line| !line.starts_with("hint"));
                format!("{} ends: {}", log.display(), last_line.unwrap_or_default())
            }
            Err(_) => "it left no log: every node must see loa and --out at the same paths".into(),
        };
        format!("{said}\nhint: `sacct --name {}` shows what Slurm saw, and the same command resumes", self.name)
    }
}

/// Reads lines of a task's number, its array's job id and its state. A task that was submitted several times is live if
/// any of them is, and otherwise has the state of the latest.
fn read_states(text: &str) -> BTreeMap<u32, TaskState> {
    const FAILED: [&str; 9] = [
        "BOOT_FAIL",
        "CANCELLED",
        "DEADLINE",
        "FAILED",
        "NODE_FAIL",
        "OUT_OF_MEMORY",
        "PREEMPTED",
        "REVOKED",
        "TIMEOUT",
    ];
    let read_row = |line: &str| {
        let mut words = line.split_whitespace();
        let task: u32 = words.next()?.parse().ok()?;
        let job: Option<u64> = words.next().and_then(|job| job.parse().ok());
        let state = match words.next() {
            Some("COMPLETED") => TaskState::Completed,
            Some(state) if FAILED.contains(&state) => TaskState::Failed,
            _ => TaskState::Live,
        };
        Some((task, job, state))
    };
    let mut rows: Vec<_> = text.lines().filter_map(read_row).collect();
    rows.sort_by_key(|&(_, job, state)| (state == TaskState::Live, job));
    let mut states = BTreeMap::new();
    for (task, _, state) in rows {
        states.insert(task, state);
    }
    states
}

/// Whether sbatch blames the controller, and not the request.
fn is_passing(complaint: &str) -> bool {
    const SIGNS: [&str; 6] = ["timed out", "unable to contact", "connection", "temporarily", "try again", "zero bytes"];
    SIGNS.iter().any(|sign| complaint.to_lowercase().contains(sign))
}

fn command(program: &str) -> Command {
    let mut command = Command::new(program);
    // A user's usual filters could hide our tasks.
    let is_filter = |name: &str| name.starts_with("SQUEUE_") || name.starts_with("SCANCEL_");
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_filter)) {
        command.env_remove(name);
    }
    // Ctrl-C must not cut a submission short, or its tasks could appear after they were cancelled.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command.stdin(Stdio::null());
    command
}

/// Runs a command. `may_pass` tells from its stderr whether a failure is worth another try.
fn output(command: &mut Command, may_pass: fn(&str) -> bool) -> Result<String, Failure> {
    let program = command.get_program().display().to_string();
    let output = command.output().map_err(|error| {
        let hint = "hint: run loa where Slurm's commands work, or leave out the [slurm] section";
        Failure::Final(Error::Slurm(format!("cannot run {program}: {error}\n{hint}")))
    })?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into());
    }
    let complaint = String::from_utf8_lossy(&output.stderr);
    let error = Error::Slurm(format!("{program} failed: {}", complaint.trim()));
    Err(if may_pass(&complaint) { Failure::Unanswered(error) } else { Failure::Final(error) })
}

#[test]
fn a_task_is_live_if_any_submission_is_and_otherwise_as_its_latest_ended() {
    let states = read_states("0 10 COMPLETED\n0 9 FAILED\n1 9 COMPLETING\n1 10 CANCELLED\n2 9 TIMEOUT\nN/A 8 FAILED\n");
    assert_eq!(states, [(0, TaskState::Completed), (1, TaskState::Live), (2, TaskState::Failed)].into());
}

#[test]
fn only_the_controllers_troubles_are_worth_another_submission() {
    assert!(is_passing("sbatch: error: Batch job submission failed: Socket timed out on send/recv operation"));
    assert!(is_passing("sbatch: error: Batch job submission failed: Unable to contact slurm controller"));
    assert!(!is_passing("sbatch: error: Batch job submission failed: Invalid partition name specified"));
}
