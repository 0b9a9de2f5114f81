//! Moves a point from a wall to the nearest open square.

use leapers::{Board, Square};

use super::georeference::{Georeference, Point};
use crate::{Error, Interface, Result};

/// The square of `point` if it is open, and otherwise the open square whose center is nearest, within `snap_distance`.
/// That is in map units, or in metres on a longitude-latitude grid.
pub fn find_open_square(
    board: &Board,
    georeference: &Georeference,
    point @ [x, y]: Point,
    snap_distance: Option<f64>,
    interface: Interface,
) -> Result<Square> {
    let (size, spacing) = (board.field_size()?, georeference.spacing());
    let origin = georeference.find_square(point, size)?;
    if board.is_open(origin) {
        return Ok(origin);
    }
    let [row, column] = georeference.to_position(point).map(|coordinate| coordinate - 0.5);
    let (mut max_distance, mut nearest) = (snap_distance.unwrap_or(-1.0), None);
    // A distance grows with each step away from the point's row, and from its column.
    for row_offset in 0..size.rows {
        let rows =
            [origin.row - row_offset, origin.row + row_offset].into_iter().filter(|row| (0..size.rows).contains(row));
        let mut is_within_reach = false;
        for other_row in rows {
            let row_distance = other_row as f64 - row;
            is_within_reach |= spacing.measure_offset(row, [row_distance, 0.0]) <= max_distance;
            for direction in [-1, 1] {
                let squares = (0..)
                    .map(|step| Square::new(other_row, origin.col + step * direction))
                    .take_while(|&square| size.contains(square));
                let candidates = squares
                    .map(|square| (spacing.measure_offset(row, [row_distance, square.col as f64 - column]), square));
                let candidate = candidates
                    .take_while(|candidate| candidate.0 <= max_distance)
                    .find(|candidate| board.is_open(candidate.1));
                if let Some(candidate) =
                    candidate.filter(|&candidate| nearest.is_none_or(|nearest| candidate < nearest))
                {
                    (max_distance, nearest) = (candidate.0, Some(candidate));
                }
            }
        }
        if !is_within_reach {
            break;
        }
    }
    let (unit, option) =
        (if georeference.is_geographic { "metres" } else { "map units" }, interface.format_option("snap"));
    nearest.map(|(_, square)| square).ok_or_else(|| {
        let advice = match snap_distance {
            Some(distance) => format!("no open square is within {distance} {unit}: increase {option}"),
            None => format!("to move it to the nearest open square, give {option} with a distance in {unit}"),
        };
        Error::Argument(format!("the point {x},{y} is on a wall, the square {origin}; {advice}"))
    })
}
