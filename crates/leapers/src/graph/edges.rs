//! A square's successors and predecessors. [`Graph::is_legal`] is the only scalar definition of a legal move.

use std::sync::Arc;

use super::cache::Cache;
use super::edge_cost::{Arithmetic, EdgeCostMode};
use super::features::Features;
use super::options::apply_spacing;
use super::row_lengths::RowLengths;
use crate::base::memory::Grow;
use crate::base::{DistanceType, Move, Number, Rectangle, Result, Size, Square};
use crate::grid::{Board, Costs, Edit, Wrap};
use crate::movement::{Pay, Piece, Rule};

#[derive(Clone)]
pub(crate) struct Graph {
    pub board: Board,
    /// Its Euclidean lengths are scaled by the board's spacing.
    pub piece: Piece,
    pub row_lengths: Option<Arc<RowLengths>>,
    pub cost_mode: EdgeCostMode,
    pub features: Features,
    pub cache: Cache,
    /// Whether each edge points against the direction of travel.
    pub is_reversed: bool,
}

/// One legal move.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub from: Square,
    pub to: Square,
    /// The rule's move, times its repeats for a rider. Where the board wraps, it differs from `to - from`.
    pub displacement: Move,
    /// The rule's length, or the whole cost of a link.
    pub length: Number,
    pub kind: EdgeKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum EdgeKind {
    Move,
    /// A walking move whose line crosses squares between its ends.
    Line,
    Link,
}

impl Edge {
    /// One application of `rule`.
    #[inline(always)]
    pub fn new(from: Square, to: Square, rule: &Rule) -> Self {
        let kind = if rule.line.is_empty() { EdgeKind::Move } else { EdgeKind::Line };
        Self { from, to, displacement: rule.jump, length: rule.length, kind }
    }

    /// A move of `length` that pays only for its ends.
    #[inline(always)]
    pub fn from_length(from: Square, to: Square, length: Number) -> Self {
        Self { from, to, displacement: to - from, length, kind: EdgeKind::Move }
    }
}

/// The cache's entry for [`Graph::get_reversed`].
pub(crate) struct ReversedGraph(pub Graph);

impl Graph {
    pub fn new(board: &Board, piece: &Piece) -> Self {
        let cost_mode = match piece.pay() {
            Pay::Landing => EdgeCostMode::Landing,
            Pay::Mean => EdgeCostMode::Mean,
        };
        let (features, cache) = (Features::detect(board, piece), Cache::default());
        let (piece, row_lengths) = apply_spacing(board, piece);
        Self { board: board.clone(), piece, row_lengths, cost_mode, features, cache, is_reversed: false }
    }

    /// The graph of another board and piece, whose edges have the same direction as this one's.
    pub fn derive(&self, board: &Board, piece: &Piece) -> Self {
        Self { cost_mode: self.cost_mode, is_reversed: self.is_reversed, ..Self::new(board, piece) }
    }

    /// The same piece on a part of the board.
    pub fn crop(&self, window: Rectangle) -> Result<Self> {
        Ok(self.derive(&self.board.crop(window)?, &self.piece))
    }

    /// The graph with every edge reversed, at the same cost.
    pub fn get_reversed(&self) -> Result<Arc<ReversedGraph>> {
        let build = || Self {
            cost_mode: self.cost_mode.reverse(),
            is_reversed: !self.is_reversed,
            ..Self::new(&self.board, &self.piece.to_reversed())
        };
        self.cache.get_or_build(|| Ok(ReversedGraph(build())))
    }

    /// Swaps in `board`, which has the size of the previous one and differs from it by `edits`, and keeps the
    /// workspaces. Swapping in the infinite board first releases the memory, so that it can be edited in place.
    pub fn replace_board(&mut self, board: Board, edits: &[Edit]) -> Board {
        self.cache.invalidate(edits.iter().map(|edit| edit.square));
        self.features = Features::detect(&board, &self.piece);
        std::mem::replace(&mut self.board, board)
    }

    pub fn distance_type(&self) -> DistanceType {
        let link_type = self.board.terrain.links.as_ref().map_or(DistanceType::Unweighted, |links| links.distance_type);
        self.piece
            .distance_type()
            .max(self.board.costs().map_or(DistanceType::Unweighted, Costs::distance_type))
            .max(link_type)
    }

    /// Whether the graph has no feature outside `supported`.
    #[inline]
    pub fn has_only(&self, supported: Features) -> bool {
        supported.contains(self.features)
    }

    /// Whether each edge has an opposite. With costs, the two may still differ in cost.
    pub fn is_reversible(&self) -> bool {
        self.find_one_way_rule().is_none() && self.piece.to_reversed() == self.piece
    }

    /// Whether each edge has an opposite of the same cost.
    pub fn is_symmetric(&self) -> bool {
        let has_equal_costs = self.board.costs().map(Costs::bounds).is_none_or(|[min, max]| min == max);
        self.is_reversible()
            && (has_equal_costs || self.cost_mode == EdgeCostMode::Mean)
            && self.piece.slope_rules().has_symmetric_costs()
            && self.board.terrain.links.as_ref().is_none_or(|links| links.is_symmetric)
    }

    /// Whether two edges may join the same squares in the same direction.
    pub fn may_repeat_edges(&self) -> bool {
        !self.has_only(Features::LOCAL) || self.piece.rules().len() > self.piece.moves().len()
    }

    /// Whether one application of `rule` may go from `from` to `to`. Both are open squares.
    #[inline(always)]
    fn is_legal(&self, from: Square, to: Square, rule: &Rule) -> bool {
        self.has_only(Features::LANDING_ONLY) || self.passes_blocking_rules(from, to, rule)
    }

    /// Every rule of movement other than "the landing square is open". It is out of line, so that the loops over
    /// unblockable moves stay in registers.
    #[inline(never)]
    fn passes_blocking_rules(&self, from: Square, to: Square, rule: &Rule) -> bool {
        // These are in the direction of travel, so a rule that tests them also holds in a reversed graph.
        let [departure, arrival] = if self.is_reversed { [to, from] } else { [from, to] };
        let is_clear = |&offset: &Move| self.is_clear(departure, self.apply_move(from, offset));
        let allows_rise = || {
            self.piece
                .slope_rules()
                .allows_move(self.measure_rise(from, to), self.measure_length(from, rule.jump, rule.length))
        };
        self.board.are_in_one_region(departure, arrival)
            && rule.clearance_offsets.iter().all(is_clear)
            && rule.corner_pairs.iter().all(|pair| pair.iter().any(is_clear))
            && (!self.features.contains(Features::ELEVATION) || allows_rise())
            && self.board.terrain.blocked_moves.as_ref().is_none_or(|moves| !moves.contains(departure, arrival))
    }

    /// Whether a move from `from` may pass over `square`.
    #[inline(always)]
    pub fn is_clear(&self, from: Square, square: Square) -> bool {
        self.board.is_open(square) && self.board.are_in_one_region(from, square)
    }

    /// The edge that one application of `rule` makes from the open square `from`, if it is legal.
    #[inline(always)]
    pub fn find_edge(&self, from: Square, rule: &Rule) -> Option<Edge> {
        let to = self.apply_move(from, rule.jump);
        (self.board.is_open(to) && self.is_legal(from, to, rule)).then(|| Edge::new(from, to, rule))
    }

    /// The square from which one legal application of `rule` leads to the open square `to`.
    #[inline(always)]
    fn find_origin(&self, to: Square, rule: &Rule) -> Option<Square> {
        let from = self.apply_move(to, -rule.jump);
        (self.board.is_open(from) && self.is_legal(from, to, rule)).then_some(from)
    }

    /// The edges of `rule` that leave the open square `from`, the shortest first. Only a rider has several.
    #[inline]
    pub fn list_outgoing(&self, from: Square, rule: &Rule) -> impl Iterator<Item = Edge> {
        let extend_ride = move |edge: &Edge| {
            let to = self.find_edge(rule.is_rider().then_some(edge.to)?, rule)?.to;
            (to != from).then_some(Edge { to, displacement: edge.displacement + rule.jump, ..*edge })
        };
        std::iter::successors(self.find_edge(from, rule).filter(|edge| edge.to != from), extend_ride)
    }

    /// The edges of `rule` that arrive at the open square `to`, the shortest first.
    #[inline]
    pub fn list_incoming(&self, to: Square, rule: &Rule) -> impl Iterator<Item = Edge> {
        let extend_back = move |landing: Square, displacement: Move| {
            let from = self.find_origin(landing, rule).filter(|&from| from != to)?;
            Some(Edge { displacement: displacement + rule.jump, ..Edge::new(from, to, rule) })
        };
        std::iter::successors(extend_back(to, Move::default()), move |edge| {
            extend_back(rule.is_rider().then_some(edge.from)?, edge.displacement)
        })
    }

    #[inline]
    pub fn list_successors(&self, from: Square) -> impl Iterator<Item = Edge> {
        self.piece
            .rules()
            .iter()
            .flat_map(move |rule| self.list_outgoing(from, rule))
            .chain(self.list_outgoing_links(from))
    }

    #[inline]
    pub fn list_predecessors(&self, to: Square) -> impl Iterator<Item = Edge> {
        self.piece.rules().iter().flat_map(move |rule| self.list_incoming(to, rule)).chain(self.list_incoming_links(to))
    }

    /// Calls `visit` with every *tight* edge of `rules` or link that arrives at `to`: one that turns the distance before
    /// it into `distance`. `find` returns a square's distance and slot, which `visit` also gets.
    #[inline(always)]
    pub fn visit_tight_predecessors(
        &self,
        rules: &[Rule],
        find: impl Fn(Square) -> Option<(Number, usize)>,
        to: Square,
        distance: Number,
        mut visit: impl FnMut(Edge, Number, usize),
    ) {
        if self.features.contains(Features::LINKS) {
            self.visit_tight_edges(self.list_incoming_links(to), &find, distance, &mut visit);
        }
        for rule in rules {
            if rule.is_rider() {
                self.visit_tight_edges(self.list_incoming(to, rule), &find, distance, &mut visit);
                continue;
            }
            let edge = Edge::new(self.apply_move(to, -rule.jump), to, rule);
            // A square with a distance is open. Few edges are tight, so legality is tested last.
            if let Some((previous, slot)) = find(edge.from)
                && self.is_tight(previous, edge, distance)
                && self.is_legal(edge.from, to, rule)
            {
                visit(edge, previous, slot);
            }
        }
    }

    #[inline(never)]
    fn visit_tight_edges(
        &self,
        edges: impl Iterator<Item = Edge>,
        find: &impl Fn(Square) -> Option<(Number, usize)>,
        distance: Number,
        visit: &mut impl FnMut(Edge, Number, usize),
    ) {
        for edge in edges {
            if let Some((previous, slot)) = find(edge.from).filter(|found| self.is_tight(found.0, edge, distance)) {
                visit(edge, previous, slot);
            }
        }
    }

    #[inline(always)]
    pub fn is_tight(&self, previous: Number, edge: Edge, distance: Number) -> bool {
        previous <= distance && self.extend(previous, edge) == Some(distance)
    }

    /// The distance after `edge`, given `distance` before it. `None` if that overflows.
    #[inline(always)]
    pub fn extend(&self, distance: Number, edge: Edge) -> Option<Number> {
        match distance {
            Number::Integer(_) => self.add_edge_cost::<u64>(distance, edge).map(|sum| Number::Integer(sum as i64)),
            Number::Float(_) => self.add_edge_cost(distance, edge).map(Number::Float),
        }
    }

    #[inline(always)]
    fn add_edge_cost<W: Arithmetic>(&self, distance: Number, edge: Edge) -> Option<W> {
        Some(W::from_number(distance).add(self.compute_edge_cost(edge))).filter(|sum| *sum <= W::MAX)
    }

    #[inline(always)]
    pub fn compute_edge_cost<W: Arithmetic>(&self, edge: Edge) -> W {
        let length = W::from_number(edge.length);
        match self.board.costs() {
            _ if edge.kind == EdgeKind::Link => length,
            _ if self.features.intersects(Features::TERRAIN_COSTS) => {
                W::from_number(self.compute_terrain_cost(edge).into())
            }
            None => length,
            Some(costs) => {
                let get_cost = |square| W::from_number(costs.grid().get(costs.size().index(square)));
                self.cost_mode.compute_cost(length, edge.from, edge.to, get_cost)
            }
        }
    }

    /// Replaces `segment` with the squares that the riding `rule` joins to `square`, in the rule's direction. Each
    /// of them reaches every other in one move. Returns whether they form a cycle around a board that wraps.
    pub fn list_segment(&self, square: Square, rule: &Rule, segment: &mut Vec<Square>) -> Result<bool> {
        segment.clear();
        let mut first = square;
        while let Some(origin) = self.find_origin(first, rule).filter(|&origin| origin != square) {
            segment.try_push(origin)?;
            first = origin;
        }
        segment.reverse();
        segment.try_push(square)?;
        let is_cycle = self.apply_move(square, rule.jump) == segment[0];
        let mut last = square;
        while !is_cycle && let Some(edge) = self.find_edge(last, rule).filter(|edge| edge.to != square) {
            segment.try_push(edge.to)?;
            last = edge.to;
        }
        Ok(is_cycle)
    }

    /// The shortest displacement from `from` to `to`, which may wrap.
    #[inline]
    pub fn measure_displacement(&self, from: Square, to: Square) -> Move {
        let direct = to - from;
        let Some((size, [wraps_rows, wraps_columns])) = self.wrapped_axes() else { return direct };
        let shorten = |wraps: bool, offset: i64, side: i64| match wraps {
            true => (offset + side / 2).rem_euclid(side) - side / 2,
            false => offset,
        };
        Move::new(shorten(wraps_rows, direct.rows, size.rows), shorten(wraps_columns, direct.cols, size.cols))
    }

    /// The board's size, and whether its rows and its columns wrap, if either does.
    #[inline]
    pub fn wrapped_axes(&self) -> Option<(Size, [bool; 2])> {
        let wrap = self.board.wrap()?;
        Some((self.board.size()?, [wrap != Wrap::Cols, wrap != Wrap::Rows]))
    }

    /// The square that `jump` leads to from `from`. It is off the board if the move crosses a side that does not wrap.
    #[inline(always)]
    pub fn apply_move(&self, from: Square, jump: Move) -> Square {
        let to = from + jump;
        let crosses_side = self.board.wrap().is_some() && self.board.size().is_some_and(|size| !size.contains(to));
        if crosses_side { self.wrap_square(to) } else { to }
    }

    #[inline(never)]
    fn wrap_square(&self, square: Square) -> Square {
        let Some((size, [wraps_rows, wraps_columns])) = self.wrapped_axes() else { return square };
        // A move is rarely longer than the board, so the division is rarely needed.
        let wrap = |wraps: bool, coordinate: i64, side: i64| match coordinate {
            _ if !wraps || (0..side).contains(&coordinate) => coordinate,
            _ if (-side..0).contains(&coordinate) => coordinate + side,
            _ if (side..2 * side).contains(&coordinate) => coordinate - side,
            _ => coordinate.rem_euclid(side),
        };
        Square::new(wrap(wraps_rows, square.row, size.rows), wrap(wraps_columns, square.col, size.cols))
    }
}
