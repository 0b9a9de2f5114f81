//! What spacing, elevation, paying along a line and links mean for a graph's edges.

use super::edge_cost::{Arithmetic, EdgeCostMode};
use super::edges::{Edge, EdgeKind, Graph};
use super::features::Features;
use crate::base::{Error, Move, Number, Result, Square};
use crate::movement::Rule;

impl Graph {
    /// The length of `jump` from `from`, if it is `length` on a plane.
    #[inline]
    pub fn measure_length(&self, from: Square, jump: Move, length: Number) -> f64 {
        self.row_lengths.as_ref().map_or(length.to_f64(), |lengths| lengths.get_length(from, jump))
    }

    /// How far the move between two squares ends above its start, in the direction of travel.
    #[inline]
    pub(super) fn measure_rise(&self, from: Square, to: Square) -> f64 {
        let [departure, arrival] = if self.is_reversed { [to, from] } else { [from, to] }
            .map(|square| self.board.get_height(square).unwrap_or(0.0));
        arrival - departure
    }

    /// The cost of `edge` in a graph with any of [`Features::TERRAIN_COSTS`], whose distances are floats.
    ///
    /// `compute_weights` in the edge sweep does the same operations in the same order.
    #[inline(never)]
    pub(super) fn compute_terrain_cost(&self, edge @ Edge { from, to, displacement, .. }: Edge) -> f64 {
        let length = self.measure_length(from, displacement, edge.length);
        let cost = self.board.costs().map_or(length, |costs| {
            let get_cost = |square| costs.grid().get_float(costs.size().index(square));
            match self.find_line_rule(edge) {
                None => self.cost_mode.compute_cost(length, from, to, get_cost),
                // Each square is added to its mirror image first, so that both directions round alike.
                Some(rule) => {
                    let add_pair =
                        |offset: Move| get_cost(self.apply_move(from, offset)) + get_cost(self.apply_move(to, -offset));
                    let sum = rule
                        .line
                        .iter()
                        .fold(add_pair(Move::default()), |sum, &(offset, weight)| sum + weight * add_pair(offset));
                    (length * rule.end_fraction()).multiply(sum)
                }
            }
        });
        let slope_cost = self.piece.slope_rules().cost.as_ref();
        slope_cost.map_or(cost, |slope_cost| cost * slope_cost.compute_factor(self.measure_rise(from, to) / length))
    }

    /// The rule of `edge`, if that pays for squares between its ends.
    fn find_line_rule(&self, edge: Edge) -> Option<&Rule> {
        (edge.kind == EdgeKind::Line && self.cost_mode == EdgeCostMode::Mean).then_some(())?;
        let (rules, key) = (self.piece.rules(), (edge.displacement.squared_length(), edge.displacement));
        rules[rules.partition_point(|rule| (rule.jump.squared_length(), rule.jump) < key)..]
            .iter()
            .find(|rule| !rule.line.is_empty())
    }

    /// The links that leave the open square `from` for another.
    #[inline]
    pub fn list_outgoing_links(&self, from: Square) -> impl Iterator<Item = Edge> {
        self.list_links(from, self.is_reversed).map(move |(to, length)| Edge {
            from,
            to,
            displacement: to - from,
            length,
            kind: EdgeKind::Link,
        })
    }

    #[inline]
    pub(super) fn list_incoming_links(&self, to: Square) -> impl Iterator<Item = Edge> {
        self.list_links(to, !self.is_reversed).map(move |(from, length)| Edge {
            from,
            to,
            displacement: to - from,
            length,
            kind: EdgeKind::Link,
        })
    }

    /// The other end and the cost of each link from `square` or, with `is_reversed`, to it.
    #[inline]
    fn list_links(&self, square: Square, is_reversed: bool) -> impl Iterator<Item = (Square, Number)> {
        let links = self
            .board
            .terrain
            .links
            .as_ref()
            .map_or(&[][..], |links| links.find_in_row(square, square.col + 1, is_reversed));
        links.iter().filter(|link| self.board.is_open(link.to)).map(|link| (link.to, link.cost))
    }

    /// Bounds on the factor of a move's slope.
    pub(super) fn slope_factor_bounds(&self) -> [f64; 2] {
        let Some((slope_cost, elevation)) =
            self.piece.slope_rules().cost.as_ref().zip(self.board.terrain.elevation.as_ref())
        else {
            return [1.0; 2];
        };
        slope_cost.factor_bounds(elevation.relief / self.length_bounds()[0])
    }

    /// Why an edge may have no opposite, apart from the piece's moves.
    pub fn find_one_way_rule(&self) -> Option<&'static str> {
        let terrain = &self.board.terrain;
        match () {
            () if !self.has_only(Features::LOCAL | Features::WRAP | Features::RIDES | Features::LINKS) => {
                Some("a rule is one-way")
            }
            () if terrain.links.as_ref().is_some_and(|links| !links.is_reversible) => {
                Some("one of the `links` has no opposite")
            }
            () if terrain.blocked_moves.as_ref().is_some_and(|moves| !moves.is_reversible) => {
                Some("one of the `blocked_moves` is blocked only one way")
            }
            () if !self.piece.slope_rules().is_reversible() => {
                Some("`max_climb`, `max_drop` or `slope_cost` limits uphill and downhill differently")
            }
            () => None,
        }
    }

    /// Fails if there is an open square that costs 0.
    pub fn check_no_free_squares(&self) -> Result<()> {
        let Some(costs) = self.board.costs().filter(|costs| costs.bounds()[0] == 0.0) else { return Ok(()) };
        let mut zeros = costs
            .iter()
            .enumerate()
            .filter(|(_, cost)| cost.to_f64() == 0.0)
            .map(|(index, _)| costs.size().square(index));
        zeros
            .find(|&square| self.board.is_open(square))
            .map_or(Ok(()), |square| Err(Error::CountOverFreeSquares(square)))
    }
}
