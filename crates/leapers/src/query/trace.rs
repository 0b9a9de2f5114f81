//! The textbook search, with a record of each step, for teaching.
//!
//! It is Dijkstra's algorithm with ties broken by the order of insertion, which on an unweighted graph is exactly
//! breadth-first search with a first-in, first-out queue.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::sources::Sources;
use crate::base::memory::{Grow, map_reserve_error, try_filled};
use crate::base::{Error, Number, Result, Square};
use crate::graph::Graph;
use crate::runtime::Context;

/// One step of [`Search::trace`](crate::Search::trace): a square leaves the queue, and its moves are tried.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expansion {
    /// The square that left the queue.
    pub square: Square,
    /// Its distance, which is final.
    pub distance: Number,
    /// The squares that it reached first or by a shorter path, with their new distances, in the order of insertion.
    pub relaxed: Vec<(Square, Number)>,
}

pub(crate) fn trace_search(context: &mut Context, graph: &Graph, sources: &Sources) -> Result<Vec<Expansion>> {
    let (size, sources) = (graph.board.field_size()?, sources.validate(graph, |_| Ok(()))?);
    let mut queue =
        Queue { distances: try_filled(size.count_squares()?, None)?, heap: BinaryHeap::new(), push_count: 0 };
    for (square, distance) in sources.iter() {
        queue.relax(size.index(square), distance)?;
    }
    let mut expansions = Vec::new();
    while let Some(Reverse((distance, _, index))) = queue.heap.pop() {
        if queue.distances[index] != Some(distance) {
            continue;
        }
        let mut expansion = Expansion { square: size.square(index), distance, relaxed: Vec::new() };
        for edge in graph.list_successors(expansion.square) {
            let candidate = graph.extend(distance, edge).ok_or_else(|| Error::overflow(distance, edge.to))?;
            if sources.is_within_limit(candidate) && queue.relax(size.index(edge.to), candidate)? {
                expansion.relaxed.try_push((edge.to, candidate))?;
            }
        }
        expansions.try_push(expansion)?;
        context.advance(1)?;
    }
    Ok(expansions)
}

struct Queue {
    distances: Vec<Option<Number>>,
    /// Each entry is a distance, the number of earlier entries, and a square's index.
    heap: BinaryHeap<Reverse<(Number, u64, usize)>>,
    push_count: u64,
}

impl Queue {
    /// Enqueues the square with `index` if `distance` is its least so far, and returns whether it was.
    fn relax(&mut self, index: usize, distance: Number) -> Result<bool> {
        let is_shorter = self.distances[index].is_none_or(|previous| distance < previous);
        if is_shorter {
            self.heap.try_reserve(1).map_err(map_reserve_error::<(Number, u64, usize), _>(self.heap.len()))?;
            self.heap.push(Reverse((distance, self.push_count, index)));
            (self.distances[index], self.push_count) = (Some(distance), self.push_count + 1);
        }
        Ok(is_shorter)
    }
}
