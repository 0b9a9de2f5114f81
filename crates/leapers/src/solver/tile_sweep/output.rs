//! Writes the tiles' distances to a field.

use std::hint::select_unpredictable;

use fearless_simd::dispatch;

use super::lanes::{Lane, SIDE, find_upper_bound};
use super::store::TileStore;
use crate::base::{Distance, Result};
use crate::runtime::{Context, WRITES_PER_VISIT};

/// Tiles whose rows are written interleaved. More would evict each other from the L1 cache.
const TILES_PER_CHUNK: usize = 16;

/// Writes the tiles' distances to `out`, in memory order.
pub(super) fn write_rows<T: Distance>(
    context: &mut Context,
    store: &TileStore<u16>,
    out: &mut [T],
    convert: impl Fn(u16) -> T + Sync,
) -> Result<()> {
    let stride = store.size.cols as usize;
    context.run_on_rows(out, stride, SIDE, |context, first_row, rows| {
        for (band, tile_row) in rows.chunks_mut(SIDE * stride).zip(first_row / SIDE..) {
            let (slots, blocks) = (store.row_slots(tile_row), &store.blocks[..]);
            dispatch!(context.simd, _ => for (slots, start) in slots.chunks(TILES_PER_CHUNK).zip((0..).step_by(TILES_PER_CHUNK * SIDE)) {
                for (row, line) in band.chunks_exact_mut(stride).zip(0..SIDE) {
                    let (full_lines, remainder) = row[start..stride.min(start + slots.len() * SIDE)].as_chunks_mut::<SIDE>();
                    for (out, &slot) in full_lines.iter_mut().zip(slots) {
                        let distances = blocks[slot as usize].0[line];
                        (0..SIDE).for_each(|lane| out[lane] = convert(distances[lane]));
                    }
                    let last_line = &blocks[slots[slots.len() - 1] as usize].0[line];
                    remainder.iter_mut().zip(last_line).for_each(|(out, &distance)| *out = convert(distance));
                }
            });
            context.advance(band.len() / WRITES_PER_VISIT)?;
        }
        Ok(())
    })
}

/// Writes the nonzero distances of the live tiles. The other elements of `out` are unchanged.
pub(super) fn write_live_tiles<T: Distance>(
    context: &mut Context,
    store: &TileStore<u16>,
    out: &mut [T],
    convert: impl Fn(u16) -> T,
) -> Result<()> {
    let stride = store.size.cols as usize;
    for (tile_row, band) in out.chunks_mut(SIDE * stride).enumerate() {
        let mut write_count = 0;
        dispatch!(context.simd, _ => for (&slot, start) in store.row_slots(tile_row).iter().zip((0..).step_by(SIDE)) {
            if !store.states[slot as usize].is_live {
                continue;
            }
            for (row, distances) in band.chunks_exact_mut(stride).zip(&store.blocks[slot as usize].0) {
                let write_lane = |(out, &distance): (&mut T, &u16)| {
                    *out = select_unpredictable((1..u16::INFINITY).contains(&distance), convert(distance), *out);
                };
                // A full line has a constant length, which vectorizes.
                match row[start..].first_chunk_mut::<SIDE>() {
                    Some(line) => line.iter_mut().zip(distances).for_each(write_lane),
                    None => row[start..].iter_mut().zip(distances).for_each(write_lane),
                }
            }
            write_count += SIDE * SIDE;
        });
        context.advance(write_count / WRITES_PER_VISIT)?;
    }
    Ok(())
}

/// Whether no finite distance exceeds `max_value`.
pub(super) fn are_all_in_range(context: &Context, store: &TileStore<u16>, max_value: i64) -> bool {
    max_value >= u16::INFINITY.into()
        || dispatch!(context.simd, _ => store.blocks.iter().all(|block| i64::from(find_upper_bound(block.0.as_flattened())) <= max_value + 1))
}

/// `distances` has the rows of `store.own_rows`.
pub(super) fn fill_unreached_tiles(context: &mut Context, store: &TileStore<f64>, distances: &mut [f64]) -> Result<()> {
    let stride = store.size.cols as usize;
    for (tile_row, band) in store.own_rows.clone().zip(distances.chunks_mut(SIDE * stride)) {
        let mut start = 0;
        for run in store.row_slots(tile_row).chunk_by(|left, right| (*left == 0) == (*right == 0)) {
            let end = stride.min(start + SIDE * run.len());
            if run[0] == 0 {
                band.chunks_mut(stride).for_each(|row| row[start..end].fill(f64::INFINITY));
            }
            start = end;
        }
        context.advance(band.len() / WRITES_PER_VISIT)?;
    }
    Ok(())
}
