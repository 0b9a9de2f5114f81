//! The edge sweep as a solver.

use super::search::PatchSearch;
use super::weights::PatchEdges;
use crate::base::memory::Grow;
use crate::base::{DistanceType, DistancesMut, Result};
use crate::graph::{Features, Goals};
use crate::index::PathIndex;
use crate::runtime::{Algorithm, Context};
use crate::solver::interface::{Job, Outcome, SearchResult, Solver};
use crate::solver::output::write_as;
use crate::solver::reachability::{REACHABILITY_DIVISOR, are_goals_unreachable};
use crate::solver::tile_sweep::budget::{WorkBudget, plan_bands};
use crate::store::DenseStore;

/// Its budget is the nanoseconds that the next solver would take for each square.
pub(crate) struct EdgeSweep;

impl EdgeSweep {
    fn applies(Job { graph, sources, .. }: Job) -> bool {
        sources.distance_type == DistanceType::Float && PatchEdges::supports(graph) && !sources.may_overflow(graph)
    }
}

impl Solver for EdgeSweep {
    fn algorithm(&self) -> Algorithm {
        Algorithm::EdgeSweep
    }

    fn supported_features(&self) -> Features {
        PatchEdges::SUPPORTED_FEATURES | Features::ANY_QUERY
    }

    fn compute_field(&self, context: &mut Context, job: Job, out: &mut DistancesMut) -> Result<Outcome<()>> {
        if !Self::applies(job) {
            return Ok(Outcome::Fallback);
        }
        write_as(context, job.graph.board.field_size()?, out, |context, out| run_search(context, job, None, out))
    }

    fn find_path(&self, context: &mut Context, job: Job, goals: Goals) -> Result<Outcome<Option<SearchResult>>> {
        let size = job.graph.board.field_size()?;
        if !Self::applies(job) {
            return Ok(Outcome::Fallback);
        } else if are_goals_unreachable(
            job.graph,
            job.sources,
            goals.squares,
            size.count_squares()? / REACHABILITY_DIVISOR,
        )? {
            return Ok(Outcome::Solved(None));
        }
        let mut store = DenseStore::<f64>::allocate(size.into())?;
        Ok(match run_search(context, job, Some(goals), &mut store.values)? {
            Outcome::Solved(()) => Outcome::Solved(SearchResult::from_store(store, goals)),
            Outcome::Fallback => Outcome::Fallback,
        })
    }
}

fn run_search(context: &mut Context, job: Job, goals: Option<Goals>, distances: &mut [f64]) -> Result<Outcome<()>> {
    let (size, index) = (job.graph.board.field_size()?, job.graph.cache.get::<PathIndex>());
    let mut budget = WorkBudget::new(true, size, job.budget);
    context.fill(distances, f64::INFINITY)?;
    let is_done = match plan_bands(context, size, PatchEdges::compute_tile_side(job.graph) as usize)
        .filter(|_| goals.is_none())
    {
        Some((thread_count, row_count)) => {
            let mut bands = Vec::new();
            for (index, block) in distances.chunks_mut(row_count * size.cols as usize).enumerate() {
                let rows = (index * row_count) as i64..((index + 1) * row_count) as i64;
                bands.try_push(PatchSearch::new(job, None, rows, budget.create_share(block.len()), block)?)?;
            }
            for (square, distance) in job.sources.iter() {
                bands[square.row as usize / row_count].relax_square(square, distance.to_f64())?;
            }
            context.run_bands(thread_count, bands, |reached_count, cost| budget.add_epoch(reached_count, cost))?
        }
        None => {
            let mut search = PatchSearch::new(job, goals, 0..size.rows, budget, distances)?;
            if let (Some(index), Some(&[goal])) = (&index, goals.map(|goals| goals.squares)) {
                search.landmark_bound = Some(index.landmarks.create_bound(size.index(goal)));
            }
            job.sources.iter().try_for_each(|(square, distance)| search.relax_square(square, distance.to_f64()))?;
            search.visit_tiles(context, u64::MAX)?
        }
    };
    Ok(if is_done { Outcome::Solved(()) } else { Outcome::Fallback })
}
