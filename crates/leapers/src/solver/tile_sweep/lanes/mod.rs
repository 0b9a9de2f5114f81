//! A line of 16 distances in vector registers, as 16-bit integers or as floats.

mod floats;
mod integers;
mod interleave;

use bytemuck::Pod;
use fearless_simd::Simd;
pub(super) use floats::FloatLine;
pub(super) use integers::find_upper_bound;
pub(super) use interleave::interleave_pairs;

use crate::base::Number;

/// The side length of a tile, and the number of lanes in a line.
pub(super) const SIDE: usize = 16;
/// The bit mask of all lines or lanes.
pub(super) const FULL_MASK: u16 = u16::MAX;

/// One value for each square of a tile, line by line.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Block<L>(pub [[L; SIDE]; SIDE]);

/// The type of one distance.
pub(super) trait Lane: Pod + PartialOrd + Into<f64> + Send + Sync {
    /// The distance of an unreached square, and the cost of a blocked edge.
    const INFINITY: Self;
    const IS_FLOAT: bool;
    type Line<S: Simd>: Line<S, Lane = Self>;

    /// Saturates at [`Lane::INFINITY`]. `value` may be negative only for float lanes.
    fn from_f64(value: f64) -> Self;
    /// Converts an integer cost. A wall's may have any value.
    fn from_cost(cost: u32) -> Self;
    /// Saturates at [`Lane::INFINITY`].
    fn saturating_add(self, other: Self) -> Self;

    /// Converts a finite distance.
    #[inline(always)]
    fn to_number(self, is_float: bool) -> Number {
        if is_float { Number::Float(self.into()) } else { Number::Integer(self.into() as i64) }
    }
}

pub(super) trait Line<S: Simd>: Copy {
    type Lane: Lane;

    fn splat(simd: S, value: Self::Lane) -> Self;
    /// The first 16 of `values`.
    fn load(simd: S, values: &[Self::Lane]) -> Self;
    fn store(self, values: &mut [Self::Lane; SIDE]);
    /// [`Lane::INFINITY`] in the lanes whose bit of `open` is clear, and 0 in the others.
    fn from_open_mask(simd: S, open: u16) -> Self;

    fn min(self, other: Self) -> Self;
    /// Saturates at [`Lane::INFINITY`].
    fn add(self, other: Self) -> Self;
    fn scale(self, factor: Self::Lane) -> Self;
    /// [`Lane::INFINITY`] where `walls` is, and `self` where `walls` is 0.
    fn mask_walls(self, walls: Self) -> Self;
    /// Each lane takes the value of the one before it, and the first becomes [`Lane::INFINITY`].
    fn shift_up(self, simd: S) -> Self;
    /// Each lane takes the value of the one after it, and the last becomes [`Lane::INFINITY`].
    fn shift_down(self, simd: S) -> Self;
    /// `self` in the lanes where `self < other`, and [`Lane::INFINITY`] elsewhere.
    fn filter_less(self, simd: S, other: Self) -> Self;
    /// The bit mask of the lanes where `self < other`.
    fn compare_less(self, other: Self) -> u16;
    /// `self | (left ^ right)`, bitwise.
    fn accumulate_diff(self, left: Self, right: Self) -> Self;
    fn is_nonzero(self) -> bool;
    /// The bit mask of the nonzero lanes.
    fn to_lane_mask(self) -> u16;
    fn find_min(self) -> Self::Lane;

    /// Transposes `from` into `to`. Elements outside the bit masks `lines` and `lanes` may be skipped.
    fn transpose(simd: S, from: &[[Self::Lane; SIDE]], to: &mut [[Self::Lane; SIDE]], lines: u16, lanes: u16);
}
