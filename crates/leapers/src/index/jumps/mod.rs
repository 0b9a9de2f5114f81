//! Jump lengths for jump point search, on a board whose diagonal moves do not cut corners.
//!
//! A square is a *jump point* for a straight direction if a wall ends beside it. A shortest path turns away from a
//! straight direction nowhere else:
//!
//! ```text
//!     # # . .        moving right, J is a jump point, because the
//!     > > J .        square above it is open and the one before that is not
//! ```
//!
//! `stop_bits` finds jumps by scanning bitmaps, and `table` stores them all.

mod stop_bits;
mod table;

use std::ops::{Add, Mul, Sub};

pub(crate) use stop_bits::StopBits;
pub(crate) use table::JumpTable;

use crate::base::{Size, Square};

/// The maximum rows and columns of a board, so that a [`Jump`] fits 16 bits.
const MAX_SIDE: i64 = i16::MAX as i64;

pub(crate) fn supports_size(size: Size) -> bool {
    size.rows.max(size.cols) <= MAX_SIDE
}

/// A square or a displacement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Vector {
    pub row: i32,
    pub column: i32,
}

/// Up, down, left and right are 0 to 3. The diagonals follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Direction(u8);

/// How far a piece goes in one direction, and whether it stops on a jump point or before a wall.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Jump(u16);

pub(crate) trait JumpSource {
    fn is_open(&self, square: Vector) -> bool;

    /// The jump from the open square `from` to the next jump point or wall.
    fn find_straight_jump(&self, from: Vector, direction: Direction) -> Jump;

    /// The jump to the next square from which a straight jump may find a jump point. It may stop earlier. The squares
    /// beside the first step are open.
    fn find_diagonal_jump(&self, from: Vector, direction: Direction) -> Jump;

    /// Starts to load the jumps from `square` into the cache.
    #[inline(always)]
    fn prefetch_jumps(&self, _square: Vector) {}
}

impl Direction {
    pub const VERTICAL: [Self; 2] = [Self(0), Self(1)];
    pub const HORIZONTAL: [Self; 2] = [Self(2), Self(3)];
    pub const STRAIGHT: [Self; 4] = [Self(0), Self(1), Self(2), Self(3)];

    /// The diagonal between two perpendicular directions.
    #[inline(always)]
    pub fn combine(self, other: Self) -> Self {
        Self(2 + 2 * self.0.min(other.0) + self.0.max(other.0))
    }

    /// The vertical and the horizontal part of a diagonal.
    #[inline(always)]
    pub fn split(self) -> [Self; 2] {
        [Self(self.0 >> 1 & 1), Self(2 + (self.0 & 1))]
    }

    #[inline(always)]
    pub fn is_straight(self) -> bool {
        self.0 < 4
    }

    #[inline(always)]
    pub fn list_perpendicular(self) -> [Self; 2] {
        [Self(!self.0 & 2), Self(!self.0 & 2 | 1)]
    }

    #[inline(always)]
    pub fn to_step(self) -> Vector {
        const STEPS: [[i32; 2]; 8] = [[-1, 0], [1, 0], [0, -1], [0, 1], [-1, -1], [-1, 1], [1, -1], [1, 1]];
        let [row, column] = STEPS[self.to_index()];
        Vector { row, column }
    }

    #[inline(always)]
    fn to_index(self) -> usize {
        usize::from(self.0 & 7)
    }
}

impl Jump {
    const BLOCKED: Self = Self(0);

    #[inline(always)]
    fn new(step_count: u32, is_jump_point: bool) -> Self {
        Self((step_count << 1) as u16 | u16::from(is_jump_point))
    }

    /// The same jump from one square farther back.
    #[inline(always)]
    fn lengthen(self) -> Self {
        Self(self.0 + 2)
    }

    #[inline(always)]
    pub fn step_count(self) -> i32 {
        i32::from(self.0 >> 1)
    }

    #[inline(always)]
    pub fn is_jump_point(self) -> bool {
        self.0 & 1 == 1
    }
}

/// Whether a wall on `side` ends at `square`, for a piece that arrives in `direction`.
#[inline(always)]
pub(crate) fn has_forced_turn(jumps: &impl JumpSource, square: Vector, direction: Direction, side: Direction) -> bool {
    let neighbor = square + side.to_step();
    jumps.is_open(neighbor) & !jumps.is_open(neighbor - direction.to_step())
}

impl Vector {
    #[inline(always)]
    pub fn dot(self, other: Self) -> i32 {
        self.row * other.row + self.column * other.column
    }
}

impl From<Square> for Vector {
    #[inline(always)]
    fn from(square: Square) -> Self {
        Self { row: square.row as i32, column: square.col as i32 }
    }
}

impl From<Vector> for Square {
    #[inline(always)]
    fn from(vector: Vector) -> Self {
        Self::new(vector.row.into(), vector.column.into())
    }
}

impl Add for Vector {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { row: self.row + other.row, column: self.column + other.column }
    }
}

impl Sub for Vector {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { row: self.row - other.row, column: self.column - other.column }
    }
}

impl Mul<i32> for Vector {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: i32) -> Self {
        Self { row: self.row * factor, column: self.column * factor }
    }
}
