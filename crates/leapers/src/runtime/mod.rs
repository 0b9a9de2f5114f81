//! What a query runs with: vector instructions, threads, and progress reports.

mod algorithm;
mod context;
mod lockstep;
mod parallel;

pub(crate) use algorithm::{Algorithm, AlgorithmSet};
pub use context::Progress;
pub(crate) use context::{Config, Context, WRITES_PER_VISIT};
pub(crate) use lockstep::{Band, IDLE, MessageQueues, Report};
pub use parallel::count_threads;

#[cfg(test)]
mod tests;
