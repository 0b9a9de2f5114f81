//! The interface through which paths are read from a solver's distances.

use std::sync::Arc;

use crate::base::{Number, Rectangle, Result, Square};
use crate::graph::{Graph, trace_unit_path};
use crate::movement::Rule;
use crate::runtime::Context;

/// A square with an integer distance, as path counting needs it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Node {
    pub distance: i64,
    pub slot: usize,
    pub square: Square,
}

pub(crate) trait DistanceStore {
    /// If `square` is reached: its distance, and its *slot*, an index below [`DistanceStore::slot_count`] that no other
    /// square has.
    fn find(&self, square: Square) -> Option<(Number, usize)>;

    fn slot_count(&self) -> usize;

    #[inline]
    fn get_distance(&self, square: Square) -> Option<Number> {
        self.find(square).map(|(distance, _)| distance)
    }

    /// Its rectangle and its distances in row-major order, if it is an array of `i32`.
    fn as_i32_array(&self) -> Option<(Rectangle, &[i32])> {
        None
    }

    /// Appends the origin of each tight edge of `rules` that arrives at `to`. As a method it is compiled for each
    /// store, so a square takes one dynamic call, and not one for each move.
    fn list_predecessors(&self, graph: &Graph, rules: &[Rule], to: Square, distance: i64, nodes: &mut Vec<Node>) {
        list_predecessors(graph, rules, |from| self.find(from), to, distance, nodes);
    }

    /// [`trace_unit_path`] through these distances, compiled for each store.
    fn trace_unit_path(
        &self,
        context: &mut Context,
        rules: &[Rule],
        endpoints: [Square; 2],
        distance: i64,
    ) -> Result<Vec<Square>> {
        trace_unit_path(context, rules, endpoints, distance, |square, distance| {
            has_distance(self.find(square), distance)
        })
    }

    /// Lists each square from which a tight edge arrives at `to`, once. `nodes` must be empty.
    fn list_distinct_predecessors(&self, graph: &Graph, to: Node, nodes: &mut Vec<Node>) {
        self.list_predecessors(graph, graph.piece.rules(), to.square, to.distance, nodes);
        if graph.may_repeat_edges() {
            nodes.sort_unstable();
            nodes.dedup();
        }
    }
}

#[inline(always)]
pub(super) fn list_predecessors(
    graph: &Graph,
    rules: &[Rule],
    find: impl Fn(Square) -> Option<(Number, usize)>,
    to: Square,
    distance: i64,
    nodes: &mut Vec<Node>,
) {
    graph.visit_tight_predecessors(
        rules,
        find,
        to,
        distance.into(),
        #[inline(always)]
        |edge, previous, slot| {
            nodes.extend(previous.as_integer().map(|distance| Node { distance, slot, square: edge.from }))
        },
    );
}

#[inline(always)]
pub(super) fn has_distance(found: Option<(Number, usize)>, expected: i64) -> bool {
    matches!(found, Some((Number::Integer(distance), _)) if distance == expected)
}

impl<S: DistanceStore> DistanceStore for Arc<S> {
    #[inline]
    fn find(&self, square: Square) -> Option<(Number, usize)> {
        S::find(self, square)
    }

    fn slot_count(&self) -> usize {
        S::slot_count(self)
    }
}
