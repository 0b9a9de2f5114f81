//! Converts the core's errors to Python exceptions.

use std::cell::Cell;
use std::fmt::Display;

use leapers::{Embedding, Error};
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;

pyo3::import_exception!(leapers._board, MissingArgumentError);

thread_local! {
    /// The exception that a signal handler raised to cancel this thread's query.
    pub static SIGNAL_EXCEPTION: Cell<Option<PyErr>> = const { Cell::new(None) };
}

pub fn create_value_error(message: impl Display) -> PyErr {
    PyValueError::new_err(message.to_string())
}

pub fn create_missing_argument_error(message: impl Display) -> PyErr {
    MissingArgumentError::new_err(message.to_string())
}

pub fn convert_error(error: Error) -> PyErr {
    convert_board_error(error, None)
}

/// With an `embedding`, the message names voxels.
pub fn convert_board_error(error: Error, embedding: Option<Embedding>) -> PyErr {
    match error {
        Error::OutOfMemory { .. } => PyMemoryError::new_err(error.to_string()),
        Error::Cancelled if let Some(exception) = SIGNAL_EXCEPTION.take() => exception,
        _ => create_value_error(format_error(&error, embedding) + get_hint(&error)),
    }
}

pub fn format_error(error: &Error, embedding: Option<Embedding>) -> String {
    let message = embedding.map_or_else(|| error.to_string(), |embedding| embedding.format_error(error));
    // `convert_costs` clamps Python integers to int64, since a cost that is out of range is valid on a wall.
    match *get_root_cause(error) {
        Error::BadCost { cost, .. } if cost == i128::from(i64::MAX) => {
            message.replace(&cost.to_string(), "2^63 - 1 or more")
        }
        Error::BadCost { cost, .. } if cost == i128::from(i64::MIN) => {
            message.replace(&cost.to_string(), "-2^63 or less")
        }
        _ => message,
    }
}

pub fn get_root_cause(error: &Error) -> &Error {
    match error {
        Error::Batch { cause, .. } | Error::Pair { cause, .. } | Error::Site { cause, .. } => get_root_cause(cause),
        _ => error,
    }
}

/// The suffix for the core's message that shows the fix in Python.
fn get_hint(error: &Error) -> &'static str {
    const ZERO_COST_HINT: &str = r#"; say what 0 means with Board(cost=cost, zero_cost="wall") or zero_cost="free""#;
    match get_root_cause(error) {
        Error::BadFloatCost { cost, .. } if cost.to_f64() == 0.0 => ZERO_COST_HINT,
        Error::BadCost { cost: 0, .. } => ZERO_COST_HINT,
        Error::BadFloatCost { .. } => "; to make such squares walls, use np.where(cost > 0, cost, np.inf)",
        Error::BadCost { cost: ..1, .. } => {
            "; to make such squares walls, give the board as `cost > 0`, or `board & (cost > 0)`"
        }
        Error::BadCost { .. } => "; floats have no such limit, as from cost.astype(float)",
        Error::GoalOnWall(_) => "; to skip the goals that are on walls, pass the goals as a bool mask",
        _ => "",
    }
}

pub fn convert_file_error(error: leapers_formats::Error) -> PyErr {
    match error {
        leapers_formats::Error::Query(cause) => convert_error(cause),
        leapers_formats::Error::OutOfMemory(_) => PyMemoryError::new_err(error.to_string()),
        _ => create_value_error(error),
    }
}
