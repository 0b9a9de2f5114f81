//! What a move costs. `terrain.rs` adds slopes and lines to it, and the tile sweeps have the vector forms.

use crate::base::Number;

/// Which squares of an edge are paid for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EdgeCostMode {
    Landing,
    /// What paying on landing becomes when the edges are reversed.
    Leaving,
    Mean,
}

impl EdgeCostMode {
    /// The cost of a move of `length` between the squares `from` and `to`, whose costs `get_cost` returns.
    ///
    /// The vector form does the same operations in the same order, so that all solvers agree to the last bit.
    #[inline(always)]
    pub fn compute_cost<W: Arithmetic, S>(self, length: W, from: S, to: S, get_cost: impl Fn(S) -> W) -> W {
        match self {
            Self::Landing => length.multiply(get_cost(to)),
            Self::Leaving => length.multiply(get_cost(from)),
            Self::Mean => length.halve().multiply(get_cost(from).add(get_cost(to))),
        }
    }

    pub(super) fn reverse(self) -> Self {
        match self {
            Self::Landing => Self::Leaving,
            Self::Leaving => Self::Landing,
            Self::Mean => Self::Mean,
        }
    }
}

/// The arithmetic of distances: `u64` that saturates, or `f64`. A result that overflows exceeds [`Arithmetic::MAX`].
pub(crate) trait Arithmetic: Copy + PartialOrd + From<u32> {
    /// The largest distance that a result can hold.
    const MAX: Self;

    fn from_number(number: Number) -> Self;
    fn add(self, other: Self) -> Self;
    fn multiply(self, other: Self) -> Self;
    fn halve(self) -> Self;
}

impl Arithmetic for u64 {
    const MAX: Self = i64::MAX as Self;

    #[inline(always)]
    fn from_number(number: Number) -> Self {
        number.as_integer().expect("integer distances come from integer lengths and costs") as Self
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.saturating_add(other)
    }

    #[inline(always)]
    fn multiply(self, other: Self) -> Self {
        self.saturating_mul(other)
    }

    fn halve(self) -> Self {
        unreachable!("paying the mean makes distances floats")
    }
}

impl Arithmetic for f64 {
    const MAX: Self = f64::MAX;

    #[inline(always)]
    fn from_number(number: Number) -> Self {
        number.to_f64()
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self + other
    }

    #[inline(always)]
    fn multiply(self, other: Self) -> Self {
        self * other
    }

    #[inline(always)]
    fn halve(self) -> Self {
        self * 0.5
    }
}
