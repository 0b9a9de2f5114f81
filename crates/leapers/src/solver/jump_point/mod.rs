//! Jump point search: A* for an eight-way piece that does not cut corners, on a board without costs.
//!
//! Of equally short paths, it considers only the one that makes its diagonal moves first. That path turns away from a
//! straight line only at a jump point (see [`crate::index::jumps`]), so only jump points are queued. The optimizations:
//!
//! - A diagonal is walked in place, and both of its straight directions are scanned at each turning square.
//! - A diagonal that leads away from the goal is suspended, and queued to resume if the search needs it.
//! - With an index, jumps come from a table, and landmarks strengthen the heuristic.
//!
//! With an index it also serves the four-way piece, whose vertical moves take the role of the diagonals: they come
//! first, and both horizontal directions are scanned at each turning square.

mod queue;
mod search;
mod solver;
mod steps;

pub(crate) use solver::JumpPointSearch;
