//! How a piece responds to elevation: limits on a move's rise, and a cost factor for its slope.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;
use std::sync::Arc;

use crate::base::{Error, Result};

/// A steeper slope is impassable under Tobler's function, whose factor would approach the largest float.
const MAX_TOBLER_SLOPE: f64 = 170.0;
/// Entries of a table, up to which comparing vectors with each is faster than a binary search for each lane.
const MAX_SCANNED_ENTRIES: usize = 24;

/// The factor by which a move's slope, its rise divided by its length, multiplies its cost.
///
/// It parses from `tobler`, or from a table such as `-0.5:2,0:1,0.5:4`.
#[derive(Clone, Debug, PartialEq)]
pub struct SlopeCost(
    /// Ascending slopes with their factors. Empty for Tobler's function.
    Arc<[[f64; 2]]>,
);

/// A piece's options that read the board's elevation.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct SlopeRules {
    pub max_climb: Option<f64>,
    pub max_drop: Option<f64>,
    pub cost: Option<SlopeCost>,
}

impl SlopeCost {
    /// Seconds a metre, by Tobler's hiking function: 0.6 · exp(3.5 · |slope + 0.05|).
    pub fn tobler() -> Self {
        Self(Arc::new([]))
    }

    /// Interpolates linearly between each `[slope, factor]` and the next. A slope outside the table is impassable.
    ///
    /// # Errors
    /// `BadSlopeTable`, unless there are two or more entries, the slopes ascend, and the factors are above 0.
    pub fn from_table(table: &[[f64; 2]]) -> Result<Self> {
        let create_error = |index, found: String| Err(Error::BadSlopeTable { index, found });
        for (index, &[slope, factor]) in table.iter().enumerate() {
            if !slope.is_finite() {
                return create_error(index, format!("the slope {slope}, expected a finite number"));
            } else if !(factor > 0.0 && factor.is_finite()) {
                return create_error(index, format!("the factor {factor}, expected a finite number above 0"));
            } else if let Some([previous, _]) = table[..index].last().filter(|previous| previous[0] >= slope) {
                return create_error(index, format!("the slope {slope} after {previous}, expected ascending slopes"));
            }
        }
        if table.len() < 2 {
            return create_error(table.len(), "the end of the table, expected at least two slopes".into());
        }
        Ok(Self(table.into()))
    }

    /// Its entries, or `None` for Tobler's function.
    pub fn table(&self) -> Option<&[[f64; 2]]> {
        (!self.0.is_empty()).then_some(&self.0)
    }

    /// The minimum and the maximum slope that can be passed.
    #[inline]
    pub(crate) fn slope_bounds(&self) -> [f64; 2] {
        self.table().map_or([-MAX_TOBLER_SLOPE, MAX_TOBLER_SLOPE], |table| [table[0][0], table[table.len() - 1][0]])
    }

    /// `slope` is within [`SlopeCost::slope_bounds`].
    #[inline]
    pub(crate) fn compute_factor(&self, slope: f64) -> f64 {
        let Some(table) = self.table() else { return compute_tobler_factor(slope) };
        let index = table[1..table.len() - 1].partition_point(|entry| entry[0] <= slope);
        interpolate_factor(table[index], table[index + 1], slope)
    }

    /// The vector form of [`SlopeCost::compute_factor`]. A slope outside the bounds gets any factor.
    #[inline(always)]
    pub(crate) fn compute_factors<const N: usize>(&self, slopes: &[f64; N]) -> [f64; N] {
        let mut factors = *slopes;
        match self.table() {
            None => {
                for factor in &mut factors {
                    *factor = compute_tobler_factor(*factor);
                }
            }
            Some(table) if table.len() <= MAX_SCANNED_ENTRIES => {
                // For each lane, the slope and the factor of its two entries.
                let mut bounding_entries = [table[0][0], table[0][1], table[1][0], table[1][1]].map(|value| [value; N]);
                for entries in table[1..].array_windows::<2>() {
                    for (lanes, &value) in bounding_entries.iter_mut().zip(entries.as_flattened()) {
                        for lane in 0..N {
                            lanes[lane] = if entries[0][0] <= slopes[lane] { value } else { lanes[lane] };
                        }
                    }
                }
                for (lane, factor) in factors.iter_mut().enumerate() {
                    *factor = interpolate_factor(
                        [bounding_entries[0][lane], bounding_entries[1][lane]],
                        [bounding_entries[2][lane], bounding_entries[3][lane]],
                        *factor,
                    );
                }
            }
            Some(_) => factors = factors.map(|slope| self.compute_factor(slope)),
        }
        factors
    }

    /// Bounds on the factor of any slope up to `max_slope`, either way.
    pub(crate) fn factor_bounds(&self, max_slope: f64) -> [f64; 2] {
        let Some(table) = self.table() else {
            return [0.6, 1.001 * compute_tobler_factor(max_slope.min(MAX_TOBLER_SLOPE))];
        };
        table.iter().fold([f64::MAX, 0.0], |[min, max], entry| [min.min(entry[1]), max.max(entry[1])])
    }
}

/// The result lies between the two factors, despite rounding. It has no branch, so a loop over it vectorizes.
#[inline(always)]
fn interpolate_factor([low_slope, low_factor]: [f64; 2], [high_slope, high_factor]: [f64; 2], slope: f64) -> f64 {
    let factor = low_factor + (high_factor - low_factor) * ((slope - low_slope) / (high_slope - low_slope));
    let [min, max] = if low_factor < high_factor { [low_factor, high_factor] } else { [high_factor, low_factor] };
    let factor = if factor > min { factor } else { min };
    if factor < max { factor } else { max }
}

/// It has no branch, so a loop over it vectorizes.
#[inline(always)]
fn compute_tobler_factor(slope: f64) -> f64 {
    0.6 * compute_exponential(3.5 * (slope + 0.05).abs())
}

/// e to the power of `value`, from 0 to 700. Unlike the system's, it rounds alike on every CPU, in scalars and vectors.
#[inline(always)]
fn compute_exponential(value: f64) -> f64 {
    /// Adding it leaves the nearest integer in the low bits.
    const ROUNDING_OFFSET: f64 = (3u64 << 51) as f64;
    /// ln 2 as a sum, whose first term has few enough bits that its multiples are exact.
    const LN_2_HIGH: f64 = f64::from_bits(std::f64::consts::LN_2.to_bits() & !0xffff_ffff);
    const LN_2_LOW: f64 = 4.749_325_039_031_672_6e-7;
    let shifted = value * std::f64::consts::LOG2_E + ROUNDING_OFFSET;
    let exponent = shifted - ROUNDING_OFFSET;
    let remainder = value - exponent * LN_2_HIGH - exponent * LN_2_LOW;
    // The (6,6) Padé approximant is (even + odd) / (even - odd), with an error below 2^-60.
    let square = remainder * remainder;
    let even = ((square + 840.0) * square + 75_600.0) * square + 665_280.0;
    let odd = ((42.0 * square + 10_080.0) * square + 332_640.0) * remainder;
    f64::from_bits((1.0 + 2.0 * odd / (even - odd)).to_bits().wrapping_add(shifted.to_bits() << 52))
}

impl SlopeRules {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The minimum and the maximum rise of a move.
    #[inline]
    pub fn rise_bounds(&self) -> [f64; 2] {
        [-self.max_drop.unwrap_or(f64::INFINITY), self.max_climb.unwrap_or(f64::INFINITY)]
    }

    /// Whether a move of `length` may end `rise` above its start.
    #[inline]
    pub fn allows_move(&self, rise: f64, length: f64) -> bool {
        let is_within = |value, [min, max]: [f64; 2]| (min..=max).contains(&value);
        is_within(rise, self.rise_bounds())
            && self.cost.as_ref().is_none_or(|cost| is_within(rise / length, cost.slope_bounds()))
    }

    /// Whether the opposite of an allowed move is allowed.
    pub fn is_reversible(&self) -> bool {
        self.max_climb == self.max_drop
            && self.cost.as_ref().map(SlopeCost::slope_bounds).is_none_or(|[min, max]| min == -max)
    }

    /// Whether uphill costs what downhill does.
    pub fn has_symmetric_costs(&self) -> bool {
        let is_mirrored = |table: &[[f64; 2]]| {
            table.iter().zip(table.iter().rev()).all(|(left, right)| *left == [-right[0], right[1]])
        };
        self.cost.as_ref().is_none_or(|cost| cost.table().is_some_and(is_mirrored))
    }
}

// No value is NaN.
impl Eq for SlopeRules {}

impl Hash for SlopeRules {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.max_climb.is_some(), self.max_drop.is_some(), self.cost.as_ref().map(|cost| cost.0.len())).hash(state);
    }
}

impl fmt::Display for SlopeCost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entries: Vec<_> = self.0.iter().map(|[slope, factor]| format!("{slope}:{factor}")).collect();
        f.write_str(&if entries.is_empty() { "tobler".into() } else { entries.join(",") })
    }
}

impl FromStr for SlopeCost {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.eq_ignore_ascii_case("tobler") {
            return Ok(Self::tobler());
        }
        let parse_entry = |entry: &str| {
            let (slope, factor) = entry.split_once(':')?;
            Some([slope.trim().parse().ok()?, factor.trim().parse().ok()?])
        };
        let table: Option<Vec<_>> = text.split(',').map(parse_entry).collect();
        Self::from_table(&table.ok_or_else(|| Error::UnknownWord {
            found: text.into(),
            expected: "tobler, or a table of slopes and factors",
        })?)
    }
}

#[test]
fn exponential_matches_the_standard_library() {
    for value in (0..70_000).map(|index| f64::from(index) * 0.009_973) {
        assert!((compute_exponential(value) / value.exp() - 1.0).abs() < 5e-16, "{value}");
    }
}

#[test]
fn vector_factors_equal_scalar_factors() {
    let mut rng = fastrand::Rng::with_seed(1);
    for entry_count in 2..=MAX_SCANNED_ENTRIES + 2 {
        let table: Vec<_> = (0..entry_count).map(|index| [index as f64 - 1.0, 0.1 + rng.f64()]).collect();
        let slope_cost = SlopeCost::from_table(&table).unwrap();
        let slopes: [f64; 97] = std::array::from_fn(|index| (index * (entry_count - 1)) as f64 / 96.0 - 1.0);
        assert_eq!(slope_cost.compute_factors(&slopes), slopes.map(|slope| slope_cost.compute_factor(slope)));
    }
}
