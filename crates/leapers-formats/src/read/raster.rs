//! One band of a GeoTIFF or an ESRI ASCII grid.

use leapers::Size;

use super::values::GridValues;
use crate::geo::Georeference;

pub(super) struct Raster {
    pub size: Size,
    pub values: GridValues,
    pub nodata: Option<f64>,
    pub georeference: Option<Georeference>,
    /// How many bands its file has.
    pub band_count: usize,
}

/// Headers round the least and the greatest 32-bit float to as few as two digits.
const MIN_EXTREME_FLOAT: f64 = 3.399e38;

/// Returns a test for NaN, the least float, and each of `nodata`.
pub(super) fn create_nodata_test(values: &GridValues, nodata: [Option<f64>; 2]) -> impl Fn(f64) -> bool + use<> {
    let [first, second] = nodata.map(|value| value.map_or(f64::NAN, |value| values.round_value(value)));
    let has_extreme = first >= MIN_EXTREME_FLOAT || second >= MIN_EXTREME_FLOAT;
    let max_value = if has_extreme { MIN_EXTREME_FLOAT } else { f64::INFINITY };
    move |value| !((value > -MIN_EXTREME_FLOAT) & (value <= max_value)) | (value == first) | (value == second)
}
