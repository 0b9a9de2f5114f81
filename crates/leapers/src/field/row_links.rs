//! The steps of a dense field without an aim, found for a whole row at a time with vectors.

use std::hint::select_unpredictable;
use std::ops::Range;

use fearless_simd::dispatch;

use super::steps::PathTree;
use crate::base::memory::{Grow, try_filled};
use crate::base::{Distance, DistanceType, MAX_EXACT_FLOAT, Move, Number, Result, Size, Square};
use crate::graph::{EdgeCostMode, Features, Graph};
use crate::index::{GROUP_SIZE, MoveTable};
use crate::movement::Piece;
use crate::runtime::{Algorithm, Context};

/// The time to link a square, in writes of one.
const WRITES_PER_SQUARE: usize = 8;
/// Distances and costs are converted to floats in blocks of about this many squares, which stay in the cache.
const BLOCK_SIZE: usize = 1 << 15;

/// What is the same for every row.
struct Linker<'a> {
    graph: &'a Graph,
    size: Size,
    piece: Piece,
    /// `None` if only a wall at one of its ends blocks a move.
    table: Option<&'a MoveTable>,
    all_legal: Vec<u8>,
    /// The rows and columns at each side, in which a step may wrap.
    border: Move,
}

/// Links each square to the index of its step, except those whose step may wrap or is on a plateau. It links none if
/// the graph is unsupported.
pub(super) fn link_rows<T: Distance>(context: &mut Context, tree: &PathTree<T>, links: &mut [i32]) -> Result<()> {
    let (graph, distances) = (&tree.graph, tree.store.values());
    let supported_features =
        (Features::LOCAL | Features::WRAP | Features::LINKS) - Features::LINE_COSTS - Features::SLOPE_COSTS;
    let to_float = |distance: T| distance.to_number().map_or(f64::INFINITY, Number::to_f64);
    let is_inexact = |&distance: &T| distance != T::UNREACHED && to_float(distance) > MAX_EXACT_FLOAT;
    // In a volume, the order of the rules is not that of their lengths.
    let is_supported = graph.has_only(supported_features)
        && graph.board.layers.is_none()
        && (tree.distance_type != DistanceType::Integer || !distances.iter().any(is_inexact));
    if !is_supported || !context.should_use(Algorithm::RowLinks, true) {
        return Ok(());
    }
    // Only open squares have distances, so the table is needed only if a move between two can be blocked.
    let can_block = !graph.has_only(Features::LANDING_ONLY);
    let table = can_block.then(|| MoveTable::build_without_lengths(context, graph)).transpose()?;
    if table.as_ref().is_some_and(|table| !table.is_complete) {
        return Ok(());
    }
    context.record(Algorithm::RowLinks);
    let (size, reach) = (graph.board.field_size()?, graph.piece.reach());
    let border = graph.wrapped_axes().map_or(Move::default(), |(_, wraps)| {
        Move::new(reach.rows * i64::from(wraps[0]), reach.cols * i64::from(wraps[1]))
    });
    let linker = Linker {
        graph,
        size,
        piece: graph.piece.fit_to(size),
        table: table.as_deref(),
        all_legal: try_filled(size.cols as usize, u8::MAX)?,
        border,
    };

    let (column_count, margin) = (size.cols as usize, linker.piece.reach().rows as usize);
    let block_rows = (BLOCK_SIZE / column_count).max(8 * margin).max(1);
    let thread_count = context.choose_thread_count(links.len().saturating_mul(WRITES_PER_SQUARE));
    context.run_on_rows_with(thread_count, links, column_count, 1, |context, first_row, links| {
        let [mut floats, mut costs] = [Vec::new(), Vec::new()];
        for (links, first_row) in links.chunks_mut(block_rows * column_count).zip((first_row..).step_by(block_rows)) {
            let rows = first_row..first_row + links.len() / column_count;
            let window = first_row.saturating_sub(margin) * column_count
                ..distances.len().min((rows.end + margin) * column_count);
            let block = Block { rows, window_start: window.start, links };
            if let Some(counts) = tree.as_move_counts() {
                // As `u32`, the -1 of an unreached square is above every distance.
                let is_step = |_, [previous, distance]: [u32; 2], _| {
                    (previous < distance) & (previous.wrapping_add(1) == distance)
                };
                linker.link_block(context, block, [bytemuck::cast_slice(&counts[window]); 2], is_step)?;
                continue;
            }
            let distances: &[f64] = if T::HOLDS_FLOATS {
                bytemuck::cast_slice(&distances[window.clone()])
            } else {
                floats.clear();
                floats.try_reserve_more(window.len())?;
                floats.extend(distances[window.clone()].iter().map(|&distance| to_float(distance)));
                &floats
            };
            let Some(grid) = graph.board.costs().map(|costs| costs.grid()) else {
                linker.link_block(context, block, [distances; 2], |length, pair, _| is_float_step(pair, length))?;
                continue;
            };
            costs.try_grow_to(window.len(), 0.0)?;
            dispatch!(context.simd, _ => grid.read_floats(window.start, &mut costs[..window.len()]));
            let cost_mode: EdgeCostMode = graph.cost_mode;
            linker.link_block(context, block, [distances, &costs], move |length, pair, [from, to]| {
                is_float_step(pair, cost_mode.compute_cost(length, from, to, |cost| cost))
            })?;
        }
        Ok(())
    })
}

/// Whether an edge is tight, and on no plateau.
#[inline(always)]
pub(super) fn is_float_step([previous, distance]: [f64; 2], edge_cost: f64) -> bool {
    (previous < distance) & (distance < f64::INFINITY) & (previous + edge_cost == distance)
}

/// Consecutive rows, and their links.
struct Block<'a> {
    rows: Range<usize>,
    links: &'a mut [i32],
    /// The index of the square at which the block's distances and costs begin.
    window_start: usize,
}

impl Linker<'_> {
    /// `is_step` gets a move's length, and the distances and the costs at its two ends.
    fn link_block<V: Copy>(
        &self,
        context: &mut Context,
        block: Block,
        [distances, costs]: [&[V]; 2],
        is_step: impl Fn(f64, [V; 2], [V; 2]) -> bool,
    ) -> Result<()> {
        let Self { size, border, .. } = *self;
        for (row, links) in block.rows.map(|row| row as i64).zip(block.links.chunks_mut(size.cols as usize)) {
            if !(border.rows..size.rows - border.rows).contains(&row) {
                continue;
            }
            // Iterates the rules in reverse, so that the lowest index wins ties.
            dispatch!(context.simd, _ => for (rule_index, rule) in self.piece.rules().iter().enumerate().rev() {
                let columns = rule.jump.cols.max(border.cols)..size.cols + rule.jump.cols.min(-border.cols);
                let first = Square::new(row, columns.start);
                if columns.is_empty() || !size.contains(first - rule.jump) {
                    continue;
                }
                let (to, from) = (size.index(first), size.index(first - rule.jump));
                let legal = self.table.map_or(&self.all_legal[..], |table| &table.groups[rule_index / GROUP_SIZE].legal[from..]);
                let run = Run { first: from as i32, legal, bit: 1 << (rule_index % GROUP_SIZE) };
                let length = self.graph.measure_length(first - rule.jump, rule.jump, rule.length);
                let [distances, costs] = [distances, costs].map(|values| [from, to].map(|index| &values[index - block.window_start..]));
                let links = &mut links[columns.start as usize..columns.end as usize];
                link_run(links, run, distances, costs, |distances, costs| is_step(length, distances, costs));
            });
            context.advance(size.cols as usize)?;
        }
        Ok(())
    }
}

/// The consecutive squares that one rule leaves from.
struct Run<'a> {
    /// The index of the first.
    first: i32,
    /// For each, a byte in which `bit` is set if the rule is legal.
    legal: &'a [u8],
    bit: u8,
}

/// The pairs of slices begin at `run` and at `links`. As a parameter, `links` is known not to overlap them.
#[inline(always)]
fn link_run<V: Copy>(
    links: &mut [i32],
    run: Run,
    distances: [&[V]; 2],
    costs: [&[V]; 2],
    is_step: impl Fn([V; 2], [V; 2]) -> bool,
) {
    let count = links.len();
    let (legal, previous, current) = (&run.legal[..count], &distances[0][..count], &distances[1][..count]);
    let (from_costs, to_costs) = (&costs[0][..count], &costs[1][..count]);
    for index in 0..count {
        let is_linked = is_step([previous[index], current[index]], [from_costs[index], to_costs[index]])
            & (legal[index] & run.bit != 0);
        links[index] = select_unpredictable(is_linked, run.first.wrapping_add(index as i32), links[index]);
    }
}
