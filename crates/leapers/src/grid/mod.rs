//! Boards: their walls, costs and edits.

mod bitmap;
mod board;
mod board_costs;
mod board_terrain;
mod cost_grid;
mod costs;
mod edit;
mod layers;
mod links;
mod padding;
mod spacing;
mod terrain;

pub(crate) use bitmap::{Bitmap, STRIP, unpack};
pub use board::{Board, Wrap};
pub use cost_grid::SharedValues;
pub(crate) use cost_grid::{CostGrid, Storage, match_grid};
pub use costs::{Cost, Costs, ZeroCost};
pub use edit::Edit;
pub(crate) use layers::Layers;
pub use links::Link;
pub use spacing::Spacing;
pub(crate) use spacing::check_step;

#[cfg(test)]
mod tests;
