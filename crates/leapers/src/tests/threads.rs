//! Results are independent of the thread count, thread limits hold, and threads can share a search.

use std::ops::ControlFlow;
use std::sync::Barrier;
use std::thread;

use super::*;
use crate::{Link, SharedBoard, Sources};

const SIZE: Size = Size { rows: 200, cols: 210 };
const STARTS: [Square; 3] = [ORIGIN, Square::new(0, 101), Square::new(0, 209)];

/// A board of `SIZE` whose top row is open.
fn create_board(seed: u64, wall_percent: u8) -> Board {
    let mut rng = Rng::with_seed(seed);
    Board::from_fn(SIZE.rows, SIZE.cols, |square| square.row == 0 || rng.u8(..100) >= wall_percent).unwrap()
}

/// Returns the number of workers that were started since the last call.
fn take_worker_count(search: &Search) -> usize {
    std::mem::take(&mut search.config.statistics.lock().unwrap().worker_count)
}

/// Asserts that `query` starts workers only if the limit allows, and has the same result at each thread count.
#[track_caller]
fn assert_thread_independent<R: PartialEq>(board: &Board, piece_name: &str, query: impl Fn(&Search) -> R) {
    let sequential = force_threads(create_search(board, piece_name), 1);
    let expected = query(&sequential);
    assert!(query(&sequential) == expected, "{sequential:?} has a different result with a filled cache");
    assert_eq!(take_worker_count(&sequential), 0, "{sequential:?}");
    for thread_count in [2, 3, 8] {
        let search = force_threads(create_search(board, piece_name), thread_count);
        assert!(query(&search) == expected, "{search:?} has a different result on {thread_count} threads");
        assert!(take_worker_count(&search) >= thread_count - 1, "{search:?} started too few of {thread_count} threads");
    }
}

#[test]
fn fields_are_independent_of_the_thread_count() {
    let (open, walled) = (create_board(1, 0), create_board(1, 5));
    let terrain = attach_costs(&walled, |index| 1 + index % 9);
    assert_thread_independent(&open, "knight", |search| collect_values::<i32>(search.field(ORIGIN, None)));
    assert_thread_independent(&terrain, "king", |search| collect_values::<i64>(search.field(&STARTS, None)));
    // A field with a limit is stored as a window, which is copied in parallel.
    assert_thread_independent(&walled, "octile", |search| collect_values(search.field(ORIGIN, Some(60.0))));
}

/// Bands are as thin as they can be, so that paths cross between them many times.
#[test]
fn banded_fields_equal_sequential_ones() {
    use Algorithm::*;
    let mut rng = Rng::with_seed(7);
    for case_index in 0..120 {
        let (piece_name, solver) = [
            ("knight", Bfs),
            ("king", Bfs),
            ("wazir", Bfs),
            ("zebra", Bfs),
            ("5,16", Bfs),
            ("camel+wazir", Bfs),
            ("[1,0 -2,1 0,-1]", Bfs),
            ("octile", FloatSweep),
            ("terrain", FloatSweep),
            ("hex; lengths=1.5,2", FloatSweep),
            ("terrain", EdgeSweep),
            ("terrain-16", EdgeSweep),
        ][case_index % 12];
        let (size, wall_percent) = (Size { rows: rng.i64(70..260), cols: rng.i64(30..150) }, rng.u8(1..38));
        let mut board = Board::from_fn(size.rows, size.cols, |_| rng.u8(..100) >= wall_percent).unwrap();
        let squares: Vec<_> =
            (0..99).map(|_| sample_square(&mut rng, size)).filter(|&square| board.is_open(square)).collect();
        if piece_name.starts_with("terrain") {
            board = attach_costs(&board, |_| 0.5 + 9.0 * rng.f32());
        }
        if solver == EdgeSweep {
            let links = squares.as_chunks().0.iter().take(3).map(|&[from, to]| Link { from, to, cost: 7.into() });
            board = board.with_links(&links.filter(|link| link.from != link.to).collect::<Vec<_>>()).unwrap();
        }
        let (piece, starts) = (piece_name.parse().unwrap(), &squares[..rng.usize(1..4)]);
        let limit = (solver != Bfs && rng.bool()).then(|| 200.0 * rng.f64());
        let compute_field = |search: &Search| {
            let mut distances = vec![77.0; size.count_squares().unwrap()];
            search
                .field_into(Sources::starts(starts).with_limit(limit.map(Into::into)), &mut distances)
                .map(|()| distances)
                .unwrap()
        };
        let expected =
            compute_field(&configure_search(&board, &piece, &[], &[Bands, IntegerSweep, FloatSweep, EdgeSweep, Bfs]));
        for thread_count in [2, 5] {
            let search = force_threads(
                configure_search(&board, &piece, &[solver, Bands], &[IntegerSweep, Lattice]),
                thread_count,
            );
            assert!(compute_field(&search) == expected, "case {case_index} on {thread_count} threads");
            assert_algorithms(&search, if limit.is_none() { &[Bands] } else { &[] }, &[]);
        }
    }
}

#[test]
fn a_banded_field_can_be_cancelled_and_falls_back_in_a_corridor() {
    for piece_name in ["octile", "terrain-16", "knight"] {
        let mut rng = Rng::with_seed(8);
        let board = Board::from_fn(700, 700, |square| square.row == 0 || rng.u8(..100) >= 20).unwrap();
        let mut search = force_threads(create_search(&board, piece_name), 3);
        // Filling the output may also report, before the bands start, but counts for fewer squares.
        search.on_progress(
            |progress| if progress.done > 100_000 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) },
        );
        assert_eq!(search.field::<f64>(ORIGIN, None).unwrap_err(), crate::Error::Cancelled);
        assert_algorithms(&search, &[Algorithm::Bands], &[]);
    }
    let corridor = Board::from_fn(601, 600, |Square { row, col }| row % 2 == 0 || col == row / 2 % 2 * 599).unwrap();
    for (piece_name, fallback) in [("octile", Algorithm::Buckets), ("wazir", Algorithm::SparseStep)] {
        let search = force_threads(create_search(&corridor, piece_name), 2);
        assert_eq!(search.field::<f64>((0, 599), None).unwrap()[(600, 0)], 301.0 * 599.0 + 600.0);
        assert_algorithms(&search, &[Algorithm::Bands, fallback], &[]);
    }
}

#[test]
fn labels_are_independent_of_the_thread_count() {
    for piece_name in ["knight", "octile", "queen"] {
        assert_thread_independent(&create_board(2, 10), piece_name, |search| {
            let (field, mut labels) =
                (search.field::<f64>(&STARTS, None).unwrap(), vec![77; SIZE.count_squares().unwrap()]);
            field.nearest_into(&mut labels).unwrap();
            (collect_values(Ok(field)), labels)
        });
    }
}

#[test]
fn field_methods_honor_the_thread_limit() {
    for thread_count in [1, 2, 3, 8] {
        let search = force_threads(create_search(&create_board(3, 10), "knight"), thread_count);
        let mut output = vec![77; SIZE.count_squares().unwrap()];
        let (whole_field, partial_field) =
            (search.field::<i32>(ORIGIN, None).unwrap(), search.field(ORIGIN, Some(3)).unwrap());
        take_worker_count(&search);
        // Each of these methods has one parallel phase.
        whole_field.nearest_into(&mut output).unwrap();
        assert_eq!(take_worker_count(&search), thread_count - 1);
        partial_field.copy_to(&mut output).unwrap();
        assert_eq!(take_worker_count(&search), thread_count - 1);
    }
}

#[test]
fn closed_form_pairs_are_independent_of_the_thread_count() {
    let mut rng = Rng::with_seed(4);
    let pairs: Vec<_> = (0..40_000).map(|_| [(); 2].map(|()| sample_square(&mut rng, SIZE))).collect();
    assert_thread_independent(&Board::infinite(), "knight", |search| search.pair_distances::<i64>(&pairs).unwrap());
}

/// A field from a shared goal adds each path's costs in reverse order, which rounds differently. Whether a pair uses
/// one must not depend on which unreachable pairs another thread has already ruled out.
#[test]
fn float_pairs_are_independent_of_the_thread_count() {
    let mut rng = Rng::with_seed(5);
    let size = Size { rows: 60, cols: 90 };
    let board = Board::from_fn(size.rows, size.cols, |square| square.col % 30 != 29).unwrap();
    let board = attach_costs(&board, |_| 0.5 + rng.f64());
    let mut sample_open_square = || Square::new(rng.i64(0..size.rows), 30 * rng.i64(0..3) + rng.i64(0..29));
    let goals: Vec<_> = (0..40).map(|_| sample_open_square()).collect();
    let pairs: Vec<_> = goals.iter().cycle().take(400).map(|&goal| [sample_open_square(), goal]).collect();
    for piece_name in ["king", "knight+0,1"] {
        assert_thread_independent(&board, piece_name, |search| search.pair_distances::<f64>(&pairs).unwrap());
    }
}

#[test]
fn batches_equal_single_fields_at_each_thread_count() {
    let boards: Vec<Board> = (0..10).map(|seed| create_board(seed, 25)).collect();
    let starts: Vec<Square> = (0..10).map(|index| Square::new(0, 20 * index)).collect();
    let get_board = |index: usize| Ok(boards[index].clone());
    for (piece_name, has_own_boards) in
        ["knight", "king", "horse"].into_iter().flat_map(|name| [(name, false), (name, true)])
    {
        let compute_field = |(index, &start): (usize, &Square)| {
            let board = &boards[if has_own_boards { index } else { 0 }];
            collect_values(create_search(board, piece_name).field(start, Some(9)))
        };
        let expected: Vec<i32> = starts.iter().enumerate().flat_map(compute_field).collect();
        assert_thread_independent(&boards[0], piece_name, |search| {
            let mut actual = vec![77; expected.len()];
            search.batch_into(&starts, Some(9.into()), has_own_boards.then_some(&get_board), &mut actual).unwrap();
            assert!(actual == expected, "{search:?}");
        });
    }
}

#[test]
fn threads_can_query_one_search_concurrently() {
    const THREAD_COUNT: usize = 4;
    fn assert_send_and_sync<T: Send + Sync>() {}
    assert_send_and_sync::<(Search, SharedBoard, Field<f64>)>();

    let board = create_board(6, 20);
    let run_queries = |search: &Search, index: usize| {
        let (start, goal) = (Square::new(0, 10 * index as i64), Square::new(0, 200 - index as i64));
        (search.path(start, goal).unwrap(), collect_values::<f64>(search.field(Sources::goals(goal), None)))
    };
    for piece_name in ["knight", "octile", "horse", "queen"] {
        let expected: Vec<_> =
            (0..THREAD_COUNT).map(|index| run_queries(&create_search(&board, piece_name), index)).collect();
        let (search, barrier) = (create_search(&board, piece_name), Barrier::new(THREAD_COUNT));
        thread::scope(|scope| {
            for (index, expected) in expected.iter().enumerate() {
                let (search, barrier) = (&search, &barrier);
                scope.spawn(move || {
                    barrier.wait();
                    assert!((0..3).all(|_| run_queries(search, index) == *expected), "{search:?}");
                });
            }
        });
    }
}

#[test]
fn shared_board_does_not_keep_the_settings_of_a_search() {
    let (board, piece) = (SharedBoard::new(Board::open(1000, 1000).unwrap()), Piece::knight());
    let mut configured = board.search(&piece).unwrap();
    let default_limit = configured.config.thread_limit;
    configured.set_threads(77.try_into().unwrap());
    configured.on_progress(|_| ControlFlow::Break(()));
    drop(configured);
    let search = board.search(&piece).unwrap();
    assert_eq!(search.config.thread_limit, default_limit);
    assert!(search.field::<i32>(ORIGIN, None).is_ok());
}
