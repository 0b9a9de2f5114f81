//! Writers for numeric results. All stream, so that no output is held in memory.

mod array;
pub mod geojson;
pub mod geotiff;
pub mod json;
mod npy;
mod printer;
pub mod text;

pub use array::{ArrayFormat, ArrayHeader, convert_to_int64, write_array, write_counts};
pub use printer::Printer;
