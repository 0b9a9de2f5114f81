//! Breadth-first search for any graph with unit edge costs.
//!
//! In scalar form: pop a square, and push each unvisited successor with the next level. The optimizations:
//!
//! - A batch's moves are listed first. Each is then written to the queue without a branch, and `tail` advances only if
//!   its square is new.
//! - A level's distances are written in one loop, once the level is complete.

use super::graph_moves::GraphMoves;
use super::rays::Rays;
use super::wrap_table::WrapTable;
use crate::base::memory::Buffer;
use crate::base::{Result, Square};
use crate::graph::{Graph, ValidatedSources};
use crate::index::{MAX_BATCH_SIZE, MoveGroup, MoveList, MoveTable};
use crate::movement::Rule;
use crate::runtime::Algorithm;
use crate::runtime::Context;

/// The value of `head` at which the queue is compacted, so that it stays in the cache.
const COMPACTION_THRESHOLD: usize = 4096;

struct Queue<'a> {
    /// 255 for each open square that has not been queued, with `margin` zeros before and after.
    unvisited: &'a mut [u8],
    margin: usize,
    /// Square indices. The elements from `tail` on are scratch space.
    squares: &'a mut [u32],
    tail: usize,
}

/// Writes every square of `out`. If there are `goals`, it stops after the first level that has one.
pub(super) fn compute_levels(
    context: &mut Context,
    graph: &Graph,
    sources: &ValidatedSources,
    goals: &[Square],
    out: &mut [i32],
) -> Result<()> {
    context.record(Algorithm::Levels);
    let size = graph.board.field_size()?;
    let wrap_table = WrapTable::new(graph).filter(|_| context.should_use(Algorithm::WrapTable, true));
    let (table, mut open_mask) = match wrap_table {
        Some(_) => (None, MoveTable::create_mask(context, graph, 0)?),
        None => MoveTable::get_with_mask(context, graph).map(|(table, open_mask)| (Some(table), open_mask))?,
    };
    let (groups, margin) = table.as_ref().map_or((&[][..], 0), |table| (&table.groups, table.margin));
    let graph_moves = table.as_ref().map(|table| GraphMoves::new(graph, table)).transpose()?.flatten();
    let mut rays = Rays::new(context, graph)?;
    context.fill(out, -1)?;
    let squares = &mut Buffer::zeroed(out.len() + 1)?;
    let mut queue = Queue { unvisited: &mut open_mask, margin, squares, tail: 0 };
    sources.squares.iter().for_each(|&source| queue.visit_square(size.index(source)));

    let is_pure_rider = graph.piece.rules().iter().all(Rule::is_rider);
    let (mut head, mut unchecked_count, mut moves) = (0, 0, MoveList::new());
    for level in 0..=sources.max_jumps() as i32 {
        if head >= COMPACTION_THRESHOLD {
            queue.squares.copy_within(head..queue.tail, 0);
            (head, queue.tail) = (0, queue.tail - head);
        }
        let end = queue.tail;
        queue.squares[head..end].iter().for_each(|&square| out[square as usize] = level);
        // Amortizes the goal check: it runs after at least `goals.len()` expansions.
        unchecked_count += end - head;
        if head == end || unchecked_count >= goals.len() && goals.iter().any(|&goal| out[size.index(goal)] >= 0) {
            break;
        }
        unchecked_count %= goals.len().max(1);
        while head < end {
            let batch = head..end.min(head + MAX_BATCH_SIZE);
            groups.iter().for_each(|group| queue.expand_group(batch.clone(), group, &mut moves));
            if let Some(graph_moves) = &graph_moves {
                queue.expand_untabulated(batch.clone(), graph_moves);
            }
            if let Some(wrap_table) = &wrap_table {
                context.record(Algorithm::WrapTable);
                queue.expand_wrapped(batch.clone(), wrap_table);
            }
            if let Some(rays) = &mut rays {
                queue.expand_rides(batch.clone(), rays, is_pure_rider && level > 0);
            }
            context.advance(batch.len())?;
            head = batch.end;
        }
    }
    Ok(())
}

type Batch = std::ops::Range<usize>;

impl Queue<'_> {
    #[inline(always)]
    fn visit_square(&mut self, index: usize) {
        let is_new = std::mem::take(&mut self.unvisited[self.margin + index]) & 1 == 1;
        self.push_if(index, is_new);
    }

    #[inline(always)]
    fn push_if(&mut self, index: usize, is_new: bool) {
        self.squares[self.tail] = index as u32;
        self.tail += usize::from(is_new);
    }

    /// A copy that the compiler can keep in registers. Its tail must be written back.
    #[inline(always)]
    fn reborrow(&mut self) -> Queue<'_> {
        Queue { unvisited: self.unvisited, margin: self.margin, squares: self.squares, tail: self.tail }
    }

    #[inline(never)]
    fn expand_group(&mut self, batch: Batch, group: &MoveGroup, moves: &mut MoveList) {
        let mut queue = self.reborrow();
        moves.fill(group, queue.squares[batch.clone()].iter().copied(), queue.unvisited, queue.margin);
        // Two squares of the batch may lead to the same one.
        for (index, rule) in moves.iter() {
            queue.visit_square((queue.squares[batch.start + index] as usize).wrapping_add_signed(group.offsets[rule]));
        }
        self.tail = queue.tail;
    }

    #[inline(never)]
    fn expand_untabulated(&mut self, batch: Batch, graph_moves: &GraphMoves) {
        let mut queue = self.reborrow();
        for index in batch {
            graph_moves.visit_moves(queue.squares[index] as usize, |to, _| queue.visit_square(to));
        }
        self.tail = queue.tail;
    }

    #[inline(never)]
    fn expand_wrapped(&mut self, batch: Batch, wrap_table: &WrapTable) {
        let mut queue = self.reborrow();
        for index in batch {
            // Neighbors share targets, so a store for each would stall the loads that follow it.
            for to in wrap_table.list_targets(queue.squares[index]) {
                if queue.unvisited[to] != 0 {
                    queue.unvisited[to] = 0;
                    queue.push_if(to, true);
                }
            }
        }
        self.tail = queue.tail;
    }

    /// If `are_all_scanned`, `rays` has marked every queued square, so `unvisited` is neither read nor updated.
    #[inline(never)]
    fn expand_rides(&mut self, batch: Batch, rays: &mut Rays, are_all_scanned: bool) {
        let mut queue = self.reborrow();
        let mut squares = [0; MAX_BATCH_SIZE];
        let squares = &mut squares[..batch.len()];
        squares.copy_from_slice(&queue.squares[batch]);
        match are_all_scanned {
            true => rays.scan_batch(squares, |to, is_first| queue.push_if(to, is_first)),
            false => rays.scan_batch(squares, |to, _| queue.visit_square(to)),
        }
        self.tail = queue.tail;
    }
}
