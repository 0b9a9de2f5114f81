//! The tiles that a search has reached. Only those are allocated, and only those are cleared for the next search.

use std::ops::Range;

use super::kernel::{Borders, InitialState};
use super::lanes::{Block, Lane, SIDE};
use crate::base::memory::{Grow, try_zeroed};
use crate::base::{Number, Result, Size, Square};
use crate::store::DistanceStore;

/// A tile's row and column, counted in tiles.
pub(super) type TileIndex = [usize; 2];

/// The bucket of a tile that is not in the queue.
pub(super) const NOT_QUEUED: u64 = u64::MAX;

#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(super) struct TileState<L> {
    /// The minimum of its outer lines' distances and the candidates from its neighbors since its last visit.
    pub borders: Borders<L>,
    pub bucket: u64,
    position: [u32; 2],
    /// An [`InitialState`], packed in two bytes.
    initial_state: [u8; 2],
    /// The number of reached squares after its last visit.
    pub reached_count: u16,
    /// Whether it may hold a nonzero distance, which the next write of the field must copy.
    pub is_live: bool,
}

impl<L> TileState<L> {
    #[inline(always)]
    pub fn position(&self) -> TileIndex {
        self.position.map(|coordinate| coordinate as usize)
    }

    #[inline(always)]
    pub fn initial_state(&self) -> InitialState {
        match self.initial_state {
            [axis @ (0 | 1), direction] => InitialState::Empty { axis: axis.into(), direction: direction.into() },
            [2, _] => InitialState::Relaxed,
            _ => InitialState::HasSources,
        }
    }

    #[inline(always)]
    pub fn set_initial_state(&mut self, initial_state: InitialState) {
        self.initial_state = match initial_state {
            InitialState::Empty { axis, direction } => [axis as u8, direction as u8],
            InitialState::Relaxed => [2, 0],
            InitialState::HasSources => [3, 0],
        };
    }
}

pub(super) struct TileStore<L> {
    pub size: Size,
    /// The number of tiles along each axis, up to the last that `slots` has.
    pub tile_counts: [usize; 2],
    /// The rows of tiles that the search visits: all, or those of a band.
    pub own_rows: Range<usize>,
    /// The index in a row-major array of all tiles at which `slots` begins.
    first_index: usize,
    /// For each tile of `own_rows` and of the two rows beside them, its index in `states` and `blocks`. Index 0 is a sentinel for all unreached tiles.
    slots: Vec<u32>,
    pub states: Vec<TileState<L>>,
    /// The tiles' distances as rows. Unused unless `has_blocks`.
    pub blocks: Vec<Block<L>>,
    pub has_blocks: bool,
    pub is_float: bool,
}

impl<L: Lane> TileStore<L> {
    const EMPTY_BLOCK: Block<L> = Block([[L::INFINITY; SIDE]; SIDE]);

    /// `own_rows` may extend past the board.
    pub fn new(size: Size, own_rows: Range<usize>) -> Result<Self> {
        let [row_count, column_count] = [size.rows, size.cols].map(|side| (side as usize).div_ceil(SIDE));
        let own_rows = own_rows.start..own_rows.end.min(row_count);
        let (tile_counts, first_index) =
            ([row_count.min(own_rows.end + 1), column_count], own_rows.start.saturating_sub(1) * column_count);
        let slots = try_zeroed(tile_counts[0] * tile_counts[1] - first_index)?;
        let sentinel = TileState {
            borders: [[[L::INFINITY; SIDE]; 2]; 2],
            bucket: NOT_QUEUED,
            position: [0; 2],
            initial_state: [0; 2],
            reached_count: 0,
            is_live: false,
        };
        Ok(Self {
            size,
            tile_counts,
            own_rows,
            first_index,
            slots,
            states: vec![sentinel],
            blocks: vec![Self::EMPTY_BLOCK],
            has_blocks: true,
            is_float: false,
        })
    }

    /// Removes every tile, in time linear in their number.
    pub fn clear(&mut self) {
        for [row, col] in self.states.drain(1..).map(|state| state.position()) {
            self.slots[row * self.tile_counts[1] + col - self.first_index] = 0;
        }
        self.blocks.truncate(1);
    }

    /// Reserves capacity for all tiles, since growth by doubling would overallocate.
    pub fn reserve_all(&mut self) -> Result<()> {
        self.states.try_reserve_more(self.slots.len())?;
        self.blocks.try_reserve_more(if self.has_blocks { self.slots.len() } else { 0 })
    }

    #[inline(always)]
    pub fn find_slot(&self, [row, col]: TileIndex) -> usize {
        self.slots[row * self.tile_counts[1] + col - self.first_index] as usize
    }

    pub fn row_slots(&self, row: usize) -> &[u32] {
        &self.slots[row * self.tile_counts[1] - self.first_index..][..self.tile_counts[1]]
    }

    /// Allocates a slot for a tile that has none.
    #[inline(always)]
    pub fn insert_tile(&mut self, position: TileIndex) -> Result<usize> {
        let slot = self.states.len();
        if self.has_blocks {
            self.blocks.try_push(Self::EMPTY_BLOCK)?;
        }
        self.states.try_push(TileState { position: position.map(|coordinate| coordinate as u32), ..self.states[0] })?;
        self.slots[position[0] * self.tile_counts[1] + position[1] - self.first_index] = slot as u32;
        Ok(slot)
    }
}

impl TileStore<u16> {
    /// Subtracts `delta` from all finite distances, saturating at 0.
    #[inline(always)]
    pub fn subtract_base(&mut self, delta: u16) {
        let subtract_delta = |distances: &mut [u16]| {
            distances.iter_mut().fold(false, |is_live, distance| {
                *distance = if *distance == u16::INFINITY { u16::INFINITY } else { distance.saturating_sub(delta) };
                is_live | (1..u16::INFINITY).contains(distance)
            })
        };
        for (state, block) in self.states.iter_mut().zip(&mut self.blocks).filter(|(state, _)| state.is_live) {
            state.is_live = subtract_delta(state.borders.as_flattened_mut().as_flattened_mut())
                | subtract_delta(block.0.as_flattened_mut());
        }
    }
}

/// The tile of a square, and its row and column within that.
pub(super) type Location = (TileIndex, [usize; 2]);

#[inline(always)]
pub(super) fn locate_square(square: Square) -> Location {
    let (row, column) = (square.row as usize, square.col as usize);
    ([row / SIDE, column / SIDE], [row % SIDE, column % SIDE])
}

impl<L: Lane> DistanceStore for TileStore<L> {
    #[inline]
    fn find(&self, square: Square) -> Option<(Number, usize)> {
        let (tile, [row, col]) = locate_square(Some(square).filter(|&square| self.size.contains(square))?);
        let slot = self.find_slot(tile);
        let distance = self.blocks[slot].0[row][col];
        (distance < L::INFINITY).then(|| (distance.to_number(self.is_float), (slot * SIDE + row) * SIDE + col))
    }

    fn slot_count(&self) -> usize {
        self.blocks.len() * SIDE * SIDE
    }
}
