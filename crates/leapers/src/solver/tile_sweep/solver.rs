//! The tile sweep as two solvers, one for each type of lane. Their budget is the nanoseconds that the next solver
//! would take for each square.

use std::sync::Arc;

use fearless_simd::dispatch;

use super::budget::{WorkBudget, plan_bands};
use super::lanes::{Lane, SIDE};
use super::output::{are_all_in_range, fill_unreached_tiles, write_live_tiles, write_rows};
use super::search::{Status, TileSearch, compute_banded_field};
use super::store::TileStore;
use crate::base::{Distance, DistanceType, DistancesMut, MAX_EXACT_FLOAT, Result};
use crate::graph::{Features, Goals, OutputKind, Workspace};
use crate::index::PathIndex;
use crate::runtime::{Algorithm, Context};
use crate::solver::bucket_queue::BucketQueue;
use crate::solver::interface::{Job, Outcome, SearchResult, Solver};
use crate::solver::output::write_as;
use crate::solver::reachability::are_goals_unreachable;

const SUPPORTED_FEATURES: Features = Features::WALLS
    .union(Features::COSTS)
    .union(Features::LENGTHS)
    .union(Features::CLEARANCE)
    .union(Features::CORNER_PAIRS)
    .union(Features::ANY_QUERY);
/// The maximum edge cost in 16-bit lanes. With higher costs, few distances would fit.
const MAX_INTEGER_EDGE_COST: f64 = 4096.0;
/// Tile visits before a path search first checks whether its goals are reachable, and the factor between later checks.
const FIRST_CHECK_INTERVAL: usize = 512;
const CHECK_INTERVAL_GROWTH: usize = 8;
/// Tile visits for each square of such a check, so that the checks take a few percent of the time.
const VISITS_PER_CHECKED_SQUARE: usize = 16;

/// On a larger board, a field of floats frees its workspace, which takes 2 bytes a square.
const MAX_RETAINED_SQUARES: i64 = 1 << 22;

/// 16-bit lanes, which are several times faster than floats. It falls back if a distance overflows them.
pub(crate) struct IntegerSweep;

impl IntegerSweep {
    fn is_in_range(Job { graph, sources, .. }: Job) -> bool {
        graph.edge_cost_bounds()[1] <= MAX_INTEGER_EDGE_COST
            && sources.initial_bounds()[1] < f64::from(u16::INFINITY / 2)
    }
}

impl Solver for IntegerSweep {
    fn algorithm(&self) -> Algorithm {
        Algorithm::IntegerSweep
    }

    fn supported_features(&self) -> Features {
        SUPPORTED_FEATURES - Features::FLOAT_DISTANCES
    }

    fn compute_field(&self, context: &mut Context, job: Job, out: &mut DistancesMut) -> Result<Outcome<()>> {
        if !Self::is_in_range(job) {
            return Ok(Outcome::Fallback);
        }
        context.record(self.algorithm());
        job.graph.cache.with_workspace(|workspace: &mut SweepWorkspace<u16>| {
            workspace.reset(job, true)?.reserve_all()?;
            let mut search = workspace.start_search(job, None, &mut [])?;
            search.set_pause_threshold();
            match out {
                DistancesMut::I16(out) => write_with_base(context, search, out, i16::MAX.into(), |value| value as i16),
                DistancesMut::I32(out) => write_with_base(context, search, out, i32::MAX.into(), |value| value as i32),
                DistancesMut::I64(out) => write_with_base(context, search, out, i64::MAX, |value| value),
                DistancesMut::F64(out) => {
                    write_with_base(context, search, out, MAX_EXACT_FLOAT as i64, |value| value as f64)
                }
            }
        })
    }

    fn find_path(&self, context: &mut Context, job: Job, goals: Goals) -> Result<Outcome<Option<SearchResult>>> {
        if Self::is_in_range(job) {
            find_path::<u16>(context, job, goals, self.algorithm())
        } else {
            Ok(Outcome::Fallback)
        }
    }
}

/// Float lanes, which also hold integer distances that are too large for [`IntegerSweep`].
pub(crate) struct FloatSweep;

impl FloatSweep {
    fn is_exact(Job { graph, sources, .. }: Job) -> bool {
        match sources.distance_type {
            DistanceType::Unweighted => false,
            DistanceType::Integer => sources.max_distance(graph) < MAX_EXACT_FLOAT,
            // A halved length must stay above 0, or it would turn an infinite cost into NaN.
            DistanceType::Float => {
                !sources.may_overflow(graph) && graph.piece.rules().iter().all(|rule| rule.length.to_f64().is_normal())
            }
        }
    }
}

impl Solver for FloatSweep {
    fn algorithm(&self) -> Algorithm {
        Algorithm::FloatSweep
    }

    fn supported_features(&self) -> Features {
        SUPPORTED_FEATURES
    }

    fn compute_field(&self, context: &mut Context, job: Job, out: &mut DistancesMut) -> Result<Outcome<()>> {
        if !Self::is_exact(job) {
            return Ok(Outcome::Fallback);
        }
        context.record(self.algorithm());
        let size = job.graph.board.field_size()?;
        // Floats are too large to store twice, so the output itself holds the tiles.
        let run_sweep = |context: &mut Context, distances: &mut [f64]| {
            if let Some((thread_count, row_count)) = plan_bands(context, size, SIDE) {
                return compute_banded_field(context, job, thread_count, row_count, distances);
            }
            let mut run_search = |workspace: &mut SweepWorkspace<f64>| {
                workspace.reset(job, false)?.reserve_all()?;
                match workspace.start_search(job, None, distances)?.run(context, usize::MAX)? {
                    Status::Done => {
                        fill_unreached_tiles(context, workspace.store_mut(), distances).map(Outcome::Solved)
                    }
                    _ => Ok(Outcome::Fallback),
                }
            };
            match size.rows * size.cols <= MAX_RETAINED_SQUARES {
                true => job.graph.cache.with_workspace(run_search),
                false => run_search(&mut SweepWorkspace::default()),
            }
        };
        if job.sources.distance_type == DistanceType::Float {
            return write_as(context, size, out, run_sweep);
        }
        write_as(context, size, out, |context, distances: &mut [i64]| {
            let outcome = run_sweep(context, bytemuck::cast_slice_mut(distances))?;
            // Adding 2^52 leaves an integer in the low bits, which vectorizes where a cast does not.
            dispatch!(context.simd, _ => for distance in distances {
                let float = f64::from_bits(*distance as u64);
                let integer = ((float + MAX_EXACT_FLOAT).to_bits() ^ MAX_EXACT_FLOAT.to_bits()) as i64;
                *distance = if float == f64::INFINITY { -1 } else { integer };
            });
            Ok(outcome)
        })
    }

    fn find_path(&self, context: &mut Context, job: Job, goals: Goals) -> Result<Outcome<Option<SearchResult>>> {
        if Self::is_exact(job) {
            find_path::<f64>(context, job, goals, self.algorithm())
        } else {
            Ok(Outcome::Fallback)
        }
    }
}

#[derive(Default)]
struct SweepWorkspace<L> {
    /// A [`SearchResult`] shares this store until its path has been read.
    store: Option<Arc<TileStore<L>>>,
    queue: Option<BucketQueue<u32>>,
}

impl<L: Lane + Send + Sync> Workspace for SweepWorkspace<L> {}

impl<L: Lane> SweepWorkspace<L> {
    fn reset(&mut self, job: Job, has_blocks: bool) -> Result<&mut TileStore<L>> {
        if self.store.as_ref().is_none_or(|store| Arc::strong_count(store) > 1) {
            self.store = Some(Arc::new(TileStore::new(job.graph.board.field_size()?, 0..usize::MAX)?));
        }
        let store = self.store_mut();
        store.clear();
        (store.has_blocks, store.is_float) = (has_blocks, job.sources.distance_type == DistanceType::Float);
        Ok(store)
    }

    fn store_mut(&mut self) -> &mut TileStore<L> {
        self.store.as_mut().and_then(Arc::get_mut).expect("`reset` leaves the store unshared")
    }

    fn start_search<'a>(
        &'a mut self,
        job: Job<'a>,
        goals: Option<Goals>,
        out: &'a mut [L],
    ) -> Result<TileSearch<'a, L>> {
        let queue = self.queue.get_or_insert_with(|| BucketQueue::new(0));
        queue.clear();
        let store = self.store.as_mut().and_then(Arc::get_mut).expect("`reset` leaves the store unshared");
        let budget = WorkBudget::new(L::IS_FLOAT, store.size, job.budget);
        let mut search = TileSearch::new(job.graph, job.sources, goals, (store, queue), out, budget)?;
        search.add_sources(job.sources.iter()).map(|()| search)
    }
}

/// Runs `search` to completion. At each pause it writes the current distances and raises the base.
/// Falls back if a distance exceeds `max_value`.
fn write_with_base<T: Distance>(
    context: &mut Context,
    mut search: TileSearch<u16>,
    out: &mut [T],
    max_value: i64,
    convert: impl Fn(i64) -> T + Sync,
) -> Result<Outcome<()>> {
    let mut base = 0;
    loop {
        let status = search.run(context, usize::MAX)?;
        if matches!(status, Status::Fallback) || !are_all_in_range(context, search.store, max_value - base) {
            return Ok(Outcome::Fallback);
        }
        if base == 0 {
            let convert = |lane: u16| if lane == u16::INFINITY { T::UNREACHED } else { convert(lane.into()) };
            write_rows(context, search.store, out, convert)?;
        } else {
            context.record(Algorithm::RaisedBase);
            write_live_tiles(context, search.store, out, |lane| convert(base + i64::from(lane)))?;
        }
        if matches!(status, Status::Done) {
            return Ok(Outcome::Solved(()));
        }
        base += i64::from(search.raise_base(context));
    }
}

fn find_path<L: Lane + Default + Send + Sync>(
    context: &mut Context,
    job: Job,
    goals: Goals,
    algorithm: Algorithm,
) -> Result<Outcome<Option<SearchResult>>> {
    context.record(algorithm);
    let (size, index) =
        (job.graph.board.field_size()?, job.graph.cache.get::<PathIndex>().filter(|_| goals.squares.len() == 1));
    job.graph.cache.with_workspace(|workspace: &mut SweepWorkspace<L>| {
        workspace.reset(job, true)?;
        // With an index any shortest path will do, and the goal's final distance implies one.
        let accepts_any_path =
            index.is_some() && goals.output_kind == OutputKind::Path && job.sources.squares.len() == 1;
        let search_goals = if accepts_any_path { Goals { output_kind: OutputKind::Distance, ..goals } } else { goals };
        let (mut search, mut max_visits) =
            (workspace.start_search(job, Some(search_goals), &mut [])?, FIRST_CHECK_INTERVAL);
        if let Some(index) = &index {
            context.record(Algorithm::LandmarkSweep);
            search.landmark_bound = Some(index.landmarks.create_bound(size.index(goals.squares[0])));
        }
        loop {
            match search.run(context, max_visits)? {
                Status::Done => break,
                Status::Fallback => return Ok(Outcome::Fallback),
                Status::Paused => {}
            }
            if are_goals_unreachable(job.graph, job.sources, goals.squares, max_visits / VISITS_PER_CHECKED_SQUARE)? {
                return Ok(Outcome::Solved(None));
            }
            max_visits = max_visits.saturating_mul(CHECK_INTERVAL_GROWTH);
        }
        Ok(Outcome::Solved(workspace.store.clone().and_then(|store| SearchResult::from_store(store, goals))))
    })
}
