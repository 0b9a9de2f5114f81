//! Relaxes the distances of a patch to a fixed point.
//!
//! A sweep visits the lines of one axis in one direction, and relaxes the moves that advance farthest along that axis.
//! It skips the lines whose origins have not changed since it last ran.

use fearless_simd::{f64x2, f64x4, prelude::*};

use crate::base::Move;
use crate::solver::tile_sweep::lanes::interleave_pairs;

/// Squares along each side of a patch.
pub(super) const SIDE: usize = 24;
pub(super) const MAX_REACH: usize = 2;
const VECTOR_COUNT: usize = SIDE / 4;
/// Lanes of padding on each side of a line. They keep it aligned.
const PADDING: usize = 4;
const STRIDE: usize = SIDE + 2 * PADDING;
const ALL_LINES: u32 = (1 << SIDE) - 1;

pub(super) type Line = [f64; SIDE];

/// A value for each square of a patch, as rows or as columns. Infinity pads it by [`MAX_REACH`] or more on every side.
#[repr(C, align(64))]
pub(super) struct Plane([f64; STRIDE * (SIDE + 2 * MAX_REACH)]);

/// For each line, the cost of one rule's edge into each of its squares.
#[derive(Clone)]
#[repr(C, align(64))]
pub(super) struct Weights(pub [Line; SIDE]);

/// The moves of one sweep, in lines and lanes, with their weights.
pub(super) type Sweep = Vec<(Move, Weights)>;

impl Default for Plane {
    fn default() -> Self {
        Self([f64::INFINITY; _])
    }
}

impl Plane {
    #[inline(always)]
    pub fn get_line_mut(&mut self, line: usize) -> &mut Line {
        self.0[(line + MAX_REACH) * STRIDE + PADDING..].first_chunk_mut().expect("the line is in the plane")
    }

    /// The values that are `offset` lines and lanes from those of `line`.
    #[inline(always)]
    pub fn get_line(&self, line: usize, offset: Move) -> &Line {
        let first = ((line + MAX_REACH) * STRIDE + PADDING)
            .wrapping_add_signed((offset.rows * STRIDE as i64 + offset.cols) as isize);
        self.0[first..].first_chunk().expect("the offset is within the padding")
    }

    #[inline(always)]
    pub fn transpose_all<S: Simd>(&self, simd: S, out: &mut Self) {
        self.transpose(simd, out, [ALL_LINES; 2]);
    }

    /// Works in blocks of 4 x 4, and skips those outside the bit masks `lines` and `lanes`.
    #[inline(always)]
    fn transpose<S: Simd>(&self, simd: S, out: &mut Self, [lines, lanes]: [u32; 2]) {
        for line in (0..VECTOR_COUNT).map(|index| 4 * index).filter(|line| lines >> line & 15 != 0) {
            for lane in (0..SIDE / 2).map(|index| 2 * index).filter(|lane| lanes >> (lane & !3) & 15 != 0) {
                let mut pairs = [f64x2::splat(simd, 0.0); 4];
                for (index, pair) in pairs.iter_mut().enumerate() {
                    *pair = f64x2::from_slice(simd, &self.get_line(line + index, Move::default())[lane..][..2]);
                }
                let (low, high) = interleave_pairs(simd, pairs[0].combine(pairs[2]), pairs[1].combine(pairs[3]));
                low.store_slice(&mut out.get_line_mut(lane)[line..][..4]);
                high.store_slice(&mut out.get_line_mut(lane + 1)[line..][..4]);
            }
        }
    }
}

/// Relaxes `distances`, whose rows are loaded. `sweeps` is indexed by axis, and by direction: backward, then forward.
/// Returns the number of lines of edges that it relaxed.
#[inline(always)]
pub(super) fn relax_patch<S: Simd>(simd: S, distances: &mut [Plane; 2], sweeps: &[[Sweep; 2]; 2]) -> usize {
    let [rows, columns] = distances;
    rows.transpose_all(simd, columns);
    // By axis and direction, the lines whose outgoing moves are not yet relaxed.
    let mut dirty = [[0; 2]; 2];
    for (dirty, plane) in dirty.iter_mut().zip(&*distances) {
        for line in 0..SIDE {
            let is_reached = plane
                .get_line(line, Move::default())
                .iter()
                .fold(false, |is_reached, &distance| is_reached | (distance < f64::INFINITY));
            *dirty = dirty.map(|lines| lines | u32::from(is_reached) << line);
        }
    }
    let (mut axis, mut line_count) = (0, 0);
    while dirty != [[0; 2]; 2] {
        let [plane, other_plane] = distances.get_disjoint_mut([axis, 1 - axis]).expect("the axes differ");
        let mut changes = [0; 2];
        for direction in [1, 0] {
            let dirty_lines = std::mem::take(&mut dirty[axis][direction]);
            let [lines, lanes] =
                run_sweep(simd, plane, &sweeps[axis][direction], direction, dirty_lines, &mut line_count);
            dirty[axis][1 - direction] |= lines;
            changes = [changes[0] | lines, changes[1] | lanes];
        }
        plane.transpose(simd, other_plane, changes);
        axis = 1 - axis;
        dirty[axis] = dirty[axis].map(|lines| lines | changes[1]);
    }
    line_count
}

/// Returns the bit masks of the lines and the lanes that changed.
#[inline(always)]
fn run_sweep<S: Simd>(
    simd: S,
    plane: &mut Plane,
    sweep: &Sweep,
    direction: usize,
    mut dirty_lines: u32,
    line_count: &mut usize,
) -> [u32; 2] {
    let (mut changed_lines, mut changed_lanes) = (0, 0);
    if dirty_lines == 0 {
        return [0; 2];
    }
    for step in 1..SIDE {
        let line = if direction == 1 { step } else { SIDE - 1 - step };
        // The two lines before this one.
        let origins = if direction == 1 { 3 << line >> 2 } else { 6 << line };
        if dirty_lines & origins == 0 {
            continue;
        }
        let mut best = [f64x4::splat(simd, f64::INFINITY); VECTOR_COUNT];
        for (jump, weights) in sweep {
            let (distances, weights) = (plane.get_line(line, -*jump), &weights.0[line]);
            for (index, best) in best.iter_mut().enumerate() {
                let distance = f64x4::from_slice(simd, &distances[4 * index..][..4]);
                *best = best.min(distance + f64x4::from_slice(simd, &weights[4 * index..][..4]));
            }
        }
        let (distances, mut lanes) = (plane.get_line_mut(line), 0);
        for (index, best) in best.into_iter().enumerate() {
            let current = f64x4::from_slice(simd, &distances[4 * index..][..4]);
            lanes |= (best.simd_lt(current).to_bitmask() as u32) << (4 * index);
            best.min(current).store_slice(&mut distances[4 * index..][..4]);
        }
        changed_lines |= u32::from(lanes != 0) << line;
        (dirty_lines, changed_lanes, *line_count) =
            (dirty_lines | changed_lines, changed_lanes | lanes, *line_count + sweep.len());
    }
    [changed_lines, changed_lanes]
}
