//! A number for each square, in the type that its file has.

use std::sync::Arc;

use leapers::{Board, Costs, Number};

use crate::{Result, memory};

/// In row-major order.
#[derive(Debug, PartialEq)]
pub enum GridValues {
    U8(Vec<u8>),
    U16(Vec<u16>),
    I16(Vec<i16>),
    I32(Vec<i32>),
    I64(Vec<i64>),
    F32(Vec<f32>),
    F64(Vec<f64>),
}

/// Evaluates `$body` with `$name` bound to the vector in a [`GridValues`].
macro_rules! match_values {
    ($values:expr, $name:ident => $body:expr) => {
        match_values!($values, $name => $body, U8 U16 I16 I32 I64 F32 F64)
    };
    ($values:expr, $name:ident => $body:expr, $($variant:ident)*) => {
        match $values {
            $(GridValues::$variant($name) => $body,)*
        }
    };
}

impl GridValues {
    pub(super) fn into_costs(self, board: &Board) -> leapers::Result<Costs> {
        match_values!(self, values => Costs::from_shared(board, Arc::new(values)))
    }

    pub(super) fn add_as_elevation(&self, board: &Board) -> leapers::Result<Board> {
        match_values!(self, values => board.with_elevation(values))
    }

    /// A byte for each value.
    #[allow(clippy::unnecessary_cast, reason = "one variant already holds f64")]
    pub(super) fn map_to_bytes(&self, mut convert: impl FnMut(f64) -> u8) -> Result<Vec<u8>> {
        match_values!(self, values => memory::try_collect(values.iter().map(|&value| convert(value as f64))))
    }

    /// The value that the file would hold in place of `value`.
    pub(super) fn round_value(&self, value: f64) -> f64 {
        if matches!(self, Self::F32(_)) { f64::from(value as f32) } else { value }
    }

    /// Appends to `I64` or `F64`. The first value that is not an integer converts all values to floats.
    #[inline(always)]
    pub(super) fn push(&mut self, value: Number) -> Result<()> {
        match (&mut *self, value) {
            (Self::I64(integers), Number::Integer(integer)) => memory::try_push(integers, integer),
            (Self::F64(floats), _) => memory::try_push(floats, value.to_f64()),
            (Self::I64(integers), Number::Float(float)) => {
                convert_to_floats(integers, float).map(|floats| *self = Self::F64(floats))
            }
            _ => unreachable!("text is read as I64 or F64"),
        }
    }
}

#[cold]
fn convert_to_floats(integers: &[i64], last: f64) -> Result<Vec<f64>> {
    let mut floats = Vec::new();
    floats.try_reserve(integers.len() + 1)?;
    floats.extend(integers.iter().map(|&integer| integer as f64).chain([last]));
    Ok(floats)
}
