//! The cost of every edge in a patch. This is the vector form of legality and of edge costs under every local rule.

use std::ops::Range;

use fearless_simd::Simd;

use super::patch::{Line, MAX_REACH, Plane, SIDE, Sweep, Weights};
use crate::base::{Move, Size, Square};
use crate::graph::{EdgeCostMode, Features, Graph};
use crate::grid::STRIP;
use crate::movement::Rule;

const ZERO: Move = Move::new(0, 0);

pub(crate) struct PatchEdges<'a> {
    graph: &'a Graph,
    size: Size,
    /// By axis and direction, as [`relax_patch`](super::patch::relax_patch) takes them, and the rule of each move.
    pub(super) sweeps: [[Sweep; 2]; 2],
    rules: [[Vec<&'a Rule>; 2]; 2],
    planes: Box<[Planes; 2]>,
}

/// A patch's inputs along one axis.
#[derive(Default)]
struct Planes {
    /// Infinity for a wall.
    costs: Plane,
    /// Infinity for a wall, and otherwise 0. It is loaded only if the patch has a wall.
    walls: Plane,
    heights: Plane,
}

/// The lines and lanes of `offset` along `axis`.
#[inline(always)]
fn orient_offset(offset: Move, axis: usize) -> Move {
    if axis == 0 { offset } else { Move::new(offset.cols, offset.rows) }
}

/// Of the patch that begins at `first`, the lines or lanes that are on a board with this `side`.
#[inline(always)]
pub(super) fn clip_range(first: i64, side: i64) -> Range<usize> {
    (-first).max(0) as usize..(side - first).min(SIDE as i64) as usize
}

impl<'a> PatchEdges<'a> {
    /// Links are left to the caller.
    pub const SUPPORTED_FEATURES: Features =
        Features::LOCAL.union(Features::LINKS).difference(Features::REGIONS).difference(Features::UNBOUNDED);

    pub fn supports(graph: &Graph) -> bool {
        // A quartered length must stay above 0, or it would turn an infinite cost into NaN.
        graph.has_only(Self::SUPPORTED_FEATURES)
            && Self::compute_halo_width(graph) <= MAX_REACH as i64
            && graph.length_bounds()[0].is_normal()
    }

    pub fn compute_halo_width(graph: &Graph) -> i64 {
        graph.piece.reach().rows.max(graph.piece.reach().cols)
    }

    pub fn compute_tile_side(graph: &Graph) -> i64 {
        SIDE as i64 - 2 * Self::compute_halo_width(graph)
    }

    /// The weights for the four sweeps.
    pub(super) fn new_for_sweeps(graph: &'a Graph, size: Size) -> Self {
        // A diagonal is in the sweeps of both axes, so that each octant's paths need only one sweep.
        Self::new(graph, size, |jump, _| (jump.rows.abs() >= jump.cols.abs()).then_some(usize::from(jump.rows > 0)))
    }

    /// The weights for [`PatchEdges::list_row_weights`].
    pub fn new_for_rows(graph: &'a Graph, size: Size) -> Self {
        Self::new(graph, size, |_, axis| (axis == 0).then_some(0))
    }

    /// `select_direction` gets a move in the lines and lanes of an axis, and that axis.
    fn new(graph: &'a Graph, size: Size, select_direction: impl Fn(Move, usize) -> Option<usize>) -> Self {
        let mut edges =
            Self { graph, size, sweeps: Default::default(), rules: Default::default(), planes: Default::default() };
        for (rule, axis) in graph.piece.rules().iter().flat_map(|rule| [(rule, 0), (rule, 1)]) {
            let jump = orient_offset(rule.jump, axis);
            if let Some(direction) = select_direction(jump, axis) {
                edges.sweeps[axis][direction].push((jump, Weights([[0.0; SIDE]; SIDE])));
                edges.rules[axis][direction].push(rule);
            }
        }
        edges
    }

    /// Each rule's move in order, with the cost of its edge into each square of the patch.
    pub fn list_row_weights(&self) -> impl DoubleEndedIterator<Item = (Move, &[[f64; SIDE]; SIDE])> {
        self.sweeps[0][0].iter().map(|(jump, weights)| (*jump, &weights.0))
    }

    /// Computes the weights of the patch whose top left square is `first`. That may be off the board.
    #[inline(always)]
    pub fn load<S: Simd>(&mut self, simd: S, first: Square) {
        let has_walls = self.load_planes(simd, first);
        for (axis, direction) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            for ((_, weights), rule) in self.sweeps[axis][direction].iter_mut().zip(&self.rules[axis][direction]) {
                compute_weights(self.graph, &self.planes[axis], has_walls, rule, axis, first, weights);
            }
        }
        let Some(blocked_moves) = &self.graph.board.terrain.blocked_moves else { return };
        for row in first.row..first.row + SIDE as i64 {
            for edge in
                blocked_moves.find_in_row(Square::new(row, first.col), first.col + SIDE as i64, self.graph.is_reversed)
            {
                for (axis, sweeps) in self.sweeps.iter_mut().enumerate() {
                    let (blocked_jump, target) =
                        (orient_offset(edge.to - edge.from, axis), orient_offset(edge.to - first, axis));
                    for (_, weights) in sweeps.iter_mut().flatten().filter(|(jump, _)| *jump == blocked_jump) {
                        let weight =
                            weights.0.get_mut(target.rows as usize).and_then(|line| line.get_mut(target.cols as usize));
                        weight.into_iter().for_each(|weight| *weight = f64::INFINITY);
                    }
                }
            }
        }
    }

    /// Returns whether the patch has a wall, or a square off the board.
    #[inline(always)]
    fn load_planes<S: Simd>(&mut self, simd: S, first: Square) -> bool {
        let (board, [rows, columns]) = (&self.graph.board, &mut *self.planes);
        let (lanes, mut open_masks) = (clip_range(first.col, self.size.cols), [0u32; SIDE]);
        for line in clip_range(first.row, self.size.rows) {
            let start = first + Move::new(line as i64, lanes.start as i64);
            let (index, column) = (self.size.index(start), start.col as usize);
            match board.costs() {
                Some(costs) => costs.grid().read_floats(index, &mut rows.costs.get_line_mut(line)[lanes.clone()]),
                None => rows.costs.get_line_mut(line).fill(1.0),
            }
            if let Some(elevation) = &board.terrain.elevation {
                elevation.heights.read_floats(index, &mut rows.heights.get_line_mut(line)[lanes.clone()]);
            }
            let open_bits = board.bitmap().map_or(u64::MAX, |open| {
                let read_word =
                    |strip: usize| u64::from(open.strip(strip.min(self.size.strip_count() - 1))[start.row as usize]);
                (read_word(column / STRIP) | read_word(column / STRIP + 1) << STRIP) >> (column % STRIP)
            });
            open_masks[line] = (open_bits as u32 & ((1 << lanes.len()) - 1)) << lanes.start;
        }
        let has_walls = open_masks != [(1 << SIDE) - 1; SIDE];
        if has_walls {
            for (line, open) in open_masks.into_iter().enumerate() {
                let (walls, costs) = (rows.walls.get_line_mut(line), rows.costs.get_line_mut(line));
                for lane in 0..SIDE {
                    let is_open = u64::from(open) & 1 << lane != 0;
                    (walls[lane], costs[lane]) =
                        if is_open { (0.0, costs[lane]) } else { (f64::INFINITY, f64::INFINITY) };
                }
            }
            rows.walls.transpose_all(simd, &mut columns.walls);
        }
        rows.costs.transpose_all(simd, &mut columns.costs);
        if board.has_elevation() {
            rows.heights.transpose_all(simd, &mut columns.heights);
        }
        has_walls
    }
}

/// `Graph::compute_terrain_cost` does the same operations in the same order. An edge from a wall, or from outside the
/// patch, may get any weight but NaN, since its origin is unreached.
#[inline(always)]
fn compute_weights(
    graph: &Graph,
    planes: &Planes,
    has_walls: bool,
    rule: &Rule,
    axis: usize,
    first: Square,
    out: &mut Weights,
) {
    let origin = -orient_offset(rule.jump, axis);
    let mut row_lengths = [rule.length.to_f64(); SIDE];
    if let Some(lengths) = &graph.row_lengths {
        let (lengths, first_row) = (lengths.get_lengths(rule.jump), first.row - rule.jump.rows.max(0));
        row_lengths =
            std::array::from_fn(|index| lengths.get((first_row + index as i64) as usize).copied().unwrap_or(1.0));
    }
    let cost_mode = if graph.board.costs().is_some() { graph.cost_mode } else { EdgeCostMode::Landing };
    let line_square = rule.line.first().filter(|_| graph.features.contains(Features::LINE_COSTS));
    let (slope_rules, end_fraction) = (graph.piece.slope_rules(), rule.end_fraction());
    for (line, weights) in out.0.iter_mut().enumerate() {
        let lengths = if axis == 0 { [row_lengths[line]; SIDE] } else { row_lengths };
        let (from, to) = (planes.costs.get_line(line, origin), planes.costs.get_line(line, ZERO));
        match (line_square, cost_mode) {
            // Within a reach of 2, half a line has one square.
            (Some(&(offset, weight)), _) => {
                let offset = orient_offset(offset, axis);
                let (near, far) = (planes.costs.get_line(line, origin + offset), planes.costs.get_line(line, -offset));
                fill_line(weights, |lane| {
                    lengths[lane] * end_fraction * (from[lane] + to[lane] + weight * (near[lane] + far[lane]))
                });
            }
            (None, EdgeCostMode::Mean) => fill_line(weights, |lane| {
                EdgeCostMode::Mean.compute_cost(lengths[lane], from[lane], to[lane], |cost| cost)
            }),
            (None, EdgeCostMode::Landing) => fill_line(weights, |lane| lengths[lane] * to[lane]),
            (None, EdgeCostMode::Leaving) => {
                fill_line(
                    weights,
                    |lane| if to[lane] < f64::INFINITY { lengths[lane] * from[lane] } else { f64::INFINITY },
                );
            }
        }
        if has_walls {
            let get_walls = |offset: Move| planes.walls.get_line(line, origin + orient_offset(offset, axis));
            for walls in rule.clearance_offsets.iter().map(|&offset| get_walls(offset)) {
                update_line(weights, |lane, weight| weight + walls[lane]);
            }
            for [left, right] in rule.corner_pairs.iter().map(|pair| pair.map(get_walls)) {
                update_line(weights, |lane, weight| {
                    weight + if left[lane] < right[lane] { left[lane] } else { right[lane] }
                });
            }
        }
        if graph.features.contains(Features::ELEVATION) {
            let (from, to) = (planes.heights.get_line(line, origin), planes.heights.get_line(line, ZERO));
            let (departures, arrivals) = if graph.is_reversed { (to, from) } else { (from, to) };
            let (mut rises, mut slopes, [min_rise, max_rise]) = ([0.0; SIDE], [0.0; SIDE], slope_rules.rise_bounds());
            fill_line(&mut rises, |lane| arrivals[lane] - departures[lane]);
            if let Some(slope_cost) = &slope_rules.cost {
                fill_line(&mut slopes, |lane| rises[lane] / lengths[lane]);
                let factors = slope_cost.compute_factors(&slopes);
                update_line(weights, |lane, weight| weight * factors[lane]);
                mask_line(weights, &slopes, slope_cost.slope_bounds());
            }
            mask_line(weights, &rises, [min_rise, max_rise]);
        }
    }
}

#[inline(always)]
fn fill_line(line: &mut Line, compute: impl Fn(usize) -> f64) {
    update_line(
        line,
        #[inline(always)]
        |lane, _| compute(lane),
    );
}

/// The results go through a copy, which shows the compiler that they overlap no input.
#[inline(always)]
fn update_line(line: &mut Line, compute: impl Fn(usize, f64) -> f64) {
    let mut results = *line;
    for (lane, result) in results.iter_mut().enumerate() {
        *result = compute(lane, *result);
    }
    *line = results;
}

/// Sets each weight to infinity unless its element of `values` is within the bounds.
#[inline(always)]
fn mask_line(weights: &mut Line, values: &Line, [min, max]: [f64; 2]) {
    update_line(
        weights,
        |lane, weight| if (min <= values[lane]) & (values[lane] <= max) { weight } else { f64::INFINITY },
    );
}
