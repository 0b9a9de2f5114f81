//! The steps of a dense field under slope and line costs, found for a patch at a time from the edge sweep's weights.

use std::hint::select_unpredictable;

use fearless_simd::dispatch;

use super::row_links::is_float_step;
use super::steps::PathTree;
use crate::base::{Distance, Move, Result, Square};
use crate::graph::Features;
use crate::runtime::{Algorithm, Context, WRITES_PER_VISIT};
use crate::solver::PatchEdges;

/// Links each square to the index of its step, except those whose step is on a plateau. Returns false, and links none,
/// if the graph is unsupported or `row_links` is faster.
pub(super) fn try_link_patches<T: Distance>(
    context: &mut Context,
    tree: &PathTree<T>,
    links: &mut [i32],
) -> Result<bool> {
    let graph = &tree.graph;
    let is_promising = graph.features.intersects(Features::LINE_COSTS | Features::SLOPE_COSTS);
    // In a volume, the order of the rules is not that of their lengths.
    let is_supported = T::HOLDS_FLOATS && graph.board.layers.is_none() && PatchEdges::supports(graph);
    if !is_supported || !context.should_use(Algorithm::PatchLinks, is_promising) {
        return Ok(false);
    }
    context.record(Algorithm::PatchLinks);
    let (size, distances): (_, &[f64]) = (graph.board.field_size()?, bytemuck::cast_slice(tree.store.values()));
    let (column_count, tile_side) = (size.cols as usize, PatchEdges::compute_tile_side(graph) as usize);
    let halo = PatchEdges::compute_halo_width(graph);
    let thread_count = context.choose_thread_count(links.len().saturating_mul(WRITES_PER_VISIT));
    context.run_on_rows_with(thread_count, links, column_count, tile_side, |context, first_row, links| {
        let mut edges = PatchEdges::new_for_rows(graph, size);
        for (links, top) in links.chunks_mut(tile_side * column_count).zip((first_row as i64..).step_by(tile_side)) {
            for left in (0..size.cols).step_by(tile_side) {
                dispatch!(context.simd, simd => {
                    edges.load(simd, Square::new(top - halo, left - halo));
                    // Iterates the rules in reverse, so that the lowest index wins ties.
                    for (jump, weights) in edges.list_row_weights().rev() {
                        let columns = left.max(jump.cols)..(left + tile_side as i64).min(size.cols + jump.cols.min(0));
                        for ((links, weights), row) in links.chunks_mut(column_count).zip(&weights[halo as usize..]).zip(top..) {
                            let first = Square::new(row, columns.start);
                            if !columns.is_empty() && size.contains(first - jump) {
                                let links = &mut links[columns.start as usize..columns.end as usize];
                                let weights = &weights[(columns.start - left + halo) as usize..];
                                link_run(links, [Move::default(), jump].map(|jump| size.index(first - jump)), distances, weights);
                            }
                        }
                    }
                });
            }
            context.advance(links.len())?;
        }
        Ok(())
    })?;
    Ok(true)
}

/// `links` and `weights` begin at the square with index `to`, and the rule's first edge leaves that with index `from`.
#[inline(always)]
fn link_run(links: &mut [i32], [to, from]: [usize; 2], distances: &[f64], weights: &[f64]) {
    let count = links.len();
    let (previous, current, weights) = (&distances[from..][..count], &distances[to..][..count], &weights[..count]);
    for index in 0..count {
        let is_linked = is_float_step([previous[index], current[index]], weights[index]);
        links[index] = select_unpredictable(is_linked, (from + index) as i32, links[index]);
    }
}
