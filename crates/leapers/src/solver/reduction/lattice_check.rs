//! Proves that there is no path if no sum of the moves and their opposites leads from the source to the goal.

use crate::base::Result;
use crate::graph::{Features, Goals};
use crate::runtime::{Algorithm, Context};
use crate::solver::interface::{Job, Outcome, SearchResult, Solver};
use crate::transform::lattice::Basis;

pub(crate) struct LatticeCheck;

impl Solver for LatticeCheck {
    fn algorithm(&self) -> Algorithm {
        Algorithm::LatticeCheck
    }

    fn supported_features(&self) -> Features {
        (Features::LOCAL | Features::RIDES | Features::ANY_QUERY)
            - Features::MULTIPLE_SOURCES
            - Features::MULTIPLE_GOALS
    }

    fn find_path(&self, _: &mut Context, job: Job, goals: Goals) -> Result<Outcome<Option<SearchResult>>> {
        let (piece, size) = (&job.graph.piece, job.graph.board.size());
        if size.is_none() && piece.is_rider() {
            return Ok(Outcome::Fallback);
        }
        let piece = size.map_or_else(|| piece.clone(), |size| piece.fit_to(size));
        let is_on_lattice =
            Basis::from_moves(piece.moves().iter().copied()).spans(goals.squares[0] - job.sources.squares[0]);
        Ok(if is_on_lattice { Outcome::Fallback } else { Outcome::Solved(None) })
    }
}
