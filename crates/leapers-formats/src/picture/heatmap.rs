//! A field's distances, or labels or path counts in their place, and the palette indices that show them.

use std::ops::Range;
use std::rc::Rc;

use leapers::{Distance, DynField, Dynamic, Move, PathCounts, Size, Square, match_dynamic};

use super::outliers;
use super::palette::{GRADIENT_LENGTH, LABEL_COLOR_COUNT, PaletteIndex, UNREACHED};
use super::raster::Raster;
use crate::Result;

/// Larger path counts are drawn on a logarithmic scale.
const MAX_LINEAR_COUNT: u64 = 9999;

#[derive(Clone)]
enum Values<'a> {
    Distances(&'a DynField),
    Integers(Raster<'a, i32>),
    Floats(Raster<'a, f64>),
}

/// Evaluates `$body` with `$source` bound to the field or the raster of a [`Values`].
macro_rules! match_values {
    ($values:expr, $source:ident => $body:expr) => {
        match $values {
            Values::Distances(field) => match_dynamic!(field, $source => $body),
            Values::Integers($source) => $body,
            Values::Floats($source) => $body,
        }
    };
}

#[derive(Clone)]
pub struct Heatmap<'a> {
    values: Values<'a>,
    /// What the values are, unless they are distances.
    pub(super) quantity: Option<&'static str>,
    /// Whether the values are labels, so that consecutive ones need distinct colors.
    pub(super) is_categorical: bool,
    /// How many squares the field stores, reached or not.
    pub(super) stored_count: usize,
    pub(super) is_integer: bool,
    /// The top left and bottom right corners of the reached squares' bounding box.
    pub(super) reached_bounds: Option<[Square; 2]>,
    /// At most 0.
    pub(super) min: f64,
    pub(super) max: f64,
    /// The end of the color scale, if the distances above it are outliers.
    outlier_threshold: Option<f64>,
    /// The distance after which the colors repeat.
    pub(super) cycle: Option<f64>,
}

impl<'a> Heatmap<'a> {
    /// O(the squares that the field stores), which may be far fewer than the board's.
    pub fn new(field: &'a DynField) -> Result<Self> {
        let mut heatmap = Self::from_values(Values::Distances(field), None);
        let get_distance = |square| heatmap.get_distance(square);
        heatmap.outlier_threshold =
            outliers::find_threshold(heatmap.reached_bounds, [heatmap.min, heatmap.max], get_distance)?;
        Ok(heatmap)
    }

    /// `labels` has an element for each square of the rectangle of `size` at `origin`, with -1 for none. The legend
    /// calls them `quantity`.
    pub fn from_labels(labels: &'a [i32], origin: Square, size: Size, quantity: &'static str) -> Self {
        let values = Values::Integers(Raster { origin, size, values: Rc::new(labels) });
        Self { is_categorical: true, ..Self::from_values(values, Some(quantity)) }
    }

    pub fn from_counts(counts: &PathCounts) -> Result<Self> {
        if counts.numbers().all(|digits| matches!(digits, [] | [..=MAX_LINEAR_COUNT])) {
            let raster = Raster::from_counts(counts, |digits| digits[0] as i32)?;
            return Ok(Self::from_values(Values::Integers(raster), Some("paths")));
        }
        Ok(Self::from_values(Values::Floats(Raster::from_counts(counts, compute_log10)?), Some("log10(paths)")))
    }

    fn from_values(values: Values<'a>, quantity: Option<&'static str>) -> Self {
        let mut heatmap = Self {
            values: values.clone(),
            quantity,
            is_categorical: false,
            stored_count: 0,
            is_integer: !matches!(values, Values::Distances(Dynamic::F64(_)) | Values::Floats(_)),
            reached_bounds: None,
            min: 0.0,
            max: 0.0,
            outlier_threshold: None,
            cycle: None,
        };
        match_values!(&values, source => source.runs(i64::MIN..i64::MAX).for_each(|(first, run)| heatmap.measure_row(first, run)));
        heatmap
    }

    pub(super) fn get_distance(&self, square: Square) -> Option<f64> {
        match_values!(&self.values, field => field.get(square).map(to_f64))
    }

    pub(super) fn count_reached(&self) -> usize {
        let mut reached_count = 0;
        self.visit_colors(i64::MIN..i64::MAX, |_, _| reached_count += 1);
        reached_count
    }

    /// Calls `visit` with each reached square in `rows`, and its palette index.
    pub(super) fn visit_colors(&self, rows: Range<i64>, mut visit: impl FnMut(Square, PaletteIndex)) {
        match_values!(&self.values, field => for (first, run) in field.runs(rows) {
            for (distance, offset) in run.iter().zip(0..).filter_map(|(value, offset)| Some((value.to_number()?, offset))) {
                visit(first + Move::new(0, offset), self.map_color(distance.to_f64()));
            }
        });
    }

    /// Sets the palette indices of a row's squares from `first` on, which all begin as unreached.
    pub(super) fn fill_colors(&self, first: Square, colors: &mut [PaletteIndex]) {
        match_values!(&self.values, field => for (start, run) in field.runs(first.row..first.row + 1) {
            let run = run.get((first.col - start.col).max(0) as usize..).unwrap_or_default();
            let colors = colors.get_mut((start.col - first.col).max(0) as usize..).unwrap_or_default();
            // Selecting the mapper outside the loop lets the loop vectorize.
            match self.cycle {
                Some(_) => fill_run(run, colors, |distance| self.map_color(distance)),
                None if self.is_categorical => fill_run(run, colors, map_label_color),
                None if self.is_integer => fill_run(run, colors, self.make_integer_color_mapper()),
                None => fill_run(run, colors, self.make_color_mapper()),
            }
        });
    }

    /// Makes the colors repeat after `cycle`, which is above 0, instead of running once from `min` to `max`.
    pub fn with_cycle(self, cycle: Option<f64>) -> Self {
        Self { cycle, ..self }
    }

    fn measure_row<T: Distance>(&mut self, first: Square, row_values: &[T]) {
        self.stored_count += row_values.len();
        let is_reached = |distance: &T| *distance != T::UNREACHED;
        let [min, max] = if self.is_integer {
            // An unreached square holds -1, so the maximum needs no branch, and its loop vectorizes.
            let select_max = |max: T, &distance: &T| if distance > max { distance } else { max };
            [0.0, to_f64(row_values.iter().fold(T::UNREACHED, select_max))]
        } else {
            let distances = row_values.iter().copied().filter(is_reached).map(to_f64);
            distances
                .fold([f64::INFINITY, f64::NEG_INFINITY], |[min, max], distance| [min.min(distance), max.max(distance)])
        };
        if min <= max {
            let columns = [row_values.iter().position(is_reached), row_values.iter().rposition(is_reached)];
            self.extend_bounds(columns.map(|column| first + Move::new(0, column.unwrap_or(0) as i64)), [min, max]);
        }
    }

    /// Extends the bounds by reached squares of one row. Rows must be passed in ascending order.
    fn extend_bounds(&mut self, [left, right]: [Square; 2], [min, max]: [f64; 2]) {
        (self.min, self.max) = (self.min.min(min), self.max.max(max));
        let [first, last] = self.reached_bounds.unwrap_or([left, right]);
        self.reached_bounds =
            Some([Square::new(first.row, first.col.min(left.col)), Square::new(right.row, last.col.max(right.col))]);
    }

    pub(super) fn map_color(&self, distance: f64) -> PaletteIndex {
        match self.cycle {
            Some(cycle) => self.make_color_mapper()(distance.rem_euclid(cycle)),
            None if self.is_categorical => map_label_color(distance),
            None if self.is_integer => self.make_integer_color_mapper()(distance),
            None => self.make_color_mapper()(distance),
        }
    }

    /// Maps a distance to a palette index. Distances above `scale_range` are clamped.
    pub(super) fn make_color_mapper(&self) -> impl Fn(f64) -> PaletteIndex {
        let (scale_min, colors_per_unit) = (self.scale_range().0, self.colors_per_unit());
        move |distance| round_to_color(((distance - scale_min) * colors_per_unit) as f32)
    }

    /// As `make_color_mapper`, for integer distances, which start at 0 and fit an `f32`, with twice the SIMD lanes.
    pub(super) fn make_integer_color_mapper(&self) -> impl Fn(f64) -> PaletteIndex {
        let colors_per_unit = self.colors_per_unit() as f32;
        move |distance| round_to_color(distance as f32 * colors_per_unit)
    }

    /// Palette indices per unit of distance.
    fn colors_per_unit(&self) -> f64 {
        let (scale_min, scale_max) = self.scale_range();
        Some(f64::from(GRADIENT_LENGTH - 1) / (scale_max - scale_min)).filter(|ratio| ratio.is_finite()).unwrap_or(0.0)
    }

    /// The distances at the two ends of the scale of colors.
    pub(super) fn scale_range(&self) -> (f64, f64) {
        match self.cycle {
            Some(cycle) if self.is_integer && cycle.fract() == 0.0 => (0.0, cycle - 1.0),
            Some(cycle) => (0.0, cycle),
            None => (self.min, self.outlier_threshold.unwrap_or(self.max)),
        }
    }

    /// The caption for the distances above the color scale, if there are any.
    pub(super) fn format_outliers(&self) -> Option<String> {
        let threshold = self.outlier_threshold.filter(|_| self.cycle.is_none())?;
        Some(format!("outliers above {}, up to {}", self.format_distance(threshold), self.format_distance(self.max)))
    }

    /// Formats a float with the decimals that give the end of the scale, or an outlier, three significant digits.
    pub(super) fn format_distance(&self, distance: f64) -> String {
        let magnitude = self.outlier_threshold.unwrap_or(self.max).max(distance).max(-self.min).log10().floor();
        match self.is_integer || !magnitude.is_finite() {
            true => distance.to_string(),
            false if !(-3.0..9.0).contains(&magnitude) => format!("{distance:.2e}"),
            false => format!("{distance:.*}", (2.0 - magnitude).max(0.0) as usize),
        }
    }
}

#[inline(always)]
fn to_f64(distance: impl Distance) -> f64 {
    distance.into().to_f64()
}

fn map_label_color(label: f64) -> PaletteIndex {
    (label as u64 % u64::from(LABEL_COLOR_COUNT)) as PaletteIndex
}

/// `digits` is as in [`PathCounts::numbers`]. The two most significant exceed the precision of a float.
fn compute_log10(digits: &[u64]) -> f64 {
    let (low_digits, high_digits) = digits.split_at(digits.len().saturating_sub(2));
    let mantissa = high_digits.iter().rev().fold(0u128, |value, &digit| value << u64::BITS | u128::from(digit));
    (mantissa as f64).log10() + low_digits.len() as f64 * f64::from(u64::BITS) * std::f64::consts::LOG10_2
}

fn fill_run<T: Distance>(distances: &[T], colors: &mut [PaletteIndex], to_color: impl Fn(f64) -> PaletteIndex) {
    for (color, &distance) in colors.iter_mut().zip(distances) {
        *color = if distance == T::UNREACHED { UNREACHED } else { to_color(to_f64(distance)) };
    }
}

/// Adding 2^23 leaves the nearest integer in the low bits, which vectorizes where a cast does not.
#[inline(always)]
fn round_to_color(color: f32) -> PaletteIndex {
    (color.min(f32::from(GRADIENT_LENGTH - 1)) + (1 << 23) as f32).to_bits() as PaletteIndex
}
