//! Proves that there is no path if cached component labels or landmarks separate the sources from the goals. It builds
//! neither.

use crate::base::Result;
use crate::base::memory::try_collect;
use crate::graph::{Features, Goals};
use crate::index::{Components, PathIndex};
use crate::runtime::{Algorithm, Context};
use crate::solver::interface::{Job, Outcome, SearchResult, Solver};

pub(crate) struct ComponentCheck;

impl Solver for ComponentCheck {
    fn algorithm(&self) -> Algorithm {
        Algorithm::ComponentCheck
    }

    fn supported_features(&self) -> Features {
        Features::all() - Features::UNBOUNDED
    }

    fn find_path(&self, _: &mut Context, job: Job, goals: Goals) -> Result<Outcome<Option<SearchResult>>> {
        if let ([start], [goal]) = (&job.sources.squares[..], goals.squares)
            && let Some(index) = job.graph.cache.get::<PathIndex>()
        {
            let size = job.graph.board.field_size()?;
            if index.landmarks.separates(size.index(*start), size.index(*goal)) {
                return Ok(Outcome::Solved(None));
            }
        }
        let Some(components) = job.graph.cache.get::<Components>() else { return Ok(Outcome::Fallback) };
        let mut source_labels = try_collect(job.sources.squares.iter().map(|&source| components.get(source)))?;
        source_labels.sort_unstable();
        let is_connected = goals.squares.iter().any(|&goal| source_labels.binary_search(&components.get(goal)).is_ok());
        Ok(if is_connected { Outcome::Fallback } else { Outcome::Solved(None) })
    }
}
