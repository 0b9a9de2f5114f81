//! A board and a piece as a weighted graph. Every rule of movement gets its meaning here: `edges` says which moves are
//! legal, `edge_cost` what they cost, and `features` which solvers may assume what.

mod cache;
mod edge_cost;
mod edges;
mod features;
mod goals;
mod heuristic;
mod options;
mod row_lengths;
mod sources;
mod terrain;
mod tie_break;
mod unit_path;

pub(crate) use cache::{Cache, Workspace};
pub(crate) use edge_cost::{Arithmetic, EdgeCostMode};
pub(crate) use edges::{Edge, Graph};
pub(crate) use features::Features;
pub(crate) use goals::{Goals, OutputKind, Target};
pub(crate) use heuristic::{LinearBound, LowerBound};
pub(crate) use options::check_options;
pub(crate) use sources::ValidatedSources;
pub(crate) use tie_break::{StepRank, rank_step};
pub(crate) use unit_path::{trace_unit_path, try_trace_unit_path};

#[cfg(test)]
mod tests;
