//! The batches of a training, drawn as they are wanted or ahead of time.

use std::ops::Range;
use std::sync::mpsc::sync_channel;
use std::thread;

use loa_jobs::Context;

use crate::TrainError;
use crate::samples::{RoundStart, Sample, Samples};
use crate::training::on_threads;

/// Keeps tiny batches from filling memory with their bookkeeping.
const MAX_BATCHES_AHEAD: usize = 4096;

pub(super) struct Batch {
    pub samples: Vec<Sample>,
    /// Where the stream stood once it was drawn, which may be well behind where the stream stands now.
    pub places: Vec<RoundStart>,
}

pub(super) type Batches<'a> = &'a mut dyn Iterator<Item = Result<Batch, TrainError>>;

/// Gives `train` a batch for each range of the stream, in order.
///
/// With `ahead` above 0, other threads keep that many batches ready, so that reading games overlaps with training.
pub(super) fn draw<T>(
    stream: &mut Samples,
    ranges: impl Iterator<Item = Range<u64>> + Send,
    ahead: usize,
    context: &Context,
    train: impl FnOnce(Batches) -> Result<T, TrainError>,
) -> Result<T, TrainError> {
    let mut batches = ranges.map(|range| {
        let mut samples = Vec::new();
        stream.draw(range, &mut samples)?;
        Ok(Batch { samples, places: stream.places() })
    });
    if ahead == 0 {
        return train(&mut batches);
    }
    thread::scope(|scope| {
        let (sender, receiver) = sync_channel(ahead.min(MAX_BATCHES_AHEAD));
        scope.spawn(move || {
            let drawn = on_threads(context, || {
                for batch in batches {
                    // Sending fails once training has ended, early or not.
                    if sender.send(Ok(batch?)).is_err() {
                        break;
                    }
                }
                Ok(())
            });
            if let Err(error) = drawn {
                sender.send(Err(error)).ok();
            }
        });
        train(&mut receiver.into_iter())
    })
}
