//! Exact shortest paths on grids, for the (a,b)-leaper and any other table of moves.
//!
//! Create a [`Board`] and a [`Piece`], combine them in a [`Search`], and query it.
//!
//! ```
//! use leapers::{Board, Piece, Search, Square};
//!
//! let mut search = Search::new(&Board::open(3, 3)?, &Piece::knight())?;
//! let field = search.field(&[Square::new(0, 0)], None)?;
//! assert_eq!(field.values(), [0, 3, 2, 3, -1, 1, 2, 1, 4]);
//!
//! let mut search = Search::new(&Board::infinite(), &"4,5".parse()?)?;
//! assert_eq!(search.distance(Square::new(0, 0), Square::new(43, 33))?, Some(12));
//! # Ok::<(), leapers::Error>(())
//! ```
//!
//! A square is (row, column), from 0 at the top left, and a tuple serves as one. Only the landing square of a move
//! matters, unless the piece walks or rides. A [`Piece`] may have lengths, and a [`Board`] may have costs and wrap.
//! Each query is generic over the type of its distances:
//!
//! ```
//! use leapers::{Board, Piece, Search};
//!
//! let search = Search::new(&Board::open(4, 4)?, &Piece::octile())?;
//! assert_eq!(search.distance::<f64>((0, 0), (1, 1))?, Some(2f64.sqrt()));
//! assert_eq!(search.field((0, 0), Some(2.5))?[(0, 2)], 2.0);
//! # Ok::<(), leapers::Error>(())
//! ```
//!
//! Every result is exact, and the same on every CPU and thread count. Large queries use all cores, or as many as the
//! environment variable `LEAPERS_THREADS` says.
#![warn(missing_docs, clippy::missing_errors_doc)]

// Each layer uses only those listed before it. docs/architecture.md describes them.
mod base;

mod movement;

mod grid;

mod runtime;

mod graph;

mod index;

mod store;

mod transform;

mod solver;

mod planner;

mod field;

mod query;

mod search;

mod dynamic;

mod shared_board;

mod volume;

#[cfg(test)]
mod tests;

pub use base::{
    Distance, DistanceType, Endpoint, Error, FromNumber, MAX_COORDINATE, MAX_COST, MAX_MOVE, MAX_PATH, MAX_SQUARES,
    MAX_WALK, MAX_WINDOW, Move, Number, ParseSquareError, Result, Size, Square,
};
pub use dynamic::{DynArray, DynField, Dynamic};
pub use field::{Field, PathCounts, Values};
pub use grid::{Board, Cost, Costs, Edit, Link, SharedValues, Spacing, Wrap, ZeroCost};
pub use index::Components;
pub use movement::{CutCorners, Lengths, Pay, Piece, SlopeCost};
pub use num_bigint::BigUint;
pub use query::batch::BoardProvider;
pub use query::bridge::Bridge;
pub use query::count::PathCount;
pub use query::path::Path;
pub use query::sources::{Sources, Squares};
pub use query::trace::Expansion;
pub use runtime::{Progress, count_threads};
pub use search::Search;
pub use shared_board::SharedBoard;
pub use volume::{Embedding, Volume, VolumePiece, Voxel};
