//! The path of a king or a wazir that no wall lengthens, as is usual between near squares.
//!
//! It is traced through the distances of the open board, and falls back at a dead end. If the trace arrives, each of
//! its steps has won the tie-break among a superset of the tight edges, so a search would return the same path.

use super::interface::{Job, Outcome, PathData, SearchResult, Solver};
use crate::base::{Move, Number, Result, Square};
use crate::graph::{Features, Goals, try_trace_unit_path};
use crate::movement::Family;
use crate::runtime::{Algorithm, Context};

pub(crate) struct DirectPath;

impl Solver for DirectPath {
    fn algorithm(&self) -> Algorithm {
        Algorithm::DirectPath
    }

    fn supported_features(&self) -> Features {
        Features::WALLS
    }

    fn find_path(&self, context: &mut Context, job: Job, goals: Goals) -> Result<Outcome<Option<SearchResult>>> {
        let (graph, endpoints @ [source, goal]) = (job.graph, [job.sources.squares[0], goals.squares[0]]);
        let (Some(open), None, Some(family @ (Family::King | Family::Leaper { a: 0, b: 1 }))) =
            (graph.board.bitmap(), graph.board.layers, graph.piece.family())
        else {
            return Ok(Outcome::Fallback);
        };
        let measure_distance = |square: Square| {
            let Move { rows, cols } = square - source;
            if family == Family::King { rows.abs().max(cols.abs()) } else { rows.abs() + cols.abs() }
        };
        let (size, distance) = (graph.board.field_size()?, measure_distance(goal));
        let has_distance =
            |square, distance| measure_distance(square) == distance && size.contains(square) && open.get(square);
        let Some(mut path) = try_trace_unit_path(context, graph.piece.rules(), endpoints, distance, has_distance)?
        else {
            return Ok(Outcome::Fallback);
        };
        path.reverse();
        Ok(Outcome::Solved(Some(SearchResult {
            distance: Number::Integer(distance),
            path_data: Some(PathData::Squares(path)),
        })))
    }
}
