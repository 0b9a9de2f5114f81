//! Proptest strategies for boards, pieces, rules and queries.
//!
//! Each generates plain data whose parts are independent, so that a failing case shrinks one part at a time: toward a
//! smaller board, fewer walls, fewer rules and fewer sources.

use std::fmt::Debug;

use proptest::bool::weighted;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngAlgorithm, RngSeed, TestError, TestRunner};

use super::reference_graph::{
    BoardSpec, CostSpec, LengthSpec, MoveSpec, PRESET_NAMES, PieceSpec, UNIT_REACH_PRESET_COUNT, WallSpec,
};
use crate::{Board, Move, Piece, Size, Square, Wrap};

/// The maximum length of a per-square pattern. A larger board repeats the pattern.
const MAX_PATTERN_LENGTH: usize = 4000;

/// Calls `property` with `case_count` values, which are the same in every run, and shrinks the first that panics.
#[track_caller]
pub(crate) fn check_property<T: Debug>(case_count: u32, strategy: impl Strategy<Value = T>, property: impl Fn(T)) {
    let scale: u32 = std::env::var("LEAPERS_TEST_SCALE").map_or(1, |text| text.parse().unwrap());
    let case_count = case_count * scale;
    let config = Config {
        cases: case_count,
        failure_persistence: None,
        max_shrink_iters: 50_000,
        rng_algorithm: RngAlgorithm::XorShift,
        rng_seed: RngSeed::Fixed(case_count.into()),
        ..Config::default()
    };
    let result = TestRunner::new(config).run(&strategy, |input| {
        property(input);
        Ok(())
    });
    match result {
        Ok(()) => {}
        Err(TestError::Abort(reason)) => panic!("{reason}"),
        Err(TestError::Fail(reason, input)) => {
            eprintln!("minimal failing input: {input:?}");
            // Proptest suppresses panics while it shrinks. This one reports the location of the assertion.
            property(input);
            panic!("the failure is nondeterministic: {reason}");
        }
    }
}

pub(crate) fn generate_index() -> impl Strategy<Value = Index> {
    any::<Index>()
}

/// Vectors of `element`, with one of `lengths`.
pub(crate) fn generate_list<S: Strategy + Clone>(
    element: S,
    lengths: &[usize],
) -> impl Strategy<Value = Vec<S::Value>> + use<S> {
    proptest::strategy::Union::new(lengths.iter().map(|&length| vec(element.clone(), length)))
}

/// Vectors of indices, with one of `lengths`.
pub(crate) fn generate_indices(lengths: &[usize]) -> BoxedStrategy<Vec<Index>> {
    generate_list(any::<Index>(), lengths).boxed()
}

pub(crate) fn select_square(index: Index, size: Size) -> Square {
    size.square(index.index(size.count_squares().unwrap()))
}

/// An unweighted piece that only leaps.
pub(crate) fn generate_leaper() -> BoxedStrategy<Piece> {
    let generate_reach = || select(&[2i64, 5, 35, 70][..]);
    let preset = select(&["wazir", "king", "knight", "knight+0,1"][..]).prop_map(|name| name.parse().unwrap());
    let leaper = generate_reach().prop_flat_map(|reach| (0..=reach, 0..=reach));
    let table = generate_reach().prop_flat_map(|reach| vec((-reach..=reach, -reach..=reach), 1..14));
    prop_oneof![
        2 => preset,
        2 => leaper.prop_map(|(rows, columns)| Piece::leaper(rows, columns).unwrap()),
        1 => table.prop_map(|moves| Piece::from_moves(moves.into_iter().map(Move::from)).unwrap()),
    ]
    .boxed()
}

fn generate_walls(side: BoxedStrategy<i64>, wall_percents: &'static [u8]) -> BoxedStrategy<WallSpec> {
    (side.clone(), side, select(wall_percents), vec(0..100u8, 1..MAX_PATTERN_LENGTH))
        .prop_map(|(rows, cols, wall_percent, percentiles)| WallSpec {
            size: Size { rows, cols },
            wall_percent,
            percentiles,
        })
        .boxed()
}

/// Sides up to about `16 * max_tile_count` that differ from a multiple of the tile side by at most 1.
fn generate_side_near_tile_boundary(max_tile_count: i64) -> impl Strategy<Value = i64> {
    (1..=max_tile_count, -1..=1i64).prop_map(|(tile_count, offset)| 16 * tile_count + offset)
}

/// The walls of a board with sides below 150, which are often next to a lane or tile boundary.
pub(crate) fn generate_large_walls() -> BoxedStrategy<WallSpec> {
    let side = prop_oneof![1 => 1..10i64, 2 => 10..150i64, 1 => generate_side_near_tile_boundary(8)];
    generate_walls(side.boxed(), &[0, 1, 10, 25, 40, 60, 72])
}

/// A board with only walls, and open squares of it. Their number is one of `start_counts`.
pub(crate) fn generate_board_with_starts(start_counts: &[usize]) -> BoxedStrategy<(Board, Vec<Square>)> {
    let build_board = |(indices, walls): (Vec<Index>, WallSpec)| {
        let (size, mut is_open) = (walls.size, walls.build_mask());
        let starts: Vec<_> = indices.into_iter().map(|index| select_square(index, size)).collect();
        starts.iter().for_each(|&start| is_open[size.index(start)] = true);
        (Board::from_bools(size.rows, size.cols, &is_open).unwrap(), starts)
    };
    (generate_indices(start_counts), generate_large_walls()).prop_map(build_board).boxed()
}

/// Per-square pairs of a percentile, which selects the outliers, and a fraction of the maximum cost.
pub(crate) fn generate_cost_pattern() -> BoxedStrategy<Vec<(u8, f64)>> {
    vec((0..100u8, 0.0..1.0), 1..MAX_PATTERN_LENGTH / 4).boxed()
}

fn generate_costs() -> BoxedStrategy<CostSpec> {
    let generate_max_cost = || select(&[1, 9, 300, 1_000_000][..]);
    let integer = (generate_max_cost(), select(&[1, 9, crate::MAX_COST][..]), generate_cost_pattern());
    // A float outlier is lost in rounding, absorbs the other costs, or is a wall.
    let outlier = select(&[1e-30, 1e30, f64::INFINITY][..]);
    let float = (generate_max_cost(), outlier, select(&[0, 3, 50][..]), generate_cost_pattern());
    prop_oneof![
        2 => Just(CostSpec::None),
        2 => integer.prop_map(|(max_cost, outlier, pattern)| CostSpec::Integer { max_cost, outlier, pattern }),
        1 => float.prop_map(|(max_cost, outlier, outlier_percent, pattern)| CostSpec::Float { max_cost, outlier, outlier_percent, pattern }),
    ]
    .boxed()
}

/// A piece with any rules. With `has_unit_reach`, every move is to an adjacent square.
pub(crate) fn generate_piece(has_unit_reach: bool) -> BoxedStrategy<PieceSpec> {
    let generate_table = |reach: i64| {
        let offset = (-reach..=reach, -reach..=reach);
        prop_oneof![19 => vec(offset.clone(), 0..12), 1 => vec(offset, 120)].boxed()
    };
    let (presets, table) = match has_unit_reach {
        true => (vec(select(&PRESET_NAMES[..UNIT_REACH_PRESET_COUNT]), 1), generate_table(1)),
        false => (vec(select(PRESET_NAMES), 1..=2), prop_oneof![generate_table(2), generate_table(6)].boxed()),
    };
    let moves = prop_oneof![4 => presets.prop_map(MoveSpec::Presets), 1 => table.prop_map(MoveSpec::Table)];
    let lengths = prop_oneof![
        4 => Just(LengthSpec::Default),
        2 => Just(LengthSpec::Euclidean),
        3 => prop_oneof![vec(1..=3i64, 1..12), vec(1..=9i64, 1..12), vec(1..=700i64, 1..12)].prop_map(LengthSpec::Integer),
        1 => vec(0.1..3.1, 1..12).prop_map(LengthSpec::Float),
    ];
    (moves, lengths, weighted(0.33), weighted(0.2))
        .prop_map(|(moves, lengths, is_walking, pays_mean)| PieceSpec { moves, lengths, is_walking, pays_mean })
        .boxed()
}

/// A board and a piece with any rules. With `is_sweepable`, the piece has reach 1 and the board does not wrap.
pub(crate) fn generate_rules(is_sweepable: bool) -> BoxedStrategy<(BoardSpec, PieceSpec)> {
    let (side, wraps) = match is_sweepable {
        true => (prop_oneof![2 => 1..60i64, 1 => generate_side_near_tile_boundary(3)].boxed(), Just(None).boxed()),
        false => (prop_oneof![1 => 1..5i64, 2 => 5..24i64].boxed(), generate_wrap(0.33)),
    };
    let board = (generate_walls(side, &[0, 0, 3, 15, 30, 42]), generate_costs(), wraps, weighted(0.125))
        .prop_map(|(walls, costs, wrap, has_regions)| BoardSpec { walls, costs, wrap, has_regions });
    (board, generate_piece(is_sweepable)).boxed()
}

/// Either kind of [`generate_rules`].
pub(crate) fn generate_any_rules() -> BoxedStrategy<(BoardSpec, PieceSpec)> {
    prop_oneof![generate_rules(false), generate_rules(true)].boxed()
}

pub(crate) fn generate_wrap(probability: f64) -> BoxedStrategy<Option<Wrap>> {
    proptest::option::weighted(probability, select(&[Wrap::Rows, Wrap::Cols, Wrap::Both][..])).boxed()
}

/// The sources of a query on any board.
#[derive(Clone, Debug)]
pub(crate) struct QuerySpec {
    /// Indices into the open squares.
    pub source_indices: Vec<Index>,
    pub initial: InitialSpec,
    /// The index of the square whose distance is the limit.
    pub limit_index: Option<Index>,
    pub sources_are_goals: bool,
}

/// Initial distances, which repeat if there are more sources.
#[derive(Clone, Debug)]
pub(crate) enum InitialSpec {
    None,
    Integer(Vec<i64>),
    Float(Vec<f64>),
}

pub(crate) fn generate_query() -> BoxedStrategy<QuerySpec> {
    // The larger integers are close to the maxima of `i16` and `u16`.
    let integers = prop_oneof![vec(0..=5i64, 1..10), vec(29_995..=30_000i64, 1..10), vec(64_995..=65_000i64, 1..10)];
    let initial = prop_oneof![
        6 => Just(InitialSpec::None),
        1 => integers.prop_map(InitialSpec::Integer),
        1 => vec(-10.0..10.0, 1..10).prop_map(InitialSpec::Float),
    ];
    (generate_indices(&[1, 1, 2, 9]), initial, proptest::option::weighted(0.33, generate_index()), weighted(0.33))
        .prop_map(|(source_indices, initial, limit_index, sources_are_goals)| QuerySpec {
            source_indices,
            initial,
            limit_index,
            sources_are_goals,
        })
        .boxed()
}
