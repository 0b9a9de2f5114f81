//! Jump point search and the index, against the reference graph.

use proptest::collection::vec;
use proptest::sample::select;

use super::generators::*;
use super::reference_graph::{AdjacencyList, ReferenceGraph, compute_distances};
use super::*;
use crate::runtime::Algorithm::*;
use crate::{Edit, Error, SharedBoard};

/// Asserts that the distance and the path from `start` to `goal` are shortest.
#[track_caller]
pub(super) fn assert_path(search: &Search, edges: &AdjacencyList, [start, goal]: [Square; 2], expected: f64) {
    let (size, path) = (search.board().size().unwrap(), search.path(start, goal).unwrap());
    let distance = search.distance::<f64>(start, goal).unwrap().unwrap_or(f64::INFINITY);
    assert!(
        is_within_tolerance(distance, expected),
        "{search:?} from {start} to {goal}: {distance}, expected {expected}"
    );
    assert_eq!(path.as_ref().map_or(f64::INFINITY, |path| path.distance.to_f64()), distance);
    let is_float = search.distance_type(None) == crate::DistanceType::Float;
    assert!(path.as_ref().is_none_or(|path| path.distance.as_integer().is_none() == is_float), "{search:?}");
    let Some(squares) = path.map(|path| path.squares) else { return };
    let length: f64 = squares.array_windows().map(|&[from, to]| edges[size.index(from)][&size.index(to)]).sum();
    assert!(is_within_tolerance(length, expected), "{search:?}: {squares:?} has length {length}, expected {expected}");
    assert_eq!([squares[0], squares[squares.len() - 1]], [start, goal]);
}

fn list_octile_edges(board: &Board, [straight, diagonal]: [f64; 2]) -> AdjacencyList {
    let size = board.size().unwrap();
    let list_edges = |from: Square| {
        let neighbors = (0..9).map(move |index| Square::new(from.row + index / 3 - 1, from.col + index % 3 - 1));
        let is_legal = move |&to: &Square| {
            let corners = [from, to, Square::new(from.row, to.col), Square::new(to.row, from.col)];
            to != from && corners.into_iter().all(|square| board.is_open(square))
        };
        let get_length = move |to: Square| if to.row != from.row && to.col != from.col { diagonal } else { straight };
        neighbors.filter(is_legal).map(|to| (size.index(to), get_length(to))).collect()
    };
    list_squares(size).map(list_edges).collect()
}

#[test]
fn jump_point_search_matches_the_reference_across_edits() {
    let coverage = Coverage::default();
    let lengths = select(&[[1.0, std::f64::consts::SQRT_2], [2.0, 3.0], [0.3, 0.56], [100.0, 113.0]][..]);
    let edits = vec((generate_indices(&[1, 3, 40]), generate_indices(&[12])), 3);
    check_property(300, (generate_board_with_starts(&[1]), lengths, edits), |((board, starts), lengths, rounds)| {
        let lengths_text = format!("{},{}", lengths[0], lengths[1]).parse().unwrap();
        let piece = Piece::king().with_lengths(&lengths_text).and_then(|piece| piece.with_walking()).unwrap();
        let (size, start) = (board.size().unwrap(), starts[0]);
        let mut searches = [(); 2].map(|()| configure_search(&board, &piece, &[], &[]));
        for (edit_indices, goal_indices) in rounds {
            searches[1].build_index().unwrap();
            let edges = list_octile_edges(searches[0].board(), lengths);
            let distances = compute_distances(&edges, &[(size.index(start), 0.0)]);
            let reached: Vec<_> =
                list_squares(size).filter(|&square| distances[size.index(square)].is_finite()).collect();
            let goals =
                goal_indices.iter().map(|index| *index.get(&reached)).chain([select_square(goal_indices[0], size)]);
            for goal in goals {
                for search in &searches {
                    assert_path(search, &edges, [start, goal], distances[size.index(goal)]);
                }
                // Edits must leave the bitmaps as a new search would build them.
                assert_eq!(
                    searches[0].path(start, goal),
                    Search::new(searches[0].board(), &piece).unwrap().path(start, goal)
                );
            }
            let squares =
                edit_indices.iter().map(|&index| select_square(index, size)).filter(|&square| square != start);
            let toggle_square = |square| Edit { square, open: Some(!searches[0].board().is_open(square)), cost: None };
            let edits: Vec<_> = squares.map(toggle_square).collect();
            searches.iter_mut().for_each(|search| search.set(&edits).unwrap());
        }
        searches.iter().for_each(|search| assert_algorithms(search, &[JumpPoint], &[AStar, TableAStar, LandmarkSweep]));
        coverage.record_case(&searches);
    });
    coverage.assert_min_counts(&[(JumpTable, 150), (ComponentCheck, 30)]);
}

#[test]
fn indexed_paths_match_the_reference_under_every_rule() {
    let coverage = Coverage::default();
    check_property(
        900,
        (generate_any_rules(), generate_indices(&[2]), generate_indices(&[6])),
        |((board, piece), starts, goals)| {
            let graph = ReferenceGraph::new(&board, &piece);
            let (edges, open_squares) = (graph.build_edges(), graph.list_open_squares());
            let variants: [(&[Algorithm], &[Algorithm]); 4] = [
                // This one gets no index.
                (&[TableAStar], &[JumpPoint]),
                (&[], &[]),
                (&[TableAStar], &[JumpPoint, ComponentCheck]),
                (&[IntegerSweep, FloatSweep], &[JumpPoint, TableAStar]),
            ];
            let searches =
                variants.map(|(forced, disabled)| configure_search(&graph.board, &graph.piece, forced, disabled));
            searches[1..].iter().for_each(|search| search.build_index().unwrap());
            for start in starts.iter().map(|index| *index.get(&open_squares)) {
                let distances = compute_distances(&edges, &[(graph.size.index(start), 0.0)]);
                for goal in goals.iter().map(|index| *index.get(&open_squares)) {
                    for search in &searches {
                        assert_path(search, &edges, [start, goal], distances[graph.size.index(goal)]);
                    }
                }
            }
            coverage.record_case(&searches);
        },
    );
    coverage.assert_min_counts(&[(TableAStar, 400), (LandmarkSweep, 300), (ComponentCheck, 100), (Regions, 30)]);
}

#[test]
fn four_way_jump_points_match_the_reference() {
    let coverage = Coverage::default();
    check_property(
        400,
        (generate_board_with_starts(&[2]), generate_indices(&[10])),
        |((board, starts), goal_indices)| {
            let (search, size) = (create_search(&board, "4-way"), board.size().unwrap());
            search.build_index().unwrap();
            for start in starts {
                let distances = reference::compute_field(&board, search.piece(), &[start]);
                let reached: Vec<_> = list_squares(size).filter(|&square| distances[size.index(square)] >= 0).collect();
                for goal in
                    goal_indices.iter().map(|index| *index.get(&reached)).chain([select_square(goal_indices[0], size)])
                {
                    assert_shortest_path(&search, start, goal, distances[size.index(goal)].into());
                }
            }
            coverage.record_case(&[search]);
        },
    );
    coverage.assert_min_counts(&[(JumpTable, 200)]);
}

fn create_walled_board(side: i64) -> Board {
    let mut rng = Rng::with_seed(1);
    Board::from_fn(side, side, |square| square.row == 0 || rng.u8(..100) >= 20).unwrap()
}

#[test]
fn many_pairs_build_a_temporary_index_and_agree_on_every_thread_count() {
    let (board, mut rng) = (create_walled_board(64), Rng::with_seed(2));
    let squares = std::iter::repeat_with(|| sample_square(&mut rng, Size { rows: 64, cols: 64 }));
    let squares: Vec<_> = squares.filter(|&square| board.is_open(square)).take(6000).collect();
    let pairs = squares.as_chunks().0;
    for (piece_name, algorithm) in [("octile", JumpTable), ("knight", TableAStar)] {
        let expected =
            configure_search(&board, &piece_name.parse().unwrap(), &[], &[PairIndex]).pair_distances(pairs).unwrap();
        let results = [1, 3].map(|thread_count| {
            let search = force_threads(create_search(&board, piece_name), thread_count);
            let distances = search.pair_distances::<f64>(pairs).unwrap();
            assert_algorithms(&search, &[PairIndex, algorithm], &[]);
            assert!(!search.has_index());
            distances
        });
        assert_eq!(results[0], results[1]);
        assert!(results[0].iter().zip(expected).all(|(&actual, expected)| is_within_tolerance(actual, expected)));
    }
}

#[test]
fn threads_share_an_index_and_find_the_same_paths() {
    let board = create_walled_board(130);
    let terrain = attach_costs(&board, |index| 1 + index % 7 / 6 * 4);
    let cases = [(&board, "octile", JumpTable), (&terrain, "knight", TableAStar), (&terrain, "king", LandmarkSweep)];
    for (board, piece_name, algorithm) in cases {
        let search = create_search(board, piece_name);
        search.build_index().unwrap();
        let find_paths =
            || (0..40).map(|index| search.path((0, index), (129 - index, 3 * index)).unwrap()).collect::<Vec<_>>();
        let expected = find_paths();
        std::thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(|| assert!(find_paths() == expected)))));
        assert_algorithms(&search, &[algorithm], &[]);
    }
}

#[test]
fn a_shared_board_keeps_an_index_until_an_edit() {
    let board = SharedBoard::new(create_walled_board(20));
    board.search(&Piece::octile()).unwrap().build_index().unwrap();
    (1..20).for_each(|length| drop(board.search(&Piece::leaper(1, length).unwrap())));
    assert!(board.search(&Piece::octile()).unwrap().has_index());
    board.set(&[Edit { square: ORIGIN, open: Some(false), cost: None }]).unwrap();
    assert!(!board.search(&Piece::octile()).unwrap().has_index());
}

#[test]
fn a_search_works_after_its_index_fails_to_build() {
    let search = create_search(&Board::infinite(), "knight");
    assert_eq!(search.build_index(), Err(Error::IndexNeedsBoard));
    assert_eq!(search.distance(ORIGIN, (1, 1)), Ok(Some(2)));

    let mut search = create_search(&create_walled_board(300), "octile");
    search.on_progress(|_| std::ops::ControlFlow::Break(()));
    assert_eq!(search.build_index(), Err(Error::Cancelled));
    assert_eq!(search.distance(ORIGIN, (0, 99)), Ok(Some(99.0)));

    let all_walls = create_search(&Board::from_mask(2, 2, &[0; 4]).unwrap(), "octile");
    assert_eq!(all_walls.build_index(), Ok(()));
}

#[test]
fn jump_point_search_detects_an_enclosed_goal_early() {
    let (mut search, goal) =
        (configure_search(&create_walled_board(600), &Piece::octile(), &[JumpPoint], &[]), Square::new(500, 500));
    let neighborhood = (0..9).map(|index| Square::new(499 + index / 3, 499 + index % 3));
    let edits: Vec<_> = neighborhood.map(|square| Edit { square, open: Some(square == goal), cost: None }).collect();
    search.set(&edits).unwrap();
    assert_eq!(search.distance::<f64>((0, 300), goal), Ok(None));
    assert_algorithms(&search, &[JumpPoint], &[]);
    assert!(read_work(&search) < 600 * 600 / 8, "{}", read_work(&search));
}

#[test]
fn jump_point_search_returns_floats_for_integer_lengths_that_pay_the_mean() {
    let piece = Piece::king().with_lengths(&"2,3".parse().unwrap()).and_then(|piece| piece.with_walking()).unwrap();
    let search = configure_search(&create_walled_board(20), &piece.with_pay(crate::Pay::Mean).unwrap(), &[], &[]);
    assert_eq!(search.pair_distances(&[[ORIGIN, Square::new(0, 5)]]), Ok(vec![10.0]));
    assert_algorithms(&search, &[JumpPoint], &[]);
}
