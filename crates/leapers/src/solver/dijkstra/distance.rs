//! Distance types for the bucket search, and the mapping from distances to buckets.

use crate::graph::{Arithmetic, Graph, ValidatedSources};

/// The ring has one bucket for this many squares of the board's side. More would be too sparse to expand in batches.
const SIDE_PER_BUCKET: usize = 8;
const MIN_RING_SIZE: usize = 32;
const MAX_RING_SIZE: usize = 256;
/// The ring's maximum range, in multiples of the typical cost. Costlier edges go to the queue's overflow heap.
const MAX_RING_SPAN: f64 = 8.0;

pub(super) trait BucketDistance: Arithmetic + Send + Sync {
    /// The distance of an unreached square.
    const INFINITY: Self;
    const IS_INTEGER: bool;

    fn select_min(self, other: Self) -> Self;
    /// An order-preserving integer encoding.
    fn to_key(self) -> u64;
    fn from_key(key: u64) -> Self;
    fn to_bucket(self, layout: BucketLayout) -> u64;
}

/// The ranges of distances that the buckets hold.
#[derive(Clone, Copy)]
pub(super) struct BucketLayout {
    /// A bucket spans `2^shift` integer distances.
    shift: u32,
    /// A float distance's bucket is `(distance - min_distance) * inverse_width`.
    min_distance: f64,
    inverse_width: f64,
    pub ring_size: usize,
    /// Whether all distances in a bucket are equal.
    pub is_exact: bool,
}

impl BucketLayout {
    /// The bucket width is the minimum edge cost, or larger if the ring would not span typical edge costs.
    pub fn new<W: BucketDistance>(graph: &Graph, sources: &ValidatedSources, square_count: usize) -> Self {
        let [min_edge_cost, max_edge_cost] = graph.edge_cost_bounds();
        let span = max_edge_cost.min(MAX_RING_SPAN * graph.typical_cost() * graph.length_bounds()[1]);
        let target_size = (square_count.isqrt() / SIDE_PER_BUCKET).clamp(MIN_RING_SIZE, MAX_RING_SIZE);
        let mut width = min_edge_cost.max(span / target_size as f64).clamp(f64::MIN_POSITIVE, f64::MAX);
        let shift = (width as u64).max(1).ilog2();
        if W::IS_INTEGER {
            width = (1u64 << shift) as f64;
        }
        let ring_size = ((span / width) as usize).min(2 * target_size) + 2;
        let min_distance = sources.initial_bounds()[0];
        Self { shift, min_distance, inverse_width: 1.0 / width, ring_size, is_exact: W::IS_INTEGER && shift == 0 }
    }
}

impl BucketDistance for u64 {
    const INFINITY: Self = Self::MAX;
    const IS_INTEGER: bool = true;

    #[inline(always)]
    fn select_min(self, other: Self) -> Self {
        self.min(other)
    }

    #[inline(always)]
    fn to_key(self) -> u64 {
        self
    }

    #[inline(always)]
    fn from_key(key: u64) -> Self {
        key
    }

    #[inline(always)]
    fn to_bucket(self, layout: BucketLayout) -> u64 {
        // Bucket 0 is the current one before the search begins, so it stays empty.
        (self >> layout.shift) + 1
    }
}

impl BucketDistance for f64 {
    const INFINITY: Self = Self::INFINITY;
    const IS_INTEGER: bool = false;

    #[inline(always)]
    fn select_min(self, other: Self) -> Self {
        // Unlike `min`, this is one instruction. No distance is NaN.
        if self < other { self } else { other }
    }

    /// Flips the sign bit of a positive float, and every bit of a negative one.
    #[inline(always)]
    fn to_key(self) -> u64 {
        self.to_bits() ^ ((self.to_bits() as i64 >> 63) as u64 | 1 << 63)
    }

    #[inline(always)]
    fn from_key(key: u64) -> Self {
        Self::from_bits(key ^ ((!key as i64 >> 63) as u64 | 1 << 63))
    }

    #[inline(always)]
    fn to_bucket(self, layout: BucketLayout) -> u64 {
        ((self - layout.min_distance) * layout.inverse_width) as i64 as u64 + 1
    }
}
