//! One bit for each square of a board.
//!
//! The board is cut into *strips* of 32 columns. A strip has one word for each row, and its rows are contiguous:
//!
//! ```text
//!              columns 0..32    columns 32..64
//!     row 0    word 0           word 3            bit 0 of a word is its strip's leftmost column,
//!     row 1    word 1           word 4            and bits past the board's last column are 0
//!     row 2    word 2           word 5
//! ```
//!
//! So a vector load gives a square block of the board, which is what the solvers work on.

use fearless_simd::{Level, dispatch, mask8x32, prelude::*, u8x32, u8x64};

use crate::base::Result;
use crate::base::memory::{Buffer, try_filled};
use crate::base::{Rectangle, Size, Square};

/// Columns in a strip: the bits of a `u32`.
pub(crate) const STRIP: usize = 32;
/// Rows that are packed together. Their words in one strip fill a cache line.
pub(super) const BAND: usize = 16;

pub(crate) struct Bitmap {
    size: Size,
    /// The strips, and then padding for a load of [`BAND`] words at the last row.
    words: Buffer<u32>,
}

impl Bitmap {
    /// All bits are 0.
    pub fn empty(size: Size) -> Result<Self> {
        size.count_squares()?;
        Ok(Self { size, words: Buffer::zeroed(size.rows as usize * size.strip_count() + BAND)? })
    }

    /// All squares' bits are 1.
    pub fn full(size: Size) -> Result<Self> {
        let mut bitmap = Self::empty(size)?;
        (0..size.strip_count()).for_each(|strip| bitmap.strip_mut(strip).fill(size.column_mask(strip)));
        Ok(bitmap)
    }

    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self { size: self.size, words: Buffer::from_slice(&self.words)? })
    }

    /// `operation` applied to each word and that of `other`, which has the same size.
    pub fn combine(&self, other: &Self, operation: impl Fn(u32, u32) -> u32) -> Result<Self> {
        let mut result = self.try_clone()?;
        result.words.iter_mut().zip(other.words()).for_each(|(word, &other)| *word = operation(*word, other));
        Ok(result)
    }

    pub fn words(&self) -> &[u32] {
        &self.words
    }

    pub fn words_mut(&mut self) -> &mut [u32] {
        &mut self.words
    }

    /// A word for each row.
    pub fn strip(&self, strip: usize) -> &[u32] {
        &self.words[strip * self.size.rows as usize..][..self.size.rows as usize]
    }

    pub fn strip_mut(&mut self, strip: usize) -> &mut [u32] {
        &mut self.words[strip * self.size.rows as usize..][..self.size.rows as usize]
    }

    #[inline(always)]
    pub fn get(&self, square: Square) -> bool {
        let col = square.col as usize;
        self.words[col / STRIP * self.size.rows as usize + square.row as usize] >> (col % STRIP) & 1 == 1
    }

    pub fn set(&mut self, square: Square, value: bool) {
        let col = square.col as usize;
        let word = &mut self.strip_mut(col / STRIP)[square.row as usize];
        *word = *word & !(1 << (col % STRIP)) | u32::from(value) << (col % STRIP);
    }

    /// The approximate fraction of its 2 x 2 blocks that hold a corner: an odd number of ones. O(1), from evenly spread words.
    pub fn estimate_corner_fraction(&self) -> f64 {
        const SAMPLES: usize = 64;
        let last = self.size.rows as usize * self.size.strip_count() - 1;
        let count_corners = |index: usize| {
            let index = last * index / SAMPLES;
            let differs = self.words[index] ^ self.words[index + 1];
            ((differs ^ differs >> 1) << 1).count_ones()
        };
        let blocks = (self.size.cols as usize).div_ceil(self.size.strip_count());
        f64::from((0..SAMPLES).map(count_corners).sum::<u32>()) / (SAMPLES * blocks) as f64
    }

    pub fn crop(&self, window: Rectangle) -> Result<Self> {
        let mut cropped_bitmap = Self::empty(window.size)?;
        let (first_row, first_col) = (window.first.row as usize, window.first.col as usize);
        for strip in 0..window.size.strip_count() {
            // A strip of the part straddles two of the whole, unless the second is past the board.
            let source = first_col / STRIP + strip;
            let [left, right] =
                [source, (source + 1).min(self.size.strip_count() - 1)].map(|index| &self.strip(index)[first_row..]);
            for (word, (&left, &right)) in cropped_bitmap.strip_mut(strip).iter_mut().zip(left.iter().zip(right)) {
                let both = u64::from(left) | u64::from(right) << STRIP;
                *word = (both >> (first_col % STRIP)) as u32 & window.size.column_mask(strip);
            }
        }
        Ok(cropped_bitmap)
    }

    /// Sets whole rows, from `first_row` on, from one byte for each square, where 0 clears the bit.
    pub fn pack(&mut self, level: Level, first_row: usize, mask: &[u8]) -> Result<()> {
        let (rows, cols) = (self.size.rows as usize, self.size.cols as usize);
        let (size, words) = (self.size, &mut *self.words);
        // Reading in order is several times faster, so a band becomes one run of bits before it is cut into strips.
        let mut bits = try_filled(BAND.min(rows) * cols / 64 + 2, 0u64)?;
        dispatch!(level, simd => for (index, band) in mask.chunks(BAND * cols).enumerate() {
            let (vectors, rest) = band.as_chunks::<64>();
            for (bits, &bytes) in bits.iter_mut().zip(vectors) {
                *bits = u8x64::load_array(simd, bytes).simd_ne(0).to_bitmask().to_le();
            }
            bits[vectors.len()] = rest.iter().rev().fold(0, |bits, &byte| bits << 1 | u64::from(byte != 0)).to_le();
            let (bytes, first) = (bytemuck::cast_slice::<u64, u8>(&bits), first_row + index * BAND);
            for strip in 0..size.strip_count() {
                let (columns, mut index) = (size.column_mask(strip), strip * STRIP);
                for word in &mut words[strip * rows + first..][..BAND.min(rows - first)] {
                    let window = u64::from_le(bytemuck::pod_read_unaligned(&bytes[index / 8..index / 8 + 8]));
                    *word = (window >> (index % 8)) as u32 & columns;
                    index += cols;
                }
            }
        });
        Ok(())
    }
}

impl Size {
    #[inline]
    pub(crate) fn strip_count(self) -> usize {
        (self.cols as usize).div_ceil(STRIP)
    }

    /// The bits of a strip's words that are columns of the board.
    #[inline]
    pub(crate) fn column_mask(self, strip: usize) -> u32 {
        u32::MAX >> ((strip + 1) * STRIP).saturating_sub(self.cols as usize)
    }
}

/// Turns strips that start `pitch` apart into rows that start `stride` apart, with `open_value` for a set bit and 0 for a
/// clear one. It may write 0 between rows.
#[inline(always)]
pub(crate) fn unpack<S: Simd>(
    simd: S,
    size: Size,
    strips: &[u32],
    pitch: usize,
    open_value: u8,
    bytes: &mut [u8],
    stride: usize,
) {
    for row in 0..size.rows as usize {
        for strip in 0..size.strip_count() {
            let open = mask8x32::from_bitmask(simd, strips[strip * pitch + row].into());
            let open = open.select(u8x32::splat(simd, open_value), u8x32::splat(simd, 0));
            let rest = &mut bytes[row * stride + strip * STRIP..];
            match rest.get_mut(..STRIP) {
                Some(bytes) => open.store_slice(bytes),
                None => rest.copy_from_slice(&open.as_slice()[..rest.len()]),
            }
        }
    }
}
