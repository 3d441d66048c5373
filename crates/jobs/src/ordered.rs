use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use crate::Context;

/// Workers hand over results at most this often, so that quick items do not each cost a thread switch.
const HANDOVER: Duration = Duration::from_millis(4);
/// How many items a thread may be ahead of delivery. It bounds the memory that one slow item can tie up.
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

struct Queue {
    next: AtomicU64,
    delivered: AtomicU64,
    closed: AtomicBool,
}

/// Closes the queue when dropped, so that no thread is left waiting on one that failed or panicked.
struct CloseOnDrop<'a>(&'a Queue);

impl Drop for CloseOnDrop<'_> {
    fn drop(&mut self) {
        self.0.closed.store(true, Relaxed);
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
    let queue = Queue { next: indices.start.into(), delivered: indices.start.into(), closed: false.into() };
    let is_open = || !queue.closed.load(Relaxed) && !context.stop.is_due();

    let run_worker = |results: Sender<Batch<T, E>>| {
        let close_on_panic = CloseOnDrop(&queue);
        let (mut worker, mut batch, mut handed_over) = (None, Vec::new(), Instant::now());
        while is_open() {
            if queue.next.load(Relaxed).saturating_sub(queue.delivered.load(Relaxed)) >= threads * lead {
                let _ = results.send(std::mem::take(&mut batch));
                std::thread::sleep(Duration::from_micros(200));
                continue;
            }
            let index = queue.next.fetch_add(1, Relaxed);
            if index >= indices.end {
                break;
            }
            let result = match &mut worker {
                Some(worker) => work(worker, index),
                None => new_worker().and_then(|new| work(worker.insert(new), index)),
            };
            let goes_on = matches!(result, Ok(Some(_)));
            batch.push((index, result));
            if !goes_on {
                queue.closed.store(true, Relaxed);
            } else if handed_over.elapsed() >= HANDOVER || batch.len() as u64 >= lead / 4 {
                let _ = results.send(std::mem::take(&mut batch));
                handed_over = Instant::now();
            }
        }
        let _ = results.send(batch);
        std::mem::forget(close_on_panic);
    };

    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads as usize).build().expect("threads can start");
    pool.in_place_scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for sender in std::iter::repeat_n(sender, threads as usize) {
            scope.spawn(|_| run_worker(sender));
        }
        let _close = CloseOnDrop(&queue);
        let (mut waiting, mut index) = (BTreeMap::new(), indices.start);
        for batch in receiver {
            waiting.extend(batch);
            while let Some(result) = waiting.remove(&index) {
                let Some(item) = result? else { return Ok(Finish::Stopped) };
                if deliver(index, item)?.is_break() {
                    return Ok(Finish::Satisfied);
                }
                index += 1;
                queue.delivered.store(index, Relaxed);
            }
        }
        Ok(if index == indices.end { Finish::Complete } else { Finish::Stopped })
    })
}
