//! The solvers. Each implements [`Solver`], and none chooses another: that is the planner's job.

mod astar;
mod bfs;
mod bucket_queue;
mod closed_form;
mod dijkstra;
mod direct_path;
mod interface;
mod jump_point;
mod output;
mod reachability;
mod reduction;
mod table_astar;
mod tile_sweep;

pub(crate) use astar::{AStar, explore};
pub(crate) use bfs::{Bfs, Entry, Unvisited};
pub(crate) use closed_form::{ClosedFormField, ClosedFormPath, PairForm, PairOutcome};
pub(crate) use dijkstra::Dijkstra;
pub(crate) use direct_path::DirectPath;
pub(crate) use interface::{Job, Outcome, PathData, Planner, SearchResult, Solver};
pub(crate) use jump_point::JumpPointSearch;
pub(crate) use reduction::{ComponentCheck, EachPair, LatticeCheck, Periodic, RegionGraphs, Regions, Scaling, Window};
pub(crate) use table_astar::TableAStar;
pub(crate) use tile_sweep::{EdgeSweep, FloatSweep, IntegerSweep, PatchEdges};

#[cfg(test)]
mod tests;
