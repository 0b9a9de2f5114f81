//! Combinations of all rules, through every query and solver, against the reference graph.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::generators::*;
use super::reference_graph::{AdjacencyList, ReferenceGraph, compute_distances, count_paths, reverse_edges};
use super::*;
use crate::runtime::Algorithm::*;
use crate::{BigUint, DistanceType, Error, Move, Sources};

/// A [`QuerySpec`] applied to a graph, with the expected distances.
struct Query {
    size: Size,
    squares: Vec<Square>,
    initial: InitialSpec,
    limit: Option<f64>,
    sources_are_goals: bool,
    /// They lead away from the sources.
    edges: AdjacencyList,
    expected: Vec<f64>,
}

impl Query {
    fn new(graph: &ReferenceGraph, spec: QuerySpec) -> Self {
        let (size, open_squares, sources_are_goals) = (graph.size, graph.list_open_squares(), spec.sources_are_goals);
        let squares: Vec<Square> = spec.source_indices.iter().map(|index| *index.get(&open_squares)).collect();
        let initial = match spec.initial {
            InitialSpec::None => InitialSpec::None,
            InitialSpec::Integer(values) => {
                InitialSpec::Integer(values.into_iter().cycle().take(squares.len()).collect())
            }
            InitialSpec::Float(values) => InitialSpec::Float(values.into_iter().cycle().take(squares.len()).collect()),
        };
        let edges = if sources_are_goals { reverse_edges(&graph.build_edges()) } else { graph.build_edges() };
        let mut query = Self { size, squares, initial, limit: None, sources_are_goals, edges, expected: Vec::new() };
        let distances = compute_distances(&query.edges, &query.list_initial_distances());
        query.limit = spec.limit_index.map(|index| *index.get(&distances));
        let limit = query.limit.unwrap_or(f64::INFINITY);
        query.expected =
            distances.into_iter().map(|distance| if distance > limit { f64::INFINITY } else { distance }).collect();
        query
    }

    fn build_sources(&self) -> Sources<'_> {
        let sources =
            if self.sources_are_goals { Sources::goals(&self.squares) } else { Sources::starts(&self.squares) };
        let sources = sources.with_limit(self.limit.map(Number::Float));
        match &self.initial {
            InitialSpec::None => sources,
            InitialSpec::Integer(distances) => sources.with_initial(distances),
            InitialSpec::Float(distances) => sources.with_initial_floats(distances),
        }
    }

    /// Each source's row-major index and initial distance.
    fn list_initial_distances(&self) -> Vec<(usize, f64)> {
        let get_distance = |index: usize| match &self.initial {
            InitialSpec::None => 0.0,
            InitialSpec::Integer(distances) => distances[index] as f64,
            InitialSpec::Float(distances) => distances[index],
        };
        self.squares.iter().enumerate().map(|(index, &square)| (self.size.index(square), get_distance(index))).collect()
    }

    /// The distance of `path`, which is in the direction of travel. Panics unless it has a source and legal moves.
    fn measure_path(&self, path: &[Square]) -> f64 {
        let mut indices: Vec<usize> = path.iter().map(|&square| self.size.index(square)).collect();
        if self.sources_are_goals {
            indices.reverse();
        }
        let initial_distances = self.list_initial_distances().into_iter().filter(|source| source.0 == indices[0]);
        let initial_distance = initial_distances.map(|source| source.1).reduce(f64::min).unwrap();
        indices.array_windows().fold(initial_distance, |distance, [from, to]| distance + self.edges[*from][to])
    }
}

fn write_field<T: Distance>(search: &Search, query: &Query) -> Vec<f64> {
    let mut output = vec![T::from_number(77.into()).unwrap(); query.expected.len()];
    search.field_into(query.build_sources(), &mut output).unwrap();
    convert_to_floats(&output)
}

fn check_fields(case_count: u32, is_sweepable: bool) -> Coverage {
    let coverage = Coverage::default();
    check_property(
        case_count,
        (generate_rules(is_sweepable), vec(generate_query(), 2)),
        |((board, piece), queries)| {
            let graph = ReferenceGraph::new(&board, &piece);
            let searches = create_search_variants(&graph.board, &graph.piece);
            for query in queries.into_iter().map(|spec| Query::new(&graph, spec)) {
                let is_float = graph.has_float_distances || matches!(query.initial, InitialSpec::Float(_));
                for (index, search) in searches.iter().enumerate() {
                    let distance_type = search.distance_type(Some(query.build_sources()));
                    assert_eq!(distance_type == DistanceType::Float, is_float);
                    let actual = match distance_type {
                        DistanceType::Unweighted if index % 3 > 0 => write_field::<i32>(search, &query),
                        DistanceType::Unweighted => write_field::<i16>(search, &query),
                        DistanceType::Integer if index % 3 > 0 => write_field::<i64>(search, &query),
                        _ => write_field::<f64>(search, &query),
                    };
                    assert_eq!(actual, query.expected, "variant {index}: {search:?} {:?}", query.build_sources());
                }
            }
            coverage.record_case(&searches);
        },
    );
    coverage
}

#[test]
fn fields_match_the_reference_under_every_rule() {
    check_fields(900, false).assert_min_counts(&[
        (Levels, 100),
        (Buckets, 300),
        (Window, 20),
        (Bfs, 20),
        (Regions, 40),
    ]);
}

#[test]
fn sweeps_match_the_reference_bit_for_bit() {
    check_fields(700, true).assert_min_counts(&[(IntegerSweep, 100), (FloatSweep, 300), (Buckets, 300), (Regions, 30)]);
}

#[test]
fn a_trace_expands_each_square_once_at_its_final_distance() {
    check_property(200, (generate_any_rules(), generate_query()), |((board, piece), spec)| {
        let graph = ReferenceGraph::new(&board, &piece);
        let (query, mut actual) = (Query::new(&graph, spec), vec![f64::INFINITY; graph.size.count_squares().unwrap()]);
        let expansions = Search::new(&graph.board, &graph.piece).unwrap().trace(query.build_sources()).unwrap();
        assert!(expansions.is_sorted_by_key(|expansion| expansion.distance));
        for expansion in expansions {
            let previous =
                std::mem::replace(&mut actual[graph.size.index(expansion.square)], expansion.distance.to_f64());
            assert_eq!(previous, f64::INFINITY);
        }
        assert_eq!(actual, query.expected);
    });
}

#[test]
fn every_solver_returns_the_same_shortest_path() {
    let coverage = Coverage::default();
    let inputs = (generate_any_rules(), generate_query(), vec(generate_indices(&[1, 1, 3]), 3));
    check_property(1200, inputs, |((board, piece), spec, target_sets)| {
        let graph = ReferenceGraph::new(&board, &piece);
        let (query, open_squares) = (Query::new(&graph, spec), graph.list_open_squares());
        let mut searches = create_search_variants(&graph.board, &graph.piece);
        // It rounds floats differently, and `indexed_paths` tests it.
        searches[0].config.disabled.insert(JumpPoint);
        for indices in target_sets {
            let targets: Vec<Square> = indices.iter().map(|index| *index.get(&open_squares)).collect();
            let distances = targets.iter().map(|&target| query.expected[graph.size.index(target)]);
            let expected = distances.reduce(f64::min).filter(|distance| distance.is_finite());
            let mut first_path = None;
            for (index, search) in searches.iter().enumerate() {
                assert_eq!(search.distance(query.build_sources(), &targets), Ok(expected), "variant {index}");
                let path = search.path(query.build_sources(), &targets).unwrap();
                assert_eq!(path.as_ref().map(|path| path.distance.to_f64()), expected, "variant {index}");
                let Some(path) = path.map(|path| path.squares) else { continue };
                assert_eq!(Some(query.measure_path(&path)), expected, "variant {index}");
                assert!(targets.contains(&path[if query.sources_are_goals { 0 } else { path.len() - 1 }]));
                // On a uniform board, the closed form and a window may each select a different shortest path.
                if (graph.board.has_walls() || graph.board.costs().is_some()) && has_shared_tie_break(search) {
                    assert_eq!(first_path.get_or_insert(path.clone()), &path, "variant {index}");
                }
            }
        }
        coverage.record_case(&searches);
    });
    coverage.assert_min_counts(&[
        (IntegerSweep, 50),
        (FloatSweep, 200),
        (Levels, 50),
        (Buckets, 300),
        (AStar, 300),
        (Bidirectional, 15),
        (Window, 30),
        (EachPair, 30),
        (ClosedForm, 5),
        (Regions, 50),
        (LatticeCheck, 50),
    ]);
}

#[test]
fn path_counts_and_pairs_match_the_reference_under_every_rule() {
    let coverage = Coverage::default();
    let inputs = (generate_any_rules(), generate_index(), generate_indices(&[30]), generate_indices(&[12]));
    check_property(700, inputs, |((board, piece), hub_index, goal_indices, start_indices)| {
        let graph = ReferenceGraph::new(&board, &piece);
        let (size, edges, open_squares) = (graph.size, graph.build_edges(), graph.list_open_squares());
        let hub = *hub_index.get(&open_squares);
        let mut pairs: Vec<_> = goal_indices.iter().map(|&index| [hub, select_square(index, size)]).collect();
        pairs.extend(start_indices.iter().map(|index| [*index.get(&open_squares), hub]));
        let starts: BTreeSet<Square> = pairs.iter().map(|pair| pair[0]).collect();
        let fields: BTreeMap<_, _> =
            starts.into_iter().map(|start| (start, compute_distances(&edges, &[(size.index(start), 0.0)]))).collect();
        let path_counts = (!graph.has_float_distances).then(|| count_paths(&edges, size.index(hub)));
        let searches = create_search_variants(&graph.board, &graph.piece);
        for (index, search) in searches.iter().enumerate() {
            for (actual, [start, goal]) in search.pair_distances::<f64>(&pairs).unwrap().into_iter().zip(&pairs) {
                let expected = fields[start][size.index(*goal)];
                let is_match = actual == expected || graph.has_float_distances && is_within_tolerance(actual, expected);
                assert!(is_match, "variant {index}: {actual} from {start} to {goal}, expected {expected}");
            }
            let goal = pairs[index][1];
            let actual = search.count_paths(hub, goal).map(|paths| paths.map_or(BigUint::ZERO, |paths| paths.count));
            let expected = path_counts.as_ref().map(|counts| counts[size.index(goal)].clone());
            assert_eq!(actual, expected.ok_or(Error::CountOfFloat), "variant {index}");
        }
        coverage.record_case(&searches);
    });
    coverage.assert_min_counts(&[(Factors, 30), (Regions, 30)]);
}

/// Asserts that every method of the field matches the reference, and returns each square's step.
fn check_field_methods<T: Distance>(search: &Search, query: &Query) -> Vec<Square> {
    let (field, size) = (search.field::<T>(query.build_sources(), None).unwrap(), query.size);
    let get_expected = |square| query.expected[size.index(square)];
    let reached: Vec<Square> = list_squares(size).filter(|&square| get_expected(square).is_finite()).collect();
    assert_eq!(field.squares().unwrap(), reached);
    assert_eq!(convert_to_floats(&field.to_slice().unwrap()), query.expected);
    assert!(field.values().eq(field.to_slice().unwrap().iter().copied()));
    let (mut steps, mut labels) = (list_squares(size).collect::<Vec<_>>(), vec![77; query.expected.len()]);
    field.step_all(&mut steps).and_then(|()| field.nearest_into(&mut labels)).unwrap();
    for (index, square) in list_squares(size).enumerate() {
        let Some(mut path) = field.path(square).unwrap() else {
            assert_eq!((steps[index], labels[index], query.expected[index]), (square, -1, f64::INFINITY));
            continue;
        };
        assert_eq!(query.measure_path(&path), query.expected[index]);
        if !query.sources_are_goals {
            path.reverse();
        }
        assert_eq!((path[0], *path.get(1).unwrap_or(&square)), (square, steps[index]));
        assert_eq!(query.squares[labels[index] as usize], path[path.len() - 1], "the label of {square}");
    }
    let off_board = Square::new(-3, size.cols / 2);
    let rank_square = |&square: &Square| ((square - off_board).squared_length(), Number::Float(get_expected(square)));
    assert_eq!(field.closest(off_board).unwrap(), reached.into_iter().min_by_key(rank_square));
    steps
}

fn check_storage_variants(graph: &ReferenceGraph, query: &Query, coverage: &Coverage) {
    let variants: [(&[Algorithm], &[Algorithm]); 4] = [
        (&[], &[UnitSteps, RowLinks, RiderLinks]),
        (&[AStar], &[]),
        (&[Window, RiderLinks], &[]),
        (&[Window, Clusters], &[]),
    ];
    let searches = variants.map(|(forced, disabled)| configure_search(&graph.board, &graph.piece, forced, disabled));
    let steps = searches.each_ref().map(|search| match search.distance_type(Some(query.build_sources())) {
        DistanceType::Unweighted => check_field_methods::<i32>(search, query),
        DistanceType::Integer => check_field_methods::<i64>(search, query),
        DistanceType::Float => check_field_methods::<f64>(search, query),
    });
    assert!(steps.iter().all(|variant_steps| *variant_steps == steps[0]));
    coverage.record_case(&searches);
}

#[test]
fn steps_paths_and_labels_match_the_reference() {
    let coverage = Coverage::default();
    check_property(700, (generate_rules(false), generate_query()), |((board, piece), spec)| {
        let graph = ReferenceGraph::new(&board, &piece);
        check_storage_variants(&graph, &Query::new(&graph, spec), &coverage);
    });
    coverage.assert_min_counts(&[
        (UnitSteps, 5),
        (RowLinks, 100),
        (RiderLinks, 100),
        (AStar, 30),
        (Window, 10),
        (Regions, 30),
    ]);
}

/// Clusters need a uniform board, several sources and a small limit, which `generate_rules` rarely combines.
#[test]
fn clustered_fields_match_the_reference() {
    use super::reference_graph::{BoardSpec, CostSpec, WallSpec};
    let coverage = Coverage::default();
    let inputs = (
        1..12i64,
        60..120i64,
        any::<bool>().prop_flat_map(generate_piece),
        generate_query(),
        generate_indices(&[2, 4]),
        0..30usize,
    );
    check_property(150, inputs, |(rows, cols, piece, spec, source_indices, limit_rank)| {
        let walls = WallSpec { size: Size { rows, cols }, wall_percent: 0, percentiles: vec![0] };
        let graph =
            ReferenceGraph::new(&BoardSpec { walls, costs: CostSpec::None, wrap: None, has_regions: false }, &piece);
        let mut query = Query::new(&graph, QuerySpec { source_indices, limit_index: None, ..spec });
        let mut sorted_distances = query.expected.clone();
        sorted_distances.sort_by(f64::total_cmp);
        let limit = *query.limit.insert(sorted_distances[limit_rank]);
        query.expected.iter_mut().filter(|distance| **distance > limit).for_each(|distance| *distance = f64::INFINITY);
        check_storage_variants(&graph, &query, &coverage);
    });
    coverage.assert_min_counts(&[(Clusters, 40), (UnitSteps, 10)]);
}

#[test]
fn infinite_board_matches_a_large_finite_board() {
    const CENTER: Square = Square::new(150, 150);
    const TRANSLATION: Move = Move::new(-10i64.pow(17), 12345);
    let pieces = generate_piece(false)
        .prop_map(|spec| spec.build_piece())
        .prop_filter("riders need a finite board", |piece| !piece.is_rider());
    check_property(150, (pieces, vec((-9..=9i64, -9..=9i64), 2)), |(piece, goal_offsets)| {
        let finite_search = configure_search(&Board::open(301, 301).unwrap(), &piece, &[], &[Window]);
        let field = finite_search.field::<f64>(CENTER, None).unwrap();
        for (disabled, goal_offset) in [&[][..], &[AStar]].into_iter().zip(goal_offsets) {
            let infinite = configure_search(&Board::infinite(), &piece, &[], disabled);
            let goal = CENTER + Move::from(goal_offset);
            let path = infinite.path(CENTER + TRANSLATION, goal + TRANSLATION).unwrap();
            // The shortest path of an asymmetric piece may leave the finite board.
            if path.as_ref().is_some_and(|path| path.squares.len() > 20) {
                continue;
            }
            let actual = path.as_ref().map_or(f64::INFINITY, |path| path.distance.to_f64());
            assert!(is_within_tolerance(actual, field[goal]), "{actual}, expected {}", field[goal]);
            let Some(path) = path.filter(|path| path.distance.to_f64() < 60.0) else { continue };
            if piece.distance_type() != DistanceType::Float && path.squares.len() < 8 {
                assert_eq!(
                    infinite.count_paths(CENTER + TRANSLATION, goal + TRANSLATION),
                    finite_search.count_paths(CENTER, goal)
                );
            }
            let limit = Some(path.distance.to_f64().min(2.0));
            let actual = infinite.field(CENTER + TRANSLATION, limit).unwrap();
            let expected = finite_search.field(CENTER, limit).unwrap().squares().unwrap();
            assert_eq!(
                actual.squares().unwrap(),
                expected.iter().map(|&square| square + TRANSLATION).collect::<Vec<_>>()
            );
            let min_column = expected.iter().map(|square| square.col).min().unwrap();
            assert_eq!(actual.origin() - TRANSLATION, Square::new(expected[0].row, min_column));
        }
    });
}

/// Compares the whole-field pass with single steps, on costs that tie, round to equal sums or are lost in rounding.
#[test]
fn rider_labels_match_single_steps() {
    const PIECE_NAMES: &[&str] =
        &["rook", "queen", "nightrider", "bishop+0,1", "rook+0,2+3,4", "queen+nightrider+horse"];
    const COST_SETS: &[&[f64]] = &[&[], &[1.0, 2.0], &[0.1, 0.2, 0.3], &[1e-30, 1.0, 3.0], &[1.0, 2.0, 1e16]];
    let coverage = Coverage::default();
    let square_specs = vec((0..100u8, generate_index()), 1..256);
    let boards = (1..16i64, 1..16i64, select(&[0, 5, 30u8][..]), select(COST_SETS), generate_wrap(0.5), square_specs);
    let inputs = (boards, select(PIECE_NAMES), generate_indices(&[4]), any::<bool>());
    check_property(
        1500,
        inputs,
        |((rows, cols, wall_percent, cost_set, wrap, square_specs), piece_name, indices, are_goals)| {
            let (size, get_spec) = (Size { rows, cols }, |index: usize| square_specs[index % square_specs.len()]);
            let sources: Vec<Square> = indices.into_iter().map(|index| select_square(index, size)).collect();
            let is_open = |square| sources.contains(&square) || get_spec(size.index(square)).0 < 100 - wall_percent;
            let mut board = Board::from_fn(rows, cols, is_open).unwrap();
            if !cost_set.is_empty() {
                board = attach_costs(&board, |index| *get_spec(index).1.get(cost_set));
            }
            let search = create_search(&board.with_wrap(wrap).unwrap(), piece_name);
            let field = search
                .field::<f64>(if are_goals { Sources::goals(&sources) } else { Sources::starts(&sources) }, None)
                .unwrap();
            let mut labels = vec![77; size.count_squares().unwrap()];
            field.nearest_into(&mut labels).unwrap();
            for square in field.squares().unwrap() {
                let (step, label) = (field.step(square).unwrap(), labels[size.index(square)]);
                assert_eq!(label, labels[size.index(step)], "the label of {square}");
                assert!(step != square || sources[label as usize] == square, "the label of the root {square}");
            }
            coverage.record_case(&[search]);
        },
    );
    coverage.assert_min_counts(&[(RiderLinks, 1000)]);
}
