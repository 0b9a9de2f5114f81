//! Selects the source of jumps, and keeps the bitmaps up to date across edits.

use fearless_simd::dispatch;

use super::search::{JumpSearch, SearchState};
use super::steps::{StepLengths, is_direct_path_open, list_squares};
use crate::base::memory::Grow;
use crate::base::{Result, Size, Square};
use crate::graph::{Features, Goals, Graph, OutputKind, Workspace};
use crate::index::PathIndex;
use crate::index::jumps::{StopBits, Vector};
use crate::runtime::{Algorithm, Context};
use crate::solver::interface::{Job, Outcome, PathData, SearchResult, Solver};
use crate::solver::reachability::are_goals_unreachable;

/// The workspace is rebuilt once there is a pending edit for so many squares.
const SQUARES_PER_EDIT: usize = 1024;

pub(crate) struct JumpPointSearch;

impl JumpPointSearch {
    /// Whether the piece has diagonal moves, or `None` if the graph is unsupported.
    pub fn detect_diagonals(graph: &Graph) -> Option<bool> {
        Some(StepLengths::detect(graph).filter(|_| graph.has_only(Self.supported_features()))?.has_diagonals)
    }
}

impl Solver for JumpPointSearch {
    fn algorithm(&self) -> Algorithm {
        Algorithm::JumpPoint
    }

    fn supported_features(&self) -> Features {
        Features::WALLS | Features::LENGTHS | Features::CLEARANCE | Features::FLOAT_DISTANCES
    }

    fn find_path(
        &self,
        context: &mut Context,
        Job { graph, sources, .. }: Job,
        goals: Goals,
    ) -> Result<Outcome<Option<SearchResult>>> {
        let Some(lengths) = StepLengths::detect(graph) else { return Ok(Outcome::Fallback) };
        let index = graph.cache.get::<PathIndex>().filter(|index| index.jump_table.is_some());
        if !lengths.has_diagonals && index.is_none() {
            return Ok(Outcome::Fallback);
        }
        let endpoints @ [start, goal] = [sources.squares[0], goals.squares[0]].map(Vector::from);
        let to_result = |waypoints: &[Vector]| {
            let Some(distance) = lengths.measure_path(waypoints) else { return Ok(Outcome::Fallback) };
            let path = (goals.output_kind == OutputKind::Path)
                .then(|| list_squares(waypoints, lengths.has_diagonals))
                .transpose()?;
            Ok(Outcome::Solved(Some(SearchResult { distance, path_data: path.map(PathData::Squares) })))
        };
        let Some(open) =
            graph.board.bitmap().filter(|open| !(lengths.has_diagonals && is_direct_path_open(open, start, goal)))
        else {
            return to_result(&endpoints);
        };
        let is_goal_enclosed = |budget| are_goals_unreachable(graph, sources, goals.squares, budget);
        let size = graph.board.field_size()?;
        graph.cache.with_workspace(|JumpWorkspace { stop_bits, edited_squares, state, .. }: &mut JumpWorkspace| {
            state.reset(size)?;
            let outcome = if let Some(PathIndex { landmarks, jump_table: Some(table), .. }) = index.as_deref() {
                context.record(Algorithm::JumpTable);
                let bound = landmarks.create_bound(size.index(goal.into()));
                let jumps = table.as_source();
                let search = JumpSearch::new(&jumps, Some(bound), lengths, size, goal, state);
                dispatch!(context.simd, _ => search.run(context, start, is_goal_enclosed))?
            } else {
                let (_, stop_bits) = match stop_bits {
                    Some(stop_bits) => stop_bits,
                    None => stop_bits.insert((size, StopBits::new(size, open)?)),
                };
                edited_squares.drain(..).for_each(|square| stop_bits.set_open(size, square, open.get(square)));
                // Inside the closure, the compiler folds the constant arguments into the search.
                dispatch!(context.simd, _ => {
                    let lengths = StepLengths { has_diagonals: true, ..lengths };
                    JumpSearch::new(stop_bits, None, lengths, size, goal, state).run(context, start, is_goal_enclosed)
                })?
            };
            match outcome {
                Outcome::Solved(true) => to_result(&state.waypoints),
                Outcome::Solved(false) => Ok(Outcome::Solved(None)),
                Outcome::Fallback => Ok(Outcome::Fallback),
            }
        })
    }
}

#[derive(Default)]
struct JumpWorkspace {
    stop_bits: Option<(Size, StopBits)>,
    /// The edits that `stop_bits` has not applied.
    edited_squares: Vec<Square>,
    state: SearchState,
}

impl Workspace for JumpWorkspace {
    fn invalidate(&mut self, square: Square) {
        let max_edit_count =
            self.stop_bits.as_ref().map_or(0, |(size, _)| 16 + (size.rows * size.cols) as usize / SQUARES_PER_EDIT);
        if self.edited_squares.len() >= max_edit_count || self.edited_squares.try_push(square).is_err() {
            self.stop_bits = None;
            self.edited_squares.clear();
        }
    }
}
