//! Propagates a relaxed tile's distances to its neighbors, and enqueues those that improve.

use fearless_simd::Simd;

use super::TileSearch;
use crate::base::{Result, Square};
use crate::graph::{Edge, Target};
use crate::movement::CutCorners;
use crate::solver::tile_sweep::kernel::{InitialState, Tile};
use crate::solver::tile_sweep::lanes::{FloatLine, Lane, Line, SIDE};
use crate::solver::tile_sweep::moves::{COLUMNS, Clearance, Moves, ROWS};
use crate::solver::tile_sweep::store::TileIndex;

impl<L: Lane> TileSearch<'_, L> {
    /// Relaxes the edges that leave the tile through its four borders.
    #[inline(always)]
    pub(super) fn propagate_borders<S: Simd>(
        &mut self,
        simd: S,
        moves: Moves<L>,
        origin: TileIndex,
        tile: &Tile<L>,
    ) -> Result<()> {
        for (axis, direction) in [(ROWS, 0), (ROWS, 1), (COLUMNS, 0), (COLUMNS, 1)] {
            let mut neighbor = origin;
            neighbor[axis] = (origin[axis] + 2 * direction).wrapping_sub(1);
            if neighbor[axis] >= self.store.tile_counts[axis] {
                continue;
            }
            let mut slot = self.store.find_slot(neighbor);
            let current = L::Line::<S>::load(simd, &self.store.states[slot].borders[axis][direction ^ 1]);
            let relaxed = tile.relax_neighbor_line(simd, moves, axis, direction, current);
            if relaxed.compare_less(current) == 0 {
                continue;
            }
            let improved = relaxed.filter_less(simd, current);
            let min_distance = improved.find_min();
            if min_distance >= self.exclusive_limit {
                continue;
            }
            if slot == 0 {
                slot = self.store.insert_tile(neighbor)?;
            }
            relaxed.store(&mut self.store.states[slot].borders[axis][direction ^ 1]);
            let key = match &self.target {
                Some((target, _)) => {
                    let line = neighbor[axis] * SIDE + (direction ^ 1) * (SIDE - 1);
                    let first_lane = neighbor[axis ^ 1] * SIDE;
                    let key = find_min_key::<S, L>(simd, target, improved, axis, line, first_lane);
                    key.max(self.find_min_landmark_key::<S>(improved, axis, line, first_lane))
                }
                None => min_distance.into(),
            };
            if self.enqueue_tile(slot, key)?
                && matches!(self.store.states[slot].initial_state(), InitialState::Empty { .. })
            {
                self.store.states[slot].set_initial_state(InitialState::Empty { axis, direction });
            }
        }
        Ok(())
    }

    /// As [`find_min_key`], with the landmarks as the heuristic. 0 if there are none.
    #[inline(always)]
    fn find_min_landmark_key<S: Simd>(&self, improved: L::Line<S>, axis: usize, line: usize, first_lane: usize) -> f64 {
        let Some(bound) = &self.landmark_bound else { return 0.0 };
        let (strides, mut distances) = ([self.store.size.cols as usize, 1], [L::INFINITY; SIDE]);
        improved.store(&mut distances);
        let mut min_key = f64::INFINITY;
        for (lane, &distance) in distances.iter().enumerate().filter(|&(_, &distance)| distance < L::INFINITY) {
            let key = distance.into() + bound.estimate(line * strides[axis] + (first_lane + lane) * strides[axis ^ 1]);
            min_key = if key < min_key { key } else { min_key };
        }
        min_key
    }

    /// Relaxes the four diagonal edges that leave the tile through its corners.
    #[inline(always)]
    pub(super) fn propagate_corners(&mut self, moves: Moves<L>, origin: TileIndex, tile: &Tile<L>) -> Result<()> {
        const CORNERS: [[usize; 2]; 4] = [[0, 0], [0, 1], [1, 0], [1, 1]];
        let locate_neighbor = |[row_side, col_side]: [usize; 2]| {
            [origin[0] * SIDE + row_side * (SIDE + 1), origin[1] * SIDE + col_side * (SIDE + 1)]
                .map(|index| index.wrapping_sub(1))
        };
        // Few corners improve, and unpredictably, so they are filtered without branches.
        let mut corner_mask = 0u32;
        for (index, [row_side, col_side]) in CORNERS.into_iter().enumerate() {
            let [row, col] = locate_neighbor([row_side, col_side]);
            let slot = self.store.find_slot([
                (row / SIDE).min(self.store.tile_counts[0] - 1),
                (col / SIDE).min(self.store.tile_counts[1] - 1),
            ]);
            let distance = tile.distances[ROWS].0[row_side * (SIDE - 1)][col_side * (SIDE - 1)];
            let current = self.store.states[slot].borders[ROWS][row_side ^ 1][(col_side ^ 1) * (SIDE - 1)];
            corner_mask |= u32::from((distance < current) & self.tile_data.is_open(row, col)) << index;
        }
        while corner_mask != 0 {
            let [row_side, col_side] = CORNERS[corner_mask.trailing_zeros() as usize % 4];
            corner_mask &= corner_mask - 1;
            let ([row, col], [to_row, to_col]) =
                ([row_side * (SIDE - 1), col_side * (SIDE - 1)], locate_neighbor([row_side, col_side]));
            let (distance, length) = (tile.distances[ROWS].0[row][col], moves.lengths[ROWS][row_side][2 * col_side]);
            let from = Square::new((origin[0] * SIDE + row) as i64, (origin[1] * SIDE + col) as i64);
            let to = Square::new(to_row as i64, to_col as i64);
            let is_blocked = || {
                let sides = [
                    self.tile_data.is_open(from.row as usize, to_col),
                    self.tile_data.is_open(to_row, from.col as usize),
                ];
                if moves.cut_corners == CutCorners::One { sides == [false; 2] } else { sides != [true; 2] }
            };
            let candidate = match moves.stencil.cost_mode {
                _ if length == L::INFINITY || moves.stencil.clearance != Clearance::None && is_blocked() => continue,
                None => distance.saturating_add(length),
                Some(_) => {
                    let edge = Edge::from_length(from, to, self.diagonal_lengths[row_side][col_side]);
                    let candidate = self.graph.extend(distance.to_number(self.store.is_float), edge);
                    candidate.map_or(L::INFINITY, |candidate| L::from_f64(candidate.to_f64()))
                }
            };
            let neighbor = [to_row / SIDE, to_col / SIDE];
            let mut slot = self.store.find_slot(neighbor);
            if candidate < self.store.states[slot].borders[ROWS][row_side ^ 1][to_col % SIDE]
                && candidate < self.exclusive_limit
            {
                if slot == 0 {
                    slot = self.store.insert_tile(neighbor)?;
                }
                self.store.states[slot].borders[ROWS][row_side ^ 1][to_col % SIDE] = candidate;
                self.enqueue_tile(slot, self.compute_key(to, candidate))?;
            }
        }
        Ok(())
    }
}

/// The minimum of distance plus heuristic over `improved`, which is at index `line` along `axis` and starts at
/// `first_lane`. The heuristic is a vectorizable form of [`Target::estimate`].
#[inline(always)]
fn find_min_key<S: Simd, L: Lane>(
    simd: S,
    target: &Target,
    improved: L::Line<S>,
    axis: usize,
    line: usize,
    first_lane: usize,
) -> f64 {
    let (first, last) = (target.area.first, target.area.last());
    let spans = [[first.row as i32, last.row as i32], [first.col as i32, last.col as i32]];
    let measure_gap = |position: i32, [first, last]: [i32; 2]| (first - position).max(position - last).max(0);
    let (mut distances, mut keys, line_gap) = ([L::INFINITY; SIDE], [0.0; SIDE], measure_gap(line as i32, spans[axis]));
    improved.store(&mut distances);
    for (lane, (key, &distance)) in keys.iter_mut().zip(&distances).enumerate() {
        let lane_gap = measure_gap((first_lane + lane) as i32, spans[axis ^ 1]);
        let estimate = target.bound.major_weight * f64::from(lane_gap.max(line_gap))
            + target.bound.minor_weight * f64::from(lane_gap.min(line_gap));
        *key = if distance < L::INFINITY { distance.into() + estimate } else { f64::INFINITY };
    }
    FloatLine::load(simd, &keys).find_min()
}
