//! Exact counting of shortest paths.
//!
//! It counts backward from the goal, one distance at a time, so it visits only squares on a shortest path, and stores
//! only the counts of pending levels.

pub(super) mod biguint_array;
mod factors;

use num_bigint::BigUint;

use self::biguint_array::BigUintArray;
use self::factors::Factors;
use super::path::search_targets;
use crate::base::memory::{Buffer, Grow};
use crate::base::{DistanceType, Error, Number, Result, Square};
use crate::field::Segments;
use crate::graph::{Graph, OutputKind};
use crate::runtime::Context;
use crate::solver::PathData;
use crate::store::Node;

/// The number of limb additions that take as long as visiting one square.
const LIMBS_PER_VISIT: usize = 16;

/// The result of [`Search::count_paths`](crate::Search::count_paths).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PathCount {
    /// The shortest distance.
    pub distance: i64,
    /// The number of paths with that distance. At least 1.
    pub count: BigUint,
}

/// The nodes with one distance, and for each the number of shortest paths from it to the goal.
#[derive(Default)]
struct Level {
    distance: i64,
    nodes: Vec<Node>,
    counts: BigUintArray,
}

#[derive(Default)]
struct PendingLevels {
    /// In ascending order of distance.
    levels: Vec<Level>,
    /// Finished levels, whose allocations are reused.
    free_levels: Vec<Level>,
}

pub(crate) fn count_paths(
    context: &mut Context,
    graph: &Graph,
    start: Square,
    goal: Square,
) -> Result<Option<PathCount>> {
    if graph.distance_type() == DistanceType::Float {
        return Err(Error::CountOfFloat);
    }
    graph.check_no_free_squares()?;
    let nearest = search_targets(context, graph, &start.into(), &[goal], OutputKind::AllPaths)?;
    let Some((_, result)) = nearest else { return Ok(None) };
    let (Number::Integer(distance), Some(PathData::Distances { store: distances, .. })) =
        (result.distance, result.path_data)
    else {
        unreachable!("`OutputKind::AllPaths` on an integer graph returns integer distances")
    };
    let is_unweighted = graph.distance_type() == DistanceType::Unweighted;
    let count = if let Some(mut segments) = Segments::new(graph, &*distances)? {
        let (goal, has_unit_edges) = (segments.create_node(goal, distance), is_unweighted && !segments.has_leaps());
        count_backward(context, segments.slot_count(), goal, has_unit_edges, |node, predecessors| {
            segments.list_predecessors(node, predecessors)
        })?
    } else {
        let (_, slot) = distances.find(goal).expect("the goal is reached");
        let goal = Node { distance, slot, square: goal };
        count_backward(context, distances.slot_count(), goal, is_unweighted, |node, predecessors| {
            distances.list_distinct_predecessors(graph, node, predecessors);
            Ok(())
        })?
    };
    Ok(Some(PathCount { distance, count }))
}

/// Counts the paths from distance 0 to `goal`. `list_predecessors` must list each predecessor once, with a smaller
/// distance and a slot below `slot_count`. `has_unit_edges` means that the distance is always smaller by 1.
pub(super) fn count_backward(
    context: &mut Context,
    slot_count: usize,
    goal: Node,
    has_unit_edges: bool,
    mut list_predecessors: impl FnMut(Node, &mut Vec<Node>) -> Result<()>,
) -> Result<BigUint> {
    // For each slot, its node's index in its level plus 1, or 0 if it has none.
    let mut positions = Buffer::<u32>::zeroed(slot_count)?;
    let positions = &mut *positions;
    let mut level = Level { distance: goal.distance, nodes: vec![goal], counts: BigUintArray::repeat(1, 1)? };
    let (mut pending, mut factors, mut predecessors) = (PendingLevels::default(), Factors::default(), Vec::new());
    context.begin(slot_count);
    while level.distance > 0 {
        // With unit edges, no other level is pending here.
        if has_unit_edges {
            factors.update(context, &mut level.counts)?;
        }
        let width = level.counts.sum_width();
        // Caches the last level lookup. No node has distance -1.
        let (mut cached_distance, mut cached_index) = (-1, 0);
        for (&node, count) in level.nodes.iter().zip(level.counts.iter()) {
            predecessors.clear();
            list_predecessors(node, &mut predecessors)?;
            for predecessor in &predecessors {
                if predecessor.distance != cached_distance {
                    (cached_distance, cached_index) =
                        (predecessor.distance, pending.get_or_insert(predecessor.distance, width)?);
                }
                let Level { nodes, counts, .. } = &mut pending.levels[cached_index];
                if positions[predecessor.slot] == 0 {
                    nodes.try_push(*predecessor)?;
                    counts.push(count)?;
                    positions[predecessor.slot] = nodes.len() as u32;
                } else {
                    counts.add(positions[predecessor.slot] as usize - 1, count);
                }
            }
        }
        context.advance(level.nodes.len() * width.div_ceil(LIMBS_PER_VISIT))?;
        level = pending.pop_level(level);
    }
    factors.expand_factors(&mut level.counts)?;
    Ok(level.counts.sum())
}

impl PendingLevels {
    /// Returns the index of the level with `distance`, and widens its counts to at least `width` limbs.
    fn get_or_insert(&mut self, distance: i64, width: usize) -> Result<usize> {
        let index = self.levels.partition_point(|level| level.distance < distance);
        if self.levels.get(index).is_none_or(|level| level.distance != distance) {
            self.levels.try_reserve_more(1)?;
            self.levels.insert(index, Level { distance, ..self.free_levels.pop().unwrap_or_default() });
        }
        self.levels[index].counts.widen(width).map(|()| index)
    }

    /// Recycles `finished`, and pops the level with the maximum distance.
    fn pop_level(&mut self, mut finished: Level) -> Level {
        finished.nodes.clear();
        finished.counts.clear();
        self.free_levels.push(finished);
        self.levels.pop().expect("every shortest path begins at distance 0")
    }
}
