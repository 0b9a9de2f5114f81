//! Fields, paths and path counts match the reference graph, on boards with walls, costs, wrapping and regions.
#![no_main]

#[expect(dead_code, reason = "some items serve only the unit tests")]
#[path = "../../crates/leapers/src/tests/reference_graph.rs"]
mod reference_graph;

use leapers::{
    BigUint, Board, Costs, Distance, Lengths, Move, Number, Pay, Piece, Search, Size, Sources, Square, Wrap,
};
use libfuzzer_sys::arbitrary::{Result, Unstructured};
use reference_graph::{
    BoardSpec, CostSpec, LengthSpec, MoveSpec, PRESET_NAMES, PieceSpec, ReferenceGraph, UNIT_REACH_PRESET_COUNT,
    WallSpec,
};

/// Reads between 1 and `max_length` elements.
fn read_list<T>(
    input: &mut Unstructured,
    max_length: usize,
    read_element: impl Fn(&mut Unstructured) -> Result<T>,
) -> Result<Vec<T>> {
    (0..input.int_in_range(1..=max_length)?).map(|_| read_element(input)).collect()
}

/// Reads a value in `0.0..1.0`.
fn read_fraction(input: &mut Unstructured) -> Result<f64> {
    Ok(f64::from(input.arbitrary::<u16>()?) / 65_537.0)
}

fn read_piece(input: &mut Unstructured, is_sweepable: bool) -> Result<PieceSpec> {
    let reach = if is_sweepable { 1 } else { 6 };
    let read_offset =
        |input: &mut Unstructured| Ok((input.int_in_range(-reach..=reach)?, input.int_in_range(-reach..=reach)?));
    let moves = match input.ratio(1, 5)? {
        true => MoveSpec::Table(read_list(input, 120, read_offset)?),
        false if is_sweepable => MoveSpec::Presets(vec![*input.choose(&PRESET_NAMES[..UNIT_REACH_PRESET_COUNT])?]),
        false => MoveSpec::Presets(read_list(input, 2, |input| input.choose(PRESET_NAMES).copied())?),
    };
    let lengths = match input.int_in_range(0..=4)? {
        0 | 1 => LengthSpec::Default,
        2 => LengthSpec::Euclidean,
        3 => LengthSpec::Integer(read_list(input, 12, |input| input.int_in_range(1..=700))?),
        _ => LengthSpec::Float(read_list(input, 12, |input| Ok(0.1 + 3.0 * read_fraction(input)?))?),
    };
    Ok(PieceSpec { moves, lengths, is_walking: input.ratio(1, 3)?, pays_mean: input.ratio(1, 5)? })
}

fn read_board(input: &mut Unstructured, is_sweepable: bool) -> Result<BoardSpec> {
    // The reference is slow for long moves and riders, so their boards are smaller.
    let max_side = if is_sweepable { 86 } else { 29 };
    let size = Size { rows: input.int_in_range(1..=max_side)?, cols: input.int_in_range(1..=max_side)? };
    let wrap = input
        .choose(&[None, None, None, Some(Wrap::Rows), Some(Wrap::Cols), Some(Wrap::Both)])?
        .filter(|_| !is_sweepable);
    let (has_regions, max_cost) = (input.ratio(1, 8)?, *input.choose(&[1, 9, 300, 1_000_000])?);
    let read_pattern = |input: &mut Unstructured| {
        read_list(input, 256, |input| Ok((input.int_in_range(0..=99)?, read_fraction(input)?)))
    };
    let costs = match input.int_in_range(0..=2)? {
        0 => CostSpec::None,
        1 => CostSpec::Integer {
            max_cost,
            outlier: *input.choose(&[1, 9, leapers::MAX_COST])?,
            pattern: read_pattern(input)?,
        },
        _ => CostSpec::Float {
            max_cost,
            outlier: *input.choose(&[1e-30, 1e30, f64::INFINITY])?,
            outlier_percent: input.int_in_range(0..=50)?,
            pattern: read_pattern(input)?,
        },
    };
    let wall_percent = input.int_in_range(0..=45)?;
    let percentiles = read_list(input, 1024, |input| input.int_in_range(0..=99))?;
    Ok(BoardSpec { walls: WallSpec { size, wall_percent, percentiles }, costs, wrap, has_regions })
}

fn compute_field<T: Distance>(search: &Search, sources: Sources) -> Vec<f64> {
    let field = search.field::<T>(sources, None).unwrap();
    field.values().map(|distance| distance.to_number().map_or(f64::INFINITY, Number::to_f64)).collect()
}

fn check_queries(input: &mut Unstructured) -> Result<()> {
    let (is_sweepable, sources_are_goals, target_index, limit_index): (bool, bool, u16, Option<u16>) =
        input.arbitrary()?;
    let source_indices = read_list(input, 6, |input| input.arbitrary::<u16>())?;
    let piece = read_piece(input, is_sweepable)?;
    let graph = ReferenceGraph::new(&read_board(input, is_sweepable)?, &piece);
    let (size, open_squares) = (graph.size, graph.list_open_squares());
    let select_square = |index: u16| open_squares[usize::from(index) % open_squares.len()];
    let (target, squares): (Square, Vec<Square>) =
        (select_square(target_index), source_indices.into_iter().map(select_square).collect());

    let edges =
        if sources_are_goals { reference_graph::reverse_edges(&graph.build_edges()) } else { graph.build_edges() };
    let initial_distances: Vec<_> = squares.iter().map(|&square| (size.index(square), 0.0)).collect();
    let mut expected = reference_graph::compute_distances(&edges, &initial_distances);
    let limit = limit_index.map(|index| expected[size.index(select_square(index))]);
    expected
        .iter_mut()
        .filter(|distance| limit.is_some_and(|limit| **distance > limit))
        .for_each(|distance| *distance = f64::INFINITY);

    let search = Search::new(&graph.board, &graph.piece).unwrap();
    let sources = if sources_are_goals { Sources::goals(&squares) } else { Sources::starts(&squares) };
    let sources = sources.with_limit(limit.map(Number::Float));
    assert!(compute_field::<f64>(&search, sources) == expected);
    assert!(graph.has_float_distances || compute_field::<i64>(&search, sources) == expected);

    let expected_distance = Some(expected[size.index(target)]).filter(|distance| distance.is_finite());
    let tolerance = if graph.has_float_distances { 1e-12 } else { 0.0 };
    let is_near = |value: f64, expected: f64| (value - expected).abs() <= tolerance * expected;
    let path_distance = search.path(sources, target).unwrap().map(|path| path.distance.to_f64());
    for distance in [search.distance(sources, target).unwrap(), path_distance] {
        match (distance, expected_distance) {
            (Some(distance), Some(expected)) => assert!(is_near(distance, expected), "{distance} != {expected}"),
            // Rounding may put a distance on either side of an equal limit.
            (Some(distance), None) | (None, Some(distance)) => {
                assert!(graph.has_float_distances && is_near(distance, limit.unwrap()));
            }
            (None, None) => {}
        }
    }

    if !graph.has_float_distances && !sources_are_goals {
        let path_count = search.count_paths(squares[0], target).unwrap().map_or(BigUint::ZERO, |paths| paths.count);
        assert_eq!(path_count, reference_graph::count_paths(&edges, size.index(squares[0]))[size.index(target)]);
    }
    Ok(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // An error means only that `bytes` encode no test case.
    let _ = check_queries(&mut Unstructured::new(bytes));
});
