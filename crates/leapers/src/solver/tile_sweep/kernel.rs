//! Relaxes one tile to a fixed point.
//!
//! In scalar form, a downward *sweep* is:
//!
//! ```text
//! for each row after the first, and each column:
//!     distance[row][col] = min(distance[row][col], distance[row - 1][col + d] + edge cost, for d in -1, 0, 1)
//! ```
//!
//! Sweeps run down, up, right and left until none changes a distance. The optimizations:
//!
//! - Each row is relaxed with vector operations.
//! - The tile is stored as rows and as columns, and transposed between them, so all four sweeps share their code.
//! - An integer line is one register and depends on the previous line, so an axis's two sweeps are interleaved.
//! - A float line is four registers, so its sweeps run sequentially and skip unchanged lines.

use fearless_simd::Simd;

use super::lanes::{Block, FULL_MASK, Lane, Line, SIDE};
use super::moves::{Clearance, Diagonals, Moves, ROWS, Stencil};
use super::tile_data::TileData;
use crate::graph::EdgeCostMode;
use crate::movement::CutCorners;

/// A tile's four outer lines: by axis, its first and its last.
pub(super) type Borders<L> = [[[L; SIDE]; 2]; 2];

/// The tile being visited.
pub(super) struct Tile<L> {
    /// Its distances as rows, and as columns.
    pub distances: [Block<L>; 2],
    pub tile_data: [TileData<L>; 2],
}

/// The state of a tile when its visit begins.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum InitialState {
    /// No square is reached. The minimum candidate arrived along `axis`, forward (`direction` 1) or backward (0).
    Empty { axis: usize, direction: usize },
    /// Its rows are loaded, and were relaxed.
    Relaxed,
    /// Its rows are loaded, and hold sources.
    HasSources,
}

/// Bit masks of the lines and lanes that contain a changed distance.
#[derive(Clone, Copy, Default)]
struct Changes {
    lines: u16,
    lanes: u16,
}

impl<L: Lane> Tile<L> {
    pub fn new() -> Self {
        Self { distances: [Block([[L::INFINITY; SIDE]; SIDE]); 2], tile_data: [TileData::new(); 2] }
    }

    /// Merges `candidates` and relaxes the tile in both layouts. Returns the number of lines relaxed.
    #[inline(always)]
    pub fn relax<S: Simd>(&mut self, simd: S, moves: Moves<L>, state: InitialState, candidates: &Borders<L>) -> u32 {
        // By axis and direction, the lines whose outgoing moves are not yet relaxed.
        let mut dirty = [[if state == InitialState::HasSources { FULL_MASK } else { 0 }; 2]; 2];
        let (mut axis, mut first_direction, mut line_count) = (ROWS, [1; 2], 0);
        let mut untransposed = Changes { lines: FULL_MASK, lanes: FULL_MASK };
        if let InitialState::Empty { axis: entry_axis, direction } = state {
            (axis, first_direction[entry_axis], untransposed) = (entry_axis, direction, Changes::default());
            self.distances = [Block([[L::INFINITY; SIDE]; SIDE]); 2];
        }
        for pass in 0.. {
            let mut change =
                if pass < 2 { self.merge_candidates(simd, axis, &candidates[axis]) } else { Changes::default() };
            dirty[axis] = dirty[axis].map(|lines| lines | change.lines);
            if dirty[axis] != [0; 2] {
                let (dirty, first_direction) = (&mut dirty[axis], &mut first_direction[axis]);
                let sweep = match const { L::IS_FLOAT } {
                    true => self.sweep_sequential(simd, moves, axis, dirty, first_direction, &mut line_count),
                    false => self.sweep_interleaved(simd, moves, axis, dirty, &mut line_count),
                };
                change = Changes { lines: change.lines | sweep.lines, lanes: change.lanes | sweep.lanes };
            }
            let Changes { lines, lanes } = std::mem::take(&mut untransposed);
            if lines | change.lines != 0 {
                let [first, second] = &mut self.distances;
                let (from, to) = if axis == ROWS { (first, second) } else { (second, first) };
                L::Line::<S>::transpose(simd, &from.0, &mut to.0, lines | change.lines, lanes | change.lanes);
            }
            axis ^= 1;
            dirty[axis] = dirty[axis].map(|lines| lines | change.lanes);
            if pass > 0 && dirty == [[0; 2]; 2] {
                break;
            }
        }
        line_count
    }

    #[inline(always)]
    pub fn count_reached(&self) -> u16 {
        self.distances[ROWS].0.as_flattened().iter().map(|&distance| u16::from(distance < L::INFINITY)).sum()
    }

    /// Relaxes `current`, the line before the tile's first (`direction` 0) or after its last (1) along `axis`.
    #[inline(always)]
    pub fn relax_neighbor_line<S: Simd>(
        &self,
        simd: S,
        moves: Moves<L>,
        axis: usize,
        direction: usize,
        current: L::Line<S>,
    ) -> L::Line<S> {
        let (from, to) = if direction == 0 { (1, 0) } else { (SIDE, SIDE + 1) };
        let distances = Line::load(simd, &self.distances[axis].0[from - 1]);
        let lengths = moves.lengths[axis][direction];
        relax_line(simd, moves.stencil, lengths, &self.tile_data[axis], [distances, current], from, to)
    }

    #[inline(always)]
    fn merge_candidates<S: Simd>(&mut self, simd: S, axis: usize, candidates: &[[L; SIDE]; 2]) -> Changes {
        let mut change = Changes::default();
        for (line, candidate) in [(0, &candidates[0]), (SIDE - 1, &candidates[1])] {
            let distances = &mut self.distances[axis].0[line];
            let (current, candidate) = (L::Line::<S>::load(simd, distances), L::Line::<S>::load(simd, candidate));
            let lanes = candidate.compare_less(current);
            current.min(candidate).store(distances);
            change = Changes { lines: change.lines | u16::from(lanes != 0) << line, lanes: change.lanes | lanes };
        }
        change
    }

    /// Sweeps both directions of `axis` in one loop, over every line.
    #[inline(always)]
    fn sweep_interleaved<S: Simd>(
        &mut self,
        simd: S,
        moves: Moves<L>,
        axis: usize,
        dirty: &mut [u16; 2],
        line_count: &mut u32,
    ) -> Changes {
        let (distances, tile_data, stencil) = (&mut self.distances[axis].0, &self.tile_data[axis], moves.stencil);
        // A symmetric stencil has the same lengths in every direction, which saves registers.
        let lengths =
            if stencil.diagonals == Diagonals::Arbitrary { moves.lengths[axis] } else { [moves.lengths[0][0]; 2] };
        let mut previous = [L::Line::<S>::load(simd, &distances[SIDE - 1]), L::Line::<S>::load(simd, &distances[0])];
        let mut changed = L::Line::<S>::splat(simd, L::zeroed());
        for step in 1..SIDE {
            for (direction, from, to) in [(1, step - 1, step), (0, SIDE - step, SIDE - 1 - step)] {
                let current = L::Line::<S>::load(simd, &distances[to]);
                let lines = [previous[direction], current];
                previous[direction] = relax_line(simd, stencil, lengths[direction], tile_data, lines, from + 1, to + 1);
                changed = changed.accumulate_diff(previous[direction], current);
                previous[direction].store(&mut distances[to]);
            }
        }
        *line_count += 2 * (SIDE as u32 - 1);
        let lines = if changed.is_nonzero() { FULL_MASK } else { 0 };
        // One sweep may decrease a distance after the other has passed it. The other axis relaxes that square's
        // diagonal moves. Its straight move back ends next to the diagonal's origin, from which one straight move costs
        // no more, unless the piece lacks that move or has shorter diagonals.
        *dirty = [if stencil.diagonals == Diagonals::Arbitrary { lines } else { 0 }; 2];
        Changes { lines, lanes: lines }
    }

    /// Sweeps each direction of `axis` in turn, from the dirty lines only.
    #[inline(always)]
    fn sweep_sequential<S: Simd>(
        &mut self,
        simd: S,
        moves: Moves<L>,
        axis: usize,
        dirty: &mut [u16; 2],
        first_direction: &mut usize,
        line_count: &mut u32,
    ) -> Changes {
        let (distances, tile_data) = (&mut self.distances[axis].0, &self.tile_data[axis]);
        let (zeros, mut lines) = (L::Line::<S>::splat(simd, L::zeroed()), 0);
        let mut lanes = zeros;
        for direction in [*first_direction, *first_direction ^ 1] {
            // Backward, step k is from line 15 - k, which is k XOR 15.
            let (lengths, index_mask) = (moves.lengths[axis][direction], if direction == 1 { 0 } else { SIDE - 1 });
            let mut steps =
                if direction == 1 { dirty[direction] } else { dirty[direction].reverse_bits() } & FULL_MASK >> 1;
            let mut changed = 0;
            while steps != 0 {
                let mut step = steps.trailing_zeros() as usize;
                let mut previous = L::Line::<S>::load(simd, &distances[(step ^ index_mask) % SIDE]);
                // `previous` stays in registers across consecutive dirty lines.
                while step < SIDE - 1 && steps >> step & 1 == 1 {
                    let (from, to) = ((step ^ index_mask) % SIDE, ((step + 1) ^ index_mask) % SIDE);
                    let current = L::Line::<S>::load(simd, &distances[to]);
                    previous =
                        relax_line(simd, moves.stencil, lengths, tile_data, [previous, current], from + 1, to + 1);
                    previous.store(&mut distances[to]);
                    lanes = lanes.accumulate_diff(previous, current);
                    let has_changed = u16::from(zeros.accumulate_diff(previous, current).is_nonzero());
                    (steps, changed) =
                        ((steps ^ 1 << step | has_changed << (step + 1)) & FULL_MASK >> 1, changed | has_changed << to);
                    (step, *line_count) = (step + 1, *line_count + 1);
                }
            }
            (dirty[direction], dirty[direction ^ 1], lines) = (0, dirty[direction ^ 1] | changed, lines | changed);
            // A direction that changed a distance is likely to again. Running it first avoids repeating the other.
            *first_direction = if changed != 0 { direction } else { *first_direction };
        }
        Changes { lines, lanes: lanes.to_lane_mask() }
    }
}

/// Relaxes the edges from line `from`, which holds `distances`, to line `to`, which holds `current`.
#[inline(always)]
fn relax_line<S: Simd, L: Lane>(
    simd: S,
    stencil: Stencil,
    [down_length, length, up_length]: [L; 3],
    tile_data: &TileData<L>,
    [distances, current]: [L::Line<S>; 2],
    from: usize,
    to: usize,
) -> L::Line<S> {
    let cut_corners = match stencil.clearance {
        Clearance::None => CutCorners::Both,
        Clearance::Strict => CutCorners::None,
        Clearance::PerTile => tile_data.cut_corners,
    };
    let has_clearance = cut_corners == CutCorners::None;
    // Clearance requires two more open squares: the origin's lane in `to`, and the destination's lane in `from`.
    let origins = if has_clearance { distances.mask_walls(Line::load(simd, &tile_data.walls[to])) } else { distances };
    let (mut shifted_up, mut shifted_down) = (origins.shift_up(simd), origins.shift_down(simd));
    if cut_corners == CutCorners::One {
        let (to_walls, from_walls) =
            (L::Line::<S>::load(simd, &tile_data.walls[to]), Line::load(simd, &tile_data.walls[from]));
        shifted_up = shifted_up.mask_walls(to_walls.shift_up(simd).min(from_walls));
        shifted_down = shifted_down.mask_walls(to_walls.shift_down(simd).min(from_walls));
    }
    // Straight moves need no shift, so they are computed during the latency of the diagonals' shifts.
    let straight = current.min(distances.add(compute_edge_costs(simd, stencil, length, tile_data, from, to, 0)));
    let has_equal_costs = matches!(stencil.cost_mode, None | Some(EdgeCostMode::Landing));
    let (straight, diagonal) = match stencil.diagonals {
        Diagonals::None => return straight,
        Diagonals::Uniform if has_equal_costs => {
            let costs = compute_edge_costs(simd, stencil, down_length, tile_data, from, to, 0);
            (straight, shifted_up.min(shifted_down).add(costs))
        }
        diagonals => {
            let (infinity, has_all_moves) = (L::Line::<S>::splat(simd, L::INFINITY), diagonals != Diagonals::Arbitrary);
            let up_length = if has_all_moves { down_length } else { up_length };
            let first = if has_all_moves || up_length < L::INFINITY {
                shifted_up.add(compute_edge_costs(simd, stencil, up_length, tile_data, from, to, 1))
            } else {
                infinity
            };
            let second = if has_all_moves || down_length < L::INFINITY {
                shifted_down.add(compute_edge_costs(simd, stencil, down_length, tile_data, from, to, -1))
            } else {
                infinity
            };
            (if has_all_moves || length < L::INFINITY { straight } else { current }, first.min(second))
        }
    };
    straight.min(if has_clearance { diagonal.mask_walls(Line::load(simd, &tile_data.walls[from])) } else { diagonal })
}

/// The costs of the edges of `length` from lane `i - shift` of line `from` to each lane `i` of line `to`.
#[inline(always)]
fn compute_edge_costs<S: Simd, L: Lane>(
    simd: S,
    stencil: Stencil,
    length: L,
    tile_data: &TileData<L>,
    from: usize,
    to: usize,
    shift: isize,
) -> L::Line<S> {
    let walls = L::Line::<S>::load(simd, &tile_data.walls[to]);
    match stencil.cost_mode {
        None => L::Line::<S>::splat(simd, length).mask_walls(walls),
        Some(EdgeCostMode::Leaving) => tile_data.load_costs(simd, from, shift).scale(length).mask_walls(walls),
        Some(EdgeCostMode::Landing) if !L::IS_FLOAT => {
            tile_data.load_costs(simd, to, 0).scale(length).mask_walls(walls)
        }
        Some(EdgeCostMode::Landing) => tile_data.load_costs(simd, to, 0).scale(length),
        Some(EdgeCostMode::Mean) => {
            tile_data.load_costs(simd, from, shift).add(tile_data.load_costs(simd, to, 0)).scale(length)
        }
    }
}
