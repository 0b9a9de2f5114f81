//! Data derived from a board and a piece, which the graph's cache shares between queries and threads.

mod components;
pub(crate) mod jumps;
pub(crate) mod landmarks;
mod move_list;
mod move_table;

pub use components::Components;

pub(crate) use move_list::{MAX_BATCH_SIZE, MoveList};
pub(crate) use move_table::{GROUP_SIZE, MoveGroup, MoveTable};

/// What [`Search::build_index`](crate::Search::build_index) precomputes.
pub(crate) struct PathIndex {
    pub landmarks: landmarks::Landmarks,
    /// Only for a graph that jump point search supports.
    pub jump_table: Option<jumps::JumpTable>,
}
