//! The shortest path between two sets of squares.

use super::sources::Sources;
use crate::base::memory::Grow;
use crate::base::{Endpoint, Error, MAX_PATH, Number, Result, Square};
use crate::field::{Backtracker, Roots};
use crate::graph::{Goals, Graph, OutputKind, ValidatedSources};
use crate::planner;
use crate::runtime::Context;
use crate::solver::{PathData, SearchResult};

/// The result of [`Search::path`](crate::Search::path).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Path {
    /// Its distance, of the type that [`Search::distance_type`](crate::Search::distance_type) gives.
    pub distance: Number,
    /// Its squares in the direction of travel, with both endpoints.
    pub squares: Vec<Square>,
}

/// Validates the endpoints, and searches from `sources` to the nearest of `targets`.
pub(crate) fn search_targets(
    context: &mut Context,
    graph: &Graph,
    sources: &Sources,
    targets: &[Square],
    output_kind: OutputKind,
) -> Result<Option<(ValidatedSources, SearchResult)>> {
    // A goal on a wall has no path, whichever endpoint the search begins at.
    let validated = sources.skip_walled_goals().validate(graph, |_| Ok(()))?;
    let mut squares = Vec::new();
    squares.try_reserve_more(targets.len())?;
    for &square in targets {
        match sources.endpoint {
            Endpoint::Start => graph.board.check_on_board(Endpoint::Goal, square)?,
            Endpoint::Goal => graph.board.check_start(square)?,
        }
        squares.extend(graph.board.is_open(square).then_some(square));
    }
    squares.sort_unstable();
    squares.dedup();
    let result = planner::find_path(context, graph, &validated, Goals { squares: &squares, output_kind })?;
    Ok(result.map(|result| (validated, result)))
}

pub(crate) fn find_path(
    context: &mut Context,
    graph: &Graph,
    sources: &Sources,
    targets: &[Square],
) -> Result<Option<Path>> {
    let Some((validated, result)) = search_targets(context, graph, sources, targets, OutputKind::Path)? else {
        return Ok(None);
    };
    let (mut squares, begins_at_source) = match result.path_data.expect("a path was requested") {
        PathData::Squares(squares) if squares.len() as i64 > MAX_PATH => {
            return Err(Error::PathTooLong(squares.len() as i64));
        }
        PathData::Squares(squares) => (squares, true),
        PathData::Distances { goal, store } => {
            let roots = Roots::new(&validated, &[], &*store)?;
            let mut backtracker = Backtracker::new(graph, &*store, &roots);
            // Which other sources a search has reached depends on the solver, so the aim comes from a first trace.
            if validated.squares.len() > 1 {
                backtracker.aim = None;
                backtracker.aim = backtracker.trace_path(context, goal)?.pop();
            }
            (backtracker.trace_path(context, goal)?, false)
        }
    };
    if begins_at_source != (sources.endpoint == Endpoint::Start) {
        squares.reverse();
    }
    Ok(Some(Path { distance: result.distance, squares }))
}
