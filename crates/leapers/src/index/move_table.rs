//! Which single moves each square allows: one bit for each square and rule. This is the vector form of legality.
//!
//! Walls, the board's sides and clearance are then one test in a search's inner loop, and a move is one addition to an
//! index. A rule's bits are the AND of the open squares, shifted by its move and by each of its clearance offsets.

use std::sync::Arc;

use fearless_simd::dispatch;

use crate::base::memory::Buffer;
use crate::base::{Move, Number, Result, Size, Square};
use crate::graph::{Cache, Features, Graph};
use crate::movement::Rule;
use crate::runtime::{Context, WRITES_PER_VISIT};

/// Rules in a group: the bits of a byte.
pub(crate) const GROUP_SIZE: usize = 8;
/// The maximum bytes for each square. A piece with more rules has no table.
const MAX_GROUPS: usize = 8;
/// Squares whose bits are computed together, so that they stay in the first-level cache.
const CHUNK_SIZE: usize = 4096;
const SUPPORTED_FEATURES: Features = Features::LOCAL
    .difference(Features::REGIONS)
    .difference(Features::TERRAIN_COSTS)
    .union(Features::WRAP)
    .union(Features::RIDES)
    .union(Features::LINKS);

pub(crate) struct MoveTable {
    /// The rules that do not ride and fit the board, in order. Links and moves that wrap are left out.
    pub groups: Vec<MoveGroup>,
    /// If false, the graph has too many rules or an unsupported feature, and there are no groups.
    pub is_complete: bool,
    /// The largest index offset of a move, in either direction.
    pub margin: usize,
}

pub(crate) struct MoveGroup {
    /// What each rule adds to an index. Past `rule_count` it is 0, and the bit is never set.
    pub offsets: [isize; GROUP_SIZE],
    pub jumps: [Move; GROUP_SIZE],
    pub lengths: [Number; GROUP_SIZE],
    pub rule_count: usize,
    /// For each square, a bit for each rule that is legal from it.
    pub legal: Buffer<u8>,
}

impl MoveTable {
    pub fn get(context: &mut Context, graph: &Graph) -> Result<Arc<Self>> {
        graph.cache.get().map_or_else(|| Ok(Self::get_with_mask(context, graph)?.0), Ok)
    }

    /// The cached table, and a new mask of the board: 255 for each open square and 0 for each wall, with
    /// [`MoveTable::margin`] zeros before and after.
    pub fn get_with_mask(context: &mut Context, graph: &Graph) -> Result<(Arc<Self>, Buffer<u8>)> {
        Self::build(context, graph, graph.has_only(SUPPORTED_FEATURES), &graph.cache)
    }

    /// The mask of [`MoveTable::get_with_mask`], with any `margin`.
    pub fn create_mask(context: &Context, graph: &Graph, margin: usize) -> Result<Buffer<u8>> {
        let size = graph.board.field_size()?;
        let mut open = Buffer::zeroed(size.count_squares()? + 2 * margin)?;
        graph.board.write_mask(context.simd, u8::MAX, &mut open[margin..], size.cols as usize).map(|()| open)
    }

    /// A table for a caller that takes no lengths from it, so that they may depend on the row. It is not cached.
    pub fn build_without_lengths(context: &mut Context, graph: &Graph) -> Result<Arc<Self>> {
        Ok(Self::build(
            context,
            graph,
            graph.has_only(SUPPORTED_FEATURES | Features::ROW_LENGTHS),
            &Default::default(),
        )?
        .0)
    }

    fn build(
        context: &mut Context,
        graph: &Graph,
        is_supported: bool,
        cache: &Cache,
    ) -> Result<(Arc<Self>, Buffer<u8>)> {
        let size = graph.board.field_size()?;
        let fits =
            |rule: &&Rule| !rule.is_rider() && rule.jump.rows.abs() < size.rows && rule.jump.cols.abs() < size.cols;
        let mut rules: Vec<&Rule> = graph.piece.rules().iter().filter(fits).collect();
        let is_complete = is_supported && rules.len() <= MAX_GROUPS * GROUP_SIZE;
        rules.retain(|_| is_complete);
        let margin =
            to_offset(size, rules.iter().fold(Move::default(), |reach, rule| reach.max_magnitudes(rule.jump))) as usize;
        let open = Self::create_mask(context, graph, margin)?;
        let initial_work = context.work;
        let table = cache.get_or_build(|| {
            let groups = rules.chunks(GROUP_SIZE).map(|rules| {
                let offsets =
                    std::array::from_fn(|index| rules.get(index).map_or(0, |rule| to_offset(size, rule.jump)));
                let jumps = std::array::from_fn(|index| rules[index % rules.len()].jump);
                let lengths = std::array::from_fn(|index| rules[index % rules.len()].length);
                let mut legal = compute_legal_bits(context, size, rules, &open, margin)?;
                clear_terrain_bits(context, graph, rules, &mut legal)?;
                Ok(MoveGroup { offsets, jumps, lengths, rule_count: rules.len(), legal })
            });
            Ok(Self { groups: groups.collect::<Result<_>>()?, is_complete, margin })
        })?;
        // Decisions that use `context.work` must not depend on which query filled the cache.
        context.work = initial_work;
        Ok((table, open))
    }
}

fn to_offset(size: Size, jump: Move) -> isize {
    (jump.rows * size.cols + jump.cols) as isize
}

/// Clears the bits of the moves that are blocked, or that rise or drop too far.
fn clear_terrain_bits(context: &mut Context, graph: &Graph, rules: &[&Rule], legal: &mut [u8]) -> Result<()> {
    let size = graph.board.field_size()?;
    for [departure, arrival] in graph.board.blocked_moves() {
        let [from, to] = if graph.is_reversed { [arrival, departure] } else { [departure, arrival] };
        let bits = rules.iter().rev().fold(0, |bits, rule| bits << 1 | u8::from(rule.jump == to - from));
        legal[size.index(from)] &= !bits;
    }
    let Some(elevation) = graph.board.terrain.elevation.as_ref().filter(|_| graph.piece.uses_elevation()) else {
        return Ok(());
    };
    let ([min_rise, max_rise], sign) =
        (graph.piece.slope_rules().rise_bounds(), if graph.is_reversed { -1.0 } else { 1.0 });
    let (square_count, [mut origins, mut targets]) =
        (legal.len(), [(); 2].map(|()| vec![0.0; CHUNK_SIZE.min(legal.len())]));
    for first in (0..square_count).step_by(CHUNK_SIZE) {
        let end = square_count.min(first + CHUNK_SIZE);
        elevation.heights.read_floats(first, &mut origins[..end - first]);
        dispatch!(context.simd, _ => for (bit, rule) in rules.iter().enumerate() {
            // The other moves leave the board, so their bits are clear.
            let offset = to_offset(size, rule.jump);
            let range = first.max(0usize.saturating_sub_signed(offset))..end.min(square_count.saturating_sub_signed(offset));
            if range.is_empty() {
                continue;
            }
            elevation.heights.read_floats(range.start.wrapping_add_signed(offset), &mut targets[..range.len()]);
            for (legal, (origin, target)) in legal[range.clone()].iter_mut().zip(origins[range.start - first..].iter().zip(&targets)) {
                let rise = sign * (target - origin);
                *legal &= !(1 << bit) | u8::from((min_rise <= rise) & (rise <= max_rise)) << bit;
            }
        });
        context.advance((end - first) / 4)?;
    }
    Ok(())
}

fn compute_legal_bits(
    context: &mut Context,
    size: Size,
    rules: &[&Rule],
    open: &[u8],
    margin: usize,
) -> Result<Buffer<u8>> {
    let mut legal = Buffer::<u8>::zeroed(size.count_squares()?)?;
    let mut is_clear = vec![0; CHUNK_SIZE.min(legal.len())];
    for (legal, first) in legal.chunks_mut(CHUNK_SIZE).zip((margin..).step_by(CHUNK_SIZE)) {
        let shift_mask = |jump| &open[first.wrapping_add_signed(to_offset(size, jump))..];
        let is_clear = &mut is_clear[..legal.len()];
        dispatch!(context.simd, _ => for (bit, rule) in rules.iter().enumerate() {
            is_clear.iter_mut().zip(shift_mask(rule.jump)).for_each(|(is_clear, open)| *is_clear = *open);
            for &offset in &rule.clearance_offsets {
                is_clear.iter_mut().zip(shift_mask(offset)).for_each(|(is_clear, open)| *is_clear &= open);
            }
            for &[first, second] in &rule.corner_pairs {
                let pairs = shift_mask(first).iter().zip(shift_mask(second));
                is_clear.iter_mut().zip(pairs).for_each(|(is_clear, (first, second))| *is_clear &= first | second);
            }
            legal.iter_mut().zip(&*is_clear).for_each(|(legal, is_clear)| *legal |= is_clear & 1 << bit);
        });
        context.advance(legal.len() * (1 + rules[rules.len() - 1].clearance_offsets.len()) / WRITES_PER_VISIT)?;
    }
    // By index alone, a move past the left or right side would land in another row.
    let column_count = size.cols as usize;
    let reach = rules.iter().map(|rule| rule.jump.cols.unsigned_abs() as usize).max().unwrap_or(0);
    let border = reach.min(column_count.div_ceil(2));
    let compute_column_mask = |column: usize| {
        let stays_on_board = |rule: &&Rule| size.contains(Square::new(0, column as i64 + rule.jump.cols));
        (column, rules.iter().rev().fold(0, |bits, rule| bits << 1 | u8::from(stays_on_board(rule))))
    };
    let column_masks: Vec<_> =
        (0..border).chain(column_count - border..column_count).map(compute_column_mask).collect();
    for row in legal.chunks_mut(column_count) {
        column_masks.iter().for_each(|&(column, bits)| row[column] &= bits);
    }
    Ok(legal)
}
