//! Reduces a path to waypoints that are joined by straight, unobstructed segments.
//!
//! From each waypoint, an exponential search finds a far square of the path that is visible, which takes O(L log L) for
//! a segment of length L. Visibility is not monotonic along a path, so an earlier waypoint may see that square too. The
//! waypoints therefore form a stack, whose top is popped for as long as the one below it sees the new square.

use super::path::Path;
use crate::base::memory::Grow;
use crate::base::{Endpoint, Error, Move, Number, Result, Square};
use crate::graph::{Features, Graph};
use crate::grid::Spacing;
use crate::movement::list_touched_squares;
use crate::runtime::Context;

pub(crate) fn smooth_path(context: &mut Context, graph: &Graph, path: &[Square]) -> Result<Path> {
    check_supported(graph)?;
    context.begin(path.len());
    validate_path(context, graph, path)?;
    let mut waypoints = Vec::from_iter(path.first().copied());
    let mut remaining = path;
    while remaining.len() > 1 {
        remaining = &remaining[find_visible_index(context, graph, remaining)?..];
        while let [.., previous, _] = waypoints[..]
            && find_obstacle(context, graph, previous, remaining[0])?.is_none()
        {
            waypoints.pop();
        }
        waypoints.try_push(remaining[0])?;
    }
    let spacing = graph.board.spacing().unwrap_or(Spacing::Planar([1.0; 2]));
    let measure_length =
        |&[from, to]: &[Square; 2]| spacing.measure_move(from.row.min(to.row), measure_segment(graph, from, to));
    let length = waypoints.array_windows().map(measure_length).fold(0.0, |sum, length| sum + length);
    Ok(Path { distance: Number::Float(length), squares: waypoints })
}

fn check_supported(graph: &Graph) -> Result<()> {
    graph.board.costs().is_none().ok_or(Error::UnsupportedSmoothing("costs"))?;
    graph.board.layers.is_none().ok_or(Error::UnsupportedSmoothing("a volume"))?;
    (!graph.board.has_elevation()).ok_or(Error::UnsupportedSmoothing("an elevation"))?;
    (!graph.features.intersects(Features::LINKS | Features::BLOCKED_MOVES))
        .ok_or(Error::UnsupportedSmoothing("links or blocked moves"))?;
    let is_supported = graph.has_only(Features::GEOMETRIC | Features::ROW_LENGTHS | Features::WRAP | Features::RIDES);
    is_supported.ok_or(Error::UnsupportedSmoothing("this board's rules of movement"))
}

fn validate_path(context: &mut Context, graph: &Graph, path: &[Square]) -> Result<()> {
    for (index, &square) in path.iter().enumerate() {
        graph.board.check_on_board(Endpoint::Goal, square).map_err(|cause| match cause {
            Error::OffBoard { square, size, .. } => Error::NoSuchSquare { square, size },
            other => other,
        })?;
        graph.board.is_open(square).ok_or(Error::PathOnWall { index, square })?;
        context.advance(1)?;
    }
    for (index, &[from, to]) in path.array_windows().enumerate() {
        if let Some(blocked) = find_obstacle(context, graph, from, to)? {
            return Err(Error::PathLeaps { index, from, blocked });
        }
    }
    Ok(())
}

/// An index above 0 whose square is visible from `path[0]`, and whose successor is not or does not exist.
fn find_visible_index(context: &mut Context, graph: &Graph, path: &[Square]) -> Result<usize> {
    let (mut visible_index, mut hidden_index) = (1, path.len());
    while visible_index + 1 < hidden_index {
        let index = match hidden_index == path.len() {
            true => (2 * visible_index).min(path.len() - 1),
            false => visible_index.midpoint(hidden_index),
        };
        match find_obstacle(context, graph, path[0], path[index])? {
            None => visible_index = index,
            Some(_) => hidden_index = index,
        }
    }
    Ok(visible_index)
}

/// A square that blocks the segment between two open squares, as it would block a walking move.
fn find_obstacle(context: &mut Context, graph: &Graph, from: Square, to: Square) -> Result<Option<Square>> {
    // Such a board may be huge, so its segments are never traversed.
    if !graph.features.intersects(Features::WALLS | Features::REGIONS) {
        return Ok(None);
    }
    let segment = measure_segment(graph, from, to);
    for offset in list_touched_squares(segment).chain([segment]) {
        let square = graph.apply_move(from, offset);
        if !graph.is_clear(from, square) {
            return Ok(Some(square));
        }
        context.advance(1)?;
    }
    Ok(None)
}

/// The displacement of the segment, which crosses a wrapped side only if that is strictly shorter.
fn measure_segment(graph: &Graph, from: Square, to: Square) -> Move {
    let (direct, shortest) = (to - from, graph.measure_displacement(from, to));
    let select_offset = |direct: i64, shortest: i64| if shortest.abs() < direct.abs() { shortest } else { direct };
    Move::new(select_offset(direct.rows, shortest.rows), select_offset(direct.cols, shortest.cols))
}
