//! Files of points: GeoJSON, a table with `x` and `y` columns, or a list of squares.

use leapers::Square;
use serde_json::Value;

use super::body::Body;
use super::pair_columns::PairColumns;
use super::table::Table;
use super::{BoardFile, Source, Text, number, pairs};
use crate::geo::Point;
use crate::{Error, Interface, Result, memory};

pub struct PointFile {
    pub squares: Vec<Square>,
    /// Whether it holds map coordinates, and not rows and columns.
    pub has_coordinates: bool,
}

/// Reads the squares of `file`'s board that `source` lists. `snap_distance` is as for [`BoardFile::locate_point`].
pub fn read_points(source: &Source, file: &BoardFile, snap_distance: Option<f64>) -> Result<PointFile> {
    let (text, mut squares) = (source.decode_text(), Vec::new());
    let mut add_point =
        |point| memory::try_push(&mut squares, file.locate_point(point, snap_distance, Interface::Command)?);
    let mut table = Table::new(Body::new(&text).without_comments());
    if text.content.trim_start().starts_with('{') {
        visit_geojson(&text, file, add_point)?;
    } else if let Some(columns) =
        file.georeference.as_ref().and_then(|_| PairColumns::read_coordinate_header(&mut table))
    {
        for row in table.body.rows() {
            let mut cells = table.split_row(row).collect();
            columns.select_cells(&text, row, &mut cells)?;
            let parse_coordinate = |cell| {
                number::parse_cell(&text, cell, table.delimiter)?
                    .ok_or_else(|| text.make_value_error(cell, "a coordinate"))
            };
            let point = [parse_coordinate(cells[0])?.to_f64(), parse_coordinate(cells[1])?.to_f64()];
            add_point(point).map_err(|cause| text.make_error(row.offset, cause))?;
        }
    } else {
        let squares = pairs::read_sites(source, &file.board).map_err(|error| match error {
            Error::Input { location, message } if file.georeference.is_some() => {
                Error::input(location, message + "; for map coordinates, the first line must name the columns x and y")
            }
            other => other,
        })?;
        return Ok(PointFile { squares, has_coordinates: false });
    }
    Ok(PointFile { squares, has_coordinates: true })
}

fn visit_geojson(text: &Text, file: &BoardFile, mut visit: impl FnMut(Point) -> Result<()>) -> Result<()> {
    let root: Value = serde_json::from_str(&text.content)
        .map_err(|cause| Error::input(text.name, format!("found invalid JSON: {cause}")))?;
    let raster_code = file.georeference.as_ref().and_then(|georeference| georeference.keys.get_epsg_code());
    let code = root["crs"]["properties"]["name"].as_str().and_then(parse_epsg_code);
    if let Some((code, expected)) = code.zip(raster_code).filter(|(code, expected)| code != expected) {
        let advice = format!("convert them with ogr2ogr -t_srs EPSG:{expected}");
        return Err(Error::input(
            text.name,
            format!("found points in EPSG:{code}, expected EPSG:{expected} like the raster: {advice}"),
        ));
    }
    for (index, feature) in
        root["features"].as_array().map_or(std::slice::from_ref(&root), Vec::as_slice).iter().enumerate()
    {
        let make_error = |message: String| Error::input(format!("{}, feature {index}", text.name), message);
        let geometry = feature.get("geometry").unwrap_or(feature);
        let positions = match (geometry["type"].as_str(), &geometry["coordinates"]) {
            (Some("Point"), position) => std::slice::from_ref(position),
            (Some("MultiPoint"), Value::Array(positions)) => positions,
            (kind, _) => {
                return Err(make_error(format!(
                    "found {}, expected a Point or a MultiPoint",
                    kind.map_or("no geometry".into(), crate::error::quote)
                )));
            }
        };
        for position in positions {
            let point = position[0]
                .as_f64()
                .zip(position[1].as_f64())
                .ok_or_else(|| make_error("found a position that is not two numbers".into()))?;
            visit(point.into()).map_err(|cause| make_error(cause.to_string()))?;
        }
    }
    Ok(())
}

/// Reads a name such as `urn:ogc:def:crs:EPSG::32717`.
fn parse_epsg_code(name: &str) -> Option<u16> {
    if name.ends_with("CRS84") {
        Some(4326)
    } else {
        name.contains("EPSG").then(|| name.rsplit(':').next()?.parse().ok())?
    }
}
