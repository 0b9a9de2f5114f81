//! Every square's jump in each of the eight directions, in 16 bytes. This is the table of JPS+.
//!
//! Without diagonal moves, a vertical jump ends at the next square from which a horizontal one finds a jump point.

use super::{Direction, Jump, JumpSource, StopBits, Vector};
use crate::base::memory::Buffer;
use crate::base::{Result, Size};
use crate::runtime::Context;

pub(crate) struct JumpTable {
    stop_bits: StopBits,
    column_count: usize,
    jumps: Buffer<[u16; 8]>,
}

impl JumpTable {
    /// O(n).
    pub fn new(context: &mut Context, size: Size, stop_bits: StopBits, has_diagonals: bool) -> Result<Self> {
        let fill_row = if has_diagonals { fill_row } else { fill_four_way_row };
        let (mut jumps, column_count) = (Buffer::zeroed(size.count_squares()?)?, size.cols as usize);
        let ([up, down], [left, right]) = (Direction::VERTICAL, Direction::HORIZONTAL);
        // A jump extends that of the next square, so each direction is filled from its far end.
        for row in 0..size.rows as i32 {
            let list_squares = || (0..size.cols as i32).map(|column| Vector { row, column });
            fill_straight_jumps(&mut jumps, &stop_bits, column_count, list_squares(), left);
            fill_straight_jumps(&mut jumps, &stop_bits, column_count, list_squares().rev(), right);
            fill_row(&mut jumps, &stop_bits, column_count, row, up);
            context.advance(column_count)?;
        }
        for row in (0..size.rows as i32).rev() {
            fill_row(&mut jumps, &stop_bits, column_count, row, down);
            context.advance(column_count)?;
        }
        Ok(Self { stop_bits, column_count, jumps })
    }

    /// A view that has resolved the buffer once, for a search's inner loop.
    pub fn as_source(&self) -> impl JumpSource {
        TableView { stop_bits: &self.stop_bits, column_count: self.column_count, jumps: &self.jumps }
    }
}

#[inline(always)]
fn to_index(square: Vector, column_count: usize) -> usize {
    square.row as usize * column_count + square.column as usize
}

#[inline(always)]
fn fill_straight_jumps(
    jumps: &mut [[u16; 8]],
    stop_bits: &StopBits,
    column_count: usize,
    squares: impl Iterator<Item = Vector>,
    direction: Direction,
) {
    for square in squares {
        let next = square + direction.to_step();
        let jump = match stop_bits.is_stop(next, direction) {
            true if stop_bits.is_open(next) => Jump::new(1, true),
            true => Jump::BLOCKED,
            false => Jump(jumps[to_index(next, column_count)][direction.to_index()]).lengthen(),
        };
        jumps[to_index(square, column_count)][direction.to_index()] = jump.0;
    }
}

/// Fills the jumps of `row` toward `vertical` and its two diagonals. The horizontal jumps are filled.
#[inline(always)]
fn fill_row(jumps: &mut [[u16; 8]], stop_bits: &StopBits, column_count: usize, row: i32, vertical: Direction) {
    let list_squares = || (0..column_count as i32).map(|column| Vector { row, column });
    fill_straight_jumps(jumps, stop_bits, column_count, list_squares(), vertical);
    for square in list_squares() {
        for horizontal in Direction::HORIZONTAL {
            let diagonal = vertical.combine(horizontal);
            let get_jump =
                |square, direction: Direction| Jump(jumps[to_index(square, column_count)][direction.to_index()]);
            let next = square + diagonal.to_step();
            let has_open_sides =
                (get_jump(square, vertical) != Jump::BLOCKED) & (get_jump(square, horizontal) != Jump::BLOCKED);
            if has_open_sides && stop_bits.is_open(next) {
                let is_turn = get_jump(next, vertical).is_jump_point() | get_jump(next, horizontal).is_jump_point();
                let jump = if is_turn { Jump::new(1, true) } else { get_jump(next, diagonal).lengthen() };
                jumps[to_index(square, column_count)][diagonal.to_index()] = jump.0;
            }
        }
    }
}

/// As [`fill_row`], without diagonal moves.
fn fill_four_way_row(jumps: &mut [[u16; 8]], stop_bits: &StopBits, column_count: usize, row: i32, vertical: Direction) {
    for square in (0..column_count as i32).map(|column| Vector { row, column }) {
        let next = square + vertical.to_step();
        if stop_bits.is_open(next) {
            let get_jump = |direction: Direction| Jump(jumps[to_index(next, column_count)][direction.to_index()]);
            let is_turn = Direction::HORIZONTAL.into_iter().any(|side| get_jump(side).is_jump_point());
            let jump = if is_turn { Jump::new(1, true) } else { get_jump(vertical).lengthen() };
            jumps[to_index(square, column_count)][vertical.to_index()] = jump.0;
        }
    }
}

struct TableView<'a> {
    stop_bits: &'a StopBits,
    column_count: usize,
    jumps: &'a [[u16; 8]],
}

impl JumpSource for TableView<'_> {
    #[inline(always)]
    fn is_open(&self, square: Vector) -> bool {
        self.stop_bits.is_open(square)
    }

    #[inline(always)]
    fn find_straight_jump(&self, from: Vector, direction: Direction) -> Jump {
        Jump(self.jumps[to_index(from, self.column_count)][direction.to_index()])
    }

    #[inline(always)]
    fn find_diagonal_jump(&self, from: Vector, direction: Direction) -> Jump {
        self.find_straight_jump(from, direction)
    }

    #[inline(always)]
    fn prefetch_jumps(&self, square: Vector) {
        prefetch_index::prefetch_index(self.jumps, to_index(square, self.column_count));
    }
}
