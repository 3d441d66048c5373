//! One job array, through Slurm's own commands. Its name is all that is known of it, so any restart finds it again.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use loa_jobs::{FileError, hash_bytes, write_whole};

use super::SlurmSettings;
use crate::Error;

/// Everything that varies reaches it as an argument, so no path or name is ever read as shell. It opens its own log,
/// because Slurm would read a `%` or a backslash anywhere in the folder's path as a pattern.
const SCRIPT: &str = r#"#!/bin/sh
exec >>"$2/task-$SLURM_ARRAY_TASK_ID.log" 2>&1
exec "$1" run-task "$2" "$SLURM_ARRAY_TASK_ID" --threads "$3"
"#;

pub struct Array {
    pub name: String,
    folder: PathBuf,
    /// `sbatch` shares this lock, so one that outlives a killed run is waited for, and its tasks are not missed.
    submitting: File,
}

impl Array {
    /// The array that works in `folder`, which is a real path.
    pub fn of(folder: &Path) -> Result<Self, Error> {
        let path = folder.join(".lock-sbatch");
        let lock = File::create(&path).and_then(|file| file.lock().map(|()| file));
        let name = format!("loa-{}", hash_bytes(folder.as_os_str().as_encoded_bytes()));
        write_whole(&folder.join("task.sh"), SCRIPT)?;
        Ok(Self { name, folder: folder.into(), submitting: lock.map_err(FileError::on("lock", &path))? })
    }

    /// The tasks that are waiting, running or ending.
    pub fn live_tasks(&self) -> Result<BTreeSet<u32>, Error> {
        let arguments = ["--me", "--all", "--noheader", "--array", "--format=%K", "--name", &self.name];
        Ok(output(command("squeue").args(arguments))?.lines().filter_map(|line| line.trim().parse().ok()).collect())
    }

    pub fn submit(&self, tasks: &[u32], settings: &SlurmSettings) -> Result<(), Error> {
        let program = std::env::current_exe().map_err(FileError::on("find", Path::new("loa")))?;
        let lock = self.submitting.try_clone().map_err(FileError::on("lock", &self.folder))?;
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
        output(sbatch.stdin(lock)).map(drop)
    }

    pub fn cancel(&self) -> Result<(), Error> {
        output(command("scancel").args(["--me", "--name", &self.name])).map(drop)
    }

    pub fn log(&self, task: u32) -> PathBuf {
        self.folder.join(format!("task-{task}.log"))
    }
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

fn output(command: &mut Command) -> Result<String, Error> {
    let program = command.get_program().display().to_string();
    let hint = "hint: run loa where Slurm's commands work, or leave out the [slurm] section";
    let output = command.output().map_err(|error| Error::Slurm(format!("cannot run {program}: {error}\n{hint}")))?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into()),
        false => Err(Error::Slurm(format!("{program} failed: {}", String::from_utf8_lossy(&output.stderr).trim()))),
    }
}
