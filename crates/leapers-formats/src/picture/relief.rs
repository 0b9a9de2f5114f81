//! Shades an elevation, as if the sun were in the north-west.

use leapers::{Board, Move, Size, Spacing, Square};

use super::palette::{GRADIENT_LENGTH, PaletteIndex};

/// Squares that are sampled to estimate the typical slope.
const SAMPLE_COUNT: usize = 4096;
/// Heights are scaled until the root mean square slope is this, so that plains and mountains both show.
const TYPICAL_SLOPE: f64 = 0.5;

#[derive(Clone, Copy)]
pub struct Relief {
    /// What multiplies a height difference across rows, and across columns, to give a slope.
    scales: [f64; 2],
}

impl Relief {
    pub fn new(board: &Board, size: Size) -> Self {
        let spacing = board.spacing().unwrap_or(Spacing::Planar([1.0; 2]));
        let relief = Self {
            scales: [[1.0, 0.0], [0.0, 1.0]]
                .map(|offset| spacing.measure_offset((size.rows / 2) as f64, offset).recip()),
        };
        let square_count = (size.rows * size.cols) as usize;
        let squares = (0..square_count).step_by((square_count / SAMPLE_COUNT) | 1).map(|index| size.square(index));
        let slopes = squares.filter(|&square| board.is_open(square)).map(|square| relief.measure_slopes(board, square));
        let (sum, count) =
            slopes.fold((0.0, 0.0), |(sum, count), [south, east]| (sum + south * south + east * east, count + 1.0));
        let factor = Some(TYPICAL_SLOPE / f64::sqrt(sum / count)).filter(|factor| factor.is_finite()).unwrap_or(1.0);
        Self { scales: relief.scales.map(|scale| scale * factor) }
    }

    /// From 0 for full light to the end of the gradient.
    pub fn compute_shade(self, board: &Board, square: Square) -> PaletteIndex {
        let [south, east] = self.measure_slopes(board, square);
        let light =
            (std::f64::consts::FRAC_1_SQRT_2 + (south + east) / 2.0) / (1.0 + south * south + east * east).sqrt();
        ((1.0 - light.clamp(0.0, 1.0)) * f64::from(GRADIENT_LENGTH - 1)) as PaletteIndex
    }

    /// The rise towards the south and towards the east, from the neighbors that are open.
    fn measure_slopes(self, board: &Board, square: Square) -> [f64; 2] {
        let get_height = |other| board.get_height(if board.is_open(other) { other } else { square }).unwrap_or(0.0);
        let measure_rise = |step: Move| (get_height(square + step) - get_height(square - step)) / 2.0;
        [measure_rise(Move::new(1, 0)) * self.scales[0], measure_rise(Move::new(0, 1)) * self.scales[1]]
    }
}
