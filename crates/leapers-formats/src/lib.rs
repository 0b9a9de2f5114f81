//! File I/O for `leapers`: parses and validates boards, and writes results as text, arrays or pictures.

mod error;
#[cfg(feature = "pictures")]
mod field_file;
pub mod geo;
mod interface;
mod memory;
mod notation;
mod parallel;
#[cfg(feature = "pictures")]
pub mod picture;
mod piece_options;
pub mod read;
pub mod write;

pub use error::{Error, Result};
#[cfg(feature = "pictures")]
pub use field_file::FieldFile;
pub use interface::Interface;
pub use notation::Notation;
pub use piece_options::PieceOptions;

// The core is packaged without the README, so the README's Rust example is run from here.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;
