//! Lower bounds on distances, from the triangle inequality. For a landmark L, the distance from a square to a goal is
//! at least d(L, goal) - d(L, square), and at least d(square, L) - d(goal, L).
//!
//! A square has 16 *lanes* of 16 bits. A forward lane holds d(L, square) in units, and a backward lane holds the
//! complement of d(square, L), so that both bounds are the goal's lane minus the square's. If all distances are
//! symmetric, every lane serves as both, and the bound is the absolute difference.

use crate::base::memory::Buffer;
use crate::base::{Result, Size};

pub(crate) const LANE_COUNT: usize = 16;
/// The quantized distance of a square that a landmark does not reach.
pub(crate) const UNREACHED: u16 = u16::MAX;
/// The maximum quantized distance. Clamping a distance to it only weakens the bounds.
pub(crate) const MAX_QUANTIZED: u16 = UNREACHED - 1;
/// Units by which a bound may be too high: one from quantizing, and the rest from rounding along 2^31 moves.
const MAX_ERROR: f64 = 1.03;
/// Squares whose lanes are stored lane by lane until [`LandmarksBuilder::finish`] interleaves them.
const BLOCK_SIZE: usize = 64;

type Lanes = [u16; LANE_COUNT];

pub(crate) struct Landmarks {
    lanes: Buffer<Lanes>,
    /// The distance of one unit.
    unit: f64,
    /// Whether the distances are integers and the unit is 1.
    is_exact: bool,
    /// If false, the odd lanes are backward.
    is_symmetric: bool,
}

pub(crate) struct LandmarksBuilder(Landmarks);

impl LandmarksBuilder {
    pub fn new(size: Size, is_symmetric: bool) -> Result<Self> {
        let lanes = Buffer::zeroed(size.count_squares()?.next_multiple_of(BLOCK_SIZE))?;
        Ok(Self(Landmarks { lanes, unit: 0.0, is_exact: false, is_symmetric }))
    }

    pub fn is_backward(&self, lane: usize) -> bool {
        !self.0.is_symmetric && lane % 2 == 1
    }

    /// Stores the quantized distances between a landmark and each square.
    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, distances: &[u16]) {
        let complement = if self.is_backward(lane) { u16::MAX } else { 0 };
        for (block, distances) in self.0.lanes.chunks_mut(BLOCK_SIZE).zip(distances.chunks(BLOCK_SIZE)) {
            let values = block.as_flattened_mut()[lane * BLOCK_SIZE..].iter_mut();
            values.zip(distances).for_each(|(value, distance)| *value = distance ^ complement);
        }
    }

    #[inline(always)]
    pub fn finish(mut self, unit: f64, is_exact: bool) -> Landmarks {
        const LENGTH: usize = BLOCK_SIZE * LANE_COUNT;
        // A perfect shuffle rotates the bits of an index by one, so four move the lane to the low bits.
        let shuffle = |input: &[u16; LENGTH], output: &mut [u16; LENGTH]| {
            for (index, pair) in output.as_chunks_mut().0.iter_mut().enumerate() {
                *pair = [input[index], input[index + LENGTH / 2]];
            }
        };
        let mut scratch = [0; LENGTH];
        for block in self.0.lanes.as_flattened_mut().as_chunks_mut().0 {
            for _ in 0..LANE_COUNT.ilog2() / 2 {
                shuffle(block, &mut scratch);
                shuffle(&scratch, block);
            }
        }
        Landmarks { unit, is_exact, ..self.0 }
    }
}

impl Landmarks {
    /// Whether the first landmark proves that no path leads from the square with index `start` to that with `goal`.
    pub fn separates(&self, start: usize, goal: usize) -> bool {
        let [start, goal] = [start, goal].map(|index| self.lanes[index]);
        // A backward lane holds the complement of `UNREACHED`.
        let (lane, unreached) = if self.is_symmetric { (0, UNREACHED) } else { (1, !UNREACHED) };
        start[0] != UNREACHED && goal[0] == UNREACHED || start[lane] == unreached && goal[lane] != unreached
    }

    /// The bounds toward the square with index `goal`.
    pub fn create_bound(&self, goal: usize) -> LandmarkBound<'_> {
        let goal_lanes = self.lanes[goal];
        LandmarkBound {
            lanes: &self.lanes,
            goal_lanes,
            reverse_goal_lanes: if self.is_symmetric { goal_lanes } else { [u16::MAX; LANE_COUNT] },
            unit: self.unit,
            error: if self.is_exact { 0.0 } else { MAX_ERROR * self.unit },
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct LandmarkBound<'a> {
    lanes: &'a [Lanes],
    goal_lanes: Lanes,
    /// What a lane must exceed to bound the distance in the other direction.
    reverse_goal_lanes: Lanes,
    unit: f64,
    error: f64,
}

impl LandmarkBound<'_> {
    /// A lower bound on the distance from the square with `index` to the goal. It may be negative.
    #[inline(always)]
    pub fn estimate(&self, index: usize) -> f64 {
        let mut max_difference = 0;
        for (lane, &value) in self.lanes[index].iter().enumerate() {
            let difference =
                self.goal_lanes[lane].saturating_sub(value) | value.saturating_sub(self.reverse_goal_lanes[lane]);
            max_difference = max_difference.max(difference);
        }
        f64::from(max_difference) * self.unit - self.error
    }
}
