//! The extension module of the Python package.
//!
//! It converts the common forms of each argument itself, and passes any other form to a function of `leapers._convert`,
//! `leapers._board` or `leapers._piece`, which returns an aligned array of a supported dtype or raises an exception.

mod arrays;
mod board;
mod borrowed_costs;
mod convert;
mod error;
mod field;
mod integers;
mod piece;
mod queries;
mod query_runner;
mod terrain;

use pyo3::prelude::*;

#[pymodule]
mod _leapers {
    #[pymodule_export]
    use super::board::Board;
    #[pymodule_export]
    use super::field::Field;
    #[pymodule_export]
    use super::piece::Piece;
    #[pymodule_export]
    use super::queries::{
        batch_distances, bridge, build_index, compute_distance_matrix, count_paths, distance, distances, field,
        label_components, pair_distances, path, smooth_path,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}

/// An attribute of a Python module, imported on first use.
macro_rules! import_attribute {
    ($py:expr, $module:literal, $name:literal) => {{
        static ATTRIBUTE: pyo3::sync::PyOnceLock<Py<PyAny>> = pyo3::sync::PyOnceLock::new();
        ATTRIBUTE.import($py, $module, $name)?
    }};
}
pub(crate) use import_attribute;
