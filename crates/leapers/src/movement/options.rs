//! A piece's options: its lengths, whether it walks, how it pays, and its response to elevation.

use super::rule::CutCorners;
use super::slope::SlopeRules;
use crate::base::Number;

/// How long each move of a piece is. It parses from `euclidean`, or from numbers such as `2,3`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Lengths {
    /// As long as its straight line, which a board's spacing scales.
    Euclidean,
    /// One for each size of move, the shortest first. A literal table also takes one for each move, in its order.
    Each(Vec<Number>),
}

/// Which costs a move pays, times its length. It parses from `landing` or `mean`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Pay {
    /// That of the square that it lands on.
    #[default]
    Landing,
    /// The mean of those of its two ends or, if it walks, of every square on its line, by the length inside each.
    Mean,
}

#[derive(Clone, Default)]
pub(super) struct Options {
    /// Those that replaced the lengths of the definition.
    pub lengths: Option<Lengths>,
    pub is_euclidean: bool,
    /// `None` unless every move walks.
    pub walk: Option<CutCorners>,
    pub pay: Pay,
    pub slope: SlopeRules,
}
