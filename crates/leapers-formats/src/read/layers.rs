//! Adds a file of heights and a file of costs to a board.

use leapers::{Board, Size};

use super::number_grid::{self, Quantity};
use super::raster::{Raster, create_nodata_test};
use super::values::GridValues;
use super::{BoardFile, Options, Source, raster_file};
use crate::{Error, Result};

/// `file` with these heights and costs. Without `file`, the board is open and of their size. Each source is freed as
/// soon as possible.
pub fn add_layers(
    mut file: Option<BoardFile>,
    elevation: Option<Source>,
    cost: Option<Source>,
    options: &Options,
) -> Result<BoardFile> {
    let has_layer = elevation.is_some() || cost.is_some();
    for (source, quantity) in [(elevation, Quantity::Height), (cost, Quantity::Cost)] {
        if let Some(source) = source {
            file = Some(add_layer(file, source, quantity, options)?);
        }
    }
    let [cost, elevation, nodata, band] =
        ["cost", "elevation", "nodata", "band"].map(|name| options.interface.format_option(name));
    let file = file.ok_or_else(|| Error::Argument(format!("there is no board: give a file, {cost} or {elevation}")))?;
    if options.nodata.is_some() && !has_layer && file.band_count == 0 {
        return Err(Error::Argument(format!(
            "{nodata} applies only to a raster, to {cost} and to {elevation}: omit it"
        )));
    } else if let Some(number) = options.band.filter(|number| !(1..=file.band_count).contains(number)) {
        return Err(Error::Argument(format!("{band}: there is no raster with a band {number}; bands count from 1")));
    }
    Ok(file)
}

fn add_layer(file: Option<BoardFile>, source: Source, quantity: Quantity, options: &Options) -> Result<BoardFile> {
    let expected_size = file.as_ref().map(|file| file.board.field_size()).transpose()?;
    if !raster_file::is_raster(&source) {
        let mut grid = number_grid::read_grid(&source, file.as_ref().map(|file| &file.board), quantity, options)?;
        let mut file = prepare_file(file, grid.size, options)?;
        if options.nodata.is_some() {
            file.board = mask_nodata(&file.board, &grid.values, [options.nodata, None])?;
        }
        let values = std::mem::replace(&mut grid.values, GridValues::U8(Vec::new()));
        file.board = apply_values(&file.board, values, quantity).map_err(|cause| grid.locate_error(cause, options))?;
        return Ok(file);
    }
    let Raster { size, values, nodata, georeference, band_count } = raster_file::read_raster(&source, options)?;
    let name = source.name;
    drop(source.bytes);
    if let Some(expected) = expected_size.filter(|&expected| expected != size) {
        let georeference = file.as_ref().and_then(|file| file.georeference.as_ref());
        let advice = georeference
            .map(|grid| format!(": resample it with {}", grid.format_warp_command(expected)))
            .unwrap_or_default();
        return Err(Error::input(
            name,
            format!("found a raster of {size}, expected {expected} like the board{advice}"),
        ));
    }
    let mut file = prepare_file(file, size, options)?.with_raster_header(&name, georeference, band_count)?;
    let board = mask_nodata(&file.board, &values, [nodata, options.nodata])?;
    file.board = apply_values(&board, values, quantity).map_err(|cause| {
        let hint = |value: f64| match value == 0.0 {
            true => number_grid::format_zero_hint(options),
            false => format!(
                "to make such squares walls, give {}",
                options.interface.format_number_assignment("nodata", value)
            ),
        };
        match cause {
            leapers::Error::BadCost { cost, .. } => Error::input(name, format!("{cause}; {}", hint(cost as f64))),
            leapers::Error::BadFloatCost { cost: value, .. } | leapers::Error::BadElevation { height: value, .. } => {
                Error::input(name, format!("{cause}; {}", hint(value.to_f64())))
            }
            _ => cause.into(),
        }
    })?;
    Ok(file)
}

fn prepare_file(file: Option<BoardFile>, size: Size, options: &Options) -> Result<BoardFile> {
    let mut file = file.map_or_else(|| Board::open(size.rows, size.cols).map(BoardFile::from), Ok)?;
    file.board = options.zero_cost.iter().fold(file.board, |board, &zero_cost| board.with_zero_cost(zero_cost));
    Ok(file)
}

fn mask_nodata(board: &Board, values: &GridValues, nodata: [Option<f64>; 2]) -> Result<Board> {
    let is_nodata = create_nodata_test(values, nodata);
    Ok(board.with_mask(&values.map_to_bytes(|value| u8::from(!is_nodata(value)))?)?)
}

fn apply_values(board: &Board, values: GridValues, quantity: Quantity) -> leapers::Result<Board> {
    match quantity {
        Quantity::Cost => board.with_costs(&values.into_costs(board)?),
        Quantity::Height => values.add_as_elevation(board),
    }
}
