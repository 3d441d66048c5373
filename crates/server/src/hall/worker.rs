//! The thread that owns the hall.
//!
//! It runs all the requests that are waiting in one transaction, which takes one sync of the disk (group commit).
//! Replies and news leave only after that, so nobody ever sees what a crash could take back.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use anyhow::anyhow;
use tokio::sync::{Semaphore, oneshot};

use super::uptime::Uptime;
use super::{Failure, Hall};
use crate::log;
use crate::refusal::{Code, Refusal};
use crate::settings::Settings;
use crate::store::Store;

const HOUSEKEEPING_EVERY: Duration = Duration::from_millis(100);
const MOST_IN_A_TRANSACTION: usize = 256;
const MOST_WAITING: usize = 8192;

/// Sends a request's answer. If it is dropped instead, the asker learns that nothing was saved.
type Reply = Box<dyn FnOnce()>;
type Job = Box<dyn FnOnce(&mut Hall) -> rusqlite::Result<Option<Reply>> + Send>;

enum Message {
    Job(Job),
    Stop,
}

/// How other threads reach the hall.
#[derive(Clone)]
pub struct Handle {
    queue: Sender<Message>,
    places: Arc<Semaphore>,
}

impl Handle {
    /// Runs `request` in the hall, and gives its answer once all that it did is on the disk.
    pub async fn ask<T: Send + 'static>(
        &self,
        request: impl FnOnce(&mut Hall) -> super::Result<T> + Send + 'static,
    ) -> Result<T, Refusal> {
        let place = self.places.clone().try_acquire_owned();
        let place = place.map_err(|_| Code::Unavailable.because("The server is overloaded. Try again."))?;
        let (sender, receiver) = oneshot::channel();
        self.send(Message::Job(Box::new(move |hall| {
            drop(place);
            let answer = match request(hall) {
                Ok(answer) => Ok(answer),
                Err(Failure::Refused(refusal)) => Err(refusal),
                Err(Failure::Storage(error)) => return Err(error),
            };
            Ok(Some(Box::new(move || drop(sender.send(answer)))))
        })));
        receiver.await.unwrap_or_else(|_| Err(Code::Unavailable.because("The server could not save this. Try again.")))
    }

    /// Changes what the hall holds in memory, however busy it is.
    pub(super) fn tell(&self, change: impl FnOnce(&mut Hall) + Send + 'static) {
        self.send(Message::Job(Box::new(|hall| {
            change(hall);
            Ok(None)
        })));
    }

    pub fn stop(&self) {
        self.send(Message::Stop);
    }

    fn send(&self, message: Message) {
        // This fails only while the process is ending.
        let _ = self.queue.send(message);
    }
}

pub struct HallThread {
    hall: Hall,
    uptime: Uptime,
    queue: Receiver<Message>,
    handle: Handle,
    is_failing: bool,
    is_stopping: bool,
}

impl HallThread {
    pub fn new(store: Store, settings: Arc<Settings>) -> anyhow::Result<Self> {
        let path = Store::path(&settings.data);
        let start = || -> rusqlite::Result<Self> {
            let (sender, queue) = mpsc::channel();
            let handle = Handle { queue: sender, places: Arc::new(Semaphore::new(MOST_WAITING)) };
            let now = store.uptime()?;
            let mut hall = Hall { secret: store.secret()?, store, settings, now, audiences: Default::default() };
            hall.store.begin()?;
            hall.resume()?;
            hall.store.commit()?;
            Ok(Self { hall, uptime: Uptime::resume(now), queue, handle, is_failing: false, is_stopping: false })
        };
        start().map_err(|error| anyhow!("cannot take up the games in {}: {error}", path.display()))
    }

    pub fn handle(&self) -> Handle {
        self.handle.clone()
    }

    /// Serves until it is stopped.
    pub fn run(mut self) {
        let mut housekeeping_at = Instant::now();
        while !self.is_stopping {
            if let Ok(message) = self.queue.recv_timeout(housekeeping_at.saturating_duration_since(Instant::now())) {
                self.serve_waiting(message);
            }
            if Instant::now() >= housekeeping_at {
                self.transact(Self::keep_house);
                housekeeping_at = Instant::now() + HOUSEKEEPING_EVERY;
            }
        }
    }

    fn serve_waiting(&mut self, first: Message) {
        let mut replies = Vec::new();
        let is_saved = self.transact(|worker| {
            for message in [first].into_iter().chain(worker.queue.try_iter()).take(MOST_IN_A_TRANSACTION) {
                match message {
                    Message::Job(job) => replies.extend(job(&mut worker.hall)?),
                    Message::Stop => {
                        worker.is_stopping = true;
                        worker.hall.store.save_uptime(worker.hall.now)?;
                    }
                }
            }
            Ok(())
        });
        if is_saved {
            replies.into_iter().for_each(|reply| reply());
        }
    }

    fn keep_house(&mut self) -> rusqlite::Result<()> {
        // While the disk fails, each round tries it again.
        if self.is_failing || self.uptime.unsaved() >= self.hall.uptime_tolerance()? {
            self.hall.store.save_uptime(self.hall.now)?;
        }
        self.hall.keep_house()
    }

    /// Does `work` whole or not at all, and says which.
    fn transact(&mut self, work: impl FnOnce(&mut Self) -> rusqlite::Result<()>) -> bool {
        self.hall.now = self.uptime.read();
        let writes = self.hall.store.writes();
        let committed = self.hall.store.begin().and_then(|()| work(self)).and_then(|()| self.commit(writes));
        match &committed {
            Ok(()) => self.hall.audiences.publish_news(),
            Err(error) => self.roll_back(error),
        }
        committed.is_ok()
    }

    fn commit(&mut self, earlier_writes: u64) -> rusqlite::Result<()> {
        let store = &self.hall.store;
        if store.writes() == earlier_writes {
            return store.commit();
        }
        store.save_uptime(self.hall.now)?;
        store.commit()?;
        self.uptime.mark_saved();
        if std::mem::take(&mut self.is_failing) {
            log("The database works again.");
        }
        Ok(())
    }

    fn roll_back(&mut self, error: &rusqlite::Error) {
        self.hall.store.roll_back();
        self.hall.audiences.discard_news();
        self.uptime.rewind();
        if !std::mem::replace(&mut self.is_failing, true) {
            let path = Store::path(&self.hall.settings.data);
            log(format_args!("error: {}: {error}; moves are refused and clocks stand still", path.display()));
        }
    }
}
