//! The planner selects the solver that was written for each typical board, and never one that cannot serve it.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::cost_model::Query;
use super::execute::execute_plan;
use super::plan::{FIELD_PLAN, PATH_PLAN, Plan};
use crate::graph::{Features, Goals, Graph, OutputKind, ValidatedSources};
use crate::runtime::Algorithm::{self, *};
use crate::runtime::{AlgorithmSet, Config, Context};
use crate::solver::Outcome;
use crate::tests::*;
use crate::{Board, DistanceType, Error, Link, Move, Piece, Search, Size, Spacing, Square, Wrap};

/// A board of 40 x 40 rooms with a door in each wall.
fn create_rooms(side: i64) -> Board {
    let is_open = |Square { row, col }| row % 40 != 39 && col % 40 != 39 || row % 40 == 7 || col % 40 == 7;
    Board::from_fn(side, side, is_open).unwrap()
}

/// One serpentine corridor through every second row.
fn create_corridor(side: i64) -> Board {
    Board::from_fn(side, side, |Square { row, col }| row % 2 == 0 || col == [side - 1, 0][row as usize / 2 % 2])
        .unwrap()
}

fn list_fallbacks(search: &Search) -> Vec<Algorithm> {
    search.config.statistics.lock().unwrap().fallback_counts.keys().copied().collect()
}

/// The solvers that `plan` calls if all are forced and all fall back.
fn list_called_solvers(plan: Plan, query: Query) -> BTreeSet<Algorithm> {
    let (mut config, mut called) = (Config::from_environment().unwrap(), BTreeSet::new());
    plan.iter().for_each(|(solver, _)| config.forced.insert(solver.algorithm()));
    let result =
        execute_plan::<()>(&mut Context::new(&config), plan, query, AlgorithmSet::default(), |solver, _, _| {
            assert!(called.insert(solver.algorithm()), "{:?} was called twice", solver.algorithm());
            Ok(Outcome::Fallback)
        });
    assert!(result.is_err());
    called
}

#[test]
fn unsupported_features_exclude_a_solver() {
    let (open, walled) = (Board::open(20, 20).unwrap(), Board::from_fn(20, 20, |square| square.row != 9).unwrap());
    let create_graph = |board: &Board, piece_name: &str| Graph::new(board, &piece_name.parse().unwrap());
    let graphs = [
        create_graph(&open, "king"),
        create_graph(&walled, "king"),
        create_graph(&attach_costs(&open, |_| 2), "king"),
        create_graph(&open.with_wrap(Wrap::Both).unwrap(), "king"),
        create_graph(&open.with_region(&[0, 1].repeat(200)).unwrap(), "king"),
        create_graph(&Board::infinite(), "king"),
        Graph::new(&open, &Piece::king().with_lengths(&"2,3".parse().unwrap()).unwrap()),
        Graph::new(&walled, &Piece::king().with_walking().unwrap()),
        create_graph(&open, "rook"),
        create_graph(&open, "knight"),
        create_graph(&attach_costs(&walled, |_| 2), "terrain-16"),
        create_graph(
            &open.with_spacing(Spacing::Spherical { first_latitude: 9.0, steps: [-1.0, 1.0] }).unwrap(),
            "octile",
        ),
        create_graph(&open.with_elevation(&[0.0; 400]).unwrap(), "octile; slope-cost=tobler"),
        create_graph(&open.with_blocked_moves(&[[ORIGIN, Square::new(0, 1)]]).unwrap(), "king"),
        create_graph(
            &open.with_links(&[Link { from: ORIGIN, to: Square::new(5, 5), cost: 1.into() }]).unwrap(),
            "king",
        ),
    ];
    let (squares, mut tested_features) = ([ORIGIN, Square::new(1, 1)], Features::empty());
    let one_goal = Goals { squares: &squares[1..], output_kind: OutputKind::Path };
    let goal_variants = [
        None,
        Some(one_goal),
        Some(Goals { squares: &squares, ..one_goal }),
        Some(Goals { output_kind: OutputKind::AllPaths, ..one_goal }),
    ];
    for graph in &graphs {
        let one_source = ValidatedSources::from_square(ORIGIN, graph.distance_type());
        let source_variants = [
            ValidatedSources { squares: squares.to_vec(), ..one_source.clone() },
            ValidatedSources { initial: vec![1.into()], distance_type: DistanceType::Integer, ..one_source.clone() },
            ValidatedSources::from_square(ORIGIN, DistanceType::Float),
            one_source,
        ];
        for (sources, goals) in source_variants.iter().flat_map(|sources| goal_variants.map(|goals| (sources, goals))) {
            let (query, plan) = (Query { graph, sources, goals }, if goals.is_some() { PATH_PLAN } else { FIELD_PLAN });
            let called = list_called_solvers(plan, query);
            for (solver, _) in plan {
                let unsupported = query.features() - solver.supported_features();
                assert_eq!(
                    called.contains(&solver.algorithm()),
                    unsupported.is_empty(),
                    "{:?}: {unsupported:?}",
                    solver.algorithm()
                );
            }
            tested_features |= query.features();
        }
    }
    assert_eq!(tested_features, Features::all(), "each feature needs a query in this test");
}

#[test]
fn typical_fields_use_their_solvers() {
    let (mut rng, rooms, corridor) = (Rng::with_seed(1), create_rooms(300), create_corridor(301));
    let random_board =
        Board::from_fn(300, 300, |square| square.row.max(square.col) < 5 || rng.u8(..100) >= 25).unwrap();
    // The last column holds the solvers that must be called and fall back.
    for (board, piece_name, expected, forbidden, expected_fallbacks) in [
        (&Board::open(300, 300).unwrap(), "13,30", &[ClosedForm][..], &[Bfs][..], &[][..]),
        (&Board::open(3, 30_000).unwrap(), "knight", &[Periodic], &[], &[]),
        (&random_board, "knight", &[Stencil], &[ByteGrid], &[]),
        (&random_board, "zebra", &[DenseStep, SplitColors], &[Lattice], &[]),
        (&random_board, "4,6", &[Lattice], &[], &[]),
        (&random_board, "king", &[Stencil], &[IntegerSweep], &[]),
        (&corridor, "wazir", &[SparseStep, ByteGrid], &[Dijkstra], &[IntegerSweep]),
        (&rooms, "wazir", &[IntegerSweep], &[Bfs], &[]),
        (&create_rooms(40).with_wrap(Wrap::Cols).unwrap(), "knight", &[WrapTable], &[], &[]),
        (&rooms, "hex", &[IntegerSweep], &[Bfs], &[]),
        (&rooms, "octile", &[FloatSweep], &[Dijkstra], &[]),
        (&corridor, "octile", &[Buckets], &[], &[FloatSweep]),
        (&attach_costs(&rooms, |index| 1 + index % 9), "king", &[IntegerSweep], &[FloatSweep, Dijkstra], &[]),
        (&attach_costs(&rooms, |index| 100_000 + index), "king", &[FloatSweep], &[IntegerSweep, Dijkstra], &[]),
        (&attach_costs(&rooms, |index| 300 + index % 9), "wazir", &[RaisedBase], &[FloatSweep, Dijkstra], &[]),
        (&attach_costs(&create_corridor(31), |index| 4000 + index % 9), "wazir", &[FloatSweep], &[], &[IntegerSweep]),
        (&attach_costs(&rooms, |index| 1 + index % 9), "knight", &[Buckets], &[], &[]),
        (&rooms, "horse", &[Levels], &[], &[]),
        (&rooms, "queen", &[Levels], &[], &[]),
    ] {
        let search = create_search(board, piece_name);
        let actual = collect_values::<f64>(search.field(ORIGIN, None));
        assert_algorithms(&search, expected, forbidden);
        let fallbacks = list_fallbacks(&search);
        assert!(
            expected_fallbacks.iter().all(|solver| fallbacks.contains(solver)),
            "{search:?}: {fallbacks:?} fell back"
        );
        assert!(!forbidden.iter().any(|solver| fallbacks.contains(solver)), "{search:?}: {fallbacks:?} fell back");
        let dijkstra =
            configure_search(board, search.piece(), &[], &[ClosedForm, Periodic, Bfs, IntegerSweep, FloatSweep]);
        assert!(actual == collect_values::<f64>(dijkstra.field(ORIGIN, None)), "{search:?}");
    }
}

#[test]
fn many_starts_use_breadth_first_search() {
    let starts: Vec<Square> = (0..300).map(|column| Square::new(7, column)).collect();
    let search = create_search(&create_rooms(300), "king");
    let actual = collect_values::<i32>(search.field(&starts, None));
    assert_algorithms(&search, &[Bfs], &[IntegerSweep]);
    assert!(!list_fallbacks(&search).contains(&IntegerSweep));
    assert!(actual == reference::compute_field(search.board(), search.piece(), &starts));
}

#[test]
fn a_walking_king_needs_linear_work_with_any_lengths() {
    let (mut rng, goal) = (Rng::with_seed(3), Square::new(299, 299));
    // A wall before the goal makes the search expand most of the board.
    let is_wall = |square: Square| square.row.min(square.col) == 250 && square.col < 298;
    let is_open = |square| square == ORIGIN || square == goal || !is_wall(square) && rng.u8(..100) >= 2;
    let board = Board::from_fn(300, 300, is_open).unwrap();
    for (diagonal_length, uses_jumps) in [(1001, false), (1125, true), (1414, true), (1875, true), (1999, false)] {
        let search = create_search(&board, &format!("king; lengths=1000,{diagonal_length}; walk"));
        let distance = search.distance::<i64>(ORIGIN, goal).unwrap();
        let [expected, unexpected] = if uses_jumps { [&[JumpPoint][..], &[]] } else { [&[][..], &[JumpPoint]] };
        assert_algorithms(&search, expected, unexpected);
        assert!(read_work(&search) < 4 * 300 * 300, "{diagonal_length}");
        assert_eq!(distance, search.field::<i64>(ORIGIN, None).unwrap().get(goal));
    }
}

#[test]
fn near_or_enclosed_endpoints_need_little_work() {
    let (enclosed, start) = (Square::new(1500, 1500), Square::new(300, 300));
    let is_open =
        |square: Square| !(3..=4).contains(&(square.row - enclosed.row).abs().max((square.col - enclosed.col).abs()));
    let board = Board::from_fn(2000, 2000, is_open).unwrap();
    for (board, piece_name, algorithm, expected) in [
        (&board, "knight", Bidirectional, 10.0),
        (&board, "king", DirectPath, 20.0),
        (&attach_costs(&board, |_| 1u8), "king", IntegerSweep, 20.0),
        (&board, "octile", JumpPoint, 20.0),
        (&attach_costs(&board, |_| 1u8), "octile", FloatSweep, 20.0),
        (&attach_costs(&board, |_| 1u8), "knight", AStar, 10.0),
    ] {
        let search = create_search(board, piece_name);
        assert_eq!(search.distance(start, (300, 320)), Ok(Some(expected)));
        assert_algorithms(&search, &[algorithm], &[Dijkstra]);
        assert!(read_work(&search) < 5000, "{piece_name}");
        assert_eq!(
            (search.distance::<f64>(enclosed, start), search.distance::<f64>(start, enclosed)),
            (Ok(None), Ok(None))
        );
        assert!(read_work(&search) < 1_500_000, "{piece_name}");
    }
    let camel = create_search(&board, "camel");
    assert_eq!((camel.distance::<i64>(start, (300, 301)), read_work(&camel)), (Ok(None), 0));
    assert_algorithms(&camel, &[LatticeCheck], &[]);
}

#[test]
fn huge_open_boards_are_searched_only_near_the_endpoints() {
    // Returns the distance, and whether the work was small.
    let query_distance = |rows, cols, piece_name, goal: (i64, i64)| {
        let search = create_search(&Board::open(rows, cols).unwrap(), piece_name);
        (search.distance::<i64>(ORIGIN, goal), read_work(&search) < 2_000_000)
    };
    assert_eq!(query_distance(1_000_000_000, 2, "knight+0,1", (4, 0)), (Ok(Some(2)), true));
    assert_eq!(query_distance(50_000, 50_000, "1,30000", (1, 30_000)), (Ok(Some(1)), true));
    assert_eq!(query_distance(1 << 40, 1 << 40, "knight+0,1", (0, 100_000)), (Ok(Some(50_000)), false));
    assert_eq!(query_distance(1 << 40, 1 << 40, "camel+ferz", (0, 1 << 39 | 1)), (Ok(None), true));
    assert_eq!(query_distance(1 << 40, 1 << 40, "rook", (0, 1)), (Err(Error::RiderNeedsBoard), true));
    assert_eq!(
        query_distance(300_000_000, 300_000_000, "101000000,180000000", (79_000_000, 79_000_000)),
        query_distance(300, 300, "101,180", (79, 79))
    );

    let pawn = Search::new(&Board::open(1 << 40, 9).unwrap(), &Piece::parse_moves("1,0 1,1 1,-1").unwrap()).unwrap();
    assert_eq!(pawn.distance::<i64>((500, 0), (499, 0)), Ok(None));
    let actual = create_search(&Board::infinite(), "knight").count_paths(ORIGIN, (7, 7)).unwrap().unwrap();
    assert_eq!(
        Ok(Some(actual)),
        create_search(&Board::open(41, 41).unwrap(), "knight").count_paths((20, 20), (27, 27))
    );
}

#[test]
fn distant_endpoint_sets_prune_most_pairs() {
    let mut rng = Rng::with_seed(8);
    let [starts, goals] = [Move::default(), Move::new(1_000_000, 300_000)].map(|offset| {
        (0..500).map(|_| sample_square(&mut rng, Size { rows: 1000, cols: 1000 }) + offset).collect::<Vec<_>>()
    });
    let search = create_search(&Board::infinite(), "knight");
    let actual = search.distance::<i64>(&starts, &goals).unwrap();
    assert_algorithms(&search, &[EachPair], &[Window]);
    assert!(read_work(&search) < 5000, "{}", read_work(&search));
    let pairs = starts.iter().flat_map(|&start| goals.iter().map(move |&goal| (start, goal)));
    assert_eq!(actual, pairs.filter_map(|(start, goal)| search.distance(start, goal).unwrap()).min());
}

#[test]
fn distant_sources_use_separate_windows() {
    let (starts, search) = ([ORIGIN, Square::new(1_000_000, 1_000_000)], create_search(&Board::infinite(), "king"));
    let field = search.field(&starts, Some(260)).unwrap();
    assert_algorithms(&search, &[Clusters], &[]);
    assert_eq!(field.squares().unwrap().len(), 2 * 521 * 521);
    assert_eq!([field.get((999_740, 1_000_007)), field.get((261, 0))], [Some(260), None]);
    assert_eq!(field.path((1_000_260, 1_000_000)).unwrap().unwrap()[0], starts[1]);
}

#[test]
fn long_moves_use_sparse_storage_when_no_window_fits() {
    let field = create_search(&Board::infinite(), "0,1000000").field(ORIGIN, Some(800)).unwrap();
    assert_eq!(field.squares().unwrap().len(), 2 * 800 * 801 + 1);
}
