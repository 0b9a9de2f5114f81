//! Grids of costs or heights, as text or npy. The core checks their range.

use leapers::{Board, Number, Size, Square};

use super::body::{Body, Line, is_separator};
use super::labels::{self, Axis};
use super::npy::{self, Array};
use super::size_header::SizeHeader;
use super::table::Table;
use super::values::GridValues;
use super::{Options, Source, Text, Token, number, unsupported};
use crate::{Error, Result};

/// Rows of at least this many digits are one cost per digit, even without a board.
const MIN_BLOCK_WIDTH: usize = 8;
/// The same for a square block.
const MIN_SQUARE_BLOCK_WIDTH: usize = 5;

#[derive(Clone, Copy, PartialEq)]
pub enum Quantity {
    Cost,
    Height,
}

pub struct GridFile<'a> {
    pub size: Size,
    pub values: GridValues,
    source: &'a Source<'a>,
    board: Option<Board>,
    quantity: Quantity,
}

impl Quantity {
    fn describe_expected(self) -> &'static str {
        match self {
            Self::Cost => "a cost, which is a number, or inf for a wall",
            Self::Height => "a height, which is a number, or nan for a wall",
        }
    }
}

/// Reads a grid for `board`, or of any size without one. In text, a non-integer under a wall is read as 0.
pub fn read_grid<'a>(
    source: &'a Source<'a>,
    board: Option<&Board>,
    quantity: Quantity,
    options: &Options,
) -> Result<GridFile<'a>> {
    let expected = board.map(Board::field_size).transpose()?;
    let (size, values) = if npy::is_array(source) {
        let array = Array::parse(source)?;
        (array.size, array.read_values()?)
    } else {
        let (text, mut integers) = (unsupported::decode_supported_text(source)?, Vec::new());
        integers.try_reserve_exact(expected.map_or(Ok(0), Size::count_squares)?.min(text.content.len()))?;
        let mut values = GridValues::I64(integers);
        (visit_values(&text, board, quantity, options, |_, _, value| values.push(value))?, values)
    };
    match expected.filter(|&expected| expected != size) {
        Some(expected) => {
            let noun = if quantity == Quantity::Cost { "costs" } else { "heights" };
            Err(Error::input(
                &source.name,
                format!("found a grid of {size} {noun}, expected {expected} like the board"),
            ))
        }
        None => Ok(GridFile { size, values, source, board: board.cloned(), quantity }),
    }
}

pub(super) fn format_zero_hint(options: &Options) -> String {
    let [wall, free] = ["wall", "free"].map(|value| options.interface.format_assignment("zero_cost", value));
    format!("say what 0 means with {wall} or {free}")
}

impl GridFile<'_> {
    /// Adds to the core's error for an invalid value its location and a fix.
    pub(super) fn locate_error(&self, cause: leapers::Error, options: &Options) -> Error {
        let (square, value) = match cause {
            leapers::Error::BadCost { square, cost } => (square, cost as f64),
            leapers::Error::BadFloatCost { square, cost } => (square, cost.to_f64()),
            leapers::Error::BadElevation { square, .. } => {
                return Error::input(self.format_location(square, options), cause);
            }
            other => return other.into(),
        };
        let hint = match (npy::is_array(self.source), value > 0.0) {
            (true, true) => "save the costs as floats, with cost.astype(float)",
            (true, false) => "to make such squares walls, save np.where(cost > 0, cost, np.inf)",
            (false, true) => "scale the costs down or, to make this square a wall, write inf here",
            (false, false) => "to make this square a wall, write inf here",
        };
        let hint = if value == 0.0 { format!("{}; or, {hint}", format_zero_hint(options)) } else { hint.into() };
        Error::input(self.format_location(square, options), format!("{cause}; {hint}"))
    }

    /// Returns the file's name and, in text, the line and column of the cost of `square`.
    fn format_location(&self, square: Square, options: &Options) -> String {
        if npy::is_array(self.source) {
            return self.source.name.clone();
        }
        let (text, mut offset) = (self.source.decode_text(), 0);
        let visit_result =
            visit_values(&text, self.board.as_ref(), self.quantity, options, |visited_square, cell_offset, _| {
                offset = if visited_square == square { cell_offset } else { offset };
                Ok(())
            });
        visit_result.map_or_else(|_| self.source.name.clone(), |_| text.format_location(offset))
    }
}

/// Calls `visit` with each square, the offset of its value and the value, and returns the size.
fn visit_values(
    text: &Text,
    board: Option<&Board>,
    quantity: Quantity,
    options: &Options,
    mut visit: impl FnMut(Square, usize, Number) -> Result<()>,
) -> Result<Size> {
    let (mut table, board_size) = (Table::new(Body::new(text).without_comments()), board.and_then(Board::size));
    let first_row = table.body.rows().next();
    // A first line that can be costs is a header only if the board's size says so.
    let header = SizeHeader::detect(&mut table).filter(|header| match board_size {
        Some(size) => size != table.measure_size(),
        None => {
            header.is_single_number
                || header.size.cols != 2
                || table.delimiter.is_some() && first_row.is_some_and(|row| !table.is_delimited(row))
                || Table::new(table.body.without_first_row()).measure_size().cols != 2
        }
    });
    if let Some(header) = header {
        let data_table = Table::new(table.body.without_first_row());
        let side = header.size.rows;
        if board_size.is_none()
            && header.is_single_number
            && side < MIN_SQUARE_BLOCK_WIDTH as i64
            && are_digit_rows(data_table.body)
        {
            let message = format!(
                "found {side} above rows of digits, which can be a header or a cost: if it is a header, \
                 write \"{side} {side}\"; if the file is one column, add the first line \"{} 1\"",
                side + 1
            );
            return Err(text.make_error(first_row.map_or(0, |row| row.offset), message));
        }
        table = data_table;
    } else if board_size != Some(table.measure_size()) {
        labels::skip_labels(&mut table, board_size, |table, counter| {
            Ok(match (board_size, counter.axis) {
                (Some(size), Axis::Header) => table.measure_size().rows == size.rows + 1,
                (Some(size), Axis::Index) => table.measure_size().cols == size.cols + 1,
                (None, _) if counter.start != 0 || !counter.is_long() => false,
                // 0 is not a valid cost.
                (None, _)
                    if quantity == Quantity::Cost && options.zero_cost.is_none() && options.nodata != Some(0.0) =>
                {
                    true
                }
                (None, axis) => return labels::check_is_data(table, axis).map(|()| false),
            })
        })?;
    }
    let is_wall = |square| {
        board_size.is_some_and(|size| size.contains(square)) && board.is_some_and(|board| !board.is_open(square))
    };
    let delimiter = table.delimiter;
    let parse_cost = |square, cell: Token| {
        let value = match number::parse_cell(text, cell, delimiter) {
            Ok(integer @ Some(Number::Integer(_))) => integer,
            _ if is_wall(square) => Some(Number::Integer(0)),
            other => other?,
        };
        value.ok_or_else(|| text.make_value_error(cell, quantity.describe_expected()))
    };
    let size = match is_digit_block(table.body, board_size.or(header.map(|header| header.size)))? {
        true => visit_digits(&table, visit)?,
        false => table.visit_cells(
            #[inline(always)]
            |square, cell| match number::parse_digits(cell.text) {
                Some(integer) => visit(square, cell.offset, Number::Integer(integer)),
                None => visit(square, cell.offset, parse_cost(square, cell)?),
            },
        )?,
    };
    // A board, a size header or column names give the column count. Otherwise the last column can be missing values.
    if let Some(row) = table.body.rows().next().filter(|row| first_row.is_some_and(|first| first.offset == row.offset))
        && board_size.is_none()
        && text.extension.is_table()
        && table.body.rows().all(|row| has_trailing_delimiter(row, delimiter))
    {
        let message = "found a delimiter at the end of every row: if the last column is empty, fill it (inf is a wall); \
                       otherwise, remove those delimiters";
        return Err(text.make_error(row.offset + row.text.len(), message));
    }
    header.map_or(Ok(()), |header| header.check_size(text, size)).map(|()| size)
}

fn has_trailing_delimiter(row: Line, delimiter: Option<u8>) -> bool {
    row.text[row.text.trim_end_matches(is_separator).len()..].contains(char::from(delimiter.unwrap_or(b',')))
}

fn are_digit_rows(body: Body) -> bool {
    body.rows().all(|row| row.text.trim_matches(is_separator).bytes().all(|byte| byte.is_ascii_digit()))
}

/// Whether each digit of `body` is a cost, as opposed to each line. Fails if both are plausible.
fn is_digit_block(body: Body, expected: Option<Size>) -> Result<bool> {
    let mut rows = body.rows().filter_map(|row| row.tokens().next());
    let Some(first) = rows.next().filter(|_| are_digit_rows(body)) else { return Ok(false) };
    if let Some(size) = expected {
        return Ok(size.cols > 1);
    }
    let (width, row_count) = (first.text.len(), body.rows().count());
    if body.rows().filter_map(|row| row.tokens().next()).take(2).all(|row| row.text.len() >= MIN_BLOCK_WIDTH) {
        return Ok(true);
    } else if width == 1 || rows.any(|row| row.text.len() != width) {
        return Ok(false);
    }
    let is_square_block = width >= MIN_SQUARE_BLOCK_WIDTH && row_count == width;
    if is_square_block || body.text.extension.is_table() {
        return Ok(is_square_block);
    }
    let message = format!(
        "found rows of {width} digits, which can be one cost per digit or one cost per line: \
         add the first line \"{row_count} {width}\" for the former, or \"{row_count} 1\" for the latter"
    );
    Err(body.text.make_error(first.offset, message))
}

/// Calls `visit` for each digit of a block of digits, and returns the size.
fn visit_digits(table: &Table, mut visit: impl FnMut(Square, usize, Number) -> Result<()>) -> Result<Size> {
    let (text, mut size) = (table.body.text, Size { rows: 0, cols: 0 });
    for line in table.body.lines() {
        let Some(row) = line.tokens().next() else {
            table.check_blank_line(line)?;
            continue;
        };
        if size.rows > 0 && row.text.len() != size.cols as usize {
            return Err(text.make_row_length_error(row.offset, row.text.len(), size.cols as usize));
        }
        for (column, digit) in row.text.bytes().enumerate() {
            visit(Square::new(size.rows, column as i64), row.offset + column, Number::Integer((digit - b'0').into()))?;
        }
        size = Size { rows: size.rows + 1, cols: row.text.len() as i64 };
    }
    Ok(size)
}
