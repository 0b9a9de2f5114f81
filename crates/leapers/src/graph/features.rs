//! What a query needs of a solver. Each fast path lists the features that it supports, so a new feature is unsupported
//! until someone adds it to that list.

use crate::base::DistanceType;
use crate::grid::{Board, Spacing};
use crate::movement::{Pay, Piece, Rule};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Features: u32 {
        const WALLS = 1;
        const COSTS = 1 << 1;
        const WRAP = 1 << 2;
        /// The board has two regions, which no move joins.
        const REGIONS = 1 << 3;
        /// The board is infinite, or too large for an array.
        const UNBOUNDED = 1 << 4;

        /// The moves have lengths.
        const LENGTHS = 1 << 5;
        /// A square between the two ends of a move can block it.
        const CLEARANCE = 1 << 6;
        const RIDES = 1 << 7;
        /// The piece is not a set of distinct moves of reach 1 whose diagonals share one blocking rule.
        const GENERAL_MOVES = 1 << 8;

        /// Two squares together can block a move.
        const CORNER_PAIRS = 1 << 14;
        /// A move pays for squares between its ends.
        const LINE_COSTS = 1 << 15;
        /// A move's length depends on its row.
        const ROW_LENGTHS = 1 << 16;
        /// A move's rise can block it.
        const ELEVATION = 1 << 17;
        const SLOPE_COSTS = 1 << 18;
        const BLOCKED_MOVES = 1 << 19;
        const LINKS = 1 << 20;

        const INITIAL_DISTANCES = 1 << 9;
        const FLOAT_DISTANCES = 1 << 10;
        const MULTIPLE_SOURCES = 1 << 11;
        const MULTIPLE_GOALS = 1 << 12;
        /// Distances must be final on every shortest path.
        const ALL_PATHS = 1 << 13;
    }
}

impl Features {
    /// Any sources, goals and output with integer distances and no initial ones.
    pub const ANY_ENDPOINTS: Self = Self::MULTIPLE_SOURCES.union(Self::MULTIPLE_GOALS).union(Self::ALL_PATHS);
    /// Every feature that belongs to the query, and not to the graph.
    pub const ANY_QUERY: Self = Self::ANY_ENDPOINTS.union(Self::INITIAL_DISTANCES).union(Self::FLOAT_DISTANCES);
    /// Those of a graph in which every move costs 1, and only its landing square matters.
    pub const UNWEIGHTED: Self = Self::WALLS.union(Self::GENERAL_MOVES);
    /// Those of a graph in which a move is the same from every square, unless it leaves the board.
    pub const UNIFORM: Self = Self::UNBOUNDED.union(Self::LENGTHS).union(Self::GENERAL_MOVES);
    /// Those under which only walls and regions block a move, and only its ends' costs price it.
    pub const GEOMETRIC: Self = Self::UNIFORM
        .union(Self::WALLS)
        .union(Self::COSTS)
        .union(Self::REGIONS)
        .union(Self::CLEARANCE)
        .union(Self::CORNER_PAIRS);
    /// Those under which a move between two open squares is always legal.
    pub const LANDING_ONLY: Self = Self::UNIFORM
        .union(Self::WALLS)
        .union(Self::COSTS)
        .union(Self::WRAP)
        .union(Self::RIDES)
        .union(Self::LINKS)
        .union(Self::LINE_COSTS)
        .union(Self::ROW_LENGTHS);
    /// Those under which a move's cost needs more than its rule's length and the costs of its ends.
    pub const TERRAIN_COSTS: Self = Self::LINE_COSTS.union(Self::ROW_LENGTHS).union(Self::SLOPE_COSTS);
    /// Those under which a path's moves add up to its displacement, and a lower bound follows from that.
    pub const LOCAL: Self =
        Self::GEOMETRIC.union(Self::TERRAIN_COSTS).union(Self::ELEVATION).union(Self::BLOCKED_MOVES);

    pub(super) fn detect(board: &Board, piece: &Piece) -> Self {
        let (rules, reach) = (piece.rules(), piece.reach());
        let diagonals = || rules.iter().filter(|rule| rule.jump.rows != 0 && rule.jump.cols != 0);
        let has_simple_moves = reach.rows.max(reach.cols) == 1
            && rules.len() == piece.moves().len()
            && diagonals().zip(diagonals().skip(1)).all(|(first, second)| first.blocking == second.blocking);
        let (has_obstacles, terrain) = (board.has_walls() || board.has_regions(), &board.terrain);
        let pays_along_lines =
            board.costs().is_some() && piece.pay() == Pay::Mean && rules.iter().any(|rule| !rule.line.is_empty());
        let conditions = [
            (Self::WALLS, board.has_walls()),
            (Self::COSTS, board.costs().is_some()),
            (Self::WRAP, board.wrap().is_some()),
            (Self::REGIONS, board.has_regions()),
            (Self::UNBOUNDED, board.field_size().is_err()),
            (Self::LENGTHS, piece.distance_type() != DistanceType::Unweighted),
            (Self::CLEARANCE, has_obstacles && rules.iter().any(Rule::can_be_blocked)),
            (Self::CORNER_PAIRS, has_obstacles && rules.iter().any(|rule| !rule.corner_pairs.is_empty())),
            (Self::LINE_COSTS, pays_along_lines),
            (Self::ROW_LENGTHS, piece.is_euclidean() && matches!(terrain.spacing, Some(Spacing::Spherical { .. }))),
            (Self::ELEVATION, piece.uses_elevation()),
            (Self::SLOPE_COSTS, piece.slope_rules().cost.is_some()),
            (Self::BLOCKED_MOVES, terrain.blocked_moves.is_some()),
            (Self::LINKS, terrain.links.is_some()),
            (Self::RIDES, piece.is_rider()),
            (Self::GENERAL_MOVES, !has_simple_moves),
        ];
        conditions.into_iter().filter_map(|(feature, is_present)| is_present.then_some(feature)).collect()
    }
}
