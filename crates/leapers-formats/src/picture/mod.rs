//! Pictures of a [`Scene`]: for a terminal, and as PNG, GIF and SVG.

mod axis_labels;
mod canvas;
mod color_grid;
pub mod gif;
mod heatmap;
mod layout;
mod legend;
mod outliers;
mod overlay;
mod palette;
pub mod png;
mod raster;
mod relief;
mod scene;
mod shape;
pub mod svg;
pub mod terminal;

pub use color_grid::{ColorGrid, ColorScale};
pub use heatmap::Heatmap;
pub use palette::Palette;
pub use relief::Relief;
pub use scene::{Scene, SceneOptions};
