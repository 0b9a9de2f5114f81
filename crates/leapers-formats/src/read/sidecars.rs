//! The files beside a raster that change how GDAL reads it.

use super::raster::Raster;
use super::{Options, Source};
use crate::geo::GeoKeys;
use crate::{Error, Result};

pub(super) const UNSCALE_COMMAND: &str = "gdal_translate -unscale -ot Float32";
/// It resamples to a plain grid, in which every square without data is NaN.
pub(super) const WARP_COMMAND: &str = "gdalwarp -ot Float32 -dstnodata nan";

/// `command` converts the file, given its name and an output's.
pub(super) fn create_conversion_error(file_name: &str, found: &str, command: &str) -> Error {
    let quoted_name = shlex::try_quote(file_name).unwrap_or("FILE".into());
    let advice = format!("convert it with: {command} -co COMPRESS=DEFLATE {quoted_name} converted.tif");
    Error::input(file_name, format!("found {found}, which is not supported; {advice}"))
}

/// Whether GDAL's XML has a scale other than 1 or an offset other than 0, after the first and second of `prefixes`.
pub(super) fn has_scaling(xml: &str, prefixes: [&str; 2]) -> bool {
    prefixes
        .into_iter()
        .zip([1.0, 0.0])
        .any(|(prefix, identity)| list_numbers(xml, prefix).any(|value| value != identity))
}

/// The number in each element whose opening tag contains `prefix`.
fn list_numbers(xml: &str, prefix: &str) -> impl Iterator<Item = f64> {
    list_contents(xml, prefix).filter_map(|content| content.trim().parse().ok())
}

fn list_contents<'a>(xml: &'a str, prefix: &str) -> impl Iterator<Item = &'a str> {
    xml.split(prefix).skip(1).filter_map(|rest| rest.split_once('>')?.1.split('<').next())
}

/// Takes the nodata value and any missing coordinate system from the `.aux.xml` file. Fails for what is not supported.
pub(super) fn apply_sidecars(source: &Source, options: &Options, raster: &mut Raster) -> Result<()> {
    let extension = super::extension::get_extension(&source.name);
    let auxiliary_file = options.read_sidecar(source, &format!("{extension}.aux.xml"))?;
    let xml = auxiliary_file.as_ref().map(|file| file.decode_text().content).unwrap_or_default();
    let create_error = |found, command| Err(create_conversion_error(&source.name, found, command));
    if options.read_sidecar(source, &format!("{extension}.msk"))?.is_some() {
        return create_error("a mask band in an .msk file", WARP_COMMAND);
    } else if has_scaling(&xml, ["<Scale", "<Offset"]) {
        return create_error("a scale or an offset in an .aux.xml file", UNSCALE_COMMAND);
    }
    raster.nodata = list_numbers(&xml, "<NoDataValue").next().or(raster.nodata);
    let Some(georeference) = &mut raster.georeference else {
        let has_world_file =
            ["tfw", "tifw", "wld"].iter().any(|extension| !matches!(options.read_sidecar(source, extension), Ok(None)));
        return if has_world_file || xml.contains("<GeoTransform") {
            create_error("coordinates in another file", "gdal_translate")
        } else {
            Ok(())
        };
    };
    if let Some(wkt) = list_contents(&xml, "<SRS").next().filter(|_| !georeference.keys.has_system()) {
        georeference.keys = GeoKeys::from_wkt(&wkt.replace("&quot;", "\""));
        georeference.is_geographic = georeference.keys.is_geographic();
    }
    Ok(())
}
