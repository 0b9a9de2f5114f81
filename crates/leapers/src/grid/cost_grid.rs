//! A number for each square, in the narrowest type that holds the caller's.

use std::ops::Deref;
use std::sync::Arc;

use bytemuck::Pod;

use crate::base::memory::{Buffer, prefetch_range};
use crate::base::{Number, Rectangle, Result, Size, Square};

/// In row-major order.
pub(crate) enum CostGrid {
    U8(Storage<u8>),
    U16(Storage<u16>),
    U32(Storage<u32>),
    F32(Storage<f32>),
    F64(Storage<f64>),
}

/// Values that another part of the program owns.
pub type SharedValues<T> = Arc<dyn AsRef<[T]> + Send + Sync>;

pub(crate) enum Storage<T> {
    Owned(Buffer<T>),
    Shared(SharedValues<T>),
}

impl<T: Pod> Deref for Storage<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        match self {
            Self::Owned(buffer) => buffer,
            Self::Shared(values) => (**values).as_ref(),
        }
    }
}

/// Evaluates `$body` with `$values` bound to the buffer of a [`CostGrid`], and `$wrap` to its variant.
macro_rules! match_grid {
    ($grid:expr, $values:ident $(, $wrap:ident)? => $body:expr) => {
        $crate::grid::match_grid!(@arms $grid, $values, [$(let $wrap)?], $body, U8 U16 U32 F32 F64)
    };
    (@arms $grid:expr, $values:ident, $binding:tt, $body:expr, $($variant:ident)*) => {
        match $grid {
            $($crate::grid::CostGrid::$variant($values) => {
                $crate::grid::match_grid!(@bind $binding, $crate::grid::CostGrid::$variant);
                $body
            })*
        }
    };
    (@bind [let $wrap:ident], $variant:expr) => { let $wrap = |buffer| $variant($crate::grid::Storage::Owned(buffer)); };
    (@bind [], $variant:expr) => {};
}
pub(crate) use match_grid;

impl CostGrid {
    pub fn holds_floats(&self) -> bool {
        matches!(self, Self::F32(_) | Self::F64(_))
    }

    #[inline]
    pub fn get(&self, index: usize) -> Number {
        match self {
            Self::U8(values) => Number::Integer(values[index].into()),
            Self::U16(values) => Number::Integer(values[index].into()),
            Self::U32(values) => Number::Integer(values[index].into()),
            Self::F32(values) => Number::Float(values[index].into()),
            Self::F64(values) => Number::Float(values[index]),
        }
    }

    #[inline]
    pub fn get_float(&self, index: usize) -> f64 {
        match_grid!(self, values => to_float(values[index]))
    }

    /// Converts as many values as `out` holds, from index `first` on.
    #[inline(always)]
    pub fn read_floats(&self, first: usize, out: &mut [f64]) {
        let count = out.len();
        match_grid!(self, values => out.iter_mut().zip(&values[first..][..count]).for_each(|(out, &value)| *out = to_float(value)));
    }

    /// Starts to load a square block into the cache: `side` rows that are `stride` apart, from index `first` on.
    #[inline(always)]
    pub fn prefetch_block(&self, first: usize, stride: usize, side: usize) {
        match_grid!(self, values => {
            let values = &**values;
            (0..side).for_each(|row| prefetch_range(values, first + row * stride..first + row * stride + side))
        });
    }

    /// The values of `window`, on a board of `size`.
    pub fn crop(&self, size: Size, window: Rectangle) -> Result<Self> {
        fn copy_window<V: Pod>(values: &[V], size: Size, window: Rectangle) -> Result<Buffer<V>> {
            let mut cropped = Buffer::zeroed(window.size.count_squares()?)?;
            for (line, row) in cropped.chunks_mut(window.size.cols as usize).zip(0..) {
                line.copy_from_slice(&values[size.index(window.to_outer(Square::new(row, 0)))..][..line.len()]);
            }
            Ok(cropped)
        }
        match_grid!(self, values, wrap => copy_window(values, size, window).map(wrap))
    }

    fn len(&self) -> usize {
        match_grid!(self, values => values.len())
    }
}

#[inline(always)]
fn to_float(value: impl Into<f64>) -> f64 {
    value.into()
}

impl PartialEq for CostGrid {
    /// The width of the type does not matter, and a NaN under a wall equals itself.
    fn eq(&self, other: &Self) -> bool {
        let is_equal = |index| self.get_float(index).to_bits() == other.get_float(index).to_bits();
        (self.holds_floats(), self.len()) == (other.holds_floats(), other.len()) && (0..self.len()).all(is_equal)
    }
}
