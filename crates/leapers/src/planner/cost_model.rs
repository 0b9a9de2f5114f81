//! Estimates of whether a solver is promising for a query, and of its budget. The constants were measured with AVX2.

use crate::base::{DistanceType, MAX_WINDOW, Rectangle};
use crate::graph::{Features, Goals, Graph, OutputKind, ValidatedSources};
use crate::index::{Components, PathIndex};
use crate::solver::{AStar, EachPair, PairForm};
use crate::transform::window::{compute_steinitz_margin, enclose_endpoints};

/// Squares of a uniform board, up to which it is searched directly and not reduced.
pub(super) const MAX_SMALL_BOARD: i64 = 1 << 20;
/// Squares that a solver on arrays sets up in the time that A* takes for about ten of its own. A* goes first, and may
/// take that long.
pub(super) const SETUP_SQUARES_PER_ASTAR_SQUARE: i64 = 512;
const MIN_ASTAR_BUDGET: u64 = 32;

/// The budget of A* with an index in an unweighted graph.
const MAX_EXPANSIONS_PER_MOVE: u64 = 3;
/// On a larger unweighted board, the cache misses of A* cost more than the landmarks save.
const MAX_CACHED_LANDMARK_SQUARES: i64 = 100_000;
/// The maximum ratio of the typical cost to the minimum, for A* without an index.
const MAX_ASTAR_COST_RATIO: f64 = 1.25;

/// The minimum side of a board for tile sweeps. Below it, tiles would be mostly padding.
const MIN_SWEEP_SIDE: i64 = 12;
/// The maximum edge cost for a field that will outgrow 16 bits. Above it, the distances of one tile often do not fit.
const MAX_REBASED_EDGE_COST: f64 = 512.0;
/// Squares of a board, up to which setting up breadth-first search costs more than the sweeps can lose.
const MAX_ALWAYS_SWEPT: i64 = 1 << 14;
/// The fraction of 2 x 2 blocks with a corner, from which a tile needs many sweeps. Real maps have under 0.1, and 10% of
/// random walls give 0.3.
const MAX_CORNER_FRACTION: f64 = 0.2;
/// Squares for each source, below which the sources' regions meet in most tiles, so that those are visited again.
const MIN_SQUARES_PER_SOURCE: i64 = 2048;

/// The maximum rows or columns between the endpoints of a direct path. Past it, a wall is likely to be in the way.
const MAX_DIRECT_DISTANCE: i64 = 64;

/// The maximum rows or columns between the endpoints of a jump point search among noisy walls.
const MAX_NOISY_JUMP_DISTANCE: i64 = 160;

#[derive(Clone, Copy)]
pub(super) struct Query<'a> {
    pub graph: &'a Graph,
    pub sources: &'a ValidatedSources,
    /// `None` for a field.
    pub goals: Option<Goals<'a>>,
}

impl Query<'_> {
    pub fn features(self) -> Features {
        let mut features = self.graph.features;
        features.set(Features::INITIAL_DISTANCES, !self.sources.initial.is_empty());
        features.set(Features::FLOAT_DISTANCES, self.sources.distance_type == DistanceType::Float);
        features.set(Features::MULTIPLE_SOURCES, self.sources.squares.len() > 1);
        features.set(Features::MULTIPLE_GOALS, self.goals.is_some_and(|goals| goals.squares.len() > 1));
        features.set(Features::ALL_PATHS, self.goals.is_some_and(|goals| goals.output_kind == OutputKind::AllPaths));
        features
    }

    /// The area of the first window that a path search would use.
    fn measure_window(self) -> Option<i64> {
        let bounding_box = enclose_endpoints(self.sources, self.goals?);
        Some(bounding_box.expand(compute_steinitz_margin(self.graph), self.graph.board.size()).area())
    }
}

/// The budget of a solver, or `None` if it is not promising.
pub(super) type Estimate = fn(Query) -> Option<u64>;

pub(super) fn count_squares(graph: &Graph) -> i64 {
    graph.board.size().map_or(i64::MAX, |size| Rectangle::from(size).area())
}

pub(super) fn accept_always(_: Query) -> Option<u64> {
    Some(u64::MAX)
}

pub(super) fn accept_indexed_graph(Query { graph, .. }: Query) -> Option<u64> {
    (graph.cache.get::<PathIndex>().is_some() || graph.cache.get::<Components>().is_some()).then_some(u64::MAX)
}

pub(super) fn accept_large_board(query: Query) -> Option<u64> {
    (count_squares(query.graph) > MAX_SMALL_BOARD).then_some(u64::MAX)
}

pub(super) fn estimate_direct_path(Query { sources, goals, .. }: Query) -> Option<u64> {
    let offset = goals?.squares[0] - sources.squares[0];
    (offset.rows.abs().max(offset.cols.abs()) <= MAX_DIRECT_DISTANCE).then_some(u64::MAX)
}

pub(super) fn estimate_each_pair(query @ Query { graph, sources, goals }: Query) -> Option<u64> {
    let pair_count = (sources.squares.len() as i64).saturating_mul(goals?.squares.len() as i64);
    let is_unbounded = graph.features.contains(Features::UNBOUNDED);
    let has_closed_form = !query.features().intersects(Features::FLOAT_DISTANCES | Features::ALL_PATHS)
        && PairForm::new(graph.board.size(), &graph.piece).is_some_and(PairForm::is_constant_time);
    let is_promising = is_unbounded || has_closed_form && pair_count < count_squares(graph) / EachPair::WORK_PER_PAIR;
    // One search of the window around all endpoints takes over, unless that window is too large.
    let window_area = query.measure_window().filter(|_| is_promising)?;
    Some(if is_unbounded && window_area > MAX_WINDOW { u64::MAX } else { window_area as u64 / 4 })
}

/// Near endpoints should not pay for a window that long moves make large.
pub(super) fn estimate_astar_before_window(query: Query) -> Option<u64> {
    accept_large_board(query).filter(|_| query.graph.has_only(Features::UNIFORM))?;
    compute_astar_budget(query.measure_window()?)
}

/// Near endpoints should not pay for initializing an array of the whole board.
pub(super) fn estimate_astar_before_dijkstra(query: Query) -> Option<u64> {
    compute_astar_budget(count_squares(query.graph))
}

/// Among noisy walls most squares are jump points, so the tile sweeps are faster to a far goal, unless there is an index.
pub(super) fn estimate_jump_point_search(query @ Query { graph, sources, goals }: Query) -> Option<u64> {
    let offset = goals?.squares[0] - sources.squares[0];
    let loses_to_sweeps = offset.rows.abs().max(offset.cols.abs()) > MAX_NOISY_JUMP_DISTANCE
        && graph.board.bitmap().is_some_and(|open| open.estimate_corner_fraction() > MAX_CORNER_FRACTION)
        && graph.cache.get::<PathIndex>().is_none();
    accept_without_limit(query).filter(|_| !loses_to_sweeps)
}

pub(super) fn accept_without_limit(query: Query) -> Option<u64> {
    query.sources.limit.is_none().then_some(u64::MAX)
}

/// In an unweighted graph, A* beats the bit-parallel solvers only if its bound is nearly exact, so its budget is small.
pub(super) fn estimate_indexed_astar(query @ Query { graph, .. }: Query) -> Option<u64> {
    let budget = match (graph.has_only(Features::UNWEIGHTED), graph.features.contains(Features::GENERAL_MOVES)) {
        (true, _) if count_squares(graph) > MAX_CACHED_LANDMARK_SQUARES => return None,
        (true, _) => MAX_EXPANSIONS_PER_MOVE,
        // The sweeps also use the landmarks, and are faster.
        (false, false) if graph.has_only(Features::GEOMETRIC) => return None,
        (false, _) if estimate_edge_sweep(query).is_some() => return None,
        (false, _) => u64::MAX,
    };
    graph.cache.get::<PathIndex>()?;
    accept_without_limit(query).map(|_| budget)
}

/// Without an index, A* beats Dijkstra's search if the minimum cost, which scales its heuristic, is near the typical one.
/// Endpoints in a straight line are left to the solver that has the tie-break.
pub(super) fn estimate_table_astar(query @ Query { graph, sources, goals }: Query) -> Option<u64> {
    let is_promising = count_squares(graph) > MAX_ALWAYS_SWEPT
        && graph.board.layers.is_none()
        && !(goals?.squares[0] - sources.squares[0]).is_straight()
        && graph.typical_cost() <= MAX_ASTAR_COST_RATIO * graph.cost_bounds()[0];
    accept_without_limit(query).filter(|_| is_promising)
}

pub(super) fn compute_astar_budget(setup_squares: i64) -> Option<u64> {
    let budget = (setup_squares / SETUP_SQUARES_PER_ASTAR_SQUARE) as u64;
    (budget >= MIN_ASTAR_BUDGET).then_some(budget.min(AStar::MAX_BUDGET))
}

pub(super) fn estimate_sweep(query @ Query { graph, sources, goals }: Query) -> Option<u64> {
    let (size, square_count) = (graph.board.size()?, count_squares(graph));
    let has_noisy_walls = || {
        graph.piece.family().is_some()
            && graph.board.bitmap().is_some_and(|open| open.estimate_corner_fraction() > MAX_CORNER_FRACTION)
    };
    let loses_to_bfs = goals.is_none()
        && (Features::UNWEIGHTED | Features::ANY_ENDPOINTS).contains(query.features())
        && square_count > MAX_ALWAYS_SWEPT
        && (sources.squares.len() as i64 * MIN_SQUARES_PER_SOURCE > square_count || has_noisy_walls());
    // Nanoseconds for each square in the solver that would take over, as measured on mazes.
    let fallback_cost = match (sources.distance_type, graph.board.costs()) {
        (DistanceType::Unweighted, _) => 6,
        (_, None) => 16,
        (_, Some(_)) => 32,
    };
    // That solver has no heuristic, so toward a goal it visits about three squares for every two that the sweeps do.
    let budget = if goals.is_some() { fallback_cost * 3 / 2 } else { fallback_cost };
    (size.rows.min(size.cols) >= MIN_SWEEP_SIDE && !loses_to_bfs).then_some(budget)
}

/// It serves float distances, unless the other sweeps have already fallen back.
pub(super) fn estimate_edge_sweep(Query { graph, sources, .. }: Query) -> Option<u64> {
    let (size, reach) = (graph.board.size()?, graph.piece.reach());
    let has_faster_sweep = graph.has_only(Features::GEOMETRIC - Features::GENERAL_MOVES);
    let is_promising = sources.distance_type == DistanceType::Float
        && !has_faster_sweep
        && reach.rows.max(reach.cols) <= 2
        && size.rows.min(size.cols) >= MIN_SWEEP_SIDE;
    // Nanoseconds for each move of a square in Dijkstra's search, which has no table for terrain costs.
    let move_cost = if graph.features.intersects(Features::TERRAIN_COSTS) { 24 } else { 8 };
    is_promising.then_some(move_cost * graph.piece.rules().len() as u64)
}

pub(super) fn estimate_integer_sweep(query @ Query { graph, sources, goals }: Query) -> Option<u64> {
    let size = graph.board.size()?;
    let is_likely_to_fit = goals.is_some()
        || sources.limit.is_some()
        || sources.squares.len() > 1
        || graph.edge_cost_bounds()[1] <= MAX_REBASED_EDGE_COST
        || graph.typical_edge_cost() * size.rows.max(size.cols) as f64 / 2.0 < u16::MAX.into();
    estimate_sweep(query).filter(|_| is_likely_to_fit)
}
