//! The solvers for fields and for paths, in order of preference.

use super::cost_model::{self, Estimate};
use crate::solver::{
    AStar, Bfs, ClosedFormField, ClosedFormPath, ComponentCheck, Dijkstra, DirectPath, EachPair, EdgeSweep, FloatSweep,
    IntegerSweep, JumpPointSearch, LatticeCheck, Periodic, Regions, Scaling, Solver, TableAStar, Window,
};

/// A solver is called if it supports the query's features, and its estimate says that it is promising.
pub(super) type Plan = &'static [(&'static dyn Solver, Estimate)];

pub(super) const FIELD_PLAN: Plan = &[
    (&Regions, cost_model::accept_always),
    (&Periodic, cost_model::accept_always),
    (&ClosedFormField, cost_model::accept_always),
    (&IntegerSweep, cost_model::estimate_integer_sweep),
    (&FloatSweep, cost_model::estimate_sweep),
    (&EdgeSweep, cost_model::estimate_edge_sweep),
    (&Bfs, cost_model::accept_always),
    (&Dijkstra, cost_model::accept_always),
];

pub(super) const PATH_PLAN: Plan = &[
    (&ComponentCheck, cost_model::accept_indexed_graph),
    (&JumpPointSearch, cost_model::estimate_jump_point_search),
    (&ClosedFormPath, cost_model::accept_always),
    (&DirectPath, cost_model::estimate_direct_path),
    (&TableAStar, cost_model::estimate_indexed_astar),
    (&Regions, cost_model::accept_always),
    (&LatticeCheck, cost_model::accept_always),
    (&EachPair, cost_model::estimate_each_pair),
    (&Scaling, cost_model::accept_large_board),
    (&AStar, cost_model::estimate_astar_before_window),
    (&Window, cost_model::accept_large_board),
    (&IntegerSweep, cost_model::estimate_integer_sweep),
    (&FloatSweep, cost_model::estimate_sweep),
    (&JumpPointSearch, cost_model::accept_without_limit),
    (&Bfs, cost_model::accept_always),
    (&AStar, cost_model::estimate_astar_before_dijkstra),
    (&EdgeSweep, cost_model::estimate_edge_sweep),
    (&TableAStar, cost_model::estimate_table_astar),
    (&Dijkstra, cost_model::accept_always),
];
