//! ESRI ASCII grids: a header of keys and values, and then the values of the squares, regardless of line breaks.

use std::collections::HashMap;

use leapers::{Number, Size};

use super::raster::Raster;
use super::values::GridValues;
use super::{Options, Source, Text, Token, number};
use crate::geo::{GeoKeys, Georeference};
use crate::{Error, Result};

const KEYS: [&str; 10] =
    ["ncols", "nrows", "xllcorner", "xllcenter", "yllcorner", "yllcenter", "cellsize", "dx", "dy", "nodata_value"];
const DEFAULT_NODATA: f64 = -9999.0;

pub(super) fn is_ascii_grid(source: &Source) -> bool {
    let head = encoding_rs::UTF_8.decode(&source.bytes[..source.bytes.len().min(64)]).0;
    head.split_whitespace().next().is_some_and(|word| KEYS[..2].iter().any(|key| word.eq_ignore_ascii_case(key)))
}

pub(super) fn read_ascii_grid(source: &Source, options: &Options) -> Result<Raster> {
    let text = source.decode_text();
    let to_token = |word| Token { text: word, offset: str::as_ptr(word).addr() - text.content.as_ptr().addr() };
    let (mut tokens, mut header) = (text.content.split_ascii_whitespace().map(to_token).peekable(), HashMap::new());
    while let Some(key) = tokens.peek().and_then(|token| KEYS.iter().find(|key| token.text.eq_ignore_ascii_case(key))) {
        let token = tokens.nth(1).ok_or_else(|| text.make_end_of_file_error(&format!("the value of {key}")))?;
        header.insert(*key, (token, parse_value(&text, token)?));
    }
    let data_offset = tokens.peek().map_or(text.content.len(), |token| token.offset);
    let make_missing_error =
        |key: &str| text.make_error(data_offset, format!("found no {key} in the header, expected it before this"));
    let get_side = |key: &str| {
        let &(token, value) = header.get(key).ok_or_else(|| make_missing_error(key))?;
        let range = 1..=leapers::MAX_SQUARES;
        value.as_integer().filter(|side| range.contains(side)).ok_or_else(|| text.make_range_error(token, key, range))
    };
    let size = Size { rows: get_side("nrows")?, cols: get_side("ncols")? };
    let square_count = options.count_squares(text.name, size)?;
    let get_float = |key: &str| header.get(key).map(|(_, value)| value.to_f64());
    let read_axis = |axis: char| {
        let step =
            get_float(&format!("d{axis}")).or(get_float("cellsize")).ok_or_else(|| make_missing_error("cellsize"))?;
        (step > 0.0)
            .ok_or_else(|| Error::input(text.name, format!("found the cell size {step}, expected a number above 0")))?;
        let (corner_key, center) = (format!("{axis}llcorner"), get_float(&format!("{axis}llcenter")));
        let corner = get_float(&corner_key).or(center.map(|center| center - step / 2.0));
        corner.map(|corner| (corner, step)).ok_or_else(|| make_missing_error(&corner_key))
    };
    let ((left, x_step), (bottom, y_step)) = (read_axis('x')?, read_axis('y')?);
    let transform = [x_step, 0.0, left, 0.0, -y_step, bottom + size.rows as f64 * y_step];
    let keys = options.read_sidecar(source, "prj")?.map(|sidecar| read_system(&sidecar.decode_text())).transpose()?;
    let georeference = Georeference::from_transform(transform, keys.unwrap_or_default());
    let georeference = Some(georeference.map_err(|found| Error::input(text.name, format!("found {found}")))?);

    let mut values = GridValues::I64(Vec::new());
    for index in 0..square_count {
        let make_error =
            || text.make_end_of_file_error(&format!("{square_count} values for {size}: there are only {index}"));
        values.push(parse_value(&text, tokens.next().ok_or_else(make_error)?)?)?;
    }
    if let Some(token) = tokens.next() {
        return Err(text.make_unexpected_error(
            token.offset,
            token.text,
            &format!("the end of the file after the values for {size}"),
        ));
    }
    let nodata = Some(get_float("nodata_value").unwrap_or(DEFAULT_NODATA));
    Ok(Raster { size, values, nodata, georeference, band_count: 1 })
}

/// Some locales write a decimal comma.
#[inline(always)]
fn parse_value(text: &Text, token: Token) -> Result<Number> {
    let value = number::parse_number(token.text).or_else(|| number::parse_number(&token.text.replacen(',', ".", 1)));
    value.ok_or_else(|| text.make_unexpected_error(token.offset, token.text, "a number"))
}

/// Reads a `.prj` file.
fn read_system(text: &Text) -> Result<GeoKeys> {
    let advice = "well-known text: convert the grid with gdal_translate to a GeoTIFF";
    let is_valid = text.content.contains('[') || text.content.trim().is_empty();
    is_valid.ok_or_else(|| text.make_unexpected_error(0, &text.content, advice))?;
    Ok(if text.content.contains('[') { GeoKeys::from_wkt(&text.content) } else { GeoKeys::default() })
}
