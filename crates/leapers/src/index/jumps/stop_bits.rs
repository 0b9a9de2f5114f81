//! For each straight direction, one bit for each square that is a wall or a jump point.
//!
//! Each bitmap is ordered so that its direction leads to the next bit, so one load and one bit scan cover 56 squares.
//! Walls surround the board and end every scan. For "right", with `1` for a stop:
//!
//! ```text
//!     board       bitmap
//!                 1 1 1 1 1 ...    a line of walls
//!     # . . .     1 0 0 0 1 ...    each line has at least one bit of wall after it
//!     . . . .     0 1 0 0 1 ...
//!                 1 1 1 1 1 ...
//! ```
//!
//! "Down" is that of the transposed board. "Left" and "up" are stored in reverse bit order.

use super::{Direction, Jump, JumpSource, Vector, has_forced_turn};
use crate::base::memory::{try_collect, try_zeroed};
use crate::base::{Result, Size, Square};
use crate::grid::{Bitmap, STRIP};

/// The bits of an unaligned 64-bit load that are valid for any bit offset, in whole bytes.
const BITS_PER_LOAD: usize = 56;
/// Words after a bitmap, so that a load at its last bit stays in bounds.
const PADDING_WORDS: usize = 2;

pub(crate) struct StopBits {
    stops: [BitPlane; 4],
    /// The open squares in the bit order of each of `stops`, so that one index also tells a jump point from a wall.
    open: [BitPlane; 4],
}

/// A bitmap in little-endian words. A square's bit index is `origin + row * row_stride + column * column_stride`.
struct BitPlane {
    words: Vec<u32>,
    origin: isize,
    row_stride: isize,
    column_stride: isize,
}

impl StopBits {
    /// O(n / 32).
    pub fn new(size: Size, open: &Bitmap) -> Result<Self> {
        let (row_count, column_count) = (size.rows as usize, size.cols as usize);
        let (row_pitch, column_pitch) = (column_count / STRIP + 1, row_count / STRIP + 1);
        let mut rows = try_zeroed::<u32>((row_count + 2) * row_pitch + PADDING_WORDS)?;
        let mut columns = try_zeroed::<u32>((column_count + 2) * column_pitch + PADDING_WORDS)?;
        for strip in 0..size.strip_count() {
            for (band, words) in open.strip(strip).chunks(STRIP).enumerate() {
                let mut tile = [0; STRIP];
                tile[..words.len()].copy_from_slice(words);
                let row_words = rows[(band * STRIP + 1) * row_pitch + strip..].iter_mut().step_by(row_pitch);
                row_words.zip(words).for_each(|(target, &word)| *target = word);
                transpose_bits(&mut tile);
                let column_words =
                    columns[(strip * STRIP + 1) * column_pitch + band..].iter_mut().step_by(column_pitch);
                column_words.zip(tile).take(column_count - strip * STRIP).for_each(|(target, word)| *target = word);
            }
        }
        let [left, right] = compute_stops(&rows, row_pitch)?;
        let [up, down] = compute_stops(&columns, column_pitch)?.map(BitPlane::transpose);
        let stops = [up, down, left, right];
        let [left, right] = BitPlane::create_pair(try_collect(rows.iter().copied())?, rows, row_pitch);
        let [up, down] = BitPlane::create_pair(try_collect(columns.iter().copied())?, columns, column_pitch);
        Ok(Self { stops, open: [up.transpose(), down.transpose(), left, right] })
    }

    /// Opens or closes `square`, and updates the stops around it. O(1).
    pub fn set_open(&mut self, size: Size, square: Square, is_open: bool) {
        self.open.iter_mut().for_each(|open| open.set(square.into(), is_open));
        let neighborhood = (0..9).map(|index| Square::new(square.row + index / 3 - 1, square.col + index % 3 - 1));
        for square in neighborhood.filter(|&square| size.contains(square)).map(Vector::from) {
            for direction in Direction::STRAIGHT {
                // No jump arrives from off the board, so such a bit is never read.
                if size.contains((square - direction.to_step()).into()) {
                    let is_forced = |side| has_forced_turn(self, square, direction, side);
                    let is_stop = !self.is_open(square) || direction.list_perpendicular().into_iter().any(is_forced);
                    self.stops[direction.to_index()].set(square, is_stop);
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn is_stop(&self, square: Vector, direction: Direction) -> bool {
        self.stops[direction.to_index() % 4].get(square)
    }
}

impl JumpSource for StopBits {
    #[inline(always)]
    fn is_open(&self, square: Vector) -> bool {
        self.open[Direction::HORIZONTAL[1].to_index()].get(square)
    }

    #[inline(always)]
    fn find_straight_jump(&self, from: Vector, direction: Direction) -> Jump {
        let stops = &self.stops[direction.to_index() % 4];
        let (bytes, first) = (bytemuck::cast_slice::<u32, u8>(&stops.words), stops.locate_bit(from) + 1);
        let load_bits =
            |index: usize| u64::from_le(bytemuck::pod_read_unaligned(&bytes[index / 8..][..8])) >> (index % 8);
        let (mut skipped, mut bits) = (0, load_bits(first));
        while bits == 0 {
            skipped += BITS_PER_LOAD;
            bits = load_bits(first + skipped);
        }
        let free_count = skipped as u32 + bits.trailing_zeros();
        let is_jump_point = self.open[direction.to_index() % 4].get_bit(first + free_count as usize);
        Jump::new(free_count + u32::from(is_jump_point), is_jump_point)
    }

    #[inline(always)]
    fn find_diagonal_jump(&self, from: Vector, direction: Direction) -> Jump {
        if self.is_open(from + direction.to_step()) { Jump::new(1, true) } else { Jump::BLOCKED }
    }
}

impl BitPlane {
    /// From native-endian lines of `pitch` words, the first of which is the wall above row 0.
    fn new(mut words: Vec<u32>, pitch: usize) -> Self {
        words.iter_mut().for_each(|word| *word = word.to_le());
        let row_stride = (pitch * STRIP) as isize;
        Self { words, origin: row_stride, row_stride, column_stride: 1 }
    }

    /// The planes for scans toward lower and toward higher bits of the lines.
    fn create_pair(backward: Vec<u32>, forward: Vec<u32>, pitch: usize) -> [Self; 2] {
        [Self::new(backward, pitch).reverse(), Self::new(forward, pitch)]
    }

    fn transpose(self) -> Self {
        Self { row_stride: self.column_stride, column_stride: self.row_stride, ..self }
    }

    fn reverse(mut self) -> Self {
        let word_count = self.words.len() - PADDING_WORDS;
        self.words[..word_count].reverse();
        self.words.iter_mut().for_each(|word| *word = word.reverse_bits());
        let origin = (word_count * STRIP - 1) as isize - self.origin;
        Self { origin, row_stride: -self.row_stride, column_stride: -self.column_stride, ..self }
    }

    #[inline(always)]
    fn locate_bit(&self, square: Vector) -> usize {
        (self.origin + square.row as isize * self.row_stride + square.column as isize * self.column_stride) as usize
    }

    #[inline(always)]
    fn get(&self, square: Vector) -> bool {
        self.get_bit(self.locate_bit(square))
    }

    #[inline(always)]
    fn get_bit(&self, index: usize) -> bool {
        u32::from_le(self.words[index / STRIP]) >> (index % STRIP) & 1 == 1
    }

    fn set(&mut self, square: Vector, value: bool) {
        let index = self.locate_bit(square);
        let (word, bit) = (&mut self.words[index / STRIP], (1u32 << (index % STRIP)).to_le());
        *word = if value { *word | bit } else { *word & !bit };
    }
}

/// The stops toward lower and toward higher bits of `open`. This is the vector form of [`has_forced_turn`].
fn compute_stops(open: &[u32], pitch: usize) -> Result<[BitPlane; 2]> {
    let (mut backward, mut forward) = (try_zeroed(open.len())?, try_zeroed(open.len())?);
    // The wall above row 0 has no line above it, and its words are all stops.
    let count = open.len() - 2 * pitch - PADDING_WORDS;
    let select_words = |first: usize| &open[first..][..count];
    let (above, below) = (select_words(0), select_words(2 * pitch));
    let (after_above, after_below) = (select_words(1), select_words(2 * pitch + 1));
    let (before_below, center) = (select_words(2 * pitch - 1), select_words(pitch));
    for stops in [&mut backward, &mut forward] {
        stops[..pitch].fill(u32::MAX);
        stops[pitch + count..].fill(u32::MAX);
    }
    for (index, stops) in backward[pitch..][..count].iter_mut().enumerate() {
        let find_wall_ends = |word: u32, next: u32| word & !(word >> 1 | next << (STRIP - 1));
        let ends = find_wall_ends(above[index], after_above[index]) | find_wall_ends(below[index], after_below[index]);
        *stops = !center[index] | ends;
    }
    let find_wall_ends = |word: u32, previous: u32| word & !(word << 1 | previous >> (STRIP - 1));
    for (index, stops) in forward[pitch..][..count].iter_mut().enumerate() {
        *stops = !center[index] | find_wall_ends(below[index], before_below[index]);
    }
    for (stops, &[previous, word]) in forward[pitch + 1..].iter_mut().zip(above.array_windows()) {
        *stops |= find_wall_ends(word, previous);
    }
    Ok(BitPlane::create_pair(backward, forward, pitch))
}

/// Swaps bit `column` of word `row` with bit `row` of word `column`, by swapping ever smaller blocks.
#[inline(always)]
fn transpose_bits(words: &mut [u32; STRIP]) {
    // Each round swaps the top bit of the word index with one bit of the bit index, and rotates the word index.
    for (shift, mask) in [(16, 0x0000_ffff), (8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)] {
        let input = *words;
        for (index, pair) in words.as_chunks_mut().0.iter_mut().enumerate() {
            let (low, high) = (input[index], input[index + STRIP / 2]);
            let difference = (low >> shift ^ high) & mask;
            *pair = [low ^ difference << shift, high ^ difference];
        }
    }
}
