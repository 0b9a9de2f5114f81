//! A rider's moves, in time linear in the squares.
//!
//! Along each axis, walls split the board into *segments*, within which every square reaches every other in one move.
//! Only the first square expanded in a segment scans it, since later ones cannot yield shorter distances.

use crate::base::memory::Buffer;
use crate::base::{Move, Result, Size, Square};
use crate::graph::Features;
use crate::graph::Graph;
use crate::index::MAX_BATCH_SIZE;
use crate::runtime::Context;

/// Columns of wall after each row, and rows of wall above and below. No rider's jump is longer.
const PADDING: usize = 2;

pub(super) struct Rays<'a> {
    graph: &'a Graph,
    size: Size,
    /// One jump of each opposite pair, with its index offsets in the board and in `unscanned`. There are at most eight.
    axes: Vec<(Move, isize, isize)>,
    axis_mask: u8,
    /// For each square, a bit for each axis along which it has not been scanned. 0 for walls.
    unscanned: Buffer<u8>,
    /// The row stride of `unscanned`.
    stride: usize,
}

impl<'a> Rays<'a> {
    /// Whether only walls delimit segments, and a ride's cost is the same from any square of a segment.
    pub fn supports(graph: &Graph) -> bool {
        graph.has_only((Features::GEOMETRIC - Features::REGIONS) | Features::WRAP | Features::RIDES | Features::LINKS)
    }

    /// `None` if the piece is not a rider, or `graph` is not supported.
    pub fn new(context: &Context, graph: &'a Graph) -> Result<Option<Self>> {
        let size = graph.board.field_size()?;
        let stride = size.cols as usize + PADDING;
        let to_offset = |jump: Move, stride: usize| (jump.rows * stride as i64 + jump.cols) as isize;
        let rules = graph.piece.rules().iter().filter(|rule| rule.is_forward_ride());
        let axes: Vec<_> = rules
            .map(|rule| (rule.jump, to_offset(rule.jump, size.cols as usize), to_offset(rule.jump, stride)))
            .collect();
        if axes.is_empty() || !Self::supports(graph) {
            return Ok(None);
        }
        let mut unscanned = Buffer::zeroed((size.rows as usize + 2 * PADDING + 1) * stride)?;
        let axis_mask = u8::MAX >> (8 - axes.len());
        graph.board.write_mask(context.simd, axis_mask, &mut unscanned[PADDING * (stride + 1)..], stride)?;
        Ok(Some(Self { graph, size, axes, axis_mask, unscanned, stride }))
    }

    /// Calls `visit` for every other square of the unscanned segments through `from`, with its index and whether this
    /// is the first scan to reach it.
    #[inline(always)]
    pub fn scan_segments(&mut self, from: usize, mut visit: impl FnMut(usize, bool)) {
        let position = self.pad_index(from);
        (0..self.axes.len()).for_each(|axis| self.scan_axis(axis, from, position, &mut visit));
    }

    /// [`Self::scan_segments`] for up to [`MAX_BATCH_SIZE`] squares, axis by axis, so their distances must be equal.
    /// Which of them have an unscanned segment is unpredictable, so those are filtered first, without branches.
    #[inline(always)]
    pub fn scan_batch(&mut self, squares: &[u32], mut visit: impl FnMut(usize, bool)) {
        let mut positions = [0; MAX_BATCH_SIZE];
        positions.iter_mut().zip(squares).for_each(|(position, &from)| *position = self.pad_index(from as usize));
        for axis in 0..self.axes.len() {
            for (squares, positions) in squares.chunks(64).zip(positions.chunks(64)) {
                let unscanned = &*self.unscanned;
                let get_bit = |&position: &usize| u64::from(unscanned[position] >> axis & 1);
                let mut mask =
                    positions[..squares.len()].iter().rev().fold(0, |mask, position| mask << 1 | get_bit(position));
                while mask != 0 {
                    let index = mask.trailing_zeros() as usize;
                    self.scan_axis(axis, squares[index] as usize, positions[index], &mut visit);
                    mask &= mask - 1;
                }
            }
        }
    }

    /// Converts an index in the board to an index in `unscanned`.
    #[inline(always)]
    fn pad_index(&self, index: usize) -> usize {
        // An index fits 32 bits, which divide faster.
        index + PADDING * (index as u32 / self.size.cols as u32) as usize + PADDING * (self.stride + 1)
    }

    #[inline(always)]
    fn scan_axis(&mut self, axis: usize, from: usize, position: usize, visit: &mut impl FnMut(usize, bool)) {
        let (size, stride, axis_mask, unscanned) = (self.size, self.stride, self.axis_mask, &mut *self.unscanned);
        let ((jump, step, padded_step), bit) = (self.axes[axis], 1 << axis);
        if unscanned[position] & bit == 0 {
            return;
        }
        unscanned[position] ^= bit;
        for (jump, step, padded_step) in [(jump, step, padded_step), (-jump, -step, -padded_step)] {
            let (mut index, mut position) = (from, position);
            loop {
                while let next = position.wrapping_add_signed(padded_step)
                    && unscanned[next] & bit != 0
                {
                    (index, position) = (index.wrapping_add_signed(step), next);
                    visit(index, unscanned[position] == axis_mask);
                    unscanned[position] ^= bit;
                }
                // The ray has reached a wall, a scanned square or a boundary. It continues across a wrapped boundary.
                let wrapped = self.graph.board.wrap().map(|_| self.graph.apply_move(size.square(index), jump));
                let Some(Square { row, col }) = wrapped.filter(|&wrapped| size.contains(wrapped)) else { break };
                (index, position) =
                    (size.index(Square { row, col }), (row as usize + PADDING) * stride + col as usize + PADDING);
                if unscanned[position] & bit == 0 {
                    break;
                }
                visit(index, unscanned[position] == axis_mask);
                unscanned[position] ^= bit;
            }
        }
    }
}
