//! Path queries of unweighted leapers, against the reference implementation.

use proptest::collection::vec;

use super::generators::*;
use super::*;

#[test]
fn every_solver_finds_a_shortest_path() {
    let coverage = Coverage::default();
    let inputs = (generate_board_with_starts(&[2]), generate_leaper(), generate_indices(&[4]));
    check_property(200, inputs, |((board, starts), piece, goal_indices)| {
        let (size, searches) = (board.size().unwrap(), create_search_variants(&board, &piece));
        let unit_costs = vec![1; size.count_squares().unwrap()];
        for (start, goal_indices) in starts.into_iter().zip(goal_indices.chunks(2)) {
            let (distances, path_counts) = reference::run_dijkstra(&board, &piece, &[start], &unit_costs);
            for goal in goal_indices.iter().map(|&index| select_square(index, size)).chain([start]) {
                let expected = distances[size.index(goal)];
                let paths: Vec<_> =
                    searches.iter().map(|search| assert_shortest_path(search, start, goal, expected)).collect();
                // Without walls, the closed form and a window may each select a different shortest path.
                let mut paths = searches.iter().zip(&paths).filter(|(search, _)| has_shared_tie_break(search));
                let first = paths.next();
                assert!(!board.has_walls() || paths.all(|(_, path)| Some(path) == first.map(|first| first.1)));
                assert_eq!(
                    searches[1].count_paths(start, goal).unwrap().map(|actual| (actual.distance, actual.count)),
                    (expected >= 0).then(|| (expected, path_counts[size.index(goal)].clone()))
                );
            }
        }
        coverage.record_case(&searches);
    });
    use Algorithm::*;
    coverage.assert_min_counts(&[
        (Bidirectional, 100),
        (HalfPaths, 40),
        (UnitPath, 100),
        (AStar, 100),
        (LatticeCheck, 40),
        (IntegerSweep, 20),
        (ClosedForm, 10),
        (Scaling, 4),
    ]);
}

#[test]
fn half_paths_are_independent_of_the_vector_level_and_of_earlier_queries() {
    let mut rng = Rng::with_seed(1);
    let board = Board::from_fn(150, 170, |_| rng.u8(..100) >= 15).unwrap();
    let open_squares: Vec<_> = list_squares(board.size().unwrap()).filter(|&square| board.is_open(square)).collect();
    for piece_name in ["knight", "zebra", "knight+0,1", "king"] {
        let create_variant = |level| {
            let mut search = configure_search(&board, &piece_name.parse().unwrap(), &[], &[Algorithm::IntegerSweep]);
            search.config.simd = level;
            search
        };
        let searches: Vec<_> = list_simd_levels().into_iter().map(create_variant).collect();
        for _ in 0..20 {
            let [start, goal] = [(); 2].map(|()| *rng.choice(&open_squares).unwrap());
            let distance =
                reference::compute_field(&board, searches[0].piece(), &[start])[board.size().unwrap().index(goal)];
            let expected = assert_shortest_path(&create_variant(Level::new()), start, goal, distance.into());
            searches
                .iter()
                .for_each(|search| assert_eq!(assert_shortest_path(search, start, goal, distance.into()), expected));
        }
        assert_algorithms(&searches[0], &[Algorithm::HalfPaths], &[]);
    }
}

#[test]
fn a_direct_path_is_the_path_of_a_search() {
    let mut rng = Rng::with_seed(2);
    for (piece_name, wall_percent) in [("king", 5), ("king", 25), ("4-way", 5), ("4-way", 15)] {
        let board = Board::from_fn(30, 40, |_| rng.u8(..100) >= wall_percent).unwrap();
        let (size, piece): (_, Piece) = (board.size().unwrap(), piece_name.parse().unwrap());
        let open_squares: Vec<_> = list_squares(size).filter(|&square| board.is_open(square)).collect();
        let [search, reference_search] =
            [&[][..], &[Algorithm::DirectPath]].map(|disabled| configure_search(&board, &piece, &[], disabled));
        let start = *rng.choice(&open_squares).unwrap();
        let distances = reference::compute_field(&board, &piece, &[start]);
        for goal in open_squares {
            let [actual, expected] = [&search, &reference_search]
                .map(|search| assert_shortest_path(search, start, goal, distances[size.index(goal)].into()));
            assert_eq!(actual, expected);
        }
        assert_algorithms(&search, &[Algorithm::DirectPath, Algorithm::IntegerSweep], &[]);
    }
}

#[test]
fn a_long_corridor_is_searched_as_one_field() {
    let is_open = |square: Square| square.row % 2 == 0 || square.col == if square.row % 4 == 1 { 199 } else { 0 };
    let search = configure_search(
        &Board::from_fn(201, 200, is_open).unwrap(),
        &"4-way".parse().unwrap(),
        &[],
        &[Algorithm::IntegerSweep],
    );
    assert_shortest_path(&search, ORIGIN, Square::new(200, 7), 100 * 201 + 7);
    assert_algorithms(&search, &[Algorithm::CorridorField], &[]);

    let board = Board::from_fn(200, 200, |square| square.row > 9 || square == ORIGIN || square == Square::new(1, 2));
    let search = create_search(&board.unwrap(), "knight");
    assert_shortest_path(&search, ORIGIN, Square::new(100, 7), -1);
    assert_algorithms(&search, &[Algorithm::Bidirectional], &[Algorithm::CorridorField]);
}

#[test]
fn a_long_float_path_has_the_distance_of_its_field() {
    let search = create_search(
        &Board::from_fn(3, 30_000, |square| square != Square::new(1, 9)).unwrap(),
        "king; lengths=0.1,0.15; walk",
    );
    assert_eq!(search.distance(ORIGIN, (0, 29_999)), Ok(search.field::<f64>(ORIGIN, None).unwrap().get((0, 29_999))));
}

#[test]
fn pairs_match_the_reference_with_and_without_shared_endpoints() {
    const GOAL_COUNTS: [usize; 7] = [30, 0, 0, 0, 1, 0, 2];
    let inputs = (
        generate_board_with_starts(&[1, 25, 25, 25]),
        generate_leaper(),
        generate_index(),
        vec(generate_index(), 1..200),
    );
    check_property(120, inputs, |((board, starts), piece, shared_goal_index, goal_indices)| {
        let size = board.size().unwrap();
        let mut goals = goal_indices.iter().cycle().map(|&index| select_square(index, size));
        let (mut pairs, mut expected) = (Vec::new(), Vec::new());
        for (&start, goal_count) in starts.iter().zip(GOAL_COUNTS.into_iter().cycle()) {
            let field = reference::compute_field(&board, &piece, &[start]);
            for goal in goals.by_ref().take(goal_count).chain([select_square(shared_goal_index, size)]) {
                pairs.push([start, goal]);
                expected.push(i64::from(field[size.index(goal)]));
            }
        }
        for search in &create_search_variants(&board, &piece)[..2] {
            assert_eq!(search.pair_distances::<i64>(&pairs).unwrap(), expected);
            assert_eq!(search.pair_distances::<i64>(&[]).unwrap(), []);
        }
    });
}
