//! The queries. Each validates its arguments, calls the planner, and shapes the result.

pub(crate) mod batch;
pub(crate) mod bridge;
pub(crate) mod build_index;
pub(crate) mod components;
pub(crate) mod count;
pub(crate) mod field;
pub(crate) mod matrix;
mod pair_groups;
pub(crate) mod pairs;
pub(crate) mod path;
pub(crate) mod smooth;
pub(crate) mod sources;
pub(crate) mod trace;
