//! Decides when the sweeps use several threads, and when they fall back to another solver. Costs are approximate nanoseconds, computed from operation
//! counts so that they are deterministic.

use crate::base::Size;
use crate::runtime::{Algorithm, Context, Report};

/// Measured with AVX2, for integers and floats: the overhead of a visit, and one line of a sweep.
const VISIT_COST: [i64; 2] = [110, 500];
const LINE_COST: [i64; 2] = [2, 8];
/// A cost that no search can exceed, and with which the sums cannot overflow.
const MAX_FALLBACK_COST: u64 = 1 << 30;
/// The cost that a band reports when its own budget is exhausted.
const EXHAUSTED_COST: i64 = 1 << 48;
/// For integers and floats: a few dozen visits.
const INITIAL_BUDGET: [i64; 2] = [8_000, 32_000];
/// The initial budget grows by one nanosecond for this many squares.
const SQUARES_PER_NANOSECOND: i64 = 32;

/// On a larger board of floats, it pays to prefetch each tile.
pub(super) const MAX_CACHED_SQUARES: i64 = 1 << 19;
/// The time to sweep a square of floats, in writes of one.
const WRITES_PER_SQUARE: usize = 10;
const BANDS_PER_THREAD: usize = 8;
/// Rows of tiles in a band. With fewer, messages and the neighbors' tiles would be much of the work and the memory.
const MIN_BAND_HEIGHT: usize = 4;
/// With a narrower board, an epoch has too little work to pay for its barrier.
const MIN_BANDED_COLUMN_COUNT: i64 = 256;

/// The number of threads for a field of floats and the rows in each band, or `None` for one thread.
pub(super) fn plan_bands(context: &Context, size: Size, tile_side: usize) -> Option<(usize, usize)> {
    let thread_count =
        context.choose_thread_count(((size.rows * size.cols) as usize).saturating_mul(WRITES_PER_SQUARE));
    let min_height = if context.config.forced.contains(Algorithm::Bands) { 1 } else { MIN_BAND_HEIGHT };
    let row_count = (size.rows as usize / tile_side / (BANDS_PER_THREAD * thread_count)).max(min_height) * tile_side;
    let applies = thread_count > 1 && size.rows as usize > row_count;
    (applies && context.should_use(Algorithm::Bands, size.cols >= MIN_BANDED_COLUMN_COUNT))
        .then_some((thread_count, row_count))
}

#[derive(Clone, Copy)]
pub(super) struct WorkBudget {
    /// The initial budget, plus the fallback's cost for the reached squares, minus the sweeps' cost.
    remaining: i64,
    fallback_cost: i64,
    /// 0 for integers, and 1 for floats.
    lane_type: usize,
    square_count: i64,
    reached_count: i64,
}

impl WorkBudget {
    pub fn new(is_float: bool, size: Size, fallback_cost: u64) -> Self {
        let (lane_type, square_count) = (usize::from(is_float), size.rows * size.cols);
        let remaining = INITIAL_BUDGET[lane_type] + square_count / SQUARES_PER_NANOSECOND;
        let fallback_cost = fallback_cost.min(MAX_FALLBACK_COST) as i64;
        Self { remaining, fallback_cost, lane_type, square_count, reached_count: 0 }
    }

    /// Records a visit that relaxed `line_count` lines and reached `square_count` new squares.
    #[inline(always)]
    pub fn record_visit(&mut self, line_count: u32, square_count: u16) {
        self.reached_count += i64::from(square_count);
        self.remaining += i64::from(square_count) * self.fallback_cost;
        self.consume(VISIT_COST[self.lane_type] + i64::from(line_count) * LINE_COST[self.lane_type]);
    }

    #[inline(always)]
    pub fn consume(&mut self, cost: i64) {
        self.remaining -= cost;
    }

    /// The budget of a band of `square_count` squares. It only bounds the work in one epoch, so it is generous.
    pub fn create_share(self, square_count: usize) -> Self {
        Self { remaining: self.remaining + square_count as i64 * self.fallback_cost, ..self }
    }

    /// What a band has done since its budget was `previous`. If that `is_exhausted`, so is the whole search's.
    pub fn create_report(self, previous: Self, next_key: u64, is_exhausted: bool) -> Report {
        let reached_count = self.reached_count - previous.reached_count;
        let cost = if is_exhausted {
            EXHAUSTED_COST
        } else {
            previous.remaining + reached_count * self.fallback_cost - self.remaining
        };
        Report { next_key, reached_count, cost }
    }

    /// Adds the work of all bands in an epoch. Returns whether the search may continue.
    pub fn add_epoch(&mut self, reached_count: i64, cost: i64) -> bool {
        self.reached_count += reached_count;
        self.remaining += reached_count * self.fallback_cost - cost;
        cost < EXHAUSTED_COST && !self.is_exhausted()
    }

    /// A fallback discards all work, so the allowed overrun is `reached_count² / square_count × fallback_cost`.
    #[inline(always)]
    pub fn is_exhausted(&self) -> bool {
        self.remaining < 0
            && -self.remaining > self.reached_count * self.reached_count / self.square_count * self.fallback_cost
    }
}
