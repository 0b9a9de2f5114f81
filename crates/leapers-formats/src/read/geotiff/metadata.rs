//! The tags that say where a TIFF lies, and what its values mean.

use tiff::decoder::ifd::Value;
use tiff::tags::Tag;

use super::fault::Fault;
use super::overlay::Decoder;
use crate::geo::{GeoKeys, Georeference, keys};
use crate::read::sidecars::{UNSCALE_COMMAND, WARP_COMMAND, has_scaling};

const GDAL_METADATA: Tag = Tag::Unknown(42112);
/// The bit of `NewSubfileType` that marks a mask.
const MASK_FLAG: u32 = 4;
const DEGREE_CODES: [u16; 2] = [9102, 9122];

pub(super) fn read_nodata(decoder: &mut Decoder) -> Result<Option<f64>, Fault> {
    let parse = |text: String| {
        text.trim().parse().map_err(|_| Fault::Invalid(format!("the nodata value {text:?}, expected a number")))
    };
    Some(read_text(decoder, Tag::GdalNodata)?).filter(|text| !text.is_empty()).map(parse).transpose()
}

pub(super) fn read_georeference(decoder: &mut Decoder) -> Result<Option<Georeference>, Fault> {
    let keys = GeoKeys {
        directory: decoder.find_tag_unsigned_vec(Tag::GeoKeyDirectoryTag)?.unwrap_or_default(),
        doubles: read_floats(decoder, Tag::GeoDoubleParamsTag)?,
        text: read_text(decoder, Tag::GeoAsciiParamsTag)?,
    };
    let (scale, tie_points) =
        (read_floats(decoder, Tag::ModelPixelScaleTag)?, read_floats(decoder, Tag::ModelTiepointTag)?);
    let mut transform = match (&scale[..], &tie_points[..], &read_floats(decoder, Tag::ModelTransformationTag)?[..]) {
        // As in GDAL, the sign of the y scale is ignored.
        (&[x_step, y_step, ..], &[column, row, _, x, y, ..], _) => {
            [x_step, 0.0, x - column * x_step, 0.0, -y_step.abs(), y + row * y_step.abs()]
        }
        (_, _, &[x_step, x_shear, _, x, y_shear, y_step, _, y, ..]) => [x_step, x_shear, x, y_shear, y_step, y],
        ([], [], []) => return Ok(None),
        _ => return Err(Fault::NeedsCommand("control points in place of a grid", WARP_COMMAND)),
    };
    if keys.is_pixel_a_point() {
        (transform[2], transform[5]) = (transform[2] - transform[0] / 2.0, transform[5] - transform[4] / 2.0);
    }
    if keys.is_geographic() && keys.get_number(keys::ANGULAR_UNIT).is_some_and(|unit| !DEGREE_CODES.contains(&unit)) {
        return Err(Fault::NeedsCommand(
            "an angular unit other than the degree",
            "gdalwarp -ot Float32 -dstnodata nan -t_srs EPSG:4326",
        ));
    }
    Georeference::from_transform(transform, keys).map(Some).map_err(Fault::Invalid)
}

/// Fails if the values need a scale, an offset or a mask. It leaves `decoder` at another image.
pub(super) fn check_values_are_plain(decoder: &mut Decoder, has_nodata: bool) -> Result<(), Fault> {
    if has_scaling(&read_text(decoder, GDAL_METADATA)?, [r#"role="scale""#, r#"role="offset""#]) {
        return Err(Fault::NeedsCommand("values with a scale or an offset", UNSCALE_COMMAND));
    }
    // An extra sample of type 0 is no alpha. As in GDAL, nodata takes precedence.
    let extra_samples: Vec<u16> = decoder.find_tag_unsigned_vec(Tag::ExtraSamples)?.unwrap_or_default();
    if !has_nodata && extra_samples.iter().any(|&sample_type| sample_type != 0) {
        return Err(Fault::NeedsCommand("an alpha band", WARP_COMMAND));
    }
    // A mask follows its image, or that image's overviews.
    for _ in 0..64 {
        if !decoder.more_images() || decoder.next_image().is_err() {
            break;
        } else if decoder.find_tag_unsigned::<u32>(Tag::NewSubfileType)?.is_some_and(|flags| flags & MASK_FLAG != 0) {
            return Err(Fault::NeedsCommand("a mask band", WARP_COMMAND));
        }
    }
    Ok(())
}

fn read_floats(decoder: &mut Decoder, tag: Tag) -> Result<Vec<f64>, Fault> {
    Ok(decoder.find_tag(tag)?.map(Value::into_f64_vec).transpose()?.unwrap_or_default())
}

fn read_text(decoder: &mut Decoder, tag: Tag) -> Result<String, Fault> {
    Ok(decoder.find_tag(tag)?.map(Value::into_string).transpose()?.unwrap_or_default())
}
