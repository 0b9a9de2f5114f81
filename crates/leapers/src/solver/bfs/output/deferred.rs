//! Buffers discovered squares while the buffer is compact, so that the output is usually written once, sequentially and
//! in parallel.

use fearless_simd::dispatch;

use super::decoder::Decoder;
use super::log::SliceLog;
use crate::base::Result;
use crate::base::memory::Grow;
use crate::runtime::{Context, WRITES_PER_VISIT};
use crate::solver::bfs::hybrid::Discovered;
use crate::solver::bfs::layout::{Layout, TILE_ROWS};
use crate::solver::bfs::unvisited::Entry;
use crate::transform::lattice::Lattice;

/// Limits `pending` to 1/16 of the output's size in bytes.
const SQUARES_PER_PENDING_ENTRY: usize = 32;
/// The cost of decoding one square, in direct writes. It scales the work estimate for the thread count.
const WRITES_PER_DECODE: usize = 4;

pub(crate) struct DeferredOutput<'a> {
    layout: Layout,
    lattice: Lattice,
    /// The row of the board at which `out` begins.
    first_row: usize,
    out: &'a mut [i32],
    /// Whether every square of `out` holds a distance or -1.
    is_initialized: bool,
    /// The (output index, distance) pairs from the sparse step.
    pending: Vec<(u32, i32)>,
    /// The levels from the dense step.
    log: Option<SliceLog>,
}

impl<'a> DeferredOutput<'a> {
    /// The search runs in `layout`, on the packed board of `lattice`. `out` may be a band of rows, if `lattice` is the
    /// identity and the band consists of whole tiles.
    pub fn new(layout: Layout, lattice: Lattice, first_row: usize, out: &'a mut [i32]) -> Self {
        Self { layout, lattice, first_row, out, is_initialized: false, pending: Vec::new(), log: None }
    }

    pub fn record(&mut self, context: &mut Context, batch: Discovered) -> Result<()> {
        match batch {
            Discovered::Squares { base_level, entries } => self.record_squares(context, base_level, entries),
            Discovered::Tiles { base_level, levels_per_round, discovered } => {
                if self.log.as_ref().is_some_and(|log| !log.has_capacity(discovered)) {
                    self.flush(context)?;
                }
                let log = match &mut self.log {
                    Some(log) => log,
                    None => self.log.insert(SliceLog::new(self.layout, levels_per_round, discovered.is_split)?),
                };
                dispatch!(context.simd, simd => log.record(simd, base_level, discovered));
                Ok(())
            }
        }
    }

    fn record_squares(&mut self, context: &mut Context, base_level: u32, entries: &[Entry]) -> Result<()> {
        if !self.is_initialized && self.pending.len() + entries.len() > self.out.len() / SQUARES_PER_PENDING_ENTRY {
            self.flush(context)?;
        }
        let (layout, lattice, first_index) =
            (self.layout, self.lattice, self.first_row * self.layout.size.cols as usize);
        let get_index =
            |entry: &Entry| lattice.board_size.index(lattice.unpack_square(layout.get_square(entry.bit_index())));
        self.pending.try_reserve_more(entries.len())?;
        self.pending.extend(
            entries.iter().map(|entry| ((get_index(entry) - first_index) as u32, (base_level + entry.jumps()) as i32)),
        );
        // A separate write loop lets the cache misses overlap.
        if self.is_initialized {
            self.write_pending();
        }
        Ok(())
    }

    fn write_pending(&mut self) {
        let out = &mut *self.out;
        self.pending.drain(..).for_each(|(index, distance)| out[index as usize] = distance);
    }

    /// Writes all buffered distances. The first call also writes -1 to the remaining squares.
    pub fn flush(&mut self, context: &mut Context) -> Result<()> {
        let (lattice, is_initialized, log) = (self.lattice, self.is_initialized, self.log.take());
        let (column_count, band_rows) = (lattice.board_size.cols as usize, TILE_ROWS * lattice.row_step.rows as usize);
        if let Some(log) = &log {
            let row_offset = self.first_row;
            let thread_count = context.choose_thread_count(self.out.len().saturating_mul(WRITES_PER_DECODE));
            context.run_on_rows_with(thread_count, self.out, column_count, band_rows, |context, first_row, block| {
                let mut decoder = Decoder::new(log, lattice)?;
                for (band, index) in block.chunks_mut(band_rows * column_count).zip((row_offset + first_row) / band_rows..) {
                    dispatch!(context.simd, simd => decoder.write_band(simd, index * TILE_ROWS, is_initialized, band));
                    context.advance(band.len() / WRITES_PER_VISIT)?;
                }
                Ok(())
            })?;
        } else if !is_initialized {
            context.fill(self.out, -1)?;
        }
        self.is_initialized = true;
        self.write_pending();
        Ok(())
    }
}
