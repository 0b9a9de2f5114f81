//! Formats that no reader supports, each with the conversion that makes it readable.

use super::extension::get_lowercase_extension;
use super::{Source, Text, image};
use crate::{Error, Result};

/// The number of leading bytes that identify a format.
const HEAD_LENGTH: usize = 1024;

/// Decodes `source` as text, or fails if it is in an unsupported format.
pub(super) fn decode_supported_text<'a>(source: &'a Source) -> Result<Text<'a>> {
    let make_error = |description: &str| Err(Error::input(&source.name, format!("found {description}")));
    if let Some(description) = describe_binary(source) {
        return make_error(description);
    }
    let text = source.decode_text();
    let head = &text.content[..text.content.floor_char_boundary(HEAD_LENGTH)];
    describe_markup(head).or_else(|| describe_extension(&source.name)).map_or(Ok(text), make_error)
}

/// Covers files whose content was not recognised, so that they are not read as character maps.
fn describe_extension(name: &str) -> Option<&'static str> {
    Some(match get_lowercase_extension(name).as_str() {
        "json" | "geojson" => JSON_DESCRIPTION,
        "tif" | "tiff" => {
            "no TIFF header, which the extension implies: export the raster again or, if it is text, rename it to .txt"
        }
        "npy" => "text in an .npy file, expected NumPy's binary format: save it with np.save, or rename it to .txt",
        "png" | "bmp" | "gif" | "jpg" | "jpeg" | "pbm" | "pgm" | "ppm" => {
            "no image header, which the extension implies: export the image again or, if it is text, rename it to .txt"
        }
        _ => return None,
    })
}

fn describe_binary(source: &Source) -> Option<&'static str> {
    let head = &source.bytes[..source.bytes.len().min(HEAD_LENGTH)];
    let has_signature = |part: &[u8]| memchr::memmem::find(head, part).is_some();
    Some(match head {
        _ if matches!(
            get_lowercase_extension(&source.name).as_str(),
            "vrt" | "img" | "bil" | "hgt" | "jp2" | "adf" | "sdat"
        ) =>
        {
            "a raster format other than GeoTIFF and ESRI ASCII: convert it with gdal_translate FILE converted.tif"
        }
        [b'P', b'K', 3, 4, ..] if has_signature(b".npy") => "an .npz archive: save the one array with np.save",
        [b'P', b'K', 3, 4, ..] if has_signature(b".xml") || has_signature(b"xl/") || has_signature(b"opendocument") => {
            SPREADSHEET_DESCRIPTION
        }
        [0xd0, 0xcf, 0x11, 0xe0, ..] => SPREADSHEET_DESCRIPTION,
        [b'P', b'K', 3, 4, ..] | [0x1f, 0x8b, ..] => "a compressed file: unpack it first",
        [b'I', b'I', b'*', 0, ..] | [b'M', b'M', 0, b'*', ..] => "a TIFF image, expected text",
        [0x89, b'H', b'D', b'F', ..] | [b'C', b'D', b'F', 1 | 2 | 5, ..] => {
            "NetCDF or HDF: convert it with gdal_translate FILE converted.tif"
        }
        [b'S', b'Q', b'L', b'i', b't', b'e', b' ', ..] | [0, 0, 0x27, 0x0a, ..] => {
            "a GeoPackage or a shapefile: convert points with ogr2ogr points.geojson FILE, or a raster with gdal_translate"
        }
        [b'R', b'I', b'F', b'F', ..] if has_signature(b"WEBP") => "a WebP image: save it as PNG",
        _ if image::detect_format(source).is_some() => {
            "an image, which can only be a board: save its values as npy or CSV"
        }
        _ => return None,
    })
}

const JSON_DESCRIPTION: &str = "JSON: save its rows as CSV, one line per row and without brackets, or as npy";
const SPREADSHEET_DESCRIPTION: &str = "a workbook, such as .xlsx: save the sheet as CSV";

fn describe_markup(head: &str) -> Option<&'static str> {
    let compact_text: String = head.split_whitespace().collect();
    let is_xml = compact_text.starts_with("<?xml")
        || compact_text.starts_with("<mapversion")
        || compact_text.starts_with("<svg");
    let within_brackets = compact_text.trim_start_matches(['[', '{']);
    let starts_value = within_brackets
        .starts_with(|first: char| first == '"' || first == '-' || first.is_ascii_digit())
        || ["true", "false"].iter().any(|literal| within_brackets.starts_with(literal));
    Some(match () {
        () if head.contains('\0') => "bytes that are not UTF-8 text: save it as text, CSV, npy or PNG",
        () if is_xml && compact_text.contains("<map") => "a Tiled map (.tmx): export its tile layer as CSV",
        () if is_xml => "XML, such as SVG: save a drawing as PNG, or a table as CSV",
        () if within_brackets.len() < compact_text.len() && starts_value && compact_text.contains([',', ':']) => {
            JSON_DESCRIPTION
        }
        () => return None,
    })
}
