//! Pieces: tables of moves, with their lengths and what blocks them.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::options::{Options, Pay};
use super::rule::{BlockingRule, Rule};
use super::slope::SlopeRules;
use crate::base::MAX_MOVE;
use crate::base::{DistanceType, Number};
use crate::base::{Error, Result};
use crate::base::{Move, Size};

/// A set of moves. Repeats count once, at their least length, and (0,0) is dropped. Cloning is O(1).
///
/// It parses from a name in any letter case, from `A,B`, or from several of those joined by `+`. It also parses from
/// what it displays, such as `[-1,0 0,1]` for a literal table, or `king; lengths=2,3; walk; pay=mean`.
///
/// ```
/// use leapers::{Lengths, Piece};
/// assert_eq!("Camel".parse::<Piece>()?, Piece::leaper(1, 3)?);
/// assert_eq!("1,1".parse::<Piece>()?.moves().len(), 4);
/// assert_eq!("knight+0,1".parse::<Piece>()?.moves().len(), 12);
/// assert_eq!(Piece::king().with_lengths(&Lengths::Euclidean)?.with_walking()?, "octile".parse()?);
/// # Ok::<(), leapers::Error>(())
/// ```
#[derive(Clone)]
pub struct Piece(pub(super) Arc<Table>);

#[derive(Clone)]
pub(super) struct Table {
    /// The geometrically shortest first, which is the order in which paths prefer them.
    rules: Vec<Rule>,
    moves: Vec<Move>,
    reach: Move,
    /// Follows from the lengths.
    pub distance_type: DistanceType,
    pub definition: Definition,
    pub options: Options,
}

/// How the moves were given.
#[derive(Clone)]
pub(super) enum Definition {
    Name(String),
    Leaper(i64, i64),
    Literal(Vec<Move>),
}

/// The pieces that have a closed form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    King,
    /// With `a <= b` and `b >= 1`.
    Leaper {
        a: i64,
        b: i64,
    },
}

pub(super) const ONE: Number = Number::Integer(1);

impl Piece {
    /// The (1,2)-leaper.
    pub fn knight() -> Self {
        Self::from_leaps(list_reflections(1, 2), Definition::Name("knight".into()))
    }

    /// One step in any of eight directions.
    pub fn king() -> Self {
        Self::from_leaps([list_reflections(0, 1), list_reflections(1, 1)].concat(), Definition::Name("king".into()))
    }

    /// The piece that jumps `a` along either axis and `b` along the other.
    ///
    /// # Errors
    /// `MoveTooLong` past [`MAX_MOVE`].
    pub fn leaper(a: i64, b: i64) -> Result<Self> {
        check_move(Move::new(a, b))?;
        Ok(Self::from_leaps(list_reflections(a, b), Definition::Leaper(a, b)))
    }

    /// The piece with exactly these moves, which need not be reversible.
    ///
    /// ```
    /// use leapers::{Move, Piece};
    /// let pawn = Piece::from_moves([Move::new(-1, 0)])?;
    /// assert_eq!(pawn, Piece::parse_moves("-1,0")?);
    /// # Ok::<(), leapers::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Piece::leaper`].
    pub fn from_moves(moves: impl IntoIterator<Item = Move>) -> Result<Self> {
        let moves: Vec<Move> = moves.into_iter().map(check_move).collect::<Result<_>>()?;
        Ok(Self::from_leaps(moves.clone(), Definition::Literal(moves)))
    }

    /// The moves, sorted by rows and then by columns. A rider's are its single jumps.
    pub fn moves(&self) -> &[Move] {
        &self.0.moves
    }

    /// What its distances are on a board without costs.
    pub fn distance_type(&self) -> DistanceType {
        match self.pay() {
            Pay::Landing => self.0.distance_type,
            Pay::Mean => DistanceType::Float,
        }
    }

    /// Whether it is or includes a rider.
    pub fn is_rider(&self) -> bool {
        self.rules().iter().any(Rule::is_rider)
    }

    /// The longest jump along each axis.
    pub fn reach(&self) -> Move {
        self.0.reach
    }

    pub(crate) fn rules(&self) -> &[Rule] {
        &self.0.rules
    }

    /// The unweighted piece with these moves, which are within the limits.
    pub(crate) fn from_unit_moves(moves: impl IntoIterator<Item = Move>) -> Self {
        Self::from_leaps(moves, Definition::Literal(Vec::new()))
    }

    pub(crate) fn to_reversed(&self) -> Self {
        self.with_rules(self.rules().iter().map(Rule::to_reversed).collect(), self.0.distance_type)
    }

    /// The unweighted piece that reaches the same squares, with a single jump in place of each ride. Its moves have
    /// clearance offsets only with `keeps_clearance`. It has no slope cost, although that can block a move.
    pub(crate) fn to_unweighted(&self, keeps_clearance: bool) -> Self {
        let convert_rule = |rule: &Rule| match keeps_clearance && !rule.is_rider() {
            true => Rule { length: ONE, ..rule.clone() },
            false => Rule::new(rule.jump, ONE, BlockingRule::Leap),
        };
        let rules = self.rules().iter().map(convert_rule).collect();
        let options = Options { slope: SlopeRules { cost: None, ..self.slope_rules().clone() }, ..Options::default() };
        Self::new(rules, DistanceType::Unweighted, options, Definition::Literal(Vec::new()))
    }

    /// Without the moves that are longer than a board that does not wrap.
    pub(crate) fn fit_to(&self, size: Size) -> Self {
        let fits = |jump: Move| jump.rows.abs() < size.rows && jump.cols.abs() < size.cols;
        match fits(self.reach()) {
            true => self.clone(),
            false => self.with_rules(
                self.rules().iter().filter(|rule| fits(rule.jump)).cloned().collect(),
                self.0.distance_type,
            ),
        }
    }

    /// What it is where nothing blocks it, if that has a closed form.
    pub(crate) fn family(&self) -> Option<Family> {
        let &Move { rows: b, cols: a } = self.moves().last().filter(|_| {
            self.moves().len() <= 8 && self.distance_type() == DistanceType::Unweighted && !self.is_rider()
        })?;
        if self.moves().len() == 8 && self.reach() == Move::new(1, 1) {
            return Some(Family::King);
        }
        let reflections = list_reflections(a, b);
        let is_leaper = reflections.iter().all(|reflection| self.moves().contains(reflection))
            && self.moves().iter().all(|jump| reflections.contains(jump));
        is_leaper.then_some(Family::Leaper { a, b })
    }

    fn from_leaps(moves: impl IntoIterator<Item = Move>, definition: Definition) -> Self {
        let rules = moves.into_iter().map(|jump| Rule::new(jump, ONE, BlockingRule::Leap)).collect();
        Self::new(rules, DistanceType::Unweighted, Options::default(), definition)
    }

    pub(super) fn with_rules(&self, rules: Vec<Rule>, distance_type: DistanceType) -> Self {
        Self::new(rules, distance_type, self.0.options.clone(), self.0.definition.clone())
    }

    pub(super) fn new(
        mut rules: Vec<Rule>,
        distance_type: DistanceType,
        options: Options,
        definition: Definition,
    ) -> Self {
        rules.retain(|rule| rule.jump != Move::default());
        if distance_type == DistanceType::Float {
            rules.iter_mut().for_each(|rule| rule.length = rule.length.to_f64().into());
        }
        // A move's parts are at most 10^9, so its squared length fits 64 bits.
        rules.sort_unstable_by_key(|rule| (rule.jump.squared_length() as i64, rule.jump, rule.blocking, rule.length));
        rules.dedup_by(|later, earlier| earlier.covers(later));
        let mut moves: Vec<Move> = rules.iter().map(|rule| rule.jump).collect();
        moves.sort_unstable();
        moves.dedup();
        let reach = moves.iter().fold(Move::default(), |reach, &jump| reach.max_magnitudes(jump));
        Self(Arc::new(Table { rules, moves, reach, distance_type, definition, options }))
    }

    /// All that decides its distances.
    fn identity(&self) -> (&[Rule], DistanceType, Pay, bool, &SlopeRules) {
        (self.rules(), self.distance_type(), self.pay(), self.is_euclidean(), self.slope_rules())
    }
}

impl Default for Piece {
    /// The knight.
    fn default() -> Self {
        Self::knight()
    }
}

impl PartialEq for Piece {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.identity() == other.identity()
    }
}

impl Eq for Piece {}

impl Hash for Piece {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

impl fmt::Debug for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rules: Vec<_> =
            self.rules().iter().map(|rule| format!("{} {:?} {}", rule.jump, rule.blocking, rule.length)).collect();
        f.debug_struct("Piece")
            .field("moves", &rules)
            .field("pay", &self.pay())
            .field("slope", self.slope_rules())
            .finish()
    }
}

/// The first two are (a,b) and its opposite.
pub(super) fn list_reflections(a: i64, b: i64) -> [Move; 8] {
    [(a, b), (-a, -b), (a, -b), (-a, b), (b, a), (b, -a), (-b, a), (-b, -a)].map(Move::from)
}

pub(super) fn compute_euclidean_length(jump: Move) -> Number {
    (jump.squared_length() as f64).sqrt().into()
}

pub(super) fn check_move(jump: Move) -> Result<Move> {
    let allowed = -MAX_MOVE..=MAX_MOVE;
    if allowed.contains(&jump.rows) && allowed.contains(&jump.cols) {
        Ok(jump)
    } else {
        Err(Error::MoveTooLong(jump.to_string()))
    }
}
