//! Dijkstra's algorithm as a solver. It is the last fallback, so it supports every movement rule.

use super::buckets::BucketJob;
use super::distance::BucketDistance;
use super::levels;
use crate::base::{Distance, DistanceType, DistancesMut, Error, Result, Square};
use crate::graph::{Arithmetic, Features, Goals};
use crate::grid::{CostGrid, Costs};
use crate::runtime::{Algorithm, Context};
use crate::solver::interface::{Job, Outcome, SearchResult, Solver};
use crate::solver::output::write_as;
use crate::solver::reachability::{REACHABILITY_DIVISOR, are_goals_unreachable};
use crate::store::DenseStore;

pub(crate) struct Dijkstra;

impl Solver for Dijkstra {
    fn algorithm(&self) -> Algorithm {
        Algorithm::Dijkstra
    }

    /// It queries the graph for every move that its tables do not support.
    fn supported_features(&self) -> Features {
        Features::all() - Features::UNBOUNDED
    }

    fn compute_field(&self, context: &mut Context, job: Job, out: &mut DistancesMut) -> Result<Outcome<()>> {
        run_search(context, job, &[], out)
    }

    fn find_path(&self, context: &mut Context, job: Job, goals: Goals) -> Result<Outcome<Option<SearchResult>>> {
        fn find_typed<T: Distance>(context: &mut Context, job: Job, goals: Goals) -> Result<Option<SearchResult>> {
            let mut store = DenseStore::<T>::allocate(job.graph.board.field_size()?.into())?;
            run_search(context, job, goals.squares, &mut T::to_dynamic_slice(&mut store.values))?;
            Ok(SearchResult::from_store(store, goals))
        }
        let budget = job.graph.board.field_size()?.count_squares()? / REACHABILITY_DIVISOR;
        Ok(Outcome::Solved(match job.sources.distance_type {
            _ if are_goals_unreachable(job.graph, job.sources, goals.squares, budget)? => None,
            DistanceType::Unweighted => find_typed::<i32>(context, job, goals)?,
            DistanceType::Integer => find_typed::<i64>(context, job, goals)?,
            DistanceType::Float => find_typed::<f64>(context, job, goals)?,
        }))
    }
}

/// If there are `goals`, it stops once all distances up to the nearest goal's are final.
fn run_search(context: &mut Context, job: Job, goals: &[Square], out: &mut DistancesMut) -> Result<Outcome<()>> {
    let Job { graph, sources, .. } = job;
    let (size, costs) = (graph.board.field_size()?, graph.board.costs());
    match sources.distance_type {
        DistanceType::Unweighted => write_as(context, size, out, |context, out| {
            levels::compute_levels(context, graph, sources, goals, out).map(Outcome::Solved)
        }),
        DistanceType::Integer => write_as(context, size, out, |context, out: &mut [i64]| {
            // As `u64`, the -1 of an unreached square is above every distance.
            let distances = bytemuck::cast_slice_mut::<i64, u64>(out);
            let bucket_job = BucketJob { context, graph, sources, goals, distances };
            match costs.map(Costs::grid) {
                Some(CostGrid::U32(costs)) => {
                    run_buckets(bucket_job, Some(&**costs), |costs, index| costs[index].into())?
                }
                grid => run_buckets(bucket_job, grid, |grid, index| u64::from_number(grid.get(index)))?,
            }
            check_overflow(job, goals, out)
        }),
        DistanceType::Float => write_as(context, size, out, |context, out: &mut [f64]| {
            let bucket_job = BucketJob { context, graph, sources, goals, distances: &mut *out };
            match costs.map(Costs::grid) {
                Some(CostGrid::F64(costs)) => run_buckets(bucket_job, Some(&**costs), |costs, index| costs[index])?,
                grid => run_buckets(bucket_job, grid, CostGrid::get_float)?,
            }
            check_overflow(job, goals, out)
        }),
    }
}

/// Only the widest type of cost has a search of its own, which limits the compile time.
fn run_buckets<W: BucketDistance, C: ?Sized>(
    job: BucketJob<W>,
    costs: Option<&C>,
    get_cost: impl Fn(&C, usize) -> W,
) -> Result<()> {
    let cost_mode = job.graph.cost_mode;
    job.run(move |length, from, to| {
        costs.map_or(length, |costs| cost_mode.compute_cost(length, from, to, |index| get_cost(costs, index)))
    })
}

/// Fails if a required square is unreached only because its distance overflows.
fn check_overflow<T: Distance>(
    Job { graph, sources, .. }: Job,
    goals: &[Square],
    distances: &[T],
) -> Result<Outcome<()>> {
    let size = graph.board.field_size()?;
    let get_distance = |square: Square| distances[size.index(square)].to_number();
    if !sources.may_overflow(graph)
        || sources.limit.is_some()
        || goals.iter().any(|&goal| get_distance(goal).is_some())
        || !goals.is_empty() && are_goals_unreachable(graph, sources, goals, usize::MAX)?
    {
        return Ok(Outcome::Solved(()));
    }
    let overflow = (0..distances.len()).map(|index| size.square(index)).find_map(|from| {
        let distance = get_distance(from)?;
        Some(Error::overflow(distance, graph.list_successors(from).find(|edge| get_distance(edge.to).is_none())?.to))
    });
    overflow.map_or(Ok(Outcome::Solved(())), Err)
}
