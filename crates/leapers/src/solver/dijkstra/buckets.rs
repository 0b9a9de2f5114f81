//! Dijkstra's algorithm with a bucket queue, for any graph with lengths, costs or initial distances.
//!
//! In scalar form: pop the square with the minimum distance, and relax its outgoing edges. The optimizations:
//!
//! - Each bucket holds a range of distances, and is expanded unordered. That is exact if the range is at most the
//!   minimum edge cost. Otherwise candidates in the current bucket are expanded in another round. After `MAX_REFILLS`
//!   rounds they go to a heap, which bounds the repeated work.
//! - Most edges lead to a settled square. A byte mask filters them, which avoids loading their distances and costs. If
//!   all edges into a square have equal costs, it is settled after the bucket that discovers it.
//! - A batch is relaxed in four short loops, so that cache misses overlap and few branches depend on a distance: list
//!   the edges, compute the candidates, store the minimums, and enqueue the improved squares.
//! - A bucket holds only indices. A square is enqueued again when its distance decreases, and its stale entry is
//!   skipped. If both entries are in one bucket, it is expanded twice.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::distance::{BucketDistance, BucketLayout};
use super::graph_moves::GraphMoves;
use super::rays::Rays;
use crate::base::memory::{Grow, map_reserve_error};
use crate::base::{DistanceType, Number, Result, Square};
use crate::graph::{EdgeCostMode, Features, Graph, ValidatedSources};
use crate::index::{GROUP_SIZE, MAX_BATCH_SIZE, MoveGroup, MoveList, MoveTable};
use crate::runtime::Algorithm;
use crate::runtime::Context;
use crate::solver::bucket_queue::BucketQueue;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(C)]
struct Entry {
    /// The square's distance, or the ride's candidate distance, encoded by [`BucketDistance::to_key`].
    key: u64,
    index: u32,
    /// Whether the entry represents the rides from the square, with its leaving cost included.
    is_ride: bool,
}

/// In a bucket, the bit of an index that marks a ride.
const RIDE_FLAG: u32 = 1 << 31;

/// With uniformly distributed costs, each refill of a bucket is a few percent of the previous one.
const MAX_REFILLS: u32 = 3;

/// The inputs of a search, except for the edge cost function.
pub(super) struct BucketJob<'a, W> {
    pub context: &'a mut Context,
    pub graph: &'a Graph,
    pub sources: &'a ValidatedSources,
    pub goals: &'a [Square],
    pub distances: &'a mut [W],
}

struct BucketSearch<'a, W: BucketDistance, F> {
    graph: &'a Graph,
    distances: &'a mut [W],
    limit: W,
    /// Maps `(length, from, to)` to the edge's cost.
    edge_cost: F,
    groups: Vec<(&'a MoveGroup, [W; GROUP_SIZE])>,
    graph_moves: Option<&'a GraphMoves<'a>>,
    /// 255 for each open square whose distance may still decrease, with `margin` zeros before and after.
    unsettled: &'a mut [u8],
    margin: usize,
    /// The squares whose distances are final once the current bucket is done.
    settled: Vec<u32>,
    /// Whether `settled` receives the squares that the bucket discovers, rather than those that it expands.
    settles_on_discovery: bool,
    rays: Option<Rays<'a>>,
    buckets: BucketLayout,
    queue: BucketQueue<u32>,
    /// The first bucket that accepts entries: the current one while it may be refilled, otherwise the next.
    min_open_bucket: u64,
    /// The entries of the current bucket that arrive after its last refill.
    heap: BinaryHeap<Reverse<Entry>>,
    moves: MoveList,
    /// The candidate distance and destination index of each of `moves`.
    candidates: Vec<(W, u32)>,
}

impl<W: BucketDistance> BucketJob<'_, W> {
    pub fn run(self, edge_cost: impl Fn(W, usize, usize) -> W) -> Result<()> {
        let Self { context, graph, sources, goals, distances } = self;
        context.record(Algorithm::Buckets);
        context.fill(distances, W::INFINITY)?;
        let (size, rules) = (graph.board.field_size()?, graph.piece.rules());
        let (table, mut open_mask) = MoveTable::get_with_mask(context, graph)?;
        let (groups, margin, graph_moves) = (&table.groups, table.margin, GraphMoves::new(graph, &table)?);
        let (batch_size, has_uniform_length) =
            (MAX_BATCH_SIZE.min(distances.len()), rules.iter().all(|rule| rule.length == rules[0].length));
        let buckets = BucketLayout::new::<W>(graph, sources, distances.len());
        let mut search = BucketSearch {
            graph,
            distances,
            limit: sources.limit.map_or(W::MAX, W::from_number),
            edge_cost,
            groups: groups.iter().map(|group| (group, group.lengths.map(W::from_number))).collect(),
            graph_moves: graph_moves.as_ref(),
            unsettled: &mut open_mask,
            margin,
            settled: Vec::new(),
            settles_on_discovery: has_uniform_length
                && table.is_complete
                && !graph.features.contains(Features::LINKS)
                && (graph.cost_mode == EdgeCostMode::Landing || graph.board.costs().is_none()),
            rays: Rays::new(context, graph)?,
            buckets,
            queue: BucketQueue::new(buckets.ring_size),
            min_open_bucket: 1,
            heap: BinaryHeap::new(),
            moves: MoveList::new(),
            candidates: vec![(W::INFINITY, 0); batch_size * GROUP_SIZE],
        };
        sources.iter().try_for_each(|(square, distance)| search.relax(size.index(square), W::from_number(distance)))?;

        // If all edges into the goal cost the same, the nearest of its predecessors discovers it.
        let stops_on_discovery = search.settles_on_discovery
            && goals.len() == 1
            && sources.initial.is_empty()
            && sources.distance_type == DistanceType::Integer;
        let (mut items, mut unchecked_count) = (Vec::new(), 0);
        let mut batch = [Entry::default(); MAX_BATCH_SIZE];
        while search.queue.pop_min_bucket(&mut items)? {
            unchecked_count += search.expand_bucket(context, &mut items, &mut batch[..batch_size])?;
            search.settled.drain(..).for_each(|index| search.unsettled[margin + index as usize] = 0);
            // Amortizes the goal check: it runs after at least `goals.len()` expansions.
            if unchecked_count >= goals.len() {
                let is_final = |distance: W| {
                    distance < W::INFINITY
                        && (stops_on_discovery || distance.to_bucket(buckets) <= search.queue.current_bucket())
                };
                if goals.iter().any(|&goal| is_final(search.distances[size.index(goal)])) {
                    break;
                }
                unchecked_count = 0;
            }
        }
        Ok(())
    }
}

impl<W: BucketDistance, F: Fn(W, usize, usize) -> W> BucketSearch<'_, W, F> {
    /// Expands `items`, which is the current bucket, and its refills. Returns the number of entries expanded.
    fn expand_bucket(&mut self, context: &mut Context, items: &mut Vec<u32>, batch: &mut [Entry]) -> Result<usize> {
        // Only the first square expanded in a segment scans it, so that square must have the minimum distance.
        let needs_order = self.rays.is_some() && !self.buckets.is_exact;
        let mut expanded_count = 0;
        for remaining_refills in (0..=if needs_order { 0 } else { MAX_REFILLS }).rev() {
            self.min_open_bucket = self.queue.current_bucket() + u64::from(remaining_refills == 0);
            if needs_order {
                items.retain(|&item| self.is_current(self.decode_item(item)));
                items.sort_unstable_by_key(|&item| self.decode_item(item).key);
            }
            for chunk in items.chunks(if needs_order { 1 } else { batch.len() }) {
                if needs_order {
                    expanded_count += self.expand_heap(context, self.decode_item(chunk[0]).key)?;
                }
                let count = self.load_batch(chunk, batch);
                self.expand_batch(&batch[..count])?;
                expanded_count += count;
                context.advance(count)?;
            }
            if !(self.queue.is_refilled() && self.queue.pop_min_bucket(items)?) {
                break;
            }
        }
        Ok(expanded_count + self.expand_heap(context, u64::MAX)?)
    }

    /// Decodes `item`, and reads its current distance.
    #[inline(always)]
    fn decode_item(&self, item: u32) -> Entry {
        let (index, is_ride) = (item & !RIDE_FLAG, item & RIDE_FLAG != 0);
        let distance = self.distances[index as usize];
        let key = if is_ride { self.add_leaving_cost(distance, index as usize) } else { distance }.to_key();
        Entry { key, index, is_ride }
    }

    /// The candidate distance of a ride from `from` under [`EdgeCostMode::Leaving`].
    #[inline(always)]
    fn add_leaving_cost(&self, distance: W, from: usize) -> W {
        distance.add((self.edge_cost)(W::from_number(Number::Integer(1)), from, from))
    }

    #[inline(always)]
    fn is_current(&self, entry: Entry) -> bool {
        W::from_key(entry.key).to_bucket(self.buckets) == self.queue.current_bucket()
    }

    /// Writes to `batch` the `items` that are still in the current bucket. Returns their count.
    #[inline(always)]
    fn load_batch(&self, items: &[u32], batch: &mut [Entry]) -> usize {
        // Reading all distances first lets their cache misses overlap.
        let mut is_valid = [false; MAX_BATCH_SIZE];
        for ((entry, is_valid), &item) in batch.iter_mut().zip(&mut is_valid).zip(items) {
            *entry = self.decode_item(item);
            *is_valid = self.is_current(*entry);
        }
        if is_valid[..items.len()].iter().fold(true, |all, is_valid| all & is_valid) {
            return items.len();
        }
        let mut count = 0;
        for (position, &is_valid) in is_valid[..items.len()].iter().enumerate() {
            batch[count] = batch[position];
            count += usize::from(is_valid);
        }
        count
    }

    /// Expands the heap's entries in order, up to `max_key`. Returns the number popped.
    fn expand_heap(&mut self, context: &mut Context, max_key: u64) -> Result<usize> {
        let mut count = 0;
        while let Some(&Reverse(entry)) = self.heap.peek()
            && entry.key <= max_key
        {
            context.record(Algorithm::BucketHeap);
            self.heap.pop();
            if entry.is_ride || self.distances[entry.index as usize].to_key() == entry.key {
                self.expand_batch(&[entry])?;
            }
            count += 1;
            context.advance(1)?;
        }
        Ok(count)
    }

    #[inline(always)]
    fn expand_batch(&mut self, batch: &[Entry]) -> Result<()> {
        if self.rays.is_none() {
            return self.expand_squares(batch);
        }
        for entry in batch {
            match entry.is_ride {
                true => self.relax_rides(entry.index as usize, |_, _| W::from_key(entry.key))?,
                false => self.expand_squares(std::slice::from_ref(entry))?,
            }
        }
        Ok(())
    }

    /// Relaxes every edge from `batch`, which has no ride entries.
    fn expand_squares(&mut self, batch: &[Entry]) -> Result<()> {
        self.settled.try_reserve_more(batch.len() * (1 + self.groups.len() * GROUP_SIZE))?;
        if !self.settles_on_discovery {
            self.settled.extend(batch.iter().map(|entry| entry.index));
        }
        for group_index in 0..self.groups.len() {
            let (group, lengths) = self.groups[group_index];
            self.moves.fill(group, batch.iter().map(|entry| entry.index), self.unsettled, self.margin);
            let count = self.list_candidates(batch, group, &lengths);
            if self.settles_on_discovery {
                self.settled.extend(self.candidates[..count].iter().map(|&(_, to)| to));
            }
            for start in (0..count).step_by(64) {
                let mut improved = self.relax_candidates(start..count.min(start + 64));
                while improved != 0 {
                    let (distance, index) = self.candidates[start + improved.trailing_zeros() as usize];
                    self.enqueue(Entry { key: distance.to_key(), index, is_ride: false })?;
                    improved &= improved - 1;
                }
            }
        }
        if self.graph_moves.is_some() || self.rays.is_some() {
            batch.iter().try_for_each(|&entry| self.expand_untabulated(entry))?;
        }
        Ok(())
    }

    /// Computes `candidates` from `moves`. Returns their count.
    #[inline(always)]
    fn list_candidates(&mut self, batch: &[Entry], group: &MoveGroup, lengths: &[W; GROUP_SIZE]) -> usize {
        for ((position, rule), candidate) in self.moves.iter().zip(&mut self.candidates) {
            let from = batch[position].index as usize;
            let to = from.wrapping_add_signed(group.offsets[rule]);
            *candidate = (W::from_key(batch[position].key).add((self.edge_cost)(lengths[rule], from, to)), to as u32);
        }
        self.moves.iter().len()
    }

    /// Relaxes up to 64 `candidates`. Returns a bit mask of those that decreased a distance.
    #[inline(always)]
    fn relax_candidates(&mut self, candidates: Range<usize>) -> u64 {
        let (distances, mut improved) = (&mut *self.distances, 0);
        for &(candidate, to) in self.candidates[candidates].iter().rev() {
            let distance = &mut distances[to as usize];
            (improved, *distance) = (improved << 1 | u64::from(candidate < *distance), candidate.select_min(*distance));
        }
        improved
    }

    /// Relaxes the edges that the table lacks: `graph_moves` and rides.
    fn expand_untabulated(&mut self, entry: Entry) -> Result<()> {
        let (from, distance, graph) = (entry.index as usize, W::from_key(entry.key), self.graph);
        let mut result = Ok(());
        if let Some(graph_moves) = self.graph_moves {
            graph_moves.visit_moves(from, |to, edge| {
                let candidate = distance.add(graph.compute_edge_cost(edge));
                if let Err(error) = self.relax(to, candidate) {
                    result = Err(error);
                }
            });
        }
        result?;
        let unit_length = W::from_number(Number::Integer(1));
        if self.rays.is_some() && graph.cost_mode == EdgeCostMode::Leaving {
            // Rides are relaxed in order of candidate distance, which here includes this square's cost.
            let key = self.add_leaving_cost(distance, from).to_key();
            return self.enqueue(Entry { key, index: entry.index, is_ride: true });
        }
        self.relax_rides(from, |search, to| distance.add((search.edge_cost)(unit_length, from, to)))
    }

    fn relax_rides(&mut self, from: usize, compute_distance: impl Fn(&Self, usize) -> W) -> Result<()> {
        let Some(mut rays) = self.rays.take() else { return Ok(()) };
        let mut result = Ok(());
        rays.scan_segments(from, |to, _| {
            if let Err(error) = self.relax(to, compute_distance(self, to)) {
                result = Err(error);
            }
        });
        self.rays = Some(rays);
        result
    }

    #[inline]
    fn relax(&mut self, index: usize, distance: W) -> Result<()> {
        if distance < self.distances[index] {
            self.distances[index] = distance;
            self.enqueue(Entry { key: distance.to_key(), index: index as u32, is_ride: false })?;
        }
        Ok(())
    }

    /// Enqueues an entry whose distance has been stored, or resets that distance if it exceeds `limit`.
    #[inline(always)]
    fn enqueue(&mut self, entry: Entry) -> Result<()> {
        let distance = W::from_key(entry.key);
        if distance > self.limit {
            let stored = &mut self.distances[entry.index as usize];
            *stored = if *stored > self.limit { W::INFINITY } else { *stored };
            return Ok(());
        }
        let bucket = distance.to_bucket(self.buckets);
        let item = entry.index | if entry.is_ride { RIDE_FLAG } else { 0 };
        if bucket >= self.min_open_bucket { self.queue.push(bucket, item) } else { self.push_to_heap(entry) }
    }

    #[inline(never)]
    fn push_to_heap(&mut self, entry: Entry) -> Result<()> {
        self.heap.try_reserve(1).map_err(map_reserve_error::<Entry, _>(self.heap.len()))?;
        self.heap.push(Reverse(entry));
        Ok(())
    }
}
