//! Traces a path through move counts, which needs neither edge costs nor legality tests.

use super::tie_break::rank_step;
use crate::base::memory::Grow;
use crate::base::{Error, MAX_PATH, Move, Result, Square};
use crate::movement::Rule;
use crate::runtime::{Algorithm, Context};

/// The path from `square`, which is `distance` moves from `source`, back to `source`. The graph of `rules` is unweighted.
/// `has_distance(square, d)` is called only if a move leads from `square` to a square at distance `d + 1`.
#[inline(always)]
pub(crate) fn trace_unit_path(
    context: &mut Context,
    rules: &[Rule],
    endpoints: [Square; 2],
    distance: i64,
    has_distance: impl Fn(Square, i64) -> bool,
) -> Result<Vec<Square>> {
    context.record(Algorithm::UnitPath);
    let path = try_trace_unit_path(context, rules, endpoints, distance, has_distance)?;
    Ok(path.expect("a square on a shortest path has a predecessor"))
}

/// As [`trace_unit_path`], but `None` if it arrives at a square without a predecessor.
#[inline(always)]
pub(crate) fn try_trace_unit_path(
    context: &mut Context,
    rules: &[Rule],
    [source, mut square]: [Square; 2],
    distance: i64,
    has_distance: impl Fn(Square, i64) -> bool,
) -> Result<Option<Vec<Square>>> {
    (distance < MAX_PATH).ok_or(Error::PathTooLong(distance + 1))?;
    let mut path = Vec::new();
    path.try_reserve_more(distance as usize + 1)?;
    path.push(square);
    for distance in (0..distance).rev() {
        let mut steps = rules.iter().map(|rule| -rule.jump).filter(|&step| has_distance(square + step, distance));
        let Some(mut best_step) = steps.next() else { return Ok(None) };
        for step in steps {
            best_step = select_step([best_step, step], source - square);
        }
        square = square + best_step;
        path.push(square);
        context.advance(1)?;
    }
    Ok(Some(path))
}

/// The winner of the tie-break. It is out of line, so that the loop over the rules stays in registers.
#[inline(never)]
fn select_step([first, second]: [Move; 2], to_source: Move) -> Move {
    if rank_step::<i128>(second, to_source) < rank_step(first, to_source) { second } else { first }
}
