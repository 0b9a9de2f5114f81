//! Boards with two regions, such as land and water. No move joins them, so each is searched as a board of its own.

use std::sync::Arc;

use crate::base::memory::{Buffer, try_collect};
use crate::base::{Distance, DistancesMut, Result, match_distances};
use crate::graph::{Features, Goals, Graph, ValidatedSources};
use crate::runtime::{Algorithm, AlgorithmSet, Context};
use crate::solver::interface::{Job, Outcome, PathData, SearchResult, Solver};

pub(crate) struct Regions;

/// The cache's entry: for each region, the graph on which the other is wall.
pub(crate) struct RegionGraphs(pub [Graph; 2]);

impl Regions {
    pub fn get_graphs(graph: &Graph) -> Result<Arc<RegionGraphs>> {
        let build = |is_second| graph.board.select_region(is_second).map(|board| graph.derive(&board, &graph.piece));
        graph.cache.get_or_build(|| Ok(RegionGraphs([build(false)?, build(true)?])))
    }
}

impl Solver for Regions {
    fn algorithm(&self) -> Algorithm {
        Algorithm::Regions
    }

    fn supported_features(&self) -> Features {
        Features::LOCAL | Features::WRAP | Features::RIDES | Features::ANY_QUERY
    }

    fn compute_field(&self, context: &mut Context, job: Job, out: &mut DistancesMut) -> Result<Outcome<()>> {
        match_distances!(out, out => merge_fields(context, job, out))
    }

    fn find_path(&self, context: &mut Context, job: Job, goals: Goals) -> Result<Outcome<Option<SearchResult>>> {
        let mut results = Vec::new();
        let outcome = search_each_region(job, |graph, sources| {
            let squares = &try_collect(goals.squares.iter().copied().filter(|&goal| graph.board.is_open(goal)))?;
            results.extend(job.planner.find_path(
                context,
                graph,
                sources,
                Goals { squares, ..goals },
                AlgorithmSet::default(),
            )?);
            Ok(())
        })?;
        let best_result = results.into_iter().min_by_key(|result| match result.path_data {
            Some(PathData::Distances { goal, .. }) => (result.distance, Some(goal)),
            _ => (result.distance, None),
        });
        Ok(if let Outcome::Solved(()) = outcome { Outcome::Solved(best_result) } else { Outcome::Fallback })
    }
}

fn merge_fields<T: Distance>(context: &mut Context, job: Job, out: &mut [T]) -> Result<Outcome<()>> {
    let mut is_written = false;
    search_each_region(job, |graph, sources| {
        if !std::mem::replace(&mut is_written, true) {
            return job.planner.compute_field(context, graph, sources, T::to_dynamic_slice(out));
        }
        let mut second = Buffer::<T>::zeroed(out.len())?;
        job.planner.compute_field(context, graph, sources, T::to_dynamic_slice(&mut second))?;
        let reached = out.iter_mut().zip(&*second).filter(|(_, distance)| **distance != T::UNREACHED);
        reached.for_each(|(out, &distance)| *out = distance);
        Ok(())
    })
}

/// Calls `search` for each region that has a source.
fn search_each_region(
    Job { graph, sources, .. }: Job,
    mut search: impl FnMut(&Graph, &ValidatedSources) -> Result<()>,
) -> Result<Outcome<()>> {
    if !graph.features.contains(Features::REGIONS) {
        return Ok(Outcome::Fallback);
    }
    for graph in &Regions::get_graphs(graph)?.0 {
        let sources =
            sources.select((0..sources.squares.len()).filter(|&index| graph.board.is_open(sources.squares[index])))?;
        if !sources.squares.is_empty() {
            search(graph, &sources)?;
        }
    }
    Ok(Outcome::Solved(()))
}
