//! The moves that are read from the graph: links, those that wrap, and all that the tables do not support.

use super::rays::Rays;
use crate::base::{Move, Rectangle, Result, Size, Square};
use crate::graph::{Edge, Features, Graph};
use crate::index::MoveTable;
use crate::movement::Rule;

pub(super) struct GraphMoves<'a> {
    graph: &'a Graph,
    size: Size,
    rules: Vec<&'a Rule>,
    /// Whether the table and `Rays` have every move that stays on the board.
    is_tabulated: bool,
    /// The squares that have no such move.
    interior: Rectangle,
    /// For each index modulo its length, whether a square with such an index may have a link. It is empty if there are
    /// other moves than links.
    filter: Vec<bool>,
}

const FILTER_LENGTH: usize = 1 << 12;

impl<'a> GraphMoves<'a> {
    /// `None` if there is no such move.
    pub fn new(graph: &'a Graph, table: &MoveTable) -> Result<Option<Self>> {
        let size = graph.board.field_size()?;
        // `table` has no rides, and may support a feature that `Rays` does not.
        let is_tabulated = table.is_complete && (!graph.piece.is_rider() || Rays::supports(graph));
        let rules: Vec<_> =
            graph.piece.rules().iter().filter(|rule| !rule.is_rider() || !Rays::supports(graph)).collect();
        let reach = rules.iter().fold(Move::default(), |reach, rule| reach.max_magnitudes(rule.jump));
        let border = match graph.wrapped_axes() {
            _ if !is_tabulated => Move::new(size.rows, size.cols),
            Some((_, wraps)) => Move::new(reach.rows * i64::from(wraps[0]), reach.cols * i64::from(wraps[1])),
            None if graph.features.contains(Features::LINKS) => Move::default(),
            None => return Ok(None),
        };
        let mut filter = Vec::new();
        if border == Move::default() {
            filter.resize(FILTER_LENGTH, false);
            graph
                .board
                .links()
                .iter()
                .flat_map(|link| [link.from, link.to])
                .for_each(|end| filter[size.index(end) % FILTER_LENGTH] = true);
        }
        Ok(Some(Self {
            graph,
            size,
            rules,
            is_tabulated,
            interior: Rectangle::from(size).expand(-border, None),
            filter,
        }))
    }

    /// Calls `visit` with the landing index of each such edge, and the edge, from the open square with index `from`.
    #[inline(always)]
    pub fn visit_moves(&self, from: usize, mut visit: impl FnMut(usize, Edge)) {
        if self.filter.get(from % FILTER_LENGTH) == Some(&false) {
            return;
        }
        // An index fits 32 bits, which divide faster.
        let column_count = self.size.cols as u32;
        let from = Square::new((from as u32 / column_count).into(), (from as u32 % column_count).into());
        self.graph.list_outgoing_links(from).for_each(|edge| visit(self.size.index(edge.to), edge));
        if self.interior.index(from).is_some() {
            return;
        }
        for rule in self.rules.iter().filter(|rule| !(self.is_tabulated && self.size.contains(from + rule.jump))) {
            self.graph.list_outgoing(from, rule).for_each(|edge| visit(self.size.index(edge.to), edge));
        }
    }
}
