//! GeoTIFF. The `tiff` crate parses the directories and decodes each strip or tile.

mod fault;
mod metadata;
mod overlay;
mod pixels;

use leapers::Size;

use self::fault::{Fault, describe_error};
use super::raster::Raster;
use super::{Options, Source};
use crate::{Error, Result};

pub(super) fn is_tiff(source: &Source) -> bool {
    matches!(*source.bytes, [b'I', b'I', b'*' | b'+', 0, ..] | [b'M', b'M', 0, b'*' | b'+', ..])
}

pub(super) fn read_geotiff(source: &Source, options: &Options) -> Result<Raster> {
    let convert_error = |fault: Fault| describe_error(&source.name, fault);
    let bytes = &source.bytes[..];
    let (mut decoder, compression) = overlay::create_decoder(bytes).map_err(|error| convert_error(error.into()))?;
    let (column_count, row_count) = decoder.dimensions().map_err(|error| convert_error(error.into()))?;
    let size = Size { rows: row_count.into(), cols: column_count.into() };
    options.count_squares(&source.name, size)?;

    let layout = pixels::Layout::read(&mut decoder, compression, size, bytes.len()).map_err(convert_error)?;
    let (band_count, option) = (layout.band_count, options.interface.format_option("band"));
    let band = match options.band {
        _ if band_count == 1 => 1,
        Some(band) if (1..=band_count).contains(&band) => band,
        _ => {
            return Err(Error::input(
                &source.name,
                format!("found {band_count} bands: select one with {option}, from 1 to {band_count}"),
            ));
        }
    };
    let nodata = metadata::read_nodata(&mut decoder).map_err(convert_error)?;
    let georeference = metadata::read_georeference(&mut decoder).map_err(convert_error)?;
    metadata::check_values_are_plain(&mut decoder, nodata.is_some()).map_err(convert_error)?;
    let values = layout.read_band(&source.name, bytes, band - 1, nodata)?;
    Ok(Raster { size, values, nodata, georeference, band_count })
}
