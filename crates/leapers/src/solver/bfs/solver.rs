//! Bit-parallel breadth-first search as a solver: one search for a field, and a bidirectional one for a path.

use super::band;
use super::bidirectional::{Bidirectional, SearchEnd};
use super::hybrid::Hybrid;
use super::output::DeferredOutput;
use crate::base::{DistancesMut, Error, MAX_PATH, Number, Rectangle, Result, Square};
use crate::graph::{Features, Goals, Graph, OutputKind, ValidatedSources, Workspace};
use crate::movement::Piece;
use crate::runtime::{Algorithm, Context};
use crate::solver::interface::{Job, Outcome, PathData, SearchResult, Solver};
use crate::solver::output::write_as;
use crate::store::DenseStore;
use crate::transform::lattice::Lattice;

/// Squares of a board, up to which a path is traced through a field.
const MAX_SMALL_BOARD: i64 = 1024;

pub(crate) struct Bfs;

/// A field query reloads the whole board, so edits need no invalidation.
impl Workspace for Option<Hybrid> {}

impl Workspace for Option<Bidirectional> {
    fn invalidate(&mut self, square: Square) {
        self.iter_mut().for_each(|search| search.invalidate(square));
    }
}

impl Solver for Bfs {
    fn algorithm(&self) -> Algorithm {
        Algorithm::Bfs
    }

    fn supported_features(&self) -> Features {
        Features::UNWEIGHTED | Features::ANY_ENDPOINTS
    }

    fn compute_field(&self, context: &mut Context, job: Job, out: &mut DistancesMut) -> Result<Outcome<()>> {
        write_as(context, job.graph.board.field_size()?, out, |context, out| {
            fill_field(context, job.graph, job.sources, out).map(Outcome::Solved)
        })
    }

    fn find_path(&self, context: &mut Context, job: Job, goals: Goals) -> Result<Outcome<Option<SearchResult>>> {
        let Job { graph, sources, .. } = job;
        let (size, endpoints) = (graph.board.field_size()?, [sources.squares[0], goals.squares[0]]);
        // A field gives the tie-break that prefers a straight line, and is as fast on a small board.
        let traces_halves = goals.output_kind == OutputKind::Path
            && sources.squares.len() + goals.squares.len() == 2
            && !(endpoints[1] - endpoints[0]).is_straight()
            && graph.board.layers.is_none()
            && context.should_use(Algorithm::HalfPaths, size.rows * size.cols > MAX_SMALL_BOARD)
            && graph.is_reversible();
        graph
            .cache
            .with_workspace(|workspace: &mut Option<Bidirectional>| {
                let search = match workspace {
                    Some(search) => search,
                    None => workspace.insert(Bidirectional::new(&graph.board, &graph.piece)?),
                };
                let all_endpoints = [&sources.squares[..], goals.squares];
                let meeting =
                    match search.run(context, &graph.board, all_endpoints, sources.max_jumps(), traces_halves)? {
                        SearchEnd::Met(meeting) => meeting,
                        SearchEnd::NoPath => return Ok(None),
                        SearchEnd::Corridor => {
                            context.record(Algorithm::CorridorField);
                            return search_area(context, graph, sources, goals, size.into());
                        }
                    };
                let jumps = i64::from(meeting.distance());
                if goals.output_kind == OutputKind::Path && jumps >= MAX_PATH {
                    return Err(Error::PathTooLong(jumps + 1));
                }
                let distance = Number::Integer(jumps);
                if traces_halves || goals.output_kind == OutputKind::Distance {
                    let path = traces_halves
                        .then(|| search.trace_path(context, &graph.board, endpoints, meeting))
                        .transpose()?;
                    return Ok(Some(SearchResult { distance, path_data: path.map(PathData::Squares) }));
                }
                let sources = ValidatedSources { limit: Some(distance), ..sources.map_squares(|source| source)? };
                search_area(
                    context,
                    graph,
                    &sources,
                    goals,
                    search.bounds().expect("the searches have visited their endpoints"),
                )
            })
            .map(Outcome::Solved)
    }
}

/// Computes a field on `area`, which contains the sources and every shortest path to a goal.
fn search_area(
    context: &mut Context,
    graph: &Graph,
    sources: &ValidatedSources,
    goals: Goals,
    area: Rectangle,
) -> Result<Option<SearchResult>> {
    let mut store = DenseStore::<i32>::allocate(area)?;
    fill_field(context, &graph.crop(area)?, &sources.map_squares(|source| area.to_inner(source))?, &mut store.values)?;
    Ok(SearchResult::from_store(store, goals))
}

fn fill_field(context: &mut Context, graph: &Graph, sources: &ValidatedSources, out: &mut [i32]) -> Result<()> {
    let (board, size) = (&graph.board, graph.board.field_size()?);
    let piece = graph.piece.fit_to(size);
    let lattice = Lattice::find_sublattice(size, &piece, &sources.squares);
    if let Some(lattice) = lattice.filter(|_| context.should_use(Algorithm::Lattice, true)) {
        context.record(Algorithm::Lattice);
        let piece = Piece::from_unit_moves(piece.moves().iter().map(|&jump| lattice.pack_move(jump)));
        let mut search = Hybrid::new(&lattice.pack_board(board)?, &piece)?;
        return run_search(
            context,
            &mut search,
            lattice,
            &sources.map_squares(|source| lattice.pack_square(source))?,
            out,
        );
    }
    if sources.limit.is_none() && band::try_fill_field(context, board, &piece, &sources.squares, out)? {
        return Ok(());
    }
    graph.cache.with_workspace(|workspace: &mut Option<Hybrid>| {
        let search = match workspace {
            Some(search) => {
                search.stop(context.simd);
                search.unvisited.reload(board, 0..search.unvisited.layout.word_count);
                search
            }
            None => workspace.insert(Hybrid::new(board, &graph.piece)?),
        };
        run_search(context, search, Lattice::identity(size), sources, out)
    })
}

/// `search` and `sources` are on the packed board of `lattice`.
fn run_search(
    context: &mut Context,
    search: &mut Hybrid,
    lattice: Lattice,
    sources: &ValidatedSources,
    out: &mut [i32],
) -> Result<()> {
    let max_jumps = sources.max_jumps();
    let mut output = DeferredOutput::new(search.unvisited.layout, lattice, 0, out);
    search.allow_splitting(context, &sources.squares);
    output.record(context, search.start(&sources.squares)?)?;
    while let Some(discovered) = search.advance(context, max_jumps)? {
        output.record(context, discovered)?;
        if let Some(byte_grid) = search.try_switch_to_bytes(context, lattice)? {
            output.flush(context)?;
            return byte_grid.finish_search(context, search.level, max_jumps, out);
        }
    }
    output.flush(context)
}
