//! Runs parts of one query on several threads. They are scoped threads, since a global pool would hang after a fork.

use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread;
use std::time::Duration;

use super::context::{Config, Context, REPORT_INTERVAL, WRITES_PER_VISIT};
use crate::base::{Error, Result};

/// The time between two progress reports while the calling thread only waits for the workers.
const IDLE_REPORT_PERIOD: Duration = Duration::from_millis(10);

impl Context {
    /// How many threads pay for writing `square_count` squares.
    pub fn choose_thread_count(&self, square_count: usize) -> usize {
        self.limit_thread_count(square_count / self.config.squares_per_thread)
    }

    pub fn limit_thread_count(&self, max_count: usize) -> usize {
        if max_count <= 1 { 1 } else { max_count.min(self.config.thread_limit.unwrap_or_else(count_cores)) }
    }

    /// Calls `run` with every job, on up to `thread_count` threads including this one. Each thread has its own state,
    /// and a context that is cancelled once any job fails.
    pub fn run_parallel<State: Default, Job>(
        &mut self,
        thread_count: usize,
        mut jobs: impl Iterator<Item = Job> + Send,
        run: impl Fn(&mut Self, &mut State, Job) -> Result<()> + Sync,
    ) -> Result<()> {
        if thread_count <= 1 {
            let mut state = State::default();
            return jobs.try_for_each(|job| run(self, &mut state, job));
        }
        let (jobs, failure) = (Mutex::new(jobs), Arc::new(OnceLock::new()));
        let run_jobs = |context: &mut Self| {
            let mut state = State::default();
            while failure.get().is_none() {
                let Some(job) = jobs.lock().unwrap_or_else(PoisonError::into_inner).next() else { break };
                if let Err(error) = run(context, &mut state, job) {
                    let _ = failure.set(error);
                }
            }
        };
        // Every core is in use, so no job may start threads of its own.
        let thread_limit = self.config.thread_limit.replace(1);
        thread::scope(|scope| {
            // Nothing is sent: the channel closes when the last worker drops its sender.
            let (sender, receiver) = mpsc::channel::<()>();
            for _ in 1..thread_count {
                let (mut context, sender) = (self.create_worker_context(failure.clone()), sender.clone());
                // If a thread cannot start, the others run its jobs.
                let _ = thread::Builder::new().spawn_scoped(scope, move || {
                    run_jobs(&mut context);
                    drop(sender);
                });
            }
            drop(sender);
            run_jobs(self);
            while receiver.recv_timeout(IDLE_REPORT_PERIOD) == Err(RecvTimeoutError::Timeout) {
                if let Err(error) = self.report_progress() {
                    let _ = failure.set(error);
                }
            }
        });
        self.config.thread_limit = thread_limit;
        failure.get().cloned().map_or(Ok(()), Err)
    }

    pub(super) fn create_worker_context(&self, failure: Arc<OnceLock<Error>>) -> Self {
        let callback =
            move |_| if failure.get().is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        #[cfg(test)]
        {
            self.config.statistics.lock().unwrap().worker_count += 1;
        }
        Self::new(&Config { callback: Some(Arc::new(Mutex::new(callback))), ..self.config.clone() })
    }

    pub fn fill<T: Copy + Send + Sync>(&mut self, out: &mut [T], value: T) -> Result<()> {
        self.run_on_rows(out, 1, 1, |context, _, block| {
            block.chunks_mut(REPORT_INTERVAL as usize * WRITES_PER_VISIT).try_for_each(|chunk| {
                chunk.fill(value);
                context.advance(chunk.len() / WRITES_PER_VISIT)
            })
        })
    }

    /// Calls `run(context, first_row, rows)` on blocks of `out`, which start at multiples of `row_multiple`.
    pub fn run_on_rows<T: Send>(
        &mut self,
        out: &mut [T],
        column_count: usize,
        row_multiple: usize,
        run: impl Fn(&mut Self, usize, &mut [T]) -> Result<()> + Sync,
    ) -> Result<()> {
        self.run_on_rows_with(self.choose_thread_count(out.len()), out, column_count, row_multiple, run)
    }

    /// As [`Context::run_on_rows`], with `thread_count` threads.
    pub fn run_on_rows_with<T: Send>(
        &mut self,
        thread_count: usize,
        out: &mut [T],
        column_count: usize,
        row_multiple: usize,
        run: impl Fn(&mut Self, usize, &mut [T]) -> Result<()> + Sync,
    ) -> Result<()> {
        if thread_count == 1 {
            return run(self, 0, out);
        }
        let row_count = (out.len() / column_count).div_ceil(thread_count).next_multiple_of(row_multiple);
        let blocks = out.chunks_mut(row_count * column_count).enumerate();
        self.run_parallel(thread_count, blocks, |context, (), (index, block)| run(context, index * row_count, block))
    }
}

/// The threads that a query may use by default: `LEAPERS_THREADS`, or else the number of cores.
///
/// # Errors
/// [`Error::BadThreads`].
pub fn count_threads() -> Result<usize> {
    Ok(Config::from_environment()?.thread_limit.unwrap_or_else(count_cores))
}

fn count_cores() -> usize {
    // 0 until it is counted. A fork could copy a `OnceLock` while another thread holds it.
    static CORE_COUNT: AtomicUsize = AtomicUsize::new(0);
    if CORE_COUNT.load(Relaxed) == 0 {
        CORE_COUNT.store(thread::available_parallelism().map_or(1, NonZero::get), Relaxed);
    }
    CORE_COUNT.load(Relaxed)
}
