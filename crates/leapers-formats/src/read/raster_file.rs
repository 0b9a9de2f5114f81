//! Reads a raster in either format, and turns one into a board.

use leapers::{Board, Number};

use super::legend::{Alphabet, Legend, WALL};
use super::raster::{Raster, create_nodata_test};
use super::value_summary::ValueSummary;
use super::values::GridValues;
use super::{BoardFile, Options, Source, ascii_grid, geotiff, sidecars};
use crate::{Error, Result};

/// Whether `source` is a TIFF or an ESRI ASCII grid.
pub fn is_raster(source: &Source) -> bool {
    geotiff::is_tiff(source) || ascii_grid::is_ascii_grid(source)
}

pub(super) fn read_raster(source: &Source, options: &Options) -> Result<Raster> {
    let read = if geotiff::is_tiff(source) { geotiff::read_geotiff } else { ascii_grid::read_ascii_grid };
    let mut raster = read(source, options)?;
    sidecars::apply_sidecars(source, options, &mut raster).map(|()| raster)
}

/// Nodata is a wall, and the other values are as in any grid.
pub(super) fn read_raster_board(source: &Source, options: &Options) -> Result<BoardFile> {
    const INVALID: u8 = u8::MAX;
    let (Raster { size, values, nodata, georeference, band_count }, mut legend) =
        (read_raster(source, options)?, Legend::for_values(options, Alphabet::Digits, false)?);
    if matches!(values, GridValues::F32(_)) {
        legend.round_to_f32();
    }
    let (is_nodata, mut summary, mut has_listed_value) =
        (create_nodata_test(&values, [nodata, options.nodata]), ValueSummary::default(), false);
    let mut previous = (f64::NAN, WALL);
    let mask = values.map_to_bytes(|value| {
        if value != previous.0 && !is_nodata(value) {
            previous = (value, legend.classify_value(Number::Float(value)).unwrap_or(INVALID));
            has_listed_value |= legend.is_listed_kind(previous.1);
            summary.extend([Number::Float(value)]);
        }
        if value == previous.0 { previous.1 } else { WALL }
    })?;
    if mask.contains(&INVALID) {
        let [cost, elevation] = ["cost", "elevation"].map(|name| options.interface.format_option(name));
        let (expected, all_open) = (legend.describe_expected(), options.interface.format_assignment("open", "..inf"));
        let advice = format!(
            "if they are costs or heights, give the file as {cost} or {elevation}; if only nodata is a wall, add {all_open}"
        );
        return Err(Error::input(&source.name, format!("found the values {summary}, expected {expected}; {advice}")));
    } else if !has_listed_value {
        summary.check_unmatched_list(&source.name, options)?;
    }
    let board = Board::from_mask(size.rows, size.cols, &mask)?;
    let file = BoardFile { wall_convention: legend.describe_wall_convention(), ..board.into() };
    file.with_raster_header(&source.name, georeference, band_count)
}
