//! Lists of pairs, links or sites: a table of `R1 C1 R2 C2`, of `R C` or of chess names, or a Moving AI scenario.

use leapers::{Board, Link, MAX_COORDINATE, Number, Size, Square};

use super::body::{Body, Line};
use super::extension::Extension;
use super::pair_columns::PairColumns;
use super::table::Table;
use super::{Source, Text, Token, number, unsupported};
use crate::{Error, Notation, Result, memory};

/// Reads pairs for a board of `size`, and passes them to `query`. A pair that it rejects is reported with its line.
pub fn read_pairs<T>(
    source: &Source,
    size: Option<Size>,
    query: impl FnOnce(&[[Square; 2]]) -> leapers::Result<T>,
) -> Result<T> {
    let text = unsupported::decode_supported_text(source)?;
    let (mut body, mut pairs) = (Body::new(&text).without_comments(), Vec::new());
    let has_version = body.rows().next().is_some_and(|row| row.text.trim_start().starts_with("version"));
    if has_version || text.extension == Extension::Scenario {
        body = if has_version { body.without_first_row() } else { body };
        body.rows().try_for_each(|row| memory::try_push(&mut pairs, parse_scenario_row(&text, row, size)?))?;
    } else {
        (body, pairs) = read_table(body, size, None)?;
    }
    query(&pairs).map_err(|error| locate_error(error, body))
}

/// Reads one square of `board` from each line.
pub(super) fn read_sites(source: &Source, board: &Board) -> Result<Vec<Square>> {
    let text = unsupported::decode_supported_text(source)?;
    let (body, sites) = read_table::<1>(Body::new(&text).without_comments(), board.size(), None)?;
    if let Some((&[square], row)) = sites.iter().zip(body.rows()).find(|([square], _)| !board.is_open(*square)) {
        return Err(match board.size().filter(|size| !size.contains(square)) {
            Some(size) => text.make_error(row.offset, leapers::Error::NoSuchSquare { square, size }),
            None => text.make_error(row.offset, format!("the square {square} is on a wall")),
        });
    }
    Ok(sites.into_flattened())
}

/// `board` with the blocked moves that `source` lists.
pub fn add_blocked_moves(board: &Board, source: &Source) -> Result<Board> {
    read_pairs(source, board.size(), |moves| board.with_blocked_moves(moves))
}

/// `board` with the links that `source` lists, each as a pair and a cost.
pub fn add_links(board: &Board, source: &Source) -> Result<Board> {
    let (text, mut costs) = (unsupported::decode_supported_text(source)?, Vec::new());
    let (body, pairs) = read_table(Body::new(&text).without_comments(), board.size(), Some(&mut costs))?;
    let links = memory::try_collect(pairs.into_iter().zip(costs).map(|([from, to], cost)| Link { from, to, cost }))?;
    board.with_links(&links).map_err(|error| locate_error(error, body))
}

/// Replaces the index of a pair with the location of its row in `body`.
fn locate_error(error: leapers::Error, body: Body) -> Error {
    let find_offset = |index| body.rows().nth(index).map_or(0, |row| row.offset);
    match error {
        leapers::Error::Pair { index, cause } => body.text.make_error(find_offset(index), cause),
        leapers::Error::BadEdge { index, cause, .. } => body.text.make_error(find_offset(index), cause),
        other => Error::Query(other),
    }
}

/// Returns `body` without its header, and the `N` squares of each row. `N` is 1 or 2. With `costs`, each row ends in one.
fn read_table<'a, const N: usize>(
    body: Body<'a>,
    size: Option<Size>,
    mut costs: Option<&mut Vec<Number>>,
) -> Result<(Body<'a>, Vec<[Square; N]>)> {
    let (mut table, mut cells, mut records) = (Table::new(body), Vec::new(), Vec::new());
    let columns = PairColumns::read_header(&mut table, N, costs.is_some())?;
    for row in table.body.rows() {
        cells.clear();
        table.split_row(row).try_for_each(|cell| memory::try_push(&mut cells, cell))?;
        if let Some(columns) = &columns {
            columns.select_cells(body.text, row, &mut cells)?;
        } else if table.delimiter == Some(b'\t') {
            // Repeated tabs align the values. A missing value leaves too few, which is an error.
            cells.retain(|cell| !cell.text.is_empty());
        }
        if let Some(costs) = &mut costs {
            memory::try_push(costs, take_cost(&table, row, &mut cells)?)?;
        }
        memory::try_push(&mut records, parse_squares(&table, row, &mut cells, size)?)?;
    }
    Ok((table.body, records))
}

/// Removes the last value of a link's `cells`, and parses it.
fn take_cost<'a>(table: &Table, row: Line<'a>, cells: &mut Vec<Token<'a>>) -> Result<Number> {
    let (text, mut delimiter) = (table.body.text, table.delimiter);
    // As in `0,0 7,7 5`.
    if cells.iter().any(|cell| cell.text.contains(char::is_whitespace)) {
        (*cells, delimiter) = (row.tokens().take(6).collect(), None);
    }
    let (&[_, _, cell] | &[_, _, _, _, cell]) = &cells[..] else {
        return Err(text.make_unexpected_error(row.offset, row.text, "R1 C1 R2 C2 COST"));
    };
    cells.pop();
    number::parse_cell(text, cell, delimiter)?.ok_or_else(|| text.make_value_error(cell, "a cost above 0"))
}

fn parse_squares<'a, const N: usize>(
    table: &Table,
    row: Line,
    cells: &mut Vec<Token<'a>>,
    size: Option<Size>,
) -> Result<[Square; N]> {
    let text = table.body.text;
    if let Some(cell) = cells.iter().find(|cell| cell.text.is_empty()) {
        return Err(text.make_empty_cell_error(cell.offset));
    }
    // Each square can have a separator of its own, as in `0,0;7,7` and `0,0 7,7`.
    if cells.len() <= N || cells.len() < 2 * N && table.delimiter != Some(b';') {
        let split_cell = |cell: &Token<'a>| Line { offset: cell.offset, text: cell.text }.tokens();
        *cells = cells.iter().flat_map(split_cell).take(2 * N + 1).collect();
    }
    let parse_coordinate = |cell: Token| {
        let range = -MAX_COORDINATE..=MAX_COORDINATE;
        let value = number::parse_cell(text, cell, table.delimiter)?.and_then(Number::as_integer);
        let value = value.filter(|value| range.contains(value) && number::parse_bool(cell.text).is_none());
        value.ok_or_else(|| text.make_range_error(cell, "a coordinate", range))
    };
    let parse_name = |cell: Token| {
        Notation::parse(cell.text, size).map(|(square, _)| square).map_err(|cause| text.make_error(cell.offset, cause))
    };
    let mut squares = [Square::default(); N];
    if cells.len() == N && matches!(cells[0].text.as_bytes(), [b'A'..=b'z', b'0'..=b'9', ..]) {
        for (square, &cell) in squares.iter_mut().zip(&*cells) {
            *square = parse_name(cell)?;
        }
        return Ok(squares);
    }
    for (coordinate, &cell) in bytemuck::cast_slice_mut(&mut squares).iter_mut().zip(&*cells) {
        *coordinate = parse_coordinate(cell)?;
    }
    let (expected, names) = if N == 1 { ("ROW COLUMN", "a chess name") } else { ("R1 C1 R2 C2", "two chess names") };
    let (offset, message) = match cells.get(2 * N) {
        None if cells.len() == 2 * N => return Ok(squares),
        None => (
            row.offset,
            format!("only {} of {} values on this line, expected {expected}, or {names}", cells.len(), 2 * N),
        ),
        Some(extra) => (extra.offset, format!("more than {} values on this line, expected {expected}", 2 * N)),
    };
    Err(text.make_error(offset, format!("found {message}")))
}

/// Parses `row` from its end, since the map's name can contain spaces.
fn parse_scenario_row(text: &Text, row: Line, board_size: Option<Size>) -> Result<[Square; 2]> {
    let mut fields = row.text.split_whitespace().rev();
    let values: [_; 7] = std::array::from_fn(|_| fields.next().and_then(number::parse_number));
    let has_length_and_name = values[0].is_some() && fields.count() >= 2;
    let (true, [_, Some(goal_y), Some(goal_x), Some(start_y), Some(start_x), Some(rows), Some(cols)]) =
        (has_length_and_name, values.map(|value| value.and_then(Number::as_integer)))
    else {
        let expected = "a scenario's bucket, map, width, height, start x, start y, goal x, goal y and length";
        return Err(text.make_unexpected_error(row.offset, row.text, expected));
    };
    let size = Size { rows, cols };
    if let Some(board_size) = board_size.filter(|&board_size| board_size != size) {
        return Err(
            text.make_error(row.offset, format!("found a pair for a map of {size}, but the board is {board_size}"))
        );
    }
    Ok([Square::new(start_y, start_x), Square::new(goal_y, goal_x)])
}
