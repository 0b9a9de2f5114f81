//! The targets of moves on a board that wraps, for a graph in which only the landing square matters.

use crate::base::{Move, Size, Square};
use crate::graph::{Features, Graph};

/// On a larger board, few squares are near a side, and the table of legal moves is faster for the others.
const MAX_SQUARE_COUNT: i64 = 1 << 14;
/// Two of these add up to a negative number, as does one with any index.
const OFF_BOARD: i32 = i32::MIN / 2;

pub(super) struct WrapTable {
    /// For each row from `-reach.rows` on, the index of the first square of the row that it wraps to.
    row_offsets: Vec<i32>,
    /// For each column from `-reach.cols` on, the column that it wraps to.
    columns: Vec<i32>,
    /// Each move plus the reach.
    moves: Vec<[usize; 2]>,
    column_count: u32,
}

impl WrapTable {
    /// `None` if it does not apply.
    pub fn new(graph: &Graph) -> Option<Self> {
        let (size @ Size { rows, cols }, _) = graph.wrapped_axes()?;
        let reach = graph.piece.reach();
        let applies = graph.has_only(Features::UNWEIGHTED | Features::WRAP)
            && rows * cols <= MAX_SQUARE_COUNT
            && reach.rows <= rows
            && reach.cols <= cols;
        let find_index = |row, column| {
            Some(graph.apply_move(Square::default(), Move::new(row, column)))
                .filter(|&square| size.contains(square))
                .map_or(OFF_BOARD, |square| size.index(square) as i32)
        };
        applies.then(|| Self {
            row_offsets: (-reach.rows..rows + reach.rows).map(|row| find_index(row, 0)).collect(),
            columns: (-reach.cols..cols + reach.cols).map(|column| find_index(0, column)).collect(),
            moves: graph
                .piece
                .moves()
                .iter()
                .map(|&jump| [(jump.rows + reach.rows) as usize, (jump.cols + reach.cols) as usize])
                .collect(),
            column_count: cols as u32,
        })
    }

    /// The index at which each move from `from` lands, which may be a wall. A move off the board gives `from`.
    #[inline(always)]
    pub fn list_targets(&self, from: u32) -> impl Iterator<Item = usize> {
        let (row_offsets, columns) = (
            &self.row_offsets[(from / self.column_count) as usize..],
            &self.columns[(from % self.column_count) as usize..],
        );
        self.moves
            .iter()
            .map(move |&[row, column]| u32::try_from(row_offsets[row] + columns[column]).unwrap_or(from) as usize)
    }
}
