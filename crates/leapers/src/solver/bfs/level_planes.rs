//! Each visited square's level modulo 4, in two bit planes with the layout of the unvisited bitmap.
//!
//! If every move has an opposite, the levels of two neighbors differ by at most 1, so these bits identify a square's
//! predecessors. A bit is valid only for a visited square, so the planes are never cleared.

use fearless_simd::{Level, dispatch};

use super::hybrid::Discovered;
use super::layout::{BitIndex, Layout, TILE_ROWS};
use crate::base::Result;
use crate::base::memory::try_zeroed;

const PLANE_COUNT: usize = 2;

/// For each tile, its planes. They store the level minus 1, as the dense step's rounds do.
pub(super) struct LevelPlanes(Vec<[[u32; TILE_ROWS]; PLANE_COUNT]>);

impl LevelPlanes {
    pub fn new(layout: Layout) -> Result<Self> {
        try_zeroed(layout.word_count.div_ceil(TILE_ROWS)).map(Self)
    }

    pub fn record(&mut self, simd_level: Level, batch: &Discovered) {
        match *batch {
            Discovered::Squares { base_level, entries } => {
                for entry in entries {
                    let (tile, row, bit) = locate_bit(entry.bit_index());
                    let value = (base_level + entry.jumps()).wrapping_sub(1);
                    for (plane, words) in self.0[tile].iter_mut().enumerate() {
                        words[row] = words[row] & !(1 << bit) | (value >> plane & 1) << bit;
                    }
                }
            }
            Discovered::Tiles { base_level, levels_per_round, discovered } => {
                dispatch!(simd_level, _ => for (index, (&tile, squares)) in discovered.tiles.iter().zip(discovered.squares).enumerate() {
                    for (plane, words) in self.0[tile as usize].iter_mut().enumerate() {
                        let bits = match 1 << plane < levels_per_round {
                            true => discovered.levels[index].level_bits[plane].0,
                            false => [(base_level >> plane & 1).wrapping_neg(); TILE_ROWS],
                        };
                        *words = std::array::from_fn(|row| words[row] & !squares.0[row] | bits[row] & squares.0[row]);
                    }
                });
            }
        }
    }

    /// Whether the level of the visited square at `bit_index` is congruent to `level`.
    #[inline(always)]
    pub fn has_level(&self, bit_index: BitIndex, level: u32) -> bool {
        let (tile, row, bit) = locate_bit(bit_index);
        let [low, high] = &self.0[tile];
        low[row] >> bit & 1 | (high[row] >> bit & 1) << 1 == level.wrapping_sub(1) % 4
    }
}

/// The tile, the row in it, and the bit in that row.
#[inline(always)]
fn locate_bit(bit_index: BitIndex) -> (usize, usize, u32) {
    let word = (bit_index / 32) as usize;
    (word / TILE_ROWS, word % TILE_ROWS, (bit_index % 32) as u32)
}
