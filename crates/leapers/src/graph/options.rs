//! Where the options of a board and of a piece meet: which combinations are valid, and the lengths that result.

use std::sync::Arc;

use super::row_lengths::{MAX_LENGTH_COUNT, RowLengths};
use crate::base::{Error, Result};
use crate::grid::{Board, Spacing, Wrap};
use crate::movement::Piece;

/// Fails if an option of `board` or `piece` cannot apply to the other.
pub(crate) fn check_options(board: &Board, piece: &Piece) -> Result<()> {
    let is_spherical = matches!(board.spacing(), Some(Spacing::Spherical { .. })) && piece.is_euclidean();
    let slope_rules = piece.slope_rules();
    let (option, requirement) = match () {
        () if board.has_elevation() && !piece.uses_elevation() => {
            ("elevation", "a piece that uses it: add `slope_cost`, `max_climb` or `max_drop`, or remove `elevation`")
        }
        () if piece.uses_elevation() && !board.has_elevation() => {
            let limit_name = if slope_rules.max_climb.is_some() { "max_climb" } else { "max_drop" };
            (if slope_rules.cost.is_some() { "slope_cost" } else { limit_name }, "a board with an `elevation`")
        }
        () if board.spacing().is_some() && !board.terrain.is_spacing_optional && !piece.is_euclidean() => {
            ("spacing", "Euclidean lengths: use the piece `terrain` or `octile`, or set `lengths` to euclidean")
        }
        () if piece.is_rider() && board.blocked_moves().len() > 0 => ("blocked_moves", "a piece that is not a rider"),
        () if is_spherical && board.wrap().is_some_and(|wrap| wrap != Wrap::Cols) => {
            ("wrap", "`cols` on a longitude-latitude grid")
        }
        () if is_spherical && board.field_size()?.rows * piece.moves().len() as i64 > MAX_LENGTH_COUNT => {
            ("spacing", "at most 2^26 rows times moves on a longitude-latitude grid")
        }
        () => return Ok(()),
    };
    Err(Error::OptionNeeds { option, requirement })
}

/// `piece` with its lengths on `board`. Where those depend on the row, each rule has its minimum.
pub(super) fn apply_spacing(board: &Board, piece: &Piece) -> (Piece, Option<Arc<RowLengths>>) {
    match (board.spacing().filter(|_| piece.is_euclidean()), board.size()) {
        (Some(spacing @ Spacing::Spherical { .. }), Some(size)) => {
            let lengths = RowLengths::new(spacing, board.terrain.first_row, size.rows, piece);
            let find_min_length = |jump| {
                lengths.get_lengths(jump).iter().copied().reduce(f64::min).unwrap_or(spacing.measure_move(0, jump))
            };
            (piece.with_measured_lengths(find_min_length), Some(Arc::new(lengths)))
        }
        (Some(spacing), _) => (piece.with_measured_lengths(|jump| spacing.measure_move(0, jump)), None),
        (None, _) => (piece.clone(), None),
    }
}
