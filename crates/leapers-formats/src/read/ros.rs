//! ROS occupancy maps: a YAML file that names an image, and defines which of its pixels are free.

use std::collections::HashMap;
use std::path::Path;

use leapers::Board;
use yaml_rust2::parser::{Event, Parser};

use super::image::Raster;
use super::{BoardFile, Options, Source, Text};
use crate::error::quote;
use crate::geo::{GeoKeys, Georeference};
use crate::{Error, Result};

/// The level that map savers write for unknown space in trinary mode. Its occupancy, 0.196, is below the
/// `free_thresh` of 0.25 that nav2's saver writes, so the thresholds alone would make it free.
const UNKNOWN_LEVEL: u8 = 205;
/// A map's YAML has about seven keys, and may have comments.
const MAX_SCANNED_BYTES: usize = 16 << 10;

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Trinary,
    Scale,
    /// A pixel's level is its occupancy in percent.
    Raw,
}

/// Whether `text` has the key `image`, in block or flow style.
pub(super) fn is_map(text: &str) -> bool {
    let lines = text[..text.floor_char_boundary(MAX_SCANNED_BYTES)].split(['\n', '\r']);
    let entries = lines.filter(|line| !line.trim_start().starts_with('#')).flat_map(|line| line.split(['{', ',']));
    entries.filter_map(|entry| entry.split_once(':')).any(|(key, _)| key.trim().trim_matches(['"', '\'']) == "image")
}

pub(super) fn read_map(text: &Text, options: &Options) -> Result<BoardFile> {
    options.check_no_list(text.name, "a ROS map")?;
    options.check_no_spaces(text.name, "a ROS map")?;
    let scalars =
        parse_scalars(text).map_err(|cause| Error::input(text.name, format!("found invalid YAML: {cause}")))?;
    let get_value = |key: &str| scalars.get(key).map(String::as_str);
    let make_value_error = |key: &str, expected: &str| {
        let actual = get_value(key).map_or("nothing".into(), quote);
        Error::input(text.name, format!("found {actual} as the ROS map's {key}, expected {expected}"))
    };
    let parse_threshold = |key: &str| {
        let threshold = get_value(key).and_then(|value| value.parse::<f64>().ok());
        threshold
            .filter(|value| (0.0..=1.0).contains(value))
            .ok_or_else(|| make_value_error(key, "a number from 0 to 1"))
    };
    let image_name = get_value("image").ok_or_else(|| make_value_error("image", "the name of an image file"))?;
    let mode = match get_value("mode").map(str::to_lowercase).as_deref() {
        None | Some("trinary") => Mode::Trinary,
        Some("scale") => Mode::Scale,
        Some("raw") => Mode::Raw,
        _ => return Err(make_value_error("mode", "trinary, scale or raw")),
    };
    let is_negated = match get_value("negate").map(str::to_lowercase).as_deref() {
        None | Some("0" | "false" | "no" | "off") => false,
        Some("1" | "true" | "yes" | "on") => true,
        _ => return Err(make_value_error("negate", "0 or 1")),
    };
    let is_free: [bool; 256] = if mode == Mode::Raw {
        std::array::from_fn(|level| level == 0)
    } else {
        let (free_threshold, occupied_threshold) =
            (parse_threshold("free_thresh")?, parse_threshold("occupied_thresh")?);
        std::array::from_fn(|level| {
            let occupancy = (if is_negated { level } else { 255 - level }) as f64 / 255.0;
            let is_unknown = mode == Mode::Trinary && level == usize::from(UNKNOWN_LEVEL);
            occupancy < free_threshold && occupancy <= occupied_threshold && !is_unknown
        })
    };
    let path = options.directory.unwrap_or(Path::new("")).join(image_name);
    let raster = match options.attachments {
        Some(attachments) => {
            let image = attachments.iter().find(|source| path.file_name().is_some_and(|name| *name == *source.name));
            Raster::decode(
                image.ok_or_else(|| make_value_error("image", "a file that is opened with it: select both"))?,
                options,
            )
        }
        None if path.is_file() => Raster::decode(&Source::from_file(&path)?, options),
        None => Err(make_value_error("image", &format!("the name of a file: there is none at {path:?}"))),
    }?;
    let size = raster.size;
    let mask = raster.map_pixels(|[red, green, blue, alpha]| {
        let mean_level = (usize::from(red) + usize::from(green) + usize::from(blue) + 1) / 3;
        // As in nav2, a pixel that is not opaque is unknown, except in raw mode.
        u8::from(is_free[mean_level] && (alpha == 255 || mode == Mode::Raw))
    });
    let board = Board::from_mask(size.rows, size.cols, &mask)?;
    let georeference = get_value("resolution")
        .zip(get_value("origin"))
        .and_then(|(resolution, origin)| parse_georeference(resolution, origin, size.rows));
    Ok(BoardFile { piece: Some("octile".into()), image: Some(path), georeference, ..board.into() })
}

/// `origin` is the x, y and yaw of the bottom left corner. A rotated map has no georeference.
fn parse_georeference(resolution: &str, origin: &str, row_count: i64) -> Option<Georeference> {
    let step = resolution.parse::<f64>().ok().filter(|&step| step > 0.0)?;
    let values: Vec<f64> = origin.split_whitespace().map(str::parse).collect::<Result<_, _>>().ok()?;
    let ([left, bottom] | [left, bottom, 0.0]) = values[..] else { return None };
    let georeference = Georeference::from_transform(
        [step, 0.0, left, 0.0, -step, bottom + row_count as f64 * step],
        GeoKeys::default(),
    );
    Some(Georeference { sets_lengths: false, ..georeference.ok()? })
}

/// The top-level keys whose values are scalars, and `origin`, whose list is joined by spaces. No tree is built, since aliases can make one of any size.
fn parse_scalars(text: &Text) -> Result<HashMap<String, String>, yaml_rust2::ScanError> {
    let (mut parser, mut scalars) = (Parser::new_from_str(&text.content), HashMap::new());
    let (mut depth, mut key, mut list_key) = (0, None, None::<String>);
    loop {
        match parser.next_token()?.0 {
            Event::StreamEnd => return Ok(scalars),
            Event::MappingStart(..) | Event::SequenceStart(..) => (depth, list_key) = (depth + 1, key.take()),
            Event::MappingEnd | Event::SequenceEnd => depth -= 1,
            Event::Scalar(scalar, ..) if depth == 1 => match key.take() {
                Some(key) => drop(scalars.insert(key, scalar)),
                None => key = Some(scalar),
            },
            Event::Scalar(scalar, ..) if let Some(name) = list_key.as_ref().filter(|name| *name == "origin") => {
                scalars.entry(name.clone()).or_default().extend([" ", &scalar]);
            }
            _ => key = None,
        }
    }
}
