//! Reads costs for a board, and checks them against its walls.

use fearless_simd::Level;

use super::bitmap::Bitmap;
use super::board::Board;
use super::cost_grid::SharedValues;
use super::costs::{Cost, Costs, InputLayout, create_cost_error};
use crate::base::{Result, Square};

impl Board {
    /// The first open square, in row-major order, whose cost is out of range.
    pub(super) fn find_invalid_cost(&self, costs: &Costs) -> Option<Square> {
        let valid = costs.valid.as_ref()?;
        let all_valid = |open: &Bitmap| open.words().iter().zip(valid.words()).all(|(open, valid)| open & !valid == 0);
        if self.bitmap().is_some_and(all_valid) {
            return None;
        }
        let mut squares =
            (0..costs.size.rows).flat_map(|row| (0..costs.size.cols).map(move |col| Square::new(row, col)));
        squares.find(|&square| self.is_open(square) && !valid.get(square))
    }

    fn read_costs<T: Cost>(&self, input: &[T], layout: InputLayout) -> Result<Costs> {
        let size = self.check_length("costs", input.len())?;
        let costs = Costs::read(Level::new(), size, input, layout, self.terrain.zero_cost)?;
        let Some(square) = self.find_invalid_cost(&costs) else { return Ok(costs) };
        let index = if let InputLayout::Columns = layout {
            (square.col * size.rows + square.row) as usize
        } else {
            size.index(square)
        };
        Err(create_cost_error(square, input[index]))
    }
}

impl Costs {
    /// Takes one cost for each square of `board`, in row-major order, and checks those of its open squares. O(squares).
    ///
    /// # Errors
    /// `WrongLength`, or `BadCost` or `BadFloatCost` for an open square.
    pub fn new<T: Cost>(board: &Board, costs: &[T]) -> Result<Self> {
        board.without_costs().read_costs(costs, InputLayout::Rows)
    }

    /// As [`Costs::new`], but in column-major order.
    ///
    /// # Errors
    /// As [`Costs::new`].
    pub fn from_columns<T: Cost>(board: &Board, costs: &[T]) -> Result<Self> {
        board.without_costs().read_costs(costs, InputLayout::Columns)
    }

    /// As [`Costs::new`], but `f32`, `f64`, `u8` and `u16` are not copied. They must not change while the costs exist.
    ///
    /// ```
    /// let costs = leapers::Costs::from_shared(&leapers::Board::open(1, 2)?, std::sync::Arc::new(vec![0.5f32, 2.0]))?;
    /// assert_eq!(costs.bounds(), [0.5, 2.0]);
    /// # Ok::<(), leapers::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Costs::new`].
    pub fn from_shared<T: Cost + 'static>(board: &Board, costs: SharedValues<T>) -> Result<Self> {
        board.without_costs().read_costs((*costs).as_ref(), InputLayout::Shared(&costs))
    }
}
