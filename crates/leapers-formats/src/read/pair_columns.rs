//! The header of a file of pairs or of sites, which says which column holds which coordinate.

use super::body::Line;
use super::labels::{self, Axis, Counter};
use super::table::Table;
use super::{Text, Token};
use crate::{Result, memory};

const ENDPOINT_NAMES: [&[&str]; 2] =
    [&["start", "from", "source", "src", "origin", "s"], &["goal", "to", "target", "dst", "destination", "end", "g"]];
/// `x` and `y` are absent, since `x` is the row in some sources and the column in others.
const AXIS_NAMES: [&[&str]; 2] = [&["row", "r"], &["column", "col", "c"]];
const COORDINATE_NAMES: [&[&str]; 2] =
    [&["x", "lon", "lng", "long", "longitude", "easting"], &["y", "lat", "latitude", "northing"]];
const COST_NAMES: [&str; 4] = ["cost", "weight", "length", "distance"];
/// The prefixes of the names that pandas, R and polars give to unnamed columns.
const DEFAULT_PREFIXES: [&str; 4] = ["", "v", "x", "column"];

/// Bounds on the part of a header that is searched.
const MAX_NAME_COUNT: usize = 1024;
const MAX_NAME_LENGTH: usize = 64;

pub(super) struct PairColumns {
    /// The columns of `R1 C1 R2 C2`, of the start and the goal, or of a site's `R C`; and then of a link's cost.
    indices: Vec<usize>,
    column_count: usize,
}

impl PairColumns {
    /// Removes the header from `table`, if it has one. Each row has `square_count` squares: 1 or 2.
    pub fn read_header(table: &mut Table, square_count: usize, has_cost: bool) -> Result<Option<Self>> {
        let (text, mut rows, mut cells) = (table.body.text, table.body.rows(), Vec::new());
        let Some(first) = rows.next() else { return Ok(None) };
        table.split_row(first).try_for_each(|cell| memory::try_push(&mut cells, cell))?;
        let second = rows.next();
        let counter = Counter::detect(Axis::Header, cells.iter().copied());
        if square_count == 2
            && cells.len() == 4 + usize::from(has_cost)
            && counter.is_some_and(|counter| counter.start == 0)
            && table.is_delimited(first)
            && second.is_some()
        {
            let message = "found a first row that counts 0,1,2,3, as a data frame's header does: if it is one, \
                           save with header=False; if it is a pair, add the first line r1,c1,r2,c2";
            return Err(text.make_error(first.offset, format!("{message}{}", if has_cost { ",cost" } else { "" })));
        }
        let has_corner = cells.first().is_some_and(|cell| cell.text.is_empty());
        let is_named = cells.iter().skip(has_corner.into()).all(|cell| labels::is_name(cell.text));
        if !is_named && !has_corner {
            return Ok(None);
        }
        let names: Vec<String> = cells.iter().take(MAX_NAME_COUNT).map(|cell| normalise_name(cell.text)).collect();
        let named_indices = if square_count == 1 { find_site_columns(&names) } else { find_named_columns(&names) };
        let named_indices = named_indices.and_then(|mut indices| {
            if has_cost {
                indices.push(find_unique_column(&names, |name| COST_NAMES.contains(&name))?);
            }
            Some(indices)
        });
        let Some(indices) =
            named_indices.or_else(|| find_default_columns(&names, 2 * square_count + usize::from(has_cost)))
        else {
            if !is_named || cells.len() < 2 * square_count {
                return Ok(None);
            }
            let example = if square_count == 1 {
                "row,col"
            } else if has_cost {
                "r1,c1,r2,c2,cost"
            } else {
                "r1,c1,r2,c2"
            };
            let expected = format!(
                "column names that identify rows and columns (not map coordinates), such as {example} in any order: \
                 rename them or, if this is a title line, remove it"
            );
            return Err(text.make_unexpected_error(first.offset, first.text, &expected));
        };
        Ok(Some(Self::remove_header(table, &indices, cells.len())))
    }

    /// Removes the header from `table`, if it names map coordinates. `x` and `y` take precedence over other names.
    pub fn read_coordinate_header(table: &mut Table) -> Option<Self> {
        let first = table.body.rows().next()?;
        let names: Vec<String> =
            table.split_row(first).take(MAX_NAME_COUNT).map(|cell| normalise_name(cell.text)).collect();
        let [x, y] = COORDINATE_NAMES
            .map(|axis| axis.iter().find_map(|expected| find_unique_column(&names, |name| name == *expected)));
        Some(Self::remove_header(table, &[x?, y?], names.len()))
    }

    fn remove_header(table: &mut Table, indices: &[usize], name_count: usize) -> Self {
        // R's write.table quotes its names, and has none for the index.
        let is_quoted = table.body.rows().next().is_some_and(|row| row.text.starts_with('"'));
        table.body = table.body.without_first_row();
        let row_length = table.body.rows().next().map_or(0, |row| table.split_row(row).count());
        let shift = usize::from(is_quoted && row_length == name_count + 1);
        Self { indices: indices.iter().map(|index| index + shift).collect(), column_count: name_count + shift }
    }

    /// Reduces `cells`, which are those of `row`, to the pair's cells in standard order.
    pub fn select_cells(&self, text: &Text, row: Line, cells: &mut Vec<Token>) -> Result<()> {
        if cells.len() > self.column_count || self.indices.iter().any(|&index| index >= cells.len()) {
            return Err(text.make_row_length_error(row.offset, cells.len(), self.column_count));
        }
        *cells = self.indices.iter().map(|&index| cells[index]).collect();
        Ok(())
    }
}

fn normalise_name(name: &str) -> String {
    name.chars()
        .filter(|character| character.is_alphanumeric())
        .take(MAX_NAME_LENGTH)
        .collect::<String>()
        .to_lowercase()
}

fn find_unique_column(names: &[String], is_match: impl Fn(&str) -> bool) -> Option<usize> {
    let mut matches = (0..names.len()).filter(|&index| is_match(&names[index]));
    matches.next().filter(|_| matches.next().is_none())
}

/// Matches names such as `row` and `col`.
fn find_site_columns(names: &[String]) -> Option<Vec<usize>> {
    AXIS_NAMES.iter().map(|axis| find_unique_column(names, |name| axis.contains(&name))).collect()
}

/// Matches names such as `r1`, `start_row` and `col_to`, or `start` and `goal`.
fn find_named_columns(names: &[String]) -> Option<Vec<usize>> {
    let find_column = |endpoint: usize, number: &str, axes: &[&str]| {
        let is_endpoint = |part: &str| part == number || ENDPOINT_NAMES[endpoint].contains(&part);
        let is_match = |name: &str| {
            axes.iter().any(|axis| name.strip_prefix(axis).into_iter().chain(name.strip_suffix(axis)).any(is_endpoint))
        };
        find_unique_column(names, is_match)
    };
    let find_coordinates = |numbers: [&str; 2]| -> Option<Vec<usize>> {
        (0..4).map(|index| find_column(index / 2, numbers[index / 2], AXIS_NAMES[index % 2])).collect()
    };
    let find_squares = || (0..2).map(|endpoint| find_column(endpoint, ENDPOINT_NAMES[endpoint][0], &[""])).collect();
    find_coordinates(["1", "2"]).or_else(|| find_coordinates(["0", "1"])).or_else(find_squares)
}

/// Matches `V1` to `V4`, `column_0` to `column_3` and the like, after an optional index.
fn find_default_columns(names: &[String], column_count: usize) -> Option<Vec<usize>> {
    let index_length = usize::from(matches!(names.first()?.as_str(), "" | "index"));
    let is_match = |prefix: &str, start: usize| {
        names[index_length..]
            .iter()
            .cloned()
            .eq((start..start + column_count).map(|number| format!("{prefix}{number}")))
    };
    let is_default = DEFAULT_PREFIXES.iter().any(|prefix| is_match(prefix, 0) || is_match(prefix, 1));
    is_default.then(|| (index_length..names.len()).collect())
}
