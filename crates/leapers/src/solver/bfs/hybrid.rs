//! Direction-optimizing breadth-first search: the sparse step pushes from a small frontier, and the dense step pulls
//! into the tiles around a large one.
//!
//! The choice is adaptive. A *probe* switches to the dense step, which continues while it costs less than the sparse
//! step would have. Failed probes back off exponentially. Costs are in nanoseconds, estimated from operation counts and
//! never from a clock.

use fearless_simd::Level;

use super::bytes::{self, ByteGrid};
use super::dense::{DenseStep, DiscoveredTiles, Stencil, can_split_colors};
use super::layout::TILE_ROWS;
use super::sparse::SparseStep;
use super::unvisited::{Entry, Unvisited};
use crate::base::{Result, Size, Square};
use crate::grid::Board;
use crate::movement::Piece;
use crate::runtime::Algorithm;
use crate::runtime::Context;
use crate::transform::lattice::Lattice;

/// The backoff is the number of squares that the sparse step discovers before the next probe.
const MIN_BACKOFF: usize = 32;
/// The maximum backoff per frontier square. A probe's cost is proportional to the frontier size, so this limits failed
/// probes to a few percent of the run time.
const MAX_BACKOFF_PER_SQUARE: usize = 256;
/// The constant term of the maximum backoff.
const MAX_BACKOFF_BASE: usize = 1 << 15;
/// Multiplies the backoff after each failed probe.
const BACKOFF_FACTOR: usize = 4;
/// Keeps the sparse step's queue in the cache.
const MAX_SQUARES_PER_RUN: usize = 2048;
/// A probe's initial budget, in tile visits.
const INITIAL_BUDGET_VISITS: i64 = 16;
/// The cap on the dense step's accumulated savings, in nanoseconds.
const MAX_BUDGET: i64 = 15_000;

/// The maximum frontier size, with short moves, at which the byte grid's working set fits the cache.
const MAX_CACHED_FRONTIER: usize = 1000;
/// The maximum board area at which the whole byte grid fits the cache.
const MAX_CACHED_SQUARES: i64 = 1_500_000;
/// In nanoseconds, excluding unpacking.
const BYTE_GRID_SETUP_COST: i64 = 500;
/// Squares unpacked to bytes per nanosecond, as measured.
const UNPACK_RATE: i64 = 6;
/// On a board with a shorter side than this, the dense step saves little, so an early switch to bytes is low-risk.
const NARROW_SIDE_LIMIT: i64 = 24;
/// Replaces [`UNPACK_RATE`] on a narrow board, to switch earlier.
const NARROW_UNPACK_RATE: i64 = 64;

/// The squares that one call of [`Hybrid::advance`] visited.
pub(super) enum Discovered<'a> {
    /// Each entry is at distance `base_level + jumps()`.
    Squares { base_level: u32, entries: &'a [Entry] },
    /// The squares are 1 to `levels_per_round` beyond `base_level`, which is a multiple of `levels_per_round`.
    Tiles { base_level: u32, levels_per_round: u32, discovered: DiscoveredTiles<'a> },
}

pub(super) struct Hybrid {
    pub(super) unvisited: Unvisited,
    /// Every square up to this distance is visited.
    pub(super) level: u32,
    pub(super) visited_count: usize,
    stencil: Option<Stencil>,
    /// Whether the dense step may split its tiles by color.
    can_split: bool,
    sparse: SparseStep,
    /// Allocated at the first probe.
    dense: Option<DenseStep>,
    is_dense: bool,
    /// The dense step's recent savings, in nanoseconds. It stops when they are negative.
    remaining_budget: i64,
    /// In nanoseconds.
    total_cost: i64,
    /// An estimate.
    frontier_size: usize,
    /// Squares to discover between the previous probe and the next.
    backoff: usize,
    /// The `visited_count` at which the next probe starts.
    next_probe: usize,
}

impl Hybrid {
    pub(super) fn new(board: &Board, piece: &Piece) -> Result<Self> {
        Ok(Self {
            unvisited: Unvisited::new(board, piece)?,
            level: 0,
            visited_count: 0,
            stencil: piece.family().and_then(Stencil::from_family),
            can_split: false,
            sparse: SparseStep::default(),
            dense: None,
            is_dense: false,
            remaining_budget: 0,
            total_cost: 0,
            frontier_size: 0,
            backoff: 0,
            next_probe: 0,
        })
    }

    /// Stops the previous search, complete or not, so that `unvisited` can be reloaded.
    pub(super) fn stop(&mut self, simd_level: Level) {
        self.sparse.clear();
        if let Some(dense) = &mut self.dense {
            dense.stop(simd_level, &mut self.unvisited);
        }
    }

    /// Enables tile splitting if every level from `sources` has a single color. The caller must then handle
    /// [`DiscoveredTiles::is_split`], and must not read `unvisited`.
    pub(super) fn allow_splitting(&mut self, context: &Context, sources: &[Square]) {
        self.can_split = can_split_colors(self.unvisited.layout.size, &self.unvisited.piece, sources)
            && context.should_use(Algorithm::SplitColors, true);
    }

    /// The caller must have stopped the previous search and reloaded the squares that it visited.
    pub(super) fn start(&mut self, sources: &[Square]) -> Result<Discovered<'_>> {
        for &source in sources {
            if let Some(entry) = self.unvisited.visit_square(source) {
                self.sparse.push(entry)?;
            }
        }
        (self.level, self.visited_count, self.is_dense) = (0, self.sparse.frontier().len(), false);
        (self.backoff, self.next_probe, self.total_cost) = (MIN_BACKOFF, MIN_BACKOFF, 0);
        Ok(Discovered::Squares { base_level: 0, entries: self.sparse.frontier() })
    }

    /// Runs one or more levels, up to `max_distance`. Returns `None` when the search is complete.
    pub(super) fn advance(&mut self, context: &mut Context, max_distance: u32) -> Result<Option<Discovered<'_>>> {
        if self.dense.is_none() {
            self.stencil = self.stencil.filter(|_| context.should_use(Algorithm::Stencil, true));
        }
        let (base_level, levels_per_round) = (self.level, self.stencil.map_or(1, Stencil::levels_per_round));
        let move_count = self.unvisited.piece.moves().len();
        self.choose_step(context, max_distance - base_level >= levels_per_round)?;
        match &mut self.dense {
            Some(dense) if self.is_dense => {
                context.record(if self.stencil.is_some() { Algorithm::Stencil } else { Algorithm::DenseStep });
                if dense.is_split() {
                    context.record(Algorithm::SplitColors);
                }
                let (cost, discovered_count) = dense.run_round(context.simd, &mut self.unvisited)?;
                self.frontier_size = discovered_count / levels_per_round as usize;
                let savings = SparseStep::estimate_cost(discovered_count, self.frontier_size, move_count) - cost;
                self.total_cost += cost;
                self.remaining_budget = (self.remaining_budget + savings).min(MAX_BUDGET);
                if savings > 0 {
                    self.backoff = (self.backoff / 2).max(MIN_BACKOFF);
                }
                self.level += levels_per_round;
                self.visited_count += discovered_count;
                context.advance(discovered_count)?;
                Ok((discovered_count > 0).then(|| Discovered::Tiles {
                    base_level,
                    levels_per_round,
                    discovered: dense.discovered(),
                }))
            }
            _ if base_level == max_distance => Ok(None),
            _ => {
                context.record(Algorithm::SparseStep);
                let target_count = self.next_probe.saturating_sub(self.visited_count).clamp(1, MAX_SQUARES_PER_RUN);
                self.level += self.sparse.run_levels(
                    context.simd,
                    &mut self.unvisited,
                    max_distance - base_level,
                    levels_per_round,
                    target_count,
                )?;
                let entries = self.sparse.discovered();
                self.visited_count += entries.len();
                self.frontier_size = self.sparse.frontier().len();
                self.total_cost += SparseStep::estimate_cost(entries.len(), self.frontier_size, move_count);
                context.advance(entries.len())?;
                Ok((!entries.is_empty()).then_some(Discovered::Squares { base_level, entries }))
            }
        }
    }

    /// Switches permanently to the byte grid. Unpacking the board is O(n), so this returns `None` until the excess cost
    /// of the bitmap search amortizes it.
    pub(super) fn try_switch_to_bytes(&mut self, context: &mut Context, lattice: Lattice) -> Result<Option<ByteGrid>> {
        let (layout, move_count) = (self.unvisited.layout, self.unvisited.piece.moves().len());
        let (Size { rows, cols }, max_offset) = (layout.size, self.unvisited.max_offset);
        let unpack_rate = if rows.min(cols) < NARROW_SIDE_LIMIT { NARROW_UNPACK_RATE } else { UNPACK_RATE };
        let is_amortized = self.total_cost - ByteGrid::estimate_cost(self.visited_count, move_count)
            >= rows * cols / unpack_rate + BYTE_GRID_SETUP_COST;
        let fits_cache = self.frontier_size <= MAX_CACHED_FRONTIER && max_offset.rows <= TILE_ROWS as i64
            || rows * cols <= MAX_CACHED_SQUARES;
        if !context.should_use(Algorithm::ByteGrid, is_amortized && fits_cache) {
            return Ok(None);
        }
        let Some(padded_size) = bytes::get_padded_size(layout.size, max_offset) else { return Ok(None) };
        context.record(Algorithm::ByteGrid);
        if let Some(dense) = &mut self.dense {
            dense.export_frontier(context.simd, &mut self.sparse, &mut self.unvisited)?;
        }
        ByteGrid::new(context.simd, &self.unvisited, lattice, padded_size, self.sparse.frontier()).map(Some)
    }

    /// Ends a failed probe, or starts one that is due. `round_fits` is whether the distance limit allows a full round.
    fn choose_step(&mut self, context: &Context, round_fits: bool) -> Result<()> {
        if let Some(dense) = &mut self.dense
            && self.is_dense
        {
            if !(round_fits && context.should_use(Algorithm::DenseStep, self.remaining_budget >= 0)) {
                self.is_dense = false;
                dense.export_frontier(context.simd, &mut self.sparse, &mut self.unvisited)?;
                self.increase_backoff();
            }
        } else if self.visited_count >= self.next_probe {
            let can_probe = self.unvisited.layout.is_tiled && round_fits && !self.sparse.frontier().is_empty();
            if !(can_probe && context.should_use(Algorithm::DenseStep, true)) {
                self.increase_backoff();
                return Ok(());
            }
            let is_split = self.can_split && self.stencil.is_none();
            let dense = match &mut self.dense {
                Some(dense) if dense.is_split() == is_split => dense,
                slot => slot.insert(DenseStep::new(&self.unvisited, self.stencil, is_split)?),
            };
            self.is_dense = true;
            self.remaining_budget = INITIAL_BUDGET_VISITS * dense.estimate_visit_cost() as i64;
            dense.import_frontier(&mut self.sparse, self.unvisited.layout)?;
        }
        Ok(())
    }

    fn increase_backoff(&mut self) {
        let max_backoff = MAX_BACKOFF_PER_SQUARE * self.sparse.frontier().len() + MAX_BACKOFF_BASE;
        self.backoff = (self.backoff * BACKOFF_FACTOR).min(max_backoff);
        self.next_probe = self.visited_count + self.backoff;
    }
}
