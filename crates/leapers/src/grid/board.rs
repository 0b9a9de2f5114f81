//! Boards: an extent, and perhaps walls, costs and sides that wrap.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use fearless_simd::{Level, dispatch};

use super::bitmap::{BAND, Bitmap, unpack};
use super::costs::{Costs, create_cost_error};
use super::layers::Layers;
use super::terrain::Terrain;
use crate::base::MAX_COORDINATE;
use crate::base::Number;
use crate::base::memory::try_filled;
use crate::base::{Endpoint, Error, Result};
use crate::base::{Rectangle, Size, Square};

/// The squares that a piece may land on, and what they cost. Cloning is O(1), and shares the memory.
///
/// ```
/// use leapers::{Board, Square};
/// let board = Board::from_mask(2, 3, &[1, 0, 1,
///                                      1, 1, 1])?;
/// assert!(!board.is_open(Square::new(0, 1)));
/// assert_eq!(board.to_mask()?, [1, 0, 1, 1, 1, 1]);
/// assert_eq!(Board::from_fn(2, 3, |square| square != Square::new(0, 1))?, board);
/// assert_eq!(Board::open(2, 3)?.size(), board.size());
/// assert_eq!(Board::infinite().size(), None);
/// # Ok::<(), leapers::Error>(())
/// ```
#[derive(Clone)]
pub struct Board {
    size: Option<Size>,
    wrap: Option<Wrap>,
    /// The open squares. `None` if all are.
    pub(super) open: Option<Arc<Bitmap>>,
    pub(super) cost_layer: Option<CostLayer>,
    pub(crate) terrain: Terrain,
    /// The squares of the second region, if there are two.
    region: Option<Arc<Bitmap>>,
    /// `Some` if it holds a volume. Only the tie-break between paths depends on it.
    pub(crate) layers: Option<Layers>,
}

#[derive(Clone)]
pub(super) struct CostLayer {
    pub costs: Costs,
    /// The squares that would be open but for infinite costs, so that a finite cost opens only those. `None` for all.
    pub base_open: Option<Arc<Bitmap>>,
}

/// Which sides of a board are wrapped. It parses from `rows`, `cols` or `both`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The top to the bottom.
    Rows,
    /// The left to the right.
    Cols,
    /// Both pairs, which makes a torus.
    Both,
}

impl Board {
    /// A board without walls, from 1 to [`MAX_COORDINATE`] a side. O(1).
    ///
    /// # Errors
    /// `EmptyBoard` or `SideTooLong`.
    pub fn open(rows: i64, cols: i64) -> Result<Self> {
        let size = Size { rows, cols };
        if rows.min(cols) < 1 {
            return Err(Error::EmptyBoard(size));
        }
        if rows.max(cols) > MAX_COORDINATE {
            return Err(Error::SideTooLong(size));
        }
        Ok(Self { size: Some(size), ..Self::infinite() })
    }

    /// The board with no walls and no sides. O(1).
    pub fn infinite() -> Self {
        Self {
            size: None,
            wrap: None,
            open: None,
            cost_layer: None,
            terrain: Terrain::default(),
            region: None,
            layers: None,
        }
    }

    /// A board from one byte for each square, in row-major order, where 0 is a wall. O(squares).
    ///
    /// # Errors
    /// As [`Board::open`] and [`Board::field_size`], and `WrongLength`.
    pub fn from_mask(rows: i64, cols: i64, mask: &[u8]) -> Result<Self> {
        Self::pack_mask(Level::new(), rows, cols, mask)
    }

    /// A board from one bool for each square, in row-major order, where true is open. O(squares).
    ///
    /// # Errors
    /// As [`Board::from_mask`].
    pub fn from_bools(rows: i64, cols: i64, open: &[bool]) -> Result<Self> {
        Self::from_mask(rows, cols, bytemuck::cast_slice(open))
    }

    /// A board whose open squares are those for which `is_open` is true. It is called in row-major order. O(squares).
    ///
    /// # Errors
    /// As [`Board::open`] and [`Board::field_size`].
    pub fn from_fn(rows: i64, cols: i64, mut is_open: impl FnMut(Square) -> bool) -> Result<Self> {
        let size = Self::open(rows, cols)?.field_size()?;
        let mut mask = try_filled(size.count_squares()?, 0)?;
        for (line, row) in mask.chunks_mut(cols as usize).zip(0..) {
            line.iter_mut().zip(0..).for_each(|(byte, col)| *byte = is_open(Square::new(row, col)).into());
        }
        Self::from_mask(rows, cols, &mask)
    }

    /// The same board with these sides wrapped, or none. O(1).
    ///
    /// # Errors
    /// `InfiniteBoard`.
    pub fn with_wrap(&self, wrap: impl Into<Option<Wrap>>) -> Result<Self> {
        match wrap.into() {
            Some(_) if self.size.is_none() => Err(Error::InfiniteBoard),
            wrap => Ok(Self { wrap, ..self.clone() }),
        }
    }

    /// The same board with these costs, in place of any that it had. Squares that cost infinity become walls.
    /// O(squares / 32).
    ///
    /// ```
    /// # use leapers::{Board, Costs, Square};
    /// let board = Board::open(1, 3)?;
    /// let terrain = board.with_costs(&Costs::new(&board, &[1.5, f64::INFINITY, 2.0])?)?;
    /// assert!(!terrain.is_open(Square::new(0, 1)));
    /// # Ok::<(), leapers::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Costs::new`].
    pub fn with_costs(&self, costs: &Costs) -> Result<Self> {
        if self.cost_layer.is_some() {
            return self.without_costs().with_costs(costs);
        }
        let size = self.field_size()?;
        if size != costs.size {
            return Err(Error::WrongLength { argument_name: "costs", found: costs.size.count_squares()?, size });
        }
        if let Some(square) = self.find_invalid_cost(costs) {
            return Err(match costs.grid.get(size.index(square)) {
                Number::Integer(cost) => create_cost_error(square, cost),
                Number::Float(cost) => create_cost_error(square, cost),
            });
        }
        let open = match (&self.open, &costs.passable) {
            (Some(open), Some(passable)) => Some(Arc::new(open.combine(passable, |open, passable| open & passable)?)),
            (open, passable) => open.clone().or(passable.clone()),
        };
        Ok(Self {
            open,
            cost_layer: Some(CostLayer { costs: costs.clone(), base_open: self.open.clone() }),
            ..self.clone()
        })
    }

    /// The same board as it was before it had costs. O(1).
    pub fn without_costs(&self) -> Self {
        let open = self.cost_layer.as_ref().map_or(&self.open, |cost_layer| &cost_layer.base_open).clone();
        Self { open, cost_layer: None, ..self.clone() }
    }

    /// The same board without costs. Unlike [`Board::without_costs`], it keeps the walls that infinite costs make.
    pub(crate) fn to_unweighted(&self) -> Self {
        Self { cost_layer: None, ..self.clone() }
    }

    /// The same board with a wall on each square whose byte in `mask`, in row-major order, is 0. O(squares).
    ///
    /// # Errors
    /// As [`Board::from_mask`].
    pub fn with_mask(&self, mask: &[u8]) -> Result<Self> {
        let size = self.check_length("mask", mask.len())?;
        let Some(allowed) = Self::from_mask(size.rows, size.cols, mask)?.open else { return Ok(self.clone()) };
        let restrict = |open: &Option<Arc<Bitmap>>| match open {
            Some(open) => open.combine(&allowed, |open, allowed| open & allowed).map(|open| Some(Arc::new(open))),
            None => Ok(Some(allowed.clone())),
        };
        let mut board = Self { open: restrict(&self.open)?, ..self.clone() };
        if let Some(cost_layer) = &mut board.cost_layer {
            cost_layer.base_open = restrict(&cost_layer.base_open)?;
        }
        Ok(board)
    }

    /// The same board, split into the squares whose byte in `region` is non-zero and the rest. To a piece in either
    /// part, the other is wall, as land and water are on a Moving AI map. O(squares).
    ///
    /// ```
    /// # use leapers::{Board, Piece, Search, Square};
    /// let mut search = Search::new(&Board::open(1, 3)?.with_region(&[1, 1, 0])?, &Piece::king())?;
    /// assert_eq!(search.field(&[Square::new(0, 0)], None)?.values(), [0, 1, -1]);
    /// # Ok::<(), leapers::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Board::from_mask`].
    pub fn with_region(&self, region: &[u8]) -> Result<Self> {
        let mut bitmap = Bitmap::empty(self.check_length("region", region.len())?)?;
        bitmap.pack(Level::new(), 0, region)?;
        Ok(Self { region: Some(Arc::new(bitmap)), ..self.clone() })
    }

    /// The mask that [`Board::with_region`] was given, as 0 and 1. O(squares).
    ///
    /// # Errors
    /// `OutOfMemory`.
    pub fn region_mask(&self) -> Result<Option<Vec<u8>>> {
        let as_board = |region: &Arc<Bitmap>| Self { size: self.size, open: Some(region.clone()), ..Self::infinite() };
        self.region.as_ref().map(|region| as_board(region).to_mask()).transpose()
    }

    /// Whether it has the two regions of [`Board::with_region`].
    #[inline]
    pub fn has_regions(&self) -> bool {
        self.region.is_some()
    }

    /// Whether [`Board::pad_layers`] keeps all of its rules. The pattern must list every field.
    pub(crate) fn has_only_walls_and_costs(&self) -> bool {
        let has_terrain = self.terrain != Terrain { zero_cost: self.terrain.zero_cost, ..Terrain::default() };
        !has_terrain
            && matches!(self, Self { size: _, wrap: None, open: _, cost_layer: _, terrain: _, region: None, layers: _ })
    }

    /// Both squares are on the board.
    #[inline]
    pub(crate) fn are_in_one_region(&self, one: Square, other: Square) -> bool {
        self.region.as_ref().is_none_or(|region| region.get(one) == region.get(other))
    }

    /// The board without regions on which only the second region is open, or only the first.
    pub(crate) fn select_region(&self, is_second: bool) -> Result<Self> {
        let Some(region) = &self.region else { return Ok(self.clone()) };
        let select =
            |open: &Bitmap| open.combine(region, |open, region| open & if is_second { region } else { !region });
        let open = match self.bitmap() {
            Some(open) => select(open)?,
            None => select(&Bitmap::full(self.field_size()?)?)?,
        };
        Ok(Self { open: Some(Arc::new(open)), region: None, ..self.clone() })
    }

    /// Rows and columns, or `None` for the infinite board.
    #[inline]
    pub fn size(&self) -> Option<Size> {
        self.size
    }

    /// The size.
    ///
    /// # Errors
    /// `InfiniteBoard` or `TooManySquares` if the board cannot have an array.
    #[inline]
    pub fn field_size(&self) -> Result<Size> {
        let size = self.size.ok_or(Error::InfiniteBoard)?;
        size.count_squares().map(|_| size)
    }

    /// Which sides are wrapped.
    #[inline]
    pub fn wrap(&self) -> Option<Wrap> {
        self.wrap
    }

    /// Its costs, if it has any.
    #[inline]
    pub fn costs(&self) -> Option<&Costs> {
        self.cost_layer.as_ref().map(|cost_layer| &cost_layer.costs)
    }

    /// Whether `square` is on the board and not a wall. O(1).
    #[inline]
    pub fn is_open(&self, square: Square) -> bool {
        self.size.is_none_or(|size| size.contains(square) && self.open.as_ref().is_none_or(|open| open.get(square)))
    }

    /// one byte for each square, in row-major order: 1 for open, 0 for a wall. O(squares).
    ///
    /// # Errors
    /// As [`Board::field_size`].
    pub fn to_mask(&self) -> Result<Vec<u8>> {
        let size = self.field_size()?;
        let mut mask = try_filled(size.count_squares()?, 0)?;
        self.write_mask(Level::new(), 1, &mut mask, size.cols as usize)?;
        Ok(mask)
    }

    /// Whether any square is a wall, or has been one since the board was made. O(1).
    #[inline]
    pub fn has_walls(&self) -> bool {
        self.open.is_some()
    }

    pub(crate) fn pack_mask(level: Level, rows: i64, cols: i64, mask: &[u8]) -> Result<Self> {
        /// Bytes tested for a wall at once: enough to vectorize, and few enough to stop early.
        const CHUNK: usize = BAND * 256;
        let board = Self::open(rows, cols)?;
        let size = board.check_length("mask", mask.len())?;
        let has_zero = |chunk: &[u8]| dispatch!(level, _ => chunk.iter().fold(u8::MAX, |min_value, &byte| min_value.min(byte)) == 0);
        if !mask.chunks(CHUNK).any(has_zero) {
            return Ok(board);
        }
        let mut open = Bitmap::empty(size)?;
        open.pack(level, 0, mask)?;
        Ok(Self::from_bitmap(size, open))
    }

    pub(crate) fn from_bitmap(size: Size, open: Bitmap) -> Self {
        Self { size: Some(size), open: Some(Arc::new(open)), ..Self::infinite() }
    }

    /// The open squares, or `None` if all are.
    #[inline]
    pub(crate) fn bitmap(&self) -> Option<&Bitmap> {
        self.open.as_deref()
    }

    /// Writes `open_value` for each open square to rows that start `stride` apart. `mask` is all zeros before.
    pub(crate) fn write_mask(&self, level: Level, open_value: u8, mask: &mut [u8], stride: usize) -> Result<()> {
        let size = self.field_size()?;
        let (rows, cols) = (size.rows as usize, size.cols as usize);
        match self.bitmap() {
            Some(open) => dispatch!(level, simd => unpack(simd, size, open.words(), rows, open_value, mask, stride)),
            None => mask.chunks_mut(stride).take(rows).for_each(|row| row[..cols].fill(open_value)),
        }
        Ok(())
    }

    /// Part of the board, as a board that does not wrap. Only an infinite board's part may pass its edges.
    pub(crate) fn crop(&self, window: Rectangle) -> Result<Self> {
        if self.size.map(Rectangle::from) == Some(window) {
            return self.with_wrap(None);
        }
        let open = self.bitmap().map(|open| open.crop(window).map(Arc::new)).transpose()?;
        let costs = self.costs().map(|costs| costs.crop(window)).transpose()?;
        let cost_layer = costs.map(|costs| CostLayer { costs, base_open: open.clone() });
        let region = self.region.as_ref().map(|region| region.crop(window).map(Arc::new)).transpose()?;
        let layers = self.layers.map(|layers| Layers { first_row: layers.first_row + window.first.row, ..layers });
        let terrain = self.terrain.crop(self.size, window)?;
        Ok(Self { size: Some(window.size), wrap: None, open, cost_layer, terrain, region, layers })
    }

    pub(crate) fn check_length(&self, argument_name: &'static str, found: usize) -> Result<Size> {
        let size = self.field_size()?;
        if size.count_squares()? == found { Ok(size) } else { Err(Error::WrongLength { argument_name, found, size }) }
    }

    #[inline]
    pub(crate) fn check_on_board(&self, end: Endpoint, square: Square) -> Result<()> {
        match self.size {
            Some(size) if !size.contains(square) => Err(Error::OffBoard { end, square, size }),
            None if square.row.unsigned_abs().max(square.col.unsigned_abs()) > MAX_COORDINATE as u64 => {
                Err(Error::CoordinateTooLarge { end, square })
            }
            _ => Ok(()),
        }
    }

    #[inline]
    pub(crate) fn check_start(&self, start: Square) -> Result<()> {
        self.check_on_board(Endpoint::Start, start)?;
        if self.is_open(start) { Ok(()) } else { Err(Error::StartOnWall(start)) }
    }

    #[inline]
    pub(crate) fn check_endpoints(&self, start: Square, goal: Square) -> Result<()> {
        self.check_start(start)?;
        self.check_on_board(Endpoint::Goal, goal)
    }
}

impl PartialEq for Board {
    /// Whether they have the same squares, walls, costs, terrain and wrapped edges. O(squares).
    fn eq(&self, other: &Self) -> bool {
        let same_walls = match (self.size, self.bitmap(), other.bitmap()) {
            (_, Some(one), Some(other)) => one.words() == other.words(),
            (Some(size), Some(open), None) | (Some(size), None, Some(open)) if self.size == other.size => (0..size
                .strip_count())
                .all(|strip| open.strip(strip).iter().all(|&word| word == size.column_mask(strip))),
            _ => true,
        };
        // The pattern must list every field.
        let Self { size, wrap, open: _, cost_layer: _, terrain, region, layers: _ } = self;
        let [region, other_region] = [region, &other.region].map(|region| region.as_deref().map(Bitmap::words));
        (*size, *wrap, self.costs(), region) == (other.size, other.wrap, other.costs(), other_region)
            && same_walls
            && *terrain == other.terrain
    }
}

impl Eq for Board {}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut board = f.debug_struct("Board");
        board.field("size", &self.size).field("has_walls", &self.has_walls());
        board.field("costs", &self.costs().map(Costs::distance_type)).field("wrap", &self.wrap).finish()
    }
}

impl FromStr for Wrap {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let known =
            [Self::Rows, Self::Cols, Self::Both].into_iter().find(|wrap| text.eq_ignore_ascii_case(&wrap.to_string()));
        known.ok_or_else(|| Error::UnknownWord { found: text.into(), expected: "rows, cols or both" })
    }
}

impl fmt::Display for Wrap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Rows => "rows",
            Self::Cols => "cols",
            Self::Both => "both",
        })
    }
}
