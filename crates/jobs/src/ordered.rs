use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::sync::mpsc::{self, Sender};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::Context;

/// Workers hand over results at most this often, so that quick items do not each cost a thread switch.
const HANDOVER: Duration = Duration::from_millis(4);
/// How many items a thread may be ahead of delivery. This bounds the results that pile up behind one slow item.
const LEAD_PER_THREAD: u64 = 1024;

/// Why [`run_in_order`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finish {
    /// Every item was delivered.
    Complete,
    /// The receiver had seen enough.
    Satisfied,
    /// The context's stop came first.
    Stopped,
}

/// Hands out indices, and makes workers wait while they are too far ahead of delivery.
struct Queue {
    state: Mutex<State>,
    changed: Condvar,
}

struct State {
    /// The indices that are still to be handed out. Closing the queue empties it.
    pending: Range<u64>,
    /// How many more may be handed out before another is delivered.
    room: u64,
    /// How many workers are waiting. Waking them is a system call, which is left out while there are none.
    sleepers: usize,
}

impl Queue {
    fn new(pending: Range<u64>, room: u64) -> Self {
        Self { state: Mutex::new(State { pending, room, sleepers: 0 }), changed: Condvar::new() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The next index, if any is left. If it has to wait for room, it calls `before_waiting` first.
    fn take(&self, before_waiting: impl FnOnce()) -> Option<u64> {
        let is_full = |state: &mut State| state.room == 0 && !state.pending.is_empty();
        let mut state = self.state();
        if is_full(&mut state) {
            before_waiting();
            state.sleepers += 1;
            state = self.changed.wait_while(state, is_full).unwrap_or_else(PoisonError::into_inner);
            state.sleepers -= 1;
        }
        let index = state.pending.next()?;
        state.room -= 1;
        Some(index)
    }

    fn make_room(&self) {
        let mut state = self.state();
        state.room += 1;
        if state.sleepers > 0 {
            self.changed.notify_one();
        }
    }

    fn close(&self) {
        self.state().pending = 0..0;
        self.changed.notify_all();
    }
}

/// Closes the queue when dropped, so that no thread is left waiting on one that failed or panicked.
struct CloseOnDrop<'a>(&'a Queue);

impl Drop for CloseOnDrop<'_> {
    fn drop(&mut self) {
        self.0.close();
    }
}

type Batch<T, E> = Vec<(u64, Result<Option<T>, E>)>;

/// Runs `work` for each index on the context's threads, and calls `deliver` on this thread in index order.
///
/// Each thread makes its own state with `new_worker`. `work` gives `None` for an item that it gave up because a stop
/// was due. Whatever happens, the items delivered are an unbroken run from the start of `indices`.
pub fn run_in_order<W, T: Send, E: Send>(
    indices: Range<u64>,
    context: &Context,
    new_worker: impl Fn() -> Result<W, E> + Sync,
    work: impl Fn(&mut W, u64) -> Result<Option<T>, E> + Sync,
    deliver: impl FnMut(u64, T) -> Result<ControlFlow<()>, E>,
) -> Result<Finish, E> {
    run_in_order_within(LEAD_PER_THREAD, indices, context, new_worker, work, deliver)
}

/// As [`run_in_order`], for large results: each thread gets at most `lead` items ahead of delivery.
pub fn run_in_order_within<W, T: Send, E: Send>(
    lead: u64,
    indices: Range<u64>,
    context: &Context,
    new_worker: impl Fn() -> Result<W, E> + Sync,
    work: impl Fn(&mut W, u64) -> Result<Option<T>, E> + Sync,
    mut deliver: impl FnMut(u64, T) -> Result<ControlFlow<()>, E>,
) -> Result<Finish, E> {
    if indices.is_empty() {
        return Ok(Finish::Complete);
    }
    let threads = (context.threads.max(1) as u64).min(indices.end - indices.start);
    let queue = Queue::new(indices.clone(), threads * lead);

    let run_worker = |results: Sender<Batch<T, E>>| {
        // Whatever ends one worker ends them all: a stop, a failure, a panic or the last index.
        let _close = CloseOnDrop(&queue);
        // Sending fails only once the receiver has seen enough.
        let hand_over = |batch: &mut Batch<T, E>| _ = results.send(std::mem::take(batch));
        let mut worker = None;
        let mut batch = Vec::new();
        let mut handed_over = Instant::now();
        while let Some(index) = queue.take(|| hand_over(&mut batch))
            && !context.stop.is_due()
        {
            let result = match &mut worker {
                Some(worker) => work(worker, index),
                None => new_worker().and_then(|new| work(worker.insert(new), index)),
            };
            let goes_on = matches!(result, Ok(Some(_)));
            batch.push((index, result));
            if !goes_on {
                break;
            }
            if handed_over.elapsed() >= HANDOVER || batch.len() as u64 >= lead / 4 {
                hand_over(&mut batch);
                handed_over = Instant::now();
            }
        }
        hand_over(&mut batch);
    };

    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads as usize).build().expect("threads can start");
    pool.in_place_scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for sender in std::iter::repeat_n(sender, threads as usize) {
            scope.spawn(|_| run_worker(sender));
        }
        let _close = CloseOnDrop(&queue);
        let mut waiting = BTreeMap::new();
        let mut index = indices.start;
        for batch in receiver {
            waiting.extend(batch);
            while let Some(result) = waiting.remove(&index) {
                let Some(item) = result? else { return Ok(Finish::Stopped) };
                if deliver(index, item)?.is_break() {
                    return Ok(Finish::Satisfied);
                }
                index += 1;
                queue.make_room();
            }
        }
        Ok(if index == indices.end { Finish::Complete } else { Finish::Stopped })
    })
}
