//! A path as GeoJSON, in the coordinates of its raster.

use std::io::{Result, Write};

use leapers::Path;
use serde_json::json;

use crate::geo::Georeference;

/// A collection of one LineString feature through the centers of the squares, or of none if there is no path.
pub fn write_path(out: &mut impl Write, path: Option<&Path>, georeference: &Georeference) -> Result<()> {
    write!(out, r#"{{"type":"FeatureCollection","#)?;
    let system_name = match georeference.keys.get_epsg_code() {
        Some(4326) => Some("urn:ogc:def:crs:OGC:1.3:CRS84".into()),
        Some(code) => Some(format!("urn:ogc:def:crs:EPSG::{code}")),
        None => georeference.keys.get_wkt().map(String::from),
    };
    if let Some(name) = system_name {
        write!(out, r#""crs":{{"type":"name","properties":{{"name":{}}}}},"#, json!(name))?;
    }
    write!(out, r#""features":["#)?;
    if let Some(Path { distance, squares }) = path {
        write!(
            out,
            r#"{{"type":"Feature","properties":{{"distance":{}}},"#,
            distance.as_integer().map_or(json!(distance.to_f64()), Into::into)
        )?;
        write!(out, r#""geometry":{{"type":"LineString","coordinates":["#)?;
        // A LineString needs two positions.
        for (index, &square) in squares.iter().cycle().take(squares.len().max(2)).enumerate() {
            out.write_all(if index == 0 { b"" } else { b"," })?;
            serde_json::to_writer(&mut *out, &georeference.compute_center(square))?;
        }
        write!(out, "]}}}}")?;
    }
    writeln!(out, "]}}")
}
