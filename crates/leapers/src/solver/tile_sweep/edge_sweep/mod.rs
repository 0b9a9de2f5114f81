//! The edge sweep: tile sweeps for float distances under any local rule, for moves of reach 1 or 2.
//!
//! A visit loads a *patch*: a tile, and a halo as wide as the piece's reach. It computes the cost of every edge in the
//! patch once, with infinity for an illegal one, so the sweeps only add and compare. It then stores the whole patch, and
//! enqueues each neighbor in whose part of the halo a distance decreased. Links are relaxed after that.
//!
//! ```text
//!     +-------------+
//!     |    halo     |     Every edge that leaves a square of the tile ends in the patch.
//!     |   +-----+   |
//!     |   |tile |   |
//!     |   +-----+   |
//!     +-------------+
//! ```
//!
//! It is slower than the kernel for two-ended costs, which computes them on the fly, and serves what that one cannot.

mod patch;
mod search;
mod solver;
mod weights;

pub(crate) use solver::EdgeSweep;
pub(crate) use weights::PatchEdges;
