//! The size of a board's cells, by which Euclidean lengths are measured.

use std::ops::RangeInclusive;

use crate::base::{Error, Move, Result};

/// The mean radius of the Earth, in metres.
const EARTH_RADIUS: f64 = 6_371_008.8;
/// No squared length of a move overflows or underflows with these steps.
const STEP_RANGE: RangeInclusive<f64> = 1e-100..=1e100;

/// The distance between the centers of adjacent squares.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spacing {
    /// The step from row to row, and from column to column.
    Planar([f64; 2]),
    /// A grid in degrees, on which a move's length is the great-circle distance in metres.
    Spherical {
        /// The latitude of the centers of row 0.
        first_latitude: f64,
        /// The change in latitude from row to row, and in longitude from column to column.
        steps: [f64; 2],
    },
}

impl Spacing {
    pub(super) fn validate(self, row_count: Option<i64>) -> Result<()> {
        let Self::Spherical { first_latitude, steps } = self else {
            return self.steps().into_iter().try_for_each(check_step);
        };
        steps.into_iter().try_for_each(|step| check_step(step.abs()))?;
        let last_latitude = first_latitude + steps[0] * (row_count.ok_or(Error::InfiniteBoard)? - 1) as f64;
        // A header that is printed in few digits can put a pole's row slightly past it.
        let invalid =
            [first_latitude, last_latitude].into_iter().find(|latitude| !(0.0..=90.001).contains(&latitude.abs()));
        invalid.map_or(Ok(()), |latitude| Err(Error::BadLatitude(latitude.into())))
    }

    fn steps(self) -> [f64; 2] {
        let (Self::Planar(steps) | Self::Spherical { steps, .. }) = self;
        steps
    }

    /// The length of `jump`, the upper end of which is in `row`.
    pub(crate) fn measure_move(self, row: i64, jump: Move) -> f64 {
        self.measure_offset(row as f64, [jump.rows.abs() as f64, jump.cols as f64])
    }

    /// The distance from a point in `row` to the one that is `offset` rows and columns away. All may be fractions.
    pub fn measure_offset(self, row: f64, offset: [f64; 2]) -> f64 {
        let [rows, columns] = [offset[0] * self.steps()[0], offset[1].abs() * self.steps()[1]];
        let Self::Spherical { first_latitude, steps } = self else { return (rows * rows + columns * columns).sqrt() };
        // The haversine formula. `libm` rounds alike on every system.
        let compute_cosine = |row: f64| libm::cos((first_latitude + steps[0] * row).to_radians()).abs();
        let compute_haversine = |degrees: f64| libm::sin(degrees.to_radians() / 2.0).powi(2);
        let haversine = compute_haversine(rows)
            + compute_cosine(row) * compute_cosine(row + offset[0]) * compute_haversine(columns);
        (2.0 * EARTH_RADIUS * libm::asin(haversine.min(1.0).sqrt())).max(*STEP_RANGE.start())
    }
}

pub(crate) fn check_step(step: f64) -> Result<()> {
    STEP_RANGE.contains(&step).ok_or(Error::BadSpacing(step.into()))
}
