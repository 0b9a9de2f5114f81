//! The methods of a board that set and get its terrain.

use std::sync::Arc;

use super::board::Board;
use super::cost_grid::{CostGrid, Storage};
use super::costs::{Cost, ZeroCost};
use super::links::{EdgeSet, Link};
use super::spacing::Spacing;
use super::terrain::{Elevation, Terrain};
use crate::base::memory::{Buffer, try_collect};
use crate::base::{Error, Number, Result, Size, Square};

impl Board {
    /// The same board with this cell size, by which Euclidean lengths are measured. Any other piece is then an error.
    ///
    /// ```
    /// # use leapers::{Board, Piece, Search, Spacing};
    /// let board = Board::open(2, 2)?.with_spacing(Spacing::Planar([3.0, 4.0]))?;
    /// assert_eq!(Search::new(&board, &Piece::octile())?.distance((0, 0), (1, 1))?, Some(5.0));
    /// # Ok::<(), leapers::Error>(())
    /// ```
    ///
    /// # Errors
    /// `BadSpacing` or `BadLatitude`.
    pub fn with_spacing(&self, spacing: Spacing) -> Result<Self> {
        spacing.validate(self.size().map(|size| size.rows))?;
        Ok(self.edit_terrain(|terrain| (terrain.spacing, terrain.is_spacing_optional) = (Some(spacing), false)))
    }

    /// As [`Board::with_spacing`], for the cell size of a file: a piece without Euclidean lengths ignores it.
    ///
    /// # Errors
    /// As [`Board::with_spacing`].
    pub fn with_optional_spacing(&self, spacing: Spacing) -> Result<Self> {
        Ok(self.with_spacing(spacing)?.edit_terrain(|terrain| terrain.is_spacing_optional = true))
    }

    /// The same board, on which later costs and edits may be 0. Costs that it already has do not change.
    pub fn with_zero_cost(&self, zero_cost: ZeroCost) -> Self {
        self.edit_terrain(|terrain| terrain.zero_cost = Some(zero_cost))
    }

    /// The same board with a height for each square, in row-major order and in the unit of its spacing. A square whose
    /// height is NaN becomes a wall. A search then needs a piece that [uses it](crate::Piece::uses_elevation). O(squares).
    ///
    /// # Errors
    /// `WrongLength`, or `BadElevation` for an open square.
    pub fn with_elevation<T: Cost>(&self, heights: &[T]) -> Result<Self> {
        let size = self.check_length("elevation", heights.len())?;
        let is_invalid =
            |&(index, height): &(usize, &T)| height.to_float().is_infinite() && self.is_open(size.square(index));
        if let Some((index, height)) = heights.iter().enumerate().find(is_invalid) {
            return Err(Error::BadElevation { square: size.square(index), height: height.to_float().into() });
        }
        let finite_heights = heights.iter().map(|height| height.to_float()).filter(|height| height.is_finite());
        let [min, max] =
            finite_heights.fold([f64::MAX, f64::MIN], |[min, max], height| [height.min(min), height.max(max)]);
        let board = match heights.iter().all(|height| height.to_float().is_finite()) {
            true => self.clone(),
            false => {
                self.with_mask(&try_collect(heights.iter().map(|height| u8::from(height.to_float().is_finite())))?)?
            }
        };
        let heights = match size_of::<T>() < 4 || size_of::<T>() == 4 && T::IS_FLOAT {
            true => CostGrid::F32(Storage::Owned(convert_heights(heights, |height| height as f32)?)),
            false => CostGrid::F64(Storage::Owned(convert_heights(heights, |height| height)?)),
        };
        Ok(board.edit_terrain(|terrain| {
            terrain.elevation = Some(Arc::new(Elevation { heights, relief: (max - min).max(0.0) }))
        }))
    }

    /// The same board with these links, in place of any that it had. A link whose end later becomes a wall is unused.
    ///
    /// ```
    /// # use leapers::{Board, Link, Piece, Search, Square};
    /// let ferry = Link { from: Square::new(0, 1), to: Square::new(0, 8), cost: 2.into() };
    /// let search = Search::new(&Board::open(1, 10)?.with_links(&[ferry])?, &Piece::king())?;
    /// assert_eq!((search.distance((0, 0), (0, 9))?, search.distance((0, 9), (0, 0))?), (Some(4), Some(9)));
    /// # Ok::<(), leapers::Error>(())
    /// ```
    ///
    /// # Errors
    /// `OptionNeeds` on a huge board, and `BadEdge` unless each joins two open squares and costs more than 0.
    pub fn with_links(&self, links: &[Link]) -> Result<Self> {
        let find_fault = |link: &Link| match [link.from, link.to].into_iter().find(|&square| !self.is_open(square)) {
            Some(square) => Some(format!("{square} is a wall, expected an open square")),
            None if link.cost.to_f64() > 0.0 && link.cost.to_f64().is_finite() => None,
            None => Some(format!("found the cost {}, expected a finite number above 0", link.cost)),
        };
        let links =
            create_edge_set(self.get_size_for("links")?, "link", try_collect(links.iter().copied())?, find_fault)?;
        Ok(self.edit_terrain(|terrain| terrain.links = links))
    }

    /// The same board on which no piece may move from the first square of a pair to the second, in place of any pairs
    /// that it had. A thin wall needs a pair for each direction of each move that crosses it.
    ///
    /// # Errors
    /// `OptionNeeds` on a huge board, and `BadEdge` unless each pair has two squares of the board.
    pub fn with_blocked_moves(&self, moves: &[[Square; 2]]) -> Result<Self> {
        let edges = try_collect(moves.iter().map(|&[from, to]| Link { from, to, cost: Number::Integer(0) }))?;
        let blocked_moves = create_edge_set(self.get_size_for("blocked_moves")?, "blocked move", edges, |_| None)?;
        Ok(self.edit_terrain(|terrain| terrain.blocked_moves = blocked_moves))
    }

    /// Its cell size, if it has one.
    pub fn spacing(&self) -> Option<Spacing> {
        self.terrain.spacing
    }

    /// Whether its spacing is from [`Board::with_optional_spacing`].
    pub fn is_spacing_optional(&self) -> bool {
        self.terrain.is_spacing_optional
    }

    /// What a cost of 0 means, if that is set.
    pub fn zero_cost(&self) -> Option<ZeroCost> {
        self.terrain.zero_cost
    }

    /// Whether it has an elevation.
    pub fn has_elevation(&self) -> bool {
        self.terrain.elevation.is_some()
    }

    /// The height of `square`, or `None` if it is off the board or there is no elevation.
    #[inline]
    pub fn get_height(&self, square: Square) -> Option<f64> {
        let size = self.size().filter(|size| size.contains(square))?;
        Some(self.terrain.elevation.as_ref()?.heights.get_float(size.index(square)))
    }

    /// Its links, as they were given.
    pub fn links(&self) -> &[Link] {
        self.terrain.links.as_ref().map_or(&[], |links| &links.edges)
    }

    /// Its blocked moves, as they were given.
    pub fn blocked_moves(&self) -> impl ExactSizeIterator<Item = [Square; 2]> {
        self.terrain
            .blocked_moves
            .as_ref()
            .map_or(&[][..], |moves| &moves.edges)
            .iter()
            .map(|edge| [edge.from, edge.to])
    }

    fn get_size_for(&self, option: &'static str) -> Result<Size> {
        self.field_size().map_err(|_| Error::OptionNeeds { option, requirement: "a board of at most 2^31 - 1 squares" })
    }

    fn edit_terrain(&self, edit: impl FnOnce(&mut Terrain)) -> Self {
        let mut board = self.clone();
        edit(&mut board.terrain);
        board
    }
}

fn convert_heights<T: Cost, V: bytemuck::Pod>(heights: &[T], convert: impl Fn(f64) -> V) -> Result<Buffer<V>> {
    let mut values = Buffer::zeroed(heights.len())?;
    values.iter_mut().zip(heights).for_each(|(value, height)| *value = convert(height.to_float()));
    Ok(values)
}

/// `find_fault` returns why an edge between two squares of the board is invalid.
fn create_edge_set(
    size: Size,
    kind: &'static str,
    edges: Vec<Link>,
    find_fault: impl Fn(&Link) -> Option<String>,
) -> Result<Option<Arc<EdgeSet>>> {
    for (index, edge @ &Link { from, to, .. }) in edges.iter().enumerate() {
        let cause = match [from, to].into_iter().find(|&square| !size.contains(square)) {
            Some(square) => Some(Error::NoSuchSquare { square, size }.to_string()),
            None if from == to => Some("expected two different squares".into()),
            None => find_fault(edge),
        };
        cause.map_or(Ok(()), |cause| {
            Err(Error::BadEdge { kind, index, ends: [from, to].into(), cause: cause.into() })
        })?;
    }
    (!edges.is_empty()).then(|| EdgeSet::new(edges).map(Arc::new)).transpose()
}
