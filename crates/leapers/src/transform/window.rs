//! *Windows*: rectangles of a board that provably hold a query's result.
//!
//! On a uniform graph, a path found in a window is a shortest one on the board if either of these holds:
//!
//! - Any path that left the window would be longer. Then the window holds *every* shortest path.
//! - It is as short as the shortest on the infinite board. There, moves can be made in any order, and by the Steinitz
//!   lemma some order stays within four times the piece's reach of the line between the endpoints. So a window with
//!   that margin gives the infinite board's distance, or proves that there is no path.

use crate::base::{Move, Number, Rectangle, Square};
use crate::graph::{Features, Goals, Graph, ValidatedSources};

/// The margin that the Steinitz lemma needs, in multiples of the piece's reach.
const STEINITZ_FACTOR: i64 = 4;

/// The rows and columns around a source that it can reach within the limit. `None` if nothing bounds them.
pub(crate) fn compute_limit_margin(graph: &Graph, sources: &ValidatedSources) -> Option<Move> {
    let limit = sources.limit.filter(|_| graph.has_only(Features::LOCAL))?;
    Some(graph.bound_extent(sources.initial_bounds()[0], limit.to_f64()))
}

pub(crate) fn compute_steinitz_margin(graph: &Graph) -> Move {
    let reach = graph.board.size().map_or(graph.piece.reach(), |size| graph.piece.fit_to(size).reach());
    Move::new(STEINITZ_FACTOR * reach.rows.max(1), STEINITZ_FACTOR * reach.cols.max(1))
}

/// The margin around `bounding_box` that no path of at most `distance` leaves. If `is_single_pair`, the two endpoints
/// are opposite corners of that box.
pub(crate) fn compute_path_margin(
    graph: &Graph,
    bounding_box: Rectangle,
    is_single_pair: bool,
    [initial, distance]: [Number; 2],
) -> Move {
    let extent = graph.bound_extent(initial.to_f64(), distance.to_f64());
    // A path must cover the displacement between single endpoints, and return from wherever else it goes.
    let covered = if is_single_pair { bounding_box.last() - bounding_box.first } else { Move::default() };
    Move::new((extent.rows - covered.rows).max(0) / 2, (extent.cols - covered.cols).max(0) / 2)
}

pub(crate) fn enclose_endpoints(sources: &ValidatedSources, goals: Goals) -> Rectangle {
    Rectangle::enclose(sources.squares.iter().chain(goals.squares).copied()).expect("there is a goal")
}

/// A window that holds every path from `start` to each goal that is no longer than the distance given with that goal.
pub(crate) fn enclose_paths(
    graph: &Graph,
    start: Square,
    goals: impl Iterator<Item = (Square, Number)>,
) -> Option<Rectangle> {
    Rectangle::enclose(goals.flat_map(|(goal, distance)| {
        let bounding_box = Rectangle::enclose([start, goal]).expect("there are two squares");
        let margin = compute_path_margin(graph, bounding_box, true, [0.into(), distance]);
        let window = bounding_box.expand(margin, graph.board.size());
        [window.first, window.last()]
    }))
}
