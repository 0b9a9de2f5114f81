//! Bounds on a graph's distances that need no search.

use super::edges::Graph;
use super::features::Features;
use crate::base::{DistanceType, MAX_COORDINATE, MAX_SQUARES, Move};
use crate::grid::Costs;
use crate::movement::{Rule, SlopeCost};

/// A norm that no distance is below: `major_weight` for each line along the longer axis of a displacement, and
/// `minor_weight` along the other, or else `sum_weight` along both. It is exact for the wazir, the king and `octile` on
/// an open board.
#[derive(Clone, Copy)]
pub(crate) struct LowerBound {
    pub major_weight: f64,
    pub minor_weight: f64,
    sum_weight: f64,
    min_edge_cost: f64,
    /// The maximum number of moves that each round a distance.
    max_rounded_moves: f64,
}

impl LowerBound {
    /// Integer distances are not rounded, so only the bound itself is.
    pub fn for_distance_type(self, distance_type: DistanceType) -> Self {
        if distance_type == DistanceType::Float { self } else { Self { max_rounded_moves: 2.0, ..self } }
    }

    #[inline]
    pub fn evaluate(self, displacement: Move) -> f64 {
        let (rows, columns) = (displacement.rows.abs() as f64, displacement.cols.abs() as f64);
        let [major, minor] = if rows > columns { [rows, columns] } else { [columns, rows] };
        let [first, second] =
            [self.major_weight * major + self.minor_weight * minor, self.sum_weight * (major + minor)];
        if first > second { first } else { second }
    }

    /// A lower bound, even after rounding, for a path that begins at `initial` and adds at least `increase`.
    pub fn round_down(self, initial: f64, increase: f64) -> f64 {
        let distance = initial + increase.max(0.0);
        distance - self.compute_slack(initial, distance)
    }

    /// How far rounding may leave a distance below its bound, if the distances along its path are in `first..=last`.
    #[inline]
    pub fn compute_slack(self, first: f64, last: f64) -> f64 {
        // A move loses at most half a unit in the last place. The rest covers the rounding of the bound itself.
        let error_per_move = 4.0 * f64::EPSILON * first.abs().max(last.abs()).max(f64::MIN_POSITIVE);
        // If a move adds more than it loses, the increase bounds the number of moves. Otherwise only the squares do.
        let is_increasing = 2.0 * error_per_move < self.min_edge_cost;
        let move_count = if is_increasing { 2.0 * (last - first) / self.min_edge_cost + 2.0 } else { f64::MAX };
        error_per_move * move_count.clamp(2.0, self.max_rounded_moves)
    }
}

/// A linear function of a displacement that no distance is below: one facet of the convex hull of the moves, each
/// divided by its length. For the knight on a diagonal it is (rows + columns) / 3.
#[derive(Clone, Copy)]
pub(crate) struct LinearBound {
    row_weight: f64,
    column_weight: f64,
}

impl LinearBound {
    /// The facet that is highest at `direction`. The graph is uniform.
    pub fn new(graph: &Graph, direction: Move) -> Self {
        /// Facets are sought among so many moves, which bounds the cubic time. Any candidate is scaled to be valid.
        const MAX_MOVES: usize = 24;
        let scale = |rule: &Rule| [rule.jump.rows, rule.jump.cols].map(|part| part as f64 / rule.length.to_f64());
        let list_points = || graph.piece.rules().iter().rev().map(scale);
        let mut best_bound = Self { row_weight: 0.0, column_weight: 0.0 };
        for first in list_points().take(MAX_MOVES) {
            for second in list_points().take(MAX_MOVES) {
                let normal = [first[1] - second[1], second[0] - first[0]];
                let bound_dot_product = |point: [f64; 2]| {
                    let terms = [normal[0] * point[0], normal[1] * point[1]];
                    terms[0] + terms[1] + 4.0 * f64::EPSILON * (terms[0].abs() + terms[1].abs())
                };
                let support = list_points().map(bound_dot_product).fold(0.0, f64::max);
                let facet = Self { row_weight: normal[0] / support, column_weight: normal[1] / support };
                let value = facet.evaluate(direction);
                if support.is_normal() && value.is_finite() && value > best_bound.evaluate(direction) {
                    best_bound = facet;
                }
            }
        }
        best_bound
    }

    #[inline]
    pub fn evaluate(self, offset: Move) -> f64 {
        self.row_weight * offset.rows as f64 + self.column_weight * offset.cols as f64 - self.bound_error(offset)
    }

    /// An upper bound on the rounding error of the linear function at `offset`.
    #[inline]
    pub fn bound_error(self, offset: Move) -> f64 {
        let magnitude = (self.row_weight * offset.rows as f64).abs() + (self.column_weight * offset.cols as f64).abs();
        16.0 * f64::EPSILON * magnitude
    }
}

impl Graph {
    /// Bounds on the minimum and the maximum cost of an edge.
    pub fn edge_cost_bounds(&self) -> [f64; 2] {
        let ([min_length, max_length], [min_cost, max_cost]) = (self.length_bounds(), self.cost_bounds());
        let [min_factor, max_factor] = self.slope_factor_bounds();
        let [min_link, max_link] =
            self.board.terrain.links.as_ref().map_or([f64::INFINITY, 0.0], |links| links.cost_bounds);
        [(min_length * min_cost * min_factor).min(min_link), (max_length * max_cost * max_factor).max(max_link)]
    }

    /// The minimum and the maximum length of a move.
    pub fn length_bounds(&self) -> [f64; 2] {
        let lengths = self.piece.rules().iter().map(|rule| rule.length.to_f64());
        let max_row_length = self.row_lengths.as_ref().map_or(0.0, |lengths| lengths.max_length);
        [lengths.clone().reduce(f64::min).unwrap_or(1.0), lengths.reduce(f64::max).unwrap_or(1.0).max(max_row_length)]
    }

    /// The least that a unit of length can cost.
    fn min_unit_cost(&self) -> f64 {
        // The margin covers the rounding of a line's weighted sum, and of the product with a slope's factor.
        let margin = if self.features.intersects(Features::TERRAIN_COSTS) { 1.0 - 1e-9 } else { 1.0 };
        self.cost_bounds()[0] * self.slope_factor_bounds()[0] * margin
    }

    /// Bounds on the minimum and the maximum cost of a square.
    pub fn cost_bounds(&self) -> [f64; 2] {
        self.board.costs().map_or([1.0; 2], Costs::bounds)
    }

    /// What the shortest move costs on a typical square.
    pub fn typical_edge_cost(&self) -> f64 {
        // Near a pole, the shortest move is far shorter than the typical one.
        let [min_length, max_length] = self.length_bounds();
        self.typical_cost() * if self.row_lengths.is_some() { max_length / 2.0 } else { min_length }
    }

    /// What a unit of length typically costs. Unlike the maximum, it ignores huge costs that stand for walls or cliffs.
    pub fn typical_cost(&self) -> f64 {
        const TYPICAL_SLOPE: f64 = 0.1;
        let slope_cost = self.piece.slope_rules().cost.as_ref();
        let compute_factor = |slope_cost: &SlopeCost| {
            slope_cost.compute_factor(TYPICAL_SLOPE.clamp(slope_cost.slope_bounds()[0], slope_cost.slope_bounds()[1]))
        };
        self.sample_median_cost() * slope_cost.map_or(1.0, compute_factor)
    }

    /// The median cost of a sample of the open squares that are not free.
    fn sample_median_cost(&self) -> f64 {
        const SAMPLE_COUNT: i64 = 31;
        let Some(costs) = self.board.costs() else { return 1.0 };
        let (size, mut samples, mut count) =
            (costs.size(), [costs.bounds()[usize::from(costs.bounds()[0] == 0.0)]; SAMPLE_COUNT as usize], 0);
        for index in 0..SAMPLE_COUNT {
            // Each sample has a row and a column of its own, and 12 scatters the columns.
            let square =
                (index * size.rows / SAMPLE_COUNT, index * 12 % SAMPLE_COUNT * size.cols / SAMPLE_COUNT).into();
            if self.board.is_open(square) && costs.grid().get_float(size.index(square)) > 0.0 {
                samples[count] = costs.grid().get(size.index(square)).to_f64();
                count += 1;
            }
        }
        *samples[..count.max(1)].select_nth_unstable_by(count / 2, f64::total_cmp).1
    }

    /// The bound is 0 where a feature could make a path shorter than its displacement suggests.
    pub fn lower_bound(&self) -> LowerBound {
        let (min_edge_cost, rules) = (self.edge_cost_bounds()[0], self.piece.rules());
        let zero = LowerBound {
            major_weight: 0.0,
            minor_weight: 0.0,
            sum_weight: 0.0,
            min_edge_cost,
            max_rounded_moves: MAX_SQUARES as f64,
        };
        if !self.has_only(Features::LOCAL | Features::WRAP) || rules.is_empty() || !min_edge_cost.is_normal() {
            return zero;
        }
        let moves = rules.iter().map(|rule| {
            let (rows, columns) = (rule.jump.rows.abs() as f64, rule.jump.cols.abs() as f64);
            (rule.length.to_f64(), rows.max(columns), rows.min(columns))
        });
        let major_weight = moves.clone().map(|(length, major, _)| length / major).fold(f64::INFINITY, f64::min);
        let sum_weight =
            moves.clone().map(|(length, major, minor)| length / (major + minor)).fold(f64::INFINITY, f64::min);
        let oblique_moves = moves.filter(|&(.., minor)| minor > 0.0);
        let minor_weights = oblique_moves.map(|(length, major, minor)| (length - major_weight * major) / minor);
        let minor_weight = minor_weights.fold(major_weight, f64::min).max(0.0);
        let min_unit_cost = self.min_unit_cost();
        let scale = |weight: f64| (weight * min_unit_cost).min(f64::MAX);
        LowerBound {
            major_weight: scale(major_weight),
            minor_weight: scale(minor_weight),
            sum_weight: scale(sum_weight),
            ..zero
        }
    }

    /// The maximum rows and columns that a path covers while its distance rises from `first` to `last`, counting its
    /// moves in both directions. The graph has only [`Features::LOCAL`].
    pub fn bound_extent(&self, first: f64, last: f64) -> Move {
        let bound = self.lower_bound();
        // An edge cost that underflows may be rounded to 0, and then no distance bounds a path.
        let underflows = bound.min_edge_cost < f64::MIN_POSITIVE;
        let increase = if underflows { f64::INFINITY } else { last - first + bound.compute_slack(first, last) };
        let max_length = increase.max(0.0) / self.min_unit_cost();
        let bound_axis = |get_part: fn(Move) -> i64| {
            let count_lines = |rule: &Rule| max_length / rule.length.to_f64() * get_part(rule.jump).abs() as f64;
            // `max` skips the NaN of an infinite length times a part of 0.
            (self.piece.rules().iter().map(count_lines).fold(0.0, f64::max) as i64).min(2 * MAX_COORDINATE)
        };
        Move::new(bound_axis(|jump| jump.rows), bound_axis(|jump| jump.cols))
    }
}
