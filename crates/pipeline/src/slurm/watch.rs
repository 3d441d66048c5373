//! Keeping a task in the queue for each unfinished shard, although the controller and the file system both lag.

use std::time::Duration;

use loa_jobs::{Progress, Shard, Share};

use super::array::{Failure, Queue, TaskState};
use crate::Error;

/// How long the controller may fail to answer, as when it restarts.
const OUTAGE: Duration = Duration::from_secs(300);
/// How late a node's files may show here. NFS remembers for up to a minute that a file was missing.
pub const FILE_LAG: Duration = Duration::from_secs(90);
/// How late a submission that timed out may show in the queue.
const SUBMISSION_LAG: Duration = Duration::from_secs(20);

/// The tasks of one array. All times are counted from when it was made.
pub struct Watch<'a> {
    queue: &'a dyn Queue,
    /// How many games a shard has saved.
    saved: &'a dyn Fn(Shard) -> Result<u64, Error>,
    progress: &'a dyn Progress,
    retries: u32,
    tasks: Vec<Task>,
    /// When the controller began to fail, if it has not been through a whole poll since.
    failing_since: Option<Duration>,
    /// Nothing is submitted before this time.
    submit_after: Duration,
}

struct Task {
    share: Share,
    games: u64,
    submissions: u32,
    /// Whether its last submission timed out, so that it may or may not have been queued.
    is_unconfirmed: bool,
    /// When it was first seen to have left the queue.
    left_at: Option<Duration>,
}

impl Task {
    fn is_finished(&self) -> bool {
        self.games >= self.share.size()
    }

    /// Takes in Slurm's word on the task, and says whether it must be submitted.
    fn is_due(&mut self, state: Option<TaskState>, now: Duration) -> bool {
        if state == Some(TaskState::Live) {
            self.submissions += u32::from(std::mem::take(&mut self.is_unconfirmed));
            self.left_at = None;
            return false;
        }
        // Unless Slurm says that it failed, its games may only be slow to show.
        let may_have_finished = self.submissions > 0 && state != Some(TaskState::Failed);
        !self.is_finished() && (!may_have_finished || now - *self.left_at.get_or_insert(now) >= FILE_LAG)
    }
}

impl<'a> Watch<'a> {
    pub fn new(
        queue: &'a dyn Queue,
        saved: &'a dyn Fn(Shard) -> Result<u64, Error>,
        progress: &'a dyn Progress,
        retries: u32,
        shares: impl Iterator<Item = Share>,
    ) -> Self {
        let tasks = shares.map(|share| Task { share, games: 0, submissions: 0, is_unconfirmed: false, left_at: None });
        Self {
            queue,
            saved,
            progress,
            retries,
            tasks: tasks.collect(),
            failing_since: None,
            submit_after: Duration::ZERO,
        }
    }

    /// Looks at the queue and the shards, submits what is due, and says whether every task is done.
    pub fn poll(&mut self, now: Duration) -> Result<bool, Error> {
        match self.try_poll(now) {
            Ok(is_done) => {
                self.failing_since.take_if(|_| now >= self.submit_after);
                Ok(is_done)
            }
            Err(Failure::Unanswered(error)) if now - self.failing_since.unwrap_or(now) <= OUTAGE => {
                if self.failing_since.is_none() {
                    self.progress.note(&format!("Slurm does not answer, and will be asked again: {error}"));
                    self.failing_since = Some(now);
                }
                Ok(false)
            }
            Err(failure) => Err(failure.into()),
        }
    }

    fn try_poll(&mut self, now: Duration) -> Result<bool, Failure> {
        // The queue is read first: a task that has left it has saved all that it ever will.
        let states = self.queue.states()?;
        self.count_games().map_err(Failure::Final)?;
        let finished = self.tasks.iter().filter(|task| task.is_finished()).count();
        self.progress.status(&format!("{finished} of {} tasks done", self.tasks.len()));

        let mut due = Vec::new();
        for (number, task) in (0..).zip(&mut self.tasks) {
            due.extend(task.is_due(states.get(&number).copied(), now).then_some(number));
        }
        if !due.is_empty() && now >= self.submit_after {
            self.submit(&due, now)?;
        }
        Ok(finished == self.tasks.len() && !states.values().any(|&state| state == TaskState::Live))
    }

    /// A finished shard never changes, so its manifest is not read again.
    fn count_games(&mut self) -> Result<(), Error> {
        for task in self.tasks.iter_mut().filter(|task| !task.is_finished()) {
            let games = (self.saved)(task.share.shard)?.max(task.games);
            self.progress.advance(games - task.games);
            task.games = games;
        }
        Ok(())
    }

    fn submit(&mut self, due: &[u32], now: Duration) -> Result<(), Failure> {
        for &number in due {
            let times = self.tasks[number as usize].submissions;
            if times > self.retries {
                let message = format!("Slurm task {number} ended early {times} times; {}", self.queue.explain(number));
                return Err(Failure::Final(Error::Slurm(message)));
            } else if times > 0 {
                self.progress.note(&format!("Slurm task {number} ended early, and is submitted again."));
            }
        }
        let submitted = self.queue.submit(due);
        for &number in due {
            let task = &mut self.tasks[number as usize];
            task.is_unconfirmed = submitted.is_err();
            if submitted.is_ok() {
                task.submissions += 1;
                task.left_at = None;
            }
        }
        if submitted.is_err() {
            self.submit_after = now + SUBMISSION_LAG;
        }
        submitted
    }
}

#[cfg(test)]
mod tests {
    use std::cell::{Cell, RefCell};
    use std::collections::BTreeMap;

    use super::*;

    const RUNNING_TIME: u64 = 30;

    /// A cluster that is polled once a second. Its times are in seconds.
    #[derive(Default)]
    struct Cluster {
        now: Cell<u64>,
        file_lag: u64,
        /// `squeue` fails before this time.
        silent_until: u64,
        /// `sbatch` times out before this time.
        slow_until: u64,
        /// Whether a submission that timed out is queued all the same, five seconds later.
        queues_anyway: bool,
        /// This task fails every time.
        failing: Option<u32>,
        /// Each task that was queued, and when it started.
        queued: RefCell<Vec<(u32, u64)>>,
        reads: Cell<u64>,
    }

    impl Queue for Cluster {
        fn states(&self) -> Result<BTreeMap<u32, TaskState>, Failure> {
            let now = self.now.get();
            if now < self.silent_until {
                return Err(Failure::Unanswered(Error::Slurm("squeue timed out".into())));
            }
            let state = |task, start| match self.failing == Some(task) {
                _ if now < start + RUNNING_TIME => TaskState::Live,
                true => TaskState::Failed,
                false => TaskState::Completed,
            };
            let queued = self.queued.borrow();
            Ok(queued
                .iter()
                .filter(|(_, start)| *start <= now)
                .map(|&(task, start)| (task, state(task, start)))
                .collect())
        }

        fn submit(&self, tasks: &[u32]) -> Result<(), Failure> {
            let is_slow = self.now.get() < self.slow_until;
            if !is_slow || self.queues_anyway {
                let start = self.now.get() + if is_slow { 5 } else { 0 };
                self.queued.borrow_mut().extend(tasks.iter().map(|&task| (task, start)));
            }
            if is_slow { Err(Failure::Unanswered(Error::Slurm("sbatch timed out".into()))) } else { Ok(()) }
        }

        fn explain(&self, _: u32) -> String {
            "its log".into()
        }
    }

    impl Cluster {
        /// Watches `tasks` of one game each, and gives how many were queued in all.
        fn run(&self, tasks: u32) -> Result<usize, String> {
            let saved = |shard: Shard| {
                self.reads.set(self.reads.get() + 1);
                let shows = |&(task, start): &(u32, u64)| {
                    task == shard.index() && self.now.get() >= start + RUNNING_TIME + self.file_lag
                };
                Ok((self.failing != Some(shard.index()) && self.queued.borrow().iter().any(shows)).into())
            };
            let shares = Shard::all(tasks).map(|shard| Share { shard, total: tasks.into(), in_pairs: false });
            let mut watch = Watch::new(self, &saved, &loa_jobs::Silent, 2, shares);
            while !watch.poll(Duration::from_secs(self.now.get())).map_err(|error| error.to_string())? {
                self.now.set(self.now.get() + 1);
                assert!(self.now.get() < 1000, "it never ends");
            }
            Ok(self.queued.borrow().len())
        }
    }

    #[test]
    fn shards_that_show_a_minute_late_are_waited_for() {
        assert_eq!(Cluster { file_lag: 60, ..Default::default() }.run(3), Ok(3));
    }

    #[test]
    fn shards_that_never_show_are_given_up() {
        assert!(Cluster { file_lag: 9999, ..Default::default() }.run(3).unwrap_err().contains("ended early 3 times"));
    }

    #[test]
    fn a_submission_that_timed_out_is_repeated_only_if_it_was_lost() {
        for queues_anyway in [false, true] {
            assert_eq!(Cluster { slow_until: 1, queues_anyway, file_lag: 60, ..Default::default() }.run(3), Ok(3));
        }
    }

    #[test]
    fn the_controller_may_be_away_for_minutes_but_not_for_ever() {
        assert_eq!(Cluster { silent_until: 200, ..Default::default() }.run(3), Ok(3));
        assert_eq!(Cluster { silent_until: 9999, ..Default::default() }.run(3), Err("squeue timed out".into()));
        assert_eq!(Cluster { slow_until: 9999, ..Default::default() }.run(3), Err("sbatch timed out".into()));
    }

    #[test]
    fn a_failed_task_is_submitted_again_at_once_and_finished_shards_are_not_read_again() {
        let cluster = Cluster { failing: Some(7), ..Default::default() };
        assert_eq!(cluster.run(100), Err("Slurm task 7 ended early 3 times; its log".into()));
        assert_eq!(cluster.now.get(), 3 * RUNNING_TIME);
        assert_eq!(cluster.reads.get(), 100 * (RUNNING_TIME + 1) + 2 * RUNNING_TIME);
    }
}
