//! Tile sweeps: shortest paths for any piece of reach 1, with or without lengths, clearance and costs.
//!
//! The board is partitioned into tiles of 16 x 16 distances. A *visit* relaxes one tile to a fixed point, a line of 16
//! at a time, then propagates its borders to its neighbors. Tiles are visited in order of minimum candidate distance,
//! so on typical maps most are visited once. Float addition is monotone, so the result is bit-identical to Dijkstra's.
//!
//! Layers, bottom up: `lanes` (vector arithmetic), `tile_data` (walls and costs), `kernel` (one tile), `store`,
//! `budget` (when to fall back), `search` (visit order), `output` and `solver`. `edge_sweep` serves the other rules.

mod budget;
mod edge_sweep;
mod kernel;
mod lanes;
mod moves;
mod output;
mod search;
mod solver;
mod store;
mod tile_data;

pub(crate) use edge_sweep::{EdgeSweep, PatchEdges};
pub(crate) use solver::{FloatSweep, IntegerSweep};
