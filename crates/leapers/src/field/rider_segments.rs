//! A rider's shortest paths as a DAG whose size is linear in the number of squares.
//!
//! Walls split each line into *segments*. A ride on a shortest path starts at any minimum-distance square of its
//! segment, so each segment becomes a node between those squares and their successors. A square's node has twice its
//! distance, which leaves the odd distances for the segments.

use crate::base::memory::{Grow, try_zeroed};
use crate::base::{Number, Result, Size, Square};
use crate::graph::{Edge, Features, Graph};
use crate::movement::Rule;
use crate::store::{DistanceStore, Node};

/// The first `square_count` slots are squares. Each axis then has `square_count` slots for its segments.
pub(crate) struct Segments<'a> {
    graph: &'a Graph,
    distances: &'a dyn DistanceStore,
    size: Size,
    square_count: usize,
    axes: Vec<Axis>,
    /// The piece's rules that do not ride.
    leaps: Vec<Rule>,
    segment: Vec<Square>,
}

/// The segments along a jump and its opposite, indexed in order of discovery.
struct Axis {
    rule: Rule,
    /// For each square, its segment's index plus 1, or 0 if that is undiscovered.
    labels: Vec<u32>,
    /// Indexed by segment.
    min_distances: Vec<i64>,
}

impl<'a> Segments<'a> {
    /// `None` if the piece is not a rider, or rides diagonally on a board that wraps. There, two axes may connect the
    /// same two squares, which would count a path twice.
    pub fn new(graph: &'a Graph, distances: &'a dyn DistanceStore) -> Result<Option<Self>> {
        let is_diagonal_ride = |rule: &Rule| rule.is_rider() && rule.jump.rows != 0 && rule.jump.cols != 0;
        let is_supported = graph.has_only(Features::GEOMETRIC | Features::WRAP | Features::RIDES);
        if !graph.piece.is_rider()
            || !is_supported
            || graph.board.wrap().is_some() && graph.piece.rules().iter().any(is_diagonal_ride)
        {
            return Ok(None);
        }
        let size = graph.board.field_size()?;
        let (square_count, rules) = (size.count_squares()?, graph.piece.rules().iter());
        let leaps = rules.clone().filter(|rule| !rule.is_rider()).cloned().collect();
        let axes = rules
            .filter(|rule| rule.is_forward_ride())
            .map(|rule| Ok(Axis { rule: rule.clone(), labels: try_zeroed(square_count)?, min_distances: Vec::new() }));
        let axes = axes.collect::<Result<_>>()?;
        Ok(Some(Self { graph, distances, size, square_count, axes, leaps, segment: Vec::new() }))
    }

    pub fn has_leaps(&self) -> bool {
        !self.leaps.is_empty()
    }

    pub fn slot_count(&self) -> usize {
        self.square_count.saturating_mul(1 + self.axes.len())
    }

    /// The node of a square. A rider has no lengths, so its distances are below 2^62.
    pub fn create_node(&self, square: Square, distance: i64) -> Node {
        Node { distance: 2 * distance, slot: self.size.index(square), square }
    }

    /// `predecessors` must be empty.
    pub fn list_predecessors(&mut self, node: Node, predecessors: &mut Vec<Node>) -> Result<()> {
        let (graph, Node { square, slot, .. }, distance) = (self.graph, node, node.distance / 2);
        if let Some(axis) = (slot / self.square_count).checked_sub(1) {
            graph.list_segment(square, &self.axes[axis].rule, &mut self.segment)?;
            let is_origin = |&from: &Square| self.distances.get_distance(from) == Some(distance.into());
            let mut origins = self.segment.iter().copied().filter(is_origin);
            return origins.try_for_each(|from| predecessors.try_push(self.create_node(from, distance)));
        }
        self.distances.list_predecessors(graph, &self.leaps, square, distance, predecessors);
        predecessors.sort_unstable();
        predecessors.dedup();
        predecessors.iter_mut().for_each(|leap| *leap = self.create_node(leap.square, leap.distance));
        for axis in 0..self.axes.len() {
            let index = self.find_segment(axis, square)?;
            let Axis { labels, min_distances, .. } = &self.axes[axis];
            // A leap along the segment is the same path as the ride.
            predecessors.retain(|from| from.slot >= self.square_count || labels[from.slot] != labels[slot]);
            // A ride's cost depends only on its destination.
            let ride = Edge::from_length(square, square, Number::Integer(1));
            if graph.extend(min_distances[index].into(), ride) == Some(distance.into()) {
                let slot = (1 + axis) * self.square_count + index;
                predecessors.push(Node { distance: 2 * min_distances[index] + 1, slot, square });
            }
        }
        Ok(())
    }

    /// Returns the index of the segment through `square`, which is reached. Labels the segment on first use.
    fn find_segment(&mut self, axis: usize, square: Square) -> Result<usize> {
        let Axis { rule, labels, min_distances } = &mut self.axes[axis];
        if labels[self.size.index(square)] == 0 {
            let mut min_distance = i64::MAX;
            self.graph.list_segment(square, rule, &mut self.segment)?;
            for &square in &self.segment {
                labels[self.size.index(square)] = min_distances.len() as u32 + 1;
                let distance = self.distances.get_distance(square).and_then(Number::as_integer);
                min_distance = distance.map_or(min_distance, |distance| distance.min(min_distance));
            }
            min_distances.try_push(min_distance)?;
        }
        Ok(labels[self.size.index(square)] as usize - 1)
    }
}
