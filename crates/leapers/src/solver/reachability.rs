//! A backward search that proves enclosed goals unreachable, which a search from the sources would learn only after
//! visiting the whole board.

use rustc_hash::FxHashSet;

use crate::base::memory::{Grow, map_reserve_error, try_collect};
use crate::base::{Result, Square};
use crate::graph::{Graph, ValidatedSources};

/// Before a search on an array of the whole board, the budget is the square count divided by this.
pub(super) const REACHABILITY_DIVISOR: usize = 4096;

/// Whether at most `budget` squares lead to `goals`, and no source is among them. `false` proves nothing.
pub(super) fn are_goals_unreachable(
    graph: &Graph,
    sources: &ValidatedSources,
    goals: &[Square],
    budget: usize,
) -> Result<bool> {
    // A rider's edges from one square could exceed any budget.
    if goals.len() > budget || graph.piece.is_rider() && budget < usize::MAX {
        return Ok(false);
    }
    let (mut stack, mut visited) = (try_collect(goals.iter().copied())?, FxHashSet::default());
    while let Some(to) = stack.pop().filter(|_| visited.len() <= budget) {
        visited.try_reserve(1).map_err(map_reserve_error::<Square, _>(visited.len()))?;
        if visited.insert(to) {
            let mut edges = graph.list_predecessors(to).filter(|edge| !visited.contains(&edge.from));
            edges.try_for_each(|edge| stack.try_push(edge.from))?;
        }
    }
    Ok(visited.len() <= budget && !sources.squares.iter().any(|source| visited.contains(source)))
}
