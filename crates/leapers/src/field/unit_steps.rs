//! Steps in an unweighted field without a branch on its distances. A game needs one for every unit in every turn.

use crate::base::{Move, Rectangle, Square};
use crate::graph::{Features, Graph, rank_step};
use crate::store::DistanceStore;

// A step's rank is packed into one integer, so that the best is a minimum. From the top, its bits are: the edge is not
// tight, then the three parts of `StepRank`, then the index of the rule.
const NOT_TIGHT_SHIFT: u32 = 62;
const OFF_LINE_SHIFT: u32 = 61;
const LENGTH_SHIFT: u32 = 48;
const DOT_PRODUCT_SHIFT: u32 = 8;
/// The longest part of a move for which the packed parts cannot overflow into each other.
const MAX_REACH: i64 = 63;

pub(super) struct UnitStepper<'a> {
    distances: &'a [i32],
    area: Rectangle,
    /// The squares from which no step leaves `area`.
    interior: Rectangle,
    /// Each step, and what it adds to an index.
    steps: Vec<(Move, isize)>,
}

impl<'a> UnitStepper<'a> {
    /// The distances of `store` began at 0.
    pub fn new(graph: &Graph, store: &'a (impl DistanceStore + ?Sized)) -> Option<Self> {
        let (area @ Rectangle { size, .. }, distances) = store.as_i32_array()?;
        let (reach, rules) = (graph.piece.reach(), graph.piece.rules());
        let fits = rules.len() < 1 << DOT_PRODUCT_SHIFT && reach.rows.max(reach.cols) <= MAX_REACH;
        (graph.has_only(Features::UNWEIGHTED) && graph.board.layers.is_none() && fits).then(|| {
            let steps = rules.iter().map(|rule| (-rule.jump, -(rule.jump.rows * size.cols + rule.jump.cols) as isize));
            Self { distances, area, interior: area.expand(-reach, None), steps: steps.collect() }
        })
    }

    /// `None` near the sides of the store's rectangle.
    #[inline]
    pub fn find_step(&self, square: Square, aim: Option<Square>) -> Option<Square> {
        self.interior.index(square)?;
        let index = self.area.size.index(self.area.to_inner(square));
        let distance @ 1.. = self.distances[index] else { return Some(square) };
        let to_aim = aim.map_or(Move::default(), |aim| aim - square);
        let mut best_rank = i64::MAX;
        for (&(step, offset), rule_index) in self.steps.iter().zip(0..) {
            let rank = rank_step::<i64>(step, to_aim);
            let flags = i64::from(self.distances[index.wrapping_add_signed(offset)] != distance - 1) << NOT_TIGHT_SHIFT
                | i64::from(rank.is_off_line) << OFF_LINE_SHIFT;
            best_rank = best_rank.min(
                flags
                    + (rank.squared_length << LENGTH_SHIFT)
                    + (rank.negated_dot_product << DOT_PRODUCT_SHIFT)
                    + rule_index,
            );
        }
        Some(square + self.steps[best_rank as usize % (1 << DOT_PRODUCT_SHIFT)].0)
    }
}
