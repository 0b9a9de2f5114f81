//! Minimizes the number of pads added on water, and then the number of jumps.

mod placements;
mod pond;

use num_bigint::BigUint;

use self::pond::Pond;
use super::count;
use crate::base::memory::try_filled;
use crate::base::{DistanceType, Error, MAX_PATH, Result, Square};
use crate::graph::{Features, Graph, rank_step};
use crate::movement::{Pay, Rule};
use crate::runtime::Context;
use crate::store::Node;

/// The result of [`Search::bridge`](crate::Search::bridge).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Bridge {
    /// The minimum number of pads to add.
    pub added: i64,
    /// The minimum number of jumps among paths that add `added` pads.
    pub jumps: i64,
    /// The number of paths that achieve both minimums.
    pub routes: BigUint,
    /// The number of distinct sets of `added` water squares that make the goal reachable, by any number of jumps.
    pub placements: BigUint,
    /// One of those paths, including both endpoints.
    pub path: Vec<Square>,
}

pub(crate) fn find_bridge(
    context: &mut Context,
    graph: &Graph,
    water: &[u8],
    start: Square,
    goal: Square,
) -> Result<Option<Bridge>> {
    check_rules(graph)?;
    let pond = Pond::new(context, &graph.board.select_region(false)?, &graph.piece, water, [start, goal])?;
    let to_index = |square: Square| pond.size.index(square);
    let Some(jumps) = pond.get_jump_count(to_index(goal)) else { return Ok(None) };
    if jumps >= MAX_PATH {
        return Err(Error::PathTooLong(jumps + 1));
    }
    let mut path = try_filled(jumps as usize + 1, goal)?;
    for index in (0..jumps as usize).rev() {
        let to = path[index + 1];
        let predecessor = pond.list_predecessors(to).min_by_key(|&from| rank_step::<i128>(from - to, start - to));
        path[index] = predecessor.expect("a labeled square has a predecessor");
    }
    let create_node = |square: Square, distance: i64| Node { distance, slot: to_index(square), square };
    let routes =
        count::count_backward(context, pond.square_count(), create_node(goal, jumps), true, |to, predecessors| {
            predecessors.extend(pond.list_predecessors(to.square).map(|from| create_node(from, to.distance - 1)));
            Ok(())
        })?;
    let added = pond.get_pad_count(to_index(goal));
    let placements = placements::count_placements(context, &pond, goal, added)?;
    Ok(Some(Bridge { added: added.into(), jumps, routes, placements, path }))
}

fn check_rules(graph: &Graph) -> Result<()> {
    let (piece, moves) = (&graph.piece, graph.piece.moves());
    let unsupported = match () {
        () if graph.board.wrap().is_some() => "a board that wraps",
        () if graph.board.costs().is_some() => "costs",
        () if piece.is_rider() => "a rider, whose moves a pad would lengthen",
        () if piece.pay() == Pay::Mean => "paying the mean",
        () if graph.board.has_elevation() => "an elevation",
        () if graph.features.intersects(Features::LINKS | Features::BLOCKED_MOVES) => "links or blocked moves",
        () if piece.distance_type() != DistanceType::Unweighted => {
            "moves with lengths, such as those of `octile`: use the king"
        }
        () if piece.rules().iter().any(Rule::can_be_blocked) => {
            "moves that can be blocked, which would need pads that no jump lands on"
        }
        () if !graph.has_only(Features::UNWEIGHTED | Features::REGIONS | Features::UNBOUNDED) => {
            "any rule other than leaps"
        }
        () => {
            return moves
                .iter()
                .find(|&&jump| moves.binary_search(&-jump).is_err())
                .map_or(Ok(()), |&jump| Err(Error::AsymmetricMove(jump)));
        }
    };
    Err(Error::UnsupportedBridgeRule(unsupported))
}
