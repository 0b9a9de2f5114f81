//! Labels components by flood fill, for any piece.
//!
//! A field visits a square many times faster than a flood fill does, but it also writes every square of the board. So a
//! component is left to a field only once it holds a fixed fraction of the board, which keeps the total time linear.

use crate::base::memory::{Buffer, Grow};
use crate::base::{Distance, DistanceType, DistancesMut, Result, Square};
use crate::graph::{Graph, ValidatedSources};
use crate::index::Components;
use crate::planner;
use crate::runtime::{Algorithm, Context, WRITES_PER_VISIT};

/// A component is large from `square_count / MAX_FIELD_COUNT` squares.
const MAX_FIELD_COUNT: usize = 32;
/// Squares that a flood fill visits in the time that a field takes to start.
const MIN_LARGE_COMPONENT_SIZE: usize = 256;

/// Writes every element of `labels`, and returns the number of components. `graph` has no rides.
pub(super) fn flood_components(context: &mut Context, graph: &Graph, labels: &mut [i32]) -> Result<usize> {
    context.record(Algorithm::FloodFill);
    let size = graph.board.field_size()?;
    let max_flood_size = match graph.distance_type() {
        DistanceType::Unweighted => (labels.len() / MAX_FIELD_COUNT).max(MIN_LARGE_COMPONENT_SIZE),
        _ => usize::MAX,
    };
    let (mut count, mut queue, mut distances) = (0, Vec::new(), None);
    // An open square also holds `WALL` until it is labeled.
    context.fill(labels, Components::WALL)?;
    context.begin(labels.len());
    for first in (0..size.rows).flat_map(|row| (0..size.cols).map(move |column| Square::new(row, column))) {
        context.advance(1)?;
        if labels[size.index(first)] != Components::WALL || !graph.board.is_open(first) {
            continue;
        }
        let (label, mut visited_count) = (count as i32, 0);
        labels[size.index(first)] = label;
        queue.clear();
        queue.try_push(first)?;
        while let Some(&from) = queue.get(visited_count).filter(|_| queue.len() <= max_flood_size) {
            for edge in graph.list_successors(from) {
                if std::mem::replace(&mut labels[size.index(edge.to)], label) == Components::WALL {
                    queue.try_push(edge.to)?;
                }
            }
            visited_count += 1;
            context.advance(1)?;
        }
        if visited_count < queue.len() {
            let distances = match &mut distances {
                Some(distances) => distances,
                None => distances.insert(Buffer::zeroed(labels.len())?),
            };
            label_by_field(context, graph, first, distances, labels)?;
        }
        count += 1;
    }
    Ok(count)
}

/// Copies the label of `first` to every square that it reaches. `distances` is scratch memory.
fn label_by_field(
    context: &mut Context,
    graph: &Graph,
    first: Square,
    distances: &mut [i32],
    labels: &mut [i32],
) -> Result<()> {
    context.record(Algorithm::ComponentField);
    let label = labels[graph.board.field_size()?.index(first)];
    let sources = ValidatedSources::from_square(first, DistanceType::Unweighted);
    planner::compute_field(context, graph, &sources, DistancesMut::I32(distances))?;
    for (current, &distance) in labels.iter_mut().zip(&*distances) {
        *current = if distance == i32::UNREACHED { *current } else { label };
    }
    context.advance(labels.len() / WRITES_PER_VISIT)
}
