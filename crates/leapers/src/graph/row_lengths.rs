//! The lengths of a piece's moves on a longitude-latitude grid, where they depend on the row.

use crate::base::{Move, Square};
use crate::grid::Spacing;
use crate::movement::Piece;

/// The maximum rows times moves.
pub(super) const MAX_LENGTH_COUNT: i64 = 1 << 26;

pub(crate) struct RowLengths {
    /// The distinct moves, without signs, in ascending order.
    moves: Vec<Move>,
    /// For each of those, its length by the row of its upper end. It is empty if the move never fits the board.
    lengths: Vec<Vec<f64>>,
    pub max_length: f64,
}

impl RowLengths {
    /// The board has `row_count` rows, of which the first is `first_row` of `spacing`.
    pub fn new(spacing: Spacing, first_row: i64, row_count: i64, piece: &Piece) -> Self {
        let mut moves: Vec<Move> = piece.moves().iter().map(|&jump| jump.max_magnitudes(jump)).collect();
        moves.sort_unstable();
        moves.dedup();
        let measure_rows =
            |&jump: &Move| (0..row_count - jump.rows).map(|row| spacing.measure_move(first_row + row, jump)).collect();
        let lengths: Vec<Vec<f64>> = moves.iter().map(measure_rows).collect();
        Self { max_length: lengths.iter().flatten().copied().fold(0.0, f64::max), moves, lengths }
    }

    /// The lengths of `jump`, by the row of its upper end.
    #[inline]
    pub fn get_lengths(&self, jump: Move) -> &[f64] {
        &self.lengths[self.moves.binary_search(&jump.max_magnitudes(jump)).expect("it is a move of the piece")]
    }

    #[inline]
    pub fn get_length(&self, from: Square, jump: Move) -> f64 {
        self.get_lengths(jump)[(from.row + jump.rows.min(0)) as usize]
    }
}
