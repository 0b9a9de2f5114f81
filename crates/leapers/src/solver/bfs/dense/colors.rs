//! Stores the two chessboard colors in separate tiles, for a piece that changes color on every move.
//!
//! Each level then has one color, so half the bits of an unsplit tile are unused. Two adjacent tiles are *split* into
//! one per color, which about halves the visits. Color 0 has the squares whose row plus column is even:
//!
//! ```text
//!     left tile  right tile           color 0   color 1
//!      a B c D    e F g H      ->     a c e g    B D F H
//!      I j K l    M n O p             j l n p    I K M O
//! ```
//!
//! The sparse step supports only unsplit tiles. A pair is split when the dense step first visits it, and merged when
//! the search returns to the sparse step.

use crate::base::memory::{Grow, try_filled};
use crate::base::{Move, Result, Size, Square};
use crate::grid::STRIP;
use crate::movement::Piece;
use crate::solver::bfs::layout::{BitIndex, Layout, TILE_ROWS};

/// Delta swaps, as (mask, shift), that move a word's even bits to its lower half.
const UNZIP_SWAPS: [(u32, u32); 4] = [(0x2222_2222, 1), (0x0c0c_0c0c, 2), (0x00f0_00f0, 4), (0x0000_ff00, 8)];

/// 0 or 1.
pub(crate) type Color = usize;

pub(crate) fn get_color(square: Square) -> Color {
    ((square.row ^ square.col) & 1) as Color
}

/// Whether every level from `sources` has a single color, on a board that is wide enough for a pair of tiles.
pub(crate) fn can_split_colors(size: Size, piece: &Piece, sources: &[Square]) -> bool {
    piece.moves().iter().all(|jump| (jump.rows + jump.cols) % 2 != 0)
        && size.strip_count() > 1
        && sources.iter().all(|&source| get_color(source) == get_color(sources[0]))
}

/// The offset in strips from a tile of `source_color` to the tile of the opposite color `pair_offset` pairs to the
/// right. If `source_color` is `None`, tiles are unsplit and `pair_offset` is in strips.
pub(super) fn get_strip_offset(source_color: Option<Color>, pair_offset: i64) -> i64 {
    source_color.map_or(pair_offset, |source_color| 2 * pair_offset + 1 - 2 * source_color as i64)
}

/// The row and bit offsets of `jump` in split tiles: from even columns, and from odd columns. They differ only if
/// `jump.cols` is odd.
pub(super) fn halve_move(jump: Move) -> [Move; 2] {
    [0, 1].map(|parity| Move::new(jump.rows, (jump.cols + parity) >> 1))
}

/// Maps `bit_index` from unsplit tiles to split tiles.
pub(super) fn to_split_index(layout: Layout, bit_index: BitIndex) -> BitIndex {
    let square = layout.get_square(bit_index);
    let (pair, col) = (square.col as usize / (2 * STRIP), square.col as usize % (2 * STRIP));
    layout.get_bit_index(Square::new(square.row, ((2 * pair + get_color(square)) * STRIP + col / 2) as i64))
}

/// The inverse of [`to_split_index`].
pub(super) fn to_unsplit_index(layout: Layout, bit_index: BitIndex) -> BitIndex {
    let Square { row, col } = layout.get_square(bit_index);
    let (strip, bit) = (col as usize / STRIP, col as usize % STRIP);
    layout.get_bit_index(Square::new(row, (strip / 2 * 2 * STRIP + 2 * bit + (strip ^ row as usize) % 2) as i64))
}

/// The currently split tile pairs of the unvisited set, each identified by its left tile.
pub(super) struct SplitTiles {
    pitch: usize,
    is_split: Vec<bool>,
    tiles: Vec<u32>,
}

impl SplitTiles {
    pub fn new(layout: Layout) -> Result<Self> {
        let mut tiles = Vec::new();
        tiles.try_reserve_more(layout.tile_count() / 2)?;
        Ok(Self { pitch: layout.pitch, is_split: try_filled(layout.word_count / TILE_ROWS, false)?, tiles })
    }

    /// Splits the pair that contains `tile`, whose color is `color`, unless it is already split.
    #[inline(always)]
    pub fn split_pair(&mut self, words: &mut [u32], tile: u32, color: Color) {
        let left_tile = tile as usize - color * self.pitch / TILE_ROWS;
        if !self.is_split[left_tile] {
            self.is_split[left_tile] = true;
            self.tiles.push(left_tile as u32);
            self.map_rows(words, left_tile, |row, pair| swap_if_odd(row, swap_halves(pair.map(unzip_bits))));
        }
    }

    #[inline(always)]
    pub fn merge_all(&mut self, words: &mut [u32]) {
        while let Some(left_tile) = self.tiles.pop() {
            self.is_split[left_tile as usize] = false;
            self.map_rows(words, left_tile as usize, |row, pair| swap_halves(swap_if_odd(row, pair)).map(zip_bits));
        }
    }

    /// Applies `map_row` to the two words of each row of a pair.
    #[inline(always)]
    fn map_rows(&self, words: &mut [u32], left_tile: usize, map_row: impl Fn(u32, [u32; 2]) -> [u32; 2]) {
        let (left, right) = words[left_tile * TILE_ROWS..].split_at_mut(self.pitch);
        for ((left, right), row) in left[..TILE_ROWS].iter_mut().zip(&mut right[..TILE_ROWS]).zip(0..) {
            [*left, *right] = map_row(row, [*left, *right]);
        }
    }
}

#[inline(always)]
fn delta_swap(word: u32, (mask, shift): (u32, u32)) -> u32 {
    let difference = (word ^ word >> shift) & mask;
    word ^ difference ^ difference << shift
}

#[inline(always)]
fn unzip_bits(word: u32) -> u32 {
    UNZIP_SWAPS.into_iter().fold(word, delta_swap)
}

#[inline(always)]
fn zip_bits(word: u32) -> u32 {
    UNZIP_SWAPS.into_iter().rfold(word, delta_swap)
}

/// Returns the two lower halves, then the two upper halves.
#[inline(always)]
fn swap_halves([left, right]: [u32; 2]) -> [u32; 2] {
    [left & 0xffff | right << 16, left >> 16 | right & !0xffff]
}

#[inline(always)]
fn swap_if_odd(row: u32, [left, right]: [u32; 2]) -> [u32; 2] {
    let difference = (left ^ right) & (row % 2).wrapping_neg();
    [left ^ difference, right ^ difference]
}
