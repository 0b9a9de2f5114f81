//! Builds a graph's [`PathIndex`]. Each landmark is the square farthest from those before it.

use fearless_simd::dispatch;

use crate::base::memory::{Buffer, try_collect};
use crate::base::{Distance, DistanceType, Error, Result, Size, Square};
use crate::graph::{Features, Goals, Graph, OutputKind, ValidatedSources};
use crate::index::jumps::{JumpTable, StopBits};
use crate::index::landmarks::{LANE_COUNT, Landmarks, LandmarksBuilder, MAX_QUANTIZED, UNREACHED};
use crate::index::{MoveTable, PathIndex};
use crate::planner;
use crate::runtime::{Algorithm, Context};
use crate::solver::{JumpPointSearch, RegionGraphs, Regions, Solver, TableAStar};

/// Open squares that stand for the board, in choosing its main component and the unit of distance.
const SAMPLE_COUNT: usize = 256;
/// The maximum fields that are spent on finding the main component.
const MAX_SEED_COUNT: usize = 4;
/// Distances past this many times the median are clamped, since they cross costs that stand for walls.
const MAX_MEDIAN_MULTIPLE: f64 = 8.0;

/// The predicted work of a batch of pairs, in fields, from which it builds an index.
const MIN_SAVED_FIELDS: u64 = 100;
/// The maximum squares of a board for which it does so. The index then takes 400 MB.
const MAX_AUTOMATIC_SQUARES: usize = 1 << 23;
const SAMPLE_PAIR_COUNT: usize = 8;

pub(crate) fn build_index(context: &mut Context, graph: &Graph) -> Result<()> {
    let size = graph.board.field_size().map_err(|_| Error::IndexNeedsBoard)?;
    // Each region is searched as a graph of its own. Only the first, the land, gets an index.
    if graph.features.contains(Features::REGIONS) && graph.has_only(Regions.supported_features()) {
        return build_index(context, &Regions::get_graphs(graph)?.0[0]);
    }
    let build = || {
        let landmarks = match graph.distance_type() {
            DistanceType::Unweighted => build_landmarks::<i32>(context, graph, size),
            DistanceType::Integer => build_landmarks::<i64>(context, graph, size),
            DistanceType::Float => build_landmarks::<f64>(context, graph, size),
        }?;
        let build_table =
            |(open, has_diagonals)| JumpTable::new(context, size, StopBits::new(size, open)?, has_diagonals);
        let jump_table =
            graph.board.bitmap().zip(JumpPointSearch::detect_diagonals(graph)).map(build_table).transpose()?;
        if graph.has_only(TableAStar.supported_features()) && jump_table.is_none() {
            MoveTable::get(context, graph)?;
        }
        Ok(PathIndex { landmarks, jump_table })
    };
    graph.cache.get_or_build(build).map(drop)
}

pub(crate) fn has_index(graph: &Graph) -> bool {
    match graph.cache.get::<RegionGraphs>() {
        Some(regions) => has_index(&regions.0[0]),
        None => graph.cache.get::<PathIndex>().is_some(),
    }
}

/// A copy of `graph` with an index, if a sample of `pairs` predicts that `search_count` searches repay it. The index is
/// not kept in the caller's cache, where it would hold memory and change later paths.
pub(super) fn index_for_pairs(
    context: &mut Context,
    graph: &Graph,
    pairs: &[[Square; 2]],
    search_count: usize,
) -> Result<Option<Graph>> {
    let Ok(square_count) = graph.board.field_size().and_then(Size::count_squares) else { return Ok(None) };
    let create_sources = |start| ValidatedSources::from_square(start, graph.distance_type());
    let is_candidate = search_count as u64 > MIN_SAVED_FIELDS
        && square_count <= MAX_AUTOMATIC_SQUARES
        && graph.has_only(Features::LOCAL)
        && !create_sources(Square::default()).may_overflow(graph);
    if !context.should_use(Algorithm::PairIndex, is_candidate) || has_index(graph) {
        return Ok(None);
    }
    let (mut sampled_work, mut sample_count, mut failed_work) = (0, 0, 0);
    let samples = pairs.iter().step_by(pairs.len() / SAMPLE_PAIR_COUNT).filter(|pair| graph.board.is_open(pair[1]));
    for &[start, goal] in samples {
        let (goals, initial_work) = (Goals { squares: &[goal], output_kind: OutputKind::Distance }, context.work);
        // A batch rules out separated pairs by itself, so a failed search predicts nothing.
        match planner::find_path(context, graph, &create_sources(start), goals)? {
            Some(_) => sampled_work += context.work - initial_work,
            None => failed_work += context.work - initial_work,
        }
        if failed_work > square_count as u64 / 8 {
            break;
        }
        sample_count += 1;
    }
    let predicted_work = (sampled_work / sample_count.max(1)).saturating_mul(search_count as u64);
    if predicted_work < MIN_SAVED_FIELDS * square_count as u64 {
        return Ok(None);
    }
    context.record(Algorithm::PairIndex);
    let copy = graph.clone();
    match build_index(context, &copy) {
        Err(Error::OutOfMemory { .. }) => Ok(None),
        result => result.map(|()| Some(copy)),
    }
}

fn build_landmarks<T: Distance>(context: &mut Context, graph: &Graph, size: Size) -> Result<Landmarks> {
    let (mut builder, square_count) = (LandmarksBuilder::new(size, graph.is_symmetric())?, size.count_squares()?);
    let mut field = Buffer::<T>::zeroed(square_count)?;
    let [mut quantized, mut nearest] = [Buffer::<u16>::zeroed(square_count)?, Buffer::zeroed(square_count)?];
    let Some(max_distance) = compute_seed_field(context, graph, size, &mut field)? else {
        return Ok(builder.finish(0.0, true));
    };
    // No distance between two squares is much more than twice the maximum from the seed.
    let unit = (2.0 * max_distance / f64::from(MAX_QUANTIZED)).max(f64::MIN_POSITIVE);
    let is_exact = graph.distance_type() != DistanceType::Float && unit <= 1.0;
    let unit = if is_exact { 1.0 } else { unit };

    dispatch!(context.simd, _ => quantize(&field, unit, &mut quantized));
    // Landmarks are chosen among the squares whose distance from the seed is not clamped. Any other has 0.
    nearest
        .iter_mut()
        .zip(&*quantized)
        .for_each(|(nearest, &value)| *nearest = if value < MAX_QUANTIZED { value + 1 } else { 0 });
    let (reversed, mut landmark) = (graph.get_reversed()?, Square::default());
    for lane in 0..LANE_COUNT {
        let is_backward = builder.is_backward(lane);
        if !is_backward {
            landmark = size.square(dispatch!(context.simd, _ => find_max_index(&nearest)));
        }
        compute_field(context, if is_backward { &reversed.0 } else { graph }, landmark, &mut field)?;
        dispatch!(context.simd, _ => {
            quantize(&field, unit, &mut quantized);
            builder.set_lane(lane, &quantized);
            // The seed is no landmark, so the first one replaces its distances.
            let keep_previous = if lane == 0 { u16::MAX } else { 0 };
            for (nearest, &value) in nearest.iter_mut().zip(&*quantized) {
                *nearest = if *nearest == 0 { 0 } else { (*nearest | keep_previous).min(value.saturating_add(1)) };
            }
        });
    }
    Ok(dispatch!(context.simd, _ => builder.finish(unit, is_exact)))
}

fn compute_field<T: Distance>(context: &mut Context, graph: &Graph, source: Square, field: &mut [T]) -> Result<()> {
    let sources = ValidatedSources::from_square(source, graph.distance_type());
    planner::compute_field(context, graph, &sources, T::to_dynamic_slice(field))
}

/// Writes a field from a square of the main component, and returns the scale of its distances. `None` if no square is open.
fn compute_seed_field<T: Distance>(
    context: &mut Context,
    graph: &Graph,
    size: Size,
    field: &mut [T],
) -> Result<Option<f64>> {
    let samples = sample_open_squares(graph, size)?;
    let (mut unreached, mut best) = (samples.clone(), None::<(usize, Square)>);
    let mut last_seed = None;
    for _ in 0..MAX_SEED_COUNT {
        // A component that is still unreached may be larger than the best so far.
        let Some(&seed) =
            unreached.get(unreached.len() / 2).filter(|_| best.is_none_or(|best| best.0 < unreached.len()))
        else {
            break;
        };
        compute_field(context, graph, seed, field)?;
        let reached_count = unreached.extract_if(.., |square| field[size.index(*square)] != T::UNREACHED).count();
        (best, last_seed) = (best.max(Some((reached_count, seed))), Some(seed));
    }
    let Some((_, seed)) = best else { return Ok(None) };
    if last_seed != Some(seed) {
        compute_field(context, graph, seed, field)?;
    }
    let values = samples.iter().map(|&square| field[size.index(square)]).filter(|&value| value != T::UNREACHED);
    let mut distances: Vec<f64> = values.map(|value| value.into().to_f64()).collect();
    distances.sort_unstable_by(f64::total_cmp);
    // The samples miss the farthest squares, so their maximum gets a margin.
    Ok(Some(
        (1.25 * distances[distances.len() - 1])
            .min(MAX_MEDIAN_MULTIPLE * distances[distances.len() / 2])
            .min(f64::MAX / 2.0),
    ))
}

/// The first open square of each of [`SAMPLE_COUNT`] equal runs of the board, from a scattered offset.
fn sample_open_squares(graph: &Graph, size: Size) -> Result<Vec<Square>> {
    let square_count = size.count_squares()?;
    let run_length = square_count.div_ceil(SAMPLE_COUNT);
    try_collect((0..square_count).step_by(run_length).enumerate().filter_map(|(run, first)| {
        let offset = run.wrapping_mul(0x9e37_79b9) % run_length;
        let indices =
            (first + offset..first + run_length).chain(first..first + offset).filter(|&index| index < square_count);
        indices.map(|index| size.square(index)).find(|&square| graph.board.is_open(square))
    }))
}

#[inline(always)]
fn quantize<T: Distance>(field: &[T], unit: f64, quantized: &mut [u16]) {
    /// Adding it to a float below it leaves the nearest integer in the low bits, which vectorizes where a cast does not.
    const ROUNDING_OFFSET: f64 = (1u64 << 52) as f64;
    if unit == 1.0 && !T::HOLDS_FLOATS {
        for (quantized, &distance) in quantized.iter_mut().zip(field) {
            // An unreached square has -1, which becomes `UNREACHED`.
            let max_value = T::from_number(i64::from(MAX_QUANTIZED).into()).unwrap_or(distance);
            *quantized =
                if distance < max_value { distance } else { max_value }.into().as_integer().unwrap_or(-1) as u16;
        }
        return;
    }
    let scale = 1.0 / unit;
    for (quantized, &distance) in quantized.iter_mut().zip(field) {
        let units = distance.into().to_f64() * scale;
        let clamped = if units < f64::from(MAX_QUANTIZED) { units } else { f64::from(MAX_QUANTIZED) };
        *quantized = if distance == T::UNREACHED { UNREACHED } else { (clamped + ROUNDING_OFFSET).to_bits() as u16 };
    }
}

#[inline(always)]
fn find_max_index(values: &[u16]) -> usize {
    const CHUNK_SIZE: usize = 1024;
    let mut best = (0, 0);
    for (index, chunk) in values.chunks(CHUNK_SIZE).enumerate() {
        best = best.max((chunk.iter().copied().fold(0, u16::max), index * CHUNK_SIZE));
    }
    best.1 + values[best.1..].iter().take_while(|&&value| value != best.0).count()
}
