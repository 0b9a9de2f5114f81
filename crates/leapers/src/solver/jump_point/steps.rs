//! The lengths of steps, and the paths that waypoints stand for: diagonal steps first, and then straight ones.

use crate::base::memory::Grow;
use crate::base::{DistanceType, Move, Number, Result, Square};
use crate::graph::Graph;
use crate::grid::Bitmap;
use crate::index::jumps::{self, Vector};
use crate::movement::{BlockingRule, CutCorners, Family, Rule};

/// The key of a straight step. Keys are integers, so that ties are exact, and a diagonal's is off by under 3e-13.
const STRAIGHT_KEY: u64 = 1 << 41;
/// The maximum integer length, and the inverse of the minimum float length. Integer lengths serve as keys.
const MAX_LENGTH: f64 = (1u64 << 31) as f64;

/// A bucket of the queue must be narrower than a detour, so this limits the buckets that a path spans.
const MAX_DETOURS_PER_STEP: u64 = 8;

/// A sum of n steps has a relative error of at most about n × 2^-53, with any order of their two lengths.
const MAX_FLOAT_STEPS: u64 = 9000;

/// The lengths of a straight and a diagonal step, and their keys.
#[derive(Clone, Copy)]
pub(super) struct StepLengths {
    /// If false, a diagonal step stands for two straight ones.
    pub has_diagonals: bool,
    pub lengths: [Number; 2],
    pub straight_key: u64,
    pub diagonal_key: u64,
}

impl StepLengths {
    /// `None` unless the piece is the unweighted wazir, or a walking king whose diagonal is well between one and two
    /// straight steps: see [`MAX_DETOURS_PER_STEP`].
    pub fn detect(graph: &Graph) -> Option<Self> {
        graph.board.size().filter(|&size| jumps::supports_size(size))?;
        if graph.piece.rules().len() == 4 && graph.piece.family() == Some(Family::Leaper { a: 0, b: 1 }) {
            return Some(Self {
                has_diagonals: false,
                lengths: [1, 2].map(Number::Integer),
                straight_key: 1,
                diagonal_key: 2,
            });
        }
        // Rules are sorted by the length of their moves.
        let (straight_rules, diagonal_rules) = <&[Rule; 8]>::try_from(graph.piece.rules()).ok()?.split_at(4);
        let mut lengths = [straight_rules[0].length, diagonal_rules[0].length];
        // Paying the mean makes distances floats, even with integer lengths.
        if graph.distance_type() == DistanceType::Float {
            lengths = lengths.map(|length| Number::Float(length.to_f64()));
        }
        let [straight, diagonal] = lengths.map(Number::to_f64);
        let is_supported = straight_rules.iter().all(|rule| rule.length == lengths[0])
            && diagonal_rules
                .iter()
                .all(|rule| rule.length == lengths[1] && rule.blocking == BlockingRule::Walk(CutCorners::None))
            && (1.0 / MAX_LENGTH..MAX_LENGTH).contains(&straight);
        let scale = if lengths[0].as_integer().is_some() { 1.0 } else { STRAIGHT_KEY as f64 / straight };
        let [straight_key, diagonal_key] = [straight, diagonal].map(|length| (length * scale + 0.5) as u64);
        (is_supported && compute_min_detour(straight_key, diagonal_key) >= straight_key.div_ceil(MAX_DETOURS_PER_STEP))
            .then_some(Self { has_diagonals: true, lengths, straight_key, diagonal_key })
    }

    /// The key of the shortest path with this displacement on an open board.
    #[inline(always)]
    pub fn compute_key(self, displacement: Vector) -> u64 {
        let [straight_count, diagonal_count] = count_steps(displacement);
        straight_count * self.straight_key + diagonal_count * self.diagonal_key
    }

    /// `None` if a field's sum, which rounds at every step, could differ from a float result by more than 1e-12.
    pub fn measure_path(self, waypoints: &[Vector]) -> Option<Number> {
        let step_counts = waypoints.array_windows().map(|&[from, to]| count_steps(to - from));
        let [straight_count, diagonal_count] =
            step_counts.fold([0; 2], |sum, counts| [sum[0] + counts[0], sum[1] + counts[1]]);
        match self.lengths[0] {
            Number::Integer(_) => {
                Some(Number::Integer((straight_count * self.straight_key + diagonal_count * self.diagonal_key) as i64))
            }
            Number::Float(straight) => (straight_count + diagonal_count <= MAX_FLOAT_STEPS).then(|| {
                Number::Float(straight_count as f64 * straight + diagonal_count as f64 * self.lengths[1].to_f64())
            }),
        }
    }
}

/// The least that a path gains in length if a diagonal replaces one straight step, or two straight steps replace it.
#[inline(always)]
pub(super) fn compute_min_detour(straight_key: u64, diagonal_key: u64) -> u64 {
    diagonal_key.saturating_sub(straight_key).min(straight_key.saturating_mul(2).saturating_sub(diagonal_key))
}

/// The straight and the diagonal steps of the shortest path with this displacement on an open board.
#[inline(always)]
fn count_steps(displacement: Vector) -> [u64; 2] {
    let (rows, columns) = (displacement.row.unsigned_abs(), displacement.column.unsigned_abs());
    [rows.abs_diff(columns).into(), rows.min(columns).into()]
}

/// The first step of that path, which takes its diagonal steps first.
#[inline(always)]
fn get_first_step(displacement: Vector) -> Vector {
    Vector { row: displacement.row.signum(), column: displacement.column.signum() }
}

pub(super) fn is_direct_path_open(open: &Bitmap, start: Vector, goal: Vector) -> bool {
    let (is_open, [straight_count, diagonal_count]) =
        (|square: Vector| open.get(square.into()), count_steps(goal - start));
    let diagonal = get_first_step(goal - start);
    let corner = start + diagonal * diagonal_count as i32;
    let straight = get_first_step(goal - corner);
    (1..straight_count as i32).all(|count| is_open(corner + straight * count))
        && (1..=diagonal_count as i32).map(|count| start + diagonal * count).all(|square| {
            is_open(square)
                & is_open(square - Vector { row: 0, ..diagonal })
                & is_open(square - Vector { column: 0, ..diagonal })
        })
}

pub(super) fn list_squares(waypoints: &[Vector], has_diagonals: bool) -> Result<Vec<Square>> {
    // The steps of the two legs between two waypoints.
    let count_leg_steps = |displacement: Vector| match has_diagonals {
        true => [1, 0].map(|index| count_steps(displacement)[index] as i32),
        false => [displacement.row.abs(), displacement.column.abs()],
    };
    let mut squares = Vec::new();
    let step_count: i32 = waypoints.array_windows().flat_map(|&[from, to]| count_leg_steps(to - from)).sum();
    squares.try_reserve_more(step_count as usize + 1)?;
    squares.push(waypoints[0].into());
    for &[from, to] in waypoints.array_windows() {
        let [first_count, second_count] = count_leg_steps(to - from);
        let corner =
            if has_diagonals { from + get_first_step(to - from) * first_count } else { Vector { row: to.row, ..from } };
        for (first, last, count) in [(from, corner, first_count), (corner, to, second_count)] {
            let (mut square, step) = (Square::from(first), get_first_step(last - first));
            squares.extend((0..count).map(|_| {
                square = square + Move::new(step.row.into(), step.column.into());
                square
            }));
        }
    }
    Ok(squares)
}
