//! The public distance field.

use std::borrow::Cow;
use std::fmt;
use std::ops::{Index, Range};
use std::sync::Arc;

use super::counting::count_all_paths;
use super::labels::compute_labels;
use super::path_counts::{NumberTable, PathCounts};
use super::roots::Roots;
use super::steps::PathTree;
use super::values::Values;
use crate::base::memory::{Buffer, Grow, try_zeroed};
use crate::base::{Distance, Endpoint, Error, Move, Rectangle, Result, Size, Square};
use crate::graph::{Graph, ValidatedSources};
use crate::grid::Board;
use crate::planner::{StoredField, compute_stored_field};
use crate::runtime::{Config, Context, WRITES_PER_VISIT};
use crate::store::{FieldStore, list_reached};
use crate::transform::CoordinateMap;

/// The distance between every square and the nearest source, and the shortest paths that those imply.
///
/// With a small limit, it stores only the squares around the sources, so it suits a board of any size. Later edits to
/// the board do not change it. Cloning is O(1). Its methods use the thread count and the progress callback of its
/// search, and so may fail with [`Error::Cancelled`], as well as with [`Error::OutOfMemory`].
///
/// ```
/// use leapers::{Board, Piece, Search, Sources, Square};
/// let search = Search::new(&Board::open(1_000_000, 1_000_000)?, &Piece::king())?;
/// let field = search.field(Sources::goals((500, 500)), Some(2))?;
/// assert_eq!((field[(502, 500)], field[(0, 0)], field.get((0, 0))), (2, -1, None));
/// assert_eq!(field.iter().count(), 25);
/// assert_eq!(field.step((502, 500))?, Square::new(501, 500));
/// # Ok::<(), leapers::Error>(())
/// ```
#[derive(Clone)]
pub struct Field<T> {
    tree: Arc<PathTree<T>>,
    /// From the tree's coordinates to the board's.
    map: CoordinateMap,
    board_size: Option<Size>,
    /// The whole board or, on the infinite one, the bounding box of the reached squares.
    area: Rectangle,
    /// Whether the sources are starts or goals.
    endpoint: Endpoint,
    config: Config,
    /// What indexing returns for an unreached square.
    unreached: T,
}

impl<T: Distance> Field<T> {
    /// `indices` is as for [`Roots::new`].
    pub(crate) fn compute(
        context: &mut Context,
        graph: &Graph,
        sources: &ValidatedSources,
        indices: &[u32],
        endpoint: Endpoint,
    ) -> Result<Self> {
        let board_size = graph.board.size();
        let StoredField { origin, graph, store } = compute_stored_field(context, graph, sources)?;
        let map = CoordinateMap::from_origin(origin);
        let roots = Roots::new(&sources.map_squares(|source| map.to_inner(source))?, indices, &store)?;
        let run_ends = store.list_runs(i64::MIN..i64::MAX).flat_map(|(first, slots)| {
            let (run, is_reached) = (&store.values()[slots], |distance: &T| *distance != T::UNREACHED);
            let offsets = run.iter().position(is_reached).into_iter().chain(run.iter().rposition(is_reached));
            offsets.map(move |offset| map.to_outer(first + Move::new(0, offset as i64)))
        });
        let area = board_size.map(Rectangle::from).or_else(|| Rectangle::enclose(run_ends));
        let (area, config) = (area.unwrap_or(Size { rows: 0, cols: 0 }.into()), context.config.clone());
        let tree = Arc::new(PathTree::new(context, graph, store, roots, sources.distance_type)?);
        Ok(Self { tree, map, board_size, area, endpoint, config, unreached: T::UNREACHED })
    }

    /// The size of the board or, on the infinite one, of the bounding box of the reached squares.
    pub fn size(&self) -> Size {
        self.area.size
    }

    /// The top left square of that rectangle, which on a finite board is (0,0).
    pub fn origin(&self) -> Square {
        self.area.first
    }

    /// The distance of `square`, or `None` if it is unreached or off the board. Indexing gives
    /// [`Distance::UNREACHED`] for those.
    #[inline]
    pub fn get(&self, square: impl Into<Square>) -> Option<T> {
        Some(self[square.into()]).filter(|&distance| distance != T::UNREACHED)
    }

    /// The reached squares with their distances, in row-major order.
    pub fn iter(&self) -> impl Iterator<Item = (Square, T)> {
        self.runs(i64::MIN..i64::MAX).flat_map(|(first, run)| list_reached(first, run))
    }

    /// The distance of every square of [`Field::size`] in row-major order, with [`Distance::UNREACHED`] for the
    /// unreached ones. [`Field::to_slice`] is faster for a large field.
    pub fn values(&self) -> Values<'_, T> {
        Values {
            store: &self.tree.store,
            area: Rectangle { first: self.map.to_inner(self.area.first), ..self.area },
            next_index: 0,
        }
    }

    /// The stored parts of `rows`, in row-major order: each is its first square and the distances to its right. Every
    /// other square of those rows is unreached.
    pub fn runs(&self, rows: Range<i64>) -> impl Iterator<Item = (Square, &[T])> {
        self.list_slots(rows).map(|(first, slots)| (first, &self.tree.store.values()[slots]))
    }

    /// [`Field::values`] as a slice, which is borrowed if the field stores it in that form.
    ///
    /// # Errors
    /// [`Error::TooManySquares`] if [`Field::size`] is past [`MAX_SQUARES`](crate::MAX_SQUARES).
    pub fn to_slice(&self) -> Result<Cow<'_, [T]>> {
        if self.is_stored_as_array() {
            return Ok(self.tree.store.values().into());
        }
        let mut values = try_zeroed(self.size().count_squares()?)?;
        self.copy_to(&mut values).map(|()| values.into())
    }

    /// Writes [`Field::values`] to `out`.
    ///
    /// # Errors
    /// [`Error::WrongLength`] unless `out` has an element for each square of [`Field::size`].
    pub fn copy_to(&self, out: &mut [T]) -> Result<()> {
        self.check_length(out.len())?;
        self.scatter(self.tree.store.values(), T::UNREACHED, out)
    }

    /// Checks that `square` is on the board.
    ///
    /// # Errors
    /// [`Error::NoSuchSquare`], or on the infinite board [`Error::CoordinateTooLarge`].
    #[inline]
    pub fn check_square(&self, square: Square) -> Result<()> {
        match self.board_size {
            // On the infinite board, a field may reach a little past the limit of a coordinate.
            _ if self.area.index(square).is_some() => Ok(()),
            Some(size) => Err(Error::NoSuchSquare { square, size }),
            None => Board::infinite().check_on_board(Endpoint::Goal, square),
        }
    }

    /// The reached squares, in row-major order.
    ///
    /// # Errors
    /// Only those that every method has.
    pub fn squares(&self) -> Result<Vec<Square>> {
        let (values, mut square_count, mut squares) = (self.tree.store.values(), 0, Vec::new());
        self.visit_blocks(|_, slots| {
            square_count += values[slots].iter().filter(|&&value| value != T::UNREACHED).count()
        })?;
        squares.try_reserve_more(square_count)?;
        self.visit_blocks(|first, slots| {
            list_reached(first, &values[slots]).for_each(|(square, _)| squares.push(square))
        })?;
        Ok(squares)
    }

    /// The next square on the shortest path from `square` to a source: itself if it is unreached, or the path ends
    /// there. O(moves), where a rider has a move to each square of its lines.
    ///
    /// # Errors
    /// As [`Field::check_square`].
    pub fn step(&self, square: impl Into<Square>) -> Result<Square> {
        let mut squares = [square.into()];
        self.step_all(&mut squares).map(|()| squares[0])
    }

    /// Replaces each square by its [`step`](Field::step), in time linear in the squares and the field.
    ///
    /// # Errors
    /// As [`Field::check_square`], in which case no square has changed.
    pub fn step_all(&self, squares: &mut [Square]) -> Result<()> {
        let mut context = self.create_context(2 * squares.len());
        for block in squares.chunks(1 << 16) {
            block.iter().try_for_each(|&square| self.check_square(square))?;
            context.advance(block.len())?;
        }
        let is_translated = self.map.to_outer(Square::default()) != Square::default();
        squares.iter_mut().take_while(|_| is_translated).for_each(|square| *square = self.map.to_inner(*square));
        let result = self.tree.apply_steps(&mut context, squares);
        squares.iter_mut().take_while(|_| is_translated).for_each(|square| *square = self.map.to_outer(*square));
        result
    }

    /// The shortest path between `square` and a source, with both ends, or `None` if it is unreached. It runs in the
    /// direction of travel: from a start, or to a goal. O(length x moves).
    ///
    /// # Errors
    /// As [`Field::check_square`], and [`Error::PathTooLong`] past [`MAX_PATH`](crate::MAX_PATH).
    pub fn path(&self, square: impl Into<Square>) -> Result<Option<Vec<Square>>> {
        let square = square.into();
        self.check_square(square)?;
        if self.get(square).is_none() {
            return Ok(None);
        }
        let mut path = self.tree.trace_path(&mut self.create_context(0), self.map.to_inner(square))?;
        path.iter_mut().for_each(|square| *square = self.map.to_outer(*square));
        if self.endpoint == Endpoint::Start {
            path.reverse();
        }
        Ok(Some(path))
    }

    /// The reached square nearest to `square` in a straight line that does not wrap, or `None` if none is reached. Ties
    /// go to the least distance, and then to the first in row-major order. O(stored squares).
    ///
    /// # Errors
    /// [`Error::CoordinateTooLarge`] past [`MAX_COORDINATE`](crate::MAX_COORDINATE).
    pub fn closest(&self, square: impl Into<Square>) -> Result<Option<Square>> {
        let square = square.into();
        Board::infinite().check_on_board(Endpoint::Goal, square)?;
        if self.get(square).is_some() {
            return Ok(Some(square));
        }
        self.find_closest_by(|other| (other - square).squared_length())
    }

    /// The reached square with the least `measure`. Ties are as in [`Field::closest`].
    pub(crate) fn find_closest_by<K: PartialOrd + Copy>(
        &self,
        measure: impl Fn(Square) -> K,
    ) -> Result<Option<Square>> {
        let mut best = None;
        self.visit_blocks(|first, slots| {
            for (other, distance) in list_reached(first, &self.tree.store.values()[slots]) {
                let key = (measure(other), distance, other);
                if best.is_none_or(|best| key < best) {
                    best = Some(key);
                }
            }
        })?;
        Ok(best.map(|(.., other)| other))
    }

    /// Writes to `out`, in row-major order, the index of the source at which each square's path ends, or -1.
    ///
    /// # Errors
    /// As [`Field::copy_to`].
    pub fn nearest_into(&self, out: &mut [i32]) -> Result<()> {
        self.check_length(out.len())?;
        let context = &mut self.create_context(out.len());
        if self.is_stored_as_array() {
            return compute_labels(context, &self.tree, out);
        }
        let mut labels = Buffer::zeroed(self.tree.store.values().len())?;
        compute_labels(context, &self.tree, &mut labels)?;
        self.scatter(&labels, -1, out)
    }

    /// The number of shortest paths between the sources and each square, which is 0 if it is unreached. A repeated
    /// source counts once. It takes up to m additions for each reached square.
    ///
    /// ```
    /// # use leapers::{Board, Piece, Search};
    /// let field = Search::new(&Board::open(8, 8)?, &Piece::knight())?.field::<i32>((0, 0), None)?;
    /// assert_eq!(field.count_paths()?.get((7, 7)), 108u32.into());
    /// # Ok::<(), leapers::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::CountOfFloat`] if `T` is `f64`, [`Error::CountOverFreeSquares`], and as [`Field::to_slice`].
    pub fn count_paths(&self) -> Result<PathCounts> {
        (!T::HOLDS_FLOATS).ok_or(Error::CountOfFloat)?;
        self.tree.count_error.clone().map_or_else(|| self.tree.graph.check_no_free_squares(), Err)?;
        let square_count = self.size().count_squares()?;
        let (numbers, mut indices) =
            count_all_paths(&mut self.create_context(self.tree.store.values().len()), &self.tree)?;
        if !self.is_stored_as_array() {
            let slot_indices = std::mem::replace(&mut indices, try_zeroed(square_count)?);
            self.scatter(&slot_indices, NumberTable::ZERO, &mut indices)?;
        }
        Ok(PathCounts { area: self.area, indices, numbers })
    }

    fn is_stored_as_array(&self) -> bool {
        matches!(&self.tree.store, FieldStore::Dense(store) if store.area.size == self.area.size)
    }

    fn check_length(&self, found: usize) -> Result<()> {
        (self.size().count_squares()? == found).ok_or(Error::WrongLength {
            argument_name: "output",
            found,
            size: self.size(),
        })
    }

    fn create_context(&self, square_count: usize) -> Context {
        let mut context = Context::new(&self.config);
        context.begin(square_count);
        context
    }

    /// The stored runs in `rows`, cut to `area`, each with its first square on the board.
    fn list_slots(&self, rows: Range<i64>) -> impl Iterator<Item = (Square, Range<usize>)> {
        let (first, last) = (self.area.first, self.area.last());
        let clamp_row = |row: i64| self.map.to_inner(Square::new(row.clamp(first.row, last.row + 1), 0)).row;
        self.tree.store.list_runs(clamp_row(rows.start)..clamp_row(rows.end)).map(move |(start, slots)| {
            let start = self.map.to_outer(start);
            let (skipped, kept) = ((first.col - start.col).max(0), (last.col + 1 - start.col).min(slots.len() as i64));
            (start + Move::new(0, skipped), slots.start + skipped as usize..slots.start + kept as usize)
        })
    }

    /// Calls `visit` with the first square and the slots of each part of each run, and reports progress in between.
    fn visit_blocks(&self, mut visit: impl FnMut(Square, Range<usize>)) -> Result<()> {
        const BLOCK_SIZE: usize = 1 << 16;
        let mut context = self.create_context(self.tree.store.values().len());
        for (first, slots) in self.list_slots(i64::MIN..i64::MAX) {
            for start in slots.clone().step_by(BLOCK_SIZE) {
                let block = start..slots.end.min(start + BLOCK_SIZE);
                context.advance(block.len().div_ceil(WRITES_PER_VISIT / 4))?;
                visit(first + Move::new(0, (start - slots.start) as i64), block);
            }
        }
        Ok(())
    }

    /// Copies `values`, which has one for each slot, to `out`. The squares that are not stored get `default`.
    fn scatter<V: Copy + Send + Sync>(&self, values: &[V], default: V, out: &mut [V]) -> Result<()> {
        if !self.is_stored_as_array() {
            self.create_context(out.len()).fill(out, default)?;
        }
        self.visit_blocks(|first, slots| {
            out[self.area.size.index(self.area.to_inner(first))..][..slots.len()].copy_from_slice(&values[slots]);
        })
    }
}

impl<T: Distance, S: Into<Square>> Index<S> for Field<T> {
    type Output = T;

    #[inline]
    fn index(&self, square: S) -> &T {
        let store = &self.tree.store;
        store.find_slot(self.map.to_inner(square.into())).map_or(&self.unreached, |slot| &store.values()[slot])
    }
}

impl<'a, T: Distance> IntoIterator for &'a Field<T> {
    type Item = (Square, T);
    type IntoIter = Box<dyn Iterator<Item = (Square, T)> + 'a>;

    fn into_iter(self) -> Self::IntoIter {
        Box::new(self.iter())
    }
}

impl<T> fmt::Debug for Field<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Field").field("origin", &self.area.first).field("size", &self.area.size).finish_non_exhaustive()
    }
}
