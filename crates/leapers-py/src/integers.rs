//! Creates many Python ints of any size.
//!
//! The stable ABI has no function that creates an int from bytes, and a call of `int.from_bytes` takes several times as
//! long as the conversion. So the ints of more than one word are written as a pickled tuple, which one call converts.

use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyTuple};

use crate::arrays::{allocate_vector, try_collect};
use crate::convert::Object;
use crate::import_attribute;

/// Numbers in one pickle, and between two checks for a signal.
const BLOCK_SIZE: usize = 1 << 12;
/// The opcodes `PROTO 2` and `MARK`, and the opcodes `TUPLE` and `STOP`.
const PICKLE_PREFIX: &[u8] = b"\x80\x02(";
const PICKLE_SUFFIX: &[u8] = b"t.";
/// The opcode that precedes a 32-bit length and so many bytes of a signed integer, both little-endian.
const LONG4: u8 = 0x8b;
/// The opcode, the length, and a zero byte for the sign.
const BYTES_PER_NUMBER: usize = 6;

/// An object array with the element of `numbers` for each of `indices`. A number is a slice of 64-bit digits, the least
/// significant first. Each becomes one int, in order of first use, so that the array's order is that of the memory.
pub fn create_integer_array<'py>(py: Python<'py>, numbers: &[&[u64]], indices: &[u32]) -> PyResult<Object<'py>> {
    let mut integers: Vec<Py<PyAny>> = allocate_vector(indices.len())?;
    let mut first_uses = try_collect(std::iter::repeat_n(usize::MAX, numbers.len()))?;
    let mut large_numbers = Vec::new();
    for block in indices.chunks(BLOCK_SIZE) {
        py.check_signals()?;
        for (&index, position) in block.iter().zip(integers.len()..) {
            let (first_use, digits) = (&mut first_uses[index as usize], numbers[index as usize]);
            *first_use = position.min(*first_use);
            large_numbers.extend((*first_use == position && digits.len() > 1).then_some(digits));
        }
        let mut large_integers = unpickle_integers(py, &large_numbers)?.into_iter();
        large_numbers.clear();
        for &index in block {
            let integer = match (integers.get(first_uses[index as usize]), numbers[index as usize]) {
                (Some(integer), _) => integer.bind(py).clone(),
                (None, digits @ ([] | [_])) => digits.first().unwrap_or(&0).into_pyobject(py)?.into_any(),
                (None, _) => large_integers.next().expect("each number of several digits was pickled"),
            };
            integers.push(integer.unbind());
        }
    }
    Ok(PyArray1::from_vec(py, integers).into_any())
}

fn unpickle_integers<'py>(py: Python<'py>, numbers: &[&[u64]]) -> PyResult<Bound<'py, PyTuple>> {
    let byte_count: usize = numbers.iter().map(|&digits| BYTES_PER_NUMBER + size_of_val(digits)).sum();
    let mut pickle = allocate_vector(PICKLE_PREFIX.len() + byte_count + PICKLE_SUFFIX.len())?;
    pickle.extend_from_slice(PICKLE_PREFIX);
    for &digits in numbers {
        pickle.push(LONG4);
        pickle.extend_from_slice(&i32::try_from(size_of_val(digits) + 1)?.to_le_bytes());
        digits.iter().for_each(|digit| pickle.extend_from_slice(&digit.to_le_bytes()));
        pickle.push(0);
    }
    pickle.extend_from_slice(PICKLE_SUFFIX);
    let bytes = PyBytes::new_with(py, pickle.len(), |bytes| {
        bytes.copy_from_slice(&pickle);
        Ok(())
    })?;
    Ok(import_attribute!(py, "pickle", "loads").call1((bytes,))?.cast_into()?)
}
