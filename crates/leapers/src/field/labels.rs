//! For every square of a field, the index of the source at which its path ends.
//!
//! The scalar algorithm links each square to its step, and follows the links. There are two optimizations. The links
//! are found one rule at a time, for rows, patches or a rider's lines. And they are followed by *pointer jumping*:
//! each pass replaces a link by its link's link, which at least halves every path.

use std::hint::select_unpredictable;

use fearless_simd::dispatch;

use super::backtrack::Backtracker;
use super::patch_links::try_link_patches;
use super::rider_links::link_rider_steps;
use super::row_links::link_rows;
use super::steps::PathTree;
use crate::base::memory::try_collect;
use crate::base::{Distance, Result};
use crate::runtime::{Context, WRITES_PER_VISIT};
use crate::store::{DistanceStore, FieldStore};

// While it works, a slot holds a slot further along its path, or one of these, or the result of `encode_label`.
const UNREACHED: i32 = -1;
const UNLINKED: i32 = i32::MAX;

/// Slots that leave the pointer jumping together, once all have their labels.
const CHUNK_SIZE: usize = 32;
/// Slots between two progress reports.
const BLOCK_SIZE: usize = 1 << 16;

/// This is its own inverse, and keeps -1 for an unreached square.
#[inline(always)]
fn encode_label(label: i32) -> i32 {
    if label == UNREACHED { UNREACHED } else { -2 - label }
}

/// Writes a label, or -1, for each slot of the tree's store.
pub(super) fn compute_labels<T: Distance>(context: &mut Context, tree: &PathTree<T>, links: &mut [i32]) -> Result<()> {
    let initial = tree.roots.single().map_or(UNLINKED, |(_, index)| index as i32);
    context.run_on_rows(links, 1, 1, |context, first, links| {
        for (links, distances) in links.chunks_mut(BLOCK_SIZE).zip(tree.store.values()[first..].chunks(BLOCK_SIZE)) {
            dispatch!(context.simd, _ => for (link, &distance) in links.iter_mut().zip(distances) {
                *link = if distance == T::UNREACHED { UNREACHED } else { initial };
            });
            context.advance(links.len() / WRITES_PER_VISIT)?;
        }
        Ok(())
    })?;
    if initial != UNLINKED {
        return Ok(());
    }
    match &tree.store {
        FieldStore::Dense(store) if tree.graph.piece.is_rider() => {
            link_rider_steps(context, &tree.graph, store, None, links)?
        }
        FieldStore::Dense(store) => {
            if !try_link_patches(context, tree, links)? {
                link_rows(context, tree, links)?;
            }
            // Both ignore the board's extra edges (`Link`), so their endpoints are left to the scalar algorithm.
            let extra_edges = tree.graph.board.terrain.links.iter().flat_map(|set| &set.edges);
            let endpoints = extra_edges.flat_map(|edge| [edge.from, edge.to]);
            endpoints.filter_map(|square| store.find(square)).for_each(|(_, slot)| links[slot] = UNLINKED);
        }
        FieldStore::Sparse(_) => {}
    }
    let get_slot = |square| tree.store.find_slot(square).expect("roots and steps are reached squares");
    tree.roots.entries.iter().for_each(|&(root, index)| links[get_slot(root)] = encode_label(index as i32));
    if dispatch!(context.simd, _ => links.iter().fold(0, |max, &link| link.max(max))) == UNLINKED {
        link_remaining_squares(context, tree, links)?;
    }

    // A pass in memory order finishes every path that runs against it, so the passes alternate in direction.
    let (mut chunks, mut is_forward) = (try_collect((0..links.len()).step_by(CHUNK_SIZE))?, true);
    while !chunks.is_empty() {
        let mut kept_count = 0;
        for index in 0..chunks.len() {
            let slots = chunks[index]..links.len().min(chunks[index] + CHUNK_SIZE);
            chunks[kept_count] = slots.start;
            let is_done = if is_forward { jump_pointers(links, slots) } else { jump_pointers(links, slots.rev()) };
            kept_count += usize::from(!is_done);
            if index % (BLOCK_SIZE / CHUNK_SIZE) == 0 {
                context.advance(BLOCK_SIZE.min(links.len()) / 4)?;
            }
        }
        chunks.truncate(kept_count);
        chunks.reverse();
        is_forward = !is_forward;
    }
    dispatch!(context.simd, _ => links.iter_mut().for_each(|link| *link = encode_label(*link)));
    Ok(())
}

/// Links each square that is still unlinked, one at a time.
fn link_remaining_squares<T: Distance>(context: &mut Context, tree: &PathTree<T>, links: &mut [i32]) -> Result<()> {
    let get_slot = |square| tree.store.find_slot(square).expect("steps are reached squares") as i32;
    let FieldStore::Dense(store) = &tree.store else {
        let mut steps = try_collect(tree.store.list_squares())?;
        tree.apply_steps(context, &mut steps)?;
        links
            .iter_mut()
            .zip(steps)
            .filter(|(link, _)| **link == UNLINKED)
            .for_each(|(link, step)| *link = get_slot(step));
        return Ok(());
    };
    // Each thread would resolve all plateaus, of which free squares make many.
    let work = if tree.graph.cost_bounds()[0] == 0.0 { 0 } else { links.len().saturating_mul(WRITES_PER_VISIT) };
    context.run_on_rows_with(context.choose_thread_count(work), links, 1, 1, |context, first_slot, links| {
        let mut backtracker = Backtracker::new(&tree.graph, store, &tree.roots);
        for (link, slot) in links.iter_mut().zip(first_slot..).filter(|(link, _)| **link == UNLINKED) {
            let square = store.area.to_outer(store.area.size.square(slot));
            let step =
                backtracker.find_step(square, |plateaus| plateaus.resolve_all(context, tree.store.list_squares()))?;
            *link = get_slot(step.expect("a reached square that is no root has a step"));
            context.advance(1)?;
        }
        Ok(())
    })
}

/// Returns whether each of `slots` now has its label.
#[inline(always)]
fn jump_pointers(links: &mut [i32], slots: impl Iterator<Item = usize>) -> bool {
    let mut all_signs = -1;
    for slot in slots {
        let link = links[slot];
        links[slot] = links[select_unpredictable(link < 0, slot, link as usize)];
        all_signs &= links[slot];
    }
    all_signs < 0
}
