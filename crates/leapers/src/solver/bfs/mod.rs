//! Breadth-first search on one bit per square, for unweighted graphs. Read `solver` first, then `hybrid`.

mod band;
mod bidirectional;
mod bytes;
mod dense;
mod hybrid;
mod layout;
mod level_planes;
mod output;
mod solver;
mod sparse;
mod unvisited;

pub(crate) use solver::Bfs;
pub(crate) use unvisited::{Entry, Unvisited};
