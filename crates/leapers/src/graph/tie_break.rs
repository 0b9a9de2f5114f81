//! The one tie-break between equally short paths, which makes them look direct.
//!
//! A path is traced backward, toward an *aim*, which is its source. Of a square's steps, the first by these rules wins:
//!
//! 1. If the aim is in the same row, column or diagonal, a step along that line.
//! 2. The geometrically shortest step.
//! 3. The step that ends nearest to the aim.
//! 4. The first in the order of the piece's rules, which on a 2-D board is sorted by rule 2.
//!
//! With several sources there is no aim, and only rules 2 and 4 apply.

use num_traits::Signed;

use crate::base::Move;

/// Rules 1 to 3. The least rank wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct StepRank<I> {
    pub is_off_line: bool,
    pub squared_length: I,
    /// Among steps of one length, the one that ends nearest to the aim has the least value.
    pub negated_dot_product: I,
}

/// A displacement in layers, rows and columns. A [`Move`] has a constant 0 layers, which the compiler folds away.
pub(crate) trait Displacement: Copy {
    fn to_components(self) -> [i64; 3];
}

impl Displacement for Move {
    #[inline(always)]
    fn to_components(self) -> [i64; 3] {
        [0, self.rows, self.cols]
    }
}

impl Displacement for [i64; 3] {
    #[inline(always)]
    fn to_components(self) -> [i64; 3] {
        self
    }
}

/// Ranks `step` from a square whose displacement to the aim is `to_aim`, or zero if there is no aim.
#[inline(always)]
pub(crate) fn rank_step<I: Signed + Copy + From<i64>>(
    step: impl Displacement,
    to_aim: impl Displacement,
) -> StepRank<I> {
    let (step, to_aim) = (step.to_components(), to_aim.to_components());
    let multiply = |left: i64, right: i64| I::from(left) * I::from(right);
    let dot_step =
        |other: [i64; 3]| multiply(step[0], other[0]) + multiply(step[1], other[1]) + multiply(step[2], other[2]);
    // These two test the projection on the plane of two axes.
    let is_straight = |a: usize, b: usize| (to_aim[a] == 0) | (to_aim[b] == 0) | (to_aim[a].abs() == to_aim[b].abs());
    let deviates = |a: usize, b: usize| multiply(step[a], to_aim[b]) != multiply(step[b], to_aim[a]);
    StepRank {
        is_off_line: is_straight(0, 1)
            & is_straight(0, 2)
            & is_straight(1, 2)
            & (deviates(0, 1) | deviates(0, 2) | deviates(1, 2)),
        squared_length: dot_step(step),
        negated_dot_product: -dot_step(to_aim),
    }
}
