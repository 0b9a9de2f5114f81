//! The number of shortest paths between the sources and every square of a field.
//!
//! A square's count is the sum of its tight predecessors' counts, plus 1 if it is a root. Move counts are summed level by
//! level. Other distances are summed by a memoized depth-first search, which lists a node's predecessors at most twice.

use super::path_counts::NumberTable;
use super::rider_segments::Segments;
use super::steps::PathTree;
use crate::base::memory::{Grow, try_zeroed};
use crate::base::{Distance, Move, Number, Result, Size};
use crate::graph::{EdgeCostMode, Features};
use crate::runtime::{Algorithm, Context, WRITES_PER_VISIT};
use crate::store::{DistanceStore, FieldStore, Node};

/// Returns the counts, and for each slot of the tree's store the index of its count. The distances are integers.
pub(super) fn count_all_paths<T: Distance>(
    context: &mut Context,
    tree: &PathTree<T>,
) -> Result<(NumberTable, Vec<u32>)> {
    if let Some((area, distances)) = tree.as_move_counts().and(tree.store.as_i32_array())
        && tree.graph.has_only(Features::UNWEIGHTED)
        && context.should_use(Algorithm::UnitCounts, !tree.graph.may_repeat_edges())
    {
        context.record(Algorithm::UnitCounts);
        return count_by_level(context, tree.graph.piece.fit_to(area.size).moves(), area.size, distances);
    }
    let (values, mut segments) = (tree.store.values(), find_segments(tree)?);
    segments.iter().for_each(|_| context.record(Algorithm::RiderSegments));
    // A segment's slot is past those of the squares.
    let is_root =
        |node: Node| values.get(node.slot).is_some_and(|&value| tree.roots.contains(node.square, value.into()));
    // Every node has a path, so `ZERO` also marks those that are not yet counted.
    let mut indices: Vec<u32> = try_zeroed(segments.as_ref().map_or(values.len(), Segments::slot_count))?;
    let (mut numbers, mut stack, mut predecessors, mut terms) =
        (NumberTable::new(), Vec::new(), Vec::new(), Vec::new());
    for first in tree.store.list_nodes() {
        stack
            .try_push(segments.as_ref().map_or(first, |segments| segments.create_node(first.square, first.distance)))?;
        while let Some(node) = stack.pop() {
            if indices[node.slot] != NumberTable::ZERO {
                continue;
            }
            predecessors.clear();
            match &mut segments {
                Some(segments) => segments.list_predecessors(node, &mut predecessors)?,
                None => tree.list_predecessors(node, &mut predecessors),
            }
            terms.clear();
            terms.try_reserve_more(predecessors.len() + 1)?;
            terms.extend(predecessors.iter().map(|predecessor| indices[predecessor.slot]));
            if terms.contains(&NumberTable::ZERO) {
                stack.try_push(node)?;
                let mut uncounted = predecessors.iter().filter(|other| indices[other.slot] == NumberTable::ZERO);
                uncounted.try_for_each(|&predecessor| stack.try_push(predecessor))?;
            } else {
                terms.extend(is_root(node).then_some(NumberTable::ONE));
                indices[node.slot] = numbers.insert_sum(&terms)?;
            }
            context.advance(1 + terms.len() * numbers.get(indices[node.slot]).len() / WRITES_PER_VISIT)?;
        }
    }
    indices.truncate(values.len());
    Ok((numbers, indices))
}

/// [`count_all_paths`] for move counts, which a counting sort puts in an order that needs no stack.
fn count_by_level(
    context: &mut Context,
    moves: &[Move],
    size: Size,
    distances: &[i32],
) -> Result<(NumberTable, Vec<u32>)> {
    // An unreached square has -1, so those come first.
    let get_rank = |distance: i32| (distance + 1) as usize;
    let mut ends: Vec<u32> = try_zeroed(get_rank(distances.iter().copied().fold(0, i32::max)) + 2)?;
    distances.iter().for_each(|&distance| ends[get_rank(distance) + 1] += 1);
    (1..ends.len()).for_each(|rank| ends[rank] += ends[rank - 1]);
    let (mut order, mut indices): (Vec<u32>, Vec<u32>) = (try_zeroed(distances.len())?, try_zeroed(distances.len())?);
    for (&distance, index) in distances.iter().zip(0..) {
        let end = &mut ends[get_rank(distance)];
        (order[*end as usize], *end) = (index, *end + 1);
    }
    let [first_source, first_other] = [ends[0] as usize, ends[1] as usize];
    order[first_source..first_other].iter().for_each(|&index| indices[index as usize] = NumberTable::ONE);

    let steps: Vec<_> =
        moves.iter().map(|jump| (jump.cols as u32, (jump.rows * size.cols + jump.cols) as usize)).collect();
    let (mut numbers, mut terms, column_count) = (NumberTable::new(), vec![0; steps.len()], size.cols as u32);
    for &index in &order[first_other..] {
        let (column, index, mut term_count) = (index % column_count, index as usize, 0);
        let previous_distance = distances[index] - 1;
        for &(column_step, offset) in &steps {
            // The square itself stands for one that is off the board, since its distance is never tight.
            let from = index.wrapping_sub(offset);
            let from =
                if (from < distances.len()) & (column.wrapping_sub(column_step) < column_count) { from } else { index };
            terms[term_count] = indices[from];
            term_count += usize::from(distances[from] == previous_distance);
        }
        indices[index] = numbers.insert_sum(&terms[..term_count])?;
        context.advance(1 + term_count * numbers.get(indices[index]).len() / WRITES_PER_VISIT)?;
    }
    Ok((numbers, indices))
}

/// The segments of a rider, which replace a scan of its lines from every square, if they apply.
fn find_segments<T: Distance>(tree: &PathTree<T>) -> Result<Option<Segments<'_>>> {
    let (FieldStore::Dense(store), graph) = (&tree.store, &tree.graph) else { return Ok(None) };
    // Segments assume that a ride costs what its destination does, and they double each distance.
    let applies = graph.piece.is_rider()
        && (graph.board.costs().is_none() || graph.cost_mode == EdgeCostMode::Landing)
        && store.values.iter().all(|&distance| distance.into() < Number::Integer(i64::MAX / 2));
    if applies { Segments::new(graph, store) } else { Ok(None) }
}
