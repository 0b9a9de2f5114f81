//! Textbook A*, with a binary heap and a hash map. It needs no memory for the rest of the board, so its cost follows
//! the squares that it reaches, however far apart they lie.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::interface::{Job, Outcome, SearchResult, Solver};
use crate::base::memory::map_reserve_error;
use crate::base::{Number, Result, Square};
use crate::graph::{Features, Goals, Graph, Target, ValidatedSources};
use crate::runtime::{Algorithm, Context};
use crate::store::DistanceStore;

/// Squares that a solver on arrays reaches in the time that this one takes for one.
const WORK_PER_SQUARE: usize = 8;
/// Edges that count as one square of the budget, so that a long table of moves cannot overrun it.
const EDGES_PER_SQUARE: u64 = 8;

/// Its budget is in expanded squares.
pub(crate) struct AStar;

impl AStar {
    /// The largest budget for a path, which takes a few tenths of a second.
    pub const MAX_BUDGET: u64 = 1 << 19;
}

impl Solver for AStar {
    fn algorithm(&self) -> Algorithm {
        Algorithm::AStar
    }

    fn supported_features(&self) -> Features {
        Features::LOCAL | Features::WRAP | Features::LINKS | Features::ANY_QUERY
    }

    fn find_path(&self, context: &mut Context, job: Job, goals: Goals) -> Result<Outcome<Option<SearchResult>>> {
        Ok(match explore(context, job.graph, job.sources, Some(goals), job.budget.min(Self::MAX_BUDGET))? {
            Outcome::Solved(store) => Outcome::Solved(SearchResult::from_store(store, goals)),
            Outcome::Fallback => Outcome::Fallback,
        })
    }
}

/// The distance and the slot of each reached square.
#[derive(Default)]
pub(crate) struct HashStore(FxHashMap<Square, (Number, usize)>);

impl HashStore {
    pub fn iter(&self) -> impl Iterator<Item = (Square, Number)> {
        self.0.iter().map(|(&square, &(distance, _))| (square, distance))
    }

    /// Stores `distance` if it is the least so far for `square`, and returns whether it was.
    #[inline]
    fn relax(&mut self, square: Square, distance: Number) -> Result<bool> {
        let slot = self.0.len();
        self.0.try_reserve(1).map_err(map_reserve_error::<(Square, Number), _>(slot))?;
        let entry = self.0.entry(square).or_insert((distance, slot));
        let is_improved = entry.1 == slot || distance < entry.0;
        entry.0 = entry.0.min(distance);
        Ok(is_improved)
    }
}

impl DistanceStore for HashStore {
    fn find(&self, square: Square) -> Option<(Number, usize)> {
        self.0.get(&square).copied()
    }

    fn slot_count(&self) -> usize {
        self.0.len()
    }
}

/// Searches until the goals are settled or, without goals, up to the sources' limit. It falls back once it has expanded
/// `budget` squares, or if a distance that may matter overflows.
pub(crate) fn explore(
    context: &mut Context,
    graph: &Graph,
    sources: &ValidatedSources,
    goals: Option<Goals>,
    budget: u64,
) -> Result<Outcome<HashStore>> {
    if sources.squares.len() as u64 > budget {
        return Ok(Outcome::Fallback);
    }
    context.record(Algorithm::AStar);
    let mut target = goals.map(|goals| Target::new(graph, sources, goals));
    let (mut store, mut heap) = (HashStore::default(), BinaryHeap::new());
    let relax = |store: &mut HashStore, heap: &mut BinaryHeap<_>, target: &Option<Target>, square, distance| {
        if sources.is_within_limit(distance) && store.relax(square, distance)? {
            let estimate = target.as_ref().map_or(0.0, |target| target.estimate(graph, square));
            heap.try_reserve(1).map_err(map_reserve_error::<(Number, Number, Square), _>(heap.len()))?;
            heap.push(Reverse((Number::Float(distance.to_f64() + estimate), distance, square)));
        }
        Result::<()>::Ok(())
    };
    sources.iter().try_for_each(|(square, distance)| relax(&mut store, &mut heap, &target, square, distance))?;

    let (mut remaining_edges, mut has_overflowed) = (budget.saturating_mul(EDGES_PER_SQUARE), false);
    while let Some(Reverse((key, distance, from))) = heap.pop() {
        if let Some((target, goals)) = target.as_mut().zip(goals) {
            if key.to_f64() > target.cutoff {
                break;
            }
            if goals.squares.binary_search(&from).is_ok() {
                target.record_goal(distance.to_f64());
            }
        }
        if store.get_distance(from) != Some(distance) {
            continue;
        }
        let rules = graph.piece.rules();
        let edge_count = rules.len() + graph.list_outgoing_links(from).count();
        let Some(remaining) = remaining_edges.checked_sub(edge_count as u64) else { return Ok(Outcome::Fallback) };
        remaining_edges = remaining;
        for edge in rules.iter().filter_map(|rule| graph.find_edge(from, rule)).chain(graph.list_outgoing_links(from)) {
            match graph.extend(distance, edge) {
                Some(distance) => relax(&mut store, &mut heap, &target, edge.to, distance)?,
                None => has_overflowed |= sources.limit.is_none(),
            }
        }
        context.advance(WORK_PER_SQUARE)?;
    }
    let is_exact = !has_overflowed || target.is_some_and(|target| target.cutoff.is_finite());
    Ok(if is_exact { Outcome::Solved(store) } else { Outcome::Fallback })
}
