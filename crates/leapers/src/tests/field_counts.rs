//! The path counts of whole fields, against the reference implementation.

use proptest::prelude::*;

use super::generators::*;
use super::reference_graph::{self, ReferenceGraph, compute_distances, reverse_edges};
use super::*;
use crate::runtime::Algorithm::*;
use crate::{BigUint, Error, Sources};

#[test]
fn counts_match_the_reference_for_any_sources_and_storage() {
    let coverage = Coverage::default();
    check_property(
        600,
        (generate_rules(false), generate_query(), any::<bool>()),
        |((board, piece), query, is_sparse)| {
            let graph = ReferenceGraph::new(&board, &piece);
            let open_squares = graph.list_open_squares();
            let squares: Vec<Square> = query.source_indices.iter().map(|index| *index.get(&open_squares)).collect();
            let search =
                configure_search(&graph.board, &graph.piece, if is_sparse { &[AStar] } else { &[Window] }, &[]);
            let mut sources =
                if query.sources_are_goals { Sources::goals(&squares) } else { Sources::starts(&squares) };
            if graph.has_float_distances {
                return assert_eq!(
                    search.field::<f64>(sources, None).unwrap().count_paths().unwrap_err(),
                    Error::CountOfFloat
                );
            }
            let mut initial = vec![0; squares.len()];
            if let InitialSpec::Integer(pattern) = &query.initial {
                initial = pattern.iter().copied().cycle().take(squares.len()).collect();
                sources = sources.with_initial(&initial);
            }
            // One more node has an edge to each source, which costs its initial distance plus 1.
            let mut edges =
                if query.sources_are_goals { reverse_edges(&graph.build_edges()) } else { graph.build_edges() };
            let (root, mut root_edges) = (edges.len(), BTreeMap::new());
            for (&square, &distance) in squares.iter().zip(&initial) {
                let cost = root_edges.entry(graph.size.index(square)).or_insert(f64::INFINITY);
                *cost = cost.min(distance as f64 + 1.0);
            }
            edges.push(root_edges);
            let (distances, counts) =
                (compute_distances(&edges, &[(root, -1.0)]), reference_graph::count_paths(&edges, root));
            let limit = query.limit_index.map(|index| distances[index.index(root)]).filter(|limit| limit.is_finite());
            let actual = search.field(sources, limit.map(|limit| limit as i64)).unwrap().count_paths().unwrap();
            for ((square, actual_count), index) in list_squares(graph.size).zip(actual.iter()).zip(0..) {
                let is_reached = limit.is_none_or(|limit| distances[index] <= limit);
                assert_eq!(actual_count, if is_reached { counts[index].clone() } else { BigUint::ZERO }, "{square}");
                assert_eq!(actual.get(square), actual_count);
            }
            if search.distance_type(Some(sources)) == crate::DistanceType::Unweighted {
                let field = search.field(sources, limit.map(|limit| limit as i32)).unwrap();
                assert!(field.count_paths().unwrap().iter().eq(actual.iter()));
            }
            coverage.record_case(&[search]);
        },
    );
    coverage.assert_min_counts(&[(RiderSegments, 30), (UnitCounts, 5), (Window, 3), (AStar, 5)]);
}

#[test]
fn counts_of_several_words_equal_single_counts() {
    let search = create_search(&Board::open(150, 150).unwrap(), "king");
    let counts = search.field::<i32>((140, 75), None).unwrap().count_paths().unwrap();
    for goal in list_squares(counts.size()).step_by(997) {
        assert_eq!(counts.get(goal), search.count_paths((140, 75), goal).unwrap().unwrap().count);
    }
    assert_eq!(counts.numbers().map(<[u64]>::len).max(), Some(4));
}

#[test]
fn a_sparse_field_counts_paths_after_it_releases_its_board() {
    let board = attach_costs(&Board::open(700, 700).unwrap(), |index| 1 + index as i32 % 3);
    let search = create_search(&board, "0,100+1,100");
    let field = search.field((350, 350), Some(4)).unwrap();
    assert!(field.runs(0..700).map(|(_, run)| run.len()).sum::<usize>() < 1000);
    let counts = field.count_paths().unwrap();
    for (goal, _) in field.iter().step_by(9) {
        assert_eq!(counts.get(goal), search.count_paths((350, 350), goal).unwrap().unwrap().count);
    }
}
