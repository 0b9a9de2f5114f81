//! The step of every square of a rider's field, without scanning every line from every square.
//!
//! Of the tight edges along one ray, the shortest wins the tie-break. One pass along a segment finds that edge for each
//! of its squares. The pass keeps a stack of the earlier squares, and pops one as soon as a nearer square has as low a
//! key. So the keys rise up the stack, and the tight edges come from its bottom. There are several only where floats
//! round to one distance.

use crate::base::memory::{Buffer, Grow, try_filled};
use crate::base::{Distance, Move, Number, Result, Square};
use crate::graph::{Edge, EdgeCostMode, Features, Graph, rank_step};
use crate::runtime::{Algorithm, Context};
use crate::store::{DenseStore, DistanceStore};

struct StackEntry {
    square: Square,
    distance: Number,
    /// The part of a ride's distance that depends on where it starts.
    key: Number,
    /// Its index in the pass.
    position: usize,
}

struct Linker<'a, T> {
    graph: &'a Graph,
    store: &'a DenseStore<T>,
    aim: Option<Square>,
    links: &'a mut [i32],
    /// For each square, the repeat count and the rule index of its link. A count of 0 means no link.
    linked_moves: &'a mut [[u32; 2]],
    stack: Vec<StackEntry>,
}

/// Links each square that has a tight edge from a lower distance to the index of its step. It links none if the graph
/// is unsupported.
pub(super) fn link_rider_steps<T: Distance>(
    context: &mut Context,
    graph: &Graph,
    store: &DenseStore<T>,
    aim: Option<Square>,
    links: &mut [i32],
) -> Result<()> {
    if !graph.has_only(Features::GEOMETRIC | Features::WRAP | Features::RIDES)
        || !context.should_use(Algorithm::RiderLinks, true)
    {
        return Ok(());
    }
    context.record(Algorithm::RiderLinks);
    let (linked_moves, rules) = (&mut Buffer::zeroed(links.len())?, graph.piece.rules());
    let mut linker = Linker { graph, store, aim, links, linked_moves, stack: Vec::new() };
    for (index, rule) in rules.iter().enumerate() {
        if !rule.is_rider() {
            linker.link_leaps(context, index)?;
        } else if rule.is_forward_ride() {
            let opposite = rules.iter().position(|other| other.is_rider() && other.jump == -rule.jump);
            linker.link_axis(context, [index, opposite.expect("a rider rides in both directions")])?;
        }
    }
    Ok(())
}

impl<T: Distance> Linker<'_, T> {
    fn link_leaps(&mut self, context: &mut Context, rule_index: usize) -> Result<()> {
        let Self { graph, store, .. } = *self;
        let rules = &graph.piece.rules()[rule_index..=rule_index];
        for (index, distance) in store.values.iter().enumerate() {
            let (Some(distance), to) = (distance.to_number(), store.area.size.square(index)) else { continue };
            graph.visit_tight_predecessors(rules, store.create_finder(), to, distance, |edge, previous, _| {
                if previous < distance {
                    self.update_link(edge.from, to, [1, rule_index as u32]);
                }
            });
            context.advance(1)?;
        }
        Ok(())
    }

    /// Passes in both directions along each segment of two opposite rules.
    fn link_axis(&mut self, context: &mut Context, [forward, backward]: [usize; 2]) -> Result<()> {
        let Self { graph, store, .. } = *self;
        let (size, mut is_visited, mut segment) = (store.area.size, try_filled(store.values.len(), false)?, Vec::new());
        for (index, &distance) in store.values.iter().enumerate() {
            if is_visited[index] || distance == T::UNREACHED {
                continue;
            }
            let is_cycle = graph.list_segment(size.square(index), &graph.piece.rules()[forward], &mut segment)?;
            segment.iter().for_each(|&square| is_visited[size.index(square)] = true);
            // Going around a cycle twice puts all other squares before each one.
            let squares = segment.iter().chain(if is_cycle { &segment[..] } else { &[] }).copied();
            self.scan_segment(squares.clone(), forward)?;
            self.scan_segment(squares.rev(), backward)?;
            context.advance(segment.len())?;
        }
        Ok(())
    }

    fn scan_segment(&mut self, segment: impl Iterator<Item = Square>, rule_index: usize) -> Result<()> {
        let (graph, length) = (self.graph, self.graph.piece.rules()[rule_index].length);
        // The cost of a ride does not depend on its displacement.
        let extend = |distance, from, to| graph.extend(distance, Edge::from_length(from, to, length));
        self.stack.clear();
        for (position, square) in segment.enumerate() {
            let Some(distance) = self.store.get_distance(square) else { continue };
            let is_tight = |from: &StackEntry| {
                from.distance < distance && extend(from.distance, from.square, square) == Some(distance)
            };
            if self.stack.first().is_some_and(is_tight) {
                let from = &self.stack[self.stack[1..].partition_point(is_tight)];
                self.update_link(from.square, square, [(position - from.position) as u32, rule_index as u32]);
            }
            let key = match graph.cost_mode {
                // If its cost is lost in rounding, no tight edge from this square leads to a higher distance.
                EdgeCostMode::Leaving => extend(distance, square, square).filter(|&key| key > distance),
                _ => Some(distance),
            };
            if let Some(key) = key {
                while self.stack.pop_if(|entry| entry.key >= key).is_some() {}
                self.stack.try_push(StackEntry { square, distance, key, position })?;
            }
        }
        Ok(())
    }

    /// Links `to` to `from`, unless it has a better step. `candidate` is as in `linked_moves`.
    #[inline(always)]
    fn update_link(&mut self, from: Square, to: Square, candidate: [u32; 2]) {
        let (size, rules) = (self.store.area.size, self.graph.piece.rules());
        let to_aim = self.aim.map_or(Move::default(), |aim| self.graph.measure_displacement(to, aim));
        let compute_rank = |[repeat_count, rule_index]: [u32; 2]| {
            let (jump, factor) = (rules[rule_index as usize].jump, -i64::from(repeat_count));
            (rank_step::<i128>(Move::new(jump.rows * factor, jump.cols * factor), to_aim), rule_index)
        };
        let current = &mut self.linked_moves[size.index(to)];
        if current[0] == 0 || compute_rank(candidate) < compute_rank(*current) {
            (*current, self.links[size.index(to)]) = (candidate, size.index(from) as i32);
        }
    }
}
