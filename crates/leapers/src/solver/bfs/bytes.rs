//! Scalar breadth-first search on one byte per square, with a padding of walls around the board. It completes a field
//! whose frontier stays small, as in a maze or on a narrow board.
//!
//! In the sparse step, neighbors share a word, so each load depends on the previous store. Bytes have no such
//! dependency, which makes this twice as fast.
//!
//! With few walls, the loop branches on each byte. With many, those branches would be mispredicted, so it packs the
//! neighbors' bytes into a bitmask and looks up the moves in a table.

use std::hint::{cold_path, select_unpredictable};

use fearless_simd::{Level, dispatch};
use prefetch_index::prefetch_index;

use super::unvisited::{Entry, Unvisited};
use crate::base::memory::{Buffer, Grow};
use crate::base::{Move, Result, Size, Square};
use crate::grid::unpack;
use crate::runtime::Context;
use crate::transform::lattice::Lattice;

/// Squares discovered between two compactions of the queue.
const BATCH_SIZE: usize = 2048;
/// The minimum mean run of open squares at which branches outperform the table: for up to 4 moves, and for more.
const MIN_RUN_LENGTH: [u64; 2] = [30, 16];
/// The maximum ratio of the padded area to the board's area.
const MAX_PADDING_RATIO: i64 = 4;

/// `None` if the padded size exceeds [`MAX_PADDING_RATIO`] or a 32-bit index.
pub(super) fn get_padded_size(size: Size, max_offset: Move) -> Option<Size> {
    let padded_size = Size { rows: size.rows + 2 * max_offset.rows, cols: size.cols + max_offset.cols };
    padded_size
        .count_squares()
        .is_ok_and(|square_count| square_count as i64 <= MAX_PADDING_RATIO * size.rows * size.cols)
        .then_some(padded_size)
}

pub(super) struct ByteGrid {
    unvisited: Buffer<u8>,
    /// An entry's upper 32 bits index the output, and its lower 32 bits are the start of the square's window in
    /// `unvisited`. One addition applies a move to both.
    queue: Vec<u64>,
    /// A square's *window* is the byte range that contains all its neighbors. It needs only one bounds check.
    window_length: usize,
    steps: Vec<Step>,
    has_long_runs: bool,
    /// The index offset in the output of the rows that are prefetched.
    prefetch_offset: usize,
}

/// A move, as its target's offset in the window and the delta that it adds to an entry.
type Step = (usize, u64);

/// `N` steps. Unused slots hold the zero move, whose target is always visited.
#[derive(Clone, Copy)]
struct StepGroup<'a, const N: usize> {
    steps: [Step; N],
    /// For each bitmask of `steps`, the deltas of the selected steps.
    delta_table: &'a [[u64; N]],
}

/// Entries `head..level_end` are at distance `level`, and `level_end..tail` at `level + 1`.
struct Cursor {
    head: usize,
    level_end: usize,
    tail: usize,
    level: u32,
}

impl ByteGrid {
    /// In nanoseconds. Measured per square: 4/3, plus 1/3 per move.
    pub fn estimate_cost(square_count: usize, move_count: usize) -> i64 {
        square_count as i64 * (move_count as i64 + 4) / 3
    }

    /// Continues a search on the packed board of `lattice`. `padded_size` is from [`get_padded_size`].
    pub fn new(
        simd_level: Level,
        unvisited: &Unvisited,
        lattice: Lattice,
        padded_size: Size,
        frontier: &[Entry],
    ) -> Result<Self> {
        let (layout, max_offset) = (unvisited.layout, unvisited.max_offset);
        let origin = padded_size.index(Square::new(max_offset.rows, max_offset.cols));
        let mut bytes = Buffer::zeroed(padded_size.count_squares()? + max_offset.cols as usize)?;
        let words = &unvisited.words[layout.origin..];
        let min_run_length = MIN_RUN_LENGTH[usize::from(unvisited.piece.moves().len() > 4)];
        let has_long_runs = dispatch!(simd_level, simd => {
            unpack(simd, layout.size, words, layout.pitch, 1, &mut bytes[origin..], padded_size.cols as usize);
            has_long_runs(words, layout.size.rows > layout.size.cols, min_run_length)
        });
        // These also take the targets of moves from (0,0), whose offsets may be negative.
        let get_offset = |size: Size, square: Square| (square.row * size.cols + square.col) as u64;
        let encode_entry = |square: Square| {
            get_offset(padded_size, square)
                .wrapping_add(get_offset(lattice.board_size, lattice.unpack_square(square)) << 32)
        };
        let encode_step = |to: Square| {
            (
                origin.wrapping_add(get_offset(padded_size, to) as usize),
                encode_entry(to).wrapping_sub(encode_entry(Square::default())),
            )
        };
        let steps = unvisited.piece.moves().iter().map(|&jump| encode_step(Square::default() + jump)).collect();
        let mut queue = Vec::new();
        queue.try_reserve_more(frontier.len())?;
        queue.extend(frontier.iter().map(|from| encode_entry(layout.get_square(from.bit_index()))));
        let prefetch_offset = (2 * max_offset.rows * lattice.board_size.cols) as usize;
        Ok(Self { unvisited: bytes, queue, window_length: 2 * origin + 1, steps, has_long_runs, prefetch_offset })
    }

    /// The frontier is at distance `level`. Elements of `out` beyond `max_distance` are unchanged.
    pub fn finish_search(
        mut self,
        context: &mut Context,
        level: u32,
        max_distance: u32,
        out: &mut [i32],
    ) -> Result<()> {
        // A one-element array lets the compiler unroll the loops for up to 8 moves.
        let steps = std::mem::take(&mut self.steps);
        match steps.len() {
            ..=4 => self.run_search(
                context,
                [self.build_group::<4>(&steps, &build_delta_table(&steps)?)],
                level,
                max_distance,
                out,
            ),
            5..=8 => self.run_search(
                context,
                [self.build_group::<8>(&steps, &build_delta_table(&steps)?)],
                level,
                max_distance,
                out,
            ),
            _ => {
                let tables = steps.chunks(4).map(build_delta_table::<4>).collect::<Result<Vec<_>>>()?;
                let groups: Vec<_> =
                    steps.chunks(4).zip(&tables).map(|(steps, table)| self.build_group(steps, table)).collect();
                self.run_search(context, &groups, level, max_distance, out)
            }
        }
    }

    fn build_group<'a, const N: usize>(&self, steps: &[Step], delta_table: &'a [[u64; N]]) -> StepGroup<'a, N> {
        StepGroup {
            steps: std::array::from_fn(|index| steps.get(index).copied().unwrap_or((self.window_length / 2, 0))),
            delta_table,
        }
    }

    fn run_search<'a, const N: usize>(
        &mut self,
        context: &mut Context,
        groups: impl AsRef<[StepGroup<'a, N>]> + Copy,
        level: u32,
        max_distance: u32,
        out: &mut [i32],
    ) -> Result<()> {
        let mut cursor = Cursor { head: 0, level_end: self.queue.len(), tail: self.queue.len(), level };
        while cursor.tail > 0 && cursor.level <= max_distance {
            let batch_size = BATCH_SIZE.min(self.unvisited.len() / 4).max(cursor.tail);
            self.queue.try_grow_to(cursor.tail + batch_size + N * groups.as_ref().len() + 1, 0)?;
            let Cursor { head, level_end, tail, level } = match self.has_long_runs {
                true => self.expand_by_branches(groups, cursor, max_distance, out),
                false => dispatch!(context.simd, _ => self.expand_by_table(groups, cursor, max_distance, out)),
            };
            self.queue.copy_within(head..tail, 0);
            cursor = Cursor { head: 0, level_end: level_end - head, tail: tail - head, level };
            context.advance(head)?;
        }
        Ok(())
    }

    /// Runs until the queue is empty or full.
    #[inline(never)]
    fn expand_by_branches<'a, const N: usize>(
        &mut self,
        groups: impl AsRef<[StepGroup<'a, N>]>,
        Cursor { mut head, mut level_end, mut tail, mut level }: Cursor,
        max_distance: u32,
        out: &mut [i32],
    ) -> Cursor {
        let (unvisited, queue, window_length) = (&mut *self.unvisited, &mut self.queue[..], self.window_length);
        let groups = groups.as_ref();
        check_offsets(groups, window_length);
        let max_tail = queue.len() - N * groups.len();
        while head < tail && level <= max_distance {
            while head < level_end {
                if tail > max_tail {
                    return Cursor { head, level_end, tail, level };
                }
                let from = queue[head];
                let window = &mut unvisited[from as u32 as usize..][..window_length];
                for group in groups {
                    for (offset, delta) in group.steps {
                        if window[offset] != 0 {
                            cold_path();
                            (queue[tail], window[offset]) = (from.wrapping_add(delta), 0);
                            tail += 1;
                        }
                    }
                }
                out[(from >> 32) as usize] = level as i32;
                head += 1;
            }
            (level, level_end) = (level + 1, tail);
        }
        Cursor { head, level_end, tail, level }
    }

    /// As [`ByteGrid::expand_by_branches`].
    #[inline(always)]
    fn expand_by_table<'a, const N: usize>(
        &mut self,
        groups: impl AsRef<[StepGroup<'a, N>]>,
        Cursor { mut head, mut level_end, mut tail, mut level }: Cursor,
        max_distance: u32,
        out: &mut [i32],
    ) -> Cursor {
        let (unvisited, queue, window_length) = (&mut *self.unvisited, &mut self.queue[..], self.window_length);
        let groups = groups.as_ref();
        check_offsets(groups, window_length);
        let (mut from, prefetch_offset) = (queue[head], self.prefetch_offset);
        while head < tail && tail + N * groups.len() < queue.len() {
            level += u32::from(head == level_end);
            level_end = select_unpredictable(head == level_end, tail, level_end);
            if level > max_distance {
                break;
            }
            // Loads the next entry before this one's stores, since some CPUs would stall the load on them.
            head += 1;
            let (mut next_entry, is_next_known) = (queue[head], head < tail);
            let window = &mut unvisited[from as u32 as usize..][..window_length];
            for StepGroup { steps, delta_table } in groups {
                let mask = (0..N).fold(0, |mask, index| mask | window[steps[index].0] << index);
                steps.iter().for_each(|&(offset, _)| window[offset] = 0);
                let deltas = delta_table[usize::from(mask)];
                queue[tail..][..N].copy_from_slice(&deltas.map(|delta| from.wrapping_add(delta)));
                tail += mask.count_ones() as usize;
            }
            out[(from >> 32) as usize] = level as i32;
            // In a vertical corridor, each level would otherwise miss the cache. These are two and four moves away.
            prefetch_around(out, (from >> 32) as usize, prefetch_offset);
            prefetch_around(unvisited, from as u32 as usize + window_length / 2, 2 * window_length);
            if !is_next_known {
                cold_path();
                next_entry = queue[head];
            }
            from = next_entry;
        }
        Cursor { head, level_end, tail, level }
    }
}

/// Builds [`StepGroup::delta_table`] for up to `N` steps.
fn build_delta_table<const N: usize>(steps: &[Step]) -> Result<Buffer<[u64; N]>> {
    let mut table = Buffer::<[u64; N]>::zeroed(1 << steps.len())?;
    let delta_table = &mut *table;
    for mask in 1..delta_table.len() {
        let top_bit = mask.ilog2() as usize;
        delta_table[mask] = delta_table[mask - (1 << top_bit)];
        delta_table[mask][mask.count_ones() as usize - 1] = steps[top_bit].1;
    }
    Ok(table)
}

/// Lets the compiler elide the bounds checks on the offsets in the loop that follows.
#[inline(always)]
fn check_offsets<const N: usize>(groups: &[StepGroup<N>], window_length: usize) {
    groups.iter().for_each(|group| group.steps.iter().for_each(|&(offset, _)| assert!(offset < window_length)));
}

#[inline(always)]
fn prefetch_around<T>(values: &[T], index: usize, offset: usize) {
    prefetch_index(values, index.wrapping_sub(offset));
    prefetch_index(values, index.wrapping_add(offset));
}

/// Whether the mean run of open squares, along columns if `is_vertical`, is at least `min_run_length`.
#[inline(always)]
fn has_long_runs(words: &[u32], is_vertical: bool, min_run_length: u64) -> bool {
    let (mut open_count, mut run_count) = (0, 0);
    for (&word, &next_word) in words.iter().zip(&words[1..]) {
        open_count += u64::from(word.count_ones());
        run_count += u64::from((word & !if is_vertical { next_word } else { word >> 1 | 1 << 31 }).count_ones());
    }
    open_count >= min_run_length * run_count
}
