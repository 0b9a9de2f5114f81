//! A field of floats on several threads: one tile search for each band of rows.
//!
//! A band also has states for the row of tiles above it and the row below. Where it would enqueue such a tile, it sends
//! that tile's candidates to the band that owns it.

use super::{Status, TileSearch};
use crate::base::memory::{Grow, fault_in_pages, try_filled};
use crate::base::{DistanceType, Result};
use crate::runtime::{Band, Context, IDLE, MessageQueues, Report, WRITES_PER_VISIT};
use crate::solver::bucket_queue::BucketQueue;
use crate::solver::interface::{Job, Outcome};
use crate::solver::tile_sweep::budget::WorkBudget;
use crate::solver::tile_sweep::kernel::InitialState;
use crate::solver::tile_sweep::lanes::SIDE;
use crate::solver::tile_sweep::moves::ROWS;
use crate::solver::tile_sweep::output::fill_unreached_tiles;
use crate::solver::tile_sweep::store::{NOT_QUEUED, TileIndex, TileStore};

struct SweepBand<'a> {
    search: TileSearch<'a, f64>,
    /// The rows of tiles in each band but the last.
    height: usize,
}

/// Candidates for the first line (`side` 0) or the last line (1) of a tile.
struct Candidates {
    position: TileIndex,
    side: usize,
    distances: [f64; SIDE],
}

/// Each band has `row_count` rows, a multiple of [`SIDE`].
pub(in crate::solver::tile_sweep) fn compute_banded_field(
    context: &mut Context,
    job: Job,
    thread_count: usize,
    row_count: usize,
    out: &mut [f64],
) -> Result<Outcome<()>> {
    let (size, height) = (job.graph.board.field_size()?, row_count / SIDE);
    // A page fault during an epoch would keep the other threads waiting.
    context.run_on_rows(out, 1, 1, |context, _, block| {
        block.chunks_mut(1 << 20).try_for_each(|chunk| {
            fault_in_pages(chunk);
            context.advance(chunk.len() / WRITES_PER_VISIT)
        })
    })?;
    let blocks = out.chunks_mut(row_count * size.cols as usize);

    let (mut workspaces, mut sources) = (Vec::new(), try_filled(blocks.len(), Vec::new())?);
    for index in 0..blocks.len() {
        let mut store = TileStore::new(size, index * height..(index + 1) * height)?;
        (store.has_blocks, store.is_float) = (false, job.sources.distance_type == DistanceType::Float);
        store.reserve_all()?;
        workspaces.try_push((store, BucketQueue::new(0)))?;
    }
    job.sources.iter().try_for_each(|source| sources[source.0.row as usize / row_count].try_push(source))?;

    let (mut budget, mut bands) = (WorkBudget::new(true, size, job.budget), Vec::new());
    for (((store, queue), block), sources) in workspaces.iter_mut().zip(blocks).zip(sources) {
        let band_budget = budget.create_share(block.len());
        let mut search = TileSearch::new(job.graph, job.sources, None, (store, queue), block, band_budget)?;
        search.add_sources(sources)?;
        bands.try_push(SweepBand { search, height })?;
    }
    let is_done =
        context.run_bands(thread_count, bands, |reached_count, cost| budget.add_epoch(reached_count, cost))?;
    Ok(if is_done { Outcome::Solved(()) } else { Outcome::Fallback })
}

impl Band for SweepBand<'_> {
    type Message = Candidates;

    fn run_epoch(
        &mut self,
        context: &mut Context,
        last_key: u64,
        queues: &mut MessageQueues<Candidates>,
    ) -> Result<Report> {
        let search = &mut self.search;
        queues.inbox.drain(..).try_for_each(|candidates| search.receive_candidates(&candidates))?;
        let previous_budget = search.budget;
        search.last_bucket = last_key;
        let is_exhausted = matches!(search.run(context, usize::MAX)?, Status::Fallback);
        for slot in search.foreign_slots.drain(..) {
            let state = &mut search.store.states[slot as usize];
            let (position, bucket) = (state.position(), std::mem::replace(&mut state.bucket, NOT_QUEUED));
            let side = usize::from(position[0] < search.store.own_rows.start);
            queues.outbox.try_push((
                position[0] / self.height,
                bucket,
                Candidates { position, side, distances: state.borders[ROWS][side] },
            ))?;
        }
        Ok(search.budget.create_report(previous_budget, search.queue.find_min_bucket().unwrap_or(IDLE), is_exhausted))
    }

    fn finish(&mut self, context: &mut Context) -> Result<()> {
        fill_unreached_tiles(context, self.search.store, self.search.out)
    }
}

impl TileSearch<'_, f64> {
    fn receive_candidates(&mut self, &Candidates { position, side, distances }: &Candidates) -> Result<()> {
        let slot = match self.store.find_slot(position) {
            0 => self.store.insert_tile(position)?,
            slot => slot,
        };
        let mut min_distance = f64::INFINITY;
        for (current, candidate) in self.store.states[slot].borders[ROWS][side].iter_mut().zip(distances) {
            if candidate < *current {
                (*current, min_distance) = (candidate, min_distance.min(candidate));
            }
        }
        if min_distance < self.exclusive_limit
            && self.enqueue_tile(slot, min_distance)?
            && matches!(self.store.states[slot].initial_state(), InitialState::Empty { .. })
        {
            self.store.states[slot].set_initial_state(InitialState::Empty { axis: ROWS, direction: side ^ 1 });
        }
        Ok(())
    }
}
