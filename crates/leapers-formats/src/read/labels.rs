//! The labels that R, pandas and polars save with a table: a header row and an index column.

use leapers::Size;

use super::body::is_separator;
use super::table::Table;
use super::{Token, number};
use crate::Result;

/// Values that represent missing data, and so are not column names.
const MISSING_VALUES: [&str; 5] = ["na", "n/a", "null", "none", "missing"];
const INDEX_NAMES: [&str; 7] = ["index", "id", "row", "row_nr", "rowid", "rowname", "unnamed: 0"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Axis {
    Header,
    Index,
}

/// A first row or column of consecutive integers from 0 or 1, which can be either labels or data.
#[derive(Clone, Copy)]
pub(super) struct Counter {
    pub axis: Axis,
    pub start: i64,
    length: usize,
}

impl Counter {
    pub fn detect<'a>(axis: Axis, cells: impl Iterator<Item = Token<'a>>) -> Option<Self> {
        let mut values = cells.map(|cell| number::parse_number(cell.text)?.as_integer());
        let start = values.next()?.filter(|start| matches!(start, 0 | 1))?;
        let length =
            values.zip(start + 1..).try_fold(1, |length, (value, next)| (value? == next).then_some(length + 1));
        Some(Self { axis, start, length: length? })
    }

    /// Whether it is longer than `0,1`, which is common as data.
    pub fn is_long(self) -> bool {
        self.length >= 3
    }
}

/// Removes the header and the index from `table`. The `expected` size of the data decides an ambiguous corner cell,
/// and `is_label` each ambiguous [`Counter`].
pub(super) fn skip_labels(
    table: &mut Table,
    expected: Option<Size>,
    mut is_label: impl FnMut(&mut Table, Counter) -> Result<bool>,
) -> Result<()> {
    let (text, data, mut rows) = (table.body.text, table.body.without_first_row(), table.body.rows());
    let (Some(first), Some(second)) = (rows.next(), rows.next()) else { return Ok(()) };
    let Some(corner) = table.split_row(first).next() else { return Ok(()) };
    let [header_length, row_length] = [first, second].map(|row| table.split_row(row).count());
    let is_delimited = table.is_delimited(second);
    // Without a delimiter, ordinary words are a title. Generated names are quoted or numbered.
    let is_title = !is_delimited
        && !text.extension.is_table()
        && !first.text.starts_with('"')
        && !table.split_row(first).all(|cell| cell.text.ends_with(|last: char| last.is_ascii_digit()));
    // Single letters can be markers, so they are names only as `a,b,c` above numbers.
    let is_alphabet = header_length >= 3
        && second.tokens().skip(1).all(|token| number::is_number(token.text))
        && table.split_row(first).zip('a'..).all(|(cell, letter)| cell.text.to_ascii_lowercase().parse() == Ok(letter));
    let is_named = !is_title && (is_alphabet || are_names(table.split_row(first)));

    let (values, padding) = second.text.split_at(second.text.trim_end_matches(is_separator).len());
    let padding_count = padding.bytes().filter(|&byte| Some(byte) == table.delimiter).count();
    if (is_named || corner.text.is_empty()) && (row_length + 1..=row_length + padding_count).contains(&header_length) {
        // The header shows that these trailing delimiters enclose cells.
        return Err(text.make_empty_cell_error(second.offset + values.len()));
    }
    let index = data.rows().filter_map(|row| row.tokens().next());
    let next_name = table.split_row(first).nth(1).map_or("", |cell| cell.text);
    let resolve_ambiguity = |message: &str| {
        expected.map(|size| size.cols + 1 == row_length as i64).ok_or_else(|| text.make_error(corner.offset, message))
    };
    let has_header_and_index = if header_length != row_length || row_length < 2 {
        // R's write.table omits the corner cell.
        header_length + 1 == row_length && is_named && is_sequence(index)
    } else if INDEX_NAMES.iter().any(|name| corner.text.eq_ignore_ascii_case(name)) {
        !is_title
    } else if corner.text.is_empty() {
        // Between semicolons, `1,5` is a number.
        table.split_row(first).skip(1).all(|cell| is_text(&cell.text.replace(',', ".")))
            || index.clone().all(|cell| is_text(cell.text))
            || Counter::detect(Axis::Index, index.clone())
                .is_some_and(|counter| counter.start == 0 || counter.is_long())
            || row_length > 2 && is_sequence(table.split_row(first).skip(1)) && is_sequence(index)
            || resolve_ambiguity(
                "found an empty cell in the corner: if the first row and column are labels, write index in it; \
                 if they are data, fill it (0 is a wall in a grid, and inf among costs)",
            )?
    } else if are_names(index.clone()) {
        is_named || are_names([corner].into_iter())
    } else if is_named {
        // A name from the same series as the next, as in `V1,V2`, is a data column's. R's own series starts at `V1`.
        let [corner_stem, next_stem] = [corner.text, next_name].map(|name| name.trim_end_matches(char::is_numeric));
        let may_be_index = !is_alphabet && corner_stem != next_stem && is_monotonic(index);
        may_be_index
            && (next_name == "V1"
                || resolve_ambiguity(
                    "found a named first column of sorted values, which can be an index or data: \
                     if it is an index, rename it to index; if it is data, remove the header line",
                )?)
    } else {
        are_names([corner].into_iter()) && is_sequence(table.split_row(first).skip(1)) && is_sequence(index)
    };
    if has_header_and_index {
        (table.body, table.has_index) = (data, true);
        return Ok(());
    }
    let header = Counter::detect(Axis::Header, table.split_row(first)).filter(|_| is_delimited);
    if header_length == row_length && (is_named || header.map_or(Ok(false), |header| is_label(table, header))?) {
        table.body = data;
    }
    let index = Counter::detect(Axis::Index, table.body.rows().filter_map(|row| row.tokens().next()));
    table.has_index = index.filter(|_| is_delimited).map_or(Ok(false), |index| is_label(table, index))?;
    Ok(())
}

/// Fails unless a first row or column that counts from 0 is evidently data: the next one is evenly spaced too.
pub(super) fn check_is_data(table: &mut Table, axis: Axis) -> Result<()> {
    let (body, size) = (table.body, table.measure_size());
    let cells: Vec<_> = match axis {
        Axis::Header => body.rows().nth(1).into_iter().flat_map(|row| row.tokens()).collect(),
        Axis::Index => body.rows().filter_map(|row| row.tokens().nth(1)).collect(),
    };
    let is_constant = cells.iter().all(|cell| cell.text == cells[0].text);
    (is_constant || is_sequence(cells.into_iter())).ok_or_else(|| {
        let (line, option) = if axis == Axis::Header { ("row", "header") } else { ("column", "index") };
        let advice = format!(
            "if it is labels, save with {option}=False; if it is data, add the first line \"{} {}\"",
            size.rows, size.cols
        );
        body.text.make_error(
            body.rows().next().map_or(0, |row| row.offset),
            format!("found a first {line} that counts 0,1,2: {advice}"),
        )
    })
}

/// Whether `cells` are labels such as `V1,V2`. Repeated words are data, and single letters can be markers.
fn are_names<'a>(cells: impl Iterator<Item = Token<'a>>) -> bool {
    let (mut previous, mut has_long_name) = ("", false);
    for Token { text, .. } in cells {
        if !is_name(text) || text == previous {
            return false;
        }
        (previous, has_long_name) = (text, has_long_name || text.chars().nth(1).is_some());
    }
    has_long_name
}

pub(super) fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| first.is_alphabetic() || first == '_') && is_text(text)
}

/// Whether `text` has a letter or a digit, and is neither a number nor a missing value.
fn is_text(text: &str) -> bool {
    text.contains(char::is_alphanumeric)
        && !number::is_number(text)
        && !MISSING_VALUES.iter().any(|missing| text.eq_ignore_ascii_case(missing))
}

/// Whether `cells` are at least two numbers in strictly ascending or descending order.
fn is_monotonic<'a>(cells: impl Iterator<Item = Token<'a>> + Clone) -> bool {
    let values = cells.map(|cell| number::parse_number(cell.text).map_or(f64::NAN, |value| value.to_f64()));
    values.clone().nth(1).is_some() && [f64::lt, f64::gt].iter().any(|compare| values.clone().is_sorted_by(compare))
}

/// Whether `cells` are consecutive numbers, or at least three evenly spaced ones such as coordinates.
fn is_sequence<'a>(cells: impl Iterator<Item = Token<'a>>) -> bool {
    let (mut previous, mut step, mut length) = (None::<f64>, None, 0);
    for cell in cells {
        let Some(value) = number::parse_number(cell.text).map(|value| value.to_f64()) else { return false };
        if let Some(difference) = previous.map(|previous| value - previous) {
            let step = *step.get_or_insert(difference);
            if !(0.999..1.001).contains(&(difference / step)) {
                return false;
            }
        }
        (previous, length) = (Some(value), length + 1);
    }
    length >= 3 || step.is_none_or(|step| step == 1.0)
}
