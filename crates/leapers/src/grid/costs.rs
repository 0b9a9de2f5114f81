//! What each square costs.

use std::any::Any;
use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use bytemuck::Pod;
use fearless_simd::{Level, dispatch};

use super::bitmap::{BAND, Bitmap};
use super::cost_grid::{CostGrid, SharedValues, Storage};
use crate::base::MAX_COST;
use crate::base::memory::{Buffer, Grow};
use crate::base::{DistanceType, Number};
use crate::base::{Error, Result};
use crate::base::{Rectangle, Size, Square};

/// A cost for each square, for any board of their size. Cloning is O(1), and shares the memory.
///
/// An integer cost is from 1 to [`MAX_COST`]. A float is above 0, and infinity is a wall. Any value is allowed under a wall,
/// and 0 if the board has a [`ZeroCost`]. Floats of 32 bits and integers of 8 or 16 keep their width.
///
/// ```
/// use leapers::{Board, Costs};
/// let board = Board::from_mask(1, 3, &[1, 0, 1])?;
/// assert!(Costs::new(&board, &[5, -1, 2]).is_ok());
/// assert!(Costs::new(&board, &[5, 1, 0]).is_err());
/// assert!(Costs::new(&board, &[0.5, f64::NAN, f64::INFINITY]).is_ok());
/// # Ok::<(), leapers::Error>(())
/// ```
#[derive(Clone)]
pub struct Costs {
    pub(super) size: Size,
    pub(super) grid: Arc<CostGrid>,
    /// No passable square costs less than the first or more than the second.
    pub(super) bounds: [f64; 2],
    /// The squares whose costs are finite and in range. `None` if all are.
    pub(super) passable: Option<Arc<Bitmap>>,
    /// The squares whose costs are passable or infinite. `None` if all are.
    pub(super) valid: Option<Arc<Bitmap>>,
}

/// What a cost of 0 means. It parses from `wall` or `free`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ZeroCost {
    /// The square is a wall, as in tcod.
    Wall,
    /// The square costs nothing, as in GRASS.
    Free,
}

/// A type that costs can be given in: any integer or float.
pub trait Cost: Copy + sealed::Sealed {}

mod sealed {
    pub trait Sealed {
        const IS_FLOAT: bool;
        fn to_integer(self) -> i128;
        fn to_float(self) -> f64;
    }
}

macro_rules! costs {
    ($is_float:literal: $($number:ty),*) => {$(
        impl Cost for $number {}

        impl sealed::Sealed for $number {
            const IS_FLOAT: bool = $is_float;

            #[inline(always)]
            fn to_integer(self) -> i128 {
                self as i128
            }

            #[inline(always)]
            fn to_float(self) -> f64 {
                self as f64
            }
        }
    )*};
}

costs!(false: u8, u16, u32, u64, usize, i8, i16, i32, i64, i128);
costs!(true: f32, f64);

/// How the caller's costs lie in memory.
#[derive(Clone, Copy)]
pub(super) enum InputLayout<'a> {
    Rows,
    Columns,
    /// Rows, which this [`SharedValues`] holds.
    Shared(&'a dyn Any),
}

/// A cost as it is stored.
trait Stored: Pod + PartialEq {
    /// Rises with a cost above 0 that is passable. Every other cost ranks above those.
    type Rank: Copy + Ord;
    const FIRST_PASSABLE: Self::Rank;
    const LAST_PASSABLE: Self::Rank;

    fn convert(cost: impl Cost) -> Self;
    fn rank(self) -> Self::Rank;
    fn from_rank(rank: Self::Rank) -> f64;
    fn is_infinite(self) -> bool;
    fn create_grid(values: Storage<Self>) -> CostGrid;
}

/// An integer that is out of range is stored as 0.
macro_rules! store_integers {
    ($($integer:ty: $variant:ident, $max:expr;)*) => {$(
        impl Stored for $integer {
            type Rank = Self;
            const FIRST_PASSABLE: Self = 0;
            const LAST_PASSABLE: Self = $max - 1;

            #[inline(always)]
            fn convert(cost: impl Cost) -> Self {
                if (1..=i128::from($max)).contains(&cost.to_integer()) { cost.to_integer() as Self } else { 0 }
            }

            #[inline(always)]
            fn rank(self) -> Self {
                self.wrapping_sub(1)
            }

            fn from_rank(rank: Self) -> f64 {
                f64::from(rank) + 1.0
            }

            #[inline(always)]
            fn is_infinite(self) -> bool {
                false
            }

            fn create_grid(values: Storage<Self>) -> CostGrid {
                CostGrid::$variant(values)
            }
        }
    )*};
}

store_integers! {
    u8: U8, u8::MAX;
    u16: U16, u16::MAX;
    u32: U32, MAX_COST as u32;
}

/// Positive floats are ordered as their bits are, and a loop over integers vectorizes where one over floats would not.
/// Only signed 64-bit lanes can be compared, so the ranks start at the least integer.
macro_rules! store_floats {
    ($($float:ty: $variant:ident, $rank:ty;)*) => {$(
        impl Stored for $float {
            type Rank = $rank;
            const FIRST_PASSABLE: $rank = <$rank>::MIN;
            const LAST_PASSABLE: $rank = Self::MAX.to_bits().cast_signed().wrapping_add(<$rank>::MAX);

            /// Adding 0 turns -0 into 0.
            #[inline(always)]
            fn convert(cost: impl Cost) -> Self {
                cost.to_float() as Self + 0.0
            }

            #[inline(always)]
            fn rank(self) -> $rank {
                self.to_bits().cast_signed().wrapping_add(<$rank>::MAX)
            }

            fn from_rank(rank: $rank) -> f64 {
                Self::from_bits(rank.wrapping_sub(<$rank>::MAX).cast_unsigned()).into()
            }

            #[inline(always)]
            fn is_infinite(self) -> bool {
                self == Self::INFINITY
            }

            fn create_grid(values: Storage<Self>) -> CostGrid {
                CostGrid::$variant(values)
            }
        }
    )*};
}

store_floats! {
    f32: F32, i32;
    f64: F64, i64;
}

impl Costs {
    /// Copies and classifies `values`, which has a value for each square, in one pass.
    pub(super) fn read<T: Cost>(
        level: Level,
        size: Size,
        input: &[T],
        layout: InputLayout,
        zero_cost: Option<ZeroCost>,
    ) -> Result<Self> {
        // The conditions are constant, so that only one form is compiled for each type.
        if const { T::IS_FLOAT && size_of::<T>() == 4 } {
            Self::read_as::<f32, T>(level, size, input, layout, zero_cost)
        } else if const { T::IS_FLOAT } {
            Self::read_as::<f64, T>(level, size, input, layout, zero_cost)
        } else if const { size_of::<T>() == 1 } {
            Self::read_as::<u8, T>(level, size, input, layout, zero_cost)
        } else if const { size_of::<T>() == 2 } {
            Self::read_as::<u16, T>(level, size, input, layout, zero_cost)
        } else {
            Self::read_as::<u32, T>(level, size, input, layout, zero_cost)
        }
    }

    fn read_as<V: Stored, T: Cost>(
        level: Level,
        size: Size,
        input: &[T],
        layout: InputLayout,
        zero_cost: Option<ZeroCost>,
    ) -> Result<Self> {
        let mut has_free_squares = false;
        let (rows, cols) = (size.rows as usize, size.cols as usize);
        let by_columns = matches!(layout, InputLayout::Columns);
        // An integer of 32 bits may be out of range, and must then be stored as 0.
        let shared_values = match layout {
            InputLayout::Shared(values) if T::IS_FLOAT || size_of::<T>() < 4 => {
                values.downcast_ref::<SharedValues<V>>()
            }
            _ => None,
        };
        let mut values =
            Buffer::<V>::zeroed(if shared_values.is_some() { input.len().min(BAND * cols) } else { input.len() })?;
        let (mut passable, mut valid, mut bytes) = (None, None, Vec::new());
        let (mut min_value, mut max_value) = (V::LAST_PASSABLE, V::FIRST_PASSABLE);
        // Each band is classified while it is still in the cache.
        for first_row in (0..rows).step_by(BAND) {
            let band = &mut values[if shared_values.is_some() { 0 } else { first_row * cols }..]
                [..BAND.min(rows - first_row) * cols];
            dispatch!(level, _ => {
                if by_columns {
                    for (col, column) in input.chunks(rows).enumerate() {
                        let column = column[first_row..].iter().take(BAND).enumerate();
                        column.for_each(|(row, &cost)| band[row * cols + col] = V::convert(cost));
                    }
                } else {
                    band.iter_mut().zip(&input[first_row * cols..]).for_each(|(value, &cost)| *value = V::convert(cost));
                }
                let ranks = || band.iter().map(|value| value.rank());
                let (low, mut high) =
                    ranks().fold((min_value, max_value), |(low, high), rank| (low.min(rank), high.max(rank)));
                if high > V::LAST_PASSABLE {
                    let clamp_rank = |rank| if rank <= V::LAST_PASSABLE { rank } else { V::FIRST_PASSABLE };
                    high = ranks().map(clamp_rank).fold(max_value, Ord::max);
                    bytes.try_grow_to(band.len(), 0)?;
                    let bytes = &mut bytes[..band.len()];
                    bytes.iter_mut().zip(ranks()).for_each(|(byte, rank)| *byte = u8::from(rank <= V::LAST_PASSABLE));
                    // An integer that is out of range is also stored as 0, so this reads the input.
                    let mark_zeros = |bytes: &mut [u8]| {
                        let get_input = |index: usize| input[if by_columns { index % cols * rows + first_row + index / cols } else { first_row * cols + index }];
                        let zeros = bytes.iter_mut().enumerate().filter(|(index, byte)| **byte == 0 && get_input(*index).to_float() == 0.0);
                        zeros.map(|(_, byte)| *byte = 1).count() > 0
                    };
                    has_free_squares |= zero_cost == Some(ZeroCost::Free) && mark_zeros(bytes);
                    pack_band(level, size, &mut passable, first_row, bytes)?;
                    if zero_cost == Some(ZeroCost::Wall) {
                        mark_zeros(bytes);
                    }
                    bytes.iter_mut().zip(&*band).for_each(|(byte, value)| *byte |= u8::from(value.is_infinite()));
                    pack_band(level, size, &mut valid, first_row, bytes)?;
                }
                (min_value, max_value) = (low, high);
                Ok::<(), Error>(())
            })?;
        }
        let [min_cost, max_cost] =
            if min_value <= max_value { [min_value, max_value].map(V::from_rank) } else { [1.0; 2] };
        let bounds = [if has_free_squares { 0.0 } else { min_cost }, max_cost];
        let [passable, valid] = [passable, valid].map(|bitmap| bitmap.map(Arc::new));
        let values = shared_values.cloned().map_or(Storage::Owned(values), Storage::Shared);
        Ok(Self { size, grid: Arc::new(V::create_grid(values)), bounds, passable, valid })
    }

    /// The rows and columns.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Whether they are integers or floats.
    pub fn distance_type(&self) -> DistanceType {
        if self.grid.holds_floats() { DistanceType::Float } else { DistanceType::Integer }
    }

    /// The cost of `square`, or `None` if it is off the board. An integer cost that was out of range is 0. O(1).
    pub fn get(&self, square: Square) -> Option<Number> {
        self.size.contains(square).then(|| self.grid.get(self.size.index(square)))
    }

    /// All costs, in row-major order, as by [`Costs::get`].
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Number> {
        (0..(self.size.rows * self.size.cols) as usize).map(|index| self.grid.get(index))
    }

    /// All costs, in row-major order, if they are integers. Narrower ones are converted.
    pub fn as_integers(&self) -> Option<Cow<'_, [u32]>> {
        if let CostGrid::U32(values) = &*self.grid {
            return Some((**values).into());
        }
        (!self.grid.holds_floats()).then(|| self.iter().map(|cost| cost.to_f64() as u32).collect())
    }

    /// All costs, in row-major order, if they are floats. Narrower ones are converted.
    pub fn as_floats(&self) -> Option<Cow<'_, [f64]>> {
        if let CostGrid::F64(values) = &*self.grid {
            return Some((**values).into());
        }
        self.grid.holds_floats().then(|| self.iter().map(Number::to_f64).collect())
    }

    pub(crate) fn grid(&self) -> &CostGrid {
        &self.grid
    }

    /// No open square costs less than the first value, or more than the second. Edits only widen them.
    pub fn bounds(&self) -> [f64; 2] {
        self.bounds
    }

    pub(super) fn crop(&self, window: Rectangle) -> Result<Self> {
        let grid = Arc::new(self.grid.crop(self.size, window)?);
        let crop =
            |bitmap: &Option<Arc<Bitmap>>| bitmap.as_ref().map(|bits| bits.crop(window).map(Arc::new)).transpose();
        Ok(Self {
            size: window.size,
            grid,
            bounds: self.bounds,
            passable: crop(&self.passable)?,
            valid: crop(&self.valid)?,
        })
    }
}

/// Packs a band's bytes into `bitmap`, which is made only once some byte is 0.
fn pack_band(level: Level, size: Size, bitmap: &mut Option<Bitmap>, first_row: usize, bytes: &[u8]) -> Result<()> {
    match bitmap {
        _ if !bytes.contains(&0) => Ok(()),
        Some(bitmap) => bitmap.pack(level, first_row, bytes),
        None => bitmap.insert(Bitmap::full(size)?).pack(level, first_row, bytes),
    }
}

/// Whether an open square can have `cost` and stay open.
pub(super) fn is_passable(cost: Number) -> bool {
    match cost {
        Number::Integer(cost) => <u32 as Stored>::convert(cost).rank() <= u32::LAST_PASSABLE,
        Number::Float(cost) => Stored::rank(cost) <= f64::LAST_PASSABLE,
    }
}

/// The error for `cost` on the open square `square`.
pub(super) fn create_cost_error<T: Cost>(square: Square, cost: T) -> Error {
    match T::IS_FLOAT {
        true => Error::BadFloatCost { square, cost: cost.to_float().into() },
        false => Error::BadCost { square, cost: cost.to_integer() },
    }
}

impl PartialEq for Costs {
    fn eq(&self, other: &Self) -> bool {
        self.size == other.size && self.grid == other.grid
    }
}

impl FromStr for ZeroCost {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.to_ascii_lowercase().as_str() {
            "wall" => Ok(Self::Wall),
            "free" => Ok(Self::Free),
            _ => Err(Error::UnknownWord { found: text.into(), expected: "wall or free" }),
        }
    }
}

impl fmt::Display for ZeroCost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Wall { "wall" } else { "free" })
    }
}

impl Eq for Costs {}

impl fmt::Debug for Costs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Costs")
            .field("size", &self.size)
            .field("distance_type", &self.distance_type())
            .finish_non_exhaustive()
    }
}
