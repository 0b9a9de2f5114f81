//! The dense step of breadth-first search, which works on whole tiles of bits.

mod active;
mod bits;
mod colors;
mod pull;
mod stencil;
mod step;

pub(super) use bits::{TileBits, TileHalves, has_any_bit, load_tile, store_tile};
pub(super) use colors::{can_split_colors, get_color};
pub(super) use stencil::Stencil;
pub(super) use step::{DenseStep, DiscoveredTiles, TileState};
