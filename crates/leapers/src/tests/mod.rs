//! Tests that span several layers, and the helpers that each layer's own `tests.rs` shares.
//!
//! They are unit tests so that they can select the SIMD level and the algorithm.

mod bridges;
mod complexity;
mod components;
mod field_counts;
pub(crate) mod generators;
mod indexed_paths;
mod layers;
mod matrices;
mod paths;
pub(crate) mod reference;
pub(crate) mod reference_graph;
mod rules;
mod smoothing;
mod terrain;
mod threads;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use fearless_simd::Level;

use crate::runtime::Algorithm;
use crate::{Board, Cost, Costs, Distance, Field, Number, Piece, Search, Size, Square};

pub(crate) const ORIGIN: Square = Square::new(0, 0);

/// Every SIMD level that this CPU supports.
pub(crate) fn list_simd_levels() -> Vec<Level> {
    let max_level = Level::new();
    #[allow(unused_mut)]
    let mut levels = vec![max_level, Level::baseline()];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    levels.extend(max_level.as_avx2().map(Level::Avx2).into_iter().chain(max_level.as_sse4_2().map(Level::Sse4_2)));
    levels
}

/// A single-threaded search with the default plan.
pub(crate) fn create_search(board: &Board, piece_name: &str) -> Search {
    configure_search(board, &piece_name.parse().unwrap(), &[], &[])
}

/// A single-threaded search that uses `forced` wherever they apply, and never `disabled`.
pub(crate) fn configure_search(board: &Board, piece: &Piece, forced: &[Algorithm], disabled: &[Algorithm]) -> Search {
    let mut search = Search::new(board, piece).unwrap();
    search.config.thread_limit = Some(1);
    forced.iter().for_each(|&algorithm| search.config.forced.insert(algorithm));
    disabled.iter().for_each(|&algorithm| search.config.disabled.insert(algorithm));
    search
}

/// Makes `search` use `thread_count` threads even for small queries.
pub(crate) fn force_threads(mut search: Search, thread_count: usize) -> Search {
    search.set_threads(thread_count.try_into().unwrap());
    search.config.squares_per_thread = 2000;
    search
}

/// A multithreaded search with the default plan, followed by searches that each force different algorithms.
pub(crate) fn create_search_variants(board: &Board, piece: &Piece) -> Vec<Search> {
    use Algorithm::*;
    const FAST_PATHS: [Algorithm; 9] =
        [EdgeSweep, ClosedForm, Periodic, AStar, TableAStar, HalfPaths, JumpPoint, IntegerSweep, FloatSweep];
    let create_variant = |level, forced: &[Algorithm], disabled: &[Algorithm]| {
        let unforced = FAST_PATHS.iter().filter(|algorithm| !forced.contains(algorithm));
        let mut search = configure_search(board, piece, forced, &unforced.chain(disabled).copied().collect::<Vec<_>>());
        search.config.simd = level;
        search
    };
    let mut searches = vec![force_threads(configure_search(board, piece, &[], &[]), 3)];
    for level in list_simd_levels() {
        searches.extend([
            create_variant(level, &[ClosedForm, Periodic, IntegerSweep, FloatSweep], &[]),
            create_variant(level, &[FloatSweep, DenseStep], &[ByteGrid]),
            create_variant(level, &[], &[Bfs]),
            create_variant(level, &[EdgeSweep], &[]),
        ]);
    }
    let max_level = Level::new();
    searches.extend([
        create_variant(max_level, &[], &[Regions, LatticeCheck, WrapTable]),
        create_variant(max_level, &[DenseStep], &[ByteGrid, Stencil, Lattice]),
        create_variant(max_level, &[DenseStep], &[ByteGrid, SplitColors]),
        create_variant(max_level, &[], &[DenseStep, ByteGrid]),
        create_variant(max_level, &[ByteGrid], &[]),
        create_variant(max_level, &[HalfPaths], &[]),
        create_variant(max_level, &[HalfPaths, DenseStep], &[]),
        create_variant(max_level, &[AStar], &[UnitPath]),
        create_variant(max_level, &[Window, Scaling, EachPair, Factors], &[]),
        create_variant(max_level, &[Window, Clusters], &[]),
    ]);
    searches
}

/// The squares that all queries of `search` have visited.
pub(crate) fn read_work(search: &Search) -> u64 {
    search.config.statistics.lock().unwrap().work
}

/// The algorithms that have run in any query of `search`.
fn list_used_algorithms(search: &Search) -> BTreeSet<Algorithm> {
    search.config.statistics.lock().unwrap().run_counts.keys().copied().collect()
}

/// Whether every path of `search` has followed the shared tie-break. Some solvers select a shortest path of their own.
pub(crate) fn has_shared_tie_break(search: &Search) -> bool {
    use Algorithm::*;
    list_used_algorithms(search).is_disjoint(&[JumpPoint, TableAStar, HalfPaths].into())
}

#[track_caller]
pub(crate) fn assert_algorithms(search: &Search, expected: &[Algorithm], forbidden: &[Algorithm]) {
    let actual = list_used_algorithms(search);
    assert!(
        expected.iter().all(|algorithm| actual.contains(algorithm)),
        "{search:?} ran {actual:?}, expected {expected:?}"
    );
    assert!(
        !forbidden.iter().any(|algorithm| actual.contains(algorithm)),
        "{search:?} ran {actual:?}, expected none of {forbidden:?}"
    );
}

/// For each algorithm, the number of test cases in which it ran.
#[derive(Default)]
pub(crate) struct Coverage(RefCell<BTreeMap<Algorithm, usize>>);

impl Coverage {
    pub fn record_case(&self, searches: &[Search]) {
        for algorithm in searches.iter().flat_map(list_used_algorithms).collect::<BTreeSet<_>>() {
            *self.0.borrow_mut().entry(algorithm).or_default() += 1;
        }
    }

    #[track_caller]
    pub fn assert_min_counts(&self, min_counts: &[(Algorithm, usize)]) {
        let counts = self.0.borrow();
        for (algorithm, min_count) in min_counts {
            let count = counts.get(algorithm).unwrap_or(&0);
            assert!(
                count >= min_count,
                "{algorithm:?} ran in {count} cases, expected at least {min_count}: {counts:?}"
            );
        }
    }
}

pub(crate) fn list_squares(size: Size) -> impl Iterator<Item = Square> + Clone {
    (0..size.rows).flat_map(move |row| (0..size.cols).map(move |column| Square::new(row, column)))
}

pub(crate) fn sample_square(rng: &mut Rng, size: Size) -> Square {
    Square::new(rng.i64(0..size.rows), rng.i64(0..size.cols))
}

/// `board` with the cost that `get_cost` returns for each row-major index.
pub(crate) fn attach_costs<T: Cost>(board: &Board, get_cost: impl FnMut(usize) -> T) -> Board {
    let costs: Vec<T> = (0..board.size().unwrap().count_squares().unwrap()).map(get_cost).collect();
    board.with_costs(&Costs::new(board, &costs).unwrap()).unwrap()
}

pub(crate) fn collect_values<T: Distance>(field: crate::Result<Field<T>>) -> Vec<T> {
    field.unwrap().to_slice().unwrap().into_owned()
}

pub(crate) fn convert_to_floats<T: Distance>(distances: &[T]) -> Vec<f64> {
    distances.iter().map(|distance| distance.to_number().map_or(f64::INFINITY, Number::to_f64)).collect()
}

/// Whether `actual` is within the relative error that [`Search::pair_distances`] allows.
fn is_within_tolerance(actual: f64, expected: f64) -> bool {
    actual == expected || expected.is_finite() && (actual - expected).abs() <= 1e-12 * expected
}

/// Asserts that `path` leads from `start` to `goal` by leaps of `piece` between open squares.
#[track_caller]
pub(crate) fn assert_legal_path(board: &Board, piece: &Piece, path: &[Square], start: Square, goal: Square) {
    assert_eq!((path[0], path[path.len() - 1]), (start, goal));
    assert!(path.iter().all(|&square| board.is_open(square)), "{board:?} {piece:?} {path:?}");
    assert!(path.array_windows().all(|&[from, to]| piece.moves().contains(&(to - from))), "{piece:?} {path:?}");
}

/// Asserts the distance and the path of an unweighted `search`, and returns the path. `expected` is -1 for no path.
#[track_caller]
pub(crate) fn assert_shortest_path(search: &Search, start: Square, goal: Square, expected: i64) -> Option<Vec<Square>> {
    let expected = (expected >= 0).then_some(expected);
    assert_eq!(search.distance(start, goal), Ok(expected), "{search:?} from {start} to {goal}");
    let path = search.path(start, goal).unwrap();
    assert_eq!(
        path.as_ref().map(|path| path.distance),
        expected.map(Number::from),
        "{search:?} from {start} to {goal}"
    );
    assert_eq!(path.as_ref().map(|path| path.squares.len() as i64 - 1), expected, "{search:?} from {start} to {goal}");
    path.map(|path| path.squares).inspect(|path| assert_legal_path(search.board(), search.piece(), path, start, goal))
}
