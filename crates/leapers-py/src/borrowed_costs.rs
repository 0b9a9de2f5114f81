//! Lends an array of costs to one query, which spares a copy.

use std::sync::Arc;

use leapers::{Board, Cost, Costs};
use numpy::{Element, PyReadonlyArrayDyn};
use pyo3::prelude::*;

struct BorrowedArray<T: 'static> {
    values: &'static [T],
    _owner: Py<PyAny>,
}

impl<T> AsRef<[T]> for BorrowedArray<T> {
    fn as_ref(&self) -> &[T] {
        self.values
    }
}

/// `board` with the costs of `array`, which is in C order. The result must not outlive the call that lent the array.
pub fn attach_borrowed_costs<T: Cost + Element + 'static>(
    board: &Board,
    array: &PyReadonlyArrayDyn<T>,
) -> PyResult<leapers::Result<Board>> {
    #[allow(unsafe_code, reason = "NumPy has no safe handle on an array's memory that is independent of the GIL")]
    // SAFETY: `_owner` keeps the array alive, and NumPy neither frees nor resizes the memory of an array that has a
    // reference. `values` is private, and `as_ref` lends it for no longer than `_owner` exists. As for every array that
    // is read without the GIL, the caller must not write to it during the call.
    let values = unsafe { &*std::ptr::from_ref(array.as_slice()?) };
    let shared_values = Arc::new(BorrowedArray { values, _owner: array.as_any().clone().unbind() });
    Ok(array.py().detach(|| board.with_costs(&Costs::from_shared(board, shared_values)?)))
}
