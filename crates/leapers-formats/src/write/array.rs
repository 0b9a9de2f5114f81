//! A two-dimensional array of numbers, in any numeric format.

use std::io::{self, Write};

use leapers::{Distance, PathCounts, Size, Square};

use super::{Printer, json, npy, text};
use crate::{Error, Result, memory};

#[derive(Clone, Copy)]
pub enum ArrayFormat {
    /// Text, with this separator within a row.
    Table(u8),
    Json,
    Npy,
}

/// What an array holds, and where it is.
#[derive(Clone, Copy)]
pub struct ArrayHeader {
    /// Its key in JSON.
    pub name: &'static str,
    pub size: Size,
    /// Its top left square, on the infinite board.
    pub origin: Option<Square>,
}

/// `values` is in row-major order.
pub fn write_array<T: Distance>(
    out: &mut Printer,
    format: ArrayFormat,
    header: ArrayHeader,
    values: &[T],
) -> Result<()> {
    let column_count = header.size.cols as usize;
    Ok(match format {
        ArrayFormat::Table(separator) => text::write_table(out, values, column_count, separator),
        ArrayFormat::Json => json::write_array(out, header, |out| out.write_rows(values, column_count, b',', b"],[")),
        ArrayFormat::Npy => npy::write_array(out, header.size, values),
    }?)
}

/// JSON holds the counts as strings, and npy as int64, which fails for a larger count.
pub fn write_counts(out: &mut Printer, format: ArrayFormat, header: ArrayHeader, counts: &PathCounts) -> Result<()> {
    let write_rows = |out: &mut Printer, quote: &str, separator: char, row_separator: &str| -> io::Result<()> {
        for (index, count) in counts.iter().enumerate() {
            match index % header.size.cols as usize {
                0 if index == 0 => {}
                0 => out.write_all(row_separator.as_bytes())?,
                _ => write!(out, "{separator}")?,
            }
            write!(out, "{quote}{count}{quote}")?;
        }
        Ok(())
    };
    Ok(match format {
        ArrayFormat::Table(separator) => write_rows(out, "", separator.into(), "\n").and_then(|()| writeln!(out)),
        ArrayFormat::Json => json::write_array(out, header, |out| write_rows(out, "\"", ',', "],[")),
        ArrayFormat::Npy => npy::write_array(out, header.size, &convert_to_int64(counts)?),
    }?)
}

/// Fails if a count does not fit.
pub fn convert_to_int64(counts: &PathCounts) -> Result<Vec<i64>> {
    let values = memory::try_collect(counts.iter().map(|count| i64::try_from(count).unwrap_or(i64::UNREACHED)))?;
    let Some(index) = values.iter().position(|&value| value == i64::UNREACHED) else { return Ok(values) };
    let square = counts.origin() + (counts.size().square(index) - Square::default());
    Err(Error::Argument(format!(
        "the count at {square} is past the limit of 2^63 - 1 for npy and tif: write text, csv or json instead"
    )))
}
