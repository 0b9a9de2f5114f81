//! A tile's walls and costs, loaded as lines along both axes.
//!
//! Each axis has 18 lines: the tile's 16, and the adjacent line of each neighbor. Squares off the board are walls.

use fearless_simd::{prelude::*, u16x16, u32x8};

use super::lanes::{FULL_MASK, Lane, Line, SIDE};
use super::moves::{COLUMNS, Clearance, Moves, ROWS};
use crate::base::Size;
use crate::graph::{EdgeCostMode, Graph};
use crate::grid::{Bitmap, CostGrid, Costs, STRIP};
use crate::movement::CutCorners;

/// Lines along each axis. Line 1 is the tile's first.
const LINE_COUNT: usize = SIDE + 2;

#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct TileData<L> {
    /// [`Lane::INFINITY`] for a wall, and 0 for an open square.
    pub walls: [[L; SIDE]; LINE_COUNT],
    /// Padded with one line at each end, so that a load may be offset by a lane. A wall's cost is infinite for floats,
    /// and unspecified for integers.
    costs: [[L; SIDE]; LINE_COUNT + 2],
    /// For [`Clearance::PerTile`]: the piece's rule, or [`CutCorners::Both`] if that blocks no move in this tile.
    pub cut_corners: CutCorners,
}

impl<L: Lane> TileData<L> {
    pub fn new() -> Self {
        Self {
            walls: [[L::INFINITY; SIDE]; LINE_COUNT],
            costs: [[L::INFINITY; SIDE]; LINE_COUNT + 2],
            cut_corners: CutCorners::Both,
        }
    }

    /// The costs of `line`, shifted so that lane `i` holds the cost of lane `i - shift`.
    #[inline(always)]
    pub fn load_costs<S: Simd>(&self, simd: S, line: usize, shift: isize) -> L::Line<S> {
        Line::load(simd, &self.costs.as_flattened()[((line + 1) * SIDE).wrapping_add_signed(-shift)..])
    }
}

/// Reads [`TileData`] from a board.
#[derive(Clone, Copy)]
pub(super) struct TileDataReader<'a> {
    row_count: usize,
    column_count: usize,
    bitmap: Option<&'a [u32]>,
    costs: CostSlice<'a>,
}

/// A [`CostGrid`] whose buffer has been resolved once, for the inner loop.
#[derive(Clone, Copy)]
enum CostSlice<'a> {
    U8(&'a [u8]),
    U16(&'a [u16]),
    U32(&'a [u32]),
    F32(&'a [f32]),
    F64(&'a [f64]),
}

impl<'a> TileDataReader<'a> {
    pub fn new(graph: &'a Graph, size: Size) -> Self {
        let costs = match graph.board.costs().map(Costs::grid) {
            None => CostSlice::U8(&[]),
            Some(CostGrid::U8(costs)) => CostSlice::U8(costs),
            Some(CostGrid::U16(costs)) => CostSlice::U16(costs),
            Some(CostGrid::U32(costs)) => CostSlice::U32(costs),
            Some(CostGrid::F32(costs)) => CostSlice::F32(costs),
            Some(CostGrid::F64(costs)) => CostSlice::F64(costs),
        };
        Self {
            row_count: size.rows as usize,
            column_count: size.cols as usize,
            bitmap: graph.board.bitmap().map(Bitmap::words),
            costs,
        }
    }

    /// Loads the tile whose first square is at `row` and `col`.
    #[inline(always)]
    pub fn load_tile<S: Simd, L: Lane>(
        &self,
        simd: S,
        Moves { stencil, mut cut_corners, .. }: Moves<L>,
        row: usize,
        col: usize,
        tile_data: &mut [TileData<L>; 2],
    ) {
        // For each line along each axis, a bit for each open lane.
        let mut open = [[0; LINE_COUNT]; 2];
        let tile = self.read_open_masks(simd, row, col);
        tile.store_slice(&mut open[ROWS][1..=SIDE]);
        open[ROWS][0] = self.read_open_mask(row.wrapping_sub(1), col);
        open[ROWS][LINE_COUNT - 1] = self.read_open_mask(row + SIDE, col);
        let (left, right) =
            (self.read_open_masks(simd, row, col.wrapping_sub(SIDE)), self.read_open_masks(simd, row, col + SIDE));

        for (line, open) in open[COLUMNS].iter_mut().enumerate() {
            let source = match line {
                0 => left,
                _ if line == LINE_COUNT - 1 => right,
                _ => tile,
            };
            let walls = (source & 1 << ((line + SIDE - 1) % SIDE)).simd_eq(0);
            if L::IS_FLOAT {
                *open = !walls.to_bitmask() as u16;
            } else {
                // With 16-bit lanes, the comparison is the line itself.
                let walls: u16x16<S> = walls.to_vector().bitcast();
                walls.store_slice(bytemuck::cast_slice_mut(&mut tile_data[COLUMNS].walls[line]));
            }
        }
        if stencil.clearance == Clearance::PerTile {
            if L::IS_FLOAT && !can_block_diagonal(&open, cut_corners) {
                cut_corners = CutCorners::Both;
            }
            tile_data.iter_mut().for_each(|tile_data| tile_data.cut_corners = cut_corners);
        }
        // A wall's float cost is infinite, which suffices if the edge cost includes the destination's.
        let needs_walls = !L::IS_FLOAT
            || stencil.clearance != Clearance::None && cut_corners != CutCorners::Both
            || stencil.cost_mode.is_none_or(|cost_mode| cost_mode == EdgeCostMode::Leaving);
        let axis_count = if needs_walls { 1 + usize::from(L::IS_FLOAT) } else { 0 };
        for (tile_data, open) in tile_data[..axis_count].iter_mut().zip(&open) {
            for (walls, &open) in tile_data.walls.iter_mut().zip(open) {
                L::Line::<S>::from_open_mask(simd, open).store(walls);
            }
        }
        if stencil.cost_mode.is_some() {
            self.load_tile_costs(simd, row, col, &open, tile_data);
        }
    }

    #[inline(always)]
    fn load_tile_costs<S: Simd, L: Lane>(
        &self,
        simd: S,
        row: usize,
        col: usize,
        open: &[[u16; LINE_COUNT]; 2],
        tile_data: &mut [TileData<L>; 2],
    ) {
        let [rows, columns] = tile_data;
        let (rows, columns) = (&mut rows.costs[1..=LINE_COUNT], &mut columns.costs[1..=LINE_COUNT]);
        let (height, width) = (SIDE.min(self.row_count - row), SIDE.min(self.column_count - col));
        for (line, costs) in rows.iter_mut().enumerate() {
            let row = (row + line).wrapping_sub(1);
            match (row < self.row_count, width) {
                (false, _) => {}
                // A full line has a constant length, which vectorizes.
                (true, SIDE) => self.read_costs(row * self.column_count + col, costs),
                (true, _) => self.read_costs(row * self.column_count + col, &mut costs[..width]),
            }
            mask_wall_costs(costs, open[ROWS][line]);
        }
        L::Line::<S>::transpose(simd, &rows[1..], &mut columns[1..], FULL_MASK, FULL_MASK);
        for (line, col) in [(0, col.wrapping_sub(1)), (LINE_COUNT - 1, col + SIDE)] {
            for (lane, cost) in
                columns[line].iter_mut().take(if col < self.column_count { height } else { 0 }).enumerate()
            {
                self.read_costs((row + lane) * self.column_count + col, std::slice::from_mut(cost));
            }
            mask_wall_costs(&mut columns[line], open[COLUMNS][line]);
        }
    }

    #[inline(always)]
    fn read_costs<L: Lane>(&self, offset: usize, costs: &mut [L]) {
        #[inline(always)]
        fn convert_costs<V: Copy, L>(values: &[V], costs: &mut [L], convert: impl Fn(V) -> L) {
            let values = &values[..costs.len()];
            costs.iter_mut().zip(values).for_each(|(cost, &value)| *cost = convert(value));
        }
        match self.costs {
            CostSlice::U8(values) => convert_costs(&values[offset..], costs, |value| L::from_cost(value.into())),
            CostSlice::U16(values) => convert_costs(&values[offset..], costs, |value| L::from_cost(value.into())),
            CostSlice::U32(values) => convert_costs(&values[offset..], costs, L::from_cost),
            CostSlice::F32(values) if L::IS_FLOAT => {
                convert_costs(&values[offset..], costs, |value| L::from_f64(value.into()))
            }
            CostSlice::F64(values) if L::IS_FLOAT => convert_costs(&values[offset..], costs, L::from_f64),
            _ => unreachable!("float costs make float distances"),
        }
    }

    /// Whether a square is open. It may be off the board.
    #[inline(always)]
    pub fn is_open(&self, row: usize, col: usize) -> bool {
        self.read_open_mask(row, col / SIDE * SIDE) >> (col % SIDE) & 1 == 1
    }

    /// A bit mask of the open squares in `col..col + 16` of `row`. Either may be off the board.
    #[inline(always)]
    fn read_open_mask(&self, row: usize, col: usize) -> u16 {
        match self.bitmap {
            _ if row >= self.row_count || col >= self.column_count => 0,
            Some(words) => (words[col / STRIP * self.row_count + row] >> (col % STRIP)) as u16,
            None => FULL_MASK >> (col + SIDE).saturating_sub(self.column_count),
        }
    }

    /// [`Self::read_open_mask`] for 16 rows, the first of which is on the board.
    #[inline(always)]
    fn read_open_masks<S: Simd>(&self, simd: S, row: usize, col: usize) -> u16x16<S> {
        let open = match self.bitmap {
            Some(words) if col < self.column_count => {
                let (words, shift) = (&words[col / STRIP * self.row_count + row..][..SIDE], (col % STRIP) as u32);
                (u32x8::from_slice(simd, &words[..8]) >> shift).narrow(u32x8::from_slice(simd, &words[8..]) >> shift)
            }
            _ => SimdBase::splat(simd, self.read_open_mask(row, col)),
        };
        if row + SIDE <= self.row_count {
            open
        } else {
            open & !<u16x16<S> as Line<S>>::from_open_mask(simd, FULL_MASK >> (row + SIDE - self.row_count))
        }
    }
}

/// Whether `cut_corners` may block a diagonal move between two consecutive lines of `open`, along either axis.
#[inline(always)]
fn can_block_diagonal(open: &[[u16; LINE_COUNT]; 2], cut_corners: CutCorners) -> bool {
    let mut blocked_lanes = 0;
    for lines in open {
        for &[first, second] in lines.array_windows() {
            // Two walls that touch at a corner, or any wall.
            let pinched = !first & !second >> 1 & second & first >> 1 | !second & !first >> 1 & first & second >> 1;
            blocked_lanes |= if cut_corners == CutCorners::One { pinched } else { !(first & second) };
        }
    }
    blocked_lanes != 0
}

/// Sets the float costs of walls to infinity.
#[inline(always)]
fn mask_wall_costs<L: Lane>(costs: &mut [L; SIDE], open: u16) {
    if L::IS_FLOAT && open != FULL_MASK {
        for (lane, cost) in costs.iter_mut().enumerate() {
            *cost = if u64::from(open) & 1 << lane == 0 { L::INFINITY } else { *cost };
        }
    }
}
