//! Runs independent jobs on all cores, and consumes their results in order.

use std::sync::mpsc;
use std::thread;

use crate::Result;

/// Results that a worker may compute before the first of them is consumed.
const QUEUE_LENGTH: usize = 4;
/// The bytes of data for which it pays to start a thread.
const BYTES_PER_THREAD: usize = 1 << 20;

/// Calls a function from `create_worker` with each index below `job_count`, and `consume` with the results in order.
/// Together, the jobs process `byte_count` bytes.
pub(crate) fn map_in_order<T: Send, Worker: FnMut(usize) -> Result<T>>(
    job_count: usize,
    byte_count: usize,
    create_worker: impl Fn() -> Result<Worker> + Sync,
    mut consume: impl FnMut(usize, T) -> Result<()>,
) -> Result<()> {
    let thread_count = match job_count.min(byte_count / BYTES_PER_THREAD) {
        ..=1 => 0,
        max_count => max_count.min(leapers::count_threads()?),
    };
    thread::scope(|scope| {
        let start_thread = |first_index: usize| {
            let (create_worker, (sender, receiver)) = (&create_worker, mpsc::sync_channel(QUEUE_LENGTH));
            let run_jobs = move || {
                let mut worker = create_worker().ok()?;
                (first_index..job_count).step_by(thread_count).try_for_each(|index| sender.send(worker(index)).ok())
            };
            let _ = thread::Builder::new().spawn_scoped(scope, run_jobs);
            receiver
        };
        let (receivers, mut worker): (Vec<_>, _) = ((0..thread_count).map(start_thread).collect(), create_worker()?);
        // This thread runs the jobs of any thread that could not start.
        (0..job_count).try_for_each(|index| {
            let result = index.checked_rem(thread_count).and_then(|thread_index| receivers[thread_index].recv().ok());
            consume(index, result.unwrap_or_else(|| worker(index))?)
        })
    })
}
