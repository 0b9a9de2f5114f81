//! A board's spacing, elevation, links and blocked moves.

use std::sync::Arc;

use super::cost_grid::CostGrid;
use super::costs::ZeroCost;
use super::links::{EdgeSet, Link};
use super::spacing::Spacing;
use crate::base::memory::try_collect;
use crate::base::{Rectangle, Result, Size, Square};

#[derive(Clone, Default)]
pub(crate) struct Terrain {
    pub spacing: Option<Spacing>,
    /// Whether a piece without Euclidean lengths may ignore `spacing`.
    pub is_spacing_optional: bool,
    /// The row of the board with this spacing at which a cropped board begins.
    pub first_row: i64,
    pub zero_cost: Option<ZeroCost>,
    pub elevation: Option<Arc<Elevation>>,
    pub links: Option<Arc<EdgeSet>>,
    pub blocked_moves: Option<Arc<EdgeSet>>,
}

pub(crate) struct Elevation {
    pub heights: CostGrid,
    /// No two heights differ by more.
    pub relief: f64,
}

impl Terrain {
    /// There are no links, which could leave the window and return.
    pub(super) fn crop(&self, size: Option<Size>, window: Rectangle) -> Result<Self> {
        debug_assert!(self.links.is_none());
        let Self { spacing, is_spacing_optional, zero_cost, .. } = *self;
        let first_row = self.first_row + window.first.row;
        let mut terrain = Self {
            spacing,
            is_spacing_optional,
            first_row,
            zero_cost,
            elevation: None,
            links: None,
            blocked_moves: None,
        };
        if let Some((elevation, size)) = self.elevation.as_ref().zip(size) {
            terrain.elevation =
                Some(Arc::new(Elevation { heights: elevation.heights.crop(size, window)?, relief: elevation.relief }));
        }
        if let Some(moves) = &self.blocked_moves {
            let rows = (0..window.size.rows).map(|row| window.to_outer(Square::new(row, 0)));
            let edges = rows.flat_map(|first| moves.find_in_row(first, first.col + window.size.cols, false));
            let edges = edges.filter(|edge| window.index(edge.to).is_some());
            let edges =
                edges.map(|edge| Link { from: window.to_inner(edge.from), to: window.to_inner(edge.to), ..*edge });
            terrain.blocked_moves = Some(Arc::new(EdgeSet::new(try_collect(edges)?)?));
        }
        Ok(terrain)
    }
}

impl PartialEq for Terrain {
    fn eq(&self, other: &Self) -> bool {
        fn list_edges(terrain: &Terrain) -> [Option<&Vec<Link>>; 2] {
            [&terrain.links, &terrain.blocked_moves].map(|set| set.as_ref().map(|set| &set.edges))
        }
        let [heights, other_heights] =
            [self, other].map(|terrain| terrain.elevation.as_ref().map(|elevation| &elevation.heights));
        // The pattern lists every field, so that a new one is a compile error here.
        let Self { spacing, zero_cost, is_spacing_optional: _, first_row: _, elevation: _, links: _, blocked_moves: _ } =
            *self;
        (spacing, zero_cost, heights, list_edges(self))
            == (other.spacing, other.zero_cost, other_heights, list_edges(other))
    }
}
