//! The distances of many pairs of squares, on all cores.
//!
//! Each pair is a search of its own, with two optimizations. Pairs that share an endpoint switch to one field from it,
//! once that is predicted to be cheaper. And once failed searches have cost a field, one field rules out every pair
//! that it separates.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::build_index::index_for_pairs;
use super::pair_groups::{Hub, PairGroups, WORK_PER_PAIR};
use crate::base::memory::{try_collect, try_filled};
use crate::base::{Distance, DistanceType, Error, MAX_WINDOW, Number, Rectangle, Result, Square};
use crate::graph::{Features, Goals, Graph, OutputKind, ValidatedSources};
use crate::planner;
use crate::runtime::{Algorithm, Context, Progress, WRITES_PER_VISIT};
use crate::solver::{PairForm, PairOutcome};
use crate::store::DistanceStore;
use crate::transform::window::{compute_steinitz_margin, enclose_paths};

/// Pairs that the closed form answers in about the time that a thread takes to start.
const CLOSED_FORM_BATCH_SIZE: usize = 2048;
/// Squares that a search reaches in the time that it takes to start.
const WORK_PER_SEARCH: u64 = 256;
/// With lower edge costs, no distance in a window can overflow.
const MAX_WINDOW_EDGE_COST: f64 = (i64::MAX / MAX_WINDOW) as f64;

// A result is stored as the bits of an `i64` or an `f64`. These two are no distance's bits in either: -1 or a NaN, and
// the least integer or -0.0.
const NO_PATH: u64 = u64::MAX;
const PENDING: u64 = 1 << 63;

pub(crate) fn compute_pair_distances<T: Distance>(
    context: &mut Context,
    graph: &Graph,
    pairs: &[[Square; 2]],
) -> Result<Vec<T>> {
    graph.distance_type().check_output_type::<T>()?;
    for (index, &[start, goal]) in pairs.iter().enumerate() {
        graph.board.check_endpoints(start, goal).map_err(|cause| Error::Pair { index, cause: cause.into() })?;
        context.advance(1)?;
    }
    let batch = PairBatch { graph, pairs, results: &[], started_count: &AtomicU64::new(0) };
    let mut distances = try_filled(pairs.len(), T::UNREACHED)?;
    if let Some(form) = planner::find_constant_time_form(context, graph) {
        return batch.apply_closed_form(context, form, &mut distances).map(|()| distances);
    }
    let initialize =
        |&[_, goal]: &[Square; 2]| AtomicU64::new(if graph.board.is_open(goal) { PENDING } else { NO_PATH });
    let results = try_collect(pairs.iter().map(initialize))?;
    PairBatch { results: &results, ..batch }.search_all(context)?;
    for ((distance, result), &[_, goal]) in distances.iter_mut().zip(&results).zip(pairs) {
        *distance = match result.load(Relaxed) {
            NO_PATH => continue,
            bits if graph.distance_type() == DistanceType::Float => {
                Number::Float(f64::from_bits(bits)).convert(goal)?
            }
            bits => Number::Integer(bits as i64).convert(goal)?,
        };
    }
    Ok(distances)
}

struct PairBatch<'a> {
    graph: &'a Graph,
    pairs: &'a [[Square; 2]],
    results: &'a [AtomicU64],
    started_count: &'a AtomicU64,
}

impl PairBatch<'_> {
    fn apply_closed_form<T: Distance>(&self, context: &mut Context, form: PairForm, distances: &mut [T]) -> Result<()> {
        context.record(Algorithm::ClosedForm);
        let thread_count = context.limit_thread_count(self.pairs.len() / (2 * CLOSED_FORM_BATCH_SIZE));
        let jobs = self.pairs.chunks(CLOSED_FORM_BATCH_SIZE).zip(distances.chunks_mut(CLOSED_FORM_BATCH_SIZE));
        context.run_parallel(thread_count, jobs, |context, (), (pairs, distances)| {
            self.report_started(context, pairs.len())?;
            for (&[start, goal], distance) in pairs.iter().zip(distances) {
                match form.solve(context, start, goal)? {
                    PairOutcome::Solution(solution) => *distance = Number::Integer(solution.distance).convert(goal)?,
                    PairOutcome::NoPath => {}
                    PairOutcome::NeedsSearch => unreachable!("this closed form answers every pair"),
                }
            }
            Ok(())
        })
    }

    fn search_all(&self, context: &mut Context) -> Result<()> {
        let (graph, pending) = (self.graph, (0..self.pairs.len()).filter(|&index| self.is_pending(index)));
        let groups =
            PairGroups::new(context, self.pairs, pending, graph.board.costs().is_none() && graph.is_symmetric())?;
        let indexed_graph = index_for_pairs(context, graph, self.pairs, groups.iter().len())?;
        let batch = PairBatch { graph: indexed_graph.as_ref().unwrap_or(graph), ..*self };
        let square_count = graph.board.field_size().map_or(Ok(usize::MAX), |size| size.count_squares())?;
        let max_work = self.pairs.len().saturating_mul(square_count).saturating_mul(WRITES_PER_VISIT);
        let thread_count = context.choose_thread_count(max_work).min(groups.iter().len());
        // A whole field might overflow where no pair does, and is then never used.
        let may_overflow = ValidatedSources::from_square(Square::default(), graph.distance_type()).may_overflow(graph);
        let field_work = if may_overflow || square_count == usize::MAX { u64::MAX } else { square_count as u64 };
        context.run_parallel(thread_count, groups.iter(), |context, failed_work, (hub, indices)| {
            batch.search_group(context, hub, indices, field_work, failed_work)
        })
    }

    /// `failed_work` is what this thread has spent on searches that found no path.
    fn search_group(
        &self,
        context: &mut Context,
        hub: Hub,
        indices: &[usize],
        field_work: u64,
        failed_work: &mut u64,
    ) -> Result<()> {
        let (graph, mut search_work) = (self.graph, 0u64);
        let get_other_endpoint = |&index: &usize| {
            let [start, goal] = self.pairs[index];
            (index, if start == hub.square && !hub.is_reversed { goal } else { start })
        };
        let mut window = None;
        if indices.len() > 1 && graph.has_only(Features::UNIFORM) && graph.edge_cost_bounds()[1] < MAX_WINDOW_EDGE_COST
        {
            let bounding_box =
                Rectangle::enclose(indices.iter().map(|index| get_other_endpoint(index).1).chain([hub.square]));
            window = bounding_box.map(|area| area.expand(compute_steinitz_margin(graph), graph.board.size()));
            window = window.filter(|window| window.area() <= MAX_WINDOW && window.area() as u64 <= field_work / 4);
        }
        for (done_count, &index) in indices.iter().enumerate() {
            // One field serves the rest, as soon as the searches so far predict that it is cheaper, or have cost one.
            let predicted_work = search_work.saturating_mul((indices.len() - done_count).max(done_count) as u64);
            if predicted_work
                > window.map_or(field_work, |window| window.area() as u64).saturating_mul(done_count as u64)
            {
                let remaining = indices[done_count..].iter().map(get_other_endpoint);
                let Some(window) = window.take() else {
                    let field = self.compute_field(context, hub, graph.board.field_size()?.into())?;
                    remaining.for_each(|(index, endpoint)| self.set_result(index, field.get_distance(endpoint)));
                    return self.report_started(context, indices.len() - done_count);
                };
                self.search_window(context, hub, window, remaining)?;
                search_work = 0;
            }
            self.report_started(context, 1)?;
            if !self.is_pending(index) {
                continue;
            }
            let ([start, goal], initial_work) = (self.pairs[index], context.work);
            let sources = ValidatedSources::from_square(start, graph.distance_type());
            let result = planner::find_path(
                context,
                graph,
                &sources,
                Goals { squares: &[goal], output_kind: OutputKind::Distance },
            );
            let result = result.map_err(|error| error.wrap_cause(|cause| Error::Pair { index, cause }))?;
            self.set_result(index, result.as_ref().map(|result| result.distance));
            // Another thread may rule out a pair that has no path. If its work counted, scheduling would decide which
            // pairs the field answers, and a float from the field can round differently.
            if result.is_some() || field_work == u64::MAX || graph.distance_type() != DistanceType::Float {
                search_work += context.work - initial_work + WORK_PER_SEARCH;
            }
            *failed_work += if result.is_none() { context.work - initial_work } else { 0 };
            if *failed_work > (field_work / 2).saturating_add(self.pairs.len() as u64) {
                *failed_work = 0;
                let is_shared_goal = hub.is_reversed && !graph.is_reversible();
                self.rule_out_separated_pairs(
                    context,
                    if is_shared_goal { hub } else { Hub { square: start, is_reversed: false } },
                )?;
            }
        }
        Ok(())
    }

    /// Answers those of `members`, each a pair's index and its other endpoint, that have a path within `window`.
    fn search_window(
        &self,
        context: &mut Context,
        hub: Hub,
        window: Rectangle,
        members: impl Iterator<Item = (usize, Square)>,
    ) -> Result<()> {
        let mut field = self.compute_field(context, hub, window)?;
        let reached = try_collect(
            members.filter_map(|(index, endpoint)| Some((index, endpoint, field.get_distance(endpoint)?))),
        )?;
        let upper_bounds = reached.iter().map(|&(_, endpoint, distance)| (endpoint, distance));
        let Some(required) =
            enclose_paths(self.graph, hub.square, upper_bounds).filter(|area| area.area() <= MAX_WINDOW)
        else {
            return Ok(());
        };
        if window.index(required.first).is_none() || window.index(required.last()).is_none() {
            drop(field);
            field = self.compute_field(context, hub, required)?;
        }
        reached.into_iter().for_each(|(index, endpoint, _)| self.set_result(index, field.get_distance(endpoint)));
        Ok(())
    }

    /// No edge leaves the set that the field from `hub` reaches, so a pair that would have to has no path.
    fn rule_out_separated_pairs(&self, context: &mut Context, hub: Hub) -> Result<()> {
        let (field, is_reversible) =
            (self.compute_field(context, hub, self.graph.board.field_size()?.into())?, self.graph.is_reversible());
        for (index, pair) in self.pairs.iter().enumerate() {
            let [has_start, has_goal] = pair.map(|endpoint| field.find(endpoint).is_some());
            if has_start != has_goal && (has_start != hub.is_reversed || is_reversible) {
                self.set_result(index, None);
            }
            context.advance(1)?;
        }
        Ok(())
    }

    fn compute_field(&self, context: &mut Context, hub: Hub, window: Rectangle) -> Result<Box<dyn DistanceStore>> {
        let reversed = hub.is_reversed.then(|| self.graph.get_reversed()).transpose()?;
        let graph = reversed.as_ref().map_or(self.graph, |reversed| &reversed.0);
        let sources = &ValidatedSources::from_square(hub.square, graph.distance_type());
        Ok(match sources.distance_type {
            DistanceType::Unweighted => Box::new(planner::compute_window::<i32>(context, graph, sources, window)?.1),
            DistanceType::Integer => Box::new(planner::compute_window::<i64>(context, graph, sources, window)?.1),
            DistanceType::Float => Box::new(planner::compute_window::<f64>(context, graph, sources, window)?.1),
        })
    }

    fn report_started(&self, context: &mut Context, pair_count: usize) -> Result<()> {
        let done = self.started_count.fetch_add(pair_count as u64, Relaxed);
        context.batch_progress = Some(Progress { done, total: self.pairs.len() as u64 });
        context.advance(pair_count * WORK_PER_PAIR)
    }

    fn is_pending(&self, index: usize) -> bool {
        self.results[index].load(Relaxed) == PENDING
    }

    fn set_result(&self, index: usize, distance: Option<Number>) {
        let to_bits =
            |distance: Number| distance.as_integer().map_or(distance.to_f64().to_bits(), |integer| integer as u64);
        self.results[index].store(distance.map_or(NO_PATH, to_bits), Relaxed);
    }
}
