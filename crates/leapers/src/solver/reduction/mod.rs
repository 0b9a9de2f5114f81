//! Solvers that reduce a query to smaller ones, which they hand back to the planner.

mod component_check;
mod each_pair;
mod lattice_check;
mod periodic;
mod regions;
mod window;

pub(crate) use component_check::ComponentCheck;
pub(crate) use each_pair::EachPair;
pub(crate) use lattice_check::LatticeCheck;
pub(crate) use periodic::Periodic;
pub(crate) use regions::{RegionGraphs, Regions};
pub(crate) use window::{Scaling, Window};
