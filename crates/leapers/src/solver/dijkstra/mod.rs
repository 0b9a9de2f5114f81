//! Dijkstra's algorithm on arrays. `buckets` is the general form, and `levels` the form for unit edge costs. Both read
//! single moves from the [`MoveTable`](crate::index::MoveTable), rides from `rays`, and all others from `graph_moves`.

mod buckets;
mod distance;
mod graph_moves;
mod levels;
mod rays;
mod solver;
mod wrap_table;

pub(crate) use solver::Dijkstra;
