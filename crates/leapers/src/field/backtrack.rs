//! Traces paths backward through a store of distances.
//!
//! An edge is *tight* if it turns the distance before it into the distance after it. The shortest paths are exactly the
//! chains of tight edges from a root. A square's *step* is the origin of its tight edge that wins the tie-break.

use super::plateau::Plateaus;
use super::roots::Roots;

use crate::base::memory::Grow;
use crate::base::{Error, MAX_PATH, Move, Number, Result, Square};
use crate::graph::{Features, Graph, StepRank, rank_step};
use crate::grid::Layers;
use crate::movement::Rule;
use crate::runtime::{Algorithm, Context};
use crate::store::DistanceStore;

/// The initial capacity of a path, which spares a short one several reallocations.
const INITIAL_PATH_CAPACITY: usize = 32;

pub(crate) struct Backtracker<'a, S: ?Sized> {
    graph: &'a Graph,
    store: &'a S,
    roots: &'a Roots,
    /// The piece's rules in groups of one length, the shortest first. Those of a rider or a volume are one group.
    rule_groups: Vec<&'a [Rule]>,
    /// The square that the tie-break aims at.
    pub aim: Option<Square>,
    plateaus: Plateaus<'a, S>,
}

impl<'a, S: DistanceStore + ?Sized> Backtracker<'a, S> {
    pub fn new(graph: &'a Graph, store: &'a S, roots: &'a Roots) -> Self {
        let (rules, is_one_group) = (graph.piece.rules(), graph.piece.is_rider() || graph.board.layers.is_some());
        let rule_groups =
            rules.chunk_by(|left, right| is_one_group || left.jump.squared_length() == right.jump.squared_length());
        let (aim, plateaus) = (roots.single().map(|root| root.0), Plateaus::new(graph, store, roots));
        Self { graph, store, roots, rule_groups: rule_groups.collect(), aim, plateaus }
    }

    /// The path from the reached `square` to a root, both included.
    pub fn trace_path(&mut self, context: &mut Context, square: Square) -> Result<Vec<Square>> {
        let is_unweighted =
            self.graph.has_only(Features::UNWEIGHTED | Features::UNBOUNDED) && self.graph.board.layers.is_none();
        if let Some((root, _)) =
            self.roots.single().filter(|_| is_unweighted && context.should_use(Algorithm::UnitPath, true))
            && self.aim == Some(root)
            && let [Some(Number::Integer(0)), Some(Number::Integer(distance))] =
                [root, square].map(|square| self.store.get_distance(square))
        {
            return self.store.trace_unit_path(context, self.graph.piece.rules(), [root, square], distance);
        }
        self.plateaus = Plateaus::new(self.graph, self.store, self.roots);
        let (mut path, mut square_count, mut next) = (Vec::with_capacity(INITIAL_PATH_CAPACITY), 0, Some(square));

        while let Some(square) = next {
            square_count += 1;
            if square_count <= MAX_PATH {
                path.try_push(square)?;
            }
            next = self.find_step(square, |plateaus| plateaus.resolve_square(context, square))?;
            context.advance(1)?;
        }
        if square_count > MAX_PATH { Err(Error::PathTooLong(square_count)) } else { Ok(path) }
    }

    /// The step of `square`, or `None` if it is a root or unreached. If the square is on a plateau, `resolve_plateau`
    /// must find its depth.
    #[inline(always)]
    pub(super) fn find_step(
        &mut self,
        square: Square,
        resolve_plateau: impl FnOnce(&mut Plateaus<'a, S>) -> Result<()>,
    ) -> Result<Option<Square>> {
        let found = self.store.find(square).filter(|&(distance, _)| !self.roots.contains(square, distance));
        let Some((distance, slot)) = found else { return Ok(None) };
        if let Some(step) = self.find_best_predecessor(square, distance, |previous, _| previous < distance) {
            return Ok(Some(step));
        }
        std::hint::cold_path();
        if self.plateaus.get_depth(slot).is_none() {
            resolve_plateau(&mut self.plateaus)?;
        }
        let depth = self.plateaus.get_depth(slot).map(|depth| depth - 1);
        Ok(self.find_best_predecessor(square, distance, |_, slot| self.plateaus.get_depth(slot) == depth))
    }

    /// The best tight predecessor whose distance and slot `is_allowed` accepts.
    #[inline]
    fn find_best_predecessor(
        &self,
        square: Square,
        distance: Number,
        is_allowed: impl Fn(Number, usize) -> bool,
    ) -> Option<Square> {
        let to_aim = self.aim.map_or(Move::default(), |aim| self.graph.measure_displacement(square, aim));
        let mut best_step: Option<(StepRank<i128>, Square)> = None;
        // A piece without moves may still follow links.
        for rules in self.rule_groups.iter().copied().chain(self.rule_groups.is_empty().then_some(&[][..])) {
            self.graph.visit_tight_predecessors(
                rules,
                |from| self.store.find(from),
                square,
                distance,
                |edge, previous, slot| {
                    let rank = match self.graph.board.layers {
                        None => rank_step(-edge.displacement, to_aim),
                        Some(layers) => rank_volume_step(layers, edge.to, edge.from, self.aim),
                    };
                    if is_allowed(previous, slot) && best_step.is_none_or(|best_step| rank < best_step.0) {
                        best_step = Some((rank, edge.from));
                    }
                },
            );
            // A longer move can win only by being on the line to the aim.
            if best_step.is_some_and(|(rank, _)| !rank.is_off_line) && !self.graph.features.contains(Features::LINKS) {
                break;
            }
        }
        best_step.map(|(_, step)| step)
    }
}

/// It is out of line, so that the loop for 2-D boards stays small.
#[inline(never)]
fn rank_volume_step(layers: Layers, square: Square, step: Square, aim: Option<Square>) -> StepRank<i128> {
    rank_step(layers.measure_displacement(square, step), layers.measure_displacement(square, aim.unwrap_or(square)))
}
