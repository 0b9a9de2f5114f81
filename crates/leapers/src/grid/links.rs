//! Exceptions to a piece's moves: extra edges, and moves that are blocked.

use crate::base::memory::try_collect;
use crate::base::{DistanceType, Number, Result, Square};

/// An extra one-way edge, such as a teleporter or a ferry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Link {
    /// Where it starts.
    pub from: Square,
    /// Where it ends.
    pub to: Square,
    /// What it adds to a distance. No length, cost or slope changes that.
    pub cost: Number,
}

/// Links, or blocked moves with a cost of 0, which can be looked up by either end.
pub(crate) struct EdgeSet {
    /// As the caller listed them.
    pub edges: Vec<Link>,
    /// The same edges and their opposites, each sorted by their ends, with the least cost of any repeats.
    sorted: [Vec<Link>; 2],
    pub cost_bounds: [f64; 2],
    pub distance_type: DistanceType,
    /// Whether each edge has an opposite, and whether that also has the same cost.
    pub is_reversible: bool,
    pub is_symmetric: bool,
}

impl EdgeSet {
    pub fn new(edges: Vec<Link>) -> Result<Self> {
        let sort_edges = |convert: fn(&Link) -> Link| {
            let mut sorted = try_collect(edges.iter().map(convert))?;
            sorted.sort_unstable_by_key(|link| (link.from, link.to, link.cost));
            sorted.dedup_by_key(|link| (link.from, link.to));
            Ok(sorted)
        };
        let sorted =
            [sort_edges(|link| *link)?, sort_edges(|&Link { from, to, cost }| Link { from: to, to: from, cost })?];
        let costs = edges.iter().map(|link| link.cost.to_f64());
        Ok(Self {
            cost_bounds: costs.fold([f64::INFINITY, 0.0], |[min, max], cost| [min.min(cost), max.max(cost)]),
            distance_type: edges.iter().map(|link| link.cost.distance_type()).max().unwrap_or(DistanceType::Unweighted),
            is_reversible: sorted[0]
                .iter()
                .zip(&sorted[1])
                .all(|(left, right)| (left.from, left.to) == (right.from, right.to)),
            is_symmetric: sorted[0] == sorted[1],
            edges,
            sorted,
        })
    }

    /// The edges whose start is in the row of `first`, from `first` on and before `end_column`. With `is_reversed`, every
    /// edge is replaced by its opposite.
    #[inline]
    pub fn find_in_row(&self, first: Square, end_column: i64, is_reversed: bool) -> &[Link] {
        let sorted = &self.sorted[usize::from(is_reversed)];
        let rest = &sorted[sorted.partition_point(|link| link.from < first)..];
        &rest[..rest.iter().take_while(|link| link.from < Square::new(first.row, end_column)).count()]
    }

    #[inline]
    pub fn contains(&self, from: Square, to: Square) -> bool {
        self.sorted[0].binary_search_by_key(&(from, to), |link| (link.from, link.to)).is_ok()
    }
}
