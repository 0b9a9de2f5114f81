//! The queries. Each takes the arguments of the Python function of the same name, in the same order.

use leapers::{BigUint, BoardProvider, Bridge, DynArray, DynField, Endpoint, Search, match_dynamic};
use numpy::{PyArray1, PyReadonlyArray2, PyReadonlyArray3};
use pyo3::prelude::*;

use crate::arrays::{CostArray, match_output, prepare_output, try_collect};
use crate::board::Board;
use crate::convert::{Layout, Object, PointArray, Scalar, extract_limit};
use crate::error::create_value_error;
use crate::field::Field;
use crate::query_runner::QueryRunner;

type BridgeFields<'py> = (i64, i64, BigUint, BigUint, PointArray<'py>);
/// The masks and the costs that each field of a batch adds to the common board.
type BoardStack<'py> = (Option<PyReadonlyArray3<'py, u8>>, Option<CostArray<'py>>);

#[pyfunction]
pub fn distances<'py>(
    board: &Object<'py>,
    start: &Object<'py>,
    piece: &Object<'py>,
    within: &Object<'py>,
    cost: &Object<'py>,
    initial: &Object<'py>,
    out: &Object<'py>,
) -> PyResult<Object<'py>> {
    let runner = QueryRunner::new(board, piece, cost)?;
    let (layout, shape) = (runner.layout, get_field_shape(runner.layout)?);
    let sources = runner.extract_sources(start, Endpoint::Start, initial)?.with_limit(within)?;
    let sources = sources.as_sources();
    let array = prepare_output(out, &shape, runner.search.distance_type(Some(sources)))?;
    match_output!(array.extract()?, out => {
        runner.run_query(|search| layout.write_array(out, |out| search.field_into(sources, out)))?
    });
    Ok(array)
}

#[pyfunction]
pub fn field<'py>(
    board: &Object<'py>,
    start: &Object<'py>,
    piece: &Object<'py>,
    goal: &Object<'py>,
    within: &Object<'py>,
    cost: &Object<'py>,
    initial: &Object<'py>,
) -> PyResult<Field> {
    let runner = QueryRunner::new(board, piece, cost)?;
    let (squares, endpoint) = if goal.is_none() { (start, Endpoint::Start) } else { (goal, Endpoint::Goal) };
    let sources = runner.extract_sources(squares, endpoint, initial)?.with_limit(within)?;
    let field = runner.run_query(|search| DynField::compute(search, sources.as_sources()))?;
    Ok(Field::new(field, runner, sources.squares, endpoint))
}

#[pyfunction]
pub fn path<'py>(
    board: &Object<'py>,
    start: &Object<'py>,
    goal: &Object<'py>,
    piece: &Object<'py>,
    cost: &Object<'py>,
    initial: &Object<'py>,
) -> PyResult<Option<PointArray<'py>>> {
    let runner = QueryRunner::new(board, piece, cost)?;
    let sources = runner.extract_sources(start, Endpoint::Start, initial)?;
    let goals = runner.extract_endpoints(goal, Endpoint::Goal, "goal")?.into_vector()?;
    let path = runner.run_query(|search| search.path(sources.as_sources(), &goals))?;
    path.map(|path| runner.layout.create_square_array(board.py(), path.squares)).transpose()
}

#[pyfunction]
pub fn smooth_path<'py>(board: &Object<'py>, path: &Object<'py>) -> PyResult<PointArray<'py>> {
    let py = board.py();
    let board = Board::extract(board, &py.None().into_bound(py))?;
    require_two_dimensions(board.get(), "smooth_path")?;
    (!board.get().take_snapshot().has_elevation())
        .ok_or_else(|| create_value_error(leapers::Error::UnsupportedSmoothing("an elevation")))?;
    // Smoothing does not depend on the piece.
    let runner = QueryRunner::from_board(board, pyo3::intern!(py, "octile").as_any(), false)?;
    let path = runner.layout.extract_squares(path, "path")?;
    (!path.is_mask).ok_or_else(|| create_value_error("path: found a mask, expected an (n, 2) array of squares"))?;
    let path = path.into_vector()?;
    runner.layout.create_square_array(py, runner.run_query(|search| search.smooth_path(&path))?.squares)
}

#[pyfunction]
pub fn distance<'py>(
    board: &Object<'py>,
    start: &Object<'py>,
    goal: &Object<'py>,
    piece: &Object<'py>,
    cost: &Object<'py>,
    initial: &Object<'py>,
) -> PyResult<Option<Scalar>> {
    let runner = QueryRunner::new(board, piece, cost)?;
    let sources = runner.extract_sources(start, Endpoint::Start, initial)?;
    let goals = runner.extract_endpoints(goal, Endpoint::Goal, "goal")?.into_vector()?;
    Ok(runner.run_query(|search| search.distance(sources.as_sources(), &goals))?.map(Scalar))
}

#[pyfunction]
pub fn build_index<'py>(board: Bound<'py, Board>, piece: &Object<'py>) -> PyResult<()> {
    QueryRunner::from_board(board, piece, false)?.run_query(leapers::Search::build_index)
}

#[pyfunction]
pub fn pair_distances<'py>(
    board: &Object<'py>,
    starts: &Object<'py>,
    goals: &Object<'py>,
    piece: &Object<'py>,
    cost: &Object<'py>,
) -> PyResult<Object<'py>> {
    let runner = QueryRunner::new(board, piece, cost)?;
    let starts = runner.extract_endpoints(starts, Endpoint::Start, "starts")?;
    let goals = runner.extract_endpoints(goals, Endpoint::Goal, "goals")?;
    // A single square is broadcast. A list of one square is more likely a mistake.
    let pairs = match (starts.as_slice()?, goals.as_slice()?) {
        (&[start], goals) if starts.is_single => try_collect(goals.iter().map(|&goal| [start, goal])),
        (starts, &[goal]) if goals.is_single => try_collect(starts.iter().map(|&start| [start, goal])),
        (starts, goals) if starts.len() == goals.len() => {
            try_collect(starts.iter().zip(goals).map(|(&start, &goal)| [start, goal]))
        }
        (starts, goals) => Err(create_value_error(format!(
            "found {} starts and {} goals, expected equal counts",
            starts.len(),
            goals.len()
        ))),
    }?;
    let distances = runner.run_query(|search| DynArray::compute_pairs(search, &pairs))?;
    Ok(match_dynamic!(distances, distances => PyArray1::from_vec(board.py(), distances).into_any()))
}

/// Returns the matrix in row-major order, and its side.
#[pyfunction]
pub fn compute_distance_matrix<'py>(
    board: &Object<'py>,
    sites: &Object<'py>,
    piece: &Object<'py>,
    cost: &Object<'py>,
) -> PyResult<(Object<'py>, usize)> {
    let runner = QueryRunner::new(board, piece, cost)?;
    let sites = runner.layout.extract_squares(sites, "sites")?.into_vector()?;
    let matrix = runner.run_query(|search| DynArray::compute_matrix(search, &sites))?;
    Ok((match_dynamic!(matrix, matrix => PyArray1::from_vec(board.py(), matrix).into_any()), sites.len()))
}

/// The arrays of `stack` have a board for each start, except that the costs may be those of one board.
#[pyfunction]
pub fn batch_distances<'py>(
    board: &Object<'py>,
    starts: &Object<'py>,
    piece: &Object<'py>,
    within: &Object<'py>,
    cost: &Object<'py>,
    out: &Object<'py>,
    stack: BoardStack<'py>,
) -> PyResult<Object<'py>> {
    let (runner, (masks, costs)) = (QueryRunner::new(board, piece, cost)?, &stack);
    require_two_dimensions(runner.board.get(), "batch_distances")?;
    let mut shape = get_field_shape(runner.layout)?;
    let (starts, limit) = (runner.layout.extract_squares(starts, "starts")?.into_vector()?, extract_limit(within)?);
    shape.insert(0, starts.len() as i64);
    let distance_type = costs.iter().map(CostArray::distance_type).fold(runner.search.distance_type(None), Ord::max);
    let array = prepare_output(out, &shape, distance_type)?;

    let masks = masks.as_ref().map(|masks| masks.as_slice()).transpose()?;
    let apply_costs = costs.as_ref().map(CostArray::create_applier).transpose()?;
    let (common_board, square_count) = (runner.search.board(), (shape[1] * shape[2]) as usize);
    let create_board = |index: usize| {
        let mask = masks.map(|masks| masks.chunks(square_count).nth(index).unwrap_or_default());
        let board = mask.map_or(Ok(common_board.clone()), |mask| common_board.with_mask(mask))?;
        apply_costs.as_ref().map_or(Ok(board.clone()), |apply_costs| apply_costs(&board, index))
    };
    let boards = (masks.is_some() || costs.is_some()).then_some::<BoardProvider>(&create_board);
    match_output!(array.extract()?, out => runner.run_query(|search| search.batch_into(&starts, limit, boards, out))?);
    Ok(array)
}

#[pyfunction]
pub fn count_paths<'py>(
    board: &Object<'py>,
    start: &Object<'py>,
    goal: &Object<'py>,
    piece: &Object<'py>,
    cost: &Object<'py>,
) -> PyResult<BigUint> {
    let runner = QueryRunner::new(board, piece, cost)?;
    let (start, goal) =
        (runner.extract_endpoint(start, Endpoint::Start)?, runner.extract_endpoint(goal, Endpoint::Goal)?);
    Ok(runner.run_query(|search| search.count_paths(start, goal))?.map_or(BigUint::ZERO, |paths| paths.count))
}

#[pyfunction]
pub fn label_components<'py>(board: &Object<'py>, piece: &Object<'py>) -> PyResult<Object<'py>> {
    let runner = QueryRunner::new(board, piece, &board.py().None().into_bound(board.py()))?;
    let components = runner.run_query(Search::label_components)?;
    runner.layout.copy_array(board.py(), components.labels())
}

/// `board` has two dimensions.
#[pyfunction]
pub fn bridge<'py>(
    board: Bound<'py, Board>,
    water: PyReadonlyArray2<'py, u8>,
    start: &Object<'py>,
    goal: &Object<'py>,
    piece: &Object<'py>,
) -> PyResult<Option<BridgeFields<'py>>> {
    let (runner, water) = (QueryRunner::from_board(board, piece, true)?, water.as_slice()?);
    let (start, goal) =
        (runner.extract_endpoint(start, Endpoint::Start)?, runner.extract_endpoint(goal, Endpoint::Goal)?);
    let bridge = runner.run_query(|search| search.bridge(water, start, goal))?;
    let Some(Bridge { added, jumps, routes, placements, path }) = bridge else { return Ok(None) };
    Ok(Some((added, jumps, routes, placements, runner.layout.create_square_array(piece.py(), path)?)))
}

fn require_two_dimensions(board: &Board, function_name: &str) -> PyResult<()> {
    (!board.is_volume())
        .ok_or_else(|| create_value_error(format!("{function_name}: found a 3-D board, expected a 2-D one")))
}

fn get_field_shape(layout: Layout) -> PyResult<Vec<i64>> {
    match layout {
        Layout::Plane(_, None) => Err(create_value_error(
            "an infinite board has no array of distances: give a shape, or use field(\"inf\", ..., within=n), \
             and then its `distances` and `origin`",
        )),
        _ => layout.get_array_shape(),
    }
}
