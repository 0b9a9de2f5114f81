//! Pieces: their moves, the lengths of those, and the squares that can block them.

mod options;
mod piece;
mod piece_options;
mod presets;
mod rule;
mod slope;
mod text;

pub use options::{Lengths, Pay};
pub(crate) use piece::Family;
pub use piece::Piece;
pub use rule::CutCorners;
pub(crate) use rule::{BlockingRule, Rule, list_touched_squares};
pub use slope::SlopeCost;

#[cfg(test)]
mod tests;
