//! The methods of a piece that set and get its options.

use std::sync::Arc;

use super::options::{Lengths, Options, Pay};
use super::piece::{Definition, Piece, compute_euclidean_length};
use super::rule::{BlockingRule, CutCorners, Rule};
use super::slope::{SlopeCost, SlopeRules};
use crate::base::{DistanceType, Error, MAX_WALK, Move, Number, Result};

impl Piece {
    /// The same moves with these lengths, in place of any that they had.
    ///
    /// ```
    /// # use leapers::Piece;
    /// assert!(Piece::king().with_lengths(&"2,3".parse()?).is_ok());
    /// assert!(Piece::knight().with_lengths(&"2,3".parse()?).is_err());
    /// # Ok::<(), leapers::Error>(())
    /// ```
    ///
    /// # Errors
    /// `RiderOption`, `BadLength`, `WrongLengthCount`, or `OptionNeeds` if it has a slope cost.
    pub fn with_lengths(&self, lengths: &Lengths) -> Result<Self> {
        self.check_not_rider("lengths")?;
        let is_euclidean = *lengths == Lengths::Euclidean;
        (is_euclidean || self.slope_rules().cost.is_none()).ok_or(create_slope_cost_error())?;
        let piece = self.apply_lengths(lengths)?;
        Ok(piece
            .edit_options(|options| (options.lengths, options.is_euclidean) = (Some(lengths.clone()), is_euclidean)))
    }

    fn apply_lengths(&self, lengths: &Lengths) -> Result<Self> {
        let mut rules = self.rules().to_vec();
        let Lengths::Each(lengths) = lengths else {
            rules.iter_mut().for_each(|rule| rule.length = compute_euclidean_length(rule.jump));
            return Ok(self.with_rules(rules, DistanceType::Float));
        };
        if let Some(&invalid) = lengths.iter().find(|length| !(length.to_f64() > 0.0 && length.to_f64().is_finite())) {
            return Err(Error::BadLength(invalid));
        }
        let create_count_error = |expected, each| Err(Error::WrongLengthCount { found: lengths.len(), expected, each });
        if let Definition::Literal(moves) = &self.0.definition
            && moves.len() == lengths.len()
        {
            let mut input: Vec<(Move, Number)> = moves.iter().copied().zip(lengths.iter().copied()).collect();
            input.sort_unstable();
            rules.iter_mut().for_each(|rule| rule.length = input[input.partition_point(|left| left.0 < rule.jump)].1);
        } else {
            let have_same_length =
                |left: &Rule, other: &Rule| left.jump.squared_length() == other.jump.squared_length();
            let sizes: Vec<&mut [Rule]> = rules.chunk_by_mut(have_same_length).collect();
            if sizes.len() != lengths.len() {
                let example = |rules: &&mut [Rule]| rules[rules.len() - 1].jump.to_string();
                let examples = sizes.iter().map(example).collect::<Vec<_>>().join(", ");
                let each_size = format!("size of move, the shortest first: {examples}");
                return match &self.0.definition {
                    Definition::Literal(moves) => create_count_error(
                        moves.len(),
                        format!("move of the table, in its order; or one for each {each_size}"),
                    ),
                    _ => create_count_error(sizes.len(), each_size),
                };
            }
            for (rules, &length) in sizes.into_iter().zip(lengths) {
                rules.iter_mut().for_each(|rule| rule.length = length);
            }
        }
        Ok(self.with_rules(
            rules,
            lengths.iter().map(|length| length.distance_type()).max().unwrap_or(DistanceType::Integer),
        ))
    }

    /// The same moves without leaping: every square that a move's line touches must be open, except for the corners
    /// that it may cut.
    ///
    /// # Errors
    /// `RiderOption`, or `WalkTooLong` past [`MAX_WALK`].
    pub fn with_walking(&self) -> Result<Self> {
        self.check_not_rider("walk")?;
        let crossed: i64 = self.moves().iter().map(|jump| jump.rows.abs() + jump.cols.abs()).sum();
        if let Some(longest) = self.rules().last().filter(|_| crossed > MAX_WALK) {
            return Err(Error::WalkTooLong(longest.jump));
        }
        Ok(self.apply_walk(Some(self.cut_corners().unwrap_or_default())))
    }

    /// The same moves, of which those that walked now leap.
    pub fn without_walking(&self) -> Self {
        self.apply_walk(None)
    }

    /// The same walking piece, with this rule for the corners that its lines pass through.
    ///
    /// # Errors
    /// `OptionNeeds` unless the piece walks.
    pub fn with_cut_corners(&self, cut_corners: CutCorners) -> Result<Self> {
        self.cut_corners()
            .ok_or(Error::OptionNeeds { option: "cut_corners", requirement: "a piece that walks: add `walk`" })?;
        Ok(self.apply_walk(Some(cut_corners)))
    }

    fn apply_walk(&self, walk: Option<CutCorners>) -> Self {
        let convert_rule = |rule: &Rule| match (walk, rule.blocking) {
            (Some(cut_corners), _) => Rule::new(rule.jump, rule.length, BlockingRule::Walk(cut_corners)),
            (None, BlockingRule::Walk(_)) => Rule::new(rule.jump, rule.length, BlockingRule::Leap),
            (None, _) => rule.clone(),
        };
        self.with_rules(self.rules().iter().map(convert_rule).collect(), self.0.distance_type)
            .edit_options(|options| options.walk = walk)
    }

    /// The same moves, paying for terrain by `pay`.
    ///
    /// # Errors
    /// `RiderOption`, since a rider can pay only on landing.
    pub fn with_pay(&self, pay: Pay) -> Result<Self> {
        if pay == Pay::Mean {
            self.check_not_rider("pay")?;
        }
        Ok(self.clone().edit_options(|options| options.pay = pay))
    }

    /// The same moves, each of which may end at most `height` above its start. It needs a board with an elevation.
    ///
    /// # Errors
    /// `RiderOption`, or `BadHeight` unless `height` is 0 or more.
    pub fn with_max_climb(&self, height: f64) -> Result<Self> {
        self.check_height("max_climb", height)?;
        Ok(self.clone().edit_options(|options| options.slope.max_climb = Some(height)))
    }

    /// As [`Piece::with_max_climb`], for how far below its start a move may end.
    ///
    /// # Errors
    /// As [`Piece::with_max_climb`].
    pub fn with_max_drop(&self, height: f64) -> Result<Self> {
        self.check_height("max_drop", height)?;
        Ok(self.clone().edit_options(|options| options.slope.max_drop = Some(height)))
    }

    /// The same moves, whose costs their slopes multiply. It needs a board with an elevation.
    ///
    /// ```
    /// # use leapers::{Board, Piece, Search, SlopeCost};
    /// let board = Board::open(1, 2)?.with_elevation(&[0.0, 0.5])?;
    /// let piece = "terrain".parse::<Piece>()?.with_slope_cost(SlopeCost::from_table(&[[-1.0, 1.0], [1.0, 5.0]])?)?;
    /// assert_eq!(Search::new(&board, &piece)?.distance((0, 0), (0, 1))?, Some(4.0));
    /// # Ok::<(), leapers::Error>(())
    /// ```
    ///
    /// # Errors
    /// `OptionNeeds` unless the lengths are Euclidean.
    pub fn with_slope_cost(&self, slope_cost: SlopeCost) -> Result<Self> {
        self.is_euclidean().ok_or(create_slope_cost_error())?;
        Ok(self.clone().edit_options(|options| options.slope.cost = Some(slope_cost)))
    }

    /// How it pays for terrain.
    pub fn pay(&self) -> Pay {
        self.0.options.pay
    }

    /// Its rule for corners, or `None` if it does not walk.
    pub fn cut_corners(&self) -> Option<CutCorners> {
        self.0.options.walk
    }

    /// Whether each move is as long as its straight line.
    pub fn is_euclidean(&self) -> bool {
        self.0.options.is_euclidean
    }

    /// What multiplies the cost of a move by its slope, if anything does.
    pub fn slope_cost(&self) -> Option<&SlopeCost> {
        self.slope_rules().cost.as_ref()
    }

    /// Whether it has a limit or a cost that reads a board's elevation.
    pub fn uses_elevation(&self) -> bool {
        !self.slope_rules().is_empty()
    }

    #[inline]
    pub(crate) fn slope_rules(&self) -> &SlopeRules {
        &self.0.options.slope
    }

    /// The same Euclidean piece, with the length that `measure` returns for each move.
    pub(crate) fn with_measured_lengths(&self, measure: impl Fn(Move) -> f64) -> Self {
        let rules = self.rules().iter().map(|rule| Rule { length: measure(rule.jump).into(), ..rule.clone() });
        self.with_rules(rules.collect(), DistanceType::Float)
    }

    pub(super) fn edit_options(mut self, edit: impl FnOnce(&mut Options)) -> Self {
        edit(&mut Arc::make_mut(&mut self.0).options);
        self
    }

    fn check_height(&self, option: &'static str, height: f64) -> Result<()> {
        self.check_not_rider(option)?;
        (height >= 0.0).ok_or(Error::BadHeight { option, height: height.into() })
    }

    fn check_not_rider(&self, option: &'static str) -> Result<()> {
        if self.is_rider() { Err(Error::RiderOption(option)) } else { Ok(()) }
    }
}

fn create_slope_cost_error() -> Error {
    Error::OptionNeeds {
        option: "slope_cost",
        requirement: "Euclidean lengths: use the piece `terrain`, or set `lengths` to euclidean",
    }
}
