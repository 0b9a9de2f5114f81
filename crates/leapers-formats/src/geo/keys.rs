//! A coordinate system, as the keys of a GeoTIFF. Most are only copied from the input to the output.

pub(crate) const MODEL_TYPE: u16 = 1024;
pub(crate) const RASTER_TYPE: u16 = 1025;
const GEOGRAPHIC_SYSTEM: u16 = 2048;
pub(crate) const ANGULAR_UNIT: u16 = 2054;
const PROJECTED_SYSTEM: u16 = 3072;
const PROJECTED_CITATION: u16 = 3073;

const GEOGRAPHIC_MODEL: u16 = 2;
const PIXEL_IS_POINT: u16 = 2;
const USER_DEFINED: u16 = 32767;
/// The tag that holds the values of the keys that are text.
const TEXT_TAG: u16 = 34737;
/// GDAL reads a citation that begins with this as the system's well-known text.
const WKT_PREFIX: &str = "ESRI PE String = ";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct GeoKeys {
    /// A header of four numbers, and then for each key its ID, the tag of its value or 0, a count, and its value or offset.
    pub directory: Vec<u16>,
    pub doubles: Vec<f64>,
    pub text: String,
}

impl GeoKeys {
    /// The system of a `.prj` file.
    pub(crate) fn from_wkt(wkt: &str) -> Self {
        let is_valid = |character: &char| character.is_ascii() && !character.is_ascii_control() && *character != '|';
        let text = format!("{WKT_PREFIX}{}|", wkt.chars().filter(is_valid).take(60_000).collect::<String>());
        let keys =
            [[1, 1, 0, 2], [MODEL_TYPE, 0, 1, USER_DEFINED], [PROJECTED_CITATION, TEXT_TAG, text.len() as u16, 0]];
        Self { directory: keys.concat(), doubles: Vec::new(), text }
    }

    pub(crate) fn get_number(&self, key: u16) -> Option<u16> {
        self.directory
            .as_chunks()
            .0
            .iter()
            .skip(1)
            .find_map(|&[id, tag, _, value]| (id == key && tag == 0).then_some(value))
    }

    pub(crate) fn is_geographic(&self) -> bool {
        match (self.get_number(MODEL_TYPE), self.get_wkt()) {
            (Some(USER_DEFINED), Some(wkt)) => wkt.contains("GEOG") && !wkt.contains("PROJC"),
            (Some(model), _) => model == GEOGRAPHIC_MODEL,
            (None, _) => self.get_number(GEOGRAPHIC_SYSTEM).is_some() && self.get_number(PROJECTED_SYSTEM).is_none(),
        }
    }

    /// Whether the keys define a coordinate system, and not only a name or a unit.
    pub(crate) fn has_system(&self) -> bool {
        self.get_number(GEOGRAPHIC_SYSTEM).is_some()
            || self.get_number(PROJECTED_SYSTEM).is_some()
            || self.get_wkt().is_some()
    }

    /// Whether the file's origin is the center of its first square, and not the corner.
    pub(crate) fn is_pixel_a_point(&self) -> bool {
        self.get_number(RASTER_TYPE) == Some(PIXEL_IS_POINT)
    }

    pub fn get_epsg_code(&self) -> Option<u16> {
        let key = if self.is_geographic() { GEOGRAPHIC_SYSTEM } else { PROJECTED_SYSTEM };
        self.get_number(key).filter(|code| (1..USER_DEFINED).contains(code))
    }

    pub(crate) fn get_wkt(&self) -> Option<&str> {
        self.text.split_once(WKT_PREFIX)?.1.split('|').next()
    }
}
