//! A field's shortest-path tree: the step of each square, by the fastest method that applies.

use super::backtrack::Backtracker;
use super::rider_links::link_rider_steps;
use super::roots::Roots;
use super::unit_steps::UnitStepper;
use crate::base::memory::{Grow, try_collect, try_filled};
use crate::base::{Distance, DistanceType, Error, Result, Square};
use crate::graph::{Features, Graph};
use crate::grid::Board;
use crate::runtime::{Algorithm, Context};
use crate::store::{DistanceStore, FieldStore, Node};

/// Squares between two progress reports.
const BLOCK_SIZE: usize = 64;

pub(super) struct PathTree<T> {
    pub graph: Graph,
    pub store: FieldStore<T>,
    pub roots: Roots,
    pub distance_type: DistanceType,
    /// If it is not empty, the step of each slot, and `graph` has released its board.
    stored_steps: Vec<Square>,
    /// If `graph` has released its board, each tight edge as its target's slot and its origin, in order of slots.
    stored_edges: Vec<(usize, Node)>,
    /// If `graph` has released its board, why that board's paths cannot be counted.
    pub count_error: Option<Error>,
}

impl<T: Distance> PathTree<T> {
    pub fn new(
        context: &mut Context,
        graph: Graph,
        store: FieldStore<T>,
        roots: Roots,
        distance_type: DistanceType,
    ) -> Result<Self> {
        let mut tree = Self {
            graph,
            store,
            roots,
            distance_type,
            stored_steps: Vec::new(),
            stored_edges: Vec::new(),
            count_error: None,
        };
        // If a few squares kept a large board alive, its next edit would copy it.
        if matches!(tree.store, FieldStore::Sparse(_)) && !tree.graph.has_only(Features::UNIFORM | Features::WRAP) {
            let mut steps = try_collect(tree.store.list_squares())?;
            tree.apply_steps(context, &mut steps)?;
            tree.stored_steps = steps;
            tree.stored_edges = tree.list_tight_edges(context)?;
            tree.count_error = tree.graph.check_no_free_squares().err();
            tree.graph.replace_board(Board::infinite(), &[]);
        }
        Ok(tree)
    }

    /// The distances, if they are an array of move counts.
    pub fn as_move_counts(&self) -> Option<&[i32]> {
        Some(self.store.as_i32_array().filter(|_| self.distance_type == DistanceType::Unweighted)?.1)
    }

    /// Replaces each square by its step. A root or an unreached square stays.
    pub fn apply_steps(&self, context: &mut Context, squares: &mut [Square]) -> Result<()> {
        if !self.stored_steps.is_empty() {
            squares.iter_mut().for_each(|square| *square = self.get_stored_step(*square));
            return Ok(());
        }
        let mut backtracker = Backtracker::new(&self.graph, &self.store, &self.roots);
        let stepper = self.as_move_counts().and_then(|_| UnitStepper::new(&self.graph, &self.store));
        let stepper = stepper.filter(|_| context.should_use(Algorithm::UnitSteps, true));
        stepper.iter().for_each(|_| context.record(Algorithm::UnitSteps));
        let (mut links, mut work_per_square, is_single) = (Vec::new(), 1, squares.len() == 1);
        if let FieldStore::Dense(store) = &self.store
            && self.graph.piece.is_rider()
        {
            // A rider's step scans whole lines. One pass that links every square is linear, and soon cheaper.
            let size = store.area.size;
            if context.should_use(Algorithm::RiderLinks, squares.len() as i64 > 2 * size.rows.min(size.cols)) {
                links = try_filled(store.values.len(), -1)?;
                link_rider_steps(context, &self.graph, store, backtracker.aim, &mut links)?;
                self.roots.entries.iter().for_each(|&(root, _)| links[size.index(root)] = -1);
            } else {
                work_per_square = (size.rows + size.cols) as usize;
            }
        }
        let find_link = |square| {
            let link = usize::try_from(*links.get(self.store.find_slot(square)?)?).ok()?;
            Some(self.graph.board.size()?.square(link))
        };
        for block in squares.chunks_mut(BLOCK_SIZE) {
            for square in block.iter_mut() {
                let step = stepper.as_ref().and_then(|stepper| stepper.find_step(*square, backtracker.aim));
                let step = match step.or_else(|| find_link(*square)) {
                    None if is_single => {
                        backtracker.find_step(*square, |plateaus| plateaus.resolve_square(context, *square))?
                    }
                    None => backtracker
                        .find_step(*square, |plateaus| plateaus.resolve_all(context, self.store.list_squares()))?,
                    step => step,
                };
                *square = step.unwrap_or(*square);
            }
            context.advance(block.len() * work_per_square)?;
        }
        Ok(())
    }

    /// The path from the reached `square` to its root.
    pub fn trace_path(&self, context: &mut Context, square: Square) -> Result<Vec<Square>> {
        if self.stored_steps.is_empty() {
            return Backtracker::new(&self.graph, &self.store, &self.roots).trace_path(context, square);
        }
        try_collect(std::iter::successors(Some(square), |&current| {
            Some(self.get_stored_step(current)).filter(|&step| step != current)
        }))
    }

    /// As [`DistanceStore::list_distinct_predecessors`].
    #[inline]
    pub fn list_predecessors(&self, to: Node, predecessors: &mut Vec<Node>) {
        match &self.store {
            FieldStore::Dense(store) => store.list_distinct_predecessors(&self.graph, to, predecessors),
            store if self.stored_steps.is_empty() => store.list_distinct_predecessors(&self.graph, to, predecessors),
            FieldStore::Sparse(_) => {
                let edges = &self.stored_edges[self.stored_edges.partition_point(|edge| edge.0 < to.slot)..];
                predecessors.extend(edges.iter().take_while(|edge| edge.0 == to.slot).map(|edge| edge.1));
            }
        }
    }

    /// Empty for float distances, whose paths cannot be counted.
    fn list_tight_edges(&self, context: &mut Context) -> Result<Vec<(usize, Node)>> {
        let (mut edges, mut predecessors) = (Vec::new(), Vec::new());
        for node in self.store.list_nodes() {
            self.store.list_distinct_predecessors(&self.graph, node, &mut predecessors);
            predecessors.drain(..).try_for_each(|predecessor| edges.try_push((node.slot, predecessor)))?;
            context.advance(1)?;
        }
        Ok(edges)
    }

    fn get_stored_step(&self, square: Square) -> Square {
        self.store.find(square).map_or(square, |(_, slot)| self.stored_steps[slot])
    }
}
