//! Visits tiles in order of their least pending distance, plus a heuristic if there are goals.
//!
//! On several threads, each band of rows has a search. That sends each distance that it finds outside its rows to the
//! band that owns the square.

use std::ops::Range;

use fearless_simd::{Simd, dispatch};

use super::patch::{Plane, SIDE, relax_patch};
use super::weights::{PatchEdges, clip_range};
use crate::base::memory::{Grow, prefetch_range, try_filled};
use crate::base::{Move, Number, Result, Size, Square};
use crate::graph::{Goals, Graph, Target};
use crate::index::landmarks::LandmarkBound;
use crate::runtime::{Band, Context, IDLE, MessageQueues, Report};
use crate::solver::bucket_queue::BucketQueue;
use crate::solver::interface::Job;
use crate::solver::tile_sweep::budget::{MAX_CACHED_SQUARES, WorkBudget};
use crate::solver::tile_sweep::store::NOT_QUEUED;

/// The width of a bucket in typical edge costs, for a field and toward a goal.
const MOVES_PER_BUCKET: [f64; 2] = [8.0, 4.0];
/// Nanoseconds for the weights of one move in a patch, and for relaxing one line of them.
const WEIGHTS_COST: i64 = 200;
const LINE_COST: i64 = 3;
/// Goals whose distances can be read in a small part of the time of one visit.
const GOALS_PER_VISIT: usize = 64;

pub(super) struct PatchSearch<'a> {
    graph: &'a Graph,
    size: Size,
    distances: Distances<'a>,
    limit: f64,
    tile_side: i64,
    /// The size in tiles of its rows, and for each tile its bucket.
    tile_counts: Size,
    buckets: Vec<u64>,
    queue: BucketQueue<u32>,
    /// A key's bucket is `(key - min_key) * buckets_per_distance`.
    min_key: f64,
    buckets_per_distance: f64,
    goals: &'a [Square],
    target: Option<Target>,
    pub landmark_bound: Option<LandmarkBound<'a>>,
    budget: WorkBudget,
    /// The weights and the distances of a patch. They exist from the first visit on.
    scratch: Option<Box<(PatchEdges<'a>, [Plane; 2])>>,
    /// The distances for other bands.
    foreign_distances: Vec<(Square, f64)>,
}

/// A band's part of the field.
struct Distances<'a> {
    /// They may extend past the board.
    rows: Range<i64>,
    values: &'a mut [f64],
    /// Upper bounds for the `reach` rows above, and then for those below. It is empty if there is only one band.
    halos: Vec<f64>,
    reach: i64,
    column_count: usize,
}

impl Distances<'_> {
    #[inline(always)]
    fn get_row(&mut self, row: i64) -> &mut [f64] {
        let (values, index) = match row - self.rows.start {
            index @ ..0 => (&mut self.halos[..], index + self.reach),
            _ if row >= self.rows.end => (&mut self.halos[..], row - self.rows.end + self.reach),
            index => (&mut *self.values, index),
        };
        &mut values[index as usize * self.column_count..][..self.column_count]
    }
}

impl<'a> PatchSearch<'a> {
    /// `values` holds infinity for each square of `rows`. The caller then relaxes the sources.
    pub fn new(
        Job { graph, sources, .. }: Job<'a>,
        goals: Option<Goals<'a>>,
        rows: Range<i64>,
        budget: WorkBudget,
        values: &'a mut [f64],
    ) -> Result<Self> {
        let (size, tile_side) = (graph.board.field_size()?, PatchEdges::compute_tile_side(graph));
        let (reach, row_count) = (PatchEdges::compute_halo_width(graph), values.len() as i64 / size.cols);
        let halos =
            try_filled(if row_count < size.rows { (2 * reach * size.cols) as usize } else { 0 }, f64::INFINITY)?;
        let tile_counts = Size { rows: (row_count - 1) / tile_side + 1, cols: (size.cols - 1) / tile_side + 1 };
        let bucket_width = graph.typical_edge_cost() * MOVES_PER_BUCKET[usize::from(goals.is_some())];
        Ok(Self {
            graph,
            size,
            distances: Distances { rows, values, halos, reach, column_count: size.cols as usize },
            limit: sources.limit.map_or(f64::MAX, Number::to_f64),
            tile_side,
            tile_counts,
            buckets: try_filled(tile_counts.count_squares()?, NOT_QUEUED)?,
            queue: BucketQueue::new(0),
            min_key: sources.initial_bounds()[0],
            buckets_per_distance: 1.0 / bucket_width.max(f64::MIN_POSITIVE),
            goals: goals.map_or(&[], |goals| goals.squares),
            target: goals.map(|goals| Target::new(graph, sources, goals)),
            landmark_bound: None,
            budget,
            scratch: None,
            foreign_distances: Vec::new(),
        })
    }

    /// Visits the tiles up to `last_bucket`. Returns false if the budget is exhausted.
    pub fn visit_tiles(&mut self, context: &mut Context, mut last_bucket: u64) -> Result<bool> {
        let (mut tiles, mut unchecked_count) = (Vec::new(), 0);
        while self.queue.pop_bucket_up_to(last_bucket, &mut tiles)? {
            let mut scratch = self
                .scratch
                .take()
                .unwrap_or_else(|| Box::new((PatchEdges::new_for_sweeps(self.graph, self.size), Default::default())));
            let move_count = scratch.0.sweeps.as_flattened().iter().map(Vec::len).sum::<usize>() as i64;
            for (index, &tile) in tiles.iter().enumerate() {
                // A tile that was moved to an earlier bucket has left a stale entry in the later one.
                if self.buckets[tile as usize] != self.queue.current_bucket() {
                    continue;
                }
                self.buckets[tile as usize] = NOT_QUEUED;
                if self.size.rows * self.size.cols > MAX_CACHED_SQUARES {
                    tiles[index + 1..]
                        .iter()
                        .find(|&&next| self.buckets[next as usize] == self.queue.current_bucket())
                        .inspect(|&&next| self.prefetch_patch(next));
                }
                let (line_count, reached_count) =
                    dispatch!(context.simd, simd => self.visit_tile(simd, tile, &mut scratch.0, &mut scratch.1))?;
                self.budget.record_visit(0, reached_count);
                self.budget.consume(move_count * WEIGHTS_COST + line_count as i64 * LINE_COST);
                if self.budget.is_exhausted() {
                    return Ok(false);
                }
                context.advance(reached_count.into())?;
                unchecked_count += 1;
            }
            self.scratch = Some(scratch);
            if let Some(target) = self.target.as_mut().filter(|_| unchecked_count * GOALS_PER_VISIT >= self.goals.len())
            {
                let distances = self.goals.iter().map(|&goal| self.distances.values[self.size.index(goal)]);
                distances.filter(|distance| distance.is_finite()).for_each(|distance| target.record_goal(distance));
                let cutoff = target.cutoff;
                (last_bucket, unchecked_count) = (self.compute_bucket(cutoff), 0);
            }
        }
        Ok(true)
    }

    fn prefetch_patch(&self, tile: u32) {
        let (position, stride) = (self.tile_counts.square(tile as usize), self.size.cols as usize);
        let offset = ((position.row * self.size.cols + position.col) * self.tile_side
            - self.distances.reach * (self.size.cols + 1))
            .max(0) as usize;
        (0..SIDE)
            .for_each(|row| prefetch_range(self.distances.values, offset + row * stride..offset + row * stride + SIDE));
        let heights = self.graph.board.terrain.elevation.as_ref().map(|elevation| &elevation.heights);
        for grid in self.graph.board.costs().map(|costs| costs.grid()).into_iter().chain(heights) {
            grid.prefetch_block(self.distances.rows.start as usize * stride + offset, stride, SIDE);
        }
    }

    /// Returns the lines that it relaxed, and the squares that it reached first.
    #[inline(always)]
    fn visit_tile<S: Simd>(
        &mut self,
        simd: S,
        tile: u32,
        edges: &mut PatchEdges,
        planes: &mut [Plane; 2],
    ) -> Result<(usize, u16)> {
        let (position, reach) = (self.tile_counts.square(tile as usize), self.distances.reach);
        let first = Square::new(
            self.distances.rows.start + position.row * self.tile_side - reach,
            position.col * self.tile_side - reach,
        );
        let (lines, lanes) = (clip_range(first.row, self.size.rows), clip_range(first.col, self.size.cols));
        let first_column = first.col.max(0) as usize;
        for line in 0..SIDE {
            let row = planes[0].get_line_mut(line);
            if lines.contains(&line) && lanes.len() == SIDE {
                row.copy_from_slice(&self.distances.get_row(first.row + line as i64)[first_column..][..SIDE]);
            } else {
                *row = [f64::INFINITY; SIDE];
                if lines.contains(&line) {
                    row[lanes.clone()].copy_from_slice(
                        &self.distances.get_row(first.row + line as i64)[first_column..][..lanes.len()],
                    );
                }
            }
        }
        edges.load(simd, first);
        let line_count = relax_patch(simd, planes, &edges.sweeps);

        // For each of the 3 x 3 tiles that the patch overlaps, the least key among its squares that changed.
        let (mut keys, mut reached_count, halo) = ([[f64::INFINITY; 3]; 3], 0, reach as usize);
        let get_zone = |index: usize| usize::from(index >= halo) + usize::from(index >= SIDE - halo);
        for line in lines {
            let (row, mut changed_lanes, limit) = (planes[0].get_line(line, Move::default()), 0u32, self.limit);
            let stored = &mut self.distances.get_row(first.row + line as i64)[first_column..][..lanes.len()];
            let mut store_lane = |lane: usize, stored: &mut f64| {
                let is_changed = (row[lane] < *stored) & (row[lane] <= limit);
                reached_count += u32::from(is_changed & (*stored == f64::INFINITY));
                changed_lanes |= u32::from(is_changed) << lane;
                *stored = std::hint::select_unpredictable(is_changed, row[lane], *stored);
            };
            // A full line has a constant length, which vectorizes.
            match stored.first_chunk_mut::<SIDE>() {
                Some(stored) => stored.iter_mut().enumerate().for_each(|(lane, stored)| store_lane(lane, stored)),
                None => lanes.clone().zip(stored).for_each(|(lane, stored)| store_lane(lane, stored)),
            }
            let is_foreign = !self.distances.rows.contains(&(first.row + line as i64));
            changed_lanes &= if get_zone(line) == 1 { !(((1 << self.tile_side) - 1) << halo) } else { u32::MAX };
            while changed_lanes != 0 {
                let lane = changed_lanes.trailing_zeros() as usize;
                let square = first + Move::new(line as i64, lane as i64);
                changed_lanes &= changed_lanes - 1;
                if is_foreign {
                    self.foreign_distances.try_push((square, row[lane]))?;
                } else {
                    let (key, min_key) =
                        (self.compute_key(square, row[lane]), &mut keys[get_zone(line)][get_zone(lane)]);
                    *min_key = if key < *min_key { key } else { *min_key };
                }
            }
        }
        for (index, &key) in (0..).zip(keys.as_flattened()).filter(|(_, key)| key.is_finite()) {
            self.enqueue_tile(position + Move::new(index / 3 - 1, index % 3 - 1), key)?;
        }
        self.relax_links(first + Move::new(reach, reach))?;
        Ok((line_count, reached_count as u16))
    }

    /// Relaxes the links that leave the tile whose top left square is `first`.
    fn relax_links(&mut self, first: Square) -> Result<()> {
        let (graph, side) = (self.graph, self.tile_side);
        let Some(links) = &graph.board.terrain.links else { return Ok(()) };
        let rows =
            (0..side).map(|row| links.find_in_row(first + Move::new(row, 0), first.col + side, graph.is_reversed));
        for link in rows.flatten().filter(|link| graph.board.is_open(link.to)) {
            let distance = self.distances.get_row(link.from.row)[link.from.col as usize] + link.cost.to_f64();
            self.relax_square(link.to, distance)?;
        }
        Ok(())
    }

    pub fn relax_square(&mut self, square: Square, distance: f64) -> Result<()> {
        if distance > self.limit {
            return Ok(());
        } else if !self.distances.rows.contains(&square.row) {
            return self.foreign_distances.try_push((square, distance));
        }
        let current = &mut self.distances.get_row(square.row)[square.col as usize];
        if distance >= *current {
            return Ok(());
        }
        *current = distance;
        let position =
            Square::new((square.row - self.distances.rows.start) / self.tile_side, square.col / self.tile_side);
        self.enqueue_tile(position, self.compute_key(square, distance))
    }

    #[inline(always)]
    fn compute_key(&self, square: Square, distance: f64) -> f64 {
        let Some(target) = &self.target else { return distance };
        let landmark_estimate =
            self.landmark_bound.as_ref().map_or(0.0, |bound| bound.estimate(self.size.index(square)));
        (distance + target.estimate(self.graph, square).max(landmark_estimate)).min(f64::MAX)
    }

    fn compute_bucket(&self, key: f64) -> u64 {
        (((key - self.min_key) * self.buckets_per_distance) as i64).max(0) as u64
    }

    /// Does nothing if the tile is already in the same or an earlier bucket.
    fn enqueue_tile(&mut self, position: Square, key: f64) -> Result<()> {
        let (tile, bucket) =
            (self.tile_counts.index(position), self.compute_bucket(key).max(self.queue.current_bucket()));
        if bucket >= self.buckets[tile] {
            return Ok(());
        }
        self.buckets[tile] = bucket;
        self.queue.push(bucket, tile as u32)
    }
}

impl Band for PatchSearch<'_> {
    type Message = (Square, f64);

    fn run_epoch(
        &mut self,
        context: &mut Context,
        last_key: u64,
        queues: &mut MessageQueues<Self::Message>,
    ) -> Result<Report> {
        queues.inbox.drain(..).try_for_each(|(square, distance)| self.relax_square(square, distance))?;
        let (previous_budget, is_exhausted) = (self.budget, !self.visit_tiles(context, last_key)?);
        while let Some((square, distance)) = self.foreign_distances.pop() {
            let band = square.row / (self.distances.rows.end - self.distances.rows.start);
            queues.outbox.try_push((band as usize, self.compute_bucket(distance), (square, distance)))?;
        }
        Ok(self.budget.create_report(previous_budget, self.queue.find_min_bucket().unwrap_or(IDLE), is_exhausted))
    }

    fn finish(&mut self, _: &mut Context) -> Result<()> {
        Ok(())
    }
}
