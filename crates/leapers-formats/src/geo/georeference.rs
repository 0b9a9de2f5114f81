//! The conversion between squares and map coordinates.

use leapers::{Size, Spacing, Square};

use super::keys::GeoKeys;
use crate::{Error, Result};

/// Map coordinates: x and y, or longitude and latitude.
pub type Point = [f64; 2];

/// Two grids are the same if their corners differ by less than this fraction of a square.
const GRID_TOLERANCE: f64 = 0.01;

#[derive(Clone, Debug, PartialEq)]
pub struct Georeference {
    /// The outer corner of the square (0,0).
    pub origin: Point,
    /// The change in x from column to column, and in y from row to row.
    pub steps: [f64; 2],
    /// Whether x and y are degrees of longitude and latitude.
    pub is_geographic: bool,
    /// Whether it sets the lengths of moves. A ROS map keeps its distances in squares.
    pub sets_lengths: bool,
    pub keys: GeoKeys,
}

impl Georeference {
    /// `transform` is `a, b, c, d, e, f`, where x = a·column + b·row + c, and y = d·column + e·row + f. The error is
    /// what was found.
    pub fn from_transform(transform: [f64; 6], keys: GeoKeys) -> Result<Self, String> {
        let [x_step, x_shear, x, y_shear, y_step, y] = transform;
        if x_shear.abs() > 1e-12 * x_step.abs() || y_shear.abs() > 1e-12 * y_step.abs() {
            return Err(
                "a rotated grid, expected one whose rows are parallel to the x axis: resample it with gdalwarp -ot Float32 -dstnodata nan INPUT OUTPUT.tif".into(),
            );
        } else if !transform.iter().all(|value| value.is_finite()) || x_step == 0.0 || y_step == 0.0 {
            return Err(format!(
                "the origin {x},{y} and the cell size {x_step} by {y_step}, expected finite numbers and a size other than 0"
            ));
        }
        Ok(Self {
            origin: [x, y],
            steps: [x_step, y_step],
            is_geographic: keys.is_geographic(),
            sets_lengths: true,
            keys,
        })
    }

    /// The inverse of [`Georeference::from_transform`].
    pub fn to_transform(&self) -> [f64; 6] {
        [self.steps[0], 0.0, self.origin[0], 0.0, self.steps[1], self.origin[1]]
    }

    pub fn spacing(&self) -> Spacing {
        let [x_step, y_step] = self.steps;
        match self.is_geographic {
            true => Spacing::Spherical { first_latitude: self.origin[1] + y_step / 2.0, steps: [y_step, x_step] },
            false => Spacing::Planar([y_step.abs(), x_step.abs()]),
        }
    }

    pub fn compute_center(&self, square: Square) -> Point {
        self.to_point([square.row as f64 + 0.5, square.col as f64 + 0.5])
    }

    /// The square that contains `point`, on a board of `size`. It may be a wall.
    pub fn find_square(&self, point @ [x, y]: Point, size: Size) -> Result<Square> {
        let [row, column] = self.to_position(point);
        if (0.0..size.rows as f64).contains(&row) && (0.0..size.cols as f64).contains(&column) {
            return Ok(Square::new(row as i64, column as i64));
        }
        let order = if self.is_geographic { "longitude,latitude" } else { "x,y in its own coordinate system" };
        Err(Error::Argument(format!(
            "the point {x},{y} is outside the raster, which spans {}: give {order}",
            self.format_extent(size)
        )))
    }

    pub(crate) fn format_extent(&self, size: Size) -> String {
        let far_corner = self.to_point([size.rows as f64, size.cols as f64]);
        let format_range = |axis: usize| {
            // A thousandth of a square is precise enough.
            let scale = 10f64.powf((3.0 - self.steps[axis].abs().log10().floor()).clamp(0.0, 15.0));
            let [near, far] = [self.origin, far_corner].map(|corner| (corner[axis] * scale).round() / scale);
            format!("{} to {}", near.min(far), near.max(far))
        };
        format!("x {} and y {}", format_range(0), format_range(1))
    }

    /// The command that resamples another raster to this grid.
    pub(crate) fn format_warp_command(&self, size: Size) -> String {
        let ([x, y], [far_x, far_y]) = (self.origin, self.to_point([size.rows as f64, size.cols as f64]));
        let system = self.keys.get_epsg_code().map(|code| format!(" -t_srs EPSG:{code}")).unwrap_or_default();
        let extent = format!("{} {} {} {}", x.min(far_x), y.min(far_y), x.max(far_x), y.max(far_y));
        format!(
            "gdalwarp -ot Float32 -dstnodata nan{system} -te {extent} -ts {} {} INPUT OUTPUT.tif",
            size.cols, size.rows
        )
    }

    /// Whether `other` has the same squares, on a board of `size`.
    pub(crate) fn has_same_squares(&self, other: &Self, size: Size) -> bool {
        [[0.0; 2], [size.rows as f64, size.cols as f64]].into_iter().all(|corner| {
            let position = self.to_position(other.to_point(corner));
            (position[0] - corner[0]).abs().max((position[1] - corner[1]).abs()) < GRID_TOLERANCE
        })
    }

    /// The fractional row and column of `point`, from the outer corner of the square (0,0).
    pub(super) fn to_position(&self, [x, y]: Point) -> [f64; 2] {
        [(y - self.origin[1]) / self.steps[1], (x - self.origin[0]) / self.steps[0]]
    }

    fn to_point(&self, [row, column]: [f64; 2]) -> Point {
        [self.origin[0] + column * self.steps[0], self.origin[1] + row * self.steps[1]]
    }
}
