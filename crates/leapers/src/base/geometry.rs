//! Squares, moves and sizes.

use std::fmt;
use std::num::IntErrorKind;
use std::ops::{Add, Neg, Sub};
use std::str::FromStr;

use bytemuck::{Pod, Zeroable};

/// A position on a board, counted from 0 at the top left.
///
/// ```
/// use leapers::{Move, Square};
/// assert_eq!(Square::new(3, 4) + Move::new(-1, 2), Square::new(2, 6));
/// assert_eq!("3,4".parse(), Ok(Square::from((3, 4))));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Square {
    /// Grows downwards.
    pub row: i64,
    /// Grows to the right.
    pub col: i64,
}

/// One jump, as the change in row and column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move {
    /// Rows down.
    pub rows: i64,
    /// Columns to the right.
    pub cols: i64,
}

/// The extent of a finite board.
///
/// ```
/// use leapers::{Size, Square};
/// let size = Size { rows: 2, cols: 5 };
/// assert!(size.contains(Square::new(1, 4)));
/// assert_eq!(size.index(Square::new(1, 4)), 9);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    /// The height.
    pub rows: i64,
    /// The width.
    pub cols: i64,
}

impl Square {
    /// The square at `row` and `col`.
    pub const fn new(row: i64, col: i64) -> Self {
        Self { row, col }
    }

    pub(crate) fn to_transposed(self) -> Self {
        Self::new(self.col, self.row)
    }
}

impl Move {
    /// The jump of `rows` down and `cols` to the right.
    pub const fn new(rows: i64, cols: i64) -> Self {
        Self { rows, cols }
    }

    /// The square of its straight-line length.
    #[inline]
    pub(crate) fn squared_length(self) -> i128 {
        i128::from(self.rows).pow(2) + i128::from(self.cols).pow(2)
    }

    /// Whether it follows a row, a column or a diagonal.
    pub(crate) fn is_straight(self) -> bool {
        self.rows == 0 || self.cols == 0 || self.rows.abs() == self.cols.abs()
    }

    /// The longer part along each axis of this move and `other`, without signs.
    pub(crate) fn max_magnitudes(self, other: Self) -> Self {
        Self::new(self.rows.abs().max(other.rows.abs()), self.cols.abs().max(other.cols.abs()))
    }
}

impl Size {
    /// Whether `square` is on a board of this size.
    #[inline]
    pub fn contains(self, square: Square) -> bool {
        (0..self.rows).contains(&square.row) && (0..self.cols).contains(&square.col)
    }

    /// The index of a square of the board in an array in row-major order.
    #[inline]
    pub fn index(self, square: Square) -> usize {
        (square.row * self.cols + square.col) as usize
    }

    /// The inverse of [`Size::index`].
    #[inline]
    pub fn square(self, index: usize) -> Square {
        Square::new(index as i64 / self.cols, index as i64 % self.cols)
    }
}

/// Some consecutive rows and columns of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rectangle {
    /// Its top left square.
    pub first: Square,
    pub size: Size,
}

impl Rectangle {
    pub fn from_corners(first: Square, last: Square) -> Self {
        Self { first, size: Size { rows: last.row - first.row + 1, cols: last.col - first.col + 1 } }
    }

    /// The bounding box of `squares`, if there are any.
    pub fn enclose(squares: impl IntoIterator<Item = Square>) -> Option<Self> {
        let corners = squares.into_iter().map(|square| (square, square)).reduce(|(first, last), (square, _)| {
            let first = Square::new(first.row.min(square.row), first.col.min(square.col));
            (first, Square::new(last.row.max(square.row), last.col.max(square.col)))
        });
        corners.map(|(first, last)| Self::from_corners(first, last))
    }

    /// Its bottom right square.
    pub fn last(self) -> Square {
        self.first + Move::new(self.size.rows - 1, self.size.cols - 1)
    }

    pub fn clamp_square(self, square: Square) -> Square {
        let (first, last) = (self.first, self.last());
        Square::new(square.row.clamp(first.row, last.row), square.col.clamp(first.col, last.col))
    }

    pub fn area(self) -> i64 {
        self.size.rows.saturating_mul(self.size.cols)
    }

    /// With `margin` more on every side, but cut to a board of size `board`, if there is one.
    pub fn expand(self, margin: Move, board: Option<Size>) -> Self {
        let (first, last) = (self.first - margin, self.last() + margin);
        let Some(Size { rows, cols }) = board else { return Self::from_corners(first, last) };
        let first = Square::new(first.row.max(0), first.col.max(0));
        Self::from_corners(first, Square::new(last.row.min(rows - 1), last.col.min(cols - 1)))
    }

    /// A board's square, counted from this rectangle's first.
    #[inline]
    pub fn to_inner(self, square: Square) -> Square {
        Square::new(square.row.wrapping_sub(self.first.row), square.col.wrapping_sub(self.first.col))
    }

    /// The inverse of [`Rectangle::to_inner`].
    #[inline]
    pub fn to_outer(self, square: Square) -> Square {
        Square::new(square.row + self.first.row, square.col + self.first.col)
    }

    /// The index of a board's square in this rectangle, in row-major order. `None` if it is outside.
    #[inline]
    pub fn index(self, square: Square) -> Option<usize> {
        let inner = self.to_inner(square);
        self.size.contains(inner).then(|| self.size.index(inner))
    }
}

impl From<Size> for Rectangle {
    fn from(size: Size) -> Self {
        Self { first: Square::default(), size }
    }
}

impl From<(i64, i64)> for Square {
    fn from((row, col): (i64, i64)) -> Self {
        Self { row, col }
    }
}

impl From<(i64, i64)> for Move {
    fn from((rows, cols): (i64, i64)) -> Self {
        Self { rows, cols }
    }
}

/// Why a text is not `R,C`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParseSquareError {
    /// It is not two integers with a comma between them.
    #[error("expected two whole numbers, such as 3,4")]
    Malformed,
    /// One of its numbers does not fit 64 bits.
    #[error("a number is past the limit of 10^18")]
    TooLarge,
}

impl FromStr for Square {
    type Err = ParseSquareError;

    /// Reads `R,C` or `(R,C)`.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim();
        let unbracketed = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(text);
        let (row, col) = unbracketed.split_once(',').ok_or(ParseSquareError::Malformed)?;
        let number = |part: &str| {
            part.trim().parse::<i64>().map_err(|error| match error.kind() {
                IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => ParseSquareError::TooLarge,
                _ => ParseSquareError::Malformed,
            })
        };
        Ok(Self::new(number(row)?, number(col)?))
    }
}

impl Add<Move> for Square {
    type Output = Self;
    #[inline]
    fn add(self, jump: Move) -> Self {
        Self::new(self.row + jump.rows, self.col + jump.cols)
    }
}

impl Add for Move {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.rows + other.rows, self.cols + other.cols)
    }
}

impl Sub<Move> for Square {
    type Output = Self;
    #[inline]
    fn sub(self, jump: Move) -> Self {
        self + -jump
    }
}

impl Sub for Square {
    type Output = Move;
    #[inline]
    fn sub(self, from: Self) -> Move {
        Move::new(self.row - from.row, self.col - from.col)
    }
}

impl Neg for Move {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self::new(-self.rows, -self.cols)
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({},{})", self.row, self.col)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({},{})", self.rows, self.cols)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.cols)
    }
}
