//! Visits tiles in order of minimum candidate distance. With goals it adds a heuristic, which is A* on tiles.
//!
//! The order affects only performance, since a tile is revisited whenever it receives a shorter candidate. If that
//! exceeds the budget, as in a maze, the search falls back to another solver, which keeps the worst case linear.

mod band;
mod base;
mod propagate;

use fearless_simd::Simd;

pub(super) use self::band::compute_banded_field;
use super::budget::{MAX_CACHED_SQUARES, WorkBudget};
use super::kernel::{InitialState, Tile};
use super::lanes::{Lane, Line, SIDE, find_upper_bound};
use super::moves::{Clearance, Diagonals, Moves, ROWS, Stencil};
use super::store::{Location, NOT_QUEUED, TileIndex, TileStore, locate_square};
use super::tile_data::TileDataReader;
use crate::base::memory::{Grow, prefetch_range, try_collect};
use crate::base::{Move, Number, Result, Square};
use crate::graph::{EdgeCostMode, Goals, Graph, Target, ValidatedSources};
use crate::index::landmarks::LandmarkBound;
use crate::runtime::Context;
use crate::solver::bucket_queue::BucketQueue;

/// The width of a bucket in typical edge costs: about half a tile.
const MOVES_PER_BUCKET: f64 = 8.0;
/// With a heuristic the keys increase slowly, so they need finer buckets.
const MOVES_PER_BUCKET_TO_GOAL: f64 = 2.0;

pub(super) enum Status {
    Done,
    /// The search has made `max_visits` visits, or has reached `pause_bucket`.
    Paused,
    /// The budget is exhausted, or a distance may have saturated its lane.
    Fallback,
}

pub(super) struct TileSearch<'a, L: Lane> {
    graph: &'a Graph,
    tile_data: TileDataReader<'a>,
    moves: Moves<L>,
    /// The lengths of the diagonal moves, by row direction and column direction.
    diagonal_lengths: [[Number; 2]; 2],
    pub store: &'a mut TileStore<L>,
    /// The store's own rows of the row-major field, if it holds the distances instead of `store`.
    out: &'a mut [L],
    queue: &'a mut BucketQueue<u32>,
    /// The remaining slots of the current bucket.
    pending: Vec<u32>,
    /// A key's bucket is `(key - min_key) * buckets_per_distance`.
    min_key: f64,
    buckets_per_distance: f64,
    /// The sources' limit, or infinity.
    limit: f64,
    /// The minimum distance that exceeds `limit`.
    exclusive_limit: L,
    /// Distances from this value up may have saturated a sum. [`Lane::INFINITY`] if `limit` is below it.
    overflow_bound: L,
    /// With the goals, sorted by tile.
    target: Option<(Target, Vec<Location>)>,
    /// With an index and one goal, a second heuristic.
    pub landmark_bound: Option<LandmarkBound<'a>>,
    budget: WorkBudget,
    pause_bucket: u64,
    /// The search is done when its queue has only later buckets.
    last_bucket: u64,
    /// The tiles of other bands that would be in the queue.
    foreign_slots: Vec<u32>,
}

impl<'a, L: Lane> TileSearch<'a, L> {
    /// The caller then adds the sources.
    pub fn new(
        graph: &'a Graph,
        sources: &ValidatedSources,
        goals: Option<Goals>,
        (store, queue): (&'a mut TileStore<L>, &'a mut BucketQueue<u32>),
        out: &'a mut [L],
        budget: WorkBudget,
    ) -> Result<Self> {
        let find_rule = |rows, cols| graph.piece.rules().iter().find(|rule| rule.jump == Move::new(rows, cols));
        let mut target = None;
        if let Some(goals) = goals {
            let mut locations = try_collect(goals.squares.iter().map(|&goal| locate_square(goal)))?;
            locations.sort_unstable();
            target = Some((Target::new(graph, sources, goals), locations));
        }
        let moves_per_bucket = if goals.is_some() { MOVES_PER_BUCKET_TO_GOAL } else { MOVES_PER_BUCKET };
        let mut search = Self {
            graph,
            tile_data: TileDataReader::new(graph, store.size),
            moves: Moves::new(graph),
            diagonal_lengths: [-1, 1]
                .map(|rows| [-1, 1].map(|cols| find_rule(rows, cols).map_or(Number::Integer(0), |rule| rule.length))),
            store,
            out,
            queue,
            pending: Vec::new(),
            min_key: sources.initial_bounds()[0],
            buckets_per_distance: 1.0 / (graph.typical_edge_cost() * moves_per_bucket).max(f64::MIN_POSITIVE),
            limit: f64::INFINITY,
            exclusive_limit: L::INFINITY,
            overflow_bound: L::INFINITY,
            target,
            landmark_bound: None,
            budget,
            pause_bucket: u64::MAX,
            last_bucket: u64::MAX,
            foreign_slots: Vec::new(),
        };
        search.set_limit(sources.limit.map_or(f64::INFINITY, |limit| limit.to_f64()));
        Ok(search)
    }

    pub fn add_sources(&mut self, sources: impl IntoIterator<Item = (Square, Number)>) -> Result<()> {
        sources.into_iter().try_for_each(|(square, distance)| self.add_source(square, L::from_f64(distance.to_f64())))
    }

    fn set_limit(&mut self, limit: f64) {
        let overflow_bound = L::INFINITY.into() - self.graph.edge_cost_bounds()[1];
        self.limit = limit;
        self.exclusive_limit = L::from_f64(if L::IS_FLOAT { limit.next_up() } else { limit + 1.0 });
        self.overflow_bound = if limit < overflow_bound { L::INFINITY } else { L::from_f64(overflow_bound) };
    }

    pub fn run(&mut self, context: &mut Context, max_visits: usize) -> Result<Status> {
        // To limit compile time, only AVX2 and SSE2 are instantiated. Wider vectors would not help.
        #[cfg(target_arch = "x86_64")]
        return match (context.simd.as_avx2(), context.simd.as_sse2()) {
            (Some(avx2), _) => self.run_specialized(avx2, context, max_visits),
            (None, sse2) => self.run_generic(sse2.expect("x86-64 has SSE2"), context, max_visits),
        };
        #[cfg(not(target_arch = "x86_64"))]
        fearless_simd::dispatch!(context.simd, simd => self.run_specialized(simd, context, max_visits))
    }

    /// Runs a monomorphized search if the stencil is a common one.
    fn run_specialized<S: Simd>(&mut self, simd: S, context: &mut Context, max_visits: usize) -> Result<Status> {
        macro_rules! specialize_for {
            ($($diagonals:ident, $clearance:ident, $cost_mode:expr;)*) => {$({
                const STENCIL: Stencil = Stencil { diagonals: Diagonals::$diagonals, clearance: Clearance::$clearance, cost_mode: $cost_mode };
                if self.moves.stencil == STENCIL {
                    return simd.vectorize(#[inline(always)] || self.visit_tiles(simd, context, STENCIL, max_visits));
                }
            })*};
        }
        if const { L::IS_FLOAT } {
            specialize_for! {
                Uniform, Strict, None;
                Uniform, None, Some(EdgeCostMode::Mean);
                Uniform, PerTile, Some(EdgeCostMode::Mean);
            }
        } else {
            specialize_for! {
                None, None, None;
                Uniform, None, None;
                Uniform, Strict, None;
                Uniform, None, Some(EdgeCostMode::Landing);
            }
        }
        self.run_generic(simd, context, max_visits)
    }

    fn run_generic<S: Simd>(&mut self, simd: S, context: &mut Context, max_visits: usize) -> Result<Status> {
        simd.vectorize(
            #[inline(always)]
            || self.visit_tiles(simd, context, self.moves.stencil, max_visits),
        )
    }

    #[inline(always)]
    fn visit_tiles<S: Simd>(
        &mut self,
        simd: S,
        context: &mut Context,
        stencil: Stencil,
        max_visits: usize,
    ) -> Result<Status> {
        let (mut tile, moves) = (Tile::new(), Moves { stencil, ..self.moves });
        for _ in 0..max_visits {
            if self.queue.current_bucket() >= self.pause_bucket {
                break;
            }
            let Some(slot) = self.pop_tile()? else { return Ok(Status::Done) };
            if L::IS_FLOAT && self.store.size.rows * self.store.size.cols > MAX_CACHED_SQUARES {
                self.prefetch_next_tile();
            }
            let state = &mut self.store.states[slot];
            let (position, initial_state) = (state.position(), state.initial_state());
            state.set_initial_state(InitialState::Relaxed);
            self.tile_data.load_tile(simd, moves, position[0] * SIDE, position[1] * SIDE, &mut tile.tile_data);
            if !matches!(initial_state, InitialState::Empty { .. }) {
                self.load_tile(slot, position, &mut tile.distances[ROWS].0);
            }
            let line_count = tile.relax(simd, moves, initial_state, &self.store.states[slot].borders);

            let reached_count = tile.count_reached();
            let new_count = reached_count
                .saturating_sub(std::mem::replace(&mut self.store.states[slot].reached_count, reached_count));
            self.budget.record_visit(line_count, new_count);
            if self.budget.is_exhausted() || self.may_have_saturated(&tile) {
                return Ok(Status::Fallback);
            }
            self.commit_tile(simd, slot, position, &mut tile);
            self.propagate_borders(simd, moves, position, &tile)?;
            if stencil.diagonals != Diagonals::None {
                self.propagate_corners(moves, position, &tile)?;
            }
            context.advance(new_count.into())?;
        }
        Ok(Status::Paused)
    }

    /// A tile's rows are far apart in memory, so the processor does not predict them.
    #[inline(always)]
    fn prefetch_next_tile(&self) {
        let Some(&slot) = self.pending.last() else { return };
        let (position, stride) = (self.store.states[slot as usize].position(), self.store.size.cols as usize);
        if let Some(costs) = self.graph.board.costs() {
            costs.grid().prefetch_block(
                ((position[0] * stride + position[1]) * SIDE).saturating_sub(stride + 1),
                stride,
                SIDE + 2,
            );
        }
        if !self.store.has_blocks {
            let offset = self.compute_extent(position).0;
            (0..SIDE).for_each(|row| prefetch_range(self.out, offset + row * stride..offset + row * stride + SIDE));
        }
    }

    /// Returns the next tile's slot, or `None` if no queued tile can affect the result.
    #[inline(always)]
    fn pop_tile(&mut self) -> Result<Option<usize>> {
        loop {
            while let Some(slot) = self.pending.pop() {
                // A tile that was moved to an earlier bucket has left a stale entry in the later one.
                let bucket = &mut self.store.states[slot as usize].bucket;
                if *bucket == self.queue.current_bucket() {
                    *bucket = NOT_QUEUED;
                    return Ok(Some(slot as usize));
                }
            }
            let last_bucket =
                self.target.as_ref().map_or(self.last_bucket, |(target, _)| self.compute_bucket(target.cutoff));
            if !self.queue.pop_bucket_up_to(last_bucket, &mut self.pending)? {
                return Ok(None);
            }
            self.pending.reverse();
        }
    }

    #[inline(always)]
    fn compute_bucket(&self, key: f64) -> u64 {
        (((key - self.min_key) * self.buckets_per_distance) as i64).max(0) as u64
    }

    /// Enqueues a tile, unless it is already in the same or an earlier bucket. Returns whether it did.
    #[inline(always)]
    fn enqueue_tile(&mut self, slot: usize, key: f64) -> Result<bool> {
        let bucket = self.compute_bucket(key).max(self.queue.current_bucket());
        let state = &mut self.store.states[slot];
        if bucket >= state.bucket {
            return Ok(false);
        }
        let was_queued = std::mem::replace(&mut state.bucket, bucket) != NOT_QUEUED;
        state.is_live = true;
        if L::IS_FLOAT && !self.store.own_rows.contains(&state.position()[0]) {
            return if was_queued { Ok(false) } else { self.foreign_slots.try_push(slot as u32).map(|()| false) };
        }
        self.queue.push(bucket, slot as u32).map(|()| true)
    }

    fn add_source(&mut self, square: Square, distance: L) -> Result<()> {
        let (position, [row, col]) = locate_square(square);
        let mut slot = self.store.find_slot(position);
        if slot == 0 {
            slot = self.store.insert_tile(position)?;
            self.store.states[slot].set_initial_state(InitialState::HasSources);
            self.save_tile(slot, position, &[[L::INFINITY; SIDE]; SIDE]);
        }
        let current = match self.store.has_blocks {
            true => &mut self.store.blocks[slot].0[row][col],
            false => &mut self.out[self.compute_extent(position).0 + row * self.store.size.cols as usize + col],
        };
        *current = if distance < *current { distance } else { *current };
        self.enqueue_tile(slot, self.compute_key(square, distance)).map(drop)
    }

    #[inline(always)]
    fn compute_key(&self, square: Square, distance: L) -> f64 {
        let estimate = self.target.as_ref().map_or(0.0, |(target, _)| target.estimate(self.graph, square));
        let landmark_estimate =
            self.landmark_bound.as_ref().map_or(0.0, |bound| bound.estimate(self.store.size.index(square)));
        distance.into() + estimate.max(landmark_estimate)
    }

    #[inline(always)]
    fn may_have_saturated(&self, tile: &Tile<L>) -> bool {
        if L::IS_FLOAT || self.overflow_bound == L::INFINITY {
            return false;
        }
        f64::from(find_upper_bound(bytemuck::cast_slice(tile.distances[ROWS].0.as_flattened())))
            > self.overflow_bound.into()
    }

    /// Stores a relaxed tile's distances and borders, and records the goals that it has reached.
    #[inline(always)]
    fn commit_tile<S: Simd>(&mut self, simd: S, slot: usize, position: TileIndex, tile: &mut Tile<L>) {
        for (borders, distances) in self.store.states[slot].borders.iter_mut().zip(&tile.distances) {
            *borders = [distances.0[0], distances.0[SIDE - 1]];
        }
        if self.exclusive_limit < L::INFINITY {
            for line in &mut tile.distances[ROWS].0 {
                L::Line::<S>::load(simd, line).filter_less(simd, Line::splat(simd, self.exclusive_limit)).store(line);
            }
        }
        self.save_tile(slot, position, &tile.distances[ROWS].0);
        if let Some((target, goals)) = &mut self.target {
            for &(_, [row, col]) in
                goals[goals.partition_point(|goal| goal.0 < position)..].iter().take_while(|goal| goal.0 == position)
            {
                let distance = tile.distances[ROWS].0[row][col];
                if distance < L::INFINITY {
                    target.record_goal(distance.into());
                }
            }
        }
    }

    /// The tile's offset in `out`, the row stride, and the tile's height and width clipped to the board.
    #[inline(always)]
    fn compute_extent(&self, [row, col]: TileIndex) -> (usize, usize, usize, usize) {
        let (row_count, stride) = (self.store.size.rows as usize, self.store.size.cols as usize);
        (
            ((row - self.store.own_rows.start) * stride + col) * SIDE,
            stride,
            SIDE.min(row_count - row * SIDE),
            SIDE.min(stride - col * SIDE),
        )
    }

    #[inline(always)]
    fn load_tile(&self, slot: usize, position: TileIndex, rows: &mut [[L; SIDE]; SIDE]) {
        if !L::IS_FLOAT || self.store.has_blocks {
            *rows = self.store.blocks[slot].0;
            return;
        }
        let (offset, stride, height, width) = self.compute_extent(position);
        for (index, row) in rows.iter_mut().enumerate() {
            if index < height && width == SIDE {
                row.copy_from_slice(&self.out[offset + index * stride..][..SIDE]);
            } else {
                *row = std::array::from_fn(|lane| {
                    if index < height && lane < width { self.out[offset + index * stride + lane] } else { L::INFINITY }
                });
            }
        }
    }

    #[inline(always)]
    fn save_tile(&mut self, slot: usize, position: TileIndex, rows: &[[L; SIDE]; SIDE]) {
        if !L::IS_FLOAT || self.store.has_blocks {
            self.store.blocks[slot].0 = *rows;
            return;
        }
        let (offset, stride, height, width) = self.compute_extent(position);
        for (index, row) in rows[..height].iter().enumerate() {
            // A full row has a constant length, which vectorizes.
            match width {
                SIDE => self.out[offset + index * stride..][..SIDE].copy_from_slice(row),
                _ => self.out[offset + index * stride..][..width].copy_from_slice(&row[..width]),
            }
        }
    }
}
