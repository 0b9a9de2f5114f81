//! The color of every square, for a caller that draws the board itself.

use leapers::Board;

use super::palette::{GRADIENT_LENGTH, OPEN, Palette, UNREACHED, WALL, WATER};
use super::{Scene, SceneOptions};
use crate::{Result, memory};

pub struct ColorGrid {
    pub palette: Palette,
    /// An index into `palette` for each square, in row-major order.
    pub colors: Vec<u8>,
    /// `None` without a heatmap.
    pub scale: Option<ColorScale>,
}

pub struct ColorScale {
    /// The quantity that the colors show.
    pub unit: &'static str,
    /// The values at the two ends of the gradient. `None` for labels, whose colors have no order.
    pub range: Option<[String; 2]>,
    /// The caption for the values above that range.
    pub outliers: Option<String>,
}

impl ColorGrid {
    /// The indices below this are the gradient. The others follow.
    pub const GRADIENT_LENGTH: u8 = GRADIENT_LENGTH;
    pub const UNREACHED: u8 = UNREACHED;
    pub const WALL: u8 = WALL;
    pub const WATER: u8 = WATER;
    pub const OPEN: u8 = OPEN;

    pub fn new(board: &Board, options: SceneOptions) -> Result<Self> {
        let size = board.field_size()?;
        let scene = Scene::from_rectangle(board, options, Default::default(), size)?;
        let mut colors = memory::allocate_zeroed(size.count_squares()?)?;
        colors.chunks_mut(size.cols as usize).zip(0..).for_each(|(line, row)| scene.fill_row_colors(row, 0, line));
        let scale = options.heatmap.map(|heatmap| ColorScale {
            unit: scene.distance_unit(),
            range: (!heatmap.is_categorical)
                .then(|| <[f64; 2]>::from(heatmap.scale_range()).map(|end| heatmap.format_distance(end))),
            outliers: heatmap.format_outliers(),
        });
        Ok(Self { palette: scene.palette(), colors, scale })
    }
}
