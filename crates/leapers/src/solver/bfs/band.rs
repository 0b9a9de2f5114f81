//! A field on several threads: one dense search for each band of rows.
//!
//! A band's bitmap also has a *halo*: the row of tiles above it, and the row below. An epoch runs as many levels as
//! the piece needs to cross the halo, so whatever the band lacks beyond it cannot reach the band's own rows. Each band
//! then sends the tiles that changed in its outer rows, which replace those in its neighbors' halos.

use std::ops::Range;

use super::dense::{DenseStep, Stencil, TileState, can_split_colors, get_color};
use super::hybrid::Discovered;
use super::layout::TILE_ROWS;
use super::output::DeferredOutput;
use super::sparse::SparseStep;
use super::unvisited::Unvisited;
use crate::base::memory::{Grow, try_collect, try_filled};
use crate::base::{Move, Rectangle, Result, Size, Square};
use crate::grid::Board;
use crate::movement::Piece;
use crate::runtime::{Algorithm, Band, Context, IDLE, MessageQueues, Report};
use crate::transform::lattice::Lattice;

/// The time to search a square, in writes of one.
const WRITES_PER_SQUARE: usize = 4;
const BANDS_PER_THREAD: usize = 4;
/// With fewer rows, the halos would be over a quarter of the work.
const MIN_BAND_ROWS: usize = 8 * TILE_ROWS;
/// With a narrower board, an epoch has too little work to pay for its barrier.
const MIN_COLUMN_COUNT: i64 = 512;
/// In nanoseconds: the cost of an epoch beside its visits, and the initial budget for each 1,000 squares.
const EPOCH_COST: i64 = 1000;
const BUDGET_PER_THOUSAND_SQUARES: i64 = 30;

/// What all bands share.
struct Plan<'a> {
    board: &'a Board,
    piece: &'a Piece,
    stencil: Option<Stencil>,
    /// The color of the sources, if tiles are split.
    source_color: Option<usize>,
    levels_per_epoch: u32,
}

struct BfsBand<'a> {
    plan: &'a Plan<'a>,
    index: usize,
    /// Its rows with their halos, and its own rows within that.
    window: Rectangle,
    own_rows: Range<usize>,
    /// Those in the window, relative to it.
    sources: Vec<Square>,
    out: Option<&'a mut [i32]>,
    /// It is created in the first epoch, on any thread.
    search: Option<BandSearch<'a>>,
}

struct BandSearch<'a> {
    unvisited: Unvisited,
    dense: DenseStep,
    output: DeferredOutput<'a>,
    /// For each tile, whether a neighbor has it in its halo, and is not yet due to receive it.
    is_shared: Vec<bool>,
    changed_tiles: Vec<u32>,
}

/// A tile of the halo above (`side` 0) or below (1).
struct HaloTile {
    side: usize,
    strip: usize,
    state: TileState,
}

/// Returns false if one thread is likely to be faster, or turns out to be. `out` then holds anything.
pub(super) fn try_fill_field(
    context: &mut Context,
    board: &Board,
    piece: &Piece,
    sources: &[Square],
    out: &mut [i32],
) -> Result<bool> {
    let (size, reach) = (board.field_size()?, piece.reach().rows.max(1) as usize);
    let thread_count = context.choose_thread_count(out.len().saturating_mul(WRITES_PER_SQUARE));
    let min_row_count = if context.config.forced.contains(Algorithm::Bands) { 2 * TILE_ROWS } else { MIN_BAND_ROWS };
    let row_count =
        (size.rows as usize / (BANDS_PER_THREAD * thread_count)).max(min_row_count).next_multiple_of(TILE_ROWS);
    let applies = thread_count > 1 && reach <= TILE_ROWS / 2 && size.cols >= 4 && size.rows as usize > row_count;
    if !applies || !context.should_use(Algorithm::Bands, size.cols >= MIN_COLUMN_COUNT) {
        return Ok(false);
    }
    let stencil =
        piece.family().and_then(Stencil::from_family).filter(|_| context.should_use(Algorithm::Stencil, true));
    let source_color = sources
        .first()
        .map(|&source| get_color(source))
        .filter(|_| stencil.is_none() && can_split_colors(size, piece, sources));
    let plan = Plan { board, piece, stencil, source_color, levels_per_epoch: (TILE_ROWS / reach) as u32 };

    let mut bands = try_collect(out.chunks_mut(row_count * size.cols as usize).enumerate().map(|(index, block)| {
        let (first_row, end_row) = (index * row_count, index * row_count + block.len() / size.cols as usize);
        let rows = first_row.saturating_sub(TILE_ROWS)..(end_row + TILE_ROWS).min(size.rows as usize);
        let window =
            Rectangle { first: Square::new(rows.start as i64, 0), size: Size { rows: rows.len() as i64, ..size } };
        let own_rows = first_row - rows.start..end_row - rows.start;
        BfsBand { plan: &plan, index, window, own_rows, sources: Vec::new(), out: Some(block), search: None }
    }))?;
    for &source in sources {
        let nearby_bands = bands.iter_mut().skip((source.row as usize / row_count).saturating_sub(1)).take(3);
        nearby_bands
            .filter(|band| band.window.index(source).is_some())
            .try_for_each(|band| band.sources.try_push(band.window.to_inner(source)))?;
    }
    // In a maze, the sparse step is faster than any number of dense ones.
    let is_forced = context.config.forced.contains(Algorithm::Bands);
    let mut budget = size.rows * size.cols * BUDGET_PER_THOUSAND_SQUARES / 1000;
    context.run_bands(thread_count, bands, |reached_count, cost| {
        budget +=
            SparseStep::estimate_cost(reached_count as usize, usize::MAX, piece.moves().len()) - cost - EPOCH_COST;
        budget >= 0 || is_forced
    })
}

impl<'a> BfsBand<'a> {
    fn start_search(&mut self, context: &mut Context, out: &'a mut [i32]) -> Result<BandSearch<'a>> {
        let Plan { board, piece, stencil, source_color, .. } = *self.plan;
        let (mut unvisited, mut sparse) = (Unvisited::new(&board.crop(self.window)?, piece)?, SparseStep::default());
        let (layout, mut own_entries) = (unvisited.layout, Vec::new());
        for &source in &self.sources {
            let Some(entry) = unvisited.visit_square(source) else { continue };
            sparse.push(entry)?;
            self.own_rows.contains(&(source.row as usize)).then(|| own_entries.try_push(entry)).transpose()?;
        }
        let mut output = DeferredOutput::new(layout, Lattice::identity(layout.size), self.own_rows.start, out);
        output.record(context, Discovered::Squares { base_level: 0, entries: &own_entries })?;

        let mut dense = DenseStep::new(&unvisited, stencil, source_color.is_some())?;
        dense.import_frontier(&mut sparse, layout)?;
        let mut is_shared = try_filled(layout.word_count / TILE_ROWS, false)?;
        for row in self.list_shared_rows().into_iter().flatten() {
            (0..layout.strip_count).for_each(|strip| is_shared[layout.get_tile_index(strip, row)] = true);
        }
        Ok(BandSearch { unvisited, dense, output, is_shared, changed_tiles: Vec::new() })
    }

    /// The first rows of the tiles that the band above has in its halo, and of those that the band below has.
    fn list_shared_rows(&self) -> [Option<usize>; 2] {
        let Range { start, end } = self.own_rows;
        [(start > 0).then_some(start), (end < self.window.size.rows as usize).then(|| end - TILE_ROWS)]
    }
}

impl Band for BfsBand<'_> {
    type Message = HaloTile;

    fn run_epoch(&mut self, context: &mut Context, epoch: u64, queues: &mut MessageQueues<HaloTile>) -> Result<Report> {
        if let Some(out) = self.out.take() {
            self.search = Some(self.start_search(context, out)?);
        }
        let BandSearch { unvisited, dense, output, is_shared, changed_tiles } =
            self.search.as_mut().expect("it has started");
        let (layout, levels_per_round) = (unvisited.layout, self.plan.stencil.map_or(1, Stencil::levels_per_round));
        let levels = epoch as u32 * self.plan.levels_per_epoch..(epoch as u32 + 1) * self.plan.levels_per_epoch;
        dense.set_color(self.plan.source_color.map_or(0, |color| (color + levels.start as usize) % 2));
        for HaloTile { side, strip, state } in queues.inbox.drain(..) {
            dense.replace_tile(unvisited, strip, [0, self.own_rows.end][side], &state)?;
        }
        let mut report = Report { next_key: epoch + 1, ..Report::default() };
        for base_level in levels.step_by(levels_per_round as usize) {
            let (cost, discovered_count) = dense.run_round(context.simd, unvisited)?;
            (report.cost, report.reached_count) = (report.cost + cost, report.reached_count + discovered_count as i64);
            if discovered_count == 0 {
                report.next_key = IDLE;
                break;
            }
            let discovered = dense.discovered();
            discovered
                .tiles
                .iter()
                .filter(|&&tile| std::mem::take(&mut is_shared[tile as usize]))
                .try_for_each(|&tile| changed_tiles.try_push(tile))?;
            output.record(context, Discovered::Tiles { base_level, levels_per_round, discovered })?;
            context.advance(discovered_count)?;
        }
        for tile in changed_tiles.drain(..) {
            is_shared[tile as usize] = true;
            let Move { rows: row, cols: column } =
                layout.get_square(u64::from(tile) * 32 * TILE_ROWS as u64) - Square::default();
            let (neighbor, side) = if self.index > 0 && row as usize == self.own_rows.start {
                (self.index - 1, 1)
            } else {
                (self.index + 1, 0)
            };
            queues.outbox.try_push((
                neighbor,
                epoch + 1,
                HaloTile { side, strip: column as usize / 32, state: dense.copy_tile(unvisited, tile) },
            ))?;
        }
        Ok(report)
    }

    fn finish(&mut self, context: &mut Context) -> Result<()> {
        self.search.take().map_or(Ok(()), |mut search| search.output.flush(context))
    }
}
