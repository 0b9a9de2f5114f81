//! Where a board lies on a map. Nothing is reprojected.

mod georeference;
pub(crate) mod keys;
mod snap;

pub use georeference::{Georeference, Point};
pub use keys::GeoKeys;
pub use snap::find_open_square;
