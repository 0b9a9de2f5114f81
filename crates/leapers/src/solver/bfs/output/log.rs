//! The bit-sliced distances of all tiles. A tile that spans more than [`LEVEL_RANGE`] levels has a linked list of
//! slices.

use fearless_simd::Simd;

use super::slices::{BitSlices, LEVEL_RANGE};
use crate::base::Result;
use crate::base::memory::{Buffer, Grow, prefetch_range, try_filled};
use crate::solver::bfs::dense::DiscoveredTiles;
use crate::solver::bfs::layout::{Layout, TILE_ROWS};

/// The log's capacity, equal to 2 bytes per square. A full log is flushed.
const SLICES_PER_TILE: usize = 2;

pub(super) struct SliceLog {
    pub layout: Layout,
    /// Whether the tiles are split by color.
    pub is_split: bool,
    /// The number of levels between two rounds that can discover squares in the same tile.
    period: u32,
    slices: Buffer<BitSlices>,
    /// For each tile, the newest link of its list.
    last_links: Vec<Link>,
    /// For each of `slices`, its predecessor in the list.
    previous_links: Vec<Link>,
}

/// A nullable reference to one [`BitSlices`] of the log.
#[derive(Clone, Copy, Default)]
pub(super) struct Link {
    index: u32,
    /// The slices contain the rounds that start in `end_level - LEVEL_RANGE..end_level`. 0 means null.
    end_level: u32,
    /// Relative to the start of the first round.
    last_round_start: u32,
}

impl Link {
    pub fn is_some(&self) -> bool {
        self.end_level != 0
    }

    pub fn first_level(&self) -> u32 {
        self.end_level - LEVEL_RANGE + 1
    }
}

impl SliceLog {
    pub fn new(layout: Layout, levels_per_round: u32, is_split: bool) -> Result<Self> {
        let capacity = SLICES_PER_TILE * layout.tile_count();
        let (mut previous_links, last_links) =
            (Vec::new(), try_filled(layout.word_count / TILE_ROWS, Link::default())?);
        previous_links.try_reserve_more(capacity)?;
        let period = if is_split { 2 } else { levels_per_round };
        Ok(Self { layout, is_split, period, slices: Buffer::zeroed(capacity)?, last_links, previous_links })
    }

    pub fn has_capacity(&self, discovered: DiscoveredTiles) -> bool {
        self.previous_links.len() + discovered.tiles.len() <= self.slices.len()
    }

    /// Records the round that started at `base_level`.
    #[inline(always)]
    pub fn record<S: Simd>(&mut self, simd: S, base_level: u32, discovered: DiscoveredTiles) {
        let slices = &mut *self.slices;
        for (index, (&tile, squares)) in discovered.tiles.iter().zip(discovered.squares).enumerate() {
            let link = &mut self.last_links[tile as usize];
            if base_level >= link.end_level {
                self.previous_links.push(*link);
                *link = Link {
                    index: self.previous_links.len() as u32 - 1,
                    end_level: base_level + LEVEL_RANGE,
                    last_round_start: 0,
                };
            }
            let round_start = base_level + LEVEL_RANGE - link.end_level;
            let level_bits = discovered
                .levels
                .get(index)
                .map_or(&[][..], |levels| &levels.level_bits[..self.period.ilog2() as usize]);
            slices[link.index as usize].record(
                simd,
                self.period,
                [link.last_round_start, round_start],
                squares,
                level_bits,
            );
            link.last_round_start = round_start;
        }
    }

    #[inline]
    pub fn get_last_link(&self, strip: usize, row: usize) -> Link {
        self.last_links[self.layout.get_tile_index(strip, row)]
    }

    /// Loads the slices of `link` into the cache. Consecutive calls let the cache misses overlap.
    #[inline(always)]
    pub fn prefetch(&self, link: Link) {
        let bytes = bytemuck::bytes_of(&self.slices[link.index as usize]);
        prefetch_range(bytes, 0..bytes.len());
    }

    /// Calls [`BitSlices::decode_levels`] on the slices of `link`, and returns the previous link.
    #[inline(always)]
    pub fn decode_link<S: Simd>(&self, simd: S, link: Link, levels: &mut [i8], stride: usize) -> Link {
        self.slices[link.index as usize].decode_levels(simd, self.period, levels, stride);
        self.previous_links[link.index as usize]
    }
}
