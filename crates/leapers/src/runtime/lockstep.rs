//! Runs one search on several threads.
//!
//! The board is cut into *bands* of rows, each with a search of its own. They advance together in *epochs*. In an
//! epoch, each band that has work up to the epoch's key does it, on whichever thread claims the band first. Between
//! epochs, the calling thread delivers the messages that bands have sent each other. So there is one barrier for each
//! epoch, and nothing that a band computes depends on the threads.

use std::hint::spin_loop;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicI64, AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use std::thread::{self, Thread};

use super::algorithm::Algorithm;
use super::context::Context;
use crate::base::memory::{Grow, try_collect};
use crate::base::{Error, Result};

/// The key of a band that has no work.
pub(crate) const IDLE: u64 = u64::MAX;
/// A waiting thread spins this often, and then yields this often, before it sleeps: about 100 µs in all.
const SPIN_COUNT: u32 = 200;
const YIELD_COUNT: u32 = 300;

/// A thread claims one of its own bands before another's that costs up to this many times as much.
const AFFINITY_FACTOR: i64 = 2;

pub(crate) trait Band: Send {
    type Message: Send;

    /// Receives the inbox, and does the work up to `last_key`. In the first epoch, every band runs.
    fn run_epoch(
        &mut self,
        context: &mut Context,
        last_key: u64,
        queues: &mut MessageQueues<Self::Message>,
    ) -> Result<Report>;

    /// Completes the band's output, after the last epoch.
    fn finish(&mut self, context: &mut Context) -> Result<()>;
}

pub(crate) struct MessageQueues<M> {
    pub inbox: Vec<M>,
    /// Each message with the index of its band, and the key by which that must receive it.
    pub outbox: Vec<(usize, u64, M)>,
}

/// What a band did in one epoch.
#[derive(Clone, Copy, Default)]
pub(crate) struct Report {
    /// The least key of its remaining work, or [`IDLE`].
    pub next_key: u64,
    pub reached_count: i64,
    /// In nanoseconds, estimated from operation counts.
    pub cost: i64,
}

/// Aligned, so that two threads never write one cache line.
#[repr(align(128))]
struct Slot<B: Band> {
    state: Mutex<(B, MessageQueues<B::Message>, Report)>,
}

struct Shared<B: Band> {
    slots: Vec<Slot<B>>,
    /// For each band that must run in this epoch and is unclaimed, its last cost, at least 1. Otherwise 0.
    pending_costs: Vec<AtomicI64>,
    unfinished_count: AtomicUsize,
    /// [`IDLE`] in the epoch that finishes the bands.
    last_key: AtomicU64,
    /// It counts the epochs that the workers take part in, and is [`IDLE`] when they must stop.
    epoch: AtomicU64,
    /// The work of the workers that is not yet reported as progress.
    unreported_work: AtomicU64,
    failure: Arc<OnceLock<Error>>,
}

impl Context {
    /// Runs `bands` to the end, and returns true. After each epoch, `is_within_budget` gets the squares reached and the
    /// cost in it, and may abandon the search.
    pub fn run_bands<B: Band>(
        &mut self,
        thread_count: usize,
        bands: Vec<B>,
        is_within_budget: impl FnMut(i64, i64) -> bool,
    ) -> Result<bool> {
        self.record(Algorithm::Bands);
        let create_slot = |band| Slot {
            state: Mutex::new((band, MessageQueues { inbox: Vec::new(), outbox: Vec::new() }, Report::default())),
        };
        let shared = &Shared {
            pending_costs: try_collect(bands.iter().map(|_| AtomicI64::new(0)))?,
            slots: try_collect(bands.into_iter().map(create_slot))?,
            unfinished_count: AtomicUsize::new(0),
            last_key: AtomicU64::new(0),
            epoch: AtomicU64::new(0),
            unreported_work: AtomicU64::new(0),
            failure: Arc::default(),
        };
        // Every core is in use, so no band may start threads of its own.
        let thread_limit = self.config.thread_limit.replace(1);
        let result = thread::scope(|scope| {
            // If a thread cannot start, the others claim its bands.
            let start_worker = |index| {
                let mut context = self.create_worker_context(shared.failure.clone());
                let handle = thread::Builder::new()
                    .spawn_scoped(scope, move || shared.run_worker(&mut context, [index, thread_count]));
                Some(handle.ok()?.thread().clone())
            };
            let workers: Vec<Thread> = (1..thread_count).filter_map(start_worker).collect();
            let _stop_guard = OnDrop(|| shared.wake_workers(&workers, IDLE));
            shared.run_epochs(self, &workers, thread_count, is_within_budget)
        });
        self.config.thread_limit = thread_limit;
        result
    }
}

impl<B: Band> Shared<B> {
    fn run_epochs(
        &self,
        context: &mut Context,
        workers: &[Thread],
        thread_count: usize,
        mut is_within_budget: impl FnMut(i64, i64) -> bool,
    ) -> Result<bool> {
        let (mut keys, mut last_key, mut active, mut messages) = (vec![0; self.slots.len()], 0, Vec::new(), Vec::new());
        let mut costs = vec![0; keys.len()];
        loop {
            active.clear();
            active.extend((0..keys.len()).filter(|&index| keys[index] <= last_key));
            self.last_key.store(last_key, Relaxed);
            self.unfinished_count.store(active.len(), Relaxed);
            if let [index] = active[..] {
                self.run_band(context, index);
            } else {
                active.iter().for_each(|&index| self.pending_costs[index].store(costs[index].max(1), Release));
                self.wake_workers(workers, self.epoch.load(Relaxed) + 1);
                self.run_pending_bands(context, [0, thread_count]);
                self.wait_for_workers(context);
            }
            self.failure.get().cloned().map_or(Ok(()), Err)?;
            context.advance(self.unreported_work.swap(0, Relaxed) as usize)?;
            if last_key == IDLE {
                return Ok(true);
            }

            let (mut reached_count, mut cost) = (0, 0);
            for &index in &active {
                let (_, queues, report) = &mut *self.lock_band(index);
                (keys[index], reached_count, cost) =
                    (report.next_key, reached_count + report.reached_count, cost + report.cost);
                costs[index] = report.cost;
                messages.try_reserve_more(queues.outbox.len())?;
                messages.append(&mut queues.outbox);
            }
            for (index, key, message) in messages.drain(..) {
                keys[index] = keys[index].min(key);
                self.lock_band(index).1.inbox.try_push(message)?;
            }
            if !is_within_budget(reached_count, cost) {
                return Ok(false);
            }
            // Late work joins the next epoch, and gets no barrier of its own.
            last_key = keys.iter().min().map_or(IDLE, |&min_key| min_key.max((last_key + 1).min(IDLE - 1)));
        }
    }

    fn wake_workers(&self, workers: &[Thread], epoch: u64) {
        self.epoch.store(epoch, Release);
        workers.iter().for_each(Thread::unpark);
    }

    fn wait_for_workers(&self, context: &mut Context) {
        let sleep = || {
            thread::sleep(std::time::Duration::from_micros(50));
            context.report_progress().unwrap_or_else(|error| _ = self.failure.set(error));
        };
        wait_until(|| self.unfinished_count.load(Acquire) == 0, sleep);
    }

    /// `share` is the index of this thread, and the number of threads.
    fn run_worker(&self, context: &mut Context, share: [usize; 2]) {
        let mut epoch = 0;
        loop {
            wait_until(|| self.epoch.load(Acquire) != epoch, thread::park);
            epoch = self.epoch.load(Acquire);
            if epoch == IDLE {
                return;
            }
            let work = context.work;
            self.run_pending_bands(context, share);
            self.unreported_work.fetch_add(context.work - work, Relaxed);
        }
    }

    /// The costliest bands go first, so that the threads finish together. A thread prefers those that it had in the
    /// last epoch, whose data its cache holds.
    fn run_pending_bands(&self, context: &mut Context, [thread_index, thread_count]: [usize; 2]) {
        loop {
            let compute_priority = |index: usize| {
                self.pending_costs[index].load(Relaxed)
                    * if index % thread_count == thread_index { AFFINITY_FACTOR } else { 1 }
            };
            let Some((1.., index)) = (0..self.slots.len()).map(|index| (compute_priority(index), index)).max() else {
                return;
            };
            if self.pending_costs[index].swap(0, AcqRel) > 0 {
                self.run_band(context, index);
            }
        }
    }

    fn run_band(&self, context: &mut Context, index: usize) {
        let _finish_guard = OnDrop(|| _ = self.unfinished_count.fetch_sub(1, Release));
        let (band, queues, report) = &mut *self.lock_band(index);
        let result = match self.last_key.load(Relaxed) {
            _ if self.failure.get().is_some() => Ok(()),
            IDLE => band.finish(context),
            last_key => band.run_epoch(context, last_key, queues).map(|new_report| *report = new_report),
        };
        result.unwrap_or_else(|error| _ = self.failure.set(error));
    }

    fn lock_band(&self, index: usize) -> MutexGuard<'_, (B, MessageQueues<B::Message>, Report)> {
        self.slots[index].state.lock().expect("no band has panicked")
    }
}

fn wait_until(is_done: impl Fn() -> bool, mut block_thread: impl FnMut()) {
    let mut attempt_count = 0u32;
    while !is_done() {
        match attempt_count {
            ..SPIN_COUNT => spin_loop(),
            _ if attempt_count < SPIN_COUNT + YIELD_COUNT => thread::yield_now(),
            _ => block_thread(),
        }
        attempt_count = attempt_count.saturating_add(1);
    }
}

/// Calls its function even during a panic, so that no thread waits forever.
struct OnDrop<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        (self.0)();
    }
}
